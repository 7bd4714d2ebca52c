"""Every series is tied to its own axis and unit."""

import pytest

from ingest.charts import panels as why
from ingest.charts.labels import Label
from ingest.charts.scene import Scene
from ingest.charts.twins import twins
from ingest.charts.units import unit_in, whole_unit
from store.geometry import Rect
from tests.ingest.charts.drawn import BLUE, FLOOR, GOLD, YEARS, Drawing, table, units

PLACES = (150, 240, 330)


def two_axes(left="Energy (million kWh)", right="Emissions (t CO2e)"):
    drawing = Drawing()
    drawing.axis(100, ["0", "5", "10", "15", "20"], left)
    drawing.axis(385, ["0", "500", "1,000", "1,500", "2,000"], right, right=True)
    return drawing


def line(drawing, heights, labels=()):
    nodes = [(x, FLOOR - height) for x, height in zip(PLACES, heights, strict=True)]
    drawing.page.draw_polyline(nodes, color=GOLD, width=1.5, closePath=False)
    for (x, y), label in zip(nodes, labels, strict=False):
        drawing.text(x, y - 9, label, size=8)


def bars(drawing, heights, labels=("", "", "")):
    for x, year, height, label in zip(PLACES, YEARS, heights, labels, strict=True):
        drawing.column(x, [height], over=label, name=year)


@pytest.mark.parametrize("labelled", [True, False])
def test_bars_side_by_side_are_each_read_on_their_own_axis(labelled):
    drawing = two_axes()
    for x, year, energy, gas in zip(PLACES, YEARS, (8, 9, 16), (1120, 1000, 1820), strict=True):
        drawing.column(x - 15, [10 * energy], over=f"{energy}" * labelled)
        drawing.column(x + 15, [gas / 10], over=f"{gas:,}" * labelled, colours=[GOLD])
        drawing.text(x, FLOOR + 10, year, size=8)
    drawing.legend(["Energy use", "GHG emissions"])
    chart = drawing.read()
    assert table(chart)["Energy use", "2023"] == pytest.approx(9, abs=0.1)
    assert table(chart)["GHG emissions", "2023"] == pytest.approx(1000, abs=10)
    assert units(chart) == {"Energy use": "million kWh", "GHG emissions": "t CO2e"}


def test_the_series_left_over_takes_the_axis_left_over():
    drawing = two_axes("GWh", "kg per tonne")
    bars(drawing, [100, 70, 110])
    line(drawing, [155, 174, 160], ["1,550", "1,740", "1,600"])
    drawing.legend(["Consumption", "Intensity"])
    chart = drawing.read()
    assert table(chart)["Consumption", "2023"] == pytest.approx(7, abs=0.1)
    assert units(chart) == {"Consumption": "GWh", "Intensity": "kg per tonne"}


def test_a_legend_may_say_which_side_a_series_is_read_on():
    drawing = two_axes("", "")
    bars(drawing, [100, 70, 110])
    line(drawing, [150, 170, 160])
    drawing.legend(["Output (RHS)", "Sites (LHS)"])
    found = table(drawing.read())
    assert found["Output (RHS)", "2022"] == pytest.approx(1000, abs=10)
    assert found["Sites (LHS)", "2022"] == pytest.approx(15, abs=0.1)


def test_with_no_sign_of_which_axis_is_whose_nothing_is_measured():
    drawing = two_axes("", "")
    bars(drawing, [100, 70, 110])
    line(drawing, [150, 170, 160])
    drawing.legend(["Output", "Sites"])
    data = drawing.data()
    assert (table(data.chart), data.no_data) == ({}, why.TWO_AXES)


def test_a_line_over_bars_does_not_take_the_unit_of_the_title():
    drawing = Drawing()
    drawing.title("Water withdrawn (megalitres)")
    bars(drawing, [100, 70, 110], ["500", "350", "550"])
    line(drawing, [150, 190, 170], ["1.5", "1.9", "1.7"])
    drawing.legend(["Withdrawal", "Intensity"])
    assert units(drawing.read()) == {"Withdrawal": "megalitres", "Intensity": ""}


