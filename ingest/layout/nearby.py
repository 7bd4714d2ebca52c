"""What stands at a given height on a page, found without looking at all that the page holds."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Generic, TypeVar

from ingest.layout.parts import Region
from ingest.reading import Block
from store.geometry import Edges

Placed = TypeVar("Placed", Block, Region)


class Nearby(Generic[Placed]):
    """Blocks or regions, filed under the strips of the page that they cross. They must not move."""

    def __init__(self, items: Sequence[Placed]) -> None:
        self._items: Sequence[Placed] = items
        boxes: list[Edges] = [item.box for item in items] or [Edges(0, 0, 0, 0)]
        self._all = Edges.around(boxes)
        # At this height there are no more strips than items, and the average item crosses two.
        self._height = max(fmean(box.height for box in boxes), self._all.height / len(boxes)) or 1
        self._strips: dict[int, list[int]] = defaultdict(list)
        for at, item in enumerate(items):
            for strip in self._crossed(item.box):
                self._strips[strip].append(at)

    def level_with(self, box: Edges) -> list[Placed]:
        """In their first order, all that share a height with the box, and some that nearly do."""
        found = {at for strip in self._crossed(box) for at in self._strips[strip]}
        return [self._items[at] for at in sorted(found)]

    def _crossed(self, box: Edges) -> range:
        top, bottom = sorted((box.y0, box.y1))
        top, bottom = max(top, self._all.y0), min(bottom, self._all.y1)
        return range(int(top // self._height), int(bottom // self._height) + 1)
