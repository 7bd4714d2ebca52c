"""Bar charts: upright or flat; plain, grouped, stacked or diverging."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from ingest.charts import bar_series, categories
from ingest.charts import panels as why
from ingest.charts.axes import Axis
from ingest.charts.bar_points import failed_check, stack_values
from ingest.charts.bar_scales import Scaler
from ingest.charts.bar_series import Series
from ingest.charts.bar_shapes import Bar, Lane, Stack, find_lanes
from ingest.charts.categories import Names, lines_of, named_share
from ingest.charts.labels import Label, blocks, continues
from ingest.charts.legends import Legend
from ingest.charts.marks import colour_gap
from ingest.charts.panels import Panel
from ingest.charts.scene import Scene, along, runs
from ingest.charts.two_axes import AxisChoice
from ingest.charts.units import is_unit
from store.geometry import Rect


@dataclass
class Rows:
    """A lane's stacks by category."""

    groups: list[list[Stack]]
    names: Names

    @property
    def slots(self) -> list[Rect]:
        return _slots(self.groups)


def read_bars(scene: Scene, axes: list[Axis], legend: Legend, choice: AxisChoice) -> list[Panel]:
    """Bars of one thickness can be seen either way up, so both readings are given."""
    scalers = [Scaler(scene, axes, legend, choice, flat) for flat in (False, True)]
    return [panel for scaler in scalers for panel in _BarReader(scaler).read()]


