"""Stacks, waterfalls, rings, mosaics and areas: charts whose parts make a whole."""

import pytest
from matplotlib.figure import Figure

from ingest.charts import panels as why
from tests.ingest.charts.drawn import (
    BLUE,
    COLOURS,
    GOLD,
    YEARS,
    Drawing,
    from_matplotlib,
    read_chart,
    table,
    units,
)

GREY = (0.85, 0.85, 0.85)


def stacks(parts, totals, heights=None):
    drawing = Drawing()
    for at, (year, values, total) in enumerate(zip(YEARS, parts, totals, strict=True)):
        inside = [str(value) for value in values]
        drawn = heights[at] if heights else values
        drawing.column(150 + 80 * at, drawn, inside=inside, over=total, name=year)
    drawing.legend(["Scope 1", "Scope 2"])
    return drawing


def test_a_stack_that_misses_its_printed_total_puts_the_chart_in_doubt():
    parts = [(50, 30), (60, 45), (40, 25)]
    assert not stacks(parts, ["80", "105", "65"]).data().doubt
    assert "60 + 45 is not 115" in stacks(parts, ["80", "115", "65"]).data().doubt


def test_stacks_drawn_by_eye_are_read_if_their_numbers_add_up():
    parts, heights = [(900, 12), (840, 31), (700, 9)], [(120, 14), (110, 24), (90, 12)]
    found = table(stacks(parts, ["912", "871", "709"], heights).read())
    assert (found["Scope 2", "2023"], found["Total", "2024"], len(found)) == (31, 709, 9)


def test_stacks_that_print_only_their_totals_give_those():
    drawing = Drawing()
    for at, (year, parts) in enumerate(zip(YEARS, [(50, 30), (60, 45), (40, 25)], strict=True)):
        drawing.column(150 + 80 * at, parts, over=str(10 * sum(parts)), name=year)
    assert table(drawing.read()) == {
        ("Total", "2022"): 800,
        ("Total", "2023"): 1050,
        ("Total", "2024"): 650,
    }


def test_the_high_end_of_a_range_takes_in_its_low_end():
    drawing = Drawing()
    drawing.axis(100, ["0", "100", "200"])
    drawing.column(150, [20], name="Travel", colours=[GREY])
    drawing.column(230, [110, 60], name="Ore")
    drawing.column(310, [30, 40], name="Coal")
    drawing.legend(["Low-end estimate", "High-end estimate"])
    found = table(drawing.read())
    assert found["High-end estimate", "Ore"] == pytest.approx(170, abs=1)
    assert found["", "Travel"] == pytest.approx(20, abs=1)


@pytest.mark.parametrize("lift", [0, 1000])  # the totals' bars are often cut short
def test_a_waterfall_gives_its_totals_and_the_way_each_step_goes(lift):
    drawing = Drawing()
    drawing.column(100, [150], over=str(150 + lift), name="2023")
    drawing.column(170, [40], over="40", name="Solar", start=110)
    drawing.column(240, [25], over="(25)", name="Boilers", start=85)
    drawing.column(310, [15], over="15", name="Growth", start=85)
    drawing.column(380, [100], over=str(100 + lift), name="2024")
    assert table(drawing.read()) == {
        ("", "2023"): 150 + lift,
        ("Decrease", "Solar"): 40,
        ("", "Boilers"): -25,
        ("Increase", "Growth"): 15,
        ("", "2024"): 100 + lift,
    }


def test_a_mosaic_gives_its_columns_and_the_shares_within_them():
    drawing = Drawing()
    drawing.title("Emissions by source (kt)", 50, 60)
    for name, left, width in [("Smelting", 50, 200), ("Mining", 250, 130), ("Freight", 380, 70)]:
        drawing.block(left, 100, left + width, 160, GOLD)
        drawing.block(left, 160, left + width, 300, BLUE if width != 130 else GREY)
        drawing.text(left + width / 2, 90, name)
        drawing.text(left + width / 2, 312, str(width * 3))
    drawing.text(150, 230, "70% - Power", colour=(1, 1, 1))
    chart = drawing.read()
    assert table(chart) == {
        ("", "Smelting"): 600,
        ("", "Mining"): 390,
        ("", "Freight"): 210,
        ("Power", "Smelting"): 70,
    }
    assert units(chart) == {"": "kt", "Power": "%"}


def test_a_ring_with_leader_lines_gives_amounts_shares_and_its_total():
    drawing = Drawing()
    rims = drawing.ring(250, 200, [50, 30, 20])
    drawing.text(250, 194, "8.0", size=14)
    drawing.text(250, 208, "Mt CO2e")
    texts = ["Diesel 4.0Mt 50%", "Power 2.4Mt 30%", "Gas 1.6Mt 20%"]
    for (x, y), text in zip(rims, texts, strict=True):
        end = 400 if x > 250 else 100
        drawing.page.draw_line((x, y), (end, y))
        drawing.text(end + (4 if x > 250 else -4), y, text, align=x < 250)
    data = drawing.data()
    found = table(data.chart)
    assert (found["", "Power"], found["Share", "Power"], found["", "Total"]) == (2.4, 30, 8)
    assert len(found) == 7 and not data.doubt


