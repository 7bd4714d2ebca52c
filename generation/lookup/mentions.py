"""The values in a sentence, each with the words and the year that go with it."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from generation.lookup.terms import (
    DAY,
    FILLER,
    NUMBER_WORDS,
    NUMBERED,
    Terms,
    phrases,
    terms_of,
    years_in,
)
from language.quantities import Number, decimal_mark, find_numbers
from language.units import UNIT

PHONE = r"(?<![\w$.,])\+?\(?\d{2,5}\)?(?:[ .-]\(?\d{1,7}\)?){0,3}[ .-]\d{4,7}(?![\w,%])"
_FOOTNOTE_MARK = re.compile(
    r"\(\d\)|^\d\d?(?:[.)](?!\d)|(?= [A-Z][a-z]+ [a-z]))|\[\d+\]|(?<=[a-z%][.,])\d\d?\b|(?<=%)\d"
)
_SPELLED = re.compile(rf"(?i)\b(?:{'|'.join(NUMBER_WORDS[2:])})\b(?!-)")
# "10 m (30 feet)"
_CONVERSION = re.compile(rf"(\d ?(?:{UNIT})) \((?:about )?[\d.,]+ ?(?!%)(?:{UNIT})\.?\)")
_STRONG_BREAK = re.compile(
    r"[;(–—]|,(?= )|\b(?:while|whereas|but|compared|versus|vs|including|of which|which|than)\b"
)
_WEAK_BREAK = re.compile(r"\b(?:(?:up |down )?from|or|and|with)\b")
_NEXT_ENTRY = re.compile(r"[A-Z][^:]*: $")
_LINK = re.compile(r"\b(?:to|at|of|in|for|on|by)\s+\S*$")
_LOOKS_BACK = re.compile(
    r"(?i)\b(?:compared|versus|vs|than|relative to|against|(?:up|down) from|(?:prior|previous|last)"
    r"[ -]year|years? (?:earlier|ago))\b"
)


@dataclass(frozen=True)
class Mention:
    number: Number
    left: str  # the words of its clause before it
    right: str
    subject: str  # what it shares with the sentence's first value: "Sales were" 5 here and 4 there
    years: frozenset[int]


def values_in(text: str) -> list[Number]:
    """The numbers that measure something: no dates, names of things or footnote marks."""
    skipped = [m.span() for mark in (DAY, NUMBERED, _FOOTNOTE_MARK) for m in mark.finditer(text)]
    numbers = find_numbers(text, decimal_mark(text))
    numbers += [_spelled(word) for word in _SPELLED.finditer(text)]
    kept = (n for n in numbers if not any(start <= n.span[0] < end for start, end in skipped))
    return sorted(kept, key=lambda number: number.span)


def _spelled(word: re.Match[str]) -> Number:
    digits = str(NUMBER_WORDS.index(word[0].lower()))
    number = find_numbers(digits + word.string[word.end() : word.end() + 24])[0]
    span = (word.start(), word.end() + len(number.text) - len(digits))
    return replace(number, text=word.string[slice(*span)], span=span)


def mentions_in(text: str, of_years: bool, given: Terms) -> list[Mention]:
    """A number among the `given` terms is a name, as "3M" is, or part of what was asked."""
    text = _CONVERSION.sub(r"\1", text)
    phones = [m.span() for m in re.finditer(PHONE, text) if not years_in(m[0])]
    numbers = [
        number
        for number in values_in(text)
        if number.is_year == of_years and number.text.casefold() not in given
        if not any(a <= number.span[0] < b for a, b in phones)
    ]
    if not (numbers := _with_ranges_joined(text, numbers)):
        return []
    if listed := _in_order_of_years(text, numbers):
        return listed
    if "respectively" in text and len(numbers) > 1:
        return []  # which value goes with which thing cannot be read from nearness
    opening = text[: numbers[0].span[0]]
    cuts = [0, *(_cut(text, one, other) for one, other in pairwise(numbers)), len(text)]
    mentions: list[Mention] = []
    for number, (start, end) in zip(numbers, pairwise(cuts), strict=True):
        left, right = text[start : number.span[0]], text[number.span[1] : end]
        years = years_in(f"{left} {_LOOKS_BACK.split(right)[0]}")
        if not years and start and _looks_back(text[numbers[0].span[1] : number.span[0]], right):
            continue  # an earlier value, of no stated year
        if mentions and not number.unit and re.match(r" (?:in|for|at|from|on|outside)\b", right):
            right = f" {_noun_of(mentions[-1])}{right}"  # "40 shops in Spain and 9 in Peru"
        years = [] if of_years else years or years_in(opening) or _only_year(text)
        subject = _shared(opening, left) if start else ""
        mentions.append(Mention(number, left, right, subject, frozenset(years)))
    return mentions


def _looks_back(before: str, after: str) -> bool:
    return bool(_LOOKS_BACK.search(before) or re.search(r"\bfrom $", before)) or bool(
        re.search(r"(?i)\b(?:prior|previous|last)[ -]year|years? (?:earlier|ago)", after)
    )


def _noun_of(mention: Mention) -> str:
    return re.split(r"\b(?:in|for|at|from|on|outside)\b|[,;]", mention.right)[0].strip()


def _shared(opening: str, left: str) -> str:
    """A clause that names a thing of its own puts it in the place of the first clause's."""
    if not terms_of(left) - FILLER - terms_of("compared versus vs including increase decrease"):
        return opening
    named = [run for run in phrases(opening) if run - FILLER]
    kept = frozenset().union(*named[:-1])
    return " ".join(word if terms_of(word) <= kept else "of" for word in opening.split())


