"""Charts that are pasted in as pictures, whose words OCR must read."""

import pytest

from ingest.charts.amounts import mark_of
from ingest.charts.bar_shapes import find_lanes
from ingest.charts.labels import Label
from ingest.charts.marks import block
from ingest.page import read_page
from store.geometry import Rect
from tests.ingest.charts.drawn import BLUE, FLOOR, Drawing, table
from tests.ingest.pages import new_page


def pasted(drawing, folder):
    """The figure on a slide that has nothing else but a short title."""
    document, page = new_page(width=960, height=540)
    page.insert_text((30, 40), "Results of the survey", fontsize=16)
    page.insert_image((20, 60, 520, 460), stream=drawing.page.get_pixmap(dpi=200).tobytes("png"))
    document.save(folder / "slide.pdf")
    (figure,) = [b for b in read_page(folder / "slide.pdf", 1)[0].blocks if b.role == "figure"]
    return figure


def test_the_end_of_a_bar_is_not_read_as_a_digit(tmp_path):
    drawing, shares = Drawing(), {"Theft": 79, "Fraud": 61, "Outage": 39, "Flood": 25, "Fire": 18}
    for at, (name, share) in enumerate(shares.items()):
        y, end = 100 + 30 * at, 150 + 3 * share
        drawing.text(140, y, name, size=11, align=1)
        drawing.page.draw_rect((150, y - 5, end, y + 5), color=(0, 0, 0), fill=(0.4, 0.4, 0.6))
        drawing.text(end + 2.5, y, f"{share}%", size=12, align=0, font="hebo")
    figure = pasted(drawing, tmp_path)
    assert {w.text for w in figure.words if "%" in w.text} == {f"{n}%" for n in shares.values()}
    assert table(figure.chart) == {("", name): share for name, share in shares.items()}


def test_small_names_that_repeat_take_the_heading_under_their_group(tmp_path):
    drawing, wanted = Drawing(), {}
    drawing.title("Steel output (Mt)")
    drawing.axis(60, ["0", "50", "100", "150", "200"])
    for group, region in enumerate(("Europe", "India")):
        drawing.text(155 + 180 * group, FLOOR + 65, region, size=8)
        for at, case in enumerate(("Central", "Lower", "Deep")):
            x, value = 100 + 180 * group + 45 * at, 180 - 40 * at - 55 * group
            drawing.column(x, [value])
            for line, text in enumerate(("2050", case, "case")):
                drawing.text(x, FLOOR + 6 + 6.5 * line, text, size=5.5)
            wanted["", f"{region}: 2050 {case} case"] = value
    assert table(pasted(drawing, tmp_path).chart) == pytest.approx(wanted, abs=3)


def test_numbers_that_ocr_cut_short_leave_the_others_their_thousands():
    texts = ["38,646", "37,256", "29,479", "13,85", "5,78"]
    assert mark_of(Label(text, Rect(0, 0, 20, 8), 8) for text in texts) == ""


def test_a_bar_that_a_grid_line_cuts_is_one_bar():
    boxes = [Rect(90, 10, 236, 24), Rect(237, 10, 283, 24), Rect(90, 40, 200, 54)]
    (lane,) = find_lanes([block(box, BLUE) for box in boxes], True, [], traced=True)
    assert [bar.span.x1 for bar in lane.bars] == [283, 200] and not lane.stacked
