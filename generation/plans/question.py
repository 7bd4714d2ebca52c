"""A question, taken apart: its companies, periods, unit and limits, and the words that are left."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from language import questions, standing
from language.companies import Named, companies_named
from language.periods import Mention, Period, find_periods, last_years
from language.quantities import COUNT_WORDS, Number, find_numbers
from language.text import clean, fold, tidy, without
from language.units import Stated, units_stated
from language.words import Word, stems_of, words_of

Span = tuple[int, int]

MAX_WORDS = 64
OPENING_WORDS = 6
LEAD = 20  # characters before a unit, date or number that can say what it is for
_THROUGH = re.compile(r"(?i) ?(?:[-–—]|to|through|until) ?")
_LISTS = re.compile(r"(?i),? ?(?:and |& )?")
_FROM_A_BASE = re.compile(
    r"(?i)\b(?:since|from|against|versus|vs\.?|(?:compared|relative) (?:to|with)|than(?: in)?)"
    r"(?: (?:the|its|their))?(?: (?:year|end of))? $"
)
_BETWEEN = re.compile(r"(?i)between (?:the )?(?:(?:fiscal )?years )?$")
_AT_THE_END = re.compile(r"(?i)\b(?:(?:year[ -])?end|close)(?: of(?: the)?)?[ -]$")
_ITS_END = re.compile(r"(?i) (?:fiscal )?year[ -]end\b")
_NAMED_FOR_IT = re.compile(r" (?:[A-Z][\w-]+ ){0,4}(?:Plan|Program(?:me)?|Notes|Act)\b")
_ASKED_IN = re.compile(r"(?i)(?:\b(?:in|how many|of)|[(,]) ?$")
_BEYOND = re.compile(rf"(?i)(?:{standing.MORE.pattern}|{standing.LESS.pattern})(?: than)? ?$")
_COUNT = rf"(?P<count>\d\d?|{'|'.join(COUNT_WORDS)})"
_TOP = re.compile(
    rf"(?i)\b(?<!of )(?:top|bottom|the|which|what|(?:high|low)est) {_COUNT} (?!years"
    r"|fiscal)(?=[a-z])"
)
LATER_PLACES = ("second", "third", "fourth", "fifth")
_PLACE = re.compile(
    rf"\b({'|'.join(LATER_PLACES)})(?=[ -](?:\w+est|most|least)\b)", re.ASCII | re.IGNORECASE
)
_HOW_MANY_RANKED = re.compile(rf"(?i)(?<=the |top ){_COUNT} (?=\w+est |values )")
_SETS_APART = re.compile(
    r"(?i)\b(?:than|exceed\w*|above|below|cover|(?:gap|difference)\b.{0,80}\bbetween)\b"
)
_EXPECTED = re.compile(r"(?i)\bexpected\b(?! (?:credit|return|life|term|vol|divid|long))")
_OF_TIME = stems_of("year years earlier before baseline base periods two")
_POSSESSIVE = re.compile(r"\b((?:[A-Z][\w&.-]*[ ]){0,3}[A-Z][\w&.-]+)['’]s\b")
_CUE_CLASSES = {
    "MORE": standing.MORE,
    "LESS": standing.LESS,
    "RISE": standing.RISE,
    "FALL": standing.FALL,
    "AIM": standing.AIM,
}


@dataclass(frozen=True)
class Limit:
    """As in "above 10 Mt"."""

    number: Number
    above: bool
    inclusive: bool


@dataclass(frozen=True)
class Question:
    text: str
    words: tuple[Word, ...]
    companies: tuple[Named, ...] = ()
    mentions: tuple[Mention, ...] = ()  # of periods
    last_years: int = 0
    stated: Stated | None = None  # the unit that it asks for
    limit: Limit | None = None

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(word.stem for word in self.words)

    @cached_property
    def periods(self) -> list[Period]:
        return list(dict.fromkeys(m.period for m in self.mentions if m.years_back is None))

    @cached_property
    def years_back(self) -> list[int]:
        return list(dict.fromkeys(m.years_back for m in self.mentions if m.years_back is not None))

    @cached_property
    def is_range(self) -> bool:
        """Whether its two periods stand for all the years between them too."""
        if len(self.mentions) != 2 or len(self.periods) != 2:
            return False
        first, second = (mention.span for mention in self.mentions)
        link = self.text[first[1] : second[0]]
        between = link.strip() == "and" and _BETWEEN.search(self.text, 0, first[0])
        return bool(between or _THROUGH.fullmatch(link)) or first == second

    @cached_property
    def names_only_a_base(self) -> bool:
        """As "since 2019" does, which leaves the other end to be the latest."""
        if len(self.mentions) != 1 or not self.mentions[0].period.year:
            return False
        start = self.mentions[0].span[0]
        return bool(_FROM_A_BASE.search(self.text, max(0, start - 2 * LEAD), start))

    @cached_property
    def lists_periods(self) -> bool:
        """As "in 2018 and 2019" does, which one of the two does not answer."""
        links = (self.text[a.span[1] : b.span[0]] for a, b in pairwise(self.mentions))
        return not self.is_range and all(map(_LISTS.fullmatch, links))

    @cached_property
    def opening(self) -> questions.Opening:
        return questions.opening_of(self.text)

    @cached_property
    def search_words(self) -> str:
        return tidy(without(self.text, [each.span for each in self.companies]))

    @cached_property
    def top(self) -> int:
        """The 3 of "the three largest", or 0."""
        found = _TOP.search(self.text)
        return COUNT_WORDS.get(found["count"].lower()) or int(found["count"]) if found else 0

    @cached_property
    def place(self) -> int:
        """The 2 of "the second largest", or 1."""
        found = _PLACE.search(self.text)
        return 2 + LATER_PLACES.index(found[1].lower()) if found else 1

    @cached_property
    def ascending(self) -> bool | None:
        found = questions.ORDER.search(self.text)
        return bool(found["up"]) if found else None

    @cached_property
    def sets_things_apart(self) -> bool:
        """As "more A than B in 2023" does, where "more A than in 2022" compares years."""
        if len(self.mentions) > 1 or self.years_back or self.last_years or self.limit:
            return False
        link = _SETS_APART.search(self.text)
        after = (word for word in self.words if link and word.span[0] >= link.end())
        dated = link and any(0 <= m.span[0] - link.end() < len(" in the ") for m in self.mentions)
        return not dated and any(word.stem not in _OF_TIME for word in after)

    @cached_property
    def wants_order(self) -> bool:
        """Several things in order, and not just the first."""
        return (
            self.top > 1
            or self.ascending is not None
            or bool(questions.A_RANKING.search(self.text))
        )

    @cached_property
    def wants_names(self) -> bool:
        """Of what is ranked or counted: who, which or when, and not how much."""
        if self.opening in ("who", "which", "when"):
            return not re.match(r"(?i)what (?:is|was|are|were) the", self.text)
        return self.opening == "what" and not questions.OF_VALUES.search(self.text)

    @cached_property
    def wants_more(self) -> bool | None:
        """From its word for more or less. "Highest" says more than "top" or "over" does."""
        text = questions.ORDER.sub("", self.text)
        found = [
            (m, more)
            for more, words in ((True, standing.MORE), (False, standing.LESS))
            for m in words.finditer(text)
        ]
        found.sort(
            key=lambda each: (each[0][0].lower() in ("top", "over", "under"), each[0].start())
        )
        suffices = self.opening == "whether" and questions.SUFFICES.search(text)
        return found[0][1] if found else True if suffices else None

    @cached_property
    def either_way(self) -> tuple[str, str] | None:
        """The "Rise" and "Fall" of "Did it rise or fall?"."""
        found = questions.EITHER_WAY.search(self.text) if self.opening == "whether" else None
        return (found[1].capitalize(), found[2].capitalize()) if found else None

    @cached_property
    def compares_changes(self) -> bool:
        """As "Whose sales grew most?" does, where "A vs B: whose sales were higher?" does not."""
        has_two_ends = len(self.mentions) > 1 or self.last_years or any(self.years_back)
        words = standing.CHANGE if has_two_ends else standing.MOVEMENT
        return bool(words.search(self.text))

    @cached_property
    def wants_rise(self) -> bool | None:
        """None if it speaks of neither a rise nor a fall, or of both."""
        text = questions.ORDER.sub("", self.text)
        rise, fall = (bool(words.search(text)) for words in (standing.RISE, standing.FALL))
        return rise if rise != fall else None

    @cached_property
    def speaks_of_change(self) -> bool:
        return any(
            words.search(self.text) for words in (standing.CHANGE, standing.MORE, standing.LESS)
        )

    @cached_property
    def wants_aim(self) -> bool:
        due = any(self.text[: m.span[0]].lower().endswith("by ") for m in self.mentions)
        return due or any(
            words.search(self.text) for words in (standing.AIM, standing.FORECAST, _EXPECTED)
        )

    @cached_property
    def wants_yes_or_no(self) -> bool:
        return self.opening == "whether" and not self.either_way

    @cached_property
    def owners(self) -> list[str]:
        """Names in the possessive that are no known company's."""
        text = without(self.text, [each.span for each in self.companies])
        names = (found[1] for found in _POSSESSIVE.finditer(text))
        return [name[words[0].span[0] :] for name in names if (words := words_of(name))]

    @cached_property
    def cues(self) -> list[str]:
        """Its wording with the particulars taken out, which tells what operation it asks for."""
        slots = [(each.span, "COMPANY") for each in self.companies]
        slots += [(mention.span, "PERIOD") for mention in self.mentions]
        slots += [(self.limit.number.span, "LIMIT")] if self.limit else []
        slots += [(self.stated.span, "UNIT")] if self.stated else []
        tokens, at = ["^"], 0
        for (start, end), slot in [*sorted(slots), ((len(self.text), 0), "$")]:
            tokens += [*re.findall(r"[^\W\d]+|[%,/]", fold(self.text[at:start])), slot]
            at = max(at, end)
        classes = [
            next((name for name, words in _CUE_CLASSES.items() if words.fullmatch(t)), t)
            for t in tokens
        ]
        counts = [
            f"periods={min(3, len(self.mentions) + self.last_years)}",
            f"companies={min(2, len(self.companies))}",
            f"opening={self.opening}",
        ]
        pairs = [" ".join(pair) for each in (tokens, classes) for pair in pairwise(each)]
        crossed = [
            f"{count} {name}" for count in counts for name in _CUE_CLASSES if name in classes
        ]
        opening = [
            f"first {token}" for token in (*tokens[:OPENING_WORDS], *classes[:OPENING_WORDS])
        ]
        return list(dict.fromkeys([*tokens, *classes, *pairs, *counts, *crossed, *opening]))

    @cached_property
    def counted(self) -> int | None:
        """The place among its words of the "chargers" of "How many fast chargers are there?"."""
        if self.opening != "how_many":
            return None
        ends = (at - 1 for at in range(1, len(self.words)) if self.gap_before(at).strip(" -"))
        return next(ends, len(self.words) - 1)

    def gap_before(self, at: int) -> str:
        """What stands between this word and the one before."""
        return self.text[self.words[at - 1].span[1] : self.words[at].span[0]].lower()


