"""Whether a value that is truly in the evidence is the one that the question asks for."""

import re
from dataclasses import replace
from itertools import permutations

from generation.checks.fit import (
    POINTERS,
    SHORT,
    TOTALS,
    Setting,
    is_clipped,
    is_named,
    is_total,
    lacks_date_or_code,
    misfit,
    named,
    relevance,
    unnamed_labels,
)
from generation.checks.language import DOWN, UP, wording
from generation.checks.sources import Source
from generation.lookup.answer import MARGIN, most_doubt, same_value
from generation.lookup.matching import (
    LOOSE,
    MONEY,
    PERIODS,
    asks_for_share,
    in_words_of,
    of_another_dimension,
    unit_terms,
)
from generation.lookup.quantities import CHANGES
from generation.lookup.terms import FILLER, PERCENT, TURNS, Terms, names_in, word_set, years_in
from language.quantities import agree, in_unit
from language.units import UNIT

CLOSENESS = 0.5  # how near to the best place in the evidence a value must come
OPPOSITES = word_set("not men women")
_IS_A_CHANGE = re.compile(rf"(?:{UP.pattern[4:]}|{DOWN.pattern[4:]}) by \W?\d")
_EXTREME = re.compile(r"\b(?:(?P<high>highest|largest|biggest|greatest)|lowest|smallest)\b")
_PLACED = re.compile(r"(?i)\b(?:in|for|at|among) (?:the )?([^\W\d][\w-]+)")


def off_question(source: Source, setting: Setting, statement: str) -> str:
    """Why the value, though rightly labelled, is not the one asked for."""
    if is_looked_up(source, setting):
        return ""
    return (
        misfit(source, [setting.question])
        or lacks_date_or_code(source, setting)
        or _of_another_kind(source, setting, statement)
        or _differs_from_look_up(source, setting)
        or _not_the_extreme(source, setting)
        or _stands_in(source, setting, statement)
        or _lacks_place(source, setting)
        or _part_for_whole(source, setting.asked | wording(statement))
        or _passes_over_a_target(source, setting)
        or _bettered(source, setting)
    )


def is_looked_up(source: Source, setting: Setting) -> bool:
    """Look-up gives this value or, where it gives none, has no better candidate by far."""
    fact = source.fact
    here = (m for m in setting.matches if m.fact.evidence is fact.evidence)
    own = [m.doubt for m in here if m.fact.place == fact.place and same_value(m.fact, fact)]
    if setting.looked_up or not (own and source.labels):
        return bool(own) and any(same_value(fact, other) for other in setting.looked_up)
    return min(own) < MARGIN


def _differs_from_look_up(source: Source, setting: Setting) -> str:
    """Where one value meets every word of the question, another must meet them too."""
    if not (setting.plain and setting.looked_up and setting.looked_up[0].number):
        return ""
    fair = (m.fact for m in setting.matches if m.doubt <= most_doubt(setting.plain))
    if any(same_value(source.fact, fact) for fact in fair):
        return ""
    best = setting.looked_up[0]
    if best.sentence and source.labels and setting.topic <= relevance(source, setting):
        return ""
    name = ", ".join(label.text for label in best.labels) or best.sentence
    return f"comes from {source.name}, while the question names “{name}”"


def _not_the_extreme(source: Source, setting: Setting) -> str:
    """ "Which is highest" is met by the top of its row or column, totals apart. In a longer
    question the comparison may be a step on the way."""
    cue, value = _EXTREME.search(setting.question), source.fact.value
    if not (cue and source.labels) or value is None or len(setting.asked - FILLER) > SHORT + 2:
        return ""
    sign, beaten = 1 if cue["high"] else -1, []
    for free, fixed in permutations(source.axes[:2], 2):
        line = [
            other.fact.value * sign
            for other in source.sent.sources
            if other.fact.value is not None and other.fact.unit == source.fact.unit
            if fixed in other.axes and not any(is_total(a.own) for a in other.axes if a != fixed)
        ]
        if len(line) > 1 and named(free.own, setting.asked) < 1:
            beaten.append(max(line) > value * sign)
    return f"is not the {cue[0]}" if beaten and all(beaten) else ""


