"""Footnotes and source lines, tied to the passages, tables and figures that they belong to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise, takewhile
from operator import is_not

from ingest.layout.nearby import Nearby
from ingest.layout.parts import gap, shared_width
from ingest.layout.prose import SOURCE, flow, is_unit_line, join_broken_words
from ingest.reading import Block
from language.marks import mark_of_note, split_marks, split_note
from store.elements import Element, Word

NOTE_REACH = 0.04  # of the page
PAGES_LATER = 4  # the most that a table's notes are looked for after it
SMALLER = 0.92  # type that is less than this share of the text's is small print
STUCK_DIGIT = re.compile(r"(?<=[a-z]{3})[1-9]$")  # OCR reads a raised digit as a plain one


@dataclass(frozen=True)
class Footnote:
    mark: str
    text: str
    block: Block

    @property
    def line(self) -> str:
        return f"{self.mark} {self.text}"


@dataclass
class PageNotes:
    blocks: Sequence[Block]
    later: Mapping[str, str] = field(default_factory=dict)  # by mark, the notes on later pages

    @cached_property
    def footnotes(self) -> list[Footnote]:
        used = {*self.later, *(mark for block in self.blocks for mark in _marks_in(block))}
        prose = (block for block in self.blocks if block.role not in ("table", "figure"))
        return [note for block in prose for note in _footnotes_in(block, used)]

    @cached_property
    def _prose(self) -> Nearby[Block]:
        return Nearby([block for block in self.blocks if block.role not in ("table", "figure")])

    def attach(self, element: Element, parts: Sequence[Block]) -> None:
        last = parts[-1]
        marks = [mark for part in parts for mark in _marks_in(part)]
        if last.raster and element.table:
            marks += self._unstuck(element, last)
        later = self.later if element.table else {}
        found = ((self.nearest(mark, parts), later.get(mark)) for mark in dict.fromkeys(marks))
        notes = list(filter(None, (note.line if note else other for note, other in found)))
        if element.kind != "text":
            element.caption = split_marks(element.caption)[0]
            notes += self._sources(last)
        element.notes = list(dict.fromkeys(element.notes + notes))

    def nearest(self, mark: str, parts: Sequence[Block]) -> Footnote | None:
        """Each table of a page may count its notes from 1, so the first that follows is meant."""
        notes = [
            note
            for note in self.footnotes
            if note.mark == mark
            and all(note.block is not part for part in parts)
            and _may_explain(note.block, parts[-1])
        ]
        return min(notes, key=lambda note: _remoteness(note.block, parts[-1]), default=None)

    def _unstuck(self, element: Element, block: Block) -> list[str]:
        """Takes the last digit off "Segment1", if a note has that mark."""
        assert element.table

        def mark_of(text: str) -> str:
            found = STUCK_DIGIT.search(text)
            return found[0] if found and self.nearest(found[0], [block]) else ""

        marks = [mark_of(element.caption), *(mark_of(cell.text) for cell in element.table.cells)]
        element.caption = element.caption.removesuffix(marks[0])
        cells = [
            replace(cell, text=cell.text[:-1], marks=(*cell.marks, mark)) if mark else cell
            for cell, mark in zip(element.table.cells, marks[1:], strict=True)
        ]
        element.table = replace(element.table, cells=cells)
        return list(filter(None, marks))

    def _sources(self, exhibit: Block) -> Iterator[str]:
        """The source line just under it, and a unit line just over or under it."""
        over = exhibit.box.turned(exhibit.turn)
        for block in self._prose.level_with(exhibit.box.padded(NOTE_REACH)):
            box = block.box.turned(exhibit.turn)
            if shared_width(box, over) <= 0 or gap(box, over) >= NOTE_REACH:
                continue
            if box.y0 > over.centre[1] and SOURCE.match(block.text):
                marked = [note.line for note in self.footnotes if note.block is block]
                yield from marked if marked and mark_of_note(block.text) else [block.text]
            elif is_unit_line(block.text):
                yield block.text


@dataclass
class LaterNotes:
    """The notes of a table that are printed on a later page, where nothing has their marks."""

    found: dict[int, dict[str, str]] = field(default_factory=dict)  # by the table's page and mark
    _waiting: dict[str, dict[int, float]] = field(default_factory=dict)  # pages and sizes of type

    def turn_to(self, page: int, blocks: Sequence[Block]) -> None:
        notes = PageNotes(blocks, dict.fromkeys(self._waiting, ""))
        for note in notes.footnotes if self._waiting else ():
            before = takewhile(partial(is_not, note.block), blocks)
            taken = any(note.mark in _marks_in(block) for block in before)
            for marked, size in self._waiting.pop(note.mark, {}).items():
                if not taken and page - marked <= PAGES_LATER and _is_set_as_note(note.block, size):
                    self.found.setdefault(marked, {})[note.mark] = note.line
        for table in (block for block in blocks if block.table):
            for mark in set(_marks_in(table)):
                if not notes.nearest(mark, [table]):
                    self._waiting.setdefault(mark, {})[page] = table.size
        self._waiting = {m: at for m, at in self._waiting.items() if page - max(at) < PAGES_LATER}


def _is_set_as_note(note: Block, size: float) -> bool:
    return note.role == "note" or note.size < SMALLER * size or note.text[:1] in "[(*"


def _may_explain(note: Block, marked: Block) -> bool:
    """As against a numbered paragraph."""
    box, other = marked.box.turned(marked.turn), note.box.turned(marked.turn)
    set_apart = _is_set_as_note(note, marked.size)
    if other.y1 < box.centre[1]:  # a table may go on in the next column, with its notes there
        return set_apart and other.x0 > box.x1
    close = shared_width(box, other) > 0 and gap(box, other) < 3 * NOTE_REACH
    exhibit = marked.role in ("table", "figure")
    return set_apart or (close and exhibit)


def _remoteness(note: Block, marked: Block) -> tuple[float, ...]:
    """Those under it come first, and then those of the next column, from its top."""
    box, other = marked.box.turned(marked.turn), note.box.turned(marked.turn)
    if other.y1 >= box.centre[1] and shared_width(box, other) > 0:
        return 0, gap(box, other)
    return 1, other.x0 < box.x0, round(other.x0, 1), other.y0


def _marks_in(block: Block) -> list[str]:
    if block.table:
        marks = [mark for cell in block.table.cells for mark in cell.marks]
        return [*split_marks(f"{block.caption} {block.table.unit_line}")[1], *marks]
    # A mark that opens a block is a note's own.
    return list(split_marks(f"{block.caption} {block.text}".strip().removeprefix("["))[1])


def _footnotes_in(block: Block, used: set[str]) -> Iterator[Footnote]:
    """One block may hold several, each on a new line or after a full stop."""
    words = block.words
    starts = [at for at in range(len(words)) if _opens_note(words, at, used)]
    waiting: list[str] = []  # "1), 2) Restated" is the note of both
    for start, end in pairwise([*starts, len(words)]):
        mark, text = split_note(join_broken_words(flow(words[start:end])) + " ")
        waiting.append(mark)
        if text := text.strip(" ,"):
            yield from (Footnote(mark, text, block) for mark in waiting)
            waiting = []


def _opens_note(words: list[Word], at: int, used: set[str]) -> bool:
    word, before = words[at], words[max(at - 1, 0)]
    if at and before.line == word.line and not before.text.endswith((".", "),")):
        return False
    mark, rest = split_note(f"{word.text} ")
    if not mark or rest[:1].isdigit() or (rest.strip(" ,") and word.text[len(mark) :][:1] == "."):
        return False  # "1.5" and "e.g."
    if at == 0 or (at == 1 and before.text.endswith("),")):
        return True
    following = rest.strip() or "".join(other.text for other in words[at + 1 : at + 2])
    bare = word.text == mark and mark.isalnum()
    if before.line != word.line:
        return (mark in used and following[:1].isupper()) or not (bare or following[:1].islower())
    return mark in used and following[:1].isupper() and word.text[0] != "["
