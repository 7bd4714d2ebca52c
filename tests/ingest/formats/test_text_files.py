"""Plain text, Markdown and CSV, as people save them."""

import pymupdf
import pytest

from ingest import limits
from store.errors import BadInput
from tests.ingest.formats.laid_out import blocks_of, lay_out, rows_of

TABLE = [["Site", "Water (m³)"], ["Côte d’Or, north", "1,204.5"], ["Málaga", "87"]]
COMMAS = 'Site,Water (m³)\r\n"Côte d’Or, north","1,204.5"\r\nMálaga,87\r\n'
SEMICOLONS = "Site;Water (m³)\nCôte d’Or, north;1,204.5\nMálaga;87"


def saved(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("water.csv", COMMAS, "utf-8"),
        ("water.CSV", COMMAS, "utf-8-sig"),
        ("water.csv", COMMAS, "cp1252"),
        ("water.csv", SEMICOLONS, "utf-8"),
        ("water.csv", f"sep=;\r\n{SEMICOLONS}", "utf-8"),
        ("water.txt", SEMICOLONS.replace(";", "\t"), "utf-16"),
    ],
)
def test_each_way_of_saving_a_table_gives_the_same_cells(tmp_path, name, text, encoding):
    [table] = blocks_of(saved(tmp_path, name, text, encoding))
    assert (rows_of(table), table.label) == (TABLE, "water!A1:B3")


def test_a_title_above_the_header_is_the_caption_and_each_box_holds_its_cell(tmp_path):
    prepared, [reading] = lay_out(saved(tmp_path, "w.csv", f"Water by site\n\n{COMMAS}"))
    [table] = reading.blocks
    assert (table.caption, rows_of(table)) == ("Water by site", TABLE)
    with pymupdf.open(prepared.pdf) as pdf:
        in_points = pymupdf.Matrix(pdf[0].rect.width, pdf[0].rect.height)
        boxed = [pdf[0].get_textbox(pymupdf.Rect(c.box) * in_points) for c in table.table.cells]
    assert boxed[-3:] == ["1,204.5", "Málaga", "87"]


def test_text_is_parted_into_paragraphs_and_its_wrapped_lines_are_joined(tmp_path):
    first = "The plant at Brennock drew less water this year than"
    text = f"Water\r\n\r\n{first}\r\n377 m³ <p>.\r\nIt has two wells:\r\n- north\r\n2) south"
    assert [block.text for block in blocks_of(saved(tmp_path, "notes.txt", text))] == [
        "Water",
        f"{first} 377 m³ <p>.",
        "It has two wells:",
        "north",
        "2) south",
    ]


def test_markdown_keeps_its_structure_and_drops_what_a_reader_does_not_see(tmp_path):
    text = (
        "---\ndraft: yes\n---\n# Water\n\n<!-- 999 -->\n\nWe drew **377** ~~390~~ m<sup>3</sup>, "
        "see [the note](http://127.0.0.1/x).\n\n3. Wells\n\n![A map](map.png)\n\n"
        "| Site | Water (m³) |\n|---|--:|\n| Côte d’Or, north | 1,204.5 |\n| *Málaga* | 87 |\n"
    )
    heading, prose, item, picture, table = blocks_of(saved(tmp_path, "w.md", text))
    assert (heading.role, heading.level, item.text, picture.text) == (
        "heading",
        1,
        "3. Wells",
        "A map",
    )
    assert " ".join(prose.text.split()) == "We drew 377 m^3, see the note."
    assert (rows_of(table), table.label) == (TABLE, "Water")


@pytest.mark.parametrize(
    ("name", "text", "encoding", "cause"),
    [
        ("w.csv", "Site,Water\nCorve,15\nAldmoor,1,204\n", "utf-8", "row 3 has more cells"),
        ("w.csv", 'Site,Water\n"Aldmoor,12\n', "utf-8", "Check its quotes"),
        ("w.txt", "Завод потребил за отчётный год очень много воды.", "cp1251", "Save it as UTF-8"),
        ("w.txt", "\0\1\2" * 50, "latin-1", "is not text"),
        ("w.md", "\n \n", "utf-8", "is empty"),
    ],
)
def test_a_refusal_names_the_cause(tmp_path, name, text, encoding, cause):
    with pytest.raises(BadInput, match=cause):
        lay_out(saved(tmp_path, name, text, encoding))


def test_an_install_without_docling_offers_no_office_format(monkeypatch):
    monkeypatch.setattr(limits, "find_spec", lambda name: None)
    assert {"PDF", "CSV"} < limits.readable_formats().keys()
    assert limits.readable_formats().keys().isdisjoint({"Word", "HTML"})
