"""Which of the headings under it each heading of a tier covers.

The wording decides where it can, then the rules round a heading, then where it is set.
"""

import re
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from typing import NamedTuple

from ingest.tables.columns import Column
from ingest.tables.grid import Grid
from ingest.tables.phrases import Phrases, box_of
from ingest.tables.wrapping import is_close_under
from language.marks import split_marks
from language.periods import MONTH, years_in
from store.geometry import Rect

# What stands over a run of years, and what stands over one column and no more.
OVER_YEARS = re.compile(
    r"(?i)(for the )?(\w+ ){0,2}end(ed|ing)?\b|(fiscal |financial )?years?\b|fiscal$"
    rf"|(as )?(of|at) |(\d\d? )?{MONTH}"
)
DATED = re.compile(rf"(?i)\b{MONTH}")
OF_ONE_YEAR = re.compile(r"(?i)restat|base|target|forecast|estimat|budget|adjusted|pro.?forma")
APART = re.compile(r"(?i)\b(total|change|unit)\b")
CENTRED = 1.0  # ems off the middle
LABELS_EDGE = 0.1  # of the table's width: a rule that starts there is under the whole row


@dataclass(eq=False)
class Heading:
    phrases: Phrases
    first: int
    last: int
    under: list["Heading"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return split_marks(" ".join(phrase.text for phrase in self.phrases))[0]

    @property
    def box(self) -> Rect:
        return box_of(self.phrases)

    @property
    def year(self) -> int:
        years = years_in(self.text)
        return years[0] if len(years) == 1 else 0

    @property
    def depth(self) -> int:
        return 1 + max((heading.depth for heading in self.under), default=0)

    def meets(self, other: "Heading") -> bool:
        return self.first <= other.last and other.first <= self.last


Headings = list[Heading]


class Reach(NamedTuple):
    left: float
    right: float
    firm: bool  # a rule of its own says that it covers all this


def spans_of(grid: Grid, tier: Headings, lower: Headings) -> list[Headings]:
    if repeated := _by_repeats(grid, tier, lower):
        return [_with_odd_ones(grid, h, repeated, at, lower) for at, h in enumerate(tier)]
    spans: list[Headings] = []
    for reach, group in groupby(tier, lambda heading: _reach(grid, heading, lower)):
        sharing = list(group)
        later = tier[len(spans) + len(sharing) :]
        within = [
            heading
            for heading in lower
            if not any(heading in span for span in spans)
            if any(map(heading.meets, sharing))
            or (
                reach.left < heading.box.centre[0] < reach.right
                and not any(map(heading.meets, later))
            )
        ]
        spans += _shared_out(grid, sharing, within, reach.firm)
    for at, heading in enumerate(tier):
        room = [h for h in lower if h in spans[at] or not any(h in span for span in spans)]
        spans[at] = _with_its_years(heading, spans[at], room)
    return spans


def _own(tier: Headings, lower: Headings) -> list[Headings]:
    return [[other for other in lower if other.meets(heading)] for heading in tier]


def _by_repeats(grid: Grid, tier: Headings, lower: Headings) -> list[Headings]:
    """Headings over "2024 2023 2024 2023" take two columns each, wherever they are set."""
    own = _own(tier, lower)
    if not all(own) or len(tier) < 2:
        return []
    stacked = any(_is_stacked(grid, h, met) for h, met in zip(tier, own, strict=True))
    texts = [re.sub(r"\W", "", heading.text.casefold()) for heading in lower]
    for text in texts[:3]:
        starts = [at for at, other in enumerate(texts) if other == text]
        if len(starts) < 2 or starts[1] - starts[0] < 2:
            continue
        # A misprint or an odd heading may hide where the runs truly start.
        shift = sum(other in texts[starts[0] :] for other in texts[: starts[0]])
        starts = [at - shift for at in starts]
        seen = set(texts[starts[0] : starts[-1]])
        end = max(at for at in range(starts[-1], len(texts)) if texts[at] in seen) + 1
        end = max(end, min(len(texts), 2 * starts[-1] - starts[-2]))
        runs = [lower[a:b] for a, b in zip(starts, [*starts[1:], end], strict=True)]
        taken = [next((run for run in runs if set(met) & set(run)), []) for met in own]
        if len(runs) == len(tier):
            distinct = len({heading.text for heading in tier}) == len(tier)
            if distinct and all(set(run) & set(met) for run, met in zip(runs, own, strict=True)):
                return runs
        elif not stacked and all(taken) and len({run[0] for run in taken}) == len(tier):
            within = all(set(met) <= set(run) for met, run in zip(own, taken, strict=True))
            if within and not any(heading.under for run in taken for heading in run):
                return taken
    return []


def _with_odd_ones(
    grid: Grid, heading: Heading, runs: list[Headings], at: int, lower: Headings
) -> Headings:
    """A run. Its own rule may take in headings of no run, or leave out those that end it."""
    left, right, firm = _reach(grid, heading, lower)
    ruled = [other for other in lower if left < other.box.centre[0] < right]
    shortest = min(map(len, runs))
    shared = any(other in run for run in runs[:at] + runs[at + 1 :] for other in ruled)
    return ruled if firm and not shared and set(runs[at][:shortest]) <= set(ruled) else runs[at]


def _is_stacked(grid: Grid, heading: Heading, own: Headings) -> bool:
    """Whether it looks like one more line of the heading under it."""
    upper, lower = heading.phrases[-1], own[0].phrases[0]
    extents = _extent(grid, own), Column(lower.box.x0, lower.box.x1, set())
    aligned = len(own) == 1 and any(e.lines_up_with(upper.box, grid.em) for e in extents)
    return aligned and is_close_under(upper, lower) and not grid.is_ruled_between(upper, lower)


def _with_its_years(heading: Heading, own: Headings, room: Headings) -> Headings:
    """A heading such as "Year ended June 30" is over a whole run of years, wherever it is set."""
    if not own or not OVER_YEARS.match(heading.text) or years_in(heading.text):
        return own
    if DATED.search(heading.text):  # the day of one column is not that of a whole date beside it
        room = [other for other in room if other in own or not DATED.search(other.text)]
    start, end = room.index(own[0]), room.index(own[-1]) + 1
    while start and _follow(room[start - 1], room[start]):
        start -= 1
    while end < len(room) and _follow(room[end - 1], room[end]):
        end += 1
    return room[start:end]


def _follow(a: Heading, b: Heading) -> bool:
    return a.last + 1 == b.first and bool(a.year and b.year) and abs(a.year - b.year) == 1


def _reach(grid: Grid, heading: Heading, lower: Headings) -> Reach:
    area, box = grid.ruling.area, heading.box
    x, y = box.centre[0], heading.phrases[-1].box.centre[1]
    left = max(grid.ruling.down(y, area.x0, box.x0), default=area.x0)
    right = min(grid.ruling.down(y, box.x1, area.x1), default=area.x1)
    bottom = min((h.phrases[0].box.centre[1] for h in lower if h.meets(heading)), default=y)
    under = [rule for rule in grid.ruling.across(y, bottom) if rule.start < x < rule.end]
    rule = max(under, key=lambda rule: rule.end - rule.start, default=None)
    if not rule or (rule.end - rule.start < box.width + grid.em and heading.first < heading.last):
        return Reach(left, right, firm=False)  # no rule, or its words are merely underlined
    left, right = max(left, rule.start), min(right, rule.end)
    table = Column(grid.columns[0].left, grid.columns[-1].right, set())
    whole_row = left < table.left + LABELS_EDGE * (table.right - table.left)
    return Reach(round(left), round(right), not whole_row or heading.first == 0)


def _shared_out(grid: Grid, tier: Headings, lower: Headings, firm: bool) -> list[Headings]:
    own = _own(tier, lower)
    if not all(own):
        return own
    if len(tier) == len(lower):
        return [[heading] for heading in lower]
    if firm and (len(tier) > 1 or _may_head_all(grid, tier[0], own[0], lower)):
        return _filling(grid, tier, own, lower)
    spans: list[Headings] = []
    for at, heading in enumerate(tier):
        start = lower.index(spans[-1][-1]) + 1 if spans else 0
        end = lower.index(own[at + 1][0]) if at + 1 < len(own) else len(lower)
        room = lower[start:end]
        inside = [other for other in own[at] if other in room]
        spans.append(_likeliest(grid, heading, inside, room) if inside else own[at][-1:])
    return spans


def _may_head_all(grid: Grid, heading: Heading, own: Headings, lower: Headings) -> bool:
    """The rules of neighbouring cells may run together into one."""
    return lower[0] in own or lower[-1] in own or _off_centre(grid, heading, lower) < 2 * CENTRED


def _filling(grid: Grid, tier: Headings, own: list[Headings], lower: Headings) -> list[Headings]:
    """All that is over one rule, by whether the headings are set left, right or centred."""
    starts = [lower.index(met[0]) for met in own]
    ends = [lower.index(met[-1]) + 1 for met in own]
    pairs = zip(tier, own, strict=True)
    flush = all(
        len(met) == 1 or _extent(grid, met).lines_up_with(h.box, grid.em) for h, met in pairs
    )
    if flush and starts[0] == 0 and ends[-1] < len(lower):
        cuts = starts
    elif flush and starts[0] > 0 and ends[-1] == len(lower):
        cuts = [0, *ends[:-1]]
    else:
        cuts = [0]
        for heading, end, next_start in zip(tier, ends, starts[1:], strict=False):
            choices = range(max(cuts[-1] + 1, min(end, next_start)), max(end, next_start) + 1)
            off = {cut: _off_centre(grid, heading, lower[cuts[-1] : cut]) for cut in choices}
            cuts.append(min(off, key=off.__getitem__, default=cuts[-1]))
    return [lower[a:b] for a, b in zip(cuts, [*cuts[1:], len(lower)], strict=True)]


def _likeliest(grid: Grid, heading: Heading, own: Headings, room: Headings) -> Headings:
    """What it heads where no rule shows it."""
    of_one_year = len(own) == 1 and own[0].year and OF_ONE_YEAR.search(heading.text)
    start, end = room.index(own[0]), room.index(own[-1]) + 1
    years = [other.year for other in room[max(0, start - 1) : end + 1]]
    amid_years = all(years) and len(set(years)) == max(years) - min(years) + 1 == 3
    if of_one_year or (_is_stacked(grid, heading, own) and not amid_years):
        return own
    spans = (room[a:b] for a in range(start + 1) for b in range(end, len(room) + 1))
    centred = (span for span in spans if _off_centre(grid, heading, span) < CENTRED)
    widest = max(filter(_are_adjacent, centred), key=len, default=own)
    if len(widest) > 1 or not grid.is_ruled_between(heading.phrases[-1], own[0].phrases[0]):
        return widest

    def is_alike(other: Heading) -> bool:
        apart = APART.search(other.text) and not APART.search(heading.text)
        return bool(other.year) == bool(own[0].year) and not apart

    # In a row of its own and centred over nothing, it is set at one end of what it heads.
    after = list(takewhile(is_alike, room[end:]))
    before = [] if after else list(takewhile(is_alike, reversed(room[:start])))
    return [*reversed(before), *own, *after]


def _are_adjacent(headings: Headings) -> bool:
    return headings[-1].last - headings[0].first + 1 == sum(h.last - h.first + 1 for h in headings)


def _extent(grid: Grid, headings: Headings) -> Column:
    left = min(grid.columns[headings[0].first].left, headings[0].box.x0)
    right = max(grid.columns[headings[-1].last].right, headings[-1].box.x1)
    return Column(left, right, set())


def _off_centre(grid: Grid, heading: Heading, under: Headings) -> float:
    """In ems. Figures are set flush right, so their cells may start well before they do."""
    extent, (first, *rest) = _extent(grid, under), grid.columns[under[0].first : under[-1].last + 1]
    pitch = rest[0].right - first.right if rest else 0
    cell_start = min(extent.left, first.right - pitch + grid.em)
    low, high = ((left + extent.right) / 2 for left in (cell_start, extent.left))
    x = heading.box.centre[0]
    tie_break = abs(x - high) / 20
    return (max(low - x, x - high, 0) + tie_break) / grid.em
