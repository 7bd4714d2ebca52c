"""Facts from the points of charts and from headline tiles."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from facts.conventions import Conventions
from facts.headings import notes_for, read_heading, section_of, standing_of, support_of
from facts.measures import measure_of
from language import standing
from language.periods import Period
from language.quantities import Number, parse_number
from store.elements import Chart, Element, Location, Point
from store.facts import Fact, Label, Support
from store.grids import TOTAL

# A tile often gives last year's value after its name, and that year is not the tile's own.
_EARLIER_VALUE = re.compile(r"[ –(]*\b(?:FY ?)?\d{2,4}\S{0,4}: ?\S{0,4}\d.*")


def chart_facts(element: Element, chart: Chart, doc: Conventions) -> Iterator[Fact]:
    title = read_heading(chart.title or element.caption)
    caption = read_heading(element.caption)
    home = element.locations[0]
    for point in chart.points:
        category = read_heading(_EARLIER_VALUE.sub("", point.category))
        series = read_heading(point.series)
        periods = (
            h.period(doc.year) for h in (category, series, title, caption) if len(h.years) < 2
        )
        period: Period | None = next(filter(None, periods), None)
        own = f"{category.text} {series.text}"
        notes = notes_for([*category.marks, *series.marks], element)
        support: dict[Support, bool] = {"measured": point.measured, "analyst": point.repaired}
        checked = () if point.repaired else support_of(element)
        names = list(filter(None, [category.name, series.name]))
        titles = " – ".join(dict.fromkeys(filter(None, [caption.text, title.text])))
        fact = Fact(
            "point",
            Label(section_of(element), titles, (), *names or [title.name]),
            point.printed or f"{point.value:g}",
            Location(home.page, point.box, home.label),
            period=period,
            standing=standing_of(own, notes, period, doc),
            basis=standing.basis_in(f"{own} {titles}"),
            is_total=any(map(TOTAL.search, names)),
            is_change=point.printed.startswith("+") or bool(standing.CHANGE_HEADING.search(own)),
            notes=notes + notes_for(title.marks, element),
            support=(*checked, *(name for name, holds in support.items() if holds)),
            headings=tuple(filter(None, [point.category, point.series])),
        )
        near = [read_heading(point.unit), series, category]
        # Where the reader gave the title's unit to some series only, the others are not in it.
        far = [] if not point.unit and any(p.unit for p in chart.points) else [title, caption]
        yield measure_of(_number(point, doc), near, far).fact(fact, doc)


def _number(point: Point, doc: Conventions) -> Number:
    digits = Decimal(f"{point.value:.12g}")
    if printed := parse_number(point.printed, doc.mark):
        exact = next((reading for reading in printed.readings if reading == digits), digits)
        return replace(printed, readings=(exact,))
    return Number("", (0, 0), (digits,), bound="about" if point.measured else "")
