"""When no claim is made: what the reports do give, and the best places to look."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from generation.declining import Searched, evidence_only, not_found
from generation.fitted.verifier import shipped_verifier
from generation.gathering import Gathered
from generation.matching.candidates import Candidate
from generation.matching.matcher import Matcher, Matches
from generation.matching.pairs import pair_of
from generation.plans.choosing import Choice, Proposal
from generation.plans.executor import subject_of
from generation.plans.plan import Selector, When
from generation.plans.question import Question
from generation.plans.values import Value
from generation.wording import ALTERNATIVES, LEAST_ALTERNATIVE, alternative_of
from language.companies import short_name
from language.words import stems_of
from store.answers import Answer, Citation

PLACES_SHOWN = 5
LIKELY = 0.5
WORTH_LISTING = 0.05
WELL_NAMED = 0.95  # a rough score that takes a label with all the question's words
IN_FULL = 0.85  # of the question's words, in a row and its headings
BEARS_ON = 0.5  # of the question's words, by weight, in one sentence or label
MAY_BE_THERE = 0.2  # a match this likely is no ground to say that nothing is disclosed
DESCRIPTIONS_READ = 3
SENTENCES_VERIFIED = 8


def absent_company(gathered: Gathered, searched: Searched) -> Answer | None:
    """One company's report gives no figure for another that it never mentions."""
    evidence = gathered.evidence
    if not (evidence and all(each.document.metadata.get("company") for each in evidence)):
        return None
    for owner in gathered.question.owners:
        names = set(stems_of(owner))
        texts = (
            f"{e.element.markdown} {e.element.caption} {e.element.section} {e.document.name}"
            for e in evidence
        )
        if not any(names.intersection(stems_of.__wrapped__(text)) for text in texts):
            reason = f"None of the documents that were searched is a report of {owner}."
            return not_found(gathered.question.text, searched, reason)
    return None


def refusal(gathered: Gathered, matcher: Matcher, choice: Choice, searched: Searched) -> Answer:
    question = gathered.question
    everything = tuple(range(len(question.words)))
    when = When(tuple(question.periods), question.is_range)
    entities = matcher.entities if everything else []
    selectors = [Selector(question.words, everything, entity, when) for entity in entities]
    values = [matcher.match(each) for each in selectors]
    quoting = [replace(each, when=When(), sought="sentence") for each in selectors]
    sentences = [matcher.match(each) for each in quoting]
    known = [found for each in selectors if (found := _what_is_given(each, matcher))]
    reasons = [text for soundness, text in sorted(choice.refusals)[-1:] if soundness >= LIKELY]
    reasons = reasons or [text for text, _ in known]
    chances = [c.pooled for each in values for c in each.candidates]
    chances += [choice.confidence, *(soundness for soundness, _ in choice.refusals)]
    may_be_there = max(chances) >= MAY_BE_THERE
    if not (reasons or may_be_there or _bears_on([*values, *sentences], matcher, gathered)):
        return not_found(question.text, searched, searched.nothing_in_it)
    is_of_prose = matcher.chances["text"] >= LIKELY
    places = [candidate.series.first.citation() for _, candidate in known if not is_of_prose]
    if is_of_prose:
        sentences = [_verified(*each, matcher) for each in zip(quoting, sentences, strict=True)]
    places += _best_places(sentences, [] if is_of_prose else values)
    answer = evidence_only(
        question.text, gathered.evidence, " ".join(reasons) or _unsure(values, is_of_prose)
    )
    likely = [c for each in values for c in each.distinct if c.probability >= WORTH_LISTING]
    if is_of_prose:
        likely = _words_that_may_answer(choice, question)
    unit = question.stated.unit if question.stated else ""
    return replace(
        answer,
        text=" ".join([*reasons, answer.text, *searched.gaps]),
        citations=_shown([*places, *answer.citations], gathered),
        alternatives=[alternative_of(each, each.facts[-1]) for each in likely[:ALTERNATIVES]],
        plan=choice.options[0].reading.plan.shown(unit) if choice.options else None,
    )


def _words_that_may_answer(choice: Choice, question: Question) -> list[Candidate]:
    """Sentences and dates, and numbers too unless it asks for a name or a reason."""
    likely = (o for o in choice.options if o.probability >= LEAST_ALTERNATIVE)
    bound = dict.fromkeys(each for option in likely for each in option.binding.values())
    in_words = question.opening in ("who", "which", "why")
    return [each for each in bound if each.facts[0].value is None or not in_words]


def _shown(places: Sequence[Citation], gathered: Gathered) -> list[Citation]:
    """A table or figure that search put first keeps a place, though no words of it fit."""
    distinct: dict[object, Citation] = {}
    for place in places:  # a figure is taken in at one look, so it is shown once
        key = place.element_id, place.kind != "figure" and (place.box, place.quote)
        distinct.setdefault(key, place)
    shown = list(distinct.values())[:PLACES_SHOWN]
    cited = {each.element_id for each in shown[:-1]}
    best = (each for each in gathered.evidence[:DESCRIPTIONS_READ] if each.element.kind != "text")
    exhibits = [each.citation() for each in best if each.element.id not in cited][:1]
    is_last = exhibits and exhibits[0].element_id == shown[-1].element_id
    return shown if is_last else shown[: PLACES_SHOWN - len(exhibits)] + exhibits


