"""Evidence built by hand, with a box for every cell, point and word."""

import asyncio
import itertools
from dataclasses import replace
from functools import cache

from PIL import Image

from facts.conventions import conventions_of
from facts.extract import facts_of
from generation.conversation import Conversation
from generation.declining import Searched
from generation.evidence import Evidence, Pixels
from generation.fitted.models import shipped_models
from generation.from_facts import answer_from_facts
from generation.gathering import gather
from language.glossary import glossary_with
from prompts.loader import Prompts
from retrieval.embedder import DEFAULT_EMBEDDER, embed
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


class Shelved:
    """A library whose search finds all that it has, in order."""

    def __init__(self, evidence, glossary=""):
        self.glossary = glossary_with(glossary)
        self.evidence = [
            replace(each, facts=facts(each, evidence), derived={}) for each in evidence
        ]

    def spelled_out(self, question):
        return question

    def companies(self, question):
        reports = {}
        for each in self.evidence:
            if company := each.document.metadata.get("company"):
                reports.setdefault(company, []).append(each.document.id)
        return reports

    def search(self, words, documents, limit, kinds=None):
        return [e for e in self.evidence if documents is None or e.document.id in documents]

    def description(self, evidence):
        return ""

    def embed(self, text):
        return _vector(text)


@cache
def _vector(text):
    return embed(DEFAULT_EMBEDDER, [text])[0]


def facts(evidence, among=()):
    elements = [each.element for each in among or [evidence] if each.document is evidence.document]
    return facts_of(evidence.element, conventions_of(elements, evidence.document.metadata))


def look_up(question, evidence, searched=Searched(1, 9), glossary=""):  # noqa: B008
    library, models = Shelved(evidence, glossary), shipped_models()
    return answer_from_facts(gather(question, library, models), library, searched, models)


def ask(question, evidence, model, pixels=pixels(), searched=Searched(1, 9), **more):  # noqa: B008
    prompts = more.pop("prompts", Prompts())
    return asyncio.run(
        Conversation(question, evidence, prompts, model, pixels, **more).answer(searched)
    )
