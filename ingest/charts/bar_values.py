"""Bars' values: the printed numbers that agree with their lengths, or else the axis."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import median_low

from ingest.charts.amounts import Amount, adds_up
from ingest.charts.axes import Axis
from ingest.charts.bar_shapes import Bar, Lane, Stack
from ingest.charts.labels import Label
from ingest.charts.marks import bounds
from ingest.charts.scene import Scene, along

_TRIALS = 8  # bars from which a scale is guessed
_BY_EYE = 0.25  # how far off its axis a designer may draw a bar


@dataclass(frozen=True)
class Offer:
    """A number that stands where a bar's label might."""

    bar: Bar
    label: Label
    amount: Amount
    distance: float
    inside: bool
    behind: bool  # before the bar's start


def agreeing(lane: Lane, scene: Scene, free: set[Label], axis: Axis) -> int:
    """How many of the bars have a number that this axis bears out."""
    return len(_by_axis(list(_offers(lane, scene, free)), _measure(lane, axis), axis))


def set_values(lane: Lane, scene: Scene, free: set[Label], axis: Axis | None) -> bool:
    """Give the bars their values, and say whether those hold together."""
    lengths = [bar.span.width for bar in lane.bars]
    if max(lengths) - min(lengths) < (3 if scene.raster else 0.3) and not lane.bars[0].own_scale:
        return False  # markers, swatches or the cells of a table
    offers = sorted(_offers(lane, scene, free), key=lambda offer: offer.distance)
    if scene.raster and offers:  # OCR runs neighbours together: "39.4" and "40" give "39.440"
        usual = median_low(offer.amount.step for offer in offers)
        offers = [o for o in offers if o.amount.step > usual / 50 and not o.amount.is_year]
    slack = (1.5 if scene.raster else 0.6) + 0.012 * max(lengths)
    visible = [bar for bar in lane.bars if bar.span.width > slack]
    drawn = measured = _measure(lane, axis) if axis else {}
    matched = _by_axis(offers, measured, axis) if axis else []
    if len(matched) < len(visible):
        by_length = _by_length(lane, offers, slack)
        # Designers leave out some numbers, and OCR misses some.
        is_safe = scene.raster or (not measured and len(by_length) > 5)
        enough = (0.4 if is_safe else 0.7) * len(visible)
        by_eye = _by_sum(lane, offers, scene, free) or _by_order(lane, offers)
        if len(by_eye) > max(len(matched), len(by_length)):
            matched, measured = by_eye, {}
        elif len(by_length) > len(matched) and len(by_length) >= max(2, enough):
            matched, measured = by_length, {}
    disputed = _disputed(lane, offers, matched, axis if measured else None)
    if len(disputed) > 0.1 * len(visible):
        return False
    # Labels in tonnes on an axis in thousands are not in the unit that the axis names.
    on_axis = all(_is_near(o.amount, drawn[o.bar], axis) for o in matched if o.bar in drawn)
    for bar in lane.bars:
        bar.label, bar.amount, bar.axis = None, None, axis if on_axis else None
        bar.measured = None if bar in disputed else measured.get(bar)
        bar.off_axis = not on_axis
    for offer in matched:
        offer.bar.label, offer.bar.amount = offer.label, offer.amount
    return bool(matched or measured)


def _is_near(amount: Amount, measured: float, axis: Axis | None) -> bool:
    slack = _BY_EYE * abs(measured) + (abs(axis.range[1]) / 20 if axis else 0)
    return any(abs(abs(value) - abs(measured)) <= slack for value in (amount.value, amount.full))


def _disputed(lane: Lane, offers: list[Offer], matched: list[Offer], axis: Axis | None) -> set[Bar]:
    """Bars with a number in them, or at their end, that is not their value."""
    taken = {offer.label for offer in matched}
    spare = [offer for offer in offers if offer.label not in taken and not offer.amount.is_year]
    inside = {offer.bar for offer in spare if offer.inside and not offer.bar.parts[1:]}
    # A change in percent over a bar is an aside. Any other number there overrules the axis.
    at_end = {
        offer.bar
        for offer in spare
        if axis and not lane.stacked and not (offer.inside or offer.behind)
        if offer.distance < 1 + offer.label.size
        and (offer.amount.unit == "%") <= (axis.unit == "%")
    }
    return (inside | at_end) - {offer.bar for offer in matched}


