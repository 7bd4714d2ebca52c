"""Seeded charts in varied styles, drawn by matplotlib and ReportLab, with their true data."""

import io
import random
from dataclasses import dataclass
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from reportlab.graphics import renderPDF
from reportlab.graphics.charts.barcharts import HorizontalBarChart, VerticalBarChart
from reportlab.graphics.charts.doughnut import Doughnut
from reportlab.graphics.charts.legends import Legend
from reportlab.graphics.charts.linecharts import HorizontalLineChart
from reportlab.graphics.charts.piecharts import Pie
from reportlab.graphics.shapes import Drawing, String
from reportlab.lib.colors import HexColor

FORMS = ["plain", "grouped", "stacked", "diverging", "line", "pie", "ring", "multiples", "log"]
_CATEGORIES = [
    [str(year) for year in range(2016, 2025)],
    ["Americas", "EMEA", "China", "India", "Japan", "Oceania", "Brazil", "Korea"],
    ["Q1 2023", "Q2 2023", "Q3 2023", "Q4 2023", "Q1 2024", "Q2 2024", "Q3 2024"],
    ["Raw\nmaterials", "Logistics", "Business\ntravel", "Product\nuse", "Waste", "Leased\nassets"],
    ["Under 25", "25-34", "35-44", "45-54", "55-64", "65+"],
]
_SERIES = [
    ["Scope 1", "Scope 2", "Scope 3", "Offsets"],
    ["Wind", "Solar", "Hydro", "Natural gas"],
    ["Retail banking", "Insurance", "Asset management", "Other"],
]
_TITLES = ["Emissions (kt CO2e)", "Water withdrawn (megalitres)", "Revenue ($ million)", "Hires"]
_PALETTES = [
    ["#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b"],
    ["#08306b", "#2171b5", "#6baed6", "#c6dbef", "#41ab5d", "#a1d99b"],
    ["#444444", "#777777", "#aaaaaa", "#cccccc", "#b8860b", "#e0c060"],
]
_STYLES = ["default", "ggplot", "bmh", "seaborn-v0_8-whitegrid", "fivethirtyeight", "classic"]


@dataclass(frozen=True)
class Sample:
    library: str
    form: str
    title: str
    categories: list[str]
    values: dict[str, list[float]]  # by series; a lone series has no name
    colours: list[str]
    labelled: bool
    flat: bool

    @property
    def truth(self) -> dict[tuple[str, str], float]:
        """The value for each series and category. An unlabelled pie shows only shares."""
        is_shares = self.form in ("pie", "ring")
        return {
            (series, category.replace("\n", " ")): 100 * value / sum(row) if is_shares else value
            for series, row in self.values.items()
            for category, value in zip(self.categories, row, strict=True)
        }


def seeded_chart(seed: int) -> tuple[Sample, bytes]:
    """A chart's data, and a PDF with the chart as its one page."""
    rng = random.Random(seed)
    library = ("matplotlib", "reportlab")[seed % 2]
    sample = _sample(rng, library, rng.choice(FORMS if library == "matplotlib" else FORMS[:7]))
    return sample, (_matplotlib if library == "matplotlib" else _reportlab)(sample, rng)


def _sample(rng: random.Random, library: str, form: str) -> Sample:
    categories = rng.choice(_CATEGORIES)[: rng.randint(3, 6 if form in ("pie", "ring") else 8)]
    several = form in ("grouped", "stacked", "multiples") or (form == "line" and rng.random() < 0.7)
    names = rng.choice(_SERIES)[: rng.randint(2, 3 if form == "multiples" else 4)]
    top, digits = rng.choice([(9, 1), (90, 0), (90, 1), (900, 0), (40_000, 0)])

    def value() -> float:
        if form == "log":
            return round(10 ** rng.uniform(1, 5))
        sign = rng.choice([1, -1]) if form == "diverging" else 1
        return sign * round(rng.uniform(0.12, 1) * top, digits)

    values = {name: [value() for _ in categories] for name in (names if several else [""])}
    flat = form not in ("line", "pie", "ring") and rng.random() < 0.4
    title, colours = rng.choice(_TITLES), rng.choice(_PALETTES)
    return Sample(library, form, title, categories, values, colours, rng.random() < 0.55, flat)


def _printed(value: float) -> str:
    return f"{value:,.1f}".removesuffix(".0")