def read_question(asked: str, companies: Sequence[str], common_words: Container[str]) -> Question:
    """A company's name in lower case counts, unless it is also a common word."""
    text = questions.without_instructions(asked)
    named = [
        each
        for each in companies_named(text, companies)
        if each.capitalised
        or not all(w.stem in common_words for w in words_of(text[slice(*each.span)]))
    ]
    recent = last_years(text)
    in_names = _covered(each.span for each in named)
    periods = [m for m in find_periods(text) if in_names.isdisjoint(range(*m.span))]
    mentions = _filled([m for m in periods if not _NAMED_FOR_IT.match(text, m.span[1])] or periods)
    taken = [each.span for each in named] + [mention.span for mention in mentions]
    taken += [recent[1]] if recent else []
    stated = _unit_asked(text)
    # An instruction may give the unit: "Answer in USD millions."
    instructed = _unit_asked(clean(asked)[len(text) :]) if not stated else None
    taken += [stated.span] if stated else []
    taken += [
        found.span()
        for words in (questions.ORDER, _HOW_MANY_RANKED, _PLACE)
        for found in words.finditer(text)
    ]
    taken += standing.bases_ruled_out(text).values()
    # "At the end of 2022" only dates it, and would find every "Balance at end of year".
    dating = [_AT_THE_END.search(text, max(0, m.span[0] - LEAD), m.span[0]) for m in mentions]
    dating += [_ITS_END.match(text, m.span[1]) for m in mentions]
    taken += [found.span() for found in dating if found and "balance" not in text.lower()]
    covered = _covered(taken)
    return Question(
        text,
        tuple(word for word in words_of(text) if covered.isdisjoint(range(*word.span)))[:MAX_WORDS],
        tuple(named),
        tuple(mentions),
        recent[0] if recent else 0,
        stated or (instructed and replace(instructed, span=(len(text), len(text)))),
        _limit(text, covered),
    )


