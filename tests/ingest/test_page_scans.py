"""Words that exist only as pixels or outlines."""

import pymupdf
import pytest

from ingest import ocr
from ingest.page import reread_region
from store.elements import Location
from tests.ingest.pages import (
    FACT,
    PROSE,
    all_text,
    box_of,
    holding,
    lands_on,
    new_page,
    notes_page,
    of_kind,
    outlines_of,
    paragraph,
    read,
    scan_of,
)


@pytest.mark.parametrize(
    ("angle", "font", "size", "dpi"),
    [(0, "tiro", 9, 200), (90, "helv", 11, 150), (180, "cour", 11, 120), (270, "tiro", 13, 100)],
)
def test_scans_read_whichever_way_up(tmp_path, angle, font, size, dpi):
    _, original = notes_page(font, size)
    pages, elements = read(scan_of(original, angle, dpi)[0], tmp_path)
    fact = holding(elements, FACT)
    assert pages[0].outcome == "ocr" and fact.raster and fact.turn == -angle % 360
    assert lands_on(fact.locations[0].box, box_of(original, FACT).turned(angle))
    number = next(word for word in fact.words if word.text == "347")
    assert lands_on(number.box, box_of(original, "347").turned(angle))


@pytest.mark.parametrize("angle", [2.5, 86, 177])
def test_skewed_scans_keep_their_lines_in_order(tmp_path, angle):
    text = all_text(read(scan_of(notes_page()[1], angle)[0], tmp_path)[1])
    assert FACT in text and PROSE in text


def test_a_live_stamp_does_not_excuse_a_scan_from_ocr(tmp_path):
    document, page = scan_of(notes_page()[1], 90)
    stamp = "Scanned by the records office, archive box 12, uncontrolled copy when printed"
    page.insert_text((40, 580), stamp, fontsize=8)
    text = all_text(read(document, tmp_path)[1])
    assert FACT in text and text.count(stamp) == 1


def with_ocr_layer(rewrite):
    _, original = notes_page()
    document, page = scan_of(original)
    for block in original.get_text("dict")["blocks"]:
        for span in (span for line in block["lines"] for span in line["spans"]):
            page.insert_text(
                span["origin"], rewrite(span["text"]), fontsize=span["size"], render_mode=3
            )
    return document


def test_a_scanners_own_text_is_used_when_it_agrees(tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "find_strips", lambda *_: pytest.fail("The page was read again."))
    pages, elements = read(with_ocr_layer(str), tmp_path)
    assert pages[0].outcome == "ocr" and "its own" in pages[0].reason
    assert FACT in all_text(elements)


def test_a_scanners_own_text_is_dropped_when_it_does_not(tmp_path):
    text = all_text(read(with_ocr_layer(lambda text: text[::-1]), tmp_path)[1])
    assert FACT in text and "743" not in text


def test_good_text_is_never_sent_to_ocr(tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "run_model", lambda *_: pytest.fail("Live text was sent to OCR."))
    assert FACT in all_text(read(notes_page()[0], tmp_path)[1])


@pytest.mark.parametrize("beside_live_text", [False, True])
def test_text_drawn_as_outlines_is_read(tmp_path, beside_live_text):
    document = outlines_of(notes_page("tiro", 12)[1])
    assert not document[0].get_text().strip()
    if beside_live_text:
        paragraph(document[0], 600)
    assert holding(read(document, tmp_path)[1], FACT).kind == "text"


def test_words_in_a_picture_on_a_text_page_are_read(tmp_path):
    _, drawing = new_page(width=300, height=200)
    drawing.draw_circle((110, 100), 70, width=2)
    drawing.insert_text((195, 50), "Bore 58 mm")
    document, page = notes_page()
    page.insert_image((150, 500, 450, 700), pixmap=drawing.get_pixmap(dpi=150))
    pages, elements = read(document, tmp_path)
    (figure,) = of_kind(elements, "figure")
    assert pages[0].outcome == "text" and figure.raster and "Bore 58 mm" in figure.markdown


def test_a_region_can_be_read_again_closely(tmp_path):
    _, original = notes_page(size=7)
    scan_of(original, 270, dpi=300)[0].save(tmp_path / "scan.pdf")
    place = Location(1, box_of(original, FACT).turned(270).padded(0.01))
    words = reread_region(tmp_path / "scan.pdf", place)
    assert " ".join(word.text for word in words) == FACT
    assert all(place.box.holds_centre_of(word.box) for word in words)


def test_a_line_that_the_scanner_got_wrong_is_read_again(tmp_path):
    text = all_text(read(with_ocr_layer(lambda text: text.replace("347", "847")), tmp_path)[1])
    assert FACT in text and "847" not in text


def test_a_long_live_footer_does_not_say_which_way_is_up(tmp_path):
    document, page = scan_of(notes_page()[1], 180)
    paragraph(page, 10, "This copy is uncontrolled when printed. " * 9, size=7)
    pages, elements = read(document, tmp_path)
    assert pages[0].outcome == "ocr" and holding(elements, FACT).markdown == FACT


def test_an_upside_down_picture_of_words_on_an_upright_page(tmp_path):
    document, page = new_page()
    paragraph(page, 60, "The following page was received from the supplier. " * 8)
    picture = notes_page()[1].get_pixmap(dpi=150, clip=(40, 50, 560, 450))
    page.insert_image((40, 250, 560, 650), pixmap=picture, rotate=180)
    assert holding(read(document, tmp_path)[1], FACT).kind == "text"


@pytest.mark.parametrize("scanned", [False, True])
def test_a_watermark_is_no_part_of_the_lines_that_it_crosses(tmp_path, scanned):
    document, page = scan_of(notes_page()[1]) if scanned else notes_page()
    slant = pymupdf.Point(100, 600), pymupdf.Matrix(40)
    page.insert_text(slant[0], "CONFIDENTIAL DRAFT", fontsize=44, fill_opacity=0.25, morph=slant)
    assert holding(read(document, tmp_path)[1], FACT).markdown == FACT


def test_a_picture_stored_in_strips_is_one_figure(tmp_path):
    _, drawing = new_page(width=400, height=240)
    for y in (30, 210):
        drawing.draw_circle((200, y), 25, fill=(0.2, 0.4, 0.7))
    document, page = notes_page()
    for top in range(0, 240, 24):
        strip = drawing.get_pixmap(clip=(0, top, 400, top + 24))
        page.insert_image((100, 500 + top, 500, 524 + top), pixmap=strip)
    assert len(of_kind(read(document, tmp_path)[1], "figure")) == 1
