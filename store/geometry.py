"""Rectangles, by the frame that they are measured in. Only a `Box` is ever stored."""

from collections.abc import Iterable
from typing import NamedTuple, Self, TypeVar


class Edges(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, boxes: Iterable[Self]) -> Self:
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return cls(min(x0), min(y0), max(x1), max(y1))

    @property
    def width(self) -> float:
        return max(0.0, self.x1 - self.x0)

    @property
    def height(self) -> float:
        return max(0.0, self.y1 - self.y0)

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    def overlap(self, other: Self) -> float:
        """The area that the two share."""
        width = min(self.x1, other.x1) - max(self.x0, other.x0)
        height = min(self.y1, other.y1) - max(self.y0, other.y0)
        return width * height if width > 0 and height > 0 else 0.0

    def holds_centre_of(self, other: Self) -> bool:
        x, y = other.centre
        return self.x0 <= x <= self.x1 and self.y0 <= y <= self.y1

    def padded(self, margin: float) -> Self:
        return type(self)(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def turned(self, degrees: int) -> Self:
        """Where this box lies once its page is turned clockwise by a multiple of 90 degrees."""
        box = self
        for _ in range(degrees // 90 % 4):
            box = type(self)(1 - box.y1, box.x0, 1 - box.y0, box.x1)
        return box


class Box(Edges):
    """In fractions of the page as a viewer shows it, from the top left."""

    __slots__ = ()

    def on_page(self) -> "Box":
        """Clipped to the page and rounded, as boxes are stored."""
        return Box(*(round(min(1.0, max(0.0, edge)), 4) for edge in self))


class Rect(Edges):
    """In points on a page that has been turned upright, or in the pixels of its picture."""

    __slots__ = ()


Frame = TypeVar("Frame", Box, Rect)  # for what works in either, but never across the two

WHOLE_PAGE = Box(0.0, 0.0, 1.0, 1.0)
