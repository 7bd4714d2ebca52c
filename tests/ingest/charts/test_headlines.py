from benchmarks.reading.charts import read_figure
from ingest.charts.markdown import chart_markdown
from ingest.charts.units import unit_in
from store.geometry import Box
from tests.ingest.charts.drawn import GOLD, Drawing, table


def tiles(*entries):
    drawing = Drawing()
    for at, (number, label) in enumerate(entries):
        x, y = 20 + 160 * (at % 3), 60 + 90 * (at // 3)
        drawing.block(x, y, x + 150, y + 80)
        drawing.text(x + 10, y + 28, number, size=24, align=0)
        drawing.text(x + 10, y + 58, label, align=0)
    return drawing


def test_each_tile_gives_its_number_with_its_own_label_and_box(tmp_path):
    drawing = tiles(("42", "sites"), ("1987", "audits"), ("64%", "recycled"), ("1,200", "trainees"))
    [figure] = [block for block in drawing.through_layout(tmp_path) if block.chart]
    box, chart = figure.box, figure.chart
    assert table(chart) == {
        ("", "sites"): 42,
        ("", "audits"): 1987,
        ("", "recycled"): 64,
        ("", "trainees"): 1200,
    }
    assert chart.points == drawing.read().points
    assert Box(180 / 500, 60 / 400, 330 / 500, 140 / 400).holds_centre_of(chart.points[1].box)
    assert all(box.holds_centre_of(point.box) for point in chart.points)
    assert "| recycled | 64% |" in chart_markdown(chart)


def test_a_scale_or_unit_that_opens_the_label_belongs_to_the_number():
    chart = tiles(("3.5", "million people served"), ("Over 500", "MWh produced")).read()
    assert [(p.value, p.unit, p.printed) for p in chart.points] == [
        (3.5, "million", "3.5 million"),
        (500, "MWh", "Over 500 MWh"),
    ]


def test_numbered_steps_and_the_years_of_a_timeline_are_not_data():
    assert tiles(("1", "Plan it"), ("2", "Build it"), ("3", "Check it")).read() is None
    assert tiles(("1998", "Founded"), ("2010", "Listed"), ("2021", "Merged")).read() is None


def test_a_strip_over_each_tile_tells_equal_labels_apart():
    drawing = Drawing()
    for x, strip, number in [(20, "Learning", "32,566"), (200, "Youth jobs", "1,051")]:
        drawing.block(x, 60, x + 150, 150, (0.95, 0.95, 0.95))
        drawing.block(x, 60, x + 150, 78, GOLD)
        drawing.text(x + 75, 69, strip)
        drawing.text(x + 10, 105, number, size=18, align=0)
        drawing.text(x + 10, 122, "employees", align=0)
    assert table(drawing.read()) == {
        ("", "Learning – employees"): 32566,
        ("", "Youth jobs – employees"): 1051,
    }


def test_a_label_midway_between_two_numbers_goes_to_neither():
    drawing = Drawing()
    for y, text, size in [(100, "410", 24), (125, "suppliers", 9), (150, "980", 24)]:
        drawing.text(50, y, text, size=size, align=0)
    assert drawing.read() is None


def test_the_boxes_of_a_flow_chart_give_their_amounts_in_the_titles_unit():
    drawing = Drawing()
    drawing.text(20, 40, "Water flows (unit: tonnes)", align=0, font="hebo")
    for x, name, number in [(20, "Surface water", "160,090"), (200, "Reuse", "119,421")]:
        drawing.block(x, 60, x + 150, 110, GOLD)
        drawing.text(x + 75, 78, name)
        drawing.text(x + 75, 92, number)
    chart = drawing.read()
    assert table(chart) == {("", "Surface water"): 160090, ("", "Reuse"): 119421}
    assert {point.unit for point in chart.points} == {"tonnes"}


def test_a_minus_in_brackets_after_the_currency_makes_a_loss():
    drawing = Drawing()
    drawing.text(60, 80, "Operating profit", align=0)
    drawing.text(60, 102, "KRW (-)", align=0)
    drawing.text(97, 100, "14.8", size=20, align=0)
    drawing.text(140, 102, "trillion", align=0)
    [point] = drawing.read().points
    assert (point.category, point.value, point.unit) == ("Operating profit", -14.8, "KRW trillion")


def test_a_unit_with_its_multiplier_is_no_name():
    assert tiles(("10,059", "1,000tCO2e")).read() is None
    [point] = tiles(("629.7", "10,000 tonnes collected")).read().points
    assert (point.value, point.unit) == (629.7, "10,000 tonnes")
    assert unit_in("Waste (Base year: 2009, Units: 10,000 tonnes)") == "10,000 tonnes"


def test_a_raised_ending_makes_a_rank_and_is_not_its_name():
    drawing = Drawing()
    drawing.text(60, 100, "14", size=24, align=0)
    drawing.text(88, 92, "th", align=0)
    drawing.text(60, 122, "in the league", align=0)
    [point] = drawing.read().points
    assert (point.category, point.printed) == ("in the league", "14th")


def test_last_years_value_under_a_tile_is_a_point_of_its_own():
    drawing = Drawing()
    drawing.text(60, 80, "Capital spend in 2024", align=0)
    drawing.text(60, 100, "$130m", size=24, align=0)
    drawing.text(60, 120, "2023: $128m", align=0)
    drawing.text(112.6, 117, "3", size=5, align=0)  # a footnote, and no cubic metres
    assert table(drawing.read()) == {
        ("", "Capital spend in 2024"): 130,
        ("", "Capital spend – 2023"): 128,
    }


def test_a_comparison_does_not_lend_a_tile_its_year():
    [point] = tiles(("4.8Mt", "CO2e Scope 1 (7% down from 2022)")).read().points
    assert (point.category, point.unit) == ("Scope 1", "Mt CO2e")


def test_a_quantity_may_open_a_phrase_in_large_type():
    [point] = tiles(("64% less", "waste sent to landfill")).read().points
    assert (point.value, point.category) == (64, "less – waste sent to landfill")


def test_captions_on_a_map_give_their_amounts():
    drawing = Drawing()
    for x, y, name, amount in [
        (60, 80, "Chile", 0.5),
        (300, 120, "Ghana", 1.8),
        (150, 250, "Peru", 3),
    ]:
        drawing.text(x, y, name, align=0, font="hebo")
        drawing.text(x + 8, y + 11, f"Water: {amount} ML", align=0)
    assert table(drawing.read())["", "Ghana Water"] == 1.8


def test_a_headline_beside_a_plot_is_read_too():
    drawing = Drawing()
    drawing.text(60, 100, "20,577", size=24, align=0)
    drawing.text(60, 120, "cases received", align=0)
    for x, year, value in [(250, "2022", 60), (310, "2023", 90), (370, "2024", 45)]:
        drawing.column(x, [value], over=str(value), name=year)
    plot, tile = (table(data.chart) for data in read_figure(drawing.page))
    assert (len(plot), tile) == (3, {("", "cases received"): 20577})
