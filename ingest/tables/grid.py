"""A table before its rows are known: printed lines, columns, and the rules between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ingest.layout.canvas import Canvas
from ingest.layout.parts import Line, rows_of, type_size
from ingest.tables.columns import Column, find_columns, valued_columns
from ingest.tables.phrases import Phrase, Phrases, box_of, has_values, phrases_by_line
from ingest.tables.ruling import Colour, Ruling
from store.geometry import Rect

COVERED = 0.7  # of a column's width, by a rule that counts as under it
FEW_FIGURES = 3
MOSTLY_FIGURES = 0.25  # of a table's lines; the others may be wrapped labels and headings


@dataclass
class Grid:
    ruling: Ruling
    printed: list[list[Line]]  # the page's lines that make each of `lines`
    lines: list[Phrases]
    columns: list[Column]
    em: float

    @classmethod
    def of(cls, canvas: Canvas, lines: Sequence[Line], ruling: Ruling | None = None) -> "Grid":
        ruling = ruling or Ruling(canvas, lines)
        printed = rows_of(lines)
        phrases = phrases_by_line(ruling, printed)
        # A line of dashes or dots has no text. It stays with the line above, for its words.
        for at in reversed(range(1, len(printed))):
            if not any(phrase.text for phrase in phrases[at]):
                printed[at - 1] += printed.pop(at)
                del phrases[at]
        return cls(ruling, printed, phrases, find_columns(phrases), type_size(lines))

    @cached_property
    def valued(self) -> list[int]:
        return valued_columns(self.lines)

    @cached_property
    def is_numeric(self) -> bool:
        valued = sum(map(has_values, self.lines))
        return bool(self.valued) and (
            valued > MOSTLY_FIGURES * len(self.lines) or valued * len(self.valued) > FEW_FIGURES
        )

    def ruled_columns(self, top: float, bottom: float) -> set[int]:
        """The columns that a rule, or a change of shade, crosses between two heights."""
        if not self.ruling.across(top, bottom):
            return set()
        spaces = (Rect(column.left, top, column.right, bottom) for column in self.columns)
        return {at for at, space in enumerate(spaces) if self.ruling.cover(space) > COVERED}

    @cached_property
    def ruled_under(self) -> list[set[int]]:
        """For each line, the columns that are ruled between it and the next."""
        middles = [max(line, key=lambda p: p.box.width).box.centre[1] for line in self.lines]
        return [self.ruled_columns(top, bottom) for top, bottom in pairwise(middles)] + [set()]

    @cached_property
    def gaps_over(self) -> list[float]:
        """For each line, the space between it and the one before."""
        return [0, *(b.y0 - a.y1 for a, b in pairwise(map(box_of, self.lines)))]

    def is_ruled_between(self, upper: Phrase, lower: Phrase) -> bool:
        narrow = min(upper.box, lower.box, key=lambda box: box.width)
        space = narrow._replace(y0=upper.box.centre[1], y1=lower.box.centre[1])
        return self.ruling.cover(space) > COVERED

    def fill(self, phrase: Phrase) -> Colour:
        return self.ruling.fill(phrase.box)
