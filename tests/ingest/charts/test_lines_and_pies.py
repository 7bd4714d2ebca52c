import pytest
from matplotlib.figure import Figure

from store.geometry import WHOLE_PAGE, Box
from tests.ingest.charts.drawn import from_matplotlib, read_chart, table


def plotted(draw, box=WHOLE_PAGE):
    figure = Figure()
    draw(figure.subplots())
    return read_chart(from_matplotlib(figure)[0], box)


def test_years_between_the_ticks_are_named():
    def draw(plot):
        plot.plot(range(2010, 2021), [30 + (year * 7) % 11 for year in range(11)])
        plot.set_xticks([2010, 2015, 2020])

    found = table(plotted(draw))
    assert found == pytest.approx({("", str(2010 + at)): 30 + (at * 7) % 11 for at in range(11)})


def test_monthly_readings_are_not_passed_off_as_their_years():
    def draw(plot):
        plot.plot([2020 + month / 12 for month in range(37)], [at * 5 % 13 for at in range(37)])
        plot.set_xticks([2020, 2021, 2022, 2023])

    chart = plotted(draw)
    assert ("", "2021") not in table(chart)
    assert chart.axis[1] >= 12


def test_lines_with_no_names_give_only_the_axis():
    chart = plotted(lambda plot: plot.plot(["Jan", "Feb", "Mar"], [[1, 4], [3, 2], [2, 5]]))
    assert not chart.points
    assert chart.axis[0] == 1


def test_a_log_axis_is_measured_as_one():
    found = table(plotted(lambda plot: plot.semilogy(["Jan", "Feb", "Mar"], [20, 3000, 450])))
    assert found == pytest.approx({("", "Jan"): 20, ("", "Feb"): 3000, ("", "Mar"): 450}, rel=0.005)


def test_a_pie_may_print_amounts_in_place_of_shares():
    labels = ["Wind, 120", "Solar, 45", "Hydro, 310"]
    found = table(plotted(lambda plot: plot.pie([120, 45, 310], labels=labels)))
    assert found == {("", "Wind"): 120, ("", "Solar"): 45, ("", "Hydro"): 310}


def test_shares_that_contradict_their_slices_give_no_points():
    labels = ["Wind 60%", "Solar 30%", "Hydro 10%"]
    assert not table(plotted(lambda plot: plot.pie([20, 35, 45], labels=labels)))


def test_a_legend_that_layout_left_outside_the_box_is_found():
    def draw(plot):
        plot.pie([20, 30, 50], radius=0.8)
        plot.legend(["Wind", "Solar", "Hydro"], loc="center left", bbox_to_anchor=(1.05, 0.5))

    found = table(plotted(draw, Box(0.28, 0.2, 0.74, 0.8)))
    assert found == pytest.approx(
        {("", "Wind"): 20, ("", "Solar"): 30, ("", "Hydro"): 50}, abs=0.05
    )


def test_slices_drawn_by_eye_keep_their_printed_shares():
    labels = ["Wind 56%", "Solar 36%", "Hydro 8%"]
    found = table(plotted(lambda plot: plot.pie([59, 37, 4], labels=labels)))
    assert found == {("", "Wind"): 56, ("", "Solar"): 36, ("", "Hydro"): 8}