def _of_another_kind(source: Source, setting: Setting, statement: str) -> str:
    """An amount is no share, a torque no length, and hours are not months."""
    asked, number, unit = setting.plain, source.fact.number, source.fact.unit
    if not (number and asked):
        return ""
    if number.is_year:
        dates = re.search(rf"(?i)\b(?:in|for|since|by) {number.text}", source.fact.sentence)
        return "is a year" if dates and asked.wanted in ("count", "amount") else ""
    if _IS_A_CHANGE.search(source.clause) and not (asked.terms | wording(statement)) & CHANGES:
        return "is a change, which the question does not ask for"
    is_known = unit in MONEY or bool(re.fullmatch(UNIT, unit))
    if asked.wanted == "percent" and unit not in ("%", "pp"):
        bare = not is_known and abs(number.value) <= 100  # shares print the sign once, or never
        return "" if bare or PERCENT in source.terms else "is no percentage"
    if not (setting.short and is_known):
        return ""
    if unit == "%":
        is_count = asked.wanted == "count" and not asks_for_share(asked, source.fact)
        unmarked = is_count and PERCENT not in wording(statement)
        return "is a percentage, and the question asks how many" if unmarked else ""
    if asked.unit:
        fits = in_unit(replace(number, unit=unit), asked.unit).unit == asked.unit
    elif asked.wanted == "count":
        fits = bool(asked.counted & (unit_terms(source.fact) | wording(number.text)))
    else:
        fits = asked.pronoun not in ("who", "where") and not of_another_dimension(asked, unit)
    return "" if fits else f"is in {unit}, which the question does not ask for"


def _stands_in(source: Source, setting: Setting, statement: str) -> str:
    """The question says "valve" where the source says "nozzle". Synonyms cannot be told from
    other things, so they pass only if the reply shows the reader the source's own word."""
    sent, fact = source.sent, source.fact
    if not (setting.plain and setting.short):
        return ""
    own = source.terms if fact.sentence else source.terms | wording(fact.title)
    near = own | sent.title | sent.document | wording(" | ".join(sent.element.section))
    near |= unit_terms(fact) | (frozenset() if source.labels else sent.terms)
    asked = in_words_of(setting.plain, sent.text)
    lacking = _absent(asked.required - POINTERS - LOOSE, near)
    nowhere = _absent(lacking, wording(sent.around))
    telling = nowhere & (setting.names | TURNS | OPPOSITES) - (asked.acronyms - setting.present)
    unsaid = set(filter(str.isalpha, own - asked.terms - FILLER - LOOSE - POINTERS))
    unsaid -= wording(fact.measure.text)
    if unsaid & names_in(fact.sentence):  # it is about another one of the passage's subjects
        telling |= _absent(setting.names & asked.required, own | sent.title | sent.document)
    if source.terms & PERIODS - asked.terms - wording(statement):
        return f"comes from {source.name}, which is for part of a year"
    # "Aurora became the county seat" ties the question's words to the row.
    tied = any(s.fact.sentence and lacking <= s.terms and unsaid & s.terms for s in setting.sources)
    if telling or (lacking and unsaid and not (tied or unsaid & wording(statement))):
        word = _spelled(telling or lacking, setting)
        return f"comes from {source.name}, which says nothing of “{word}”"
    unnamed = unnamed_labels(source, asked.terms) if lacking - setting.present else []
    return f"stands under “{unnamed[0]}”, which the question does not name" if unnamed else ""


def _absent(terms: Terms, text: Terms) -> Terms:
    return frozenset(t for t in terms - text if not any(is_clipped(t, other) for other in text))


def _spelled(terms: Terms, setting: Setting) -> str:
    words = (word for word in re.findall(r"[\w-]+", setting.question) if wording(word) & terms)
    return next(words, min(terms))


