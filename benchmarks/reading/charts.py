"""How well seeded charts are read: `python -m benchmarks charts --help`."""

import argparse
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pymupdf

from benchmarks.reading.charts_seeded import Sample, seeded_chart
from ingest.charts.page import FigureData, PageCharts
from ingest.layout.canvas import Canvas
from ingest.layout.content import read_content
from ingest.layout.parts import Region
from ingest.layout.visible_text import visible_lines
from ingest.page import read_page
from store.elements import Point
from store.geometry import WHOLE_PAGE, Box


@dataclass(frozen=True)
class Result:
    seed: int
    sample: Sample
    points: list[Point]
    seconds: float
    raster: bool = False

    @property
    def wrong(self) -> list[Point]:
        return [point for point in self.points if not is_right(point, self.sample, self.raster)]


def is_right(point: Point, sample: Sample, raster: bool = False) -> bool:
    """Series and category exactly; the value as printed, or within 1% where measured.

    From pixels, a measured value may be off by 2% of the chart's largest.
    """
    true = sample.truth.get((point.series, point.category))
    if true is None:
        return False
    if point.measured:
        slack = 0.02 * max(map(abs, sample.truth.values())) if raster else 0.01 * abs(true)
        return abs(point.value - true) <= slack
    return point.value in (true, round(true), round(true, 1))


def read_figure(page: pymupdf.Page, box: Box = WHOLE_PAGE) -> list[FigureData]:
    """The charts in a box, which stands in for the figure that layout would find."""
    canvas = Canvas(page.get_displaylist())
    lines, area = visible_lines(canvas, *read_content(canvas)), canvas.from_viewer(box)
    figure = Region("figure", area, [line for line in lines if area.holds_centre_of(line.box)])
    rest = [Region.of("text", [line]) for line in lines if line not in figure.lines]
    return list(PageCharts(page, canvas, [figure, *rest]).read().data.values())


def read_seeded(seed: int) -> Result:
    sample, pdf = seeded_chart(seed)
    with pymupdf.open(stream=pdf) as document:
        start = time.process_time()
        charts = [data.chart for data in read_figure(document[0]) if data.chart]
        points = [point for chart in charts for point in chart.points]
        return Result(seed, sample, points, time.process_time() - start)


def on_a_page(pdf: bytes, *, raster: bool) -> pymupdf.Document:
    """The chart under a paragraph of a report, as it was drawn or as a JPEG."""
    source, document = pymupdf.open(stream=pdf), pymupdf.open()
    page = document.new_page(width=max(595, source[0].rect.width + 100), height=842)
    prose = "The figures below cover all sites that the group operated during the year. " * 4
    page.insert_textbox((50, 60, 545, 160), prose, fontsize=11)
    place = source[0].rect + (50, 200, 50, 200)  # noqa: RUF005
    if raster:
        page.insert_image(place, stream=source[0].get_pixmap(dpi=150).tobytes("jpeg", 85))
    else:
        page.show_pdf_page(place, source)
    return document


def read_through_layout(seed: int, *, raster: bool) -> Result:
    """As ingest does it: layout finds the figure, and OCR the words of a picture."""
    sample, pdf = seeded_chart(seed)
    with tempfile.TemporaryDirectory() as folder:
        on_a_page(pdf, raster=raster).save(path := Path(folder, "chart.pdf"))
        start = time.process_time()
        blocks = read_page(path, 1)[0].blocks
    points = [point for block in blocks if block.chart for point in block.chart.points]
    return Result(seed, sample, points, time.process_time() - start, raster)


def summary(name: str, results: Iterable[Result]) -> str:
    found = list(results)
    tables = sum(bool(result.points) for result in found)
    points = sum(len(result.points) for result in found)
    right = points - sum(len(result.wrong) for result in found)
    drawn = sum(len(result.sample.truth) for result in found)
    seconds = sum(result.seconds for result in found) / max(1, len(found))
    return (
        f"{name:11} {tables}/{len(found)} charts get a table, {right}/{points} points are right"
        f" ({drawn} drawn), {seconds:.3f} CPU s a chart"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--first-seed", type=int, default=10_000)
    parser.add_argument("--through", choices=["reader", "layout", "ocr"], default="reader")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.count)
    if options.through == "reader":
        results = [read_seeded(seed) for seed in seeds]
    elif options.through == "layout":
        results = [read_through_layout(seed, raster=False) for seed in seeds]
    else:
        results = [read_through_layout(seed, raster=True) for seed in seeds]
    for name in sorted({r.sample.library for r in results} | {r.sample.form for r in results}):
        print(summary(name, (r for r in results if name in (r.sample.library, r.sample.form))))
    print(summary("all", results))
    print("seeds with a wrong point:", [result.seed for result in results if result.wrong])


if __name__ == "__main__":
    main()
