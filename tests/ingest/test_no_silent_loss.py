"""What cannot be read says so, and what is packed away is read."""

import random
import time

import pymupdf
import pytest

from ingest.intake import prepare
from ingest.page import read_page
from tests.ingest.pages import FACT, PROSE, all_text, new_page, notes_page, read, scan_of

RUSSIAN = "Выбросы парниковых газов в 2023 году составили 4120 тонн, что ниже прежнего уровня."
KOREAN = "온실가스 배출량은 2023년에 4120 톤으로 지난해보다 감소하였습니다."
ARABIC = "بلغت انبعاثات غازات الدفيئة 4120 طن في عام 2023 وهو أقل من العام الماضي."
GREEK = "Οι συνολικές εκπομπές αερίων του θερμοκηπίου μειώθηκαν κατά 4120 τόνους το 2023."
VIETNAMESE = "Tổng lượng phát thải khí nhà kính đã giảm 4120 tấn so với năm trước."
UNREAD = {
    "ru": RUSSIAN,
    "ko": KOREAN,
    "ar": ARABIC,
    "el": GREEK,
    "EL": GREEK.upper(),
    "vi": VIETNAMESE,
}


def scan(*paragraphs):
    _, page = new_page(height=300)
    page.insert_htmlbox((60, 40, 540, 280), "".join(f"<p>{text}</p>" for text in paragraphs))
    return scan_of(page)[0]


@pytest.mark.parametrize("text", UNREAD.values(), ids=UNREAD)
def test_a_scan_in_a_script_that_ocr_lacks_fails_with_the_reason(tmp_path, text):
    (page,), elements = read(scan(text, text, text), tmp_path)
    assert page.outcome == "failed" and "scripts such as" in page.reason
    assert [element.kind for element in elements] == ["figure"] and not all_text(elements)


def test_a_scan_that_is_partly_in_one_is_read_and_says_so(tmp_path):
    (page,), elements = read(scan(PROSE, PROSE, RUSSIAN), tmp_path)
    assert page.outcome == "partial" and "could not read some lines" in page.reason
    assert "trained staff" in all_text(elements)


def test_a_few_greek_letters_in_a_formula_are_no_loss(tmp_path):
    formula = "The load is found as α + β times the span, where γ is the factor of safety."
    assert read(scan(formula, formula), tmp_path)[0][0].outcome == "ocr"


def packed(path, files, portfolio=True):
    document, page = new_page()
    page.insert_text((60, 100), "Open this portfolio in a viewer that shows its files, please.")
    for name, content in files.items():
        document.embfile_add(name, content, filename=name, ufilename=name)
    if portfolio:
        document.xref_set_key(document.pdf_catalog(), "Collection", "<</View/D>>")
    document.save(path)
    return path


def test_the_files_in_a_portfolio_are_its_pages(tmp_path):
    report = notes_page()[0].tobytes()
    inner = packed(tmp_path / "inner.pdf", {"report.pdf": report}).read_bytes()
    files = {"../a.pdf": report, "b.pdf": report[:400], "c.pdf": inner}
    prepared = prepare(packed(tmp_path / "all.pdf", files), "all.pdf", tmp_path / "work")
    readings = [read_page(prepared.pdf, at + 1)[0] for at in range(prepared.page_count)]
    assert [r.page.outcome for r in readings] == ["text", "text", "failed", "text", "text"]
    assert "b.pdf is truncated" in readings[2].page.reason
    holders = [r.page.number for r in readings if any(b.text == FACT for b in r.blocks)]
    assert holders == [2, 5] and not (tmp_path / "work" / "a.pdf").exists()


def test_an_attachment_of_an_ordinary_pdf_adds_no_pages(tmp_path):
    source = packed(tmp_path / "a.pdf", {"b.pdf": notes_page()[0].tobytes()}, portfolio=False)
    assert prepare(source, "a.pdf", tmp_path / "work").pdf == source


def test_a_page_label_has_no_control_characters(tmp_path):
    document, _ = notes_page()
    labels = "<</Nums[0<</P<FEFF0041000100070042>>>]>>"
    document.xref_set_key(document.pdf_catalog(), "PageLabels", labels)
    assert read(document, tmp_path)[0][0].label.isprintable()


def test_scattered_labels_cost_time_in_step_with_their_number(tmp_path):
    seconds = []
    for count in (30, 150, 600):  # the first loads the models
        chance = random.Random(count)
        document, page = new_page(width=3370, height=2384)
        writer = pymupdf.TextWriter(page.rect)
        for at in range(count):
            place = (
                40 + at % 30 * 110 + chance.uniform(0, 50),
                40 + at // 30 * 85 + chance.uniform(0, 60),
            )
            writer.append(place, f"Valve V-{at}", fontsize=8)
        writer.write_text(page)
        start = time.process_time()
        elements = read(document, tmp_path)[1]
        seconds.append(time.process_time() - start)
    assert sum(word.text == "Valve" for element in elements for word in element.words) == 600
    assert seconds[2] < 10 * seconds[1]  # the square would be 16
