"""Which series each bar belongs to: by legend, by the header of its column, or by text colour."""

from dataclasses import dataclass, field
from itertools import combinations, pairwise

from ingest.charts.bar_shapes import Bar, Lane, Stack
from ingest.charts.categories import is_subtotal, lines_of
from ingest.charts.labels import Label, blocks
from ingest.charts.legends import Legend, text_in_colour
from ingest.charts.marks import Colour, colour_gap
from ingest.charts.scene import along
from store.geometry import Rect

_MAX_HEADERS = 12


@dataclass
class Series:
    names: dict[Bar, str] = field(default_factory=dict)  # a bar that is missing has no known name
    used: set[Label] = field(default_factory=set)


def by_colour(bars: list[Bar], slack: float) -> dict[Colour, list[Bar]]:
    found: dict[Colour, list[Bar]] = {}
    for bar in bars:
        colour = next((c for c in found if colour_gap(c, bar.colour) < slack / 2), bar.colour)
        found.setdefault(colour, []).append(bar)
    return found


def from_legend(lane: Lane, legend: Legend) -> Series | None:
    plot = lane.box
    keys = {bar: legend.key_for(bar.mark, near=plot) for bar in lane.bars}
    spare = [key for key in legend.fellows(keys.values()) if key not in keys.values()]
    odd = by_colour([bar for bar, key in keys.items() if not key], legend.slack)
    # A swatch drawn by hand may be a shade off: one colour left over takes the one key left over.
    if len(spare) == len(odd) == 1 and colour_gap(spare[0].swatch.colour, min(odd)) < 0.35:
        keys |= dict.fromkeys(odd[min(odd)], spare[0])
    named = {bar: key.name.text for bar, key in keys.items() if key}
    plain = [
        stack.bars[0] for stack in lane.stacks if not stack.bars[1:] and not keys[stack.bars[0]]
    ]
    # Where only some categories are broken down, the others' bars need no key.
    if lane.stacked and len(named) + len(plain) == len(keys):
        named = dict.fromkeys(plain, "") | named
    if len(named) < 0.6 * len(keys):
        return None
    return Series(named, legend.labels(keys.values()))


def from_text_colour(lane: Lane, texts: list[Label], slack: float) -> Series | None:
    colours = by_colour(lane.bars, slack)
    series = Series()
    for colour, bars in colours.items():
        found = text_in_colour(colour, [other for other in colours if other != colour], texts)
        if len({text.text for text in found}) != 1:
            return None
        series.names |= dict.fromkeys(bars, found[0].text)
        series.used |= lines_of(found)
    return series


def from_headers(lane: Lane, texts: list[Label], slack: float) -> Series | None:
    """Headers stand over the first flat stack, or beside the first or last upright one.

    A later group of rows may have headers of its own.
    """
    columns = _columns(lane, slack)
    if not columns:
        return None
    heads = [t for t in blocks(filter(lambda t: not is_subtotal(t), texts), gap=0.5) if not t.angle]
    stacks = lane.stacks
    series = Series()
    current = _headers(lane, stacks[0], columns, heads, before=True)
    current = current or _headers(lane, stacks[-1], columns, heads, before=False)
    for previous, stack in zip([None, *stacks], stacks, strict=False):
        if previous:
            between = [t for t in heads if along(t.box, lane.flat).y0 > previous.span.y1 - 1]
            current = _headers(lane, stack, columns, between, before=True) or current
        if current:
            series.names |= {bar: current[columns[bar]].text for bar in stack.bars}
            series.used |= lines_of(current)
    return series if series.names else None


def _columns(lane: Lane, slack: float) -> dict[Bar, int]:
    """Each bar's place in a full stack: by colour where colours are regular, else by order."""
    fullest = max(lane.stacks, key=lambda stack: len(stack.bars))
    colours = by_colour(fullest.bars + lane.bars, slack)
    if len(colours) == len(fullest.bars) == len(by_colour(fullest.bars, slack)):
        return {bar: at for at, bars in enumerate(colours.values()) for bar in bars}
    if all(len(stack.bars) == len(fullest.bars) for stack in lane.stacks):
        return {bar: at for stack in lane.stacks for at, bar in enumerate(stack.bars)}
    return {}


def _headers(
    lane: Lane, stack: Stack, columns: dict[Bar, int], texts: list[Label], *, before: bool
) -> list[Label] | None:
    """One distinct text for each column, in the columns' order and each near its own."""
    count = max(columns.values()) + 1
    extents = [_extent(stack, at, columns) for at in range(count)]
    spans = {text: along(text.box, lane.flat) for text in texts}
    reach = 3.5 if before or not lane.flat else 1.2

    def gap(text: Label) -> float:
        span = spans[text]
        return (stack.span.y0 - span.y1 if before else span.y0 - stack.span.y1) / text.size

    near = [text for text in texts if -0.4 < gap(text) < reach + (0 if lane.flat else 2)]
    near = [t for t in near if not any(_shields(spans[o], spans[t], gap(o), gap(t)) for o in near)]
    near.sort(key=lambda text: spans[text].centre[0])
    if not count <= len(near) <= _MAX_HEADERS:
        return None

    def misses(choice: tuple[Label, ...]) -> list[float]:
        return [
            max(start - spans[text].centre[0], spans[text].centre[0] - end, 0) / text.size
            + 0.1 * abs(spans[text].centre[0] - (start + end) / 2) / text.size
            for text, (start, end) in zip(choice, extents, strict=True)
        ]

    best = min(combinations(near, count), key=lambda choice: sum(misses(choice)))
    chosen = [spans[text] for text in best]
    skipped = [t for t in near if t not in best and chosen[0].x0 < spans[t].x0 < chosen[-1].x0]
    distinct = len({text.text for text in best}) == count
    apart = all(a.x1 < b.x0 + 2 for a, b in pairwise(chosen))
    fits = max(misses(best)) < 3.5 and not skipped and distinct and apart
    return list(best) if fits and not _colours_disagree(best, columns) else None


def _extent(stack: Stack, column: int, columns: dict[Bar, int]) -> tuple[float, float]:
    bars = [bar for bar in stack.bars if columns[bar] == column]
    span = Rect.around(bar.span for bar in bars or (b for b in columns if columns[b] == column))
    return span.x0, span.x1


def _shields(near: Rect, far: Rect, near_gap: float, far_gap: float) -> bool:
    return near_gap < far_gap - 0.5 and near.x0 < far.x1 and far.x0 < near.x1


def _colours_disagree(headers: tuple[Label, ...], columns: dict[Bar, int]) -> bool:
    """Whether a header is set in the very colour of another column."""
    colours = [header.colour for header in headers]
    for at, colour in enumerate(colours):
        if colour and colours.count(colour) == 1:
            owners = {to for bar, to in columns.items() if colour_gap(bar.colour, colour) < 0.01}
            if owners and at not in owners:
                return True
    return False
