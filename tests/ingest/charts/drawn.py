"""Charts drawn by hand on a PDF page, as spreadsheets and designers draw them."""

import io

import pymupdf

from benchmarks.reading.charts import read_figure
from ingest.page import read_page
from store.geometry import WHOLE_PAGE

BLUE, GOLD, GREEN, RED = (0.1, 0.3, 0.6), (0.8, 0.6, 0.1), (0.3, 0.6, 0.3), (0.8, 0.2, 0.2)


class Drawing:
    def __init__(self, width=500, height=400):
        self.document = pymupdf.open()
        self.page = self.document.new_page(width=width, height=height)

    def text(self, x, y, text, *, size=9, align=0.5, font="helv", colour=(0, 0, 0)):
        """`y` is the middle of the line; `align` is 0 for left, 1 for right."""
        left = x - align * pymupdf.get_text_length(text, font, size)
        self.page.insert_text(
            (left, y + 0.35 * size), text, fontsize=size, fontname=font, color=colour
        )

    def block(self, x0, y0, x1, y1, colour=BLUE):
        self.page.draw_rect((x0, y0, x1, y1), color=None, fill=colour)

    def row(self, y, name, values, *, left=150, colours=(BLUE, GOLD, GREEN), printed=None):
        """A flat stack at two points to the unit, with its name on the left."""
        self.text(140, y, name, align=1)
        for value, colour, label in zip(values, colours, printed or values, strict=False):
            self.block(left, y - 7, left + 2 * value, y + 7, colour)
            self.text(left + value, y, str(label))
            left += 2 * value

    def through_layout(self, folder):
        self.document.save(folder / "drawn.pdf")
        return read_page(folder / "drawn.pdf", 1)[0].blocks

    def read(self):
        return read_chart(self.page)


def read_chart(page, box=WHOLE_PAGE):
    found = read_figure(page, box)
    assert len(found) <= 1
    return found[0].chart if found else None


def table(chart):
    return {(p.series, p.category): p.value for p in chart.points} if chart else {}


def from_matplotlib(figure):
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    return pymupdf.open(stream=pdf.getvalue())
