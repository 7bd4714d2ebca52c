""" "And in 2021?" becomes a question that stands alone, with the rest of the earlier one."""

import re
from collections.abc import Sequence

from generation.fitted.models import WordWeights
from generation.plans.question import Question, Span
from generation.plans.splitting import LEAST_WEIGHT
from language.companies import short_name
from language.places import PLACES
from language.words import stems_of

_OPENER = re.compile(r"(?i)^\W*(?:(?:and|but|also|now|then|same|(?:what|how) about)\b\W*)+")
_POINTING = frozenset(stems_of("same one instead also again year"))


def standing_alone(follow_up: Question, earlier: Question, weight: WordWeights) -> str:
    """What the follow-up names takes the place of its like."""
    naming = [
        w for w in follow_up.words if weight(w.stem) >= LEAST_WEIGHT and w.stem not in _POINTING
    ]
    opener = _OPENER.match(follow_up.text)
    is_fragment = follow_up.opening == "what" and not re.search(
        r"(?i)\bwhat\b", follow_up.text[opener.end() if opener else 0 :]
    )
    measure = _span_of([word.span for word in naming])
    if not is_fragment:  # a question of its own, which may leave out whose, when or of what
        filled = [] if naming else [_measure_for_pronoun(follow_up, earlier, weight)]
        text = _edited(follow_up.text, filled)[opener.end() if opener else 0 :]
        whose = "" if follow_up.companies else _companies(earlier)
        when = "" if follow_up.mentions or follow_up.last_years else _periods(earlier)
        return _with(text, whose, when)
    edits: list[tuple[Span, str]] = []
    whose, when = _companies(follow_up), _periods(follow_up)
    if follow_up.years_back == [1] and len(earlier.periods) == 1:
        when = str(earlier.periods[0].year - 1)
    if whose and earlier.companies:
        start, end = _span_of([each.span for each in earlier.companies])
        edits.append(((start, end), whose + "'s" * earlier.text[:end].endswith(("'s", "’s"))))
    if when and earlier.mentions:
        edits.append((_span_of([each.span for each in earlier.mentions]), when))
    if follow_up.stated and earlier.stated:
        edits.append((earlier.stated.span, follow_up.text[slice(*follow_up.stated.span)]))
    of_places = bool(naming) and all(word.stem in PLACES for word in naming)
    named = [word.span for word in earlier.words if word.stem in PLACES]
    if of_places:  # it narrows the measure, or takes another place's turn
        end = len(earlier.text.rstrip("?. "))
        place = follow_up.text[slice(*measure)]
        edits.append((_span_of(named), place) if named else ((end, end), f" in {place}"))
    elif naming:
        edits += _measure_replaced(
            earlier, follow_up.text[slice(*measure)], {w.stem for w in naming}, weight
        )
    unit = (
        follow_up.text[slice(*follow_up.stated.span)]
        if follow_up.stated and not earlier.stated
        else ""
    )
    text = _with(
        _edited(earlier.text, edits),
        whose * (not earlier.companies),
        when * (not earlier.mentions),
    )
    return _with(text, "", unit)


def _measure_replaced(
    earlier: Question, measure: str, stems: set[str], weight: WordWeights
) -> list[tuple[Span, str]]:
    """ "Scope 2" takes the place of "Scope 1" alone. Anything else, that of the whole measure."""
    naming = [word for word in earlier.words if weight(word.stem) >= LEAST_WEIGHT]
    families = {stem.rstrip("0123456789") for stem in stems if stem[-1].isdigit()}
    alike = [w for w in naming if w.stem[-1].isdigit() and w.stem.rstrip("0123456789") in families]
    replaced = alike + [word for word in naming if word.stem in stems] if alike else naming
    return [(word.span, "" if at else measure) for at, word in enumerate(replaced)]


def _measure_for_pronoun(
    follow_up: Question, earlier: Question, weight: WordWeights
) -> tuple[Span, str]:
    measure = " ".join(word.text for word in earlier.words if weight(word.stem) >= LEAST_WEIGHT)
    pronoun = re.search(r"(?i)\b(?:it|that|this|they|those)\b", follow_up.text)
    end = len(follow_up.text.rstrip("?. "))
    return (pronoun.span(), measure) if pronoun else ((end, end), f" in {measure}")


def _companies(question: Question) -> str:
    return " and ".join(short_name(each.company) for each in question.companies)


def _periods(question: Question) -> str:
    return question.text[slice(*_span_of([each.span for each in question.mentions]))]


def _span_of(spans: Sequence[Span]) -> Span:
    return (min(spans)[0], max(spans)[1]) if spans else (0, 0)


def _edited(text: str, edits: Sequence[tuple[Span, str]]) -> str:
    parts, at = [], 0
    for (start, end), words in sorted(edits):
        parts += [text[at:start], words]
        at = max(at, end)
    return " ".join("".join([*parts, text[at:]]).split())


def _with(text: str, whose: str, when: str) -> str:
    bare = text.rstrip("?. ")
    return (
        bare[:1].upper()
        + bare[1:]
        + f" for {whose}" * bool(whose)
        + f" in {when}" * bool(when)
        + "?"
    )