def test_a_ring_whose_legend_holds_its_numbers_in_columns():
    drawing = Drawing()
    drawing.ring(120, 200, [50, 30, 20])
    drawing.legend(["Landfill", "Recycled", "Burnt"], 220, 180, (0, 16))
    for at, (amount, share) in enumerate([("1,500", "50%"), ("900", "30%"), ("600", "20%")]):
        drawing.text(350, 180 + 16 * at, amount, size=8, align=1)
        drawing.text(400, 180 + 16 * at, share, size=8, align=1)
    found = table(drawing.read())
    assert (found["", "Recycled"], found["Share", "Burnt"], len(found)) == (900, 20, 6)


def test_shares_that_do_not_make_a_hundred_are_in_doubt():
    drawing = Drawing()
    drawing.ring(120, 200, [50, 30, 20])
    drawing.legend(["Landfill 50.9%", "Recycled 30.8%", "Burnt 20.7%"], 220, 180, (0, 16))
    data = drawing.data()
    assert table(data.chart)["", "Burnt"] == 20.7
    assert "102.4" in data.doubt


def test_a_ring_takes_in_the_large_labels_round_it(tmp_path):
    drawing = Drawing(595, 500)
    drawing.title("Rent by region", 200, 90)
    rims = drawing.ring(300, 220, [45, 35, 20])
    for (x, y), name, share in zip(rims, ["East", "West", "North"], [45, 35, 20], strict=True):
        x, y = 300 + 1.9 * (x - 300), 220 + 1.7 * (y - 220)
        drawing.text(x, y - 7, f"{share}%", size=18)
        drawing.text(x, y + 9, name)
    [figure] = [block for block in drawing.through_layout(tmp_path) if block.role == "figure"]
    assert table(figure.chart) == {("", "East"): 45, ("", "West"): 35, ("", "North"): 20}
    assert {"East", "35%", "North"} <= {word.text for word in figure.words}


def test_gauges_are_named_by_the_years_under_them():
    drawing = Drawing()
    for x, year, share in zip((110, 250, 390), YEARS, (43, 45, 61), strict=True):
        drawing.ring(x, 200, [share, 100 - share], colours=[BLUE, GREY])
        drawing.text(x, 200, f"{share}%", size=16)
        drawing.text(x, 262, year)
    assert table(drawing.read()) == {("", "2022"): 43, ("", "2023"): 45, ("", "2024"): 61}


def test_a_ring_drawn_with_a_thick_pen():
    drawing = Drawing()
    for start, sweep, colour in zip(
        [(120, 150), (120, 250), (70, 200)], (180, 90, 90), COLOURS, strict=False
    ):
        drawing.page.draw_sector(
            (120, 200), start, -sweep, color=colour, width=18, fullSector=False, closePath=False
        )
    drawing.legend(["Wind", "Solar", "Hydro"], 220, 180, (0, 16))
    assert table(drawing.read()) == pytest.approx(
        {("", "Wind"): 50, ("", "Solar"): 25, ("", "Hydro"): 25}, abs=0.2
    )


def areas(draw):
    figure = Figure()
    plot = figure.subplots()
    draw(plot, ["2020", "2030", "2040", "2050"])
    plot.legend(loc="upper center", ncols=3, bbox_to_anchor=(0.5, 1.12))
    return from_matplotlib(figure)[0]


SERIES = {"Coal": [30, 20, 10, 5], "Gas": [10, 25, 20, 15], "Wind": [5, 10, 30, 50]}


def from_the_base(plot, years):
    for count in (3, 2, 1):
        tops = [sum(column[:count]) for column in zip(*SERIES.values(), strict=True)]
        plot.fill_between(years, tops, label=list(SERIES)[count - 1])


@pytest.mark.parametrize(
    "draw",
    [from_the_base, lambda plot, years: plot.stackplot(years, SERIES.values(), labels=SERIES)],
)
def test_stacked_areas_are_as_thick_as_their_values(draw):
    found = table(read_chart(areas(draw)))
    years = ["2020", "2030", "2040", "2050"]
    expected = {(n, y): v for n, row in SERIES.items() for y, v in zip(years, row, strict=True)}
    assert found == pytest.approx(expected, abs=0.2)


def test_areas_that_hide_one_another_are_not_taken_for_stacked():
    def draw(plot, years):
        for name, values in SERIES.items():
            plot.fill_between(years, values, label=name)

    assert not table(read_chart(areas(draw)))


def test_dots_are_named_by_their_legend():
    def draw(plot, years):
        for name, values in SERIES.items():
            plot.scatter(years, values, label=name)

    chart = read_chart(areas(draw))
    assert chart.form == "dot" and table(chart)["Gas", "2030"] == pytest.approx(25, abs=0.1)


def test_bars_with_no_numbers_and_no_axis_say_why_they_give_no_data(tmp_path):
    drawing = Drawing(595, 500)
    for at, (year, height) in enumerate(zip(YEARS, (50, 90, 70), strict=True)):
        drawing.column(150 + 60 * at, [height], name=year)
    [figure] = [block for block in drawing.through_layout(tmp_path) if block.role == "figure"]
    assert (figure.chart, figure.no_data) == (None, why.NO_SCALE)
