"""The pass over a whole document."""

import random
from dataclasses import replace

import pytest

from ingest.join import join_pages
from ingest.layout.passages import MAX_WORDS
from ingest.layout.prose import BREAK, caption_kind, join_broken_words
from ingest.reading import Block, PageReading
from store.elements import Cell, Page, Table, Word
from store.geometry import Box
from tests.ingest.pages import PROSE, all_text, holding, new_page, paragraph, read


def block(role, top, text, size=10, left=0.1, right=0.9):
    texts = text.split()
    lines = [top + 0.015 * (at // 14) for at in range(len(texts))]
    words = [
        Word(word, Box(left, y, right, y + 0.012), 1, at // 14)
        for at, (word, y) in enumerate(zip(texts, lines, strict=True))
    ]
    return Block(role, Box.around(word.box for word in words), text, words, size)


def joined(*pages):
    readings = [PageReading(Page(at, "text"), blocks) for at, blocks in enumerate(pages, 1)]
    return list(join_pages("document", lambda: iter(readings)))


def test_running_headers_go_and_a_single_one_stays(tmp_path):
    document = None
    for number in range(1, 5):
        document, page = new_page(document)
        page.insert_text((60, 35), "Pump manual, third edition", fontsize=8)
        page.insert_text((480, 815), f"Page {number} of 4", fontsize=8)
        paragraph(page, 120)
    page.insert_text((60, 815), "Printed in Lund", fontsize=8)
    text = all_text(read(document, tmp_path)[1])
    assert "Pump manual" not in text and "of 4" not in text
    assert "Printed in Lund" in text and text.count(PROSE) == 4


def test_sections_nest_by_size_and_carry_over_pages():
    elements = joined(
        [
            block("heading", 0.2, "Climate", 18),
            block("heading", 0.24, "Targets", 13),
            block("text", 0.27, PROSE),
        ],
        [
            block("text", 0.2, PROSE),
            block("heading", 0.3, "Progress", 13),
            block("text", 0.33, PROSE),
        ],
        [block("heading", 0.2, "People", 18), block("text", 0.24, PROSE)],
    )
    assert [element.section for element in elements] == [
        ["Climate", "Targets"],
        ["Climate", "Targets"],
        ["Climate", "Progress"],
        ["People"],
    ]
    assert elements[0].markdown == f"Climate\n\nTargets\n\n{PROSE}"


@pytest.mark.parametrize("seed", range(10))
def test_passages_keep_every_word_in_order_and_stay_in_their_column(seed):
    chance, blocks, count = random.Random(seed), [], 0
    for left, right in ((0.1, 0.48), (0.52, 0.9)):
        top = 0.12
        while top < 0.5:
            length = chance.choice([3, 12, 40, 90, 400])
            words = [f"w{count + at}" + "." * (chance.random() < 0.06) for at in range(length)]
            blocks.append(block("text", top, " ".join(words), left=left, right=right))
            top, count = blocks[-1].box.y1 + 0.01, count + length
    elements = joined(blocks)
    assert all_text(elements).split() == [word.text for b in blocks for word in b.words]
    assert all(len(e.words) <= MAX_WORDS and e.locations[0].box.width < 0.4 for e in elements)
    assert len({element.id for element in elements}) == len(elements)
    assert [element.id for element in joined(blocks)] == [element.id for element in elements]


def test_a_table_takes_its_heading_and_the_notes_that_it_marks():
    box = Box(0.1, 0.25, 0.9, 0.4)
    texts = [["Item", "2024"], ["Revenue", "12"]]
    cells = [Cell(r, c, text, box, 1) for r, row in enumerate(texts) for c, text in enumerate(row)]
    cells[2] = replace(cells[2], marks=("a",))
    table = Block(
        "table",
        box,
        words=block("text", 0.25, "Item 2024 Revenue (a) 12").words,
        table=Table(cells),
    )
    notes = [
        block("text", 0.41, "(a) Restated for the sale."),
        block("text", 0.43, "(b) Unaudited."),
    ]
    element, passage = joined([block("heading", 0.22, "Statement of income"), table, *notes])
    assert element.caption == "Statement of income" and element.notes == [
        "a Restated for the sale."
    ]
    assert "| Revenue [a] | 12 |" in element.markdown and "Unaudited" in passage.markdown


def test_a_call_out_and_a_panel_head_nothing_after_them():
    pages = [
        [block("heading", 0.1, f"Part {name}", 16), block("text", 0.2, PROSE)]
        for name in "ABCDEFGH"
    ]
    panel = replace(block("heading", 0.4, "Case study", 14), panel=Box(0.05, 0.38, 0.95, 0.6))
    pages[2] += [
        panel,
        block("text", 0.45, f"Inside. {PROSE}"),
        block("text", 0.8, f"After. {PROSE}"),
    ]
    pages[4] += [block("heading", 0.6, "Net zero is our aim", 30), block("text", 0.7, PROSE)]
    pages[5] = [block("text", 0.2, f"Onward. {PROSE}")]
    elements = joined(*pages)
    assert holding(elements, "Inside.").section == ["Part C", "Case study"]
    assert holding(elements, "After.").section == ["Part C"]
    assert holding(elements, "Onward.").section == ["Part E"]


def test_a_title_between_two_tables_names_the_lower():
    def table(top):
        box = Box(0.1, top, 0.9, top + 0.1)
        return Block("table", box, table=Table([Cell(0, 0, "Sales", box, 1)], 0))

    elements = joined([table(0.2), block("caption", 0.305, "Asia"), table(0.33)])
    assert [element.caption for element in elements] == ["", "Asia"]


def test_pages_are_joined_as_they_come():
    taken = []

    def readings():
        taken.clear()
        for number in range(1, 1001):
            taken.append(number)
            yield PageReading(Page(number, "text"), [block("text", 0.3, PROSE)])

    assert next(join_pages("document", readings)).locations[0].page == 1
    assert len(taken) <= 2


@pytest.mark.parametrize(
    ("broken", "known", "mended"),
    [
        ("compres|sor", [], "compressor"),
        ("heat|treated", ["heat-treated"], "heat-treated"),
        ("heat|treated", ["heat", "treated"], "heat-treated"),
        ("with|out", ["with", "out", "without"], "without"),
        ("state-of-the|art", [], "state-of-the-art"),
    ],
)
def test_the_documents_own_words_settle_a_line_end_hyphen(broken, known, mended):
    assert join_broken_words(broken.replace("|", BREAK), known) == mended


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Table 4. Ratings", "table"),
        ("FIG. 2b Pump", "figure"),
        ("TABLE III", "table"),
        ("Figure 7-26. Nuts", "figure"),
        ("Table 4 shows ratings", ""),
        ("Table of contents", ""),
    ],
)
def test_captions_are_told_from_mentions(text, kind):
    assert caption_kind(text) == kind


def test_a_page_header_that_says_continued_joins_no_tables_with_other_headings():
    def page(year):
        box, texts = Box(0.1, 0.12, 0.9, 0.4), [["Item", year], ["Sales", "12"]]
        cells = [Cell(r, c, t, box, 1) for r, row in enumerate(texts) for c, t in enumerate(row)]
        return [block("heading", 0.1, "Notes (continued)"), Block("table", box, table=Table(cells))]

    assert [len(table.locations) for table in joined(page("2024"), page("2023"))] == [1, 1]
    assert [len(table.locations) for table in joined(page("2024"), page("2024"))] == [2]


def test_the_header_of_one_part_of_a_long_document_is_running():
    noted = [block("heading", 0.05, "Notes to the accounts"), block("text", 0.3, PROSE)]
    assert "Notes to" not in all_text(joined(*[noted] * 20, *[[block("text", 0.3, PROSE)]] * 80))
