"""Charts drawn by hand on a PDF page, as spreadsheets and designers draw them."""

import io
import math

import pymupdf

from benchmarks.reading.charts import read_figure
from benchmarks.reading.charts_designed import draw_slice
from ingest.page import read_page
from store.geometry import WHOLE_PAGE

BLUE, GOLD, GREEN, RED = (0.1, 0.3, 0.6), (0.8, 0.6, 0.1), (0.3, 0.6, 0.3), (0.8, 0.2, 0.2)
COLOURS = (BLUE, GOLD, GREEN, RED)
YEARS = ("2022", "2023", "2024")
FLOOR = 300  # where upright bars stand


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

    def title(self, text, x=60, y=60):
        self.text(x, y, text, size=11, align=0, font="hebo")

    def block(self, x0, y0, x1, y1, colour=BLUE):
        self.page.draw_rect((x0, y0, x1, y1), color=None, fill=colour)

    def row(self, y, name, values, *, left=150, colours=(BLUE, GOLD, GREEN), printed=None):
        """A flat stack at two points to the unit, with its name on the left."""
        self.text(140, y, name, align=1)
        for value, colour, label in zip(values, colours, printed or values, strict=False):
            self.block(left, y - 7, left + 2 * value, y + 7, colour)
            self.text(left + value, y, str(label))
            left += 2 * value

    def column(self, x, heights, *, inside=(), over="", name="", start=0, colours=COLOURS):
        """An upright stack, 30 points wide. `start` lifts it off the floor."""
        y = FLOOR - start
        for at, (height, colour) in enumerate(zip(heights, colours, strict=False)):
            self.block(x - 15, y - height, x + 15, y, colour)
            if inside:
                self.text(x, y - height / 2, inside[at], size=8)
            y -= height
        if over:
            self.text(x, y - 7, over, size=8)
        if name:
            self.text(x, FLOOR + 10, name, size=8)

    def axis(self, x, ticks, title="", *, height=200, right=False):
        for at, tick in enumerate(ticks):
            self.text(x, FLOOR - at * height / (len(ticks) - 1), tick, size=8, align=not right)
        if title:
            foot = FLOOR - height / 2 + pymupdf.get_text_length(title, "helv", 8) / 2
            self.page.insert_text((x + (34 if right else -28), foot), title, fontsize=8, rotate=90)

    def legend(self, names, x=100, y=335, step=(110, 0), colours=COLOURS):
        for name, colour in zip(names, colours, strict=False):
            self.block(x, y - 3, x + 6, y + 3, colour)
            self.text(x + 10, y, name, size=8, align=0)
            x, y = x + step[0], y + step[1]

    def ring(self, x, y, shares, radius=50, colours=COLOURS):
        """Clockwise from the top. Returns the middle of each slice's rim."""
        turn, rims = 0.0, []
        for share, colour in zip(shares, colours, strict=False):
            start = (x + radius * math.sin(turn), y - radius * math.cos(turn))
            draw_slice(self.page, (x, y), start, 3.6 * share, colour)
            middle, turn = turn + math.pi * share / 100, turn + math.tau * share / 100
            rims.append((x + radius * math.sin(middle), y - radius * math.cos(middle)))
        self.page.draw_circle((x, y), 0.65 * radius, color=None, fill=(1, 1, 1))
        return rims

    def through_layout(self, folder):
        self.document.save(folder / "drawn.pdf")
        return read_page(folder / "drawn.pdf", 1)[0].blocks

    def data(self):
        [found] = read_figure(self.page)
        return found

    def read(self):
        return read_chart(self.page)


def read_chart(page, box=WHOLE_PAGE):
    found = read_figure(page, box)
    assert len(found) <= 1
    return found[0].chart if found else None


def table(chart):
    return {(p.series, p.category): p.value for p in chart.points} if chart else {}


def units(chart):
    return {point.series: point.unit for point in chart.points}


def from_matplotlib(figure):
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    return pymupdf.open(stream=pdf.getvalue())
