"""The sample report's charts and drawings."""

import math
from collections.abc import Sequence

import pymupdf

from app.sample.canvas import (
    AMBER,
    DEEP,
    GREY,
    LABEL,
    LEFT,
    MINT,
    MIST,
    RIGHT,
    RULE,
    SMALL,
    TEAL,
    WHITE,
    Canvas,
    Colour,
    Spot,
    Style,
)

YEARS = ["2021", "2022", "2023", "2024", "2025"]


def tiles(canvas: Canvas, top: float, facts: Sequence[tuple[str, str]]) -> None:
    gap = 10
    width = (RIGHT - LEFT + gap) / len(facts) - gap
    for at, (number, meaning) in enumerate(facts):
        x = LEFT + at * (width + gap)
        canvas.box(x, top, x + width, top + 88, MIST)
        canvas.text(x + 12, top + 38, number, Style(27, TEAL).bold())
        canvas.prose(x + 12, top + 57, width - 18, meaning, LABEL)


def bar_chart(
    canvas: Canvas, plot: pymupdf.Rect, series: dict[str, list[int]], ticks: range
) -> None:
    centres = _axes(canvas, plot, ticks)
    width = min(44, plot.width / len(YEARS) * 0.66 / len(series))
    for at, (values, colour) in enumerate(zip(series.values(), (TEAL, MINT), strict=False)):
        for centre, value in zip(centres, values, strict=True):
            x = centre + (at - len(series) / 2) * width
            y = plot.y1 - plot.height * value / ticks[-1]
            canvas.box(x + 1, y, x + width - 1, plot.y1, colour)
            canvas.text(x + width / 2, y - 4, f"{value:,}", LABEL.bold(), "centre")
    if len(series) > 1:
        for at, (name, colour) in enumerate(zip(series, (TEAL, MINT), strict=True)):
            _key(canvas, (plot.x1 - 130 + 70 * at, plot.y0 - 10), name, colour)


def line_chart(canvas: Canvas, plot: pymupdf.Rect, values: list[int], ticks: range) -> None:
    """No value is printed, so a reader has to measure against the axis."""
    heights = [plot.y1 - plot.height * value / ticks[-1] for value in values]
    spots = list(zip(_axes(canvas, plot, ticks), heights, strict=True))
    canvas.line(spots, TEAL, 2)
    for spot in spots:
        canvas.dot(spot, 3, TEAL)


def pie_chart(canvas: Canvas, centre: Spot, radius: float, shares: dict[str, int]) -> None:
    def rim(percent: float, reach: float) -> Spot:
        angle = math.tau * percent / 100
        return centre[0] + reach * math.sin(angle), centre[1] - reach * math.cos(angle)

    start = 0
    colours = (DEEP, TEAL, MINT, AMBER)
    for at, ((name, share), colour) in enumerate(zip(shares.items(), colours, strict=True)):
        canvas.page.draw_sector(centre, rim(start, radius), -3.6 * share, color=WHITE, fill=colour)
        x, y = rim(start + share / 2, radius * 0.7)
        ink = WHITE if colour in (DEEP, TEAL) else DEEP
        canvas.text(x, y + 3, f"{share}%", Style(9, ink).bold(), "centre")
        _key(canvas, (centre[0] + radius + 14, centre[1] - 24 + 18 * at), name, colour)
        start += share


def heat_recovery_loop(canvas: Canvas, top: float) -> None:
    canvas.box(LEFT, top, RIGHT, top + 210, MIST)
    units = [
        (24, 34, "Melting furnace", "F-101", DEEP),
        (188, 34, "Heat exchanger", "HX-204", TEAL),
        (352, 34, "Ceramic filter", "CF-310", DEEP),
        (24, 132, "Batch preheater", "BP-115", TEAL),
        (352, 132, "District heating", "DH-420", TEAL),
    ]
    for across, down, name, tag, colour in units:
        x, y = LEFT + across, top + down
        canvas.page.draw_rect((x, y, x + 111, y + 50), color=None, fill=colour, radius=0.12)
        canvas.text(x + 55.5, y + 22, name, Style(10, WHITE).bold(), "centre")
        canvas.text(x + 55.5, y + 37, tag, Style(9, WHITE), "centre")
    pipes = [
        ([(135, 59), (188, 59)], AMBER, "480 °C", (161, 51)),
        ([(299, 59), (352, 59)], AMBER, "210 °C", (325, 51)),
        ([(226, 84), (226, 157), (135, 157)], AMBER, "Hot air", (184, 150)),
        ([(261, 84), (261, 157), (352, 157)], TEAL, "Hot water", (303, 150)),
        ([(79, 132), (79, 84)], GREY, "Warm batch", (110, 113)),
    ]
    for route, colour, label, (across, down) in pipes:
        _arrow(canvas, [(LEFT + x, top + y) for x, y in route], colour)
        canvas.text(LEFT + across, top + down, label, LABEL, "centre")


def bottles(canvas: Canvas, left: float, base: float) -> None:
    """The cover's decoration: a row of bottles."""
    for width, height, colour in ((46, 150, TEAL), (54, 205, MINT), (44, 122, AMBER)):
        middle, neck, shoulder = left + width / 2, width * 0.16, base - height * 0.56
        throat, right = base - height * 0.8, left + width
        bend = (shoulder + throat) / 2
        shape = canvas.page.new_shape()
        shape.draw_line((left, base), (left, shoulder))
        shape.draw_bezier(
            (left, shoulder), (left, bend), (middle - neck, bend), (middle - neck, throat)
        )
        for corner in ((middle - neck, base - height), (middle + neck, base - height)):
            shape.draw_line(shape.last_point, corner)
        shape.draw_line(shape.last_point, (middle + neck, throat))
        shape.draw_bezier(shape.last_point, (middle + neck, bend), (right, bend), (right, shoulder))
        shape.draw_line(shape.last_point, (right, base))
        shape.finish(color=None, fill=colour, width=0)
        shape.commit()
        left = right + 9


def _axes(canvas: Canvas, plot: pymupdf.Rect, ticks: range) -> list[float]:
    """Draw the grid and the years, and give the middle of each year."""
    for tick in ticks:
        y = plot.y1 - plot.height * tick / ticks[-1]
        canvas.line([(plot.x0, y), (plot.x1, y)], RULE if tick else GREY, 0.5)
        canvas.text(plot.x0 - 6, y + 2.8, f"{tick:,}", SMALL, "right")
    centres = [plot.x0 + plot.width * (at + 0.5) / len(YEARS) for at in range(len(YEARS))]
    for centre, year in zip(centres, YEARS, strict=True):
        canvas.text(centre, plot.y1 + 14, year, LABEL, "centre")
    return centres


def _key(canvas: Canvas, spot: Spot, name: str, colour: Colour) -> None:
    x, y = spot
    canvas.box(x, y - 7.5, x + 8, y + 0.5, colour)
    canvas.text(x + 13, y, name, LABEL)


def _arrow(canvas: Canvas, route: list[Spot], colour: Colour) -> None:
    tip = pymupdf.Point(route[-1])
    back = (pymupdf.Point(route[-2]) - tip).unit * 8
    side = pymupdf.Point(-back.y, back.x) * 0.55
    canvas.line([*route[:-1], tuple(tip + back)], colour, 2)
    head = [tip, tip + back + side, tip + back - side]
    canvas.page.draw_polyline(head, color=None, fill=colour, width=0, closePath=True)