def stack_total(stack: Stack, lane: Lane, scene: Scene, free: set[Label]) -> Label | None:
    """The number at the end of a stack, if it is the sum of its values or fits its length."""
    label = number_at_end(stack, lane.flat, scene, free)
    if not label or len(stack.bars) < 2:
        return None
    total = scene.amounts[label]
    if parts := printed_parts(stack):
        return label if adds_up(parts, total) else None
    known = [(bar.amount.full if bar.amount else bar.measured, bar.span.width) for bar in lane.bars]
    length, value = max(((length, value) for value, length in known if value), default=(1, 0))
    expected = value / length * stack.span.width
    slack = abs(expected) / 50 + total.step * total.scale
    return label if any(abs(v - expected) <= slack for v in (total.value, total.full)) else None


def printed_parts(stack: Stack) -> list[Amount]:
    """None unless every segment has its number."""
    parts = [bar.amount for bar in stack.bars if bar.amount]
    return parts if len(parts) == len(stack.bars) else []


def number_at_end(stack: Stack, flat: bool, scene: Scene, free: set[Label]) -> Label | None:
    spans = {label: along(label.box, flat) for label in scene.amounts if label in free}
    near = [
        label
        for label, span in spans.items()
        if stack.span.y0 < span.centre[1] < stack.span.y1
        and -0.3 * label.size < span.x0 - stack.span.x1 < 2 * label.size
    ]
    return min(near, key=lambda label: spans[label].x0, default=None)


def _offers(lane: Lane, scene: Scene, free: set[Label]) -> Iterator[Offer]:
    end, base, stacked = lane.span.x1, lane.base, lane.stacked
    for label, amount in scene.amounts.items():
        if label not in free:
            continue
        span, em = along(label.box, lane.flat), label.size
        x, y = span.centre
        for stack in lane.stacks:
            aside = abs(y - stack.middle) - stack.span.height / 2
            if aside > (1.2 * em if stacked else 0.1 * em):
                continue
            for bar in stack.bars:
                gap = max(span.x0 - bar.span.x1, bar.span.x0 - span.x1, 0)
                behind = x < bar.span.x0
                # Flat bars often have their numbers in a column of their own.
                in_column = not stacked and bar.span.x1 < x < end + 5 * em
                stands = not (stacked or bar.step) and bar.span.x1 > base + 1
                if behind and (amount.is_year or stands):
                    continue
                if gap < 1.8 * em or in_column:
                    inside = bar.span.x0 < x < bar.span.x1 and aside < 0
                    distance = gap + 3 * max(aside, 0) + (0 if inside else 1)
                    yield Offer(bar, label, amount, distance, inside and not amount.is_year, behind)


def _one_each(offers: list[Offer]) -> list[Offer]:
    chosen: dict[Bar, Offer] = {}
    taken = set()
    for offer in offers:
        if offer.bar not in chosen and offer.label not in taken:
            chosen[offer.bar] = offer
            taken.add(offer.label)
    return list(chosen.values())


def _by_axis(offers: list[Offer], measured: dict[Bar, float], axis: Axis) -> list[Offer]:
    def agrees(offer: Offer) -> bool:
        end = offer.bar.span.x1
        slack = abs(axis.value(end + 1) - axis.value(end))
        scale = offer.amount.scale if not axis.unit.strip("$€£") else 1
        gap = abs(abs(offer.amount.value) * scale - abs(measured[offer.bar]))
        return gap <= slack + offer.amount.step * scale / 2

    return _one_each([offer for offer in offers if offer.bar in measured and agrees(offer)])


def _by_length(lane: Lane, offers: list[Offer], slack: float) -> list[Offer]:
    """The most labels that one scale explains."""

    def fitting(scale: float, start: float) -> list[Offer]:
        return _one_each([
            offer
            for offer in offers
            if abs(start + scale * abs(offer.amount.full) - offer.bar.span.width)
            <= slack + min(scale * offer.amount.step * offer.amount.scale * 0.6, 6 * slack)
        ])  # fmt: skip

    longest = sorted(lane.bars, key=lambda bar: -bar.span.width)[:_TRIALS]
    trials = [(o.bar.span.width, abs(o.amount.full)) for o in offers if o.bar in longest]
    scales = [(length / value, 0.0) for length, value in trials[: 3 * _TRIALS] if value and length]
    # Where amounts and percentages both fit, the percentages are those of a line over the bars.
    best = max(
        (fitting(*scale) for scale in scales),
        key=lambda found: (len(found), not any(offer.amount.unit == "%" for offer in found)),
        default=[],
    )
    if len(best) < len(lane.bars) and len(lane.stacks) > 2:  # perhaps the axis starts above zero
        for (length, value), (other_length, other) in combinations(trials[:_TRIALS], 2):
            if (value - other) * (length - other_length) > 0 and not lane.stacked:
                scale = (length - other_length) / (value - other)
                found = fitting(scale, length - scale * value)
                best = found if len(found) > max(len(best), 2) else best
    return best if len({offer.amount.full for offer in best}) > 1 else []


