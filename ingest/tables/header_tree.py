"""The headings of a header as a tree, grown from those over single columns upwards."""

import re
from itertools import pairwise

from ingest.layout.parts import shared_height, shared_width
from ingest.layout.prose import is_unit_line
from ingest.tables.grid import Grid
from ingest.tables.header_spans import OVER_YEARS, Heading, Headings, spans_of
from ingest.tables.phrases import Phrase, Phrases, box_of
from ingest.tables.spans import Placed
from ingest.tables.wrapping import is_close_under, is_unfinished, starts_midway
from language.periods import MONTH

CUT_DATE = re.compile(rf"(?i)\n\d\d?,$|\b{MONTH}\n\d\d?$")  # before its day


def header_cells(grid: Grid, lines: list[Phrases]) -> list[Placed]:
    headings = _wrapped(grid, lines)
    upper = [h for h in headings if any(_stands_over(h, other) for other in headings)]
    tops = [heading for heading in headings if heading not in upper]
    for tier in _tiers(upper):
        upper = [heading for heading in upper if heading not in tier]
        tops = _with_tier(grid, sorted(tops, key=lambda heading: heading.first), tier, upper)
    depth = max((heading.depth for heading in tops), default=0)
    cells = [cell for heading in tops for cell in _placed(heading, 0, depth)]
    _cover_bare_columns(grid, cells)
    return cells


def _wrapped(grid: Grid, lines: list[Phrases]) -> Headings:
    """Each phrase is a heading, unless it surely carries on the one above it."""
    headings: Headings = []
    for line in lines:
        for phrase in line:
            heading = Heading([phrase], phrase.first, phrase.last)
            above = next((other for other in reversed(headings) if other.meets(heading)), None)
            beside = above and above.phrases[-1].line == phrase.line
            if above and beside and above.first < phrase.first:
                above.last = phrase.first - 1
            elif above and (beside or _carries_on(grid, above, phrase, lines)):
                above.phrases.append(phrase)
                above.first, above.last = (
                    min(above.first, phrase.first),
                    max(above.last, phrase.last),
                )
                continue
            headings.append(heading)
    return headings


def _carries_on(grid: Grid, heading: Heading, phrase: Phrase, lines: list[Phrases]) -> bool:
    upper = heading.phrases[-1]
    under = [
        p for line in lines for p in line if p.first <= heading.last and heading.first <= p.last
    ]
    alone = sum(other.line == phrase.line for other in under) == 1
    if not alone or not is_close_under(upper, phrase) or grid.is_ruled_between(upper, phrase):
        return False
    if CUT_DATE.search(f"{upper.text}\n{phrase.text}") or phrase.last == 0:
        return True
    if upper.is_period or (OVER_YEARS.match(heading.text) and phrase.is_period):
        return False
    below = next((other for other in under if other.line > phrase.line), None)
    ruled_off = below and grid.is_ruled_between(phrase, below) and upper.style == phrase.style
    row = next(line for line in lines if phrase in line)
    same_count = len(row) <= sum(other.line == upper.line for line in lines for other in line)
    runs_on = is_unfinished(upper.text) or (
        starts_midway(phrase.text) and not is_unit_line(phrase.text)
    )
    return runs_on or bool(ruled_off and same_count and shared_width(upper.box, phrase.box) > 0)


def _stands_over(upper: Heading, lower: Heading) -> bool:
    return upper.meets(lower) and upper.phrases[-1].line < lower.phrases[0].line


def _tiers(headings: Headings) -> list[Headings]:
    """Those that stand side by side, from the lowest up."""
    tiers: list[Headings] = []
    for heading in sorted(headings, key=lambda heading: -heading.box.y1):
        tier = tiers[-1] if tiers else []
        if tier and all(
            shared_height(heading.box, h.box) > 0 and not heading.meets(h) for h in tier
        ):
            tier.append(heading)
        else:
            tiers.append([heading])
    return [sorted(tier, key=lambda heading: heading.first) for tier in tiers]


def _with_tier(grid: Grid, tops: Headings, tier: Headings, later: Headings) -> Headings:
    tops = [part for top in tops for part in _shared_by(tier, top)]
    # What reaches up beside the tier, and all that is under that, stands under none of it.
    middle = min(heading.phrases[-1].box.centre[1] for heading in tier)
    beside = [
        heading
        for heading in tops + later
        if heading.box.y0 < middle < heading.box.y1 + grid.em / 2
    ]
    lower = [
        heading
        for heading in tops
        if any(map(heading.meets, tier))
        or (heading.first > 0 and heading.box.y0 > middle and not any(map(heading.meets, beside)))
    ]
    corner = [heading for heading in tier if heading.last == 0]
    others = tier[len(corner) :]
    spans = [[h for h in lower if h.first == 0] for _ in corner]
    spans += spans_of(grid, others, [h for h in lower if not (corner and h.first == 0)])
    for heading, span in zip(tier, spans, strict=True):
        if under := [other for other in span if other in tops]:
            under = _adjacent_to(heading, under)
            tops = [*(other for other in tops if other not in under), _over(grid, heading, under)]
        else:  # crowded out by its neighbour: the two are one heading
            min(tops, key=lambda other: abs(other.last - heading.last)).phrases += heading.phrases
    return tops


def _shared_by(tier: Headings, heading: Heading) -> Headings:
    """One that stands under several, as "(in millions)" may under two years, is part of each."""
    common = is_unit_line(heading.text) or OVER_YEARS.match(heading.text)
    if not common or sum(map(heading.meets, tier)) < 2:
        return [heading]
    parts = [Heading([*heading.phrases], h.first, h.last, [h]) for h in heading.under]
    return parts or [
        Heading([*heading.phrases], at, at) for at in range(heading.first, heading.last + 1)
    ]


def _adjacent_to(heading: Heading, under: Headings) -> Headings:
    runs = [[under[0]]]
    for before, other in pairwise(under):
        if other.first > before.last + 1 and not heading.meets(other):
            runs.append([])
        runs[-1].append(other)
    return max(runs, key=lambda run: sum(map(heading.meets, run)))


def _over(grid: Grid, heading: Heading, under: Headings) -> Heading:
    first, last = under[0].first, under[-1].last
    if len(under) == 1 and not grid.is_ruled_between(heading.phrases[-1], under[0].phrases[0]):
        return Heading(heading.phrases + under[0].phrases, first, last, under[0].under)
    return Heading(heading.phrases, first, last, under)


def _placed(heading: Heading, row: int, depth: int) -> list[Placed]:
    rows = 1 if heading.under else depth - row
    cell = Placed(heading.phrases, row, heading.first, heading.last, rows)
    return [cell, *(part for under in heading.under for part in _placed(under, row + 1, depth))]


def _cover_bare_columns(grid: Grid, cells: list[Placed]) -> None:
    """One heading may stand over an amount and its percentage."""
    bare = set(grid.valued).difference(at for c in cells for at in range(c.first, c.last + 1))
    for at in sorted(bare):
        for cell in (cell for cell in cells if cell.last == at - 1 and cell.first > 0):
            box, own = box_of(cell.phrases), grid.columns[cell.last]
            leans = box.centre[0] > (own.left + own.right + grid.em) / 2
            if leans and at in grid.ruled_columns(box.y1, box.y1 + grid.em):
                cell.last = at
