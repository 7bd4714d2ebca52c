"""Whether a phrase carries on the one above it, by its wording, type and spacing."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, median_high

from ingest.layout.prose import BULLET
from ingest.tables.grid import Grid
from ingest.tables.phrases import Phrase, Phrases, has_values

UNFINISHED = re.compile(r"(\w[-/]|[,&]|\b(and|of|for|to|in|the|from|on|by|or|with|per|at|a|an))$")
PART = re.compile(r"(?i)[-–—•·›> ]*(of which|thereof|incl(uding|\.)|o/w|davon|dont|di cui)\b")
MAX_LEADING = 1.75  # ems from baseline to baseline within a cell
TIGHT, LOOSE = 0.88, 1.12  # of the distance between rows
FULL = 0.6  # of the room for a cell: a shorter line did not wrap for want of room


def starts_midway(text: str) -> bool:
    """Lower case, as against a name such as "eCommerce" or a unit such as "tCO2e"."""
    return bool(re.match(r"\(?[^\W\d]+\b", text)) and text.split()[0].strip("(").islower()


def is_unfinished(text: str) -> bool:
    return bool(UNFINISHED.search(text)) or text.count("(") > text.count(")")


def is_close_under(upper: Phrase, lower: Phrase) -> bool:
    return 0 < lower.baseline - upper.baseline <= MAX_LEADING * max(upper.em, lower.em)


@dataclass
class Spacing:
    grid: Grid
    row_pitch: float  # between the baselines of lines that are surely in different rows
    rights: dict[int, float]  # how far the text of each column reaches
    lower_case: bool  # its labels start so, which then says nothing

    @classmethod
    def of(cls, grid: Grid, lines: list[Phrases]) -> "Spacing":
        pairs = list(pairwise(lines))
        valued = [_pitch(a, b) for a, b in pairs if has_values(a) and has_values(b)]
        fresh = sorted(_pitch(a, b) for a, b in pairs if _starts_afresh(b))
        pitch = median(valued) if valued else median_high(fresh[len(fresh) // 2 :] or [0])
        rights: dict[int, float] = {}
        for phrase in (p for line in lines for p in line if p.first == p.last):
            rights[phrase.first] = max(rights.get(phrase.first, 0), phrase.box.x1)
        labels = [starts_midway(line[0].text) for line in lines if line[0].first == 0]
        return cls(grid, pitch, rights, sum(labels) > 0.8 * len(labels))

    def says_wrapped(self, upper: Phrase, lower: Phrase) -> bool | None:
        """None where neither the wording nor the spacing tells."""
        if upper.is_amount or not is_close_under(upper, lower):
            return False
        if is_unfinished(upper.text):
            return True
        if PART.match(lower.text) or (lower.first == 0 and BULLET.match(lower.text)):
            return False
        pitch = lower.baseline - upper.baseline
        if upper.first == 0 and upper.text.endswith(":"):
            return False
        aside = lower.text.startswith("(") and lower.text.endswith((")", "):", "]"))
        if aside or (starts_midway(lower.text) and not self.lower_case):
            return pitch < LOOSE * self.row_pitch or upper.style == lower.style
        if upper.style != lower.style:
            smaller = lower.style.size < upper.style.size and lower.style.weight == 0
            return smaller and pitch < TIGHT * self.row_pitch
        if self.row_pitch and not TIGHT < pitch / self.row_pitch < LOOSE:
            return pitch < self.row_pitch
        return None

    def is_full(self, upper: Phrase, lower: Phrase) -> bool:
        """Whether the lower line's first word would not have fitted on the upper."""
        columns = self.grid.columns
        right = self.rights.get(upper.first, upper.box.x1)
        limit = columns[upper.last + 1].left if upper.last + 1 < len(columns) else right
        needed = upper.box.x1 + lower.tokens[0].box.width + 0.3 * upper.em
        return needed > right and upper.box.width > FULL * (limit - upper.box.x0)


def _pitch(above: Phrases, below: Phrases) -> float:
    return below[-1].baseline - above[-1].baseline


def _starts_afresh(line: Phrases) -> bool:
    return len(line) > 1 and line[0].first == 0 and not any(starts_midway(p.text) for p in line)
