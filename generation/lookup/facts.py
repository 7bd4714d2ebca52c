"""A value in a document, with all that the document says it is."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from generation.evidence import Evidence
from generation.lookup.terms import FILLER, PERCENT, Terms, terms_of, years_in
from language.quantities import Number, header_scale
from language.units import CURRENCIES, SCALE_WORDS, UNIT, unit_name
from store.elements import Element, Location

_SCALE = rf"(?i:(?:{'|'.join(SCALE_WORDS)})s?)"
_MONEY = r"US\$|[$€£¥₩₹]|\b(?i:usd|eur|gbp|jpy|krw|inr|chf|cny|rmb|dollars|euros)\b"
_MEASURE = (
    rf"(?:{_MONEY})[mk]?|%|\b{_SCALE}\b|['’]000s?|\b1,000\b|\bCO[2₂]-?eq?\b"
    r"|\b(?:[kMGT]Wh?|[kMGTP]J|[kM]?t ?CO[2₂]\w*|m[3³]|(?i:(?:metric )?ton(?:ne)?s?))(?!\w)"
)
_FOOTNOTE = re.compile(
    r"[(\[]\s?(?:\d\d?|[a-h])(?:, ?\w)*\s?[)\]],?|[*†‡¹]+|\((?:see )?Notes? [^)]*\)"
)
_BARE_FOOTNOTE = re.compile(r"(?<![\d(])\d\),?|(?<=[a-z]{4})\d(?:,\d)?$")
_ASIDE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
LEAD_IN = re.compile(
    r"(?i)\b(?:following (?:table|chart|is|sum)|(?:table|chart) below|as follows|of the following)"
)


@dataclass(frozen=True)
class Label:
    """A row's, column's, series' or category's name."""

    text: str
    core: Terms  # what a question must say to mean it
    asides: tuple[Terms, ...]  # in brackets: other names for it, or remarks

    @property
    def terms(self) -> Terms:
        return self.core.union(*self.asides)


@dataclass(frozen=True)
class Measure:
    """The unit and scale that a label or caption gives its values."""

    unit: str = ""
    scale: int = 1
    text: str = ""  # as printed, where it says more than the unit's name: "kt CO2e"


@dataclass(frozen=True)
class Fact:
    evidence: Evidence
    place: Location
    printed: str
    number: Number | None  # None for a cell of text
    measure: Measure = Measure()
    years: frozenset[int] = frozenset()
    names: tuple[Label, ...] = ()  # of its row or category: a question must say one of them
    keys: tuple[Label, ...] = ()  # its column or series: a question must say it
    groups: tuple[Label, ...] = ()  # the headings that its row stands under
    title: str = ""  # caption, chart title or lead-in
    corner: str = ""  # the header above its row's names
    rivals: tuple[Label, ...] = field(default=(), repr=False)  # the other rows and columns
    estimated: bool = False
    sentence: str = ""  # set when the fact comes from prose

    @property
    def labels(self) -> tuple[Label, ...]:
        return tuple(one for one in (*self.groups, *self.names, *self.keys) if one.text)

    @property
    def is_statement(self) -> bool:
        """The whole sentence is the answer."""
        return self.printed == self.sentence and self.number is None

    @property
    def is_poll(self) -> bool:
        return bool(re.search(r"%(?: of .*)? who (?:say|think|_)|% saying", self.title))

    @property
    def unit(self) -> str:
        if self.number and not self.number.unit and self.measure.unit == "%":
            return "%" if abs(self.number.value) < 1000 else ""  # a base, among its shares
        return (self.number.unit if self.number else "") or self.measure.unit

    @property
    def scale(self) -> int:
        """The scale that the labels add to what is printed."""
        own = self.number is None or self.number.scale > 1 or self.unit == "%"
        return 1 if own else self.measure.scale

    @property
    def value(self) -> float | None:
        return self.number.value * self.scale if self.number else None


def without_footnotes(text: str) -> str:
    # Brackets that open are kept whole, so that "(Scope 1)" does not lose its "1)".
    parts = re.split(r"(\([^()]*\))", _FOOTNOTE.sub(" ", text))
    kept = (part if at % 2 else _BARE_FOOTNOTE.sub(" ", part) for at, part in enumerate(parts))
    return " ".join("".join(kept).split()).strip(" ,")


def is_measure(text: str) -> bool:
    """Whether the text is a unit and no more: "GWh", "1,000 tonnes CO2e", "KRW million"."""
    rest, found = re.subn(rf"{_MEASURE}|(?<!\w)(?:{UNIT})(?!\w)", "", text)
    return bool(found) and bool(re.fullmatch(r"(?:[\s/()]|1(?:,?0)* |\b(?:of|in|per)\b)*", rest))


@lru_cache(maxsize=20_000)
def label(text: str) -> Label:
    text = without_footnotes(text).rstrip(": ")
    asides = [(a or b).partition("except ")[0] for a, b in _ASIDE.findall(text)]
    # "Receivables, net of allowances of $174" is asked for as "receivables".
    core, *remark = re.split(
        r"[,—–-] ?(?=net\b|at cost|par value|\$)", _ASIDE.sub(" ", text), maxsplit=1
    )
    core_terms = terms_of(re.sub(rf"(?!%)(?:{_MEASURE})", " ", core))
    aside_terms = tuple(terms_of(aside) - {PERCENT} for aside in [*asides, *remark])
    # "Rep/Lean Rep" goes by the name that its parts share.
    shared = frozenset.intersection(*map(terms_of, core.split("/"))) if "/" in core else None
    aside_terms += (shared,) if shared else ()
    if not core_terms and aside_terms and not measure_in(text).unit and header_scale(text) == 1:
        return Label(text, aside_terms[0] - terms_of("unaudited"), aside_terms[1:])
    return Label(text, core_terms, aside_terms)


@lru_cache(maxsize=20_000)
def measure_in(text: str, whole: bool = False) -> Measure:
    """`whole` is for a cell of a column of units, all of which is the unit."""
    scale = header_scale(text)
    for aside in [text] if whole else [a or b for a, b in _ASIDE.findall(text)]:
        bare = aside.strip().removeprefix("in ")
        if re.fullmatch(UNIT, bare) and bare not in ("A", "s", "g", "h", "l"):
            return Measure(unit_name(bare), scale, bare)
        if whole or re.fullmatch(
            rf"(?:\w+ ){{0,2}}(?:{_MEASURE})\S*(?: \w+)?|\w+lit(?:re|er)s", bare
        ):
            scale = _scale_in(bare)
            unit = "" if "/" in bare else _unit_in(bare)
            return Measure(
                unit or ("" if scale > 1 else bare),
                scale,
                bare if unit or scale == 1 or whole else "",
            )
    return Measure(_unit_in(text), scale)


def _scale_in(unit: str) -> int:
    """A unit may count in any power of ten: "KRW 100 million", "10,000 cases"."""
    counted = unit.partition("/")[0]
    power = re.search(rf"(?<![\d.,])(1(?:,?0)*)(?![\d.,])(?: ({_SCALE}))?", counted)
    if not power:
        return header_scale(counted)
    return int(power[1].replace(",", "")) * header_scale(power[2] or "")


def _unit_in(text: str) -> str:
    if re.search(r"(?<![\d.])(?<!\d )%|\b[Pp]ercent(?:age)?\b", text):
        return "%"
    for found in re.findall(rf"(?:{_MEASURE})(?! ?\d[\d,.]*+(?! {_SCALE}))", text):
        name = unit_name(found.rstrip("mk") if found[0] in "$€£" else found)
        if name in CURRENCIES or re.fullmatch(UNIT, found, re.IGNORECASE):
            return name
    return ""


def first_measure(*measures: Measure) -> Measure:
    """The nearest label that gives a unit wins, and the nearest that gives a scale."""
    named = next((m for m in measures if m.unit), Measure())
    if named.text:
        return named
    return Measure(named.unit, next((m.scale for m in measures if m.scale > 1), 1))


def first_years(*texts: str) -> frozenset[int]:
    return frozenset(next(filter(None, map(years_in, texts)), []))


def title_of(element: Element) -> str:
    """The caption, or else the sentence that leads in to the table or chart."""
    chart_title = element.chart.title if element.chart else ""
    titles = [t for t in dict.fromkeys([element.caption, chart_title]) if t]
    if len(titles) == 2 and (terms_of(titles[0]) <= terms_of(titles[1]) or titles[1] in titles[0]):
        titles = [max(titles, key=len)]
    if terms_of(*(_ASIDE.sub("", title) for title in titles)) - FILLER:
        return " ".join(titles)
    sentences = re.split(r"(?:(?<=[a-z\d)]{2}[.:])|(?<= \.))\s+(?=[A-Z(\d])", element.neighbours)
    leads = [
        re.sub(r"^.*(?=The following|The table)", "", s) for s in sentences if LEAD_IN.search(s)
    ]
    return " ".join([*leads[:1], *titles])
