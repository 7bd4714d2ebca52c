"""Every place in the sent elements that an answer may rest on, with the labels that it bears."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from generation.checks.language import clauses, values, wording
from generation.checks.placing import place_numbers
from generation.checks.ticks import axis_ticks
from generation.context import Excerpt
from generation.lookup.facts import Fact, Label, Measure, label, measure_in, title_of
from generation.lookup.matching import LOOSE, document_terms, document_year
from generation.lookup.points import chart_facts
from generation.lookup.sentences import sentences_of
from generation.lookup.tables import table_facts
from generation.lookup.terms import FILLER, QUALIFIERS, Terms, names_in, years_in
from language.quantities import DecimalMark, decimal_mark, header_scale, parse_number
from store.answers import Citation
from store.elements import Element, Location, Table
from store.grids import column_labels

_DIGIT = re.compile(r"\W*\d")
# Footnote marks, and the letters by which surveys mark a significant difference: "65ab".
_MARKS = re.compile(
    r"^\(\d\d?\)(?= \S)|(?<![\d(.,$])\d\)(?= |$)(?<!, \d\))|(?<=[\w.,] )\[\d\d?\]"
    r"|(?<![$€£\w.])\d+(?:\.\d+)?([a-f]{1,4})\b"
)
_BAND = re.compile(r"(?:[^\W\d]+ )?\d+(?:[-–]\d+|\+)")  # "Ages 18-29"
_PRONOUN = re.compile(r"(?i)\b(?:it|its|they|their|this|these|that)\b")


@dataclass(frozen=True)
class Heading:
    """What a row, column, series, category or clause is called."""

    text: str
    names: tuple[Terms, ...]  # to say all of any one of them is to name it
    terms: Terms  # with those of the headings above it
    short: str = ""  # its text without those headings


@dataclass(frozen=True)
class Axis:
    own: Heading
    every: tuple[Heading, ...] = field(repr=False)


@dataclass(frozen=True)
class Source:
    sent: "Sent"
    fact: Fact
    terms: Terms  # of its labels or its sentence
    axes: tuple[Axis, ...] = ()
    clause: str = ""
    is_label: bool = False  # it heads values, as "Aged 18-29" does, and is not one

    @property
    def labels(self) -> list[str]:
        return [one.text for one in self.fact.labels]

    @property
    def name(self) -> str:
        return f"“{', '.join(self.labels) or self.fact.sentence[:160] or self.fact.printed}”"

    def citation(self) -> Citation:
        fact = self.fact
        return replace(
            fact.evidence.citation(),
            page=fact.place.page,
            box=fact.place.box.on_page(),
            quote=fact.sentence or ("" if fact.estimated else fact.printed),
            labels=self.labels,
        )


class Sent:
    """One excerpt, taken apart for the checks."""

    def __init__(self, excerpt: Excerpt) -> None:
        self.excerpt = excerpt
        self.evidence = excerpt.evidence
        self.element = excerpt.evidence.element

    @cached_property
    def title(self) -> Terms:
        return wording(" | ".join([title_of(self.element), *self.element.section[-1:]]))

    @cached_property
    def document(self) -> Terms:
        document = self.evidence.document
        years = {*document_year(document), *years_in(document.name.replace("_", " "))}
        return document_terms(document) | set(map(str, years))

    @cached_property
    def around(self) -> str:
        element = self.element
        neighbours = "" if element.kind == "text" else element.neighbours
        return "\n".join([*element.section, element.caption, neighbours, *element.notes])

    @cached_property
    def text(self) -> str:
        words = " ".join(word.text for word in self.element.words)
        return "\n".join([self.around, self.element.markdown, words])

    @cached_property
    def scale(self) -> int:
        """What a note such as "in millions" says of a table's or figure's values."""
        kind = self.element.kind
        return 1 if kind == "text" else header_scale(self.text if kind == "figure" else self.around)

    @cached_property
    def terms(self) -> Terms:
        return wording(self.text) | self.document

    @cached_property
    def sources(self) -> list[Source]:
        element, mark = self.element, decimal_mark(self.element.markdown)
        if element.table:
            facts = list(table_facts(self.evidence, element.table))
            own = [*self._labelled(facts, mark), *self._other_cells(element.table, facts, mark)]
        elif element.kind == "figure":
            own = list(self._figure(mark))
        else:
            own = list(self._prose(element, mark))
        beside = element.notes if element.kind == "text" else [element.caption, *element.notes]
        for text in filter(None, beside):
            own += self._prose(replace(element, kind="text", words=[], markdown=text), mark)
        return own

    def _figure(self, mark: DecimalMark) -> Iterator[Source]:
        """Its points, then the numbers that stand by a label, then its other words by the line."""
        element = self.element
        points = list(chart_facts(self.evidence, element.chart)) if element.chart else []
        # A point's box may be that of its mark, so its printed value is known by its text.
        printed = {fact.printed for fact in points if not fact.estimated}
        ticks = {word for axis in axis_ticks(element) for word in axis}
        words = [word for word in element.words if word not in ticks]
        placed = [one for one in place_numbers(words) if one.word.text not in printed]
        title = title_of(element)
        facts = [
            Fact(
                self.evidence,
                Location(one.word.page, one.word.box),
                one.word.text,
                parse_number(one.word.text, mark),
                measure_in(title),
                frozenset(years_in(one.year) or years_in(one.row)),
                names=(label(one.row),),
                keys=(label(one.year),),
            )
            for one in placed
        ]
        yield from self._labelled(points, mark)
        yield from self._labelled(facts, mark)
        taken = {one.word for one in placed}
        rest = [w for w in words if w not in taken and w.text not in printed]
        # With no words its Markdown would stand in, and that may be a model's description.
        yield from self._prose(replace(element, words=rest, markdown=""), mark)

    def _labelled(self, facts: list[Fact], mark: DecimalMark) -> Iterator[Source]:
        """Numbers compete with numbers, and text with text."""
        for numeric in (True, False):
            alike = [
                fact for fact in facts if bool(fact.number or _DIGIT.match(fact.printed)) == numeric
            ]
            rows = [_heading(fact.names, fact.groups) for fact in alike]
            columns = [_heading(fact.keys) for fact in alike]
            every_row, every_column = tuple(dict.fromkeys(rows)), tuple(dict.fromkeys(columns))
            for fact, row, column in zip(alike, rows, columns, strict=True):
                axes = Axis(row, every_row), Axis(column, every_column)
                source = Source(
                    self,
                    fact,
                    row.terms | column.terms | wording(f"{fact.corner} | {fact.measure.text}"),
                    axes,
                )
                yield from [source] if fact.number else _with_values(source, mark)

    def _other_cells(self, table: Table, facts: list[Fact], mark: DecimalMark) -> Iterator[Source]:
        """Headers, the names of rows, and cells too long or too muddled to be one value."""
        taken, headers = {fact.place for fact in facts}, column_labels(table)
        by_row: dict[int, list[str]] = {}
        for cell in table.cells:
            by_row.setdefault(cell.row, []).append(cell.text)
        rows = {at: _heading(tuple(map(label, texts))) for at, texts in by_row.items()}
        every_row = tuple(row for at, row in rows.items() if at >= table.header_rows)
        for cell in table.cells:
            place = Location(cell.page, cell.box)
            if place in taken or not cell.text.strip():
                continue
            header = cell.row < table.header_rows
            names = [] if header else [by_row[cell.row][0], headers[cell.column]]
            fact = Fact(
                self.evidence,
                place,
                cell.text,
                None,
                measure_in(f"{headers[cell.column]} {title_of(self.element)}"),
                frozenset(() if header else years_in(headers[cell.column])),
                names=tuple(label(name) for name in names if name != cell.text),
            )
            terms = rows[cell.row].terms | wording(headers[cell.column])
            is_label = header or cell.column == 0
            axes = () if is_label else (Axis(rows[cell.row], every_row),)
            yield from _with_values(Source(self, fact, terms, axes, is_label=is_label), mark)

    def _prose(self, element: Element, mark: DecimalMark) -> Iterator[Source]:
        measure = measure_in(title_of(element)) if element.kind == "figure" else Measure()
        for sentence in sentences_of(element):
            text = sentence.text
            fact = Fact(self.evidence, sentence.place, text, None, measure, sentence=text)
            terms = wording(f"{sentence.before} | {text}" if _PRONOUN.search(text) else text)
            is_label = element.kind == "figure" and bool(_BAND.fullmatch(text))
            yield from _with_values(Source(self, fact, terms, is_label=is_label), mark)


def _heading(names: tuple[Label, ...], above: tuple[Label, ...] = ()) -> Heading:
    text = ", ".join(one.text for one in (*above, *names) if one.text)
    forms = []
    for name in names:
        whole = name.core | (wording(name.text) - name.terms)
        # A day or a month need not be said of a column that a year picks out.
        if years_in(name.text):
            whole = name.core | set(map(str, years_in(name.text)))
        forms += [whole - FILLER - LOOSE or whole, *(aside - FILLER for aside in name.asides)]
    short = ", ".join(name.text for name in names)
    return Heading(text, tuple(filter(None, forms)), wording(text), short)


def _with_values(source: Source, mark: DecimalMark) -> Iterator[Source]:
    """A piece of text, then each number in it with the clause that it stands in."""
    yield source
    fact = source.fact
    numbers = values(_MARKS.sub(_blanked, fact.printed), mark)
    amounts = [number for number in numbers if not number.is_year]
    parts = clauses(fact.printed, [number.span for number in amounts])
    subject = fact.printed[: amounts[0].span[0]] if amounts else ""
    headings = [_clause_heading(part, subject) for part in parts]
    sole_year = set(years_in(fact.printed)) if len(set(years_in(fact.printed))) == 1 else set()
    for number, clause, heading in zip(amounts, parts, headings, strict=True):
        alike = tuple(h for h, n in zip(headings, amounts, strict=True) if n.unit == number.unit)
        years = frozenset(years_in(clause) or fact.years or years_in(subject) or sole_year)
        if number.bracketed and fact.sentence and number.text != fact.sentence:  # an aside
            number = replace(number, readings=tuple(map(abs, number.readings)), bracketed=False)
        yield replace(
            source,
            fact=replace(fact, number=number, years=years),
            axes=(*source.axes, Axis(heading, alike)),
            clause=clause,
        )
    for year in (number for number in numbers if number.is_year):
        yield replace(source, fact=replace(fact, number=year, years=frozenset()), is_label=False)


def _blanked(mark: re.Match[str]) -> str:
    return (mark[0].removesuffix(mark[1]) if mark[1] else "").ljust(len(mark[0]))


def _clause_heading(clause: str, subject: str) -> Heading:
    """Prose has no labels, but its names and qualifiers tell one clause from the next."""
    names = names_in(f"in the words of {clause.strip(' ,;')}") | (wording(clause) & QUALIFIERS)
    names -= wording("increase decrease change percent") | FILLER
    terms = wording(clause) | (wording(subject) - (QUALIFIERS if names else frozenset()))
    return Heading(clause.strip(" ,;"), tuple(frozenset([name]) for name in names), terms)
