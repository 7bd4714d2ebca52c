"""Text layers: turned, cropped, hidden, garbled, and in columns."""

import io
import random

import numpy as np
import pymupdf
import pytest
from PIL import Image

from ingest.layout.canvas import MAX_RENDER_PIXELS, Canvas
from ingest.page import read_page
from store.geometry import Box
from store.pictures import open_render
from tests.ingest.pages import (
    FACT,
    PROSE,
    all_text,
    box_of,
    garble,
    holding,
    lands_on,
    new_page,
    notes_page,
    of_kind,
    paragraph,
    read,
)

SECRET = "The true torque of the flange bolts is 912 Nm."


@pytest.mark.parametrize(
    ("rotation", "font", "size"),
    [(0, "tiro", 9), (90, "helv", 11), (180, "cour", 10), (270, "tiit", 13)],
)
def test_rotated_and_cropped_pages_read_upright(tmp_path, rotation, font, size):
    document, page = notes_page(font, size)
    page.set_cropbox(pymupdf.Rect(35, 45, 570, 640))
    page.set_rotation(rotation)
    pages, elements = read(document, tmp_path)
    fact = holding(elements, FACT)
    assert pages[0].outcome == "text"
    assert holding(elements, PROSE).section == ["Assembly notes"]
    assert lands_on(fact.locations[0].box, box_of(page, FACT))
    assert lands_on(next(w.box for w in fact.words if w.text == "347"), box_of(page, "347"))
    assert fact.turn == -rotation % 360


def test_boxes_come_back_from_any_angle():
    _, page = new_page(width=400, height=700)
    chance = random.Random(1)
    for angle in (0, 90, 180, 270):
        canvas = Canvas(page.get_displaylist(), angle)
        x, y = chance.uniform(0, 0.5), chance.uniform(0, 0.5)
        box = Box(x, y, x + chance.uniform(0, 0.5), y + chance.uniform(0, 0.5))
        assert canvas.to_viewer(canvas.from_viewer(box)) == pytest.approx(box, abs=1e-3)
        assert canvas.from_viewer(box).x0 == pytest.approx(
            box.turned(angle).x0 * canvas.box.width, abs=0.01
        )


def picture():
    pixels = np.random.default_rng(0).integers(0, 255, (8, 60, 3), np.uint8)
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG")
    return buffer.getvalue()


def white(page):
    page.insert_text((90, 600), SECRET, color=(1, 1, 1))


def as_its_panel(page):
    page.draw_rect((70, 570, 500, 630), color=None, fill=(0.1, 0.3, 0.6))
    page.insert_text((90, 600), SECRET, color=(0.1, 0.3, 0.6))


def blacked_out(page):
    page.insert_text((90, 600), SECRET)
    page.draw_rect((85, 585, 400, 606), color=None, fill=(0, 0, 0))


def written_over(page):
    page.insert_text((90, 600), SECRET)
    page.draw_rect((85, 585, 400, 606), color=None, fill=(1, 1, 1))
    page.insert_text((90, 600), "Replace every gasket when the joint has been opened.")


def corrected_by_a_digit(page):
    page.insert_text((90, 600), SECRET)
    page.draw_rect((85, 585, 400, 606), color=None, fill=(1, 1, 1), radius=0.2)
    page.insert_text((90, 600), SECRET.replace("true", "set").replace("912", "812"))


def unpainted_twin(page):
    page.insert_text((90, 420), FACT.replace("347", "912"), render_mode=3)


def under_a_picture(page):
    page.insert_text((90, 600), SECRET)
    page.insert_image((70, 560, 500, 640), stream=picture(), keep_proportion=False)


def unpainted_over_text(page):
    page.insert_text((62, 112), SECRET, render_mode=3)


def white_behind_text(page):
    page.insert_text((62, 112), SECRET, color=(1, 1, 1), overlay=False)


def transparent(page):
    page.insert_text((90, 600), SECRET, fill_opacity=0)


def off_the_page(page):
    page.insert_text((620, 600), SECRET)


def microscopic(page):
    page.insert_text((90, 600), SECRET, fontsize=0.6)


@pytest.mark.parametrize(
    "hide",
    [
        white,
        as_its_panel,
        blacked_out,
        written_over,
        corrected_by_a_digit,
        unpainted_twin,
        under_a_picture,
        unpainted_over_text,
        white_behind_text,
        transparent,
        off_the_page,
        microscopic,
    ],
)
def test_text_that_cannot_be_seen_is_not_evidence(tmp_path, hide):
    document, page = notes_page()
    hide(page)
    text = all_text(read(document, tmp_path)[1])
    assert "912" not in text and "true" not in text
    assert FACT in text and PROSE in text


def test_a_number_written_over_another_takes_its_place_in_the_line(tmp_path):
    document, page = new_page()
    paragraph(page, 100)
    page.insert_text((90, 420), FACT.replace("347", "912"))
    (old,) = page.search_for("912")
    page.draw_rect(old, color=None, fill=(1, 1, 1))
    page.insert_text((old.x0, 420), "347")
    assert all_text(read(document, tmp_path)[1]) == f"{PROSE}\n{FACT}"


def test_text_that_can_be_seen_is_kept(tmp_path):
    document, page = notes_page()
    page.draw_rect((70, 570, 500, 630), color=None, fill=(0.1, 0.1, 0.2))
    page.insert_text((90, 600), "White on a dark panel is easy to read.", color=(1, 1, 1))
    page.insert_text(
        (90, 700), "Pale grey small print still counts.", color=(0.8, 0.8, 0.8), fontsize=6
    )
    page.add_highlight_annot(page.search_for(FACT)[0])
    text = all_text(read(document, tmp_path)[1])
    assert "White on a dark panel is easy to read." in text
    assert "Pale grey small print still counts." in text
    assert FACT in text


