"""What the model was sent, as the words and numbers that can bear a claim out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from facts.conventions import Conventions
from facts.extract import facts_of
from facts.sentences import Sentence, sentences_of
from generation.checks.claims import own_years, values_in
from generation.context import Excerpt
from language.companies import companies_named, same_company
from language.marks import mark_of_note, split_marks
from language.periods import years_in
from language.quantities import Number
from language.units import units_stated
from language.words import stems_of
from store.answers import Citation
from store.elements import Element, Location
from store.facts import Fact, Label
from store.facts import Source as FactSource

_SOURCES: dict[str, FactSource] = {"table": "cell", "figure": "callout"}
_ASIDE = re.compile(r"(?:^|(?<=[^\W\d]) )\((\d\d?)\)")


@dataclass(eq=False)
class Source:
    excerpt: Excerpt

    @property
    def element(self) -> Element:
        return self.excerpt.evidence.element

    @property
    def company(self) -> str:
        return self.excerpt.evidence.document.metadata.get("company", "")

    @cached_property
    def pages(self) -> set[tuple[str, int]]:
        return {(self.element.document_id, place.page) for place in self.element.locations}

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Its own, and what stands round it."""
        element = self.element
        around = [*element.section, element.caption, element.neighbours, *element.notes]
        around += [element.table.unit_line] if element.table else []
        home = element.locations[self.excerpt.place]
        return [*sentences_of(element), *(Sentence(text, home) for text in around if text)]

    @cached_property
    def text(self) -> str:
        document = self.excerpt.evidence.document
        about = [document.name, self.company, document.metadata.get("year", "")]
        pages = [f"page {page}" for _, page in self.pages]
        return "\n".join([*about, *pages, self.element.markdown, *(s.text for s in self.sentences)])

    @cached_property
    def stems(self) -> set[str]:
        return {stem for line in self.text.splitlines() for stem in stems_of(line)}

    @cached_property
    def years(self) -> set[int]:
        return {year for line in self.text.splitlines() for year in years_in(line)}

    def years_at(self, sentence: str) -> set[int]:
        """Those that an undated sentence may be of: the last that its passage spoke of, a
        heading's, or the report's."""
        texts = [each.text for each in sentences_of(self.element)]
        if self.element.kind != "text" or sentence not in texts:
            return self.years
        earlier = map(own_years, reversed(texts[: texts.index(sentence)]))
        if not (carried := next(filter(None, earlier), None)):
            return self.years
        year = self.excerpt.evidence.document.metadata.get("year", "")
        return carried.union(years_in(" | ".join([year, *self.element.section, sentence])))

    @cached_property
    def measures(self) -> set[tuple[str, int]]:
        """Each unit and scale that it states anywhere."""
        stated = {(each.unit, each.scale) for each in units_stated(self.text)}
        return stated | {(fact.unit, 1) for fact in self.facts if fact.unit}

    @cached_property
    def facts(self) -> list[Fact]:
        """Those with a value, and then the numbers that were not read as facts."""
        read = self.excerpt.evidence.facts or facts_of(self.element, Conventions())
        valued = [fact for fact in read if fact.value is not None]
        standing = [fact for fact in valued if fact.standing != "struck_out"]
        cells = {fact.place: fact for fact in read if fact.source == "cell"}
        for rest in self._rest(valued):
            cell = cells.get(rest.place, rest)  # the ends of a range are of its column's year
            standing.append(replace(rest, period=cell.period, headings=cell.headings))
        return standing

    def is_about(self, company: str) -> bool:
        """A report may speak of other companies, and one with no tag may be anyone's."""
        own = not self.company or same_company(company, self.company)
        return own or bool(companies_named(self.text, [company]))

    def citation(self, place: Location | None = None, quote: str = "") -> Citation:
        place = place or self.element.locations[self.excerpt.place]
        whole = self.excerpt.evidence.citation()
        return replace(whole, page=place.page, box=place.box, quote=quote or whole.quote)

    def _rest(self, read: list[Fact]) -> Iterator[Fact]:
        """Such as the ends of a range, a number in a footnote, or a label in an unread chart."""
        element, home = self.element, self.element.locations[self.excerpt.place]
        taken = {(fact.place.box, abs(fact.value or 0) / fact.scale) for fact in read}
        boxes, sizes = {box for box, _ in taken}, {size for _, size in taken}
        pieces = list(self.sentences)
        cells = element.table.cells if element.table else []
        pieces += [
            Sentence(cell.text, Location(cell.page, cell.box, home.label))
            for cell in cells
            if cell.box not in boxes and not cell.struck
        ]
        noted = set(map(mark_of_note, element.notes))
        for piece in pieces:
            source = _SOURCES.get(element.kind, "sentence") if piece.place != home else "sentence"
            drawn = source == "callout"
            # "English (10)" is a value, unless there is a note 10.
            text = _ASIDE.sub(lambda n: " " if n[1] in noted else f" {n[1]} ", piece.text)
            for number in _with_range_units(split_marks(text)[0]):
                size = abs(float(number.readings[0]))
                if (piece.place.box, size) not in taken and not (drawn and size in sizes):
                    yield Fact(
                        source,
                        Label(tuple(element.section), element.caption, row=piece.text),
                        number.text,
                        piece.place,
                        abs(number.value) if number.bracketed else number.value,
                        number.unit,
                        number.scale,
                        number.step,
                        sentence=piece.text,
                        element_id=element.id,
                        document_id=element.document_id,
                        position=-1,
                    )


def _with_range_units(text: str) -> list[Number]:
    """Both ends of "$5-6 million" are in millions of dollars."""
    numbers = values_in(text, "")
    for at, (low, high) in enumerate(pairwise(numbers)):
        if re.fullmatch(r" ?(?:[-–/]|to|and|or) ?", text[low.span[1] : high.span[0]]):
            for end, own, other in ((at, low, high), (at + 1, high, low)):
                scale = own.scale if own.scale > 1 or own is high else high.scale
                numbers[end] = replace(own, unit=own.unit or other.unit, scale=scale)
    return numbers
