"""Figures are whole, captioned, and apart from the prose round them."""

import pymupdf
import pytest

from tests.ingest.pages import PROSE, box_of, holding, new_page, of_kind, paragraph, read

PARTS = ["Water use by site", "Megalitres", "Lund", "Pune", "Recycled", "Source: site meters."]


def chart_page(font="helv", size=9):
    document, page = new_page()
    paragraph(page, 60)

    def label(x, y, text, **options):
        page.insert_text((x, y), text, fontname=font, fontsize=size, **options)

    page.insert_text((150, 215), PARTS[0], fontname="hebo", fontsize=size + 2)
    label(118, 350, "Megalitres", rotate=90)
    page.draw_polyline([(150, 235), (150, 400), (400, 400)], closePath=False)
    for value in range(0, 200, 50):
        label(128, 403 - value, str(value))
    for at, (site, value) in enumerate([("Lund", 120), ("Graz", 75), ("Cork", 140), ("Pune", 52)]):
        x = 170 + 58 * at
        page.draw_rect((x, 400 - value, x + 34, 400), color=None, fill=(0.2, 0.4, 0.7))
        label(x + 8, 396 - value, str(value))
        label(x + 5, 414, site)
    page.draw_rect((415, 290, 424, 299), color=None, fill=(0.2, 0.4, 0.7))
    label(428, 298, "Recycled")
    label(150, 434, PARTS[-1])
    page.insert_text((150, 460), "Figure 3. Recycled water in 2024", fontsize=10)
    paragraph(page, 500)
    return document, page


@pytest.mark.parametrize(
    ("font", "size", "rotation"), [("helv", 9, 0), ("tiro", 8, 90), ("cour", 10, 0)]
)
def test_a_chart_is_one_figure_with_all_its_parts(tmp_path, font, size, rotation):
    document, page = chart_page(font, size)
    page.set_rotation(rotation)
    elements = read(document, tmp_path)[1]
    assert [element.kind for element in elements] == ["text", "figure", "text"]
    figure = elements[1]
    box = figure.locations[0].box
    assert all(box.holds_centre_of(box_of(page, part)) for part in PARTS if part != "Recycled")
    assert all(part in figure.markdown for part in PARTS)
    assert figure.caption.startswith("Figure 3. Recycled water in 2024")
    assert "restarting the pump" in figure.neighbours
    assert ("Cork", 140) in [(point.category, point.value) for point in figure.chart.points]


def test_a_fault_in_chart_reading_costs_only_the_data(tmp_path, monkeypatch):
    monkeypatch.setattr("ingest.charts.page.read_figure", lambda *_: 1 / 0)
    (figure,) = of_kind(read(chart_page()[0], tmp_path)[1], "figure")
    assert figure.chart is None and "Cork" in figure.markdown


def test_rules_and_panels_are_no_figures_and_icons_stay_with_their_text(tmp_path):
    document, page = new_page()
    page.draw_line((60, 50), (535, 50))
    page.draw_rect((50, 90, 545, 160), fill=(0.9, 0.95, 1), radius=0.1)
    paragraph(page, 100)
    page.draw_polyline([(60, 424), (72, 402), (84, 424)], fill=(1, 0.8, 0), closePath=True)
    paragraph(
        page,
        400,
        "Hot surface. Wait for ten minutes before you open the cover of the boiler.",
        left=92,
    )
    elements = read(document, tmp_path)[1]
    assert not of_kind(elements, "figure")
    assert holding(elements, "Hot surface").has_icons and not holding(elements, PROSE).has_icons


def test_a_logo_on_a_rule_makes_no_figure_as_wide_as_the_page(tmp_path):
    document, page = new_page()
    page.draw_circle((515, 40), 15, fill=(0.1, 0.3, 0.6))
    page.draw_rect((60, 56, 535, 57), color=None, fill=(0, 0, 0))
    paragraph(page, 200)
    (logo,) = of_kind(read(document, tmp_path)[1], "figure")
    assert logo.locations[0].box.width < 0.08


def test_charts_side_by_side_part_under_their_captions(sample_pdf, tmp_path):
    document = pymupdf.open(sample_pdf)
    document.select([2])
    figures = of_kind(read(document, tmp_path)[1], "figure")
    assert [(f.caption[:8], f.chart.form) for f in figures] == [
        ("Figure 2", "pie"),
        ("Figure 3", "line"),
        ("Figure 4", "bar"),
    ]
