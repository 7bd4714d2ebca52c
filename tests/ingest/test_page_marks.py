"""Marks that change the meaning: strikes, raised type, ticks, form fields and review notes."""

import pymupdf
import pytest

from facts.sentences import sentences_of
from store.grids import body_rows, row_texts
from tests.ingest.pages import (
    all_text,
    holding,
    new_page,
    of_kind,
    paragraph,
    read,
    right_aligned,
    ruled_table,
    scan_of,
)


def the_table(document, folder):
    (table,) = of_kind(read(document, folder)[1], "table")
    return table


def rows(table):
    return [row_texts(row) for row in body_rows(table.table)]


def strike(page, text, drawn=True):
    box = page.search_for(text)[0]
    if drawn:
        y = box.y0 + 0.55 * box.height
        page.draw_line((box.x0, y), (box.x1, y), width=0.6)
    else:
        page.add_strikeout_annot(box)


@pytest.mark.parametrize("drawn", [True, False])
def test_struck_words_do_not_stand_and_underlined_ones_do(tmp_path, drawn):
    document, page = new_page()
    paragraph(page, 60)
    page.insert_text((60, 200), "The notice period is 30 days 60 days from delivery.")
    page.insert_text((60, 300), "A fee of 5% is due on late invoices.")
    strike(page, "30 days", drawn)
    strike(page, "A fee of 5% is due on late invoices.", drawn)
    page.add_underline_annot(page.search_for("60 days")[0])
    elements = read(document, tmp_path)[1]
    notice, fee = holding(elements, "notice"), holding(elements, "fee")
    assert notice.markdown == "The notice period is ~~30 days~~ 60 days from delivery."
    assert "30" not in [word.text for word in notice.words]
    assert fee.markdown == "~~A fee of 5% is due on late invoices.~~"
    assert not fee.words and not list(sentences_of(fee))


def test_a_struck_cell_says_so_and_an_amended_one_keeps_what_stands(tmp_path):
    document, page = new_page()
    ruled_table(
        page, 200, [["Part", "Price"], ["Seal", "125"], ["Valve", "310 295"], ["Hose", "48"]]
    )
    strike(page, "125")
    strike(page, "310")
    table = the_table(document, tmp_path)
    assert rows(table) == [["Seal", "~~125~~"], ["Valve", "295"], ["Hose", "48"]]
    assert [cell.text for cell in table.table.cells if cell.struck] == ["125"]


def test_raised_marks_leave_their_cells_and_bring_their_notes(tmp_path):
    document, page = new_page()
    body = [
        ["Measure", "2024"],
        ["Water (m<sup>3</sup>)", "241<sup>3</sup>"],
        ["CO<sub>2</sub> (t)<sup>1), 2)</sup>", "875"],
        ["Leases", "Not applicable<sup>a</sup>"],
        ["Store (m<sup>2</sup>)", "7.4 × 10<sup>4</sup>"],
    ]
    html = "".join(f"<tr><td>{label}</td><td>{value}</td></tr>" for label, value in body)
    css = "td {border: 0.5px solid; padding: 5px 20px} table {border-collapse: collapse}"
    page.insert_htmlbox((60, 100, 400, 400), f"<table>{html}</table>", css=css)
    page.insert_text((60, 760), "1) Own sites. 2) Audited. 3 Estimated for December.", fontsize=7)
    page.insert_text((60, 772), "a We lease nothing.", fontsize=7)
    table = the_table(document, tmp_path)
    assert [(cell.text, cell.marks) for cell in table.table.cells[2:]] == [
        ("Water (m³)", ()),
        ("241", ("3",)),
        ("CO2 (t)", ("1", "2")),
        ("875", ()),
        ("Leases", ()),
        ("Not applicable", ("a",)),
        ("Store (m²)", ()),
        ("7.4 × 10⁴", ()),
    ]
    notes = ["1 Own sites.", "2 Audited.", "3 Estimated for December.", "a We lease nothing."]
    assert sorted(table.notes) == notes


def test_a_mark_set_apart_from_its_figure_is_no_digit_of_it(tmp_path):
    document, page = new_page()
    ruled_table(page, 200, [["Site", "2024"], ["Lund", "241"], ["Graz", "118"]])
    page.insert_text((page.search_for("241")[0].x1 + 1, 230), "3", fontsize=6)
    assert rows(the_table(document, tmp_path)) == [["Lund", "241 [3]"], ["Graz", "118"]]


def test_each_table_takes_the_notes_under_itself(tmp_path):
    document, page = new_page()
    for top, note in ((100, "Own sites only."), (400, "Restated in March.")):
        ruled_table(page, top, [["Site", "2024"], ["Lund (1)", "241"], ["Graz", "118"]])
        page.insert_text((60, top + 72), f"(1) {note}", fontsize=7)
    tables = of_kind(read(document, tmp_path)[1], "table")
    assert [table.notes for table in tables] == [["1 Own sites only."], ["1 Restated in March."]]


def tick(page, x, y, colour=(0, 0.5, 0), size=1):
    points = [(x - 4 * size, y), (x - size, y + 3.5 * size), (x + 5 * size, y - 4.5 * size)]
    page.draw_polyline(points, color=colour, width=1.3, closePath=False)


