"""All that a document shows of its own title, company and year."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import median

from ingest.reading import PageReading
from store.elements import Element
from store.geometry import Box

FIRST_PAGES = 3  # where a cover may stand: a filing can come behind a vendor's sheet
RUNNING_PAGES = 3  # a line in the margin of this many pages is a running header
HEADING_WORDS = 10
SPEAKING_TIMES = 3

REPORT_KIND = (
    r"(?:(?i:(?:annual|integrated|interim|quarterly|half[- ]year(?:ly)?|sustainability|sustainable"
    r"|esg|csr|tcfd|impact|climate|environment(?:al)?|citizenship|non-financial|progress"
    r"|(?:corporate |social |business )*responsibility|responsible|net[- ]zero|transition)"
    r",? (?:[\w&,]+ ){0,3}?"
    r"(?:report|review|plan|update|statement|supplement|data ?book|fact ?book|disclosures?)\b"
    r"|(?:universal )?registration document|proxy statement|investor presentation)"
    r"|\b(?:Report|REPORT),? (?:FY? ?)?\d{2,4}\b)"
)


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    box: Box
    size: float


@dataclass(frozen=True)
class FileDetails:
    name: str
    title: str = ""
    author: str = ""


@dataclass
class Evidence:
    file: FileDetails
    first_pages: list[list[Line]]
    cover_paragraphs: list[str]
    running_headers: list[str]
    text: str  # of the whole document
    page_count: int

    @classmethod
    def of(
        cls, file: FileDetails, elements: Iterable[Element], readings: Iterable[PageReading] = ()
    ) -> "Evidence":
        lines, paragraphs, texts, page_count = [], [], [], 0
        for element in elements:
            page_count = max(page_count, element.locations[-1].page)
            if element.locations[0].page <= FIRST_PAGES:
                lines += _lines(element)
            if element.locations[0].page == 1 and element.kind != "table":
                paragraphs += [" ".join(part.split()) for part in element.markdown.split("\n\n")]
            texts += [element.caption, element.markdown, *element.notes]
        pages = [list(page) for _, page in groupby(sorted(lines, key=_page), key=_page)]
        text = "\n".join(texts)
        return cls(file, pages or [[]], paragraphs, _running(readings), text, page_count)

    @property
    def cover(self) -> list[Line]:
        return self.first_pages[0]

    @cached_property
    def speaks_for_itself(self) -> bool:
        return len(re.findall(r"\b(?:[Ww]e|[Oo]ur)\b", self.text)) >= SPEAKING_TIMES

    @cached_property
    def opening(self) -> list[Line]:
        return [line for page in self.first_pages for line in page]

    @cached_property
    def cover_headings(self) -> list[str]:
        """Its short paragraphs, since a title may run over lines, and its short lines."""
        texts = [*self.cover_paragraphs, *(line.text for line in self.cover)]
        return [text for text in dict.fromkeys(texts) if 0 < len(text.split()) <= HEADING_WORDS]


def joined(lines: Iterable[Line]) -> str:
    return " ".join(" ".join(line.text for line in lines).split())


def plain_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _page(line: Line) -> int:
    return line.page


def _lines(element: Element) -> list[Line]:
    lines = []
    for (page, _), group in groupby(element.words, key=lambda word: (word.page, word.line)):
        words = list(group)
        box = Box.around(word.box for word in words)
        sideways = len(words[0].text) > 3 and words[0].box.height > 2 * words[0].box.width
        size = 0.0 if sideways else median(word.box.height for word in words)
        lines.append(Line(" ".join(word.text for word in words), page, box, size))
    place = element.locations[0]
    plain = (text.strip("#* ") for text in element.markdown.splitlines())
    return lines or [Line(text, place.page, place.box, 0.0) for text in plain if text]


def _running(readings: Iterable[PageReading]) -> list[str]:
    """Without the page's number, most used first."""
    seen: Counter[str] = Counter()
    for reading in readings:
        margins = (block.text for block in reading.blocks if block.role == "margin")
        seen.update(
            dict.fromkeys((re.sub(r"^\d{1,3}\b\W*|\W*\b\d{1,3}$", "", m) for m in margins), 1)
        )
    return [text for text, pages in seen.most_common() if text and pages >= RUNNING_PAGES]