def _matplotlib(sample: Sample, rng: random.Random) -> bytes:
    settings = {
        "font.size": rng.choice([7, 8, 9, 10]),
        "font.family": rng.choice(["DejaVu Sans", "DejaVu Serif", "STIXGeneral"]),
        "pdf.fonttype": rng.choice([3, 42]),
        "axes.spines.top": rng.random() < 0.5,
    }
    with matplotlib.style.context([rng.choice(_STYLES), settings]):
        count = len(sample.values) if sample.form == "multiples" else 1
        size = (rng.uniform(5.5, 7.5) + 2.5 * (count - 1), rng.uniform(3.2, 5))
        figure = Figure(figsize=size, layout="constrained")
        plots = figure.subplots(1, count, sharey=rng.random() < 0.5, squeeze=False)[0]
        if count > 1:
            figure.suptitle(sample.title)
            for plot, (name, row) in zip(plots, sample.values.items(), strict=True):
                _matplotlib_bars(plot, sample, {"": row}, rng)
                plot.set_title(name)
        else:
            _matplotlib_plot(plots[0], sample, rng)
        figure.savefig(pdf := io.BytesIO(), format="pdf")
    return pdf.getvalue()


def _matplotlib_plot(plot: Any, sample: Sample, rng: random.Random) -> None:
    plot.set_title(sample.title, loc=rng.choice(["center", "left"]))
    if sample.form in ("pie", "ring"):
        return _matplotlib_pie(plot, sample, rng)
    direct = sample.form == "line" and rng.random() < 0.3
    if sample.form == "line":
        _matplotlib_lines(plot, sample, rng, direct)
    else:
        _matplotlib_bars(plot, sample, sample.values, rng)
    if len(sample.values) > 1 and not direct:
        right = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
        under = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.25), "ncols": 4}
        plot.legend(frameon=rng.random() < 0.5, **rng.choice([right, under, {"loc": "best"}]))
    return None


def _matplotlib_bars(
    plot: Any, sample: Sample, values: dict[str, list[float]], rng: random.Random
) -> None:
    stacked, places = sample.form == "stacked", range(len(sample.categories))
    width = rng.uniform(0.5, 0.85) / (1 if stacked else len(values))
    bases = [0.0 for _ in places]
    style = {"edgecolor": rng.choice(["none", "white", "black"]), "log": sample.form == "log"}
    for at, (name, row) in enumerate(values.items()):
        shift = 0 if stacked else (at - (len(values) - 1) / 2) * width
        draw = plot.barh if sample.flat else plot.bar
        middles = [place + shift for place in places]
        bars = draw(middles, row, width, bases, label=name, color=sample.colours[at], **style)
        if sample.labelled:
            where = "center" if stacked else "edge"
            plot.bar_label(bars, [_printed(v) for v in row], label_type=where, fontsize="small")
        if stacked:
            bases = [base + value for base, value in zip(bases, row, strict=True)]
    value_axis = plot.xaxis if sample.flat else plot.yaxis
    if sample.flat:
        plot.set_yticks(places, sample.categories)
    else:
        turn = rng.choice([0, 0, 0, 30, 45, 90])
        align = rng.choice(["right", "center"]) if 0 < turn < 90 else "center"
        plot.set_xticks(places, sample.categories, rotation=turn, ha=align)
    if sample.labelled and sample.form != "log" and rng.random() < 0.4:
        value_axis.set_visible(False)
    elif rng.random() < 0.4:
        value_axis.set_label_text("Amount")


def _matplotlib_lines(plot: Any, sample: Sample, rng: random.Random, direct: bool) -> None:
    marker, places = rng.choice(["", "o", "s"]), range(len(sample.categories))
    for colour, (name, row) in zip(sample.colours, sample.values.items(), strict=False):
        plot.plot(
            places, row, rng.choice(["-", "-", "--"]), marker=marker, color=colour, label=name
        )
        offset = {"textcoords": "offset points", "color": colour}
        for place, value in enumerate(row if sample.labelled else []):
            plot.annotate(_printed(value), (place, value), (0, 5), ha="center", **offset)
        if direct:
            plot.annotate(name, (places[-1], row[-1]), (16, 0), va="center", **offset)
    plot.set_xticks(places, sample.categories, rotation=rng.choice([0, 0, 45]))
    plot.margins(0.08)


