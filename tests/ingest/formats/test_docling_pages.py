"""Docling's readings through the page reader and the join, as ingest runs them."""

import hashlib

import pymupdf
import pytest

from app.sample.report import write_sample
from ingest.formats.docling_page import read_docling_page
from ingest.intake import prepare
from ingest.join import join_pages
from store.errors import BadInput, Unavailable
from store.pictures import open_render
from tests.ingest.formats.laid_out import NEEDS_DOCLING, png

docling = pytest.importorskip("docling_core.types.doc", reason=NEEDS_DOCLING)
docx = pytest.importorskip("docx", reason=NEEDS_DOCLING)

PROSE = "Emissions fell to 373 thousand tonnes, and every plant used less gas than before."
CAPTION = "Table 1. Energy by plant"
GRID = [["Plant", "GWh"], ["Aldmoor", "468"], ["Brennock", "377"]]


def write_pdf(path, prose=PROSE, size=(595, 842)):
    with pymupdf.open() as pdf:
        page = pdf.new_page(width=size[0], height=size[1])
        page.insert_text((72, 100), prose)
        page.insert_text((72, 130), "Hidden total 999", color=(1, 1, 1))
        page.insert_text((72, 200), CAPTION)
        for y, row in enumerate(GRID):
            for x, text in enumerate(row):
                page.insert_text((72 + 150 * x, 230 + 20 * y), text)
        page.insert_text((72, 500), "A remark that the parser overlooked.")
        pdf.new_page().insert_text((72, 100), f"The second page. {PROSE}")
        pdf.save(path)
    return path


def parsed(pdf):
    """What Docling makes of the first page: items from the bottom left, cells from the top left."""
    digest = hashlib.sha256(pdf.read_bytes()).hexdigest()
    origin = docling.DocumentOrigin(
        mimetype="application/pdf", binary_hash=digest, filename="a.pdf"
    )
    document = docling.DoclingDocument(name="a", origin=origin)
    document.add_page(1, docling.Size(width=595, height=842))

    def place(top, bottom):
        box = docling.BoundingBox(l=70, t=top, r=520, b=bottom).to_bottom_left_origin(842)
        return docling.ProvenanceItem(page_no=1, bbox=box, charspan=(0, 0))

    document.add_text("text", PROSE, prov=place(90, 103))
    document.add_text("text", "Hidden total 999", prov=place(120, 133))
    caption = document.add_text("caption", CAPTION, prov=place(190, 203))
    cells = [
        docling.TableCell(
            text=text,
            bbox=docling.BoundingBox(
                l=72 + 150 * x, t=220 + 20 * y, r=130 + 150 * x, b=233 + 20 * y
            ),
            start_row_offset_idx=y,
            end_row_offset_idx=y + 1,
            start_col_offset_idx=x,
            end_col_offset_idx=x + 1,
            column_header=y == 0,
        )
        for y, row in enumerate(GRID)
        for x, text in enumerate(row)
    ]
    data = docling.TableData(num_rows=3, num_cols=2, table_cells=cells)
    document.add_table(data, caption=caption, prov=place(218, 275))
    return document


@pytest.fixture
def json(tmp_path):
    parsed(write_pdf(tmp_path / "a.pdf")).save_as_json(tmp_path / "a.json")
    return tmp_path / "a.json"


def elements_of(source, **options):
    prepared = prepare(source, source.name, source.parent / "work", **options)
    pages = range(1, prepared.page_count + 1)
    read = [read_docling_page(prepared.pdf, prepared.layout, number) for number in pages]
    for reading, render in read:
        assert open_render(render).width == pytest.approx(reading.page.width * 150 / 72, abs=2)
    return list(join_pages("document", lambda: (reading for reading, _ in read)))


