"""What a selector is matched with: a label's facts over the years, a set of rows, or a sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from facts.headings import section_of, support_of
from facts.sentences import Sentence, sentences_of
from facts.sums import Amount, sums_in
from generation.evidence import Evidence
from language import standing, units
from language.marks import split_marks
from language.periods import Period, find_periods
from language.questions import POINTS_BACK
from language.text import tidy
from language.words import Word, acronym, stems_of, words_of
from store.elements import Element
from store.facts import Fact, Label
from store.geometry import Box

FIELDS = ("row", "column", "groups", "title", "section", "around")
NEIGHBOURS_READ = 300  # characters
WORDS_ROUND_A_YEAR = 4
SHORTEST_QUOTE = 5  # words
LONGEST_QUOTE = 55  # where sentences are quoted together
MAX_ROWS = 40  # a longer list is no answer
_VERSION = re.compile(
    rf"(?i)(?:\bas )?(?:{standing.RESTATED.pattern}|{standing.FIRST_REPORTED.pattern}"
    r"|\b(?:as reported|actuals?|unaudited|(?<![a-z] )audited)\b)"
)
_A_TOTAL = re.compile(
    r"(?i)^\W*(?:(?:grand |sub-?)?total|(?:all|whole|consolidated|worldwide|group|overall)\b)"
    r"|total\W*$"
)
_A_PRONOUN = re.compile(r"\b(?:[Ii]ts?|[Tt]hey|This|These|The (?:site|plant|project|facility))\b")
_ASIDE = re.compile(r"\([^()]{12,}\)")


@dataclass(eq=False)
class Series:
    label: Label
    facts: list[Fact]
    around: str = ""  # other words that bear on it
    members: list["Series"] = field(default_factory=list)  # if it is a set of rows or columns
    whole: "Series | None" = None  # the total that it is a part of
    name: str = ""  # what tells it from the others of its set

    @cached_property
    def first(self) -> Fact:
        return next((fact for fact in self.facts if fact.value is not None), self.facts[0])

    @cached_property
    def stems(self) -> tuple[tuple[str, ...], ...]:
        """For each of `FIELDS`."""
        label = self.label
        unit = self.first.unit
        title = f"{label.title} | {unit} | {units.counted(unit, '2')} | {units.measure_of(unit)}"
        return tuple(
            map(
                stems_of,
                (
                    label.row,
                    label.column,
                    " | ".join(label.groups),
                    title,
                    " | ".join(label.section),
                    self.around,
                ),
            )
        )

    @cached_property
    def short_row(self) -> str:
        """Without a long remark in brackets, which a question would not repeat."""
        return tidy(_ASIDE.sub("", self.label.row))

    @cached_property
    def name_words(self) -> list[Word]:
        return words_of(f"{self.short_row} | {self.label.column}")

    @cached_property
    def initials(self) -> str:
        return "".join(word.stem[0] for word in self.name_words)

    @cached_property
    def acronyms(self) -> list[Word]:
        in_capitals = len(self.name_words) > 1 and self.own_words.isupper()
        return [] if in_capitals else list(filter(acronym, self.name_words))

    @cached_property
    def word_pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pair for stems in self.stems[:4] for pair in pairwise(stems))

    @cached_property
    def fields_of(self) -> dict[str, int]:
        """For each stem, a bit for each of the fields that has it."""
        bits: dict[str, int] = {}
        for at, stems in enumerate(self.stems):
            for stem in stems:
                bits[stem] = bits.get(stem, 0) | 1 << at
        return bits

    def whole_named(self, words: Iterable[Word]) -> "Series | None":
        """A country's share of revenue is of all revenue, though it stands under its region."""
        asked, wholes = {"total", *(word.stem for word in words)}, [self]
        while (outer := wholes[-1].whole) and outer not in wholes:
            wholes.append(outer)
        return next((each for each in wholes[1:] if asked >= {*each.stems[0]}), self.whole)

    @cached_property
    def path(self) -> str:
        label = self.label
        return " > ".join(filter(None, [label.title, *label.groups, label.row, label.column]))

    @cached_property
    def own_words(self) -> str:
        return f"{self.label.row} {self.label.column}".strip()


