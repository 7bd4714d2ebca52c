import random

import pytest
from matplotlib.figure import Figure

from ingest.charts.markdown import chart_markdown
from tests.ingest.charts.drawn import (
    BLUE,
    GOLD,
    GREEN,
    RED,
    Drawing,
    from_matplotlib,
    read_chart,
    table,
)


def survey():
    drawing = Drawing()
    drawing.text(60, 30, "Views of the merger", align=0, font="hebo", size=11)
    drawing.text(60, 46, "% who say it is", align=0, font="tiit")
    drawing.text(215, 70, "Very")
    drawing.text(215, 80, "good")
    drawing.text(285, 80, "Bad")
    drawing.row(100, "Total", [40, 35], left=170)
    drawing.row(125, "Men", [55, 20], left=140 + 2)
    return drawing


def test_headers_over_stacks_name_the_series_and_the_subtitle_gives_the_unit():
    chart = survey().read()
    assert table(chart) == {
        ("Very good", "Total"): 40,
        ("Bad", "Total"): 35,
        ("Very good", "Men"): 55,
        ("Bad", "Men"): 20,
    }
    assert chart.title == "Views of the merger – % who say it is"
    assert {point.unit for point in chart.points} == {"%"}


def test_stacks_with_no_names_for_their_series_give_no_points():
    drawing = Drawing()
    drawing.row(100, "Total", [40, 35])
    drawing.row(125, "Men", [55, 20])
    assert not table(drawing.read())


def test_labels_that_contradict_their_bars_give_no_points():
    drawing = Drawing()
    for y, name, length, label in [
        (100, "Oslo", 80, 12),
        (125, "Rome", 30, 70),
        (150, "Bern", 50, 41),
    ]:
        drawing.row(y, name, [length], printed=[label])
    assert not table(drawing.read())


def test_repeated_rows_take_the_heading_of_their_group():
    drawing = Drawing()
    for top, heading, values in [(80, "Europe", (40, 25)), (150, "Asia", (61, 33))]:
        drawing.text(60, top, heading, align=0, font="hebo")
        drawing.row(top + 18, "Women", values[:1])
        drawing.row(top + 38, "Men", values[1:])
    assert table(drawing.read()) == {
        ("", "Europe: Women"): 40,
        ("", "Europe: Men"): 25,
        ("", "Asia: Women"): 61,
        ("", "Asia: Men"): 33,
    }


def test_columns_of_bars_share_their_rows_and_take_their_own_headers():
    drawing = Drawing()
    for left, header, values in [(150, "Owners", (40, 25, 30)), (300, "Renters", (12, 50, 44))]:
        drawing.text(left, 80, header, align=0, font="hebo")
        for y, value in zip((100, 120, 140), values, strict=True):
            drawing.block(left, y - 7, left + 2 * value, y + 7)
            drawing.text(left + 2 * value + 3, y, str(value), align=0)
    for y, name in zip((100, 120, 140), ("North", "South", "West"), strict=True):
        drawing.text(140, y, name, align=1)
    found = table(drawing.read())
    assert (len(found), found["Owners", "South"], found["Renters", "West"]) == (6, 25, 44)


def test_a_name_on_top_of_its_bar_and_a_track_behind_it():
    drawing = Drawing()
    for y, name, share in [(100, "Recycled paper", 72), (140, "Recycled steel", 31)]:
        drawing.text(50, y - 14, name, align=0)
        drawing.block(50, y - 6, 350, y + 6, (0.9, 0.9, 0.9))
        drawing.block(50, y - 6, 50 + 3 * share, y + 6, GREEN)
        drawing.text(55 + 3 * share, y, f"{share}%", align=0)
    assert table(drawing.read()) == {("", "Recycled paper"): 72, ("", "Recycled steel"): 31}


def test_decimal_commas_and_footnote_marks_are_not_digits():
    drawing = Drawing()
    drawing.row(100, "2022", [41.5], printed=["41,5"])
    drawing.row(125, "2023", [62.25], printed=["62,25"])
    drawing.text(223.6, 122, "1)", size=5, align=0)
    assert table(drawing.read()) == {("", "2022"): 41.5, ("", "2023"): 62.25}


