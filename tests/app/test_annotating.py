import pymupdf
import pytest

from app.use_cases.annotating import Mark, write_marks
from store.geometry import Box


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_tall_highlight_does_not_bulge(tmp_path, rotation):
    with pymupdf.open() as pdf:
        pdf.new_page(width=600, height=600).set_rotation(rotation)
        pdf.save(tmp_path / "plain.pdf")
    write_marks(
        tmp_path / "plain.pdf", [Mark(1, Box(0.3, 0.1, 0.6, 0.9), "")], tmp_path / "out.pdf"
    )
    with pymupdf.open(tmp_path / "out.pdf") as pdf:
        picture = pdf[0].get_pixmap()
    inked = [x for x in range(600) for y in range(70, 530, 7) if picture.pixel(x, y)[2] < 200]
    assert (min(inked), max(inked)) == pytest.approx((180, 360), abs=5)