def test_labels_in_another_unit_than_their_axis_are_in_doubt():
    drawing = Drawing()
    drawing.axis(100, ["0", "5", "10", "15", "20"], "Waste (thousand tonnes)")
    bars(drawing, [101, 74, 118], ["10,120", "7,430", "11,810"])
    data = drawing.data()
    assert table(data.chart)["", "2023"] == 7430 and units(data.chart) == {"": ""}
    assert "not on the scale of its axis" in data.doubt


def test_a_change_printed_over_a_bar_is_not_its_value():
    drawing = Drawing()
    drawing.axis(100, ["0", "5", "10", "15", "20"], "Waste (kt)")
    bars(drawing, [100, 70, 140], ["", "-30%", "+100%"])
    chart = drawing.read()
    assert table(chart)["", "2023"] == pytest.approx(7, abs=0.1) and units(chart) == {"": "kt"}


@pytest.mark.parametrize("heights", [(150, 140, 130), (60, 55, 50)])
def test_twin_charts_part_under_their_own_titles(tmp_path, heights):
    drawing = Drawing(595, 500)
    for left, title, times in [(70, "Total water (ML)", 10), (290, "Like-for-like water (ML)", 6)]:
        drawing.title(title, left, 125)
        for at, (year, height) in enumerate(zip(YEARS, heights, strict=True)):
            label = str(height * times)
            drawing.column(left + 20 + 70 * at, [height * times / 10], over=label, name=year)
    charts = [block.chart for block in drawing.through_layout(tmp_path) if block.chart]
    assert {chart.title: table(chart)["", "2022"] for chart in charts} == {
        "Total water (ML)": heights[0] * 10,
        "Like-for-like water (ML)": heights[0] * 6,
    }


def test_two_titles_over_a_figure_do_not_part_it():
    def label(text, top, size=8):
        return Label(text, Rect(100, top, 300, top + size), size, (0, 0, 0))

    above = [label("First heading", 40, 12), label("Second heading", 70, 12)]
    inside = [label("12", 110), label("14", 150)]
    assert twins(Scene(Rect(100, 100, 300, 170), inside, [], above)) == []


@pytest.mark.parametrize("font", ["hebo", "helv"])
def test_plots_under_one_title_stay_one_chart(font):
    drawing = Drawing()
    drawing.text(60, 120, "Water withdrawn (ML)", size=11 if font == "hebo" else 9, font=font)
    for left, name in [(70, "North site"), (290, "South site")]:
        drawing.text(left + 50, 150, name, font="hebo")
        for at, (year, value) in enumerate(zip(YEARS, (90, 120, left / 5), strict=True)):
            drawing.column(left + 50 * at, [value], over=f"{value:g}", name=year, colours=[BLUE])
    chart = drawing.read()
    assert {p.unit for p in chart.points} == {"ML"} and len(chart.points) == 6


@pytest.mark.parametrize(
    ("title", "unit"),
    [
        ("Plan (Mt CO2e, equity basis)", "Mt CO2e"),
        ("Millions of tonnes CO2-e", "Millions of tonnes CO2-e"),
        ("Revenue, € million", "€ million"),
        ("Emissions in kt", "kt"),
        ("Emissions (t CO2e) and intensity (kg/m2)", ""),
        ("Tonnes of waste by region", "Tonnes"),
        ("Euro area sales", ""),
        ("Years of service", ""),
        ("Sites with 500 tonnes or more", ""),
    ],
)
def test_the_unit_that_a_title_states(title, unit):
    assert unit_in(title) == unit


@pytest.mark.parametrize(
    ("printed", "stated", "unit"),
    [
        ("$", "millions", "$ millions"),
        ("thousand", "tonnes", "thousand tonnes"),
        ("million", "million tonnes", "million tonnes"),
        ("%", "tonnes", "%"),
    ],
)
def test_a_label_and_a_title_may_each_give_half_of_the_unit(printed, stated, unit):
    assert whole_unit(printed, stated) == unit


def test_a_figure_that_gives_no_data_is_not_cut_up():
    drawing = Drawing()
    for left, title in [(70, "First stage"), (290, "Second stage")]:
        drawing.title(title, left, 125)
        for at, (year, height) in enumerate(zip(YEARS, (50, 90, 70), strict=True)):
            drawing.column(left + 20 + 50 * at, [height], name=year)
    assert drawing.data().no_data == why.NO_SCALE
