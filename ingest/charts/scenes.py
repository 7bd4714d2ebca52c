"""Scenes cut from a page: from the lines that layout found, and the outlines that it lacks."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ingest.charts.labels import SWATCH, Label, blocks, labels_of
from ingest.charts.legends import outside_legend
from ingest.charts.marks import Colour, Mark, block, path_marks, without_hatching
from ingest.charts.paths import Path, painted_paths
from ingest.charts.scene import Scene, apart
from ingest.layout.canvas import Canvas
from ingest.layout.parts import Region, share_inside, shared_width
from ingest.layout.prose import is_prose
from store.geometry import Rect

# Past these a figure is a map, a drawing or a scatter plot.
MAX_MARKS = 4000
MAX_LABELS = 800
TITLE_REACH = 180  # points
LEGEND_REACH = 0.4  # of the page
LABEL_REACH = 4  # ems
MAX_LABEL_WORDS = 16


class Scenes:
    def __init__(self, canvas: Canvas, regions: list[Region]) -> None:
        self.canvas, self.regions = canvas, regions
        self._drawn: dict[int, list[Mark]] = {}

    def of(self, figure: Region, box: Rect) -> Scene:
        homes = [r for r in self.regions if r is figure or not _stands_alone(r, figure)]
        labels = [label for label in self.labels_in(homes) if box.holds_centre_of(label.box)]
        marks = self.marks(box, labels) if len(labels) <= MAX_LABELS else []
        return Scene(
            box, worded(labels), marks, self._above(figure, box, homes), colour_at=self._colour_at
        )

    def _colour_at(self, x: float, y: float) -> Colour:
        pixel = self.canvas.pixels[self.canvas.window(Rect(x, y, x, y))]
        red, green, blue = pixel.mean(axis=(0, 1)) / 255 if pixel.size else (1, 1, 1)
        return red, green, blue

    def _above(self, figure: Region, box: Rect, homes: list[Region]) -> list[Label]:
        """The text between a figure and the passage, table or figure over it."""
        over = [r for r in self.regions if r.box.y1 < box.y0 + 10 and shared_width(r.box, box) > 0]
        ceiling = max((r.box.y1 for r in over if r not in homes), default=0.0)
        strip = Rect(box.x0 - 60, max(ceiling, box.y0 - TITLE_REACH), box.x1 + 20, box.y0)
        labels = self.labels_in(region for region in homes if region.role != "margin")
        return worded(label for label in labels if strip.holds_centre_of(label.box))

    def wider(self, figure: Region, scene: Scene) -> Scene | None:
        """The figure with the legend and the short texts that layout left beside it."""
        if len(scene.marks) < 2 and len(scene.amounts) < 2 and not figure.raster:
            return None
        around = self.of(figure, scene.box.padded(LEGEND_REACH * self.canvas.box.width))
        if len(around.labels) > MAX_LABELS:
            return None
        near = [
            text.box
            for text in blocks(around.labels, any_style=True)
            if apart(text.box, scene.box) < LABEL_REACH * scene.em
            and len(text.text.split()) <= MAX_LABEL_WORDS
            and share_inside(text.box, scene.box) < 0.9
        ]
        legend = outside_legend(scene, around)
        box = Rect.around([scene.box, *near, *filter(None, [legend])])
        return self.of(figure, box) if box != scene.box else None

    def labels_in(self, regions: Iterable[Region]) -> list[Label]:
        lines = {line for region in regions for line in region.lines}
        return [label for label in self._labels if label.sources[0] in lines]

    @cached_property
    def _labels(self) -> list[Label]:
        return labels_of([line for region in self.regions for line in region.lines])

    def marks(self, box: Rect, labels: list[Label]) -> list[Mark]:
        """The marks that lie mostly within the box; none if there are too many."""
        x0, y0, x1, y1 = box
        paths, edges = self._paths
        near = (edges[:, 0] <= x1) & (edges[:, 2] >= x0) & (edges[:, 1] <= y1) & (edges[:, 3] >= y0)
        if near.sum() > MAX_MARKS:
            return []
        reach = box.padded(0.15 * max(box.width, box.height))
        marks: list[Mark] = []
        for at in np.flatnonzero(near).tolist():
            if at not in self._drawn:
                self._drawn[at] = list(path_marks(paths[at]))
            marks += (m for m in self._drawn[at] if box.holds_centre_of(m.box) and _holds(reach, m))
            if len(marks) > MAX_MARKS:
                return []
        marks += (block(label.box, label.colour) for label in labels if label.text == SWATCH)
        # Text that OCR had to read may be drawn as outlines, and an "l" is not a bar.
        scanned = [label.box.padded(1) for label in labels if label.colour is None]
        return [mark for mark in marks if not any(_holds(text, mark) for text in scanned)]

    @cached_property
    def _paths(self) -> tuple[list[Path], np.ndarray]:
        """Layout knows only the boxes of what is drawn, so outlines are listed here, once."""
        paths = without_hatching(painted_paths(self.canvas))
        return paths, np.array([path.shape.box for path in paths]).reshape(-1, 4)


def _stands_alone(region: Region, figure: Region) -> bool:
    """A table, a passage or another chart, whose words are no labels of this figure."""
    if region.role == "figure":
        return region.box.area > figure.box.area / 3
    lines = region.lines
    is_passage = is_prose(region) and region.word_count >= 5 * len(lines)
    return region.role == "table" or (is_passage and "." in region.text[-4:] + lines[0].text[-1])


def _holds(box: Rect, mark: Mark) -> bool:
    x0, y0, x1, y1 = mark.box
    return box.x0 <= x0 and box.y0 <= y0 and x1 <= box.x1 and y1 <= box.y1


def worded(labels: Iterable[Label]) -> list[Label]:
    return [label for label in labels if label.text != SWATCH]
