"""A page's charts, read from the lines that layout found. A figure is what its chart takes in."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import pymupdf

from ingest.charts.bar_shapes import find_lanes
from ingest.charts.headlines import read_headlines
from ingest.charts.labels import Label
from ingest.charts.panels import TOO_LARGE, Reading
from ingest.charts.raster import Picture
from ingest.charts.read import infographic, read_figure
from ingest.charts.scene import Scene, apart
from ingest.charts.scenes import MAX_LABELS, Scenes, worded
from ingest.charts.tiles import clusters_of, has_large_numbers
from ingest.layout.canvas import Canvas
from ingest.layout.content import main_turn, read_content
from ingest.layout.parts import Region, share_inside
from ingest.layout.scans import Scan
from store.elements import Chart, Point
from store.geometry import Rect

log = logging.getLogger(__name__)

MIN_RING = 45  # points
MAX_TILE_WORDS = 60
SMALL_PRINT = 9  # points, as high as a first pass of OCR makes its lines
CLOSER_LOOK = 3.0  # pixels a point

Parts = list[tuple[Scene, Reading]]


@dataclass(frozen=True)
class FigureData:
    chart: Chart | None = None
    no_data: str = ""
    doubt: str = ""


class PageCharts:
    """Reading moves lines between `regions`: into a figure that lacked them, or into a new one."""

    def __init__(self, page: pymupdf.Page, canvas: Canvas, regions: list[Region]) -> None:
        self.page, self.canvas, self.regions = page, canvas, list(regions)
        self.scenes = Scenes(canvas, self.regions)
        self._beside_plots: list[Region] = []  # the lines of charts that their plots do not use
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
        scene = self.scenes.of(figure, figure.box.padded(4))
        if len(scene.labels) > MAX_LABELS:
            self.data[figure] = FigureData(no_data=TOO_LARGE)
            return None
        parts, picture = self._parts(figure, scene)
        if picture and _is_worth_a_closer_look(picture, parts):
            parts = self._looked_at_closely(figure, parts)
        if len(parts) > 1:
            return self._split(figure, parts)
        for _, reading in parts:
            if reading.values:
                self._take(figure, reading.used, reading.box)
            if reading.values and reading.form != "infographic":
                used = {line for label in reading.used for line in label.sources}
                spare = [
                    ln for ln in figure.lines if ln not in used and not reading.box.overlap(ln.box)
                ]
                self._beside_plots += [Region.of("text", spare)] if spare else []
            self.data[figure] = self._data(reading)
        return None

    def _parts(self, figure: Region, scene: Scene) -> tuple[Parts, Picture | None]:
        numbered = sum(any(map(str.isdigit, label.text)) for label in scene.labels)
        picture = Picture(self.canvas, scene) if figure.raster and numbered > 1 else None
        return read_figure(scene, self.scenes.wider(figure, scene), picture), picture

    def _looked_at_closely(self, figure: Region, before: Parts) -> Parts:
        """A first pass of OCR misses small print and lone digits. It stays if this gives less."""
        first, scenes = figure.lines, self.scenes
        known = [ln for r in self.regions for ln in r.lines if r is not figure or not ln.scanned]
        found = Scan(self.canvas, figure.box, CLOSER_LOOK).lines(known)
        figure.lines = [*(line for line in first if not line.scanned), *found]
        self.scenes = Scenes(self.canvas, self.regions)
        parts = self._parts(figure, self.scenes.of(figure, figure.box.padded(4)))[0]
        if _count(parts) >= max(1, _count(before)):
            return parts
        figure.lines, self.scenes = first, scenes
        return before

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
        loose += self._beside_plots
        if not has_large_numbers([line for region in loose for line in region.lines]):
            return
        scene = Scene(self.canvas.box, worded(self.scenes.labels_in(loose)), [])
        if not read_headlines(scene):  # paths are fetched only for the few pages that need them
            return
        scene = replace(scene, marks=self.scenes.marks(scene.box, scene.labels))
        small = set(self.scenes.labels_in(r for r in loose if r.word_count <= MAX_TILE_WORDS))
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
            if region is figure or region.role == "table":
                continue
            is_piece = region.role == "figure" and share_inside(region.box, figure.box) > 0.9
            is_piece = (
                is_piece and region.box.area < figure.box.area / 2 and region not in self.data
            )
            taken = [line for line in region.lines if line in lines or is_piece]
            if taken:
                figure.take(Region.of("figure", taken))
                region.lines = [line for line in region.lines if line not in taken]
            if is_piece or (taken and not region.lines):
                self.regions.remove(region)
            elif taken and region.role != "figure":
                region.box = Rect.around(line.box for line in region.lines)

    def _split(self, figure: Region, parts: Parts) -> None:
        new = [replace(figure, box=scene.box.padded(-2), lines=[]) for scene, _ in parts]
        for line in figure.lines:
            min(new, key=lambda part: apart(part.box, line.box)).lines.append(line)
        at = self.regions.index(figure)
        self.regions[at : at + 1] = new
        for part, (_, reading) in zip(new, parts, strict=True):
            part.caption = reading.title if figure.caption or part is not new[0] else ""
            self.data[part] = self._data(reading)

    def _may_be_a_ring(self, figure: Region) -> bool:
        """A ring may have all its labels outside the box that layout gave it."""
        box = figure.box
        lines = (line for region in self.regions for line in region.lines)
        numbers = (ln for ln in lines if len(ln.tokens) <= 4 and any(map(str.isdigit, ln.text)))
        if figure.raster or min(box.width, box.height) < MIN_RING:
            return False
        is_square = abs(box.width - box.height) < 0.15 * box.width
        return is_square or any(apart(line.box, box) < 2 * line.size for line in numbers)


def _count(parts: Parts) -> int:
    return sum(len(reading.values) for _, reading in parts)


def _is_worth_a_closer_look(picture: Picture, parts: Parts) -> bool:
    """It costs as much as the rest of the page, so the picture must hold a plot."""
    scene = picture.scene
    if all(label.colour for label in scene.labels) or len(scene.amounts) < 2:
        return False
    if _count(parts) and scene.em >= SMALL_PRINT:
        return False
    lanes = (lane for flat in (False, True) for lane in find_lanes(picture.marks, flat, [], True))
    return any(lane.looks_like_a_plot for lane in lanes) or any(r.extent for _, r in parts)
