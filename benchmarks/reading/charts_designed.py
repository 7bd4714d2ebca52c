"""Small titled charts in a row between paragraphs, as designed reports set them.

A chart is whole if all its points have the right title, unit, series, category and value.
"""

import argparse
import math
import random
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import pymupdf

from ingest.charts.marks import XY, Colour
from ingest.page import read_page

PALETTE: list[Colour] = [(0.1, 0.3, 0.5), (0.3, 0.65, 0.6), (0.9, 0.65, 0.2), (0.6, 0.6, 0.65)]
SUBJECTS = [
    ("Greenhouse gas emissions", "kt CO2e"),
    ("Water withdrawal", "megalitres"),
    ("Energy consumption", "GWh"),
    ("Waste generated", "tonnes"),
    ("Community investment", "EUR million"),
]
PARTS = [["Europe", "Americas", "Asia Pacific", "Africa"], ["Offices", "Plants", "Depots", "Fleet"]]
PROSE = (
    "We report on every site that we operate, and restate earlier years when our methods change. "
    "The figures on this page were reviewed by our auditor, whose statement is in the appendix. "
)


def draw_slice(page: pymupdf.Page, centre: XY, start: XY, degrees: float, colour: Colour) -> None:
    shape = page.new_shape()
    shape.draw_line(centre, start)
    shape.draw_sector(centre, start, -degrees, fullSector=False)
    shape.finish(color=None, fill=colour)
    shape.commit()


@dataclass
class Designer:
    """Draws one chart in its column, and keeps the true values."""

    page: pymupdf.Page
    rng: random.Random
    left: float
    width: float
    top: float
    size: float
    truth: dict[tuple[str, str], float] = field(default_factory=dict)

    def text(self, x: float, y: float, text: str, align: float = 0.5, **style: object) -> None:
        options = {"fontsize": self.size, "fontname": "helv", **style}
        length = pymupdf.get_text_length(text, options["fontname"], options["fontsize"])
        self.page.insert_text((x - align * length, y + 0.35 * self.size), text, **options)

    def block(self, x0: float, y0: float, x1: float, y1: float, colour: Colour) -> None:
        self.page.draw_rect((x0, y0, x1, y1), color=None, fill=colour)

    def years(self) -> list[str]:
        prefix = self.rng.choice(["20", "20", "FY", "FY20"])
        return [f"{prefix}{24 - back}" for back in reversed(range(self.rng.randint(2, 5)))]

    def values(self, count: int) -> list[int]:
        times = self.rng.choice([1, 7, 43])
        return [times * value for value in self.rng.sample(range(30, 100, 3), count)]

    def legend(self, names: list[str], y: float) -> None:
        for at, (name, colour) in enumerate(zip(names, PALETTE, strict=False)):
            x, down = self.left + at % 2 * self.width / 2, y + at // 2 * 12
            self.page.draw_circle((x + 3, down), 3, color=None, fill=colour)
            self.text(x + 10, down, name, 0)

    def columns(self, series: list[str]) -> None:
        years, floor = self.years(), self.top + 110
        parts = self.values(len(years) * len(series))
        stacks = [parts[at :: len(years)] for at in range(len(years))]
        pitch, scale = self.width / len(years), 95 / max(map(sum, stacks))
        half = min(22, pitch * self.rng.uniform(0.3, 0.42))
        inside = bool(series[1:]) or self.rng.random() < 0.3
        for at, (year, stack) in enumerate(zip(years, stacks, strict=True)):
            x, y = self.left + pitch * (at + 0.5), floor
            for name, value, colour in zip(series, stack, PALETTE, strict=False):
                is_latest = not name and year == years[-1]
                self.block(
                    x - half, y - value * scale, x + half, y, PALETTE[1] if is_latest else colour
                )
                y -= value * scale
                if inside:
                    self.text(x, y + value * scale / 2, f"{value:,}", color=(1, 1, 1))
                self.truth[name, year] = value
            if series[1:] or not inside:
                self.text(x, y - 6, f"{sum(stack):,}", fontname="hebo")
                self.truth["Total" if series[1:] else "", year] = sum(stack)
            self.text(x, floor + 9, year)
        if self.rng.random() < 0.5:
            self.page.draw_line((self.left, floor), (self.left + self.width, floor), width=0.4)
        if series[1:]:
            self.legend(series, floor + 26)

    def plain(self) -> None:
        self.columns([""])

    def stacked(self) -> None:
        self.columns(["Scope 1", "Scope 2"])

    def flat(self) -> None:
        names = self.rng.choice([self.years()[::-1], self.rng.choice(PARTS)])
        values, start = self.values(len(names)), self.left + 6 * self.size
        in_column = self.rng.random() < 0.4
        for at, (name, value) in enumerate(zip(names, values, strict=True)):
            y, end = (
                self.top + 12 + 18 * at,
                start + value / max(values) * (self.width - 11 * self.size),
            )
            self.text(self.left, y, name, 0)
            self.block(start, y - 5, end, y + 5, PALETTE[0])
            self.text(self.left + self.width if in_column else end + 4, y, f"{value:,}", in_column)
            self.truth["", name] = value

    def ring(self) -> None:
        names = self.rng.choice(PARTS)[: self.rng.randint(2, 4)]
        values, turn = self.values(len(names)), 0.0
        x, y, radius = self.left + self.width / 2, self.top + 55, 38
        in_legend = self.rng.random() < 0.5
        for name, value, colour in zip(names, values, PALETTE, strict=False):
            sweep = math.tau * value / sum(values)
            start = x + radius * math.sin(turn), y - radius * math.cos(turn)
            draw_slice(self.page, (x, y), start, math.degrees(sweep), colour)
            across, up = math.sin(turn + sweep / 2), math.cos(turn + sweep / 2)
            if not in_legend:
                self.text(x + (radius + 14) * across, y - (radius + 8) * up, f"{value:,}")
            self.truth["", name], turn = value, turn + sweep
        self.page.draw_circle((x, y), 0.62 * radius, color=None, fill=(1, 1, 1))
        self.text(x, y, f"{sum(values):,}", fontname="hebo", fontsize=11)
        self.truth["", "Total"] = sum(values)
        keys = [f"{n}: {v:,}" if in_legend else n for n, v in zip(names, values, strict=True)]
        self.legend(keys, self.top + 120)

    def line(self) -> None:
        years = [str(year) for year in range(2020, 2025)]
        values, nodes = self.values(len(years)), []
        for at, (year, value) in enumerate(zip(years, values, strict=True)):
            x, y = (
                self.left + self.width * (at + 0.5) / 5,
                self.top + 105 - 90 * value / max(values),
            )
            nodes.append((x, y))
            self.page.draw_circle((x, y), 2, color=None, fill=PALETTE[0])
            self.text(x, y - 8, f"{value:,}")
            self.text(x, self.top + 118, year)
            self.truth["", year] = value
        self.page.draw_polyline(nodes, color=PALETTE[0], width=1.2, closePath=False)


