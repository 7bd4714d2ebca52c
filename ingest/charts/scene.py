"""What one figure holds, in points and turned upright: the input of every chart reader."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import TypeVar

from ingest.charts.amounts import Amount, mark_of, read_amounts
from ingest.charts.labels import Label
from ingest.charts.marks import XY, Colour, Mark
from language.quantities import DecimalMark
from store.geometry import Rect

RULE = 1.2  # points: anything thinner is a line
MAX_LEADERS, MAX_LEADER_NODES = 100, 4

T = TypeVar("T")


@dataclass
class Scene:
    box: Rect
    labels: list[Label]
    marks: list[Mark]
    above: list[Label] = field(default_factory=list)  # over the figure: perhaps its title
    raster: bool = False  # its marks were traced from pixels
    colour_at: Callable[[float, float], Colour] | None = None  # in the page's render

    @cached_property
    def amounts(self) -> dict[Label, Amount]:
        """The labels that are a number and nothing more."""
        return read_amounts(self.labels)

    @cached_property
    def decimal_mark(self) -> DecimalMark:
        return mark_of(self.labels)

    @cached_property
    def em(self) -> float:
        return median([label.size for label in self.labels] or [8.0])

    @cached_property
    def rules(self) -> list[Rect]:
        """Level and upright lines: ticks, grid lines and frames."""
        return [mark.box for mark in self.marks if min(mark.box.width, mark.box.height) < RULE]

    def is_name(self, label: Label) -> bool:
        return label not in self.amounts or self.amounts[label].is_year

    def led_to(self, label: Label) -> list[XY]:
        """The far ends of the leader lines that start at a label, or at one of its parts."""
        return [end for part in (label, *label.parts) for end in self._leaders.get(part, ())]

    @cached_property
    def _leaders(self) -> dict[Label, list[XY]]:
        lines = [m.nodes for m in self.marks if m.stroke and 1 < len(m.nodes) <= MAX_LEADER_NODES]
        leaders: dict[Label, list[XY]] = {}
        for nodes in lines if len(lines) <= MAX_LEADERS else ():
            for near, far in [(nodes[0], nodes[-1]), (nodes[-1], nodes[0])]:
                end = Rect(*near, *near)
                label = min(self.labels, key=lambda label: apart(label.box, end))
                if near != far and apart(label.box, end) < 1.2 * label.size:
                    leaders.setdefault(label, []).append(far)
        return leaders


def along(box: Rect, flat: bool) -> Rect:
    """The box in a frame where values grow with x and categories with y, as for flat bars."""
    return box if flat else Rect(-box.y1, box.x0, -box.y0, box.x1)


def runs(items: Iterable[T], key: Callable[[T], float], gap: float) -> list[list[T]]:
    """The items in order of their key, parted wherever it jumps by more than `gap`."""
    found: list[list[T]] = []
    for item in sorted(items, key=key):
        if found and key(item) - key(found[-1][-1]) <= gap:
            found[-1].append(item)
        else:
            found.append([item])
    return found


def apart(one: Rect, other: Rect) -> float:
    """The distance between two boxes; zero if they touch."""
    dx = max(one.x0 - other.x1, other.x0 - one.x1, 0.0)
    dy = max(one.y0 - other.y1, other.y0 - one.y1, 0.0)
    return float((dx * dx + dy * dy) ** 0.5)