def _covered(spans: Iterable[Span]) -> set[int]:
    return {at for span in spans for at in range(*span)}


def _filled(mentions: list[Mention]) -> list[Mention]:
    """ "June 30 and December 31, 2019" share a year, and "Q4 2019 and 2018" a quarter."""
    dated = [mention.period for mention in mentions if mention.period.year]
    filled: list[Mention] = []
    for mention in mentions:
        period = mention.period
        if period.until:
            filled.append(replace(mention, period=replace(period, until=0)))
            period = replace(period, year=period.until, until=0)
        elif dated and mention.years_back is None and not period.year:
            period = replace(period, year=dated[0].year, fiscal=dated[0].fiscal)
        elif period.year and not period.month and dated[0].part:
            period = period.filled_from(dated[0])
        filled.append(replace(mention, period=period))
    return filled


def _unit_asked(text: str) -> Stated | None:
    found = [
        each
        for each in units_stated(text)
        if (each.unit != "%" or not text[each.span[1] :].strip(")?. "))
        and each.unit not in ("year", "month")
    ]
    set_apart = [
        each for each in found if _ASKED_IN.search(text, max(0, each.span[0] - LEAD), each.span[0])
    ]
    return set_apart[-1] if set_apart else None


def _limit(text: str, covered: Container[int]) -> Limit | None:
    for number in find_numbers(text, "."):
        beyond = _BEYOND.search(text, max(0, number.span[0] - LEAD), number.span[0])
        is_a_count = beyond and beyond[0].lower() == "top " and not number.unit
        if beyond and number.span[0] not in covered and not is_a_count:
            return Limit(
                number, bool(standing.MORE.match(beyond[0])), beyond[0].lower().startswith("at ")
            )
    return None