def _only_year(text: str) -> list[int]:
    years = years_in(_LOOKS_BACK.split(text)[0])
    return years if len(set(years)) == 1 else []


def _with_ranges_joined(text: str, numbers: list[Number]) -> list[Number]:
    """ "220-240 V" and "between 5 and 40 °C" are one value each."""
    joined: list[Number] = []
    codes: list[Number] = []  # with no unit, "302-1" numbers a clause and "24/7" is a word
    for number in numbers:
        last = joined[-1] if joined else None
        gap = text[last.span[1] : number.span[0]] if last else ""
        before = text[: last.span[0]] if last else ""
        is_range = re.fullmatch(r" ?[-–~/x×] ?", gap) or (
            last
            and last.unit in ("", number.unit)
            and (
                (gap == " and " and before.endswith("between "))
                or (
                    gap == " to " and not re.search(r"\b(?:from|by|\w+ed|rose|fell|grew) $", before)
                )
            )
        )
        if last and is_range:
            span = (last.span[0], number.span[1])
            joined[-1] = replace(number, text=text[slice(*span)], span=span)
            codes += [] if number.unit or gap.strip().isalpha() else [joined[-1]]
        else:
            joined.append(number)
    return [number for number in joined if number not in codes]


def _cut(text: str, one: Number, other: Number) -> int:
    """Where the words that go with one value end, and those of the next begin."""
    between = (text, one.span[1], other.span[0])
    if entry := _NEXT_ENTRY.search(*between):
        return entry.start()
    dated = [day.end() for day in DAY.finditer(text)]
    strong = [found for found in _STRONG_BREAK.finditer(*between) if found.start() not in dated]
    chosen = strong or list(_WEAK_BREAK.finditer(*between))[-1:] or list(_LINK.finditer(*between))
    return chosen[0].start() if chosen else other.span[0]


def _in_order_of_years(text: str, numbers: list[Number]) -> list[Mention]:
    """ "5, 6 and 7 in 2021, 2022 and 2023", with the years on either side of the lists."""
    years = years_in(text)
    lists = [numbers[:1]]
    for one, other in pairwise(numbers):
        if not re.fullmatch(r"(?: ?,)? (?:and )?", text[one.span[1] : other.span[0]]):
            lists.append([])
        lists[-1].append(other)
    if len(years) < 2 or any(len(values) != len(years) for values in lists):
        return []
    starts = [0, *(values[-1].span[1] for values in lists)]
    last = text[starts[-1] :]
    return [
        Mention(number, text[start : values[0].span[0]], last, "", frozenset([year]))
        for values, start in zip(lists, starts, strict=False)
        for number, year in zip(values, years, strict=True)
    ]
