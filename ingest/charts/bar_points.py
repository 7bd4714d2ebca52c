"""The values that a stack gives, and the check that its parts add up."""

from dataclasses import replace

from ingest.charts.bar_scales import Scaler
from ingest.charts.bar_series import Series
from ingest.charts.bar_shapes import Bar, Lane, Stack
from ingest.charts.bar_values import number_at_end, printed_parts, stack_total
from ingest.charts.labels import Label
from ingest.charts.panels import Value
from ingest.charts.strips import named_shares
from store.geometry import Rect


def stack_values(
    stack: Stack, lane: Lane, category: str, series: Series, scaler: Scaler, used: set[Label]
) -> list[Value]:
    """Adds the labels that it reads to `used`."""
    scene, values = scaler.scene, []
    for bar in stack.bars:
        if bar in series.names and (value := _value(bar, series.names[bar], category)):
            values.append(replace(value, stacked=len(stack.bars) > 1))
            used.update(filter(None, [bar.label]))
    if label := stack_total(stack, lane, scene, scaler.free):
        total = Value.of("Total", category, scene.amounts[label], label.box)
        values.append(replace(total, axis=stack.bars[0].axis, own_scale=stack.bars[0].own_scale))
        used.add(label)
    segments = [
        part for bar in stack.bars for part in bar.parts or [bar] if part not in series.names
    ]
    shares = {bar.mark.box: bar.span.width / stack.span.width for bar in segments}
    return values + named_shares(shares, category, scene, used)


def _value(bar: Bar, series: str, category: str) -> Value | None:
    if bar.label and bar.amount:
        value = Value.of(series, category, bar.amount, Rect.around([bar.mark.box, bar.label.box]))
    elif bar.axis and bar.measured is not None:
        value = Value(series, category, bar.measured, bar.mark.box, bar.axis.unit)
    else:
        return None
    return replace(value, axis=bar.axis, own_scale=bar.own_scale or bar.off_axis)


def failed_check(lane: Lane, scaler: Scaler) -> str:
    """Where most stacks add up to the number at their end, one that does not is in doubt."""
    if any(bar.off_axis for bar in lane.bars):
        return "Its printed values are not on the scale of its axis, so their unit is unsure."
    scene, failed, passed = scaler.scene, [], 0
    for stack in lane.stacks:
        parts, end = printed_parts(stack), number_at_end(stack, lane.flat, scene, scaler.free)
        if parts[1:] and end and stack_total(stack, lane, scene, scaler.free):
            passed += 1
        elif parts[1:] and end:
            failed.append(f"{' + '.join(part.printed for part in parts)} is not {end.text}")
    if failed and passed >= len(failed):
        return f"A stack does not add up to its printed total: {failed[0]}."
    return ""