class _BarReader:
    def __init__(self, scaler: Scaler) -> None:
        self.scaler, self.free = scaler, scaler.free
        self.scene, self.legend, self.flat = scaler.scene, scaler.legend, scaler.flat

    def read(self) -> list[Panel]:
        swatches = {key.swatch for key in self.legend.keys}
        marks = [mark for mark in self.scene.marks if mark not in swatches]
        walls = [axis.box for axis in self.scaler.axes if axis.flat == self.flat]
        walls += [t.box for t in self.scene.labels if abs(t.angle) == 90 and is_unit(t.text)]
        lanes = find_lanes(marks, self.flat, walls, self.scene.raster)
        plots = [plot for lane in lanes for plot in self.scaler.valued(lane)]
        self.free -= {line for key in self.legend.keys for line in key.name.parts}
        own = {plot: self._rows(plot, plots) for plot in plots}
        self.free -= {line for rows in own.values() if rows for line in lines_of(rows.names)}
        found = [(plot, own[plot] or self._borrowed(plot, own)) for plot in plots]
        panels = []
        for plot, rows in found:
            read = [self._panel(plot, rows)] if rows else self._uncategorised(plot)
            panels += [
                panel for panel in read if panel.values or plot.looks_like_a_plot or plot.stacked
            ]
        unvalued = self.scaler.unvalued.items()
        return panels + [_unread(lane, said) for lane, said in unvalued if lane.looks_like_a_plot]

    def _texts(self, *, numbers: bool = False) -> list[Label]:
        return [
            label
            for label in self.scene.labels
            if label in self.free and not categories.is_subtotal(label)
            if numbers or self.scene.is_name(label)
        ]

    def _groupings(self, lane: Lane) -> list[list[list[Stack]]]:
        """Each stack on its own; and, if colours alternate, neighbours taken together."""
        single = [[stack] for stack in lane.stacks]
        # A bar that is missing, or white, leaves a gap of one bar in its group.
        options = [_grouped(lane.stacks, gap) for gap in (0.3, 1.4)]
        return [single, *(groups for groups in options if len(groups) < len(single))]

    def _rows(self, lane: Lane, plots: list[Lane]) -> Rows | None:
        span = lane.span
        # Text beyond another plot is that plot's.
        before = [plot.span for plot in plots if plot.span.x1 <= span.x0]
        wall = max((b.x1 for b in before if b.y0 < span.y1 and span.y0 < b.y1), default=-1e9)
        for numbers in (False, True) if self.flat else (True,):
            texts = [t for t in self._texts(numbers=numbers) if along(t.box, self.flat).x0 > wall]
            if numbers and self.flat and wall > -1e9:
                break
            options = [Rows(g, self._names(lane, _slots(g), texts)) for g in self._groupings(lane)]
            best = max(options, key=lambda rows: (named_share(rows.names), not _is_cut_up(rows)))
            if named_share(best.names) >= 0.75:
                return best
        return None

    def _names(self, lane: Lane, slots: list[Rect], texts: list[Label]) -> Names:
        if self.flat:
            options = [categories.names_beside(slots, texts), categories.names_over(slots, texts)]
        else:
            places = [slot.centre[1] for slot in slots]
            floors = dict.fromkeys([lane.box.y1, -lane.base])
            options = [categories.names_under(places, floor, texts) for floor in floors]
            # A category with no bar, as for zero, has a name that is not its neighbour's.
            if empty := _empty_places(places):
                names = categories.names_under(every := sorted(places + empty), lane.box.y1, texts)
                options.append([names[every.index(place)] for place in places])
        best = max(options, key=named_share)
        if named_share(best) or lane.stacked:
            return best
        return categories.names_along(slots, texts, self.flat)

    def _borrowed(self, lane: Lane, own: dict[Lane, Rows | None]) -> Rows | None:
        """Small multiples print their categories once."""
        lenders = [(plot.span, rows) for plot, rows in own.items() if rows]
        for _, rows in sorted(lenders, key=lambda lender: abs(lender[0].x0 - lane.span.x0)):
            groups = [
                [stack for stack in lane.stacks if slot.y0 < stack.middle < slot.y1]
                for slot in rows.slots
            ]
            if sum(map(len, groups)) == len(lane.stacks):
                names = [name for name, group in zip(rows.names, groups, strict=True) if group]
                return Rows([group for group in groups if group], names)
        return None

    def _series(self, lane: Lane, rows: Rows) -> Series | None:
        grouped = len(rows.groups) < len(lane.stacks)
        if lane.bars[0].parts:
            return Series({bar: _name_of_whole(bar) for bar in lane.bars})
        series = bar_series.from_legend(lane, self.legend)
        if not (lane.stacked or grouped):
            return series or Series(dict.fromkeys(lane.bars, ""))
        texts, slack = self._texts(), self.legend.slack
        if not (series or grouped):
            series = bar_series.from_headers(lane, texts, slack)
        return series or bar_series.from_text_colour(lane, texts, slack)

    def _headings(self, lane: Lane, rows: Rows, taken: set[Label]) -> Names:
        slots = rows.slots
        places = [slot.centre[1] for slot in slots]
        texts = blocks((text for text in self._texts() if text not in taken), gap=0.5)
        spans = {text: along(text.box, self.flat) for text in texts}
        whole = Rect.around([lane.span, *(along(n.box, self.flat) for n in rows.names if n)])
        level = [t for t in texts if whole.y0 < spans[t].centre[1] < whole.y1]
        outer = [t for t in level if -1 < whole.x0 - spans[t].x1 < 4 * t.size]
        over = [t for t in level if -1 < spans[t].x0 - whole.x1 < 5 * t.size and not self.flat]
        for tier in [outer, *runs(outer + over, lambda text: text.box.y0, self.scene.em)]:
            headings = categories.centred_headings(places, [(spans[t].centre[1], t) for t in tier])
            if any(headings):
                return headings
        if not self.flat:
            under = [text for text in texts if spans[text].x1 < whole.x0]
            return categories.headings_of_repeats(places, rows.names, under)
        within = [text for text in texts if text.box.x0 < whole.x1 and not text.angle]
        within = [text for text in within if text.box.x0 > whole.x0 - 8 * text.size]
        return categories.row_headings(slots, rows.names, within)

    def _panel(self, lane: Lane, rows: Rows) -> Panel:
        series = self._series(lane, rows) or Series()  # stacks may still give their totals
        if self.scene.raster and not self._is_plain_to_see(lane, series):
            return _unread(lane, why.NO_SERIES)
        headings = self._headings(lane, rows, series.used)
        panel = Panel("bar", lane.box, used=series.used | lines_of(rows.names) | lines_of(headings))
        values = []
        parents = categories.parent_rows(rows.names)
        for group, *path in zip(rows.groups, headings, parents, rows.names, strict=True):
            category = ": ".join(name.text.rstrip(":") for name in path if name)
            for stack in group if path[-1] else ():
                values += stack_values(stack, lane, category, series, self.scaler, panel.used)
        counts = Counter(value.name for value in values)
        panel.values = [value for value in values if counts[value.name] == 1]
        if len(panel.values) < max(2, 0.7 * len(values)):
            return _unread(lane, why.SAME_NAMES if series.names else why.NO_SERIES)
        panel.doubt = failed_check(lane, self.scaler)
        return panel

    def _is_plain_to_see(self, lane: Lane, series: Series) -> bool:
        """OCR runs a legend's names together, which shows as a colour that has none."""
        names = {series.names.get(bar, "") for bar in lane.bars}
        return all(bar.label for bar in lane.bars) or len(names) == 1 or "" not in names

    def _uncategorised(self, lane: Lane) -> list[Panel]:
        """Stacks with no names beside them may each be a small chart, under its own heading."""
        whole = self._lone_set(lane)
        if whole.values or not (lane.flat and all(stack.bars[1:] for stack in lane.stacks)):
            return [whole]
        return [self._lone_set(Lane([stack], lane.flat)) for stack in lane.stacks]

    def _lone_set(self, lane: Lane) -> Panel:
        """One stack or one group has no category: its series' names are all that it has."""
        series = self._series(lane, Rows([lane.stacks], [None]))
        if any(axis.years for axis in self.scaler.axes):  # it is one year's, but which is unknown
            return _unread(lane, why.NO_CATEGORIES)
        if not series or len({name for name in series.names.values() if name}) < len(lane.bars):
            return _unread(lane, why.NO_CATEGORIES)
        used = set(series.used)
        values = [
            replace(value, series="", category=value.series)
            for stack in lane.stacks
            for value in stack_values(stack, lane, "", series, self.scaler, used)
        ]
        return Panel("bar", lane.box, values, used)


