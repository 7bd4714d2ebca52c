"""What a statement says in words: its quotations, its names and its gist."""

import re
from collections.abc import Sequence
from itertools import pairwise

from generation.checks.claims import iso_dates, values_in
from generation.checks.reply import QUOTATION, Unsupported
from generation.checks.sources import Source
from language.periods import find_periods, years_in
from language.quantities import Number
from language.text import fold, without
from language.words import stems_of, words_of
from store.answers import Citation
from store.elements import Location

LEAST_SUPPORT = 0.4  # of a statement's own words, the share that its sources must hold
NAME_LETTERS = 6  # so that "Germans" is borne out by "Germany"
SAME_EVENT = 3  # words; a clause with as many, all in one sentence, retells that sentence
LAST_MONTH_OF_THE_YEAR_BEFORE = 3  # "fiscal 2022" may end in March 2023
YES_OR_NO = re.compile(r"(?i)^(yes|no)(?:[,.:;!]|\s*$| [–—-])")
_TENS = re.compile(r"(?i)\b(?:(?:thir|for|fif|six|seven|eigh|nine)ty|twenty-\w+|hundred)\b")
_NAME = re.compile(r"(?<=[\w,] )(?!Figure|Table|Chart|Page|Slide|Section|Step|Note)[A-Z][a-z]+")
_NOT = re.compile(r"(?i)\b(?:not|no|never|cannot)\b|n['’]t\b")
_MINUS = re.compile(r"(?<![\w%)])(?<![\d%] )[-−–](?=[$€£]?\d)")
_OWNER = re.compile(r"\b[A-Z]\w+(?=['’]s\b)")


def quotations(statement: str, question: str, cited: Sequence[Source]) -> list[Citation]:
    citations = []
    for found in QUOTATION.finditer(statement):
        parts = [_letters(part) for part in re.split(r"\.{3}|…|\[\D*?\]", found[1] or found[2])]
        holders = [
            (source, sentence)
            for source in cited
            for sentence in source.sentences
            if all(part in _letters(sentence.text) for part in parts)
        ]
        # In a table or a figure, the order in which the words were read is not the eye's.
        stems = set(stems_of(found[0]))
        wholes = [
            source
            for source in cited
            if all(part in _letters(source.text) for part in parts)
            or (source.element.kind != "text" and stems and stems <= source.stems)
        ]
        if holders:
            citations.append(holders[0][0].citation(holders[0][1].place, holders[0][1].text))
        elif wholes:
            citations.append(wholes[0].citation(quote=found[1] or found[2]))
        elif not all(part in _letters(question) for part in parts):
            raise Unsupported(f"{found[0]} is not in the sources that it cites.")
    return citations


def check_mentions(
    statement: str, values: list[Number], question: str, sent: list[Source], seen: bool = False
) -> None:
    """A year, a code or an owner is no value, but it must not come from nowhere."""
    known = "\n".join([question, *(source.text for source in sent)])
    years = {each.period.year for each in find_periods(question)}.union(*(s.years for s in sent))
    rest = without(statement, [n.span for n in values] + _rewritten_dates(statement, known))
    mentions = [each for each in find_periods(rest) if each.period.year]
    for mention in mentions:
        if mention.period.year not in years and str(mention.period.year) not in known:
            raise Unsupported(f"{mention.period} is nowhere in the sources.")
    days = [str(each.period.day) for each in find_periods(rest) if each.period.day]
    rest = without(rest, [each.span for each in mentions])
    for digits in {*re.findall(r"\d+", rest), *days}:
        if not re.search(rf"(?<!\d)(?<!\d,)0?{digits.lstrip('0') or 0}(?!\d)", known):
            raise Unsupported(f"{digits} is nowhere in the sources.")
    folded = fold(known)
    names = _NAME.findall(rest) if not (values or seen) else []
    for word in _OWNER.findall(rest) + _TENS.findall(rest) + names:
        if stems_of(word) and fold(word).removesuffix("s")[:NAME_LETTERS] not in folded:
            raise Unsupported(f"“{word}” is nowhere in the sources.")


def check_dates(statement: str, cited: Sequence[Source]) -> None:
    """A date that belongs to no value must fit the year that it explains, or the event."""
    for year, date in pairwise(find_periods(statement)):
        explains = statement[year.span[1] : date.span[0]].strip() == "(" and date.period.month
        late = date.period.month <= LAST_MONTH_OF_THE_YEAR_BEFORE
        dated = year.period.year and date.period.year and not year.period.month
        if explains and dated and not 0 <= date.period.year - year.period.year <= late:
            raise Unsupported(f"{date.period} is not in {year.period}.")
    for clause in re.split(r"[,;:] ", QUOTATION.sub(", ", statement)):
        stems = set(stems_of(without(clause, [each.span for each in find_periods(clause)])))
        said = set(years_in(clause))
        if not said or values_in(clause) or len(stems) < SAME_EVENT:
            continue
        texts = [each.text for source in cited for each in source.sentences]
        texts += [source.text for source in cited if source.element.kind != "text"]
        given = [set(years_in(text)) for text in texts if stems <= set(stems_of(text))]
        if given and all(years and not years & said for years in given):
            raise Unsupported(f"“{clause.strip()}” is given for {min(given[0])}.")


def support(statement: str, question: str, cited: Sequence[Source]) -> list[Citation]:
    """The sentence that holds most of a statement's words, if the sources hold enough of them."""
    said = YES_OR_NO.sub("", statement, count=1).lstrip()
    for date in reversed(iso_dates(said)):
        said = f"{said[: date.span[0]]}{date.period}{said[date.span[1] :]}"
    words = words_of(said)
    own = [word for word in words if word.stem not in stems_of(question)] or words
    known = {stem for source in cited for stem in source.stems}
    missing = [word for word in own if word.stem not in known]
    if not own or len(missing) > (1 - LEAST_SUPPORT) * len(own):
        lacking = f"“{missing[0].text}”" if missing else "any ground for it"
        raise Unsupported(f"The sources that “{statement.strip()}” cites do not give {lacking}.")

    def held(text: str) -> tuple[int, int]:
        stems = set(stems_of(text))
        return sum(word.stem in stems for word in own), sum(word.stem in stems for word in words)

    places: list[tuple[Source, Location | None, str]]
    places = [(s, each.place, each.text) for s in cited for each in s.sentences]
    places += [(s, None, s.element.markdown) for s in cited if s.element.kind != "text"]
    source, place, text = max(places, key=lambda each: held(each[2]))
    echoes = set(stems_of(_NOT.sub("", text))) == set(stems_of(_NOT.sub("", said)))
    if said.rstrip().endswith("?") or (
        echoes and bool(_NOT.search(said)) != bool(_NOT.search(text))
    ):
        raise Unsupported(f"The sources do not say “{said.strip()}”")
    return [source.citation(place, text if place else "")]


def _rewritten_dates(statement: str, known: str) -> list[tuple[int, int]]:
    """Where it gives in digits a date that is known in words."""
    return [
        date.span
        for date in iso_dates(statement)
        if any(
            (each.period.year, each.period.month) == (date.period.year, date.period.month)
            and date.period.day in (0, each.period.day)
            for each in find_periods(known)
        )
    ]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", _MINUS.sub("minus", fold(text)))
