from ingest.charts.read import chart_markdown, find_headline_numbers
from ingest.charts.titles import unit_in
from store.elements import Word
from store.geometry import Box
from tests.ingest.charts.drawn import GOLD, Canvas, table


def words(page):
    width, height = page.rect.br
    return [
        Word(text, Box(x0 / width, y0 / height, x1 / width, y1 / height), 1, 100 * block + line)
        for x0, y0, x1, y1, text, block, line, _ in page.get_text("words")
    ]


def tiles(*entries):
    canvas = Canvas()
    for at, (number, label) in enumerate(entries):
        x, y = 20 + 160 * (at % 3), 60 + 90 * (at // 3)
        canvas.block(x, y, x + 150, y + 80)
        canvas.text(x + 10, y + 28, number, size=24, align=0)
        canvas.text(x + 10, y + 58, label, align=0)
    return canvas


def test_each_tile_gives_its_number_with_its_own_label_and_box():
    canvas = tiles(("42", "sites"), ("1987", "audits"), ("64%", "recycled"), ("1,200", "trainees"))
    [(box, chart)] = find_headline_numbers(canvas.page, words(canvas.page))
    assert table(chart) == {
        ("", "sites"): 42,
        ("", "audits"): 1987,
        ("", "recycled"): 64,
        ("", "trainees"): 1200,
    }
    assert chart.points == canvas.read().points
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
    canvas = Canvas()
    for x, strip, number in [(20, "Learning", "32,566"), (200, "Youth jobs", "1,051")]:
        canvas.block(x, 60, x + 150, 150, (0.95, 0.95, 0.95))
        canvas.block(x, 60, x + 150, 78, GOLD)
        canvas.text(x + 75, 69, strip)
        canvas.text(x + 10, 105, number, size=18, align=0)
        canvas.text(x + 10, 122, "employees", align=0)
    assert table(canvas.read()) == {
        ("", "Learning – employees"): 32566,
        ("", "Youth jobs – employees"): 1051,
    }


def test_a_label_midway_between_two_numbers_goes_to_neither():
    canvas = Canvas()
    for y, text, size in [(100, "410", 24), (125, "suppliers", 9), (150, "980", 24)]:
        canvas.text(50, y, text, size=size, align=0)
    assert canvas.read() is None


def test_the_boxes_of_a_flow_chart_give_their_amounts_in_the_titles_unit():
    canvas = Canvas()
    canvas.text(20, 40, "Water flows (unit: tonnes)", align=0, font="hebo")
    for x, name, number in [(20, "Surface water", "160,090"), (200, "Reuse", "119,421")]:
        canvas.block(x, 60, x + 150, 110, GOLD)
        canvas.text(x + 75, 78, name)
        canvas.text(x + 75, 92, number)
    chart = canvas.read()
    assert table(chart) == {("", "Surface water"): 160090, ("", "Reuse"): 119421}
    assert {point.unit for point in chart.points} == {"tonnes"}


def test_a_minus_in_brackets_after_the_currency_makes_a_loss():
    canvas = Canvas()
    canvas.text(60, 80, "Operating profit", align=0)
    canvas.text(60, 102, "KRW (-)", align=0)
    canvas.text(97, 100, "14.8", size=20, align=0)
    canvas.text(140, 102, "trillion", align=0)
    [point] = canvas.read().points
    assert (point.category, point.value, point.unit) == ("Operating profit", -14.8, "KRW trillion")


def test_a_unit_with_its_multiplier_is_no_name():
    assert tiles(("10,059", "1,000tCO2e")).read() is None
    [point] = tiles(("629.7", "10,000 tonnes collected")).read().points
    assert (point.value, point.unit) == (629.7, "10,000 tonnes")
    assert unit_in("Waste (Base year: 2009, Units: 10,000 tonnes)") == "10,000 tonnes"


def test_a_raised_ending_makes_a_rank_and_is_not_its_name():
    canvas = Canvas()
    canvas.text(60, 100, "14", size=24, align=0)
    canvas.text(88, 92, "th", align=0)
    canvas.text(60, 122, "in the league", align=0)
    [point] = canvas.read().points
    assert (point.category, point.printed) == ("in the league", "14th")