def value_series(evidence: Evidence) -> list[Series]:
    element = evidence.element
    by_key: dict[object, Series] = {}
    unit_of: dict[Label, str] = {}
    for fact in sorted(evidence.facts, key=lambda fact: fact.value is None):
        if fact.standing == "struck_out":
            continue
        label = replace(
            fact.label, row=_unversioned(fact.label.row), column=_unversioned(fact.label.column)
        )
        unit = fact.unit if fact.value is not None else unit_of.get(label, "")
        unit_of.setdefault(label, unit)
        key = (label, unit, fact.is_change, fact.sentence, fact.sentence and fact.standing)
        if key not in by_key:
            by_key[key] = Series(label, [], " ".join([_around(fact, element), *fact.notes[:1]]))
        by_key[key].facts.append(fact)
    series = sorted(by_key.values(), key=lambda each: each.first.position)
    _link_wholes(
        [each for each in series if not each.first.sentence and each.first.value is not None]
    )
    return series


def _around(fact: Fact, element: Element) -> str:
    if not fact.sentence:
        return element.neighbours[:NEIGHBOURS_READ]
    if fact.source == "callout":
        return f"{fact.sentence} {element.markdown[:NEIGHBOURS_READ]}"
    if not _A_PRONOUN.search(fact.sentence):
        return fact.sentence
    before = element.markdown[: max(0, element.markdown.find(fact.sentence))][-NEIGHBOURS_READ:]
    return f"{before.rstrip('. ').rpartition('. ')[2]} {fact.sentence}"


def row_sets(series: Sequence[Series]) -> Iterator[Series]:
    """The rows under one heading, the headings themselves, and the columns of one row."""
    sets: dict[tuple[Label, str, bool], list[Series]] = {}
    for each in series:
        label, fact = each.label, each.first
        if fact.sentence or fact.is_change or all(f.value is None for f in each.facts):
            continue
        bare_total = (fact.is_total or label.row.endswith("total")) and _A_TOTAL.search(label.row)
        if not bare_total and label.row:
            sets.setdefault((replace(label, row=""), fact.unit, True), []).append(
                replace(each, name=label.row)
            )
        elif label.groups:
            outer = replace(label, groups=label.groups[:-1], row="")
            sets.setdefault((outer, fact.unit, True), []).append(
                replace(each, name=label.groups[-1])
            )
        if label.column and not re.match(r"(?i)(?:total|consolidated)", label.column):
            sets.setdefault((replace(label, column=""), fact.unit, False), []).append(
                replace(each, name=label.column)
            )
        if label.groups and not bare_total:
            across = replace(label, groups=label.groups[:-1], row=label.row + " ")
            sets.setdefault((across, fact.unit, True), []).append(
                replace(each, name=label.groups[-1])
            )
    for (label, _, by_row), members in sets.items():
        if 1 < len(members) <= MAX_ROWS:
            members = _without_their_total(members)
            whole = members[-1].whole if by_row else None
            heading = label.groups[-1] if label.groups else whole.label.row if whole else ""
            named = replace(
                label,
                row=label.row.strip() or heading,
                groups=label.groups if label.row else label.groups[:-1],
            )
            yield Series(
                named, members[0].facts, " | ".join(each.name for each in members), members
            )


def _without_their_total(members: list[Series]) -> list[Series]:
    """The first or last may be all the others together, under any name: "Group", "Portfolio"."""
    amounts = [[Amount(each.first.value or 0, each.first.step or 1)] for each in members]
    for order in (range(len(members)), range(len(members))[::-1]):
        if len(sums_in(amounts, order).get(order[-1], ())) == len(members) - 1:
            return [members[at] for at in sorted(order[:-1])]
    return members


