"""Prose as sentences, each with the box of its lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from store.elements import REVIEW_NOTE, Element, Location, Table, Word
from store.geometry import Box
from store.grids import grid

_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Za-z]\.)+|^\(\w{2,3}\.|\b(?:Inc|Corp|Co|Ltd|No|Nos|Fig|Dr|Mr|Mrs|Ms|St|vs|approx|al|Tel|max|min"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.)$"
)
_ENTRY = re.compile(r"[^:]{3,40}: \W?\d\S*(?: \S{1,5})?")
_BULLET = re.compile(r"[•●▪■◦·>\uf0b7\uf0a7]+")
CELL_WORDS = 4  # a cell with fewer is a value, and not a sentence
NAME_WORDS = 14
SHORT_LINE = 0.6
BLOCK_GAP = 0.9  # in lines
BLOCKS_OPEN = 12


@dataclass(frozen=True)
class Sentence:
    text: str
    place: Location
    before: str = ""  # the sentence that its pronouns point to
    heading: str = ""  # the name of its row in a table, or what opens its list


def sentences_of(element: Element) -> Iterator[Sentence]:
    """A passage's, those in a table's cells, or each block of a figure's words."""
    home = element.locations[0]
    if element.table:
        return _in_cells(element, element.table)
    if element.markdown.startswith(REVIEW_NOTE):
        return iter(())
    standing = re.sub("~~.*?~~", "", element.markdown)
    words = element.words or [Word(t, home.box, home.page, 0) for t in standing.split()]
    runs = _blocks(words) if element.kind == "figure" else _runs(words)
    return _sentences(runs, home.label)


def _in_cells(element: Element, table: Table) -> Iterator[Sentence]:
    """Manuals put several statements in one cell: "Width 325 mm", "Height 680 mm"."""
    label = element.locations[0].label
    for row in grid(table)[table.header_rows :]:
        name = row[0].text if row[0] else ""
        for cell in dict.fromkeys(filter(None, row)):
            is_name = cell is row[0]
            if (
                len(cell.text.split()) >= (NAME_WORDS if is_name else CELL_WORDS)
                and not cell.struck
            ):
                words = [Word(text, cell.box, cell.page, 0) for text in cell.text.split()]
                for sentence in _sentences(_runs(words), label):
                    yield replace(sentence, heading="" if is_name else name)


def _sentences(runs: Iterable[list[Word]], label: str) -> Iterator[Sentence]:
    before = lead = ""
    for run in runs:
        text = re.sub(r"(?<=[a-z])[-\u00ad]\n(?=[a-z])", "", _joined(run)).replace("\n", " ")
        box = Box.around(word.box for word in run if word.page == run[0].page)
        yield Sentence(text, Location(run[0].page, box, label), before, lead)
        before, lead = text, text if text.endswith(":") else lead


def _joined(words: list[Word]) -> str:
    return "\n".join(" ".join(w.text for w in line) for _, line in groupby(words, lambda w: w.line))


def _blocks(words: list[Word]) -> Iterator[list[Word]]:
    """Lines that stand one under another, as a headline number does over its name."""
    blocks: list[tuple[Box, list[Word]]] = []
    for line in sorted(_stretches(words), key=lambda line: line[0].box.y0):
        box = Box.around(word.box for word in line)
        for at in range(len(blocks) - 1, max(-1, len(blocks) - 1 - BLOCKS_OPEN), -1):
            last, block = blocks[at]
            near = box.y0 - last.y1 < BLOCK_GAP * min(box.height, last.height)
            if near and box.x0 < last.x1 and last.x0 < box.x1:
                blocks[at] = (box, block + line)
                break
        else:
            blocks.append((box, line))
    return (run for _, block in blocks for run in _runs(block, wraps=False))


def _stretches(words: list[Word]) -> Iterator[list[Word]]:
    """Parts of lines, cut where a gap shows that they belong to different things."""
    stretch: list[Word] = []
    for word in words:
        last = stretch[-1] if stretch else word
        if word.line != last.line or word.box.x0 - last.box.x1 > last.box.height:
            yield stretch
            stretch = []
        stretch.append(word)
    yield from filter(None, [stretch])


def _runs(words: list[Word], wraps: bool = True) -> Iterator[list[Word]]:
    right_edges = {word.line: word.box.x1 for word in words}
    left, right = min((w.box.x0 for w in words), default=0), max(right_edges.values(), default=0)
    run: list[Word] = []
    for word, following in pairwise([*words, None]):
        assert word
        if not _BULLET.fullmatch(word.text):
            run.append(word)
        fresh = following is None or not following.text[:1].islower()
        stop = re.search(r"[.!?][\"”’)]?\d{0,2}$", word.text) and not (
            _ABBREVIATION.search(word.text) or re.search(r"\d\.\d+$", word.text)
        )
        breaks = following is None or following.line != word.line
        # A heading or a list item ends with its line, well short of the margin.
        short = breaks and wraps and word.box.x1 - left < SHORT_LINE * (right - left)
        # So does one entry of a data sheet: "Rated voltage: 230 V".
        short = short or (breaks and bool(_ENTRY.fullmatch(" ".join(w.text for w in run[:12]))))
        bullet = following is None or _BULLET.match(following.text)
        if run and (bullet or (fresh and (stop or short))):
            yield run
            run = []