def _matplotlib_pie(plot: Any, sample: Sample, rng: random.Random) -> None:
    direct = rng.random() < 0.5
    plot.pie(
        sample.values[""],
        labels=sample.categories if direct else None,
        colors=sample.colours,
        autopct=rng.choice(["%.0f%%", "%.1f%%"]) if sample.labelled else None,
        pctdistance=0.78,
        startangle=rng.choice([0, 90, 140]),
        explode=[rng.choice([0, 0, 0.08])] + [0] * (len(sample.categories) - 1),
        wedgeprops={"width": 0.45, "edgecolor": "white"} if sample.form == "ring" else None,
    )
    if not direct:
        plot.legend(sample.categories, loc="center left", bbox_to_anchor=(1, 0.5))


def _reportlab(sample: Sample, rng: random.Random) -> bytes:
    drawing = Drawing(rng.uniform(520, 620), rng.uniform(260, 340))
    font = {"fontName": rng.choice(["Helvetica", "Times-Roman"]), "fontSize": rng.choice([7, 8, 9])}
    is_pie = sample.form in ("pie", "ring")
    direct = is_pie and rng.random() < 0.5
    chart = (
        _reportlab_pie(sample, rng, font, direct) if is_pie else _reportlab_plot(sample, rng, font)
    )
    chart.x, chart.y, chart.height = 90, 55, drawing.height - 110
    chart.width = chart.height if is_pie else drawing.width - 230
    drawing.add(chart)
    drawing.add(
        String(90, drawing.height - 25, sample.title, fontName="Helvetica-Bold", fontSize=12)
    )
    names = sample.categories if is_pie else list(sample.values)
    if len(names) > 1 and not direct:
        legend = Legend()
        legend.x, legend.y, legend.columnMaximum = drawing.width - 120, drawing.height - 70, 9
        legend.alignment = rng.choice(["right", "right", "left"])
        legend.fontName, legend.fontSize = font.values()
        legend.colorNamePairs = list(zip(map(HexColor, sample.colours), names, strict=False))
        drawing.add(legend)
    return bytes(renderPDF.drawToString(drawing))


def _reportlab_plot(sample: Sample, rng: random.Random, font: dict[str, Any]) -> Any:
    is_line = sample.form == "line"
    bars = HorizontalBarChart if sample.flat else VerticalBarChart
    chart = HorizontalLineChart() if is_line else bars()
    chart.data = list(sample.values.values())
    chart.categoryAxis.categoryNames = sample.categories
    chart.valueAxis.visibleGrid = rng.random() < 0.5
    chart.valueAxis.forceZero = sample.form in ("stacked", "diverging") or rng.random() < 0.7
    chart.categoryAxis.labelAxisMode = "low"
    numbers = chart.lineLabels if is_line else chart.barLabels
    for labels in (chart.categoryAxis.labels, chart.valueAxis.labels, numbers):
        labels.fontName, labels.fontSize = font.values()
    if not sample.flat and rng.random() < 0.3:
        chart.categoryAxis.labels.angle, chart.categoryAxis.labels.boxAnchor = 30, "ne"
    for at, colour in enumerate(sample.colours[: len(chart.data)]):
        if is_line:
            chart.lines[at].strokeColor = HexColor(colour)
        else:
            chart.bars[at].fillColor = HexColor(colour)
    if sample.labelled:
        setattr(chart, "lineLabelFormat" if is_line else "barLabelFormat", _printed)
    if sample.form == "stacked":
        chart.categoryAxis.style, numbers.boxTarget = "stacked", "mid"
    elif not is_line:
        numbers.nudge, chart.barSpacing = 14 if sample.flat else 7, rng.choice([0, 1.5])
    return chart


def _reportlab_pie(sample: Sample, rng: random.Random, font: dict[str, Any], direct: bool) -> Any:
    chart = Pie() if sample.form == "pie" else Doughnut()
    chart.data = sample.values[""]
    shares = [f"{share:.1f}%" if sample.labelled else "" for share in sample.truth.values()]
    names = [name.replace("\n", " ") if direct else "" for name in sample.categories]
    chart.labels = [f"{name} {share}".strip() for name, share in zip(names, shares, strict=True)]
    chart.startAngle, chart.sideLabels = rng.choice([0, 90]), direct and rng.random() < 0.5
    chart.slices.fontName, chart.slices.fontSize = font.values()
    for at, colour in enumerate(sample.colours):
        chart.slices[at].fillColor = HexColor(colour)
    return chart