def _unread(lane: Lane, reason: str) -> Panel:
    return Panel("bar", lane.box, no_data=reason)


def _name_of_whole(bar: Bar) -> str:
    """A step's number is mostly printed with no sign, so its name must tell which way it goes."""
    if bar.step:
        is_signed = bar.amount and bar.amount.value < 0
        return "" if is_signed else "Increase" if bar.step > 0 else "Decrease"
    return "Total" if bar.parts[1:] else ""


def _grouped(stacks: list[Stack], gap: float) -> list[list[Stack]]:
    """A group ends where a colour comes again, or at a gap of so many bars' thickness."""
    groups = [stacks[:1]]
    least = min((b.span.y0 - a.span.y1 for a, b in pairwise(stacks)), default=0.0)
    for previous, stack in pairwise(stacks):
        colour = stack.bars[0].colour
        is_new = all(colour_gap(colour, other.bars[0].colour) > 0.02 for other in groups[-1])
        if is_new and stack.span.y0 - previous.span.y1 < least + gap * stack.span.height:
            groups[-1].append(stack)
        else:
            groups.append([stack])
    return groups


def _empty_places(places: list[float]) -> list[float]:
    pitch = min((b - a for a, b in pairwise(places)), default=0.0)
    return [(a + b) / 2 for a, b in pairwise(places) if abs(b - a - 2 * pitch) < 0.1 * pitch]


def _is_cut_up(rows: Rows) -> bool:
    """Whether the lines of one name were dealt out to the bars of its group."""
    return any(
        upper and lower and lower.text[0].islower() and continues(upper, lower)
        for upper, lower in pairwise(rows.names)
    )


def _slots(groups: list[list[Stack]]) -> list[Rect]:
    return [Rect.around(stack.span for stack in group) for group in groups]
