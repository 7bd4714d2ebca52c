import pymupdf
import pytest

from benchmarks.reading.charts import is_right, read_seeded
from benchmarks.reading.charts_designed import verdicts
from benchmarks.reading.charts_seeded import seeded_chart
from store.elements import Point
from store.geometry import WHOLE_PAGE, Box
from tests.ingest.charts.drawn import read_chart, table


def test_seeded_charts_are_read_right():
    results = [read_seeded(seed) for seed in range(60)]
    points = sum(len(result.points) for result in results)
    assert sum(bool(result.points) for result in results) >= 0.95 * len(results)
    assert sum(len(result.wrong) for result in results) <= 0.01 * points


def test_small_designed_charts_are_read_whole_with_their_own_titles_and_units():
    found = [verdict for seed in range(8) for verdict in verdicts(seed)]
    assert len(found) > 10 and set(found) == {"whole"}


def test_the_score_counts_a_wrong_name_or_value():
    sample, _ = seeded_chart(6)
    (series, category), value = next(iter(sample.truth.items()))
    assert is_right(Point(series, category, value * 1.005, WHOLE_PAGE), sample)
    assert not is_right(Point(series, category, value * 1.02, WHOLE_PAGE), sample)
    assert not is_right(Point(series, category, value * 1.005, WHOLE_PAGE, printed="x"), sample)
    assert not is_right(Point("", category, value, WHOLE_PAGE), sample)


@pytest.mark.parametrize("seed", [1, 6, 36, 124])
@pytest.mark.parametrize(("drawn", "rotate"), [(0, 0), (90, 90), (180, 180), (90, 0), (0, 270)])
def test_turned_and_cropped_pages_give_the_same_points_in_the_viewers_frame(seed, drawn, rotate):
    source = pymupdf.open(stream=seeded_chart(seed)[1])
    plain = read_chart(source[0])
    width, height = source[0].rect.br
    width, height = (height, width) if drawn % 180 else (width, height)
    window = pymupdf.Rect(70, 30, 70 + width, 30 + height)
    document = pymupdf.open()
    page = document.new_page(width=900, height=900)
    page.show_pdf_page(window, source, rotate=drawn)  # anticlockwise
    page.set_cropbox(window)
    page.set_rotation(rotate)

    chart = read_chart(document.reload_page(page))

    assert plain.points
    assert table(chart) == pytest.approx(table(plain), rel=0.002)
    for point, expected in zip(chart.points, plain.points, strict=True):
        assert point.box == pytest.approx(Box(*expected.box).turned(rotate - drawn), abs=0.004)
