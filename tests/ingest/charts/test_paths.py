import pytest

from ingest.charts.marks import path_marks
from ingest.charts.paths import painted_paths
from ingest.layout.canvas import Canvas
from tests.ingest.pages import new_page


def marks_of(content, rotation=0):
    document, page = new_page(width=200, height=100)
    page.draw_rect(page.rect)
    document.update_stream(page.get_contents()[0], content)
    page.set_rotation(rotation)
    paths = painted_paths(Canvas(page.get_displaylist(), -rotation))
    return [mark for path in paths for mark in path_marks(path)]


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_path_has_its_paint_and_is_cut_to_its_clip(rotation):
    content = b"q 0 0 30 100 re W n 2 0 0 2 0 0 cm 1 0 0 rg 0 0 1 RG [3 1] 0 d 5 5 20 10 re B Q "
    clipped, free = marks_of(content + b"0.5 g 50 0 9 9 re f", rotation)
    assert clipped.box == pytest.approx((10, 70, 30, 90))
    assert (clipped.fill, clipped.stroke) == ((1, 0, 0), (0, 0, 1))
    assert (clipped.weight, clipped.dashes) == (2, "6 2")
    assert free.box == pytest.approx((50, 91, 59, 100))
    assert free.fill == pytest.approx((0.5, 0.5, 0.5), abs=0.01)


def test_bars_of_one_path_stay_apart_though_they_start_at_one_corner():
    marks = marks_of(b"50 10 20 10 re 50 10 -30 10 re f")
    assert [mark.box.width for mark in marks] == [20, 30]