def sentence_series(evidence: Evidence) -> list[Series]:
    sentences = list(_with_their_headings(sentences_of(evidence.element)))
    return [
        _statement(evidence, _with_what_follows(sentence, sentences[at + 1 : at + MAX_ROWS]), at)
        for at, sentence in enumerate(sentences)
    ]


def year_series(sentences: Sequence[Series]) -> Iterator[Series]:
    """Each year that a sentence gives, labelled by the words beside it."""
    for each in sentences:
        text = each.label.row
        for mention in find_periods(text):
            start, end = mention.span
            if mention.period.year and text[end : end + 1] != "s":  # "the 2020s" is no year
                near = [
                    *text[:start].split()[-WORDS_ROUND_A_YEAR:],
                    *text[end:].split()[: WORDS_ROUND_A_YEAR // 2],
                ]
                fact = replace(
                    each.first, printed=text[start:end], period=Period(mention.period.year)
                )
                yield Series(replace(each.label, column=" ".join(near)), [fact], each.around)


def _unversioned(name: str) -> str:
    return tidy(_VERSION.sub("", name)) if _VERSION.search(name) else name


def _link_wholes(series: Sequence[Series]) -> None:
    """A row's whole is the row that it stands under, or else the next total in its column."""
    rows = {(each.label, each.first.unit): each for each in series}
    totals: dict[tuple[str, str], Series] = {}
    for each in reversed(series):
        label, column = each.label, (each.label.column, each.first.unit)
        parent = (
            replace(label, groups=label.groups[:-1], row=label.groups[-1]) if label.groups else None
        )
        total = totals.get(column)
        if total and not each.first.is_total and total.label.groups != label.groups:
            # The next total is of more than its group, unless it is named for that.
            named = label.groups and set(stems_of(label.groups[-1])) <= set(total.stems[0])
            total = total if named else None
        each.whole = (parent and rows.get((parent, each.first.unit))) or total
        if each.first.is_total and "total" in each.stems[0]:
            totals[column] = each


def _with_their_headings(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """A few words alone, such as a heading or a signer's name, go with what comes next."""
    held: Sentence | None = None
    for sentence in sentences:
        is_short = len(sentence.text.split()) < SHORTEST_QUOTE and not sentence.heading
        held = _joined(held, sentence) if held else sentence
        if not is_short or len(held.text.split()) > LONGEST_QUOTE // 3:
            yield held
            held = None
    yield from [held] if held else []


def _with_what_follows(sentence: Sentence, following: Sequence[Sentence]) -> Sentence:
    """The list that it opens, or a next sentence that makes no sense without it."""
    for at, item in enumerate(following):
        goes_on = (item.heading.endswith(":") and item.heading in sentence.text) or (
            not at and POINTS_BACK.match(item.text)
        )
        if not goes_on or len(f"{sentence.text} {item.text}".split()) > LONGEST_QUOTE:
            break
        sentence = _joined(sentence, item)
    return sentence


def _joined(first: Sentence, second: Sentence) -> Sentence:
    boxes = [each.place.box for each in (first, second) if each.place.page == first.place.page]
    place = replace(first.place, box=Box.around(boxes))
    return replace(first, text=f"{first.text} {second.text}", place=place)


def _statement(evidence: Evidence, sentence: Sentence, position: int) -> Series:
    element = evidence.element
    text = split_marks(sentence.text)[0]
    label = Label(
        section_of(element), element.caption, (sentence.heading,) * bool(sentence.heading), text
    )
    fact = Fact(
        "callout" if element.kind == "figure" else "sentence",
        label,
        text,
        sentence.place,
        support=support_of(element),
        sentence=sentence.text,
        headings=label.groups if element.table else (),
        element_id=element.id,
        document_id=element.document_id,
        position=position,
    )
    return Series(label, [fact], sentence.before)
