"""Facts from sentences. A value's label is the words on each side of it, up to its neighbours."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from facts.conventions import Conventions
from facts.headings import notes_for, read_heading, section_of, support_of
from facts.measures import Measure
from facts.sentences import Sentence
from language import standing
from language.marks import split_marks
from language.periods import Mention, Period, find_periods
from language.quantities import Number, find_counts, find_numbers
from language.text import tidy, without
from language.units import CURRENCIES
from language.words import NUMBER_LIST, stems_of
from store.elements import Element
from store.facts import Fact, Label, Source, Standing

Item = TypeVar("Item")

WORDS_BEFORE = 18
WORDS_AFTER = 12
WORDS_BESIDE_A_QUARTER = 2  # in a heading that dates what is under it: "Q3 financial highlights"
MAX_VALUES = 24  # a longer run of numbers is a table that was not seen as one
_NAMES_A_THING = re.compile(
    rf"(?i)\b(?:{NUMBER_LIST}|(?:notes?|figures?|fig\.|tables?|pages?|p\.|items?"
    r"|sections?|regulations?|chapters?|parts?|steps?|ISO|IFRS|IAS|ASC|ASU|GRI|SDG|COP|forms?"
    r"|rules?|topic|appendix|annex|exhibit|schedule|no\.|covid-?|arxiv:|doi:|isbn) ?\(?\d[\d.:-]*)"
    r"|^\W{0,2}\d{1,2}(?:[.)]|(?:\.\d+)*) (?=(?-i:[A-Z]))|\bone of\b|\b\d+(?:st|nd|rd|th)\b"
    r"|(?<=[a-z)] )(?<!of )(?<!to )(?<!was )(?<!is )(?<!were )\d\.$"
)
_OF_PHONES = re.compile(r"(?i)phone|\b(?:tel|fax|call|hotline)\b")
_A_PHONE = re.compile(
    r"(?<![\w,.])(?!(?:19|20)\d\d\b)(?:\+?\d{1,3}[ .-])?\(?\d{2,5}\)?(?:[ "
    r"-]\d{2,8}){1,4}(?<=\d{3})\b"
)
_CLAUSE_END = re.compile(
    r"\b(?:FY ?)?\d{2,4} ?:|[,;:(]|\.$| [–—-] "
    r"|\b(?:and|or|but|while|whereas|which|compared|versus|vs|up from|down from"
    r"|due to|driven|primarily|mainly|including|respectively)\b"
)
_LEADS_ON = re.compile(
    r"(?i)\b(?:to|from|by|or|with|(?P<shared>of|at|was|were|is|are))\b(?: \w+ly)?\W*$"
)
_A_NEW_ENTRY = re.compile(r" [A-Z][a-z]+ ")
_CUT_OFF = re.compile(r"[a-z] [$€£]?\d[\d,.]*(?<!\.)$")
_OUT_OF = re.compile(r" (?:out )?of (?:the |our |its )?")
_ITS_SUBJECT = re.compile(r"(?:The|Our|An?|Each) ((?:[\w-]+ ){1,3}?)(?:is|was|has|had|can|must)\b")
_ONLY_JOINS = re.compile(r"(?:[\s,;]|and|or)*")
_AGAINST = re.compile(
    r"(?i)\b(?:compared|comparison|relative|versus|vs|from|since|against|than|over|below|above)\b"
    r"\.?(?: (?:to|with|the|our|its|an?|in|that of|those of|end of|year-end))* ?$"
)
_COMPARED = re.compile(r"(?i)\b(?:compared|versus|vs)\b[^,;]{0,40}$")
_OF_A_WHOLE_YEAR = re.compile(r"(?i)\b(?:(?:full|for the|per|a)[ -]year|annual\w*|to date)\b")
_LINKING = frozenset(stems_of(
    "compared comparison versus vs up down approximately around nearly increase decrease reduction"
    " year years fiscal ended end period same total representing reaching million billion rise fall"
))  # fmt: skip
_MOVES = rf"(?:{standing.RISE.pattern}|{standing.FALL.pattern})"
_HEDGE = (
    r"(?: ?(?:approximately|about|around|nearly|almost|over|more than|at least|an?|further|~))*"
)
_MOVED_BY = re.compile(rf"(?i){_MOVES}(?: of|\D{{0,80}} by| in \D{{0,80}} of)?{_HEDGE} ?$")
_A_MOVE = re.compile(rf"(?i) ?(?:\w+ )?(?:{_MOVES}|higher|lower|below|above|less|more)\b")


@dataclass
class _Value:
    number: Number
    before: str  # from the end of the clause of the value before
    after: str
    start: int  # of `before`
    end: int  # of `after`
    row: str = ""
    column: str = ""
    period: Period | None = None
    is_change: bool = False


def sentence_facts(
    element: Element, sentence: Sentence, doc: Conventions, source: Source
) -> Iterator[Fact]:
    text, marks = split_marks(sentence.text)
    numbers = find_numbers(text, doc.mark) + find_counts(text)
    numbers = [n for n in numbers if n.text.isdigit() or n.text not in doc.company.split()]
    if not numbers:
        return
    mentions = find_periods(text)
    taken = [m.span for m in mentions] + [found.span() for found in _NAMES_A_THING.finditer(text)]
    numbers = [n for n in numbers if not any(a < n.span[1] and n.span[0] < b for a, b in taken)]
    for found in _A_PHONE.finditer(text) if _OF_PHONES.search(text) else ():
        start, end = found.span()
        numbers = [n for n in numbers if n.span[1] <= start or end <= n.span[0]]
        numbers.append(Number(found[0], found.span(), ()))
    if numbers and sentence.before and _CUT_OFF.search(text) and element.markdown.endswith(text):
        numbers = [n for n in numbers if n.span[1] < len(text)]  # its unit is in the next column
    if not 0 < len(numbers) <= MAX_VALUES:
        return
    values = list(
        _clauses(text, _with_ranges(text, sorted(numbers, key=lambda number: number.span)))
    )
    _name(values, text, mentions)
    quarter = None if _OF_A_WHOLE_YEAR.search(text) else _quarter_headed(element, doc)
    _date(values, text, mentions, doc, quarter)
    groups = tuple(filter(None, [sentence.heading]))
    if subject := _ITS_SUBJECT.match(sentence.before):
        values[0].row = re.sub(r"\b[Ii]t\b", subject[1].strip(), values[0].row, count=1)
    for value in values:
        number = value.number
        if number.bracketed and not number.text.startswith(("$(", "$ (")):  # an aside
            number = replace(number, readings=tuple(map(abs, number.readings)))
        fact = Fact(
            source,
            Label(section_of(element), element.caption, groups, value.row, value.column),
            number.text,
            sentence.place,
            period=value.period,
            standing=_standing(value, text, doc),
            basis=standing.basis_in(f"{value.row} {value.column}"),
            is_total=bool(re.search(r"(?i)\btotal", value.row)),
            is_change=value.is_change,
            notes=notes_for(marks, element),
            support=support_of(element),
            sentence=sentence.text,
            headings=groups if element.table else (),
        )
        if value.row or value.column:
            yield Measure(number if number.readings else None, number.unit, number.scale).fact(
                fact, doc
            )


def _with_ranges(text: str, numbers: Sequence[Number]) -> list[Number]:
    """ "$5-6bn" is one value, which has no one reading. "From 5 to 6" is two."""
    joined: list[Number] = []
    for number in numbers:
        low = joined[-1] if joined and joined[-1].readings and number.readings else None
        link = text[low.span[1] : number.span[0]].strip() if low else ""
        moved = low and re.search(
            r"(?i)(?:from|by|%) ?$", text[max(0, low.span[0] - 6) : low.span[0]]
        )
        rises = (
            low
            and abs(low.readings[0]) < abs(number.readings[0])
            and low.unit in ("", number.unit, *CURRENCIES)
        )
        if (
            low
            and rises
            and (
                link in ("-", "–")
                or (
                    link == "to"
                    and not moved
                    and not _MOVED_BY.search(text[max(0, low.span[0] - 40) : low.span[0]])
                )
            )
        ):
            span = low.span[0], number.span[1]
            joined[-1] = Number(text[slice(*span)], span, ())
        else:
            joined.append(number)
    return joined


def _clauses(text: str, numbers: Sequence[Number]) -> Iterator[_Value]:
    start = 0
    for number, stop in zip(numbers, [*(n.span[0] for n in numbers[1:]), len(text)], strict=True):
        first, last = number.span
        breaks = [m for m in _CLAUSE_END.finditer(text, last, stop) if not _in_a_date(text, m)]
        # "and" may join the words of one name, unless it is the last break before another value.
        if len(breaks) > 1 or stop == len(text):
            breaks = [
                m for m in breaks if m[0] != "and" or text[last : m.start()].isspace()
            ] or breaks * (stop < len(text))
        end = next_start = breaks[0].start() if breaks else stop
        if breaks and breaks[0][0] == ":" and text[start:first].rstrip().endswith(":"):
            end = next_start = last  # "Computers: 63% Phones: 95%"
        elif (
            not breaks
            and stop < len(text)
            and (link := _LEADS_ON.search(text, max(last, stop - 40), stop))
        ):
            end = link.start()
            next_start = last if link["shared"] else end
        elif (
            not breaks
            and stop < len(text)
            and _A_NEW_ENTRY.match(text, last)
            and _is_named(text[start:first])
        ):
            end = next_start = last
        yield _Value(number, text[start:first], text[last:end], start, end)
        start = next_start


def _is_named(before: str) -> bool:
    """As in a list that has lost its bullets: "Total energy 32 PJ Total water 578 ML"."""
    return before.strip()[:1].isupper() and not _LEADS_ON.search(before[-40:])


def _in_a_date(text: str, stop: re.Match[str]) -> bool:
    return any(m.span[0] < stop.start() < m.span[1] for m in find_periods(text))


def _name(values: list[_Value], text: str, mentions: Sequence[Mention]) -> None:
    """A value with no words of its own, as in "compared with $5m", is of the same thing."""

    def own_words(start: int, end: int) -> list[str]:
        spans = [(a - start, b - start) for a, b in (m.span for m in mentions) if start <= a < end]
        return tidy(without(text[start:end], spans)).split()

    for at, value in enumerate(values):
        first, last = value.number.span
        row = " ".join(own_words(value.start, first)[-WORDS_BEFORE:])
        column = " ".join(own_words(last, value.end)[:WORDS_AFTER])
        value.row, value.column = (
            part if set(stems_of(part)) - _LINKING else "" for part in (row, column)
        )
        value.is_change = bool(
            _MOVED_BY.search(text, max(0, first - 120), first) or _A_MOVE.match(value.after)
        )
        if at and not value.row and (before := values[at - 1]):
            value.row, value.column = before.row, value.column or before.column
            joins = _ONLY_JOINS.fullmatch(before.after + value.before.strip("("))
            value.is_change |= before.is_change and bool(joins)
    for value, following in zip(values[-2::-1], values[:0:-1], strict=True):
        if not value.column and _ONLY_JOINS.fullmatch(value.after + following.before):
            value.column = following.column
        elif _OUT_OF.fullmatch(value.after + following.before) and not value.number.unit:
            # In "five of the eight trustees are independent", only the five are.
            value.column = following.column
            following.row, following.column = "", " ".join(following.column.split()[:1])


def _date(
    values: list[_Value],
    text: str,
    mentions: Sequence[Mention],
    doc: Conventions,
    headed: Period | None,
) -> None:
    dated = [(m, p) for m in mentions if (p := _resolved(m, mentions, doc))]
    own = [(m, p) for m, p in dated if not _is_base(text, m)]
    lead = next((p for m, p in own if m.span[0] < values[0].number.span[0]), None)
    for value in values:
        first, last = value.number.span
        after = [p for m, p in own if last <= m.span[0] < value.end]
        before = [
            p for m, p in (own if value.is_change else dated) if value.start <= m.span[0] < first
        ]
        value.period = next(iter(after + before[::-1]), None)
    # In "$130m (2022: $128m)" the one year that is given is the year before.
    labelled = next(
        (
            p
            for m, p in own
            if text[m.span[1] :].lstrip().startswith(":") and m.span[0] > values[0].number.span[0]
        ),
        None,
    )
    general = lead or (labelled and Period(labelled.year + 1, fiscal=labelled.fiscal))
    general = general or next((v.period for v in values if v.period and not _is_a_foil(v)), None)
    general = general or next((p for m, p in own if m.span[0] >= values[-1].end), None)
    for value in values:
        if (
            not value.period
            and not value.is_change
            and _AGAINST.search(value.before[-40:])
            and value is not values[0]
            and not value.number.bound
        ):
            year = general.year if general else doc.year
            value.period = Period(year - 1) if year else None
        value.period = value.period or general or headed
    _pair_up(values, own, text)


def _is_a_foil(value: _Value) -> bool:
    """As in "compared with a rise of 4% in 2021", whose year is of no other value."""
    return bool(_AGAINST.search(value.before[-40:]) or _COMPARED.search(value.before))


def _quarter_headed(element: Element, doc: Conventions) -> Period | None:
    heading = read_heading(element.section[-1] if element.section else "")
    if len(heading.periods) != 1 or len(stems_of(heading.name)) > WORDS_BESIDE_A_QUARTER:
        return None
    (period,) = heading.periods
    year = period.year or doc.year
    return replace(period, year=year) if period.part and year else None


def _pair_up(values: list[_Value], dated: Sequence[tuple[Mention, Period]], text: str) -> None:
    """ "$3m and $2m in 2019 and 2018" gives each value the year in the same place."""
    for years in _runs(dated, lambda a, b: text[a[0].span[1] : b[0].span[0]]):
        for joined in _runs(values, lambda a, b: a.after + b.before):
            if len(joined) == len(years) > 1:
                for value, (_, period) in zip(joined, years, strict=True):
                    value.period = period.filled_from(years[0][1])


def _runs(items: Sequence[Item], between: Callable[[Item, Item], str]) -> list[list[Item]]:
    """Items with nothing but commas and "and" between them."""
    runs: list[list[Item]] = []
    for item in items:
        if runs and _ONLY_JOINS.fullmatch(between(runs[-1][-1], item)):
            runs[-1].append(item)
        else:
            runs.append([item])
    return runs


def _is_base(text: str, mention: Mention) -> bool:
    """The year that a change is measured from."""
    start, end = mention.span
    return bool(
        _AGAINST.search(text[max(0, start - 40) : start])
        or re.match(r"(?i) (?:base|levels?\b)", text[end : end + 8])
    )


def _resolved(mention: Mention, mentions: Sequence[Mention], doc: Conventions) -> Period | None:
    year = next((m.period.year for m in mentions if m.period.year), doc.year)
    if mention.years_back is not None:
        return Period(year - mention.years_back) if year else None
    return (
        mention.period
        if mention.period.year
        else replace(mention.period, year=year)
        if year
        else None
    )


def _standing(value: _Value, text: str, doc: Conventions) -> Standing:
    clause = text[: value.end]
    own = value.before[-90:] + value.after
    year = value.period and doc.fiscal.year_of(value.period)
    due = re.search(r"(?i)\bby (?:the end of )?(?:FY ?)?20\d\d", own) and not (
        year and doc.year and year <= doc.year
    )
    due = due or bool(re.search(r"(?i)\bby the \D{0,8}20[2-9]0s\b", own))
    if due or (standing.AIM.search(own) and not standing.ACHIEVED.search(own)):
        return "target"
    if standing.FORECAST.search(value.before[-90:]):
        return "forecast"
    # A report is signed after its year ends: "As of February 20, there were 1,574 holders."
    is_at_signing = doc.year and year == doc.year + 1 and value.period and value.period.is_a_day
    if year and doc.year and year > doc.year and not is_at_signing:
        return "target" if standing.AIM.search(clause) else "forecast"
    return "baseline" if standing.BASELINE.search(own) and not value.is_change else "actual"