def test_a_pdf_with_its_json_has_doclings_structure_and_only_visible_words(json):
    prose, table, overlooked, second = elements_of(json.with_suffix(".pdf"), docling_json=json)
    assert prose.markdown == " ".join(word.text for word in prose.words) == PROSE
    assert table.caption == CAPTION
    assert table.markdown.endswith("| Aldmoor | 468 |\n| Brennock | 377 |")
    assert table.locations[0].box == pytest.approx(
        (70 / 595, 218 / 842, 520 / 595, 275 / 842), 0.01
    )
    [word] = [word for word in table.words if word.text == "377"]
    assert table.table.cells[-1].box.holds_centre_of(word.box)
    assert overlooked.markdown == "A remark that the parser overlooked."
    assert (second.locations[0].page, second.markdown[:16]) == (2, "The second page.")


def test_a_pdf_that_was_saved_again_still_matches(json, tmp_path):
    with pymupdf.open(json.with_suffix(".pdf")) as pdf:
        pdf.save(tmp_path / "b.pdf", deflate=True, garbage=3)
    assert prepare(tmp_path / "b.pdf", "b.pdf", tmp_path / "work", docling_json=json).layout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"prose": PROSE.replace("373", "337")}, "the number 373 on page 1"),
        ({"prose": "Quite another report."}, "its text is not that of page 1"),
        ({"size": (612, 792)}, "page 1 has another size"),
    ],
)
def test_json_of_another_pdf_is_refused(json, tmp_path, change, cause):
    other = write_pdf(tmp_path / "b.pdf", **change)
    with pytest.raises(BadInput, match=f"does not match the PDF: .*{cause}"):
        prepare(other, "b.pdf", tmp_path / "work", docling_json=json)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[:500],
        lambda text: '{"hello": 1}',
        lambda text: text.replace('"$ref": "#/texts/0"', '"$ref": "#/texts/70"'),
        lambda text: text.replace('"$ref": "#/texts/0"', '"$ref": "#/body"'),
        lambda text: text.replace('"end_row_offset_idx": 3', '"end_row_offset_idx": 900000000'),
    ],
)
def test_broken_json_is_refused(json, tmp_path, spoil):
    json.write_text(spoil(json.read_text()))
    with pytest.raises(BadInput, match="is not a DoclingDocument"):
        prepare(json.with_suffix(".pdf"), "a.pdf", tmp_path / "work", docling_json=json)


def test_docling_as_the_parser_gives_what_its_json_would(json, monkeypatch):
    """Docling's models are stood in for by their output; all that follows them is real."""
    pdf = json.with_suffix(".pdf")
    monkeypatch.setattr(
        "ingest.formats.docling_backends.parse_pdf_page", lambda pdf, number: parsed(pdf)
    )
    layout = prepare(pdf, "a.pdf", json.parent / "work", docling_json=json).layout
    assert read_docling_page(pdf, None, 1) == read_docling_page(pdf, layout, 1)


def test_docling_without_its_models_names_the_mend(json, monkeypatch):
    def fail(*_):
        raise OSError("no weights")

    monkeypatch.setattr("docling.document_converter.DocumentConverter.initialize_pipeline", fail)
    with pytest.raises(Unavailable, match=r"no weights.*pip install docling"):
        read_docling_page(json.with_suffix(".pdf"), None, 1)


def test_pictures_in_a_word_file_are_read(tmp_path):
    write_sample(tmp_path / "sample.pdf")
    document = docx.Document()
    document.add_heading("Plants", 1)
    with pymupdf.open(tmp_path / "sample.pdf") as sample:
        for page, clip in ((3, (54, 250, 541, 460)), (1, (50, 600, 545, 752))):
            document.add_picture(png(sample[page].get_pixmap(dpi=150, clip=clip).pil_image()))
    document.save(tmp_path / "pasted.docx")
    elements = elements_of(tmp_path / "pasted.docx")
    drawing, table = (element for element in elements if element.kind != "text")
    assert (drawing.kind, drawing.raster, drawing.locations[0].label) == ("figure", True, "Plants")
    [tag] = [word for word in drawing.words if word.text == "HX-204"]
    assert drawing.locations[0].box.holds_centre_of(tag.box)
    assert "| Brennock | 231,500 | 104,900 | 377 | 498 |" in table.markdown
