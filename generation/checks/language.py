"""The values in a sentence, the words that go with each, and the cues that say how to take it."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from generation.lookup.terms import (
    DAY,
    NUMBER_WORDS,
    NUMBERED,
    Terms,
    days_in,
    months_in,
    terms_of,
    years_in,
)
from language.quantities import DecimalMark, Number, find_numbers
from language.units import SCALE_WORDS

Span = tuple[int, int]

HEDGE = re.compile(r"(?i)\b(?:about|approx\w*|around|roughly|estimat\w+|nearly|almost|some)\b|[~≈]")
UP = re.compile(r"(?i)\b(?:increas\w+|r[io]sen?|rising|gr[eo]w\w*|up|gain\w*)\b")
DOWN = re.compile(
    r"(?i)\b(?:decreas\w+|declin\w+|f[ae]ll\w*|drop\w*|down|reduc\w+|cut|shr[aiu]nk)\b"
)
NEGATIVE = re.compile(rf"{DOWN.pattern}|\b(?:los[st]\w*|negative|minus|deficit|used|lower|less)\b")
RELATIVE = re.compile(
    r"(?i)\b(?:prior|previous\w*|earlier|before|ago|last|from|compared|versus|vs)\b"
)
WANTS_A_NUMBER = re.compile(
    r"(?i)\bhow (?:many|much)\b|\bwhat (?:(?:is|was) the )?(?:percent\w*|share|proportion|amount)\b"
)

_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORD_VALUES = {word: at for at, word in enumerate(NUMBER_WORDS)} | {
    word: 20 + 10 * at for at, word in enumerate(_TENS)
}
_WORD = "|".join(sorted(_WORD_VALUES, key=len, reverse=True))
_SPELLED = re.compile(
    rf"(?i)\b(?:{_WORD}|a(?= hundred| (?:{'|'.join(SCALE_WORDS)})))\b"
    rf"(?:(?:[ -]|(?<=hundred) and )(?:{_WORD}|hundred)\b)*"
)
_BREAKS = [
    re.compile(pattern)
    for pattern in (
        r"[A-Z][^:]*: $",
        r";|\b(?:while|whereas|but|compared|versus|vs|against|(?:up|down) from|of which)\b",
        r",(?= )|\band\b|\bor\b",
        r"\b(?:to|from|than|with|plus|minus)\b|[(+=]",
    )
]


@lru_cache(maxsize=20_000)
def wording(text: str) -> Terms:
    """Its terms, with all else that tells one label from the next: years, months and days."""
    months = {f"month {month}" for month in months_in(text)}
    return terms_of(text) | set(map(str, years_in(text))) | days_in(text) | months


def naming_spans(text: str) -> list[Span]:
    """Where digits name a thing and measure nothing: "31 March", "Scope 2"."""
    return [found.span() for pattern in (DAY, NUMBERED) for found in pattern.finditer(text)]


def within(span: Span, spans: list[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in spans)


def values(text: str, mark: DecimalMark) -> list[Number]:
    """The numbers in digits or in words, years included, bar those that are names."""
    names = naming_spans(text)
    numbers = [*find_numbers(text, mark), *_spelled(text)]
    return sorted((n for n in numbers if not within(n.span, names)), key=lambda n: n.span)


def clauses(text: str, spans: list[Span]) -> list[str]:
    """For each value, the part of the sentence that says what it is."""
    if len(spans) > 1 and "respectively" in text:
        for listing in (text[: spans[0][0]], text[spans[-1][1] :].partition("respectively")[0]):
            items = [item for item in re.split(r",? and |, ", listing) if item.strip(" ,")]
            if len(items) == len(spans):
                return items
        return [text] * len(spans)
    plain = DAY.sub(lambda day: "_" * len(day[0]), text).replace("_,", "__")
    cuts = [0, *(_cut(plain, one[1], other[0]) for one, other in pairwise(spans)), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)][: len(spans)]


def _cut(text: str, start: int, end: int) -> int:
    found = next(filter(None, (pattern.search(text, start, end) for pattern in _BREAKS)), None)
    return found.start() if found else end


def _spelled(text: str) -> list[Number]:
    numbers = []
    for words in _SPELLED.finditer(text):
        value = 0
        for word in re.findall(r"[a-z]+", words[0].lower().replace(" and ", " ")):
            value = value * 100 if word == "hundred" else value + _WORD_VALUES.get(word, 1)
        for number in find_numbers(f"{value}{text[words.end() : words.end() + 24]}")[:1]:
            suffix = number.text.removeprefix(str(value))
            # "One" is mostly a pronoun.
            if value != 1 or suffix or not re.search(r"\w", text.replace(words[0], "")):
                span = words.start(), words.end() + len(suffix)
                numbers.append(replace(number, text=text[slice(*span)], span=span))
    return numbers