def _lacks_place(source: Source, setting: Setting) -> str:
    """The question names a place or group that the evidence lacks, and not this one."""
    question, known = setting.question, source.sent.terms
    placed = wording(" | ".join(_PLACED.findall(question))) - setting.present
    subjects = (names_in(question) | placed) - FILLER - POINTERS - known
    unknown = [
        t for t in subjects if t.isalpha() and not any(is_clipped(t, other) for other in known)
    ]
    unnamed = unnamed_labels(source, setting.asked) if unknown else []
    if setting.plain and _absent(subjects & setting.names, setting.present):
        unnamed += [axis.own.short for axis in source.axes[:1] if is_total(axis.own)]
    return f"stands under “{unnamed[0]}”, which the question does not name" if unnamed else ""


def _part_for_whole(source: Source, said: Terms) -> str:
    unnamed = unnamed_labels(source, said)
    for axis in source.axes:
        has_whole = any(map(is_total, axis.every)) or "total" in said
        if axis.own.short in unnamed and has_whole and not axis.own.terms & TOTALS:
            return f"is for “{axis.own.text}” alone, which nothing names"
    return ""


def _passes_over_a_target(source: Source, setting: Setting) -> str:
    """Where a cell or point meets the question exactly, a looser match is a coincidence."""
    number = source.fact.number
    if not number or number.is_year or not setting.targets:
        return ""
    best = max(setting.targets, key=lambda target: len(relevance(target, setting)))
    if best.fact.number and agree(number, best.fact.number, best.fact.scale, rounded=True):
        return ""
    as_close = len(relevance(source, setting)) >= len(relevance(best, setting))
    as_dated = bool(source.fact.years) or not (best.fact.years and years_in(setting.question))
    as_labelled = not source.labels or is_named(source, setting.question)
    if as_close and as_dated and as_labelled and not source.is_label:
        return ""
    return f"comes from {source.name}, while the question names {best.name}"


def _bettered(source: Source, setting: Setting) -> str:
    """Whether it is off the subject, or another value meets what this one leaves unmet."""
    topic = setting.topic
    wide = relevance(source, setting)
    element = source.sent.element
    if element.kind != "text":
        has_labels = any(len(axis.every) > 1 for axis in source.axes) and source.labels
        # In a figure that was not read as a chart, any of its words may be the value's label.
        unread = not has_labels and not (element.chart and element.chart.points)
        wide |= topic & (source.sent.terms if unread else wording(source.sent.around))
    if len(wide) < max(len(topic) / 4, CLOSENESS * setting.closest):
        return f"comes from {source.name}, which is not about what was asked"
    lacking = setting.asked - setting.present - FILLER - POINTERS
    for rival in setting.sources if wide != topic or lacking else ():
        if not _is_alternative(rival, source):
            continue
        met = relevance(rival, setting)
        covers = met > wide and len(met) >= 0.8 * len(topic)
        has_the_name = len(met) > len(wide) and met & setting.names > wide & setting.names
        if (covers or has_the_name) and not misfit(rival, [setting.question]):
            return f"comes from {source.name}, while {rival.name} is closer to the question"
        if lacking and met == wide and _are_twins(source, rival):
            return f"comes from {source.name}, which the question does not single out"
    return ""


def _is_alternative(rival: Source, source: Source) -> bool:
    """Whether it is another value of the same sort."""
    theirs, ours = rival.fact.number, source.fact.number
    if rival.is_label or rival.fact.unit != source.fact.unit:
        return False
    if source.labels and not rival.labels:
        return False  # a long sentence meets many terms by chance
    if theirs and ours:
        return theirs.is_year == ours.is_year and theirs.value != ours.value
    return theirs is ours


def _are_twins(one: Source, other: Source) -> bool:
    """Sentences that say the same of two different things."""
    first, second = ({term for term in s.terms if term.isalpha()} for s in (one, other))
    differ = 0 < len(first - second) <= 2 and 0 < len(second - first) <= 2
    return bool(one.fact.sentence and other.fact.sentence) and differ and len(first & second) > 1