def test_a_table_with_coloured_cells_is_no_chart():
    drawing = Drawing()
    for y, name, colour in [(100, "Oslo", BLUE), (125, "Rome", GOLD), (150, "Bern", RED)]:
        drawing.row(y, name, [40], colours=[colour], printed=[y // 3])
    assert drawing.read() is None


def bars(values, **options):
    figure = Figure()
    plot = figure.subplots()
    plot.bar(["North", "South", "West"], values, **options)
    return figure, plot


def read(figure):
    return read_chart(from_matplotlib(figure)[0])


def test_an_axis_that_starts_above_zero_and_a_bar_that_runs_off_it():
    figure, plot = bars([84, 91, 140])
    plot.set_ylim(80, 100)
    chart = read(figure)
    assert table(chart) == {("", "North"): 84, ("", "South"): 91}
    assert all(point.measured for point in chart.points)
    assert "| North | ≈84 |" in chart_markdown(chart)


def test_the_multiplier_at_the_end_of_an_axis_is_applied():
    found = table(read(bars([2.5e7, 4e7, 1.2e7])[0]))
    assert found == {("", "North"): 2.5e7, ("", "South"): 4e7, ("", "West"): 1.2e7}


def test_nothing_is_measured_between_two_axes_but_their_range_is_kept():
    figure, plot = bars([200, 400, 300])
    plot.twinx().plot([0, 1, 2], [1.5, 2.5, 2.0], color="red")
    chart = read(figure)
    assert not chart.points
    assert chart.axis[0] == 0 and 400 <= chart.axis[1] < 450


def test_bars_that_float_anywhere_are_not_measured():
    assert not table(read(bars([50, 20, 30], bottom=[0, 40, 15])[0]))


def test_series_told_apart_only_by_outline_give_no_points():
    figure, plot = bars([5, 7, 6], color="grey", label="Plan")
    plot.bar(
        range(3), [2, 3, 1], bottom=[5, 7, 6], facecolor="grey", edgecolor="red", label="Extra"
    )
    plot.legend()
    assert not table(read(figure))


def test_a_total_over_a_stack_is_a_series_of_its_own():
    figure, plot = bars([50, 70, 60], label="Direct")
    top = plot.bar(range(3), [20, 30, 15], bottom=[50, 70, 60], label="Indirect")
    plot.bar_label(top, ["70", "100", "75"])
    plot.legend()
    found = table(read(figure))
    assert (found["Total", "South"], found["Indirect", "South"]) == (100, 30)


@pytest.mark.parametrize("count", [300, 30_000])
def test_a_drawing_of_many_shapes_gives_no_points(count):
    rng, drawing = random.Random(count), Drawing()
    shapes = (
        f"{rng.random():.2f} 0 0 rg {rng.uniform(0, 480):.1f} {rng.uniform(0, 380):.1f} "
        f"{rng.uniform(1, 30):.1f} 8 re f"
        for _ in range(count)
    )
    for at in range(40):
        drawing.text(rng.uniform(0, 480), rng.uniform(0, 380), rng.choice([str(at), "Valve"]))
    drawing.document.update_stream(drawing.page.get_contents()[0], "\n".join(shapes).encode())
    assert not table(drawing.read())


def test_a_name_of_several_lines_belongs_to_its_whole_group():
    drawing = Drawing()
    for x, name, colour in [(150, "Women", BLUE), (220, "Men", GOLD)]:
        drawing.block(x, 37, x + 6, 43, colour)
        drawing.text(x + 9, 40, name, align=0)
    for y, lines, values in [
        (100, ["Took a course", "during the year"], (40, 55)),
        (160, ["Moved to a new", "role or site"], (20, 30)),
    ]:
        for at, (line, value, colour) in enumerate(zip(lines, values, [BLUE, GOLD], strict=True)):
            drawing.text(140, y + 2 + 11 * at, line, align=1)
            drawing.block(150, y - 7 + 14 * at, 150 + 2 * value, y + 7 + 14 * at, colour)
            drawing.text(160 + 2 * value, y + 14 * at, str(value))
    found = table(drawing.read())
    assert found["Men", "Took a course during the year"] == 55
    assert found["Women", "Moved to a new role or site"] == 20


def test_a_name_that_was_covered_by_another_is_not_read():
    drawing = Drawing()
    for y, name, value in [(100, "North", 40), (120, "Sou", 25), (140, "West", 60)]:
        drawing.row(y, name, [value])
    drawing.block(100, 113, 145, 127, (1, 1, 1))
    drawing.text(140, 120, "South", align=1)
    assert table(drawing.read()) == {("", "North"): 40, ("", "South"): 25, ("", "West"): 60}


def test_a_table_that_would_leave_most_of_the_numbers_out_is_not_given():
    drawing = Drawing()
    drawing.row(100, "North", [40])
    drawing.row(120, "South", [25])
    assert len(table(drawing.read())) == 2
    drawing = Drawing()
    drawing.row(100, "North", [40])
    drawing.row(120, "South", [25])
    for at in range(20):
        drawing.text(40 + 22 * at, 250 + at * 37 % 100, str(11 + at * 29 % 83))
    assert not table(drawing.read())


def test_the_name_of_a_category_with_no_bar_does_not_spoil_its_neighbours():
    drawing = Drawing()
    for at, (name, value) in enumerate(
        {"Wind": 40, "Sun": 25, "Oil": 0, "Gas": 60, "Coal": 9}.items()
    ):
        x = 100 + 40 * at
        if value:
            drawing.block(x - 14, 300 - 2 * value, x + 14, 300)
            drawing.text(x, 292 - 2 * value, str(value))
        drawing.text(x, 310, name)
    assert table(drawing.read()) == {
        ("", "Wind"): 40,
        ("", "Sun"): 25,
        ("", "Gas"): 60,
        ("", "Coal"): 9,
    }


def test_names_that_stand_in_their_bars():
    drawing = Drawing()
    for at, (name, value) in enumerate({"Safety": 85, "Pay": 62, "Training": 44}.items()):
        y = 100 + 25 * at
        drawing.block(50, y - 9, 50 + 4 * value, y + 9, GOLD)
        drawing.text(55, y, name, align=0)
        drawing.text(55 + 4 * value, y, f"{value}%", align=0)
    assert table(drawing.read()) == {("", "Safety"): 85, ("", "Pay"): 62, ("", "Training"): 44}


def test_hatched_bars_are_bars():
    drawing = Drawing()
    stripes = ""
    for at, (year, value) in enumerate({"2022": 60, "2023": 90, "2024": 45}.items()):
        x = 100 + 60 * at
        drawing.text(x + 15, 310, year)
        drawing.text(x + 15, 292 - value, str(value))
        lines = "".join(f"{x} {y} m {x + 30} {y + 30} l S " for y in range(70, 200, 4))
        stripes += f"q {x} 100 30 {value} re W n 0.5 G {lines} Q "
    contents = drawing.page.get_contents()[0]
    drawing.document.update_stream(
        contents, stripes.encode() + drawing.document.xref_stream(contents)
    )
    assert table(drawing.read()) == {("", "2022"): 60, ("", "2023"): 90, ("", "2024"): 45}
