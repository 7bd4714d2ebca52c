"""An analyst's change to what was read from a table or a chart."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from store.elements import Kind, Point
from store.geometry import Box

Target = Literal["cell", "point", "unit", "title"]


@dataclass(frozen=True)
class Repair:
    """It names its place on the page, since a new reader may number rows and points otherwise."""

    target: Target
    kind: Kind  # of its element
    page: int
    box: Box  # of the cell, the point, or else the element
    was: str
    now: str
    by: str
    at: datetime
    position: tuple[int, int] | None = None  # a cell's row and column
    old_point: Point | None = None  # None where a point is added
    new_point: Point | None = None  # None where one is removed
    series: str | None = None  # the one series that a chart's unit is for
    id: int = 0
    element_id: str = ""  # empty while the latest reading has nothing in its place
