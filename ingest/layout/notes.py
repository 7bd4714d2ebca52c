"""Footnotes and source lines, tied to the passages, tables and figures that they belong to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from ingest.layout.parts import gap, shared_width
from ingest.layout.prose import SOURCE, flow, is_unit_line, join_broken_words
from ingest.reading import Block
from language.marks import mark_of_note, split_marks
from store.elements import Element, Word

NOTE_REACH = 0.04  # of the page
SMALLER = 0.92  # type that is less than this share of the text's is small print
MARK_ALONE = re.compile(r"[(\[]?(\d{1,2}|[a-z]|[ivx]{2,4})[.)\]]?,?|[*†‡§]+")
STUCK_DIGIT = re.compile(r"(?<=[a-z]{3})[1-9]$")  # OCR reads a raised digit as a plain one


@dataclass(frozen=True)
class Footnote:
    mark: str
    text: str
    block: Block


@dataclass
class PageNotes:
    blocks: Sequence[Block]

    @cached_property
    def footnotes(self) -> list[Footnote]:
        used = {mark for block in self.blocks for mark in _marks_in(block)}
        prose = (block for block in self.blocks if block.role not in ("table", "figure"))
        return [note for block in prose for note in _footnotes_in(block, used)]

    def attach(self, element: Element, parts: Sequence[Block]) -> None:
        last = parts[-1]
        marks = [mark for part in parts for mark in _marks_in(part)]
        if last.raster and element.table:
            marks += self._unstuck(element, last)
        found = (self._nearest(mark, parts) for mark in dict.fromkeys(marks))
        notes = [f"{note.mark} {note.text}" for note in found if note]
        if element.kind != "text":
            element.caption = split_marks(element.caption)[0]
            notes += self._sources(last)
        element.notes = list(dict.fromkeys(element.notes + notes))

    def _nearest(self, mark: str, parts: Sequence[Block]) -> Footnote | None:
        """Each table of a page may count its notes from 1, so the first that follows is meant."""
        last = parts[-1]
        box = last.box.turned(last.turn)

        def place(note: Footnote) -> tuple[bool, bool, float]:
            other = note.block.box.turned(last.turn)
            return other.y1 < box.centre[1], shared_width(box, other) <= 0, gap(box, other)

        def order(note: Footnote) -> tuple[float, ...]:
            above, aside, distance = place(note)
            other = note.block.box.turned(last.turn)
            return (
                (1, other.x0 < box.x0, round(other.x0, 1), other.y0)
                if above or aside
                else (0, distance)
            )

        def may_be(note: Footnote) -> bool:
            above, aside, distance = place(note)
            small = note.block.role == "note" or note.block.size < SMALLER * last.size
            if above:  # the foot of the page may be at the top of the next column
                return small and note.block.box.turned(last.turn).x0 > box.x1
            close = not aside and distance < 3 * NOTE_REACH and last.role in ("table", "figure")
            return small or close or note.block.text.startswith(("[", "(", "*"))

        marked = (note for note in self.footnotes if note.mark == mark and may_be(note))
        return min(
            (n for n in marked if all(n.block is not p for p in parts)), key=order, default=None
        )

    def _unstuck(self, element: Element, block: Block) -> list[str]:
        """Takes the last digit off "Segment1", if a note has that mark."""
        assert element.table

        def mark_of(text: str) -> str:
            found = STUCK_DIGIT.search(text)
            return found[0] if found and self._nearest(found[0], [block]) else ""

        marks = [mark_of(element.caption), *(mark_of(cell.text) for cell in element.table.cells)]
        element.caption = element.caption.removesuffix(marks[0])
        cells = [
            replace(cell, text=cell.text[:-1], marks=(*cell.marks, mark)) if mark else cell
            for cell, mark in zip(element.table.cells, marks[1:], strict=True)
        ]
        element.table = replace(element.table, cells=cells)
        return list(filter(None, marks))

    def _sources(self, exhibit: Block) -> Iterator[str]:
        over = exhibit.box.turned(exhibit.turn)
        for block in self.blocks:
            box = block.box.turned(exhibit.turn)
            close = shared_width(box, over) > 0 and gap(box, over) < NOTE_REACH
            if close and block.role not in ("table", "figure"):
                below = box.y0 > over.centre[1]
                if below and SOURCE.match(block.text) and (mark := mark_of_note(block.text)):
                    yield from (
                        f"{mark} {n.text}"
                        for n in self.footnotes
                        if n.block is block and n.mark == mark
                    )
                elif SOURCE.match(block.text) if below else is_unit_line(block.text):
                    yield block.text


def _marks_in(block: Block) -> list[str]:
    texts = [block.caption, block.text]
    if block.table:
        marks = [mark for cell in block.table.cells for mark in cell.marks]
        return [*split_marks(f"{block.caption} {block.table.unit_line}")[1], *marks]
    return list(split_marks(" ".join(texts).strip().removeprefix("["))[1])


def _footnotes_in(block: Block, used: set[str]) -> Iterator[Footnote]:
    """One block may hold several, each on a new line or after a full stop."""
    words = block.words
    starts = [at for at in range(len(words)) if _opens_note(words, at, used)]
    waiting: list[str] = []  # "1), 2) Restated" is the note of both
    for start, end in pairwise([*starts, len(words)]):
        text = join_broken_words(flow(words[start:end]))
        mark = mark_of_note(f"{text} ")
        waiting.append(mark)
        if rest := re.sub(
            r"^[(\[]?([*†‡§]+|[^\W\d]+(?=\W)|\d+)[.)\]:]?,? ?", "", f"{text} "
        ).strip():
            yield from (Footnote(mark, rest, block) for mark in waiting)
            waiting = []


def _opens_note(words: list[Word], at: int, used: set[str]) -> bool:
    text = words[at].text
    mark = mark_of_note(f"{text} ")
    if not mark or (
        text[0].isalnum() and not re.match(r"\w+\)", text) and not MARK_ALONE.fullmatch(text)
    ):
        return False
    if at == 0 or (at == 1 and words[0].text.endswith("),")):
        return True
    before, following = words[at - 1], words[at + 1].text if at + 1 < len(words) else ""
    new_line, stopped = before.line != words[at].line, before.text.endswith((".", "),"))
    capital = following[:1].isupper()
    if text != mark:
        return (new_line and (capital or stopped or not MARK_ALONE.fullmatch(text))) or (
            stopped and mark in used and capital and text[0] != "["
        )
    return (stopped or new_line) and capital and (mark in used or not mark.isalnum())
