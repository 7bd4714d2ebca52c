"""A page's charts, read from the lines that layout found. A figure is what its chart takes in."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pymupdf

from ingest.charts.headlines import clusters_of, has_large_numbers, read_headlines
from ingest.charts.labels import SWATCH, Label, blocks, labels_of
from ingest.charts.legends import outside_legend
from ingest.charts.marks import Colour, Mark, Path, block, clipped_paths, path_marks
from ingest.charts.panels import TOO_LARGE, Reading
from ingest.charts.raster import Picture
from ingest.charts.read import infographic, read_figure
from ingest.charts.scene import Scene, apart
from ingest.layout.canvas import Canvas
from ingest.layout.content import main_turn, read_content
from ingest.layout.parts import Line, Region, share_inside, shared_width
from ingest.layout.prose import is_prose
from store.elements import Chart, Point
from store.geometry import Rect

log = logging.getLogger(__name__)

# Past these a figure is a map, a drawing or a scatter plot.
MAX_MARKS = 4000
MAX_LABELS = 800
TITLE_REACH = 180  # points
LEGEND_REACH = 0.4  # of the page
LABEL_REACH = 4  # ems
MAX_LABEL_WORDS = 16
MIN_RING = 45  # points
MAX_TILE_WORDS = 60


@dataclass(frozen=True)
class FigureData:
    chart: Chart | None = None
    no_data: str = ""
    doubt: str = ""


class PageCharts:
    """Reading moves lines between `regions`: into a figure that lacked them, or into a new one."""

    def __init__(self, page: pymupdf.Page, canvas: Canvas, regions: list[Region]) -> None:
        self.page, self.canvas, self.regions = page, canvas, list(regions)
        self.data: dict[Region, FigureData] = {}

    def read(self) -> "PageCharts":
        figures = [region for region in self.regions if region.role == "figure"]
        for figure in sorted(figures, key=lambda figure: -figure.box.area):
            if figure in self.regions:
                with self._guarded():
                    self._read_figure(figure)
        with self._guarded():
            self._read_tiles()
        return self

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except Exception:  # the figure keeps its words and pixels, so the page is still good
            log.warning(
                "A chart on page %d could not be read.", self.page.number + 1, exc_info=True
            )

    def _read_figure(self, figure: Region) -> None:
        level = sum(not line.turn for line in figure.lines)
        # An upright chart may have many labels that read upwards, but it has level ones too.
        if level < len(figure.lines) / 8 and not figure.raster:
            return self._read_sideways(figure)
        if figure.word_count < 2 and not self._may_be_a_ring(figure):
            return None
        scene = self._scene(figure, figure.box.padded(4))
        if len(scene.labels) > MAX_LABELS:
            self.data[figure] = FigureData(no_data=TOO_LARGE)
            return None
        picture = Picture(self.canvas, scene) if figure.raster and figure.lines else None
        parts = read_figure(scene, self._wider(figure, scene), picture)
        if len(parts) > 1:
            return self._split(figure, parts)
        for _, reading in parts:
            if reading.values:
                self._take(figure, reading.used, reading.box)
            self.data[figure] = self._data(reading)
        return None

    def _read_sideways(self, figure: Region) -> None:
        canvas = Canvas(self.canvas.drawing, self.canvas.angle + main_turn(figure.lines))
        box = canvas.from_viewer(self.canvas.to_viewer(figure.box))
        lines = [line for line in read_content(canvas)[0] if box.holds_centre_of(line.box)]
        if 2 * sum(not line.turn for line in lines) > len(lines):
            upright = PageCharts(self.page, canvas, [Region("figure", box, lines)]).read()
            self.data[figure] = next(iter(upright.data.values()), FigureData())

    def _read_tiles(self) -> None:
        """Tiles and call-outs that layout took for text or a table become figures."""
        loose = [region for region in self.regions if region.role not in ("figure", "margin")]
        if not has_large_numbers([line for region in loose for line in region.lines]):
            return
        scene = Scene(self.canvas.box, _worded(self._labels_in(loose)), [])
        if not read_headlines(scene):  # paths are fetched only for the few pages that need them
            return
        scene = replace(scene, marks=self._marks(scene.box, scene.labels))
        small = set(self._labels_in(r for r in loose if r.word_count <= MAX_TILE_WORDS))
        found = [each for each in read_headlines(scene) if not small.isdisjoint(each.number.parts)]
        for cluster in clusters_of(found):
            box = Rect.around(value.box for each in cluster for value in each.values)
            reading = infographic(replace(scene, box=box), cluster)
            lines = {line for label in reading.used for line in label.sources}
            homes = [region for region in self.regions if not lines.isdisjoint(region.lines)]
            tables = [region for region in homes if region.role == "table"]
            if homes and all(share_inside(table.box, reading.box) > 0.5 for table in tables):
                figure = Region("figure", reading.box, raster=any(ln.scanned for ln in lines))
                self.regions.insert(self.regions.index(homes[0]), figure)
                for table in tables:
                    self.regions.remove(table)
                    figure.take(table)
                self._take(figure, reading.used, reading.box)
                self.data[figure] = self._data(reading)

    def _data(self, reading: Reading) -> FigureData:
        points = [
            Point(*v.name, v.value, self.canvas.to_viewer(v.box.padded(0.5)), v.unit, v.printed)
            for v in reading.values
        ]
        chart = Chart(reading.form, points, reading.title, reading.extent)
        return FigureData(chart if points or chart.axis else None, reading.no_data, reading.doubt)

    def _take(self, figure: Region, labels: set[Label], box: Rect) -> None:
        """The figure grows to hold its plots and the labels that were read with them."""
        lines = {line for label in labels for line in label.sources}
        figure.box = self.canvas.clipped(Rect.around([figure.box, box]))
        for region in list(self.regions):
            if region is figure or region in self.data or region.role == "table":
                continue
            is_piece = region.role == "figure" and share_inside(region.box, figure.box) > 0.9
            is_piece = is_piece and region.box.area < figure.box.area / 2
            taken = [line for line in region.lines if line in lines or is_piece]
            if taken:
                figure.take(Region.of("figure", taken))
                region.lines = [line for line in region.lines if line not in taken]
            if is_piece or (taken and not region.lines):
                self.regions.remove(region)
            elif taken and region.role != "figure":
                region.box = Rect.around(line.box for line in region.lines)

    def _split(self, figure: Region, parts: list[tuple[Scene, Reading]]) -> None:
        new = [replace(figure, box=scene.box.padded(-2), lines=[]) for scene, _ in parts]
        for line in figure.lines:
            min(new, key=lambda part: apart(part.box, line.box)).lines.append(line)
        at = self.regions.index(figure)
        self.regions[at : at + 1] = new
        for part, (_, reading) in zip(new, parts, strict=True):
            part.caption = reading.title if figure.caption or part is not new[0] else ""
            self.data[part] = self._data(reading)

    def _scene(self, figure: Region, box: Rect) -> Scene:
        homes = [r for r in self.regions if r is figure or not _stands_alone(r, figure)]
        labels = [label for label in self._labels_in(homes) if box.holds_centre_of(label.box)]
        marks = self._marks(box, labels) if len(labels) <= MAX_LABELS else []
        return Scene(
            box, _worded(labels), marks, self._above(figure, box, homes), colour_at=self._colour_at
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
        labels = self._labels_in(region for region in homes if region.role != "margin")
        return _worded(label for label in labels if strip.holds_centre_of(label.box))

    def _wider(self, figure: Region, scene: Scene) -> Scene | None:
        """The figure with the legend and the short texts that layout left beside it."""
        if len(scene.marks) < 2 and len(scene.amounts) < 2 and not figure.raster:
            return None
        around = self._scene(figure, scene.box.padded(LEGEND_REACH * self.canvas.box.width))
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
        return self._scene(figure, box) if box != scene.box else None

    def _may_be_a_ring(self, figure: Region) -> bool:
        """A ring may have all its labels outside the box that layout gave it."""
        box = figure.box
        lines = (line for region in self.regions for line in region.lines)
        numbers = (ln for ln in lines if len(ln.tokens) <= 4 and any(map(str.isdigit, ln.text)))
        if figure.raster or min(box.width, box.height) < MIN_RING:
            return False
        is_square = abs(box.width - box.height) < 0.15 * box.width
        return is_square or any(apart(line.box, box) < 2 * line.size for line in numbers)

    def _labels_in(self, regions: Iterable[Region]) -> list[Label]:
        lines = {line for region in regions for line in region.lines}
        return [label for label in self._labels if label.sources[0] in lines]

    @cached_property
    def _labels(self) -> list[Label]:
        return labels_of(line for region in self.regions for line in region.lines)

    def _marks(self, box: Rect, labels: list[Label]) -> list[Mark]:
        """The marks that lie mostly within the box; none if there are too many."""
        matrix = self.page.rotation_matrix * self.canvas.matrix
        x0, y0, x1, y1 = pymupdf.Rect(box) * ~matrix
        paths, edges = self._paths
        near = (edges[:, 0] <= x1) & (edges[:, 2] >= x0) & (edges[:, 1] <= y1) & (edges[:, 3] >= y0)
        if near.sum() > MAX_MARKS:
            return []
        reach = box.padded(0.15 * max(box.width, box.height))
        marks: list[Mark] = []
        for at in np.flatnonzero(near).tolist():
            if at not in self._drawn:
                self._drawn[at] = list(path_marks(*paths[at], matrix))
            marks += (m for m in self._drawn[at] if box.holds_centre_of(m.box) and _holds(reach, m))
            if len(marks) > MAX_MARKS:
                return []
        marks += (block(label.box, label.colour) for label in labels if label.text == SWATCH)
        # Text that OCR had to read may be drawn as outlines, and an "l" is not a bar.
        scanned = [label.box.padded(1) for label in labels if label.colour is None]
        return [mark for mark in marks if not any(_holds(text, mark) for text in scanned)]

    @cached_property
    def _drawn(self) -> dict[int, list[Mark]]:
        return {}

    @cached_property
    def _paths(self) -> tuple[list[tuple[Path, Rect]], np.ndarray]:
        """Layout knows only the boxes of what is drawn, so outlines are listed here, once."""
        paths = clipped_paths(self.page)
        return paths, np.array([path["rect"] for path, _ in paths]).reshape(-1, 4)


def _stands_alone(region: Region, figure: Region) -> bool:
    """A table, a passage or another chart, whose words are no labels of this figure."""
    if region.role == "figure":
        return region.box.area > figure.box.area / 3
    lines: list[Line] = region.lines
    is_passage = is_prose(region) and region.word_count >= 5 * len(lines)
    return region.role == "table" or (is_passage and "." in region.text[-4:] + lines[0].text[-1])


def _holds(box: Rect, mark: Mark) -> bool:
    x0, y0, x1, y1 = mark.box
    return box.x0 <= x0 and box.y0 <= y0 and x1 <= box.x1 and y1 <= box.y1


def _worded(labels: Iterable[Label]) -> list[Label]:
    return [label for label in labels if label.text != SWATCH]
