"""What the readers of each form return, before titles and units are added."""

from dataclasses import dataclass, field

from ingest.charts.amounts import Amount
from ingest.charts.axes import Axis
from ingest.charts.labels import Label
from store.elements import ChartForm
from store.geometry import Rect

# Why a chart gives no data, as the analyst is told.
NO_SCALE = "The chart prints no values, and has no evenly stepped axis to measure against."
TWO_AXES = "The chart has two value axes, and nothing says which series belongs to which."
CONTRADICTED = "The numbers printed in the chart do not agree with what is drawn."
NO_CATEGORIES = "The chart's values could not each be tied to a category or a year."
NO_SERIES = "The chart's series could not be named from a legend or a label."
OVERLAPPING = "The chart's areas hide one another."
SAME_NAMES = "Two of the chart's values would have had the same name."
MOSTLY_UNREAD = "Most of the chart's numbers could not be placed, so none is given."
TOO_LARGE = "The figure has too many shapes or labels to be read as a chart."
UNKNOWN_FORM = "The chart has a value axis, but no bars, lines, areas or dots could be made out."


@dataclass(frozen=True)
class Value:
    """A `Point` in the making, with its box in points."""

    series: str
    category: str
    value: float
    box: Rect
    unit: str = ""
    printed: str = ""
    axis: Axis | None = None  # the one that it is drawn against
    own_scale: bool = False  # it is not on the scale that the title's unit speaks of
    stacked: bool = False

    @classmethod
    def of(cls, series: str, category: str, amount: Amount, box: Rect) -> "Value":
        return cls(series, category, amount.value, box, amount.unit, amount.printed)

    @property
    def name(self) -> tuple[str, str]:
        return self.series, self.category


@dataclass
class Panel:
    """One plot. A figure of small multiples has several."""

    form: ChartForm
    box: Rect
    values: list[Value] = field(default_factory=list)
    used: set[Label] = field(default_factory=set)  # the labels that the values account for
    no_data: str = ""
    doubt: str = ""

    @property
    def axes(self) -> list[Axis]:
        return list(dict.fromkeys(value.axis for value in self.values if value.axis))


@dataclass
class Reading(Panel):
    """A whole figure's values, with their full names and units."""

    title: str = ""
    extent: tuple[float, float] | None = None  # of its value axes
