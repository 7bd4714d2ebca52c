import io

import numpy as np
import pytest
from matplotlib.figure import Figure

from benchmarks.reading.charts import on_a_page
from ingest import ocr
from ingest.page import read_page
from store.geometry import Rect
from tests.ingest.charts.drawn import table


def stacked(plot):
    years = ["2022", "2023", "2024"]
    for name, values, bottom in [
        ("Direct", [310, 255, 420], 0),
        ("Bought", [180, 340, 205], [310, 255, 420]),
    ]:
        bars = plot.bar(years, values, bottom=bottom, label=name, alpha=0.5)
        plot.bar_label(bars, label_type="center")
    plot.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return {("Direct", "2023"): 255, ("Bought", "2024"): 205}, 6


def pie(plot):
    colours = ["gold", "skyblue", "salmon"]
    plot.pie([22, 31, 47], labels=["Wind", "Solar", "Hydro"], autopct="%.0f%%", colors=colours)
    return {("", "Wind"): 22, ("", "Hydro"): 47}, 3


@pytest.mark.parametrize("raster", [False, True])
@pytest.mark.parametrize(("draw", "unit"), [(stacked, "GWh"), (pie, "%")])
def test_a_chart_in_a_report_is_read_with_its_title_and_unit(tmp_path, draw, unit, raster):
    figure = Figure(figsize=(6, 4), layout="constrained")
    plot = figure.subplots()
    some, count = draw(plot)
    plot.set_title("Energy use (GWh)")
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    on_a_page(pdf.getvalue(), raster=raster).save(tmp_path / "report.pdf")

    [chart] = [b.chart for b in read_page(tmp_path / "report.pdf", 1)[0].blocks if b.chart]

    assert some.items() <= table(chart).items() and len(chart.points) == count
    assert chart.title == "Energy use (GWh)"
    assert {point.unit for point in chart.points} == {unit}


@pytest.mark.parametrize("form", ["bar", "plot"])
def test_raster_bars_and_lines_are_measured_against_their_axis(tmp_path, form):
    figure = Figure(figsize=(6, 4), layout="constrained")
    plot = figure.subplots()
    values = {"2021": 310, "2022": 255, "2023": 420, "2024": 380}
    getattr(plot, form)(list(values), list(values.values()))
    plot.set(title="Energy use (GWh)", ylim=(0, 500))
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    on_a_page(pdf.getvalue(), raster=True).save(tmp_path / "report.pdf")

    [chart] = [b.chart for b in read_page(tmp_path / "report.pdf", 1)[0].blocks if b.chart]

    assert table(chart) == pytest.approx({("", y): v for y, v in values.items()}, abs=6)
    assert all(point.measured and point.unit == "GWh" for point in chart.points)


@pytest.mark.parametrize(("height", "is_dash"), [(11, True), (17, False)])
def test_a_short_minus_is_told_from_a_full_stop_by_its_height(height, is_dash):
    image = np.full((24, 50, 3), 255, np.uint8)
    image[4:19, 12:40] = 0  # the digits
    image[height : height + 2, 5:8] = 0
    image[6:17, 14:38] = 255
    assert ocr._opens_with_a_dash(image, Rect(2, 1, 44, 22)) == is_dash
