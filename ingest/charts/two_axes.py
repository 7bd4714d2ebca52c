"""Which of a plot's two value axes a series is drawn against."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ingest.charts.axes import Axis
from ingest.charts.marks import Colour, colour_gap, is_grey
from ingest.charts.units import unit_in
from language.text import terms
from language.units import unit_stated

SAME_INK = 0.1
_SIDES = re.compile(
    r"(?i)\b(?:(lhs|left[ -](?:hand )?(?:axis|scale))|rhs|right[ -](?:hand )?(?:axis|scale))\b"
)


@dataclass
class AxisChoice:
    """Remembers its choices: the only series left over takes the only axis left over."""

    taken: set[Axis] = field(default_factory=set)
    undecided: set[Colour] = field(default_factory=set)
    spare: Axis | None = None

    def axis(
        self, axes: list[Axis], name: str, colour: Colour, agreeing: Callable[[Axis], int]
    ) -> Axis | None:
        """`agreeing` counts the series' printed values that an axis bears out."""
        if len(axes) < 2:
            return axes[0] if axes else None
        signs: list[Callable[[Axis], float]] = [
            lambda axis: agreeing(axis) * (agreeing(axis) > 1),
            lambda axis: _on_named_side(axis, axes, name),
            lambda axis: _shares_unit(axis, name),
            lambda axis: _in_colour(axis, colour),
            lambda axis: len(set(terms(axis.title.text if axis.title else "")) & set(terms(name))),
            lambda axis: axis is self.spare,
        ]
        for sign in signs:
            if sign(axes[0]) != sign(axes[1]):
                self.taken.add(chosen := max(axes, key=sign))
                return chosen
        self.undecided.add(colour)
        return None

    def settle(self, axes: list[Axis]) -> bool:
        """Whether one more series can now be placed, so that the plots are worth reading again."""
        free = [axis for axis in axes if not axis.flat and axis not in self.taken]
        if len(self.undecided) == len(self.taken) == len(free) == 1:
            self.spare = free[0]
        return self.spare is not None


def _on_named_side(axis: Axis, axes: list[Axis], name: str) -> bool:
    side = _SIDES.search(name)
    return bool(side and bool(side[1]) == (axis.box.x0 == min(each.box.x0 for each in axes)))


def _shares_unit(axis: Axis, name: str) -> bool:
    wordings = unit_in(name), axis.unit or unit_in(axis.title.text if axis.title else "")
    own, other = (unit_stated(f"({wording})").unit for wording in wordings)
    return bool(own) and own == other


def _in_colour(axis: Axis, colour: Colour) -> bool:
    inks = (label.colour for label in (axis.ticks[0], axis.title) if label and label.colour)
    return not is_grey(colour) and any(colour_gap(ink, colour) < SAME_INK for ink in inks)
