"""A page of the sample report, with its type styles and the few shapes that it needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import pymupdf

Colour = tuple[float, float, float]
Spot = tuple[float, float]
Align = Literal["left", "centre", "right"]

WIDTH, HEIGHT = 595, 842
LEFT, RIGHT = 54, 541
GUTTER = 23
COLUMN = (RIGHT - LEFT - GUTTER) / 2

INK: Colour = (0.13, 0.17, 0.19)
GREY: Colour = (0.38, 0.43, 0.45)
RULE: Colour = (0.82, 0.86, 0.86)
MIST: Colour = (0.93, 0.96, 0.95)
WHITE: Colour = (1, 1, 1)
DEEP: Colour = (0.04, 0.25, 0.27)
TEAL: Colour = (0.05, 0.49, 0.47)
MINT: Colour = (0.55, 0.8, 0.72)
AMBER: Colour = (0.93, 0.64, 0.2)


@cache
def _font(name: str) -> pymupdf.Font:
    return pymupdf.Font(name)


@dataclass(frozen=True)
class Style:
    size: float
    colour: Colour = INK
    font: str = "helv"

    def width(self, text: str) -> float:
        return float(_font(self.font).text_length(text, self.size))

    def bold(self) -> "Style":
        return replace(self, font="hebo")


BODY = Style(10)
LABEL = Style(9)
SMALL = Style(8, GREY)
CAPTION = Style(10, DEEP).bold()
HEADING = Style(14, TEAL).bold()
TITLE = Style(26, DEEP).bold()


class Canvas:
    def __init__(self, document: pymupdf.Document, width: float = WIDTH, height: float = HEIGHT):
        self.page = document.new_page(width=width, height=height)

    def text(self, x: float, y: float, text: str, style: Style, align: Align = "left") -> None:
        x -= style.width(text) * {"left": 0, "centre": 0.5, "right": 1}[align]
        writer = pymupdf.TextWriter(self.page.rect, color=style.colour)
        writer.append((x, y), text, font=_font(style.font), fontsize=style.size)
        writer.write_text(self.page)

    def prose(self, x: float, y: float, width: float, text: str, style: Style = BODY) -> float:
        """Wrap a paragraph from the baseline `y`, and give the baseline of the next."""
        lines = [""]
        for word in text.split():
            if style.width(f"{lines[-1]} {word}") > width:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".strip()
        for line in lines:
            self.text(x, y, line, style)
            y += style.size * 1.5
        return y + style.size * 0.8

    def columns(self, y: float, left: Sequence[str], right: Sequence[str]) -> None:
        for x, paragraphs in ((LEFT, left), (RIGHT - COLUMN, right)):
            baseline = y
            for paragraph in paragraphs:
                baseline = self.prose(x, baseline, COLUMN, paragraph)

    def box(self, x0: float, y0: float, x1: float, y1: float, fill: Colour) -> None:
        self.page.draw_rect((x0, y0, x1, y1), color=None, fill=fill, width=0)

    def line(self, spots: Sequence[Spot], colour: Colour = RULE, width: float = 0.6) -> None:
        self.page.draw_polyline(spots, color=colour, width=width, lineJoin=1)

    def dot(self, centre: Spot, radius: float, fill: Colour) -> None:
        self.page.draw_circle(centre, radius, color=None, fill=fill, width=0)

    def table(self, top: float, rows: Sequence[Sequence[str]], first: float, total: bool) -> None:
        """A header and ruled rows: names in a column `first` wide, figures set to the right."""
        step = (RIGHT - LEFT - first) / (len(rows[0]) - 1)
        self.box(LEFT, top, RIGHT, top + 24, DEEP)
        for at, row in enumerate(rows):
            y = top + 24 * at
            style = Style(9, WHITE).bold() if at == 0 else LABEL
            if total and at == len(rows) - 1:
                self.box(LEFT, y, RIGHT, y + 24, MIST)
                style = LABEL.bold()
            self.text(LEFT + 8, y + 15.5, row[0], style)
            for column, text in enumerate(row[1:], 1):
                self.text(LEFT + first + step * column - 8, y + 15.5, text, style, "right")
            if at:
                self.line([(LEFT, y + 24), (RIGHT, y + 24)])