FORMS: list[Callable[[Designer], None]] = [
    Designer.plain,
    Designer.plain,
    Designer.stacked,
    Designer.flat,
    Designer.ring,
    Designer.line,
]


def designed_page(seed: int) -> tuple[bytes, dict[tuple[str, str], Designer]]:
    """A PDF, and its charts by their title and unit."""
    rng, document = random.Random(seed), pymupdf.open()
    page = document.new_page(width=595, height=842)
    page.insert_text((50, 70), "Our performance", fontsize=20)
    for x in (50, 305):
        page.insert_textbox((x, 90, x + 240, 230), PROSE * 2, fontsize=9.5)
        page.insert_textbox((x, 440, x + 240, 600), PROSE * 2, fontsize=9.5)
    count, size, charts = rng.randint(1, 3), rng.choice([7, 7.5, 8]), {}
    pitch, style, is_tinted = 510 / max(2, count), rng.randrange(3), rng.random() < 0.3
    for at, (title, unit) in enumerate(rng.sample(SUBJECTS, count)):
        chart = Designer(page, rng, 50 + at * pitch, pitch - 22, 255, size)
        if is_tinted:
            chart.block(chart.left - 6, 212, chart.left + chart.width + 6, 415, (0.95, 0.96, 0.96))
        heading = f"{title} ({unit})" if style == 0 and count < 3 else title
        chart.text(chart.left, 228, heading, 0, fontname="hebo", fontsize=9.5, color=PALETTE[0])
        if heading == title:
            chart.text(chart.left, 240, unit if style == 1 else f"({unit})", 0)
        rng.choice(FORMS)(chart)
        charts[title, unit] = chart
    return document.tobytes(), charts


def verdicts(seed: int) -> list[str]:
    """For each chart on the page: whole, partial, unread or wrong."""
    pdf, charts = designed_page(seed)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "page.pdf")).write_bytes(pdf)
        read = [block.chart for block in read_page(path, 1)[0].blocks if block.chart]
    found = []
    for (title, unit), drawn in charts.items():
        right = [
            drawn.truth.get((point.series, point.category)) == point.value
            and point.unit == unit
            and [name for name, _ in charts if name in chart.title] == [title]
            for chart in read
            for point in chart.points
            if -5 < point.box.centre[0] * 595 - drawn.left < drawn.width + 5
        ]
        share = "whole" if len(right) == len(drawn.truth) else "partial" if right else "unread"
        found.append(share if all(right) else "wrong")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=10_000)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.pages)
    print(dict(Counter(verdict for seed in seeds for verdict in verdicts(seed))))


if __name__ == "__main__":
    main()