def _by_sum(lane: Lane, offers: list[Offer], scene: Scene, free: set[Label]) -> list[Offer]:
    """However bars are drawn, numbers that add up to their printed totals are theirs."""
    chosen = {offer.bar: offer for offer in _one_each([o for o in offers if not o.amount.is_year])}
    if len(chosen) < len(lane.bars):
        return []
    sums = []
    if any(bar.step for bar in lane.bars):
        parts: list[Amount] = []
        for bar in lane.bars:
            amount = chosen[bar].amount
            if bar.step:
                parts.append(replace(amount, value=bar.step * abs(amount.value)))
            else:
                sums += [adds_up(parts, amount)] if parts[1:] else []
                parts = [amount]
    elif lane.stacked:
        spare = free - {offer.label for offer in chosen.values()}
        for stack in lane.stacks:
            total = number_at_end(stack, lane.flat, scene, spare)
            parts = [chosen[bar].amount for bar in stack.bars]
            sums.append(bool(total and adds_up(parts, scene.amounts[total])))
    return list(chosen.values()) if sums and all(sums) else []


def _by_order(lane: Lane, offers: list[Offer]) -> list[Offer]:
    """Designers draw bars by eye. One number at each will do, if longer always means more."""
    near = [o for o in offers if o.distance < 1.5 * o.label.size and not o.amount.is_year]
    bars, base = lane.bars, lane.base
    if lane.stacked or len(bars) < 2 or any(abs(bar.span.x0 - base) > 1 for bar in bars):
        return []
    if len(near) != len(bars) or len(_one_each(near)) != len(bars):
        return []
    near.sort(key=lambda offer: offer.bar.span.width)
    in_order = all(
        longer.amount.full > shorter.amount.full
        for shorter, longer in combinations(near, 2)
        if longer.bar.span.width > shorter.bar.span.width + 1
    )
    return near if in_order and near[-1].bar.span.width > near[0].bar.span.width + 2 else []


def _measure(lane: Lane, axis: Axis) -> dict[Bar, float]:
    """Nothing unless every stack stands on one base, or is a step of a waterfall."""
    is_waterfall = any(bar.step for bar in lane.bars)
    base = lane.bars[0].span.x0 if is_waterfall else lane.base
    axis = axis.anchored(base)
    zero = None if axis.log else -axis.intercept / axis.slope
    if zero is not None and lane.span.x0 - 1 < zero < lane.span.x1 + 1:
        base = zero
    elif base > axis.places[0] + 1 or axis.value(base) < 0:
        return {}
    values = {}
    for stack in lane.stacks:
        if stack.bars[0].step:
            values[stack.bars[0]] = axis.rounded(
                axis.value(stack.span.x1) - axis.value(stack.span.x0)
            )
            continue
        if min(abs(edge - base) for bar in stack.bars for edge in bar.span[::2]) > 1:
            return {}
        for bar in stack.bars:
            start, end = bar.span[::2] if bar.span.centre[0] >= base else bar.span[2::-2]
            cut_off = along(bounds(bar.mark.outline), lane.flat).x1 > bar.span.x1 + 0.5
            if axis.covers(end) and not cut_off:
                below = 0.0 if abs(start - base) <= 1 and bar is _first(stack, base, bar) else None
                value = axis.value(end) - (axis.value(start) if below is None else below)
                values[bar] = axis.rounded(value) if value else 0.0
    return values


def _first(stack: Stack, base: float, like: Bar) -> Bar:
    """The bar nearest the base, on the same side of it as another."""
    side = [b for b in stack.bars if (b.span.centre[0] >= base) == (like.span.centre[0] >= base)]
    return min(side, key=lambda bar: abs(bar.span.centre[0] - base))
