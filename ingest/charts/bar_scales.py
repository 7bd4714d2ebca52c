"""The scale that each bar is drawn to: its plot's, or its series' own."""

from dataclasses import dataclass, field

from ingest.charts import panels as why
from ingest.charts.axes import Axis, axes_of
from ingest.charts.bar_series import by_colour
from ingest.charts.bar_shapes import Lane
from ingest.charts.bar_values import agreeing, number_at_end, set_values
from ingest.charts.labels import Label
from ingest.charts.legends import Legend
from ingest.charts.scene import Scene
from ingest.charts.two_axes import AxisChoice

MAX_SCALES = 3


@dataclass
class Scaler:
    scene: Scene
    axes: list[Axis]
    legend: Legend
    choice: AxisChoice
    flat: bool
    free: set[Label] = field(init=False)  # the labels that no bar has taken
    unvalued: dict[Lane, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.free = set(self.scene.labels)

    def valued(self, lane: Lane, may_cut: bool = True) -> list[Lane]:
        """The lane with its values set: as it is, as whole stacks, or cut into its plots."""
        if len(lane.bars) < 2:
            return []
        axes = axes_of(lane.box, self.flat, self.axes)
        if (steps := lane.waterfall()) and self._to_one_scale(steps, axes):
            return [steps]
        is_grouped = not lane.stacked and len(self._by_series(lane)) > 1
        if (not (is_grouped and axes[1:]) and self._to_one_scale(lane, axes)) or (
            is_grouped and self._each_to_its_own(lane, axes)
        ):
            return [lane]
        if lane.stacked and self._to_one_scale(totals := lane.whole_stacks(), axes):
            return [totals]
        parts = lane.cut(lane.wide_gaps()) if may_cut else []  # perhaps two charts, to two scales
        if 1 < len(parts) <= len(lane.stacks) / 2:
            return [plot for part in parts for plot in self.valued(part, may_cut=False)]
        numbers = self._numbers(axes)
        is_labelled = any(
            number_at_end(stack, self.flat, self.scene, numbers) for stack in lane.stacks
        )
        is_labelled |= any(
            bar.mark.box.holds_centre_of(t.box) for t in numbers for bar in lane.bars
        )
        reason = why.TWO_AXES if axes[1:] else why.CONTRADICTED if is_labelled else why.NO_SCALE
        self.unvalued[lane] = reason
        return []

    def _to_one_scale(self, lane: Lane, axes: list[Axis]) -> bool:
        if len(lane.bars) < 2:
            return False
        numbers, first = self._numbers(axes), lane.bars[0]
        keys = dict.fromkeys(self.legend.key_for(bar.mark) for bar in lane.bars)
        name = " ".join(key.name.text for key in keys if key)
        axis = self.choice.axis(
            axes, name, first.colour, lambda axis: agreeing(lane, self.scene, numbers, axis)
        )
        if not set_values(lane, self.scene, numbers, axis):
            return False
        for bar in lane.bars:
            bar.own_scale |= len(axes) > 1
        self.free -= {bar.label for bar in lane.bars}
        self.free -= {tick for axis in axes for tick in axis.ticks}
        return True

    def _each_to_its_own(self, lane: Lane, axes: list[Axis]) -> bool:
        if self.scene.raster and not axes[1:]:
            return False  # a few numbers that OCR cut short would make a scale of their own
        series = self._by_series(lane)
        for bar in lane.bars:
            bar.own_scale = True
        free = set(self.free)
        valued = [self._to_one_scale(part, axes) for part in series]
        if all(valued) or (any(valued) and axes[1:]):
            return True
        self.free |= free
        for bar in lane.bars:
            bar.own_scale = False
        return False

    def _by_series(self, lane: Lane) -> list[Lane]:
        """Only where the legend names each colour, and the colours take turns."""
        colours = list(by_colour(lane.bars, self.legend.slack).values())
        alternate = lane.bars[0] in colours[0] and lane.bars[1] not in colours[0]
        named = all(bars[1:] and self.legend.key_for(bars[0].mark) for bars in colours)
        if alternate and named and len(colours) <= MAX_SCALES:
            return [lane.of_colour(bars) for bars in colours]
        return [lane]

    def _numbers(self, own: list[Axis]) -> set[Label]:
        """Numbers in step are ticks only if the plot has an axis; otherwise they may be values."""
        axes = [axis for axis in self.axes if own and axis.flat == self.flat and not axis.years]
        ticks = {tick for axis in axes for tick in axis.ticks}
        return (self.free & self.scene.amounts.keys()) - ticks