def _what_is_given(selector: Selector, matcher: Matcher) -> tuple[str, Candidate] | None:
    matches = matcher.match(selector)
    best = max((each.pooled for each in matches.candidates), default=0.0)
    whose = f" by {short_name(selector.entity)}" * bool(selector.entity)
    rivals = [
        each
        for each in matches.distinct
        if each.score >= WELL_NAMED and each.facts[0].basis and each.features["in_path"] >= IN_FULL
    ]
    if len({each.facts[0].basis for each in rivals[:2]}) == 2:
        both = (
            f"{Value.of(each.facts[-1]).text} ({', '.join(each.facts[0].basis)})"
            for each in rivals[:2]
        )
        return f"It is given{whose} on two bases: {' and '.join(both)}.", rivals[0]
    if best >= LIKELY:
        return None
    if selector.when.periods:
        undated = matcher.match(replace(selector, when=When())).candidates[:1]
        barred = [each for each in matches.barred if undated and each.series is undated[0].series]
        years = sorted(
            {f.year for each in barred for f in each.series.facts if f.year and f.value is not None}
        )
        lacking = [str(period) for period in selector.when.periods if period.year not in years]
        if years and lacking and undated[0].pooled >= LIKELY:
            given = f"“{subject_of(barred[0], selector)}” is given{whose} for {_years(years)}"
            return f"{given}, not {' or '.join(lacking)}.", barred[0]
    top = max((each.score for each in matches.candidates), default=0.0)
    for each in matches.barred:
        if each.bar == "unit" and matcher.question.speaks_of_change:  # any unit changes by a share
            continue
        if each.score >= max(top - WORTH_LISTING, WELL_NAMED - 0.1) and each.bar in _BARS:
            value = Value.of(each.facts[-1])
            return _BARS[each.bar].format(
                whose, f"{value.text} for {value.period}" if value.period else value.text
            ), each
    return None


_BARS = {
    "target": "Only a target or forecast is given{}: {}.",
    "doubt": (
        "The reading of the place that gives it{} is in doubt. Check the page: it was read as {}."
    ),
    "unit": "It is given{} as {}, which cannot be turned into the unit asked for.",
}


def _unsure(values: Sequence[Matches], is_of_prose: bool) -> str:
    if is_of_prose:
        return "No sentence is sure to answer it. The closest are quoted."
    likely = [c for each in values[:1] for c in each.distinct if c.probability >= WORTH_LISTING]
    if len(likely) > 1:
        return f"{len(likely)} figures could be meant, and none is sure."
    return (
        "The closest figure may not be the one asked for."
        if likely
        else "The subject is mentioned, but no figure was found for it."
    )


def _years(years: Sequence[int]) -> str:
    is_a_run = len(years) > 2 and years[-1] - years[0] == len(years) - 1
    return f"{years[0]} to {years[-1]}" if is_a_run else ", ".join(map(str, years))


def _verified(selector: Selector, sentences: Matches, matcher: Matcher) -> Matches:
    """The likeliest few, in the order that the verifier and the trees give them together."""
    listed = sentences.candidates[:SENTENCES_VERIFIED]
    proposals = (
        Proposal(math.log(each.probability), [pair_of(matcher.question, selector, each)], True)
        for each in listed
    )
    chances = matcher.models.blend([each.features(shipped_verifier()) for each in proposals])
    return Matches(
        sorted(listed, key=dict(zip(listed, chances, strict=True)).__getitem__, reverse=True), []
    )


def _best_places(sentences: Sequence[Matches], values: Sequence[Matches]) -> Iterator[Citation]:
    """Likely facts first, and one company's after another's."""
    facts = [[c for c in each.candidates if c.probability >= WORTH_LISTING][:2] for each in values]
    for lists in (facts, [each.candidates for each in sentences]):
        for turn in range(PLACES_SHOWN):
            yield from (each[turn].facts[-1].citation() for each in lists if each[turn:])


def _bears_on(matches: Sequence[Matches], matcher: Matcher, gathered: Gathered) -> bool:
    if any(c.features["in_any"] >= BEARS_ON for each in matches for c in each.candidates):
        return True
    asked = gathered.question.stems
    for evidence in gathered.evidence[:DESCRIPTIONS_READ]:
        element = evidence.element
        text = (
            f"{matcher.library.description(evidence)} {element.caption} "
            f"{element.markdown * (element.kind != 'text')}"
        )
        if len(asked.intersection(stems_of.__wrapped__(text))) >= BEARS_ON * len(asked):
            return True
    return False
