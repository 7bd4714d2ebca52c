"""The numbers in a statement, each with the year and the company that it is said to be of."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypeVar

from language.companies import companies_named
from language.periods import Mention, Period, find_periods, years_in
from language.quantities import DecimalMark, Number, find_counts, find_numbers
from language.standing import FALL, RISE
from language.words import NUMBER_LIST

Label = TypeVar("Label")

_NAMES_A_THING = re.compile(
    rf"(?i)\b(?:{NUMBER_LIST}|\d+(?:st|nd|rd|th)\b|(?:notes?|figures?|figs?\.|tables?|pages?|pp?\."
    r"|slides?|items?|sections?|chapters?|steps?|ISO|IFRS|GRI|SDG|forms?|no\.|covid-?|age[sd])"
    r" ?\d+(?:[.:–-]\d+|(?:,| and|, and| to) \d{1,3})*(?![\d%]|,\d))"
)
# What stands between a value and a year or a company that is its alone: "5 t of waste in 2023".
_BELONGS = re.compile(
    r"(?i)(?:(?!\b(?:than|from|to|compared|and|or|versus|vs|below|above|over|by|since|while)\b)"
    r"[^,;=(]){0,50}(?:\b(?:in|for|at|as of|during) (?:the )?(?:end of )?|\()"
)
_COMPARED = re.compile(r"(?i)\b(?:from|compared|versus|vs|than|against)\b[^,;]{0,25}$")
_DEFINITE = re.compile(r"(?i)\b(?:the|its|their) $")
_ISO_DATE = re.compile(r"\b((?:19|20)\d\d)-(0\d|1[0-2])(?:-([0-3]\d))?(?![\d-])")
_MOVE = re.compile(rf"(?i)(?P<rise>{RISE.pattern})(?! (?:of|to)\b(?<=up of|up to))|{FALL.pattern}")


@dataclass(frozen=True)
class Claim:
    number: Number
    statement: str
    years: frozenset[int] = frozenset()  # it is of one of these; empty if none is stated
    dated: bool = False  # the year is given for it alone
    companies: tuple[str, ...] = ()
    clause: str = ""  # the words between the values on each side of it
    is_operand: bool = False  # then the expression answers for its sign

    @property
    def lead(self) -> str:
        return self.statement[: self.number.span[0]]


def values_in(text: str, mark: DecimalMark = ".") -> list[Number]:
    """Its numbers, less years, dates and names such as "Scope 2"."""
    named = [each.span for each in find_periods(text) + iso_dates(text)]
    named += [found.span() for found in _NAMES_A_THING.finditer(text)]
    numbers = sorted(find_numbers(text, mark) + find_counts(text), key=lambda number: number.span)
    return [n for n in numbers if not any(a < n.span[1] and n.span[0] < b for a, b in named)]


def iso_dates(text: str) -> list[Mention]:
    """Such as "2009-07", which a question may ask for."""
    return [
        Mention(Period(int(found[1]), month=int(found[2]), day=int(found[3] or 0)), found.span())
        for found in _ISO_DATE.finditer(text)
    ]


def own_years(sentence: str) -> set[int]:
    """Those that it speaks of, and does not merely compare with."""
    dated = (each for each in find_periods(sentence) if each.period.year)
    return {m.period.year for m in dated if not _COMPARED.search(sentence[: m.span[0]])}


def claims_in(statement: str, companies: Collection[str], subjects: Sequence[str]) -> list[Claim]:
    """`subjects` are the companies that it is about if it names none."""
    numbers = values_in(statement)
    years = [(m.span, m.period.year) for m in find_periods(statement) if m.period.year]
    named = [(n.span, n.company) for n in companies_named(statement, companies) if n.capitalised]
    in_turn = "respective" in statement

    def attached(at: int, labels: list[tuple[tuple[int, int], Label]]) -> list[Label]:
        start = numbers[at].span[1]
        end = numbers[at + 1].span[0] if at + 1 < len(numbers) else len(statement)
        after = [(a, label) for (a, _), label in labels if start <= a < end and not in_turn]
        return [label for a, label in after if _BELONGS.fullmatch(statement, start, a)]

    alone = [attached(at, years)[:1] for at in range(len(numbers))]
    if in_turn and len(years) == len(numbers):
        alone = [[year] for _, year in years]
    edges = [0, *(edge for number in numbers for edge in number.span), len(statement)]
    shared = set(years_in(statement)) - {year for own in alone for year in own}
    claims = []
    for at, (number, own) in enumerate(zip(numbers, alone, strict=True)):
        lead = statement[: number.span[0]]
        # The statement's year is not that of "the $5 billion plan", which it only refers to.
        apart = _COMPARED.search(lead) or (at and _DEFINITE.search(lead))
        stated = set() if apart else {year for _, year in years}
        if shared and not in_turn and any(alone[:at]) and shared & set(years_in(lead[-40:])):
            stated = shared
        before = [company for (a, _), company in named if a < number.span[0]]
        whose = attached(at, named) or (before[-1:] if len(set(before)) == 1 else [])
        if len(set(before)) > 1 and not in_turn and not whose and at:
            last = numbers[at - 1].span[1]
            whose = [company for (a, _), company in named if last <= a < number.span[0]]
        whose = whose or [company for _, company in named] or list(subjects)
        clause = "" if in_turn else statement[edges[2 * at] : edges[2 * at + 3]]
        said = frozenset(own or stated)
        claims.append(Claim(number, statement, said, bool(own), tuple(whose), clause))
    return claims


def direction(lead: str) -> int:
    """1 if the words before a number last speak of a rise, -1 of a fall, and else 0."""
    moves = list(_MOVE.finditer(lead, max(0, len(lead) - 60)))
    return 0 if not moves else 1 if moves[-1]["rise"] else -1