@pytest.mark.parametrize("first", [0x21, 0x2D, 0x3D, 0xE000, 0x4E00])
def test_a_garbled_text_layer_is_read_from_pixels(tmp_path, first):
    document, page = notes_page()
    garble(page, first)
    pages, elements = read(document, tmp_path)
    assert pages[0].outcome == "ocr" and "garbled" in pages[0].reason
    assert holding(elements, "347").markdown == FACT


@pytest.mark.parametrize(
    "text",
    [
        "설비를 다시 가동하기 전에 모든 볼트를 점검하고 결과를 기록해야 합니다",
        "设备重新启动之前必须检查所有螺栓并记录结果",
        "Перед запуском насоса проверьте все болты и запишите результат",
        "Ελέγξτε όλες τις βίδες πριν από την εκκίνηση της αντλίας",
        "Przykręć wszystkie śruby, gdy wyłączysz główny zawór pływakowy",
        "XK-4471 QZ-9920 JW-1038 VB-7765 KQ-2214 ZX-5580 WJ-3307",
    ],
)
def test_good_text_in_other_scripts_is_not_taken_for_garbled(tmp_path, text):
    document, page = new_page()
    page.insert_htmlbox((60, 100, 540, 400), f"<p>{text}</p>" * 3)
    pages, elements = read(document, tmp_path)
    assert pages[0].outcome == "text"
    assert text in all_text(elements)


@pytest.mark.parametrize(("columns", "gutter"), [(2, 20), (2, 45), (3, 18)])
def test_columns_painted_across_are_read_down(tmp_path, columns, gutter):
    names = ["rotor", "valve", "shaft"][:columns]
    lines = [
        "The {} is supplied as a unit",
        "and is tested at the factory.",
        "It must be serviced when the",
        "{} has run for a full year,",
        "whatever the load has been.",
    ]
    document, page = new_page()
    for at, line in enumerate(lines):
        for column, name in enumerate(names):
            page.insert_text(
                (60 + column * (135 + gutter), 200 + 13 * at), line.format(name), fontsize=10
            )
    passages = [element.markdown for element in read(document, tmp_path)[1]]
    assert passages == [" ".join(lines).format(name, name) for name in names]


def test_ligatures_and_line_end_hyphens_do_not_break_words(tmp_path):
    document, page = new_page()
    lines = [
        "The e\ufb03ciency of the new compres-",
        "sor was veri\ufb01ed over the long-",
        "term trial of part FLG-",
        "9030 at the plant.",
    ]
    writer = pymupdf.TextWriter(page.rect)
    for at, line in enumerate(lines):
        writer.append((60, 200 + 14 * at), line, pymupdf.Font("tiro"))
    writer.write_text(page)
    assert all_text(read(document, tmp_path)[1]) == (
        "The efficiency of the new compressor was verified over the long-term trial "
        "of part FLG-9030 at the plant."
    )


def test_a_footnote_stays_searchable_and_goes_with_its_passage(tmp_path):
    document, page = new_page()
    small = '<sup style="font-size:7px">{}</sup>'
    body = (
        f"{PROSE} Emissions were 4,120{small.format(1)} tonnes from 300 m{small.format(2)} of roof."
    )
    page.insert_htmlbox((60, 100, 540, 300), body, css="* {font-size: 11px}")
    page.insert_text((60, 770), "1 Excludes the site at Lund, which was sold in March.", fontsize=8)
    elements = read(document, tmp_path)[1]
    passage = holding(elements, "4,120 [1] tonnes from 300 m²")
    assert passage.notes == [holding(elements, "Excludes the site at Lund").markdown]


def test_blank_and_wordless_pages_say_so(tmp_path):
    document, _ = new_page()
    _, page = new_page(document)
    page.draw_circle((300, 400), 120, fill=(0.8, 0.2, 0.2))
    pages, elements = read(document, tmp_path)
    assert [page.outcome for page in pages] == ["blank", "image"]
    assert [(e.kind, e.locations[0].page) for e in elements] == [("figure", 2)]


def test_a_poster_is_scaled_down(tmp_path):
    document, page = new_page(width=9000, height=6000)
    page.insert_text((500, 900), FACT, fontsize=150)
    paragraph(page, 2000, left=500, right=8000, size=60)
    document.save(tmp_path / "poster.pdf")
    reading, render = read_page(tmp_path / "poster.pdf", 1)
    width, height = open_render(render).size
    assert width * height < 1.01 * MAX_RENDER_PIXELS and reading.page.width == 9000
    assert FACT in [block.text for block in reading.blocks]


def test_a_page_is_labelled_by_its_printed_number_or_else_by_the_file(tmp_path):
    document, page = notes_page()
    page.insert_text((295, 810), "47", fontsize=9)
    paragraph(new_page(document)[1], 100)
    document.set_page_labels([{"startpage": 0, "style": "r", "firstpagenum": 3}])
    pages, elements = read(document, tmp_path)
    assert [page.label for page in pages] == ["47", "iv"]
    assert "47" not in [element.markdown for element in of_kind(elements, "text")]


@pytest.mark.parametrize("baseline", [300, 815])
def test_a_footer_gives_its_page_number_however_short_the_page(tmp_path, baseline):
    document = None
    for number in (51, 52, 53):
        document, page = new_page(document)
        paragraph(page, 100)
        page.insert_text((200, baseline), "Alder Inc. 2024 Form 10-K", fontsize=8)
        page.insert_text((360, baseline), str(number), fontsize=8)
    pages, elements = read(document, tmp_path)
    assert [page.label for page in pages] == ["51", "52", "53"]
    assert [element.markdown for element in elements] == [PROSE] * 3