def draw_sign(page, kind, x, y):
    if kind in ("box", "ticked box"):
        page.draw_rect((x - 5, y - 5, x + 5, y + 5), width=0.7)
    if kind == "disc":
        page.draw_circle((x, y), 7, color=None, fill=(0, 0.4, 0.2))
    if kind in ("tick", "ticked box", "disc"):
        tick(page, x, y, (1, 1, 1) if kind == "disc" else (0, 0, 0), 1 if kind == "tick" else 0.7)
    if kind == "cross":
        page.draw_line((x - 4, y - 4), (x + 4, y + 4), width=1.3)
        page.draw_line((x - 4, y + 4), (x + 4, y - 4), width=1.3)
    if kind == "font":
        page.insert_text((x - 4, y + 4), "4", fontname="zadb", fontsize=10)


@pytest.mark.parametrize(
    ("yes", "no", "unticked"),
    [("tick", "cross", "✗"), ("ticked box", "box", "☐"), ("disc", "", ""), ("font", "", "")],
)
def test_ticks_are_the_text_of_their_cells(tmp_path, yes, no, unticked):
    held = {"Lund": (1, 1), "Graz": (1, 0), "Pune": (0, 1), "Oslo": (1, 0)}
    document, page = new_page()
    paragraph(page, 60)
    ruled_table(page, 200, [["Site", "ISO 14001", "ISO 50001"], *([s, "", ""] for s in held)])
    for at, ticked in enumerate(held.values(), 1):
        for column, has in enumerate(ticked, 1):
            draw_sign(page, yes if has else no, 85 + 115 * column, 210 + 20 * at)
    assert rows(the_table(document, tmp_path)) == [
        [site, *("✓" if has else unticked for has in ticked)] for site, ticked in held.items()
    ]


def add_field(page, box, value):
    field = pymupdf.Widget()
    field.rect, field.field_name, field.field_value = pymupdf.Rect(box), f"f{box}", value
    ticks = isinstance(value, bool)
    field.field_type = pymupdf.PDF_WIDGET_TYPE_CHECKBOX if ticks else pymupdf.PDF_WIDGET_TYPE_TEXT
    field.border_color, field.border_width, field.text_fontsize = (0, 0, 0), 1, 10
    page.add_widget(field)


@pytest.mark.parametrize("turn", [0, 90])
def test_a_filled_form_is_labels_and_values(tmp_path, turn):
    document, page = new_page()
    paragraph(page, 60)
    for y, label in ((200, "Legal name:"), (230, "Telephone"), (260, "Assurance")):
        page.insert_text((60, y), label)
    add_field(page, (220, 187, 420, 205), "Lund Castings AB")
    add_field(page, (220, 217, 420, 235), "")
    for x, option in ((220, "None"), (300, "Limited"), (380, "Reasonable")):
        add_field(page, (x, 250, x + 12, 262), option == "Limited")
        page.insert_text((x + 17, 260), option)
    for y, claim, ticked in ((290, "We report on water", True), (310, "We use coal", False)):
        add_field(page, (60, y - 10, 72, y + 2), ticked)
        page.insert_text((78, y), claim)
    page.set_rotation(turn)
    elements = read(document, tmp_path)[1]
    (form,) = of_kind(elements, "table")
    assert form.table.header_rows == 0 and not of_kind(elements, "figure")
    assert rows(form) == [
        ["Legal name", "Lund Castings AB"],
        ["Assurance", "Limited"],
        ["We report on water", "✓"],
        ["We use coal", "☐"],
    ]
    assert "Telephone" in all_text(of_kind(elements, "text"))


def test_a_flattened_form_keeps_its_choice(tmp_path):
    document, page = new_page()
    paragraph(page, 60)
    page.insert_text((60, 260), "Assurance")
    for x, option in ((220, "None"), (300, "Limited"), (380, "Reasonable")):
        draw_sign(page, "ticked box" if option == "Reasonable" else "box", x, 256)
        page.insert_text((x + 11, 260), option)
    assert rows(the_table(document, tmp_path)) == [["Assurance", "Reasonable"]]


def test_fields_in_a_grid_stay_under_their_headings(tmp_path):
    document, page = new_page()
    body = [["Lund", "120", "135"], ["Graz", "88", "91"], ["Pune", "45", "52"]]
    ruled_table(page, 200, [["Site", "2023", "2024"], *([row[0], "", ""] for row in body)])
    for at, row in enumerate(body, 1):
        for column in (1, 2):
            x, y = 60 + 115 * column, 200 + 20 * at
            add_field(page, (x + 2, y + 2, x + 110, y + 18), row[column])
    assert rows(the_table(document, tmp_path)) == body


def test_a_review_note_is_found_but_is_not_what_the_document_says(tmp_path):
    document, page = new_page()
    paragraph(page, 60)
    right_aligned(page, 300, 200, "Emissions were 4,120 t.")
    page.add_text_annot((320, 190), "Emissions were 4,900 t, surely?")
    elements = read(document, tmp_path)[1]
    note = holding(elements, "4,900")
    assert note.markdown == "Review note: Emissions were 4,900 t, surely?"
    assert not list(sentences_of(note)) and list(sentences_of(holding(elements, "4,120")))


def test_ticks_in_a_scanned_table(tmp_path):
    _, page = new_page(height=400)
    paragraph(page, 60)
    ruled_table(page, 200, [["Site", "Audited", "Owned"], *([s, "", ""] for s in ("Lund", "Graz"))])
    for x, y in ((200, 230), (315, 230), (315, 250)):
        tick(page, x, y, (0, 0, 0))
    assert rows(the_table(scan_of(page)[0], tmp_path)) == [["Lund", "✓", "✓"], ["Graz", "", "✓"]]
