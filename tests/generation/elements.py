"""Evidence built by hand, with a box for every cell, point and word."""

import asyncio
import itertools

from PIL import Image

from generation.answering import answer_question
from generation.declining import Searched
from generation.evidence import Evidence, Pixels
from prompts.loader import Prompts
from store.documents import Document
from store.elements import Cell, Chart, Element, Location, Point, Table, Word
from store.geometry import Box
from store.grids import markdown_table, table_markdown

DOCUMENT = Document("doc", "report.pdf", page_count=9)
AREA = Box(0.1, 0.1, 0.9, 0.6)
PAGE_SIZE = (600, 800)
_ids = itertools.count()


def _evidence(kind, markdown, document=DOCUMENT, page=1, **fields):
    place = Location(page, AREA)
    element = Element(kind, [place], markdown, f"e{next(_ids)}", document.id, **fields)
    return Evidence(element, document)


def cell_box(row, column):
    return Box(0.1 + column / 10, 0.1 + row / 50, 0.2 + column / 10, 0.12 + row / 50).on_page()


def table(*rows, **fields):
    cells = [
        Cell(row, column, text, cell_box(row, column), 1)
        for row, line in enumerate(rows)
        for column, text in enumerate(part.strip() for part in line.split("|"))
    ]
    return _evidence("table", table_markdown(Table(cells)), table=Table(cells), **fields)


def words(*lines):
    return [
        Word(text, Box(0.1 + at / 40, 0.1 + line / 50, 0.12 + at / 40, 0.115 + line / 50), 1, line)
        for line, sentence in enumerate(lines)
        for at, text in enumerate(sentence.split())
    ]


def passage(*lines, **fields):
    return _evidence("text", " ".join(lines), words=words(*lines), **fields)


def figure(*lines, **fields):
    return _evidence("figure", "\n".join(lines), words=words(*lines), **fields)


def chart(values, unit, title, printed=True, axis=None):
    points = [
        Point("", name, value, cell_box(at, 1), unit, str(value) if printed else "")
        for at, (name, value) in enumerate(values.items())
    ]
    markdown = markdown_table(["", unit], ([p.category, str(p.value)] for p in points))
    lines = [f"{p.category}" for p in points] + [p.printed for p in points if p.printed]
    fields = {"chart": Chart("bar", points, title, axis), "caption": title, "words": words(*lines)}
    return _evidence("figure", markdown, **fields)


def pixels(reread=lambda document, place: []):
    return Pixels(lambda document, page: Image.new("RGB", PAGE_SIZE, "white"), reread)


def ask(question, evidence, model, pixels=pixels(), searched=Searched(1, 9), **more):  # noqa: B008
    asked = question, evidence, searched, more.pop("prompts", Prompts()), model, pixels
    return asyncio.run(answer_question(*asked, **more))
