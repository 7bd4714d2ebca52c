"""Answers with no model: the one cell, chart point or sentence that meets a whole question."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from generation.evidence import Evidence
from generation.lookup.contacts import contact_facts
from generation.lookup.facts import Fact
from generation.lookup.labelled import labelled_doubt
from generation.lookup.matching import could_meet, document_year, in_words_of
from generation.lookup.points import chart_facts
from generation.lookup.prose import prose_facts
from generation.lookup.question import Constraints, read_question, respelled
from generation.lookup.statements import statement_facts
from generation.lookup.tables import table_facts
from generation.lookup.terms import terms_of
from generation.lookup.wording import answer_from
from language.quantities import agree
from store.answers import Answer

MARGIN = 0.25  # a different value with so little more doubt makes the choice a guess
MOST_VALUES = 4


@dataclass(frozen=True)
class Match:
    fact: Fact
    doubt: float


def look_up(question: str, evidence: list[Evidence]) -> Answer | None:
    """None means no claim: it is no plain look-up, or no one value meets all of it."""
    asked = plain_question(question, evidence)
    if asked is None:
        return None
    facts = choose(asked, list(matches(asked, evidence)))
    disagree = len(facts) > 1 and len({_source(fact) for fact in facts}) > 1
    if not facts and 1 < len(asked.years) <= MOST_VALUES and asked.each_year:
        each = [replace(asked, years=frozenset([year])) for year in sorted(asked.years)]
        years = [choose(one, list(matches(one, evidence))) for one in each]
        facts = [found[0] for found in years] if all(len(found) == 1 for found in years) else []
    if not facts:
        return None
    answer = answer_from(question, facts, disagree)
    answer.context = [one.element.id for one in evidence]
    return answer


def plain_question(question: str, evidence: list[Evidence]) -> Constraints | None:
    words = " ".join(" ".join(map(_words_of, evidence)).split())
    return read_question(respelled(question, words), words)


def most_doubt(asked: Constraints) -> float:
    """The fewer terms a question has, the more things meet it loosely."""
    return min(1.1, 0.5 + 0.1 * len(asked.required))


def _words_of(evidence: Evidence) -> str:
    element, metadata = evidence.element, evidence.document.metadata
    return " ".join([element.caption, *element.section, element.markdown, *metadata.values()])


def matches(asked: Constraints, evidence: list[Evidence]) -> Iterator[Match]:
    for one in evidence:
        element = one.element
        spelled = in_words_of(asked, f"{element.caption} {element.markdown}")
        if not could_meet(spelled, one):
            continue
        yield from (Match(*found) for found in contact_facts(spelled, one))
        yield from (Match(*found) for found in statement_facts(spelled, one))
        facts: Iterable[Fact] = ()
        if element.chart and element.chart.points:
            facts = chart_facts(one, element.chart)
        else:
            facts = table_facts(one, element.table) if element.table else ()
            yield from (Match(fact, doubt) for fact, doubt in prose_facts(spelled, one))
        for fact in facts:
            if (doubt := labelled_doubt(spelled, fact)) is not None:
                yield Match(fact, doubt)


def choose(asked: Constraints, candidates: list[Match]) -> list[Fact]:
    """One fact, or one for each source where sources disagree, or none."""
    by_document: dict[str, list[Match]] = {}
    for match in candidates:
        by_document.setdefault(match.fact.evidence.document.id, []).append(match)
    chosen: list[Match] = []
    leaders = [_leaders(found if asked.years else _latest(found)) for found in by_document.values()]
    least = min((found[0].doubt for found in leaders), default=0)
    for found in leaders:
        if found[0].doubt > min(most_doubt(asked), least + 2 * MARGIN):
            continue
        if len(found) > 1 and not _are_alternatives([match.fact for match in found]):
            return []
        chosen += found
    facts = [match.fact for match in _distinct(chosen)]
    return facts if len(facts) <= MOST_VALUES else []


def _latest(found: list[Match]) -> list[Match]:
    """A question with no year asks for the latest one that has come."""
    now = max(document_year(found[0].fact.evidence.document), default=9999)
    close = [m for m in found if m.doubt <= min(m.doubt for m in found) + MARGIN]
    years = [max(m.fact.years) for m in close if m.fact.years and max(m.fact.years) <= now]
    latest = max(years, default=None)
    return [m for m in found if not (latest and m.fact.years) or max(m.fact.years) == latest]


def _leaders(found: list[Match]) -> list[Match]:
    """The best match, then the other values that come close to it."""
    found = sorted(found, key=lambda match: match.doubt)[:50]

    def backed(match: Match) -> Match:
        alike = [m for m in found if same_value(m.fact, match.fact)]
        elements = {m.fact.evidence.element.id for m in alike}
        close = (m.fact for m in alike if m.doubt < match.doubt + 2 * MARGIN)
        exact = max((match.fact, *close), key=lambda fact: sum(map(str.isdigit, fact.printed)))
        return Match(exact, match.doubt - 0.1 * min(3, len(elements) - 1))

    values = _distinct(list(map(backed, found)))
    # Prose has looser labels than a cell, so it must come closer to unseat one.
    in_prose = MARGIN if values[0].fact.sentence else MARGIN / 5
    return [
        match
        for match in values
        if match.doubt < values[0].doubt + (in_prose if match.fact.sentence else MARGIN)
    ]


def _distinct(found: list[Match]) -> list[Match]:
    kept: list[Match] = []
    for match in sorted(found, key=lambda match: match.doubt):
        if not any(same_value(match.fact, other.fact) for other in kept):
            kept.append(match)
    return kept


def same_value(one: Fact, other: Fact) -> bool:
    """Prose rounds what tables print in full, and accounts show an outflow with either sign."""
    if one.number is None or other.number is None:
        return terms_of(one.printed) == terms_of(other.printed)
    first, second = (
        replace(number, scale=number.scale * fact.scale, readings=number.readings[:1])
        for fact, number in ((one, one.number), (other, other.number))
    )
    signed = not (first.bracketed or second.bracketed)
    return any(
        agree(claim, source, rounded=claim.scale > source.scale, signed=signed)
        for claim, source in ((first, second), (second, first))
    )


def _source(fact: Fact) -> tuple[str, str]:
    return fact.evidence.document.id, fact.evidence.element.id


def _are_alternatives(facts: list[Fact]) -> bool:
    return _are_revisions(facts) or _are_two_bases(facts)


def _are_two_bases(facts: list[Fact]) -> bool:
    """One row under two headings of a table, as Scope 2 is given by market and by location."""
    one, other, *more = facts
    same_row = (one.names, one.keys, one.unit) == (other.names, other.keys, other.unit)
    one_topic = [group.core for group in one.groups] == [group.core for group in other.groups]
    return not more and same_row and one_topic and one.groups != other.groups


def _are_revisions(facts: list[Fact]) -> bool:
    """The same words with another value: two revisions of a page, or of a drawing."""

    def wording(fact: Fact) -> tuple[object, ...]:
        element = fact.evidence.element
        rest = fact.sentence.replace(fact.printed, "")
        is_drawing = element.kind == "figure" and bool(fact.sentence)
        name = terms_of(element.markdown.replace(fact.printed, "")) if is_drawing else None
        return fact.labels, rest, fact.title, element.caption or name or element.section[-1:]

    first = wording(facts[0])
    apart = len({_source(fact) for fact in facts}) == len(facts)
    named = bool(facts[0].title or facts[0].evidence.element.caption or facts[0].sentence)
    return (
        apart
        and named
        and not facts[0].is_statement
        and all(wording(fact) == first for fact in facts)
    )
