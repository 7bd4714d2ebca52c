"""The facts in a chart."""

from collections.abc import Iterator

from generation.evidence import Evidence
from generation.lookup.facts import Fact, first_measure, first_years, label, measure_in, title_of
from language.quantities import parse_number
from store.elements import Chart, Location


def chart_facts(evidence: Evidence, chart: Chart) -> Iterator[Fact]:
    title = title_of(evidence.element)
    series = tuple(map(label, dict.fromkeys(point.series for point in chart.points)))
    categories = tuple(map(label, dict.fromkeys(point.category for point in chart.points)))
    for point in chart.points:
        printed = point.printed or _rounded(point.value)
        number = parse_number(printed, "" if point.printed else ".")
        if number is None:
            continue
        # The name of the only series tells it from nothing, so it is part of the title.
        lone = len(series) == 1 and point.series not in title
        whole_title = f"{title} {point.series}".strip() if lone else title
        *group, category = point.category.split(": ", 1)
        *panel, name = point.series.split(": ", 1) if len(series) > 1 else [""]
        own = [category, name, *group, *panel]
        yield Fact(
            evidence,
            Location(evidence.element.locations[0].page, point.box),
            printed,
            number,
            first_measure(
                measure_in(point.unit, whole=True), *map(measure_in, [*own, whole_title])
            ),
            first_years(" ".join(own), whole_title),
            names=(label(category),),
            keys=(label(name),),
            groups=tuple(map(label, [*panel, *group])),
            title=whole_title,
            rivals=series + categories,
            estimated=point.measured,
        )


def _rounded(value: float) -> str:
    """A length measured on an axis is good to three digits at best."""
    return f"{float(f'{value:.3g}'):,.6f}".rstrip("0").rstrip(".")
