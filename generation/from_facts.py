"""An answer with no model: the question's likeliest plan, run on the facts that fit it."""

from dataclasses import replace

from generation.declining import Searched
from generation.fitted.models import Models
from generation.gathering import Gathered
from generation.library import Library
from generation.matching.matcher import Matcher
from generation.plans.choosing import Choice, Option, choose
from generation.plans.question import read_question
from generation.refusals import absent_company, refusal
from generation.wording import answer_of
from language import questions
from store.answers import Answer


def answer_from_facts(
    gathered: Gathered,
    library: Library,
    searched: Searched,
    models: Models,
    least_confidence: float = 0.0,
) -> Answer:
    if answer := absent_company(gathered, searched):
        return answer
    if answer := _definition(gathered, library, models):
        return answer
    apart = [
        replace(gathered, by_entity={name: found}) for name, found in gathered.by_entity.items()
    ]
    tried, sure = [], []
    for part in apart if gathered.apart else [gathered]:
        matcher = Matcher(part.question, library, models, part.by_entity)
        choice = choose(matcher)
        tried.append((matcher, choice))
        threshold = max(least_confidence, models.claims.threshold(part.is_all_there_is))
        if choice.confidence >= threshold:
            sure.append((matcher, choice.options[0]))
        elif (revised := _revisions(choice)) and sum(o.pooled for o in revised) >= threshold:
            sure += [(matcher, each) for each in revised]
    if sure:
        return answer_of(gathered.question, sure)
    return refusal(gathered, *max(tried, key=lambda each: each[1].confidence), searched)


def _revisions(choice: Choice) -> list[Option]:
    """One label of a drawing that has another value on another page."""
    by_page: dict[int, Option] = {}
    for option in choice.options:
        first, *others = option.outcome.facts
        best = choice.options[0].outcome.facts[0]
        label = replace(first.label, section=best.label.section)
        is_alike = first.source == "callout" and label == best.label and not option.outcome.words
        if is_alike and not (others or any(map(option.agrees_with, by_page.values()))):
            by_page.setdefault(first.place.page, option)
    return list(by_page.values()) if len(by_page) > 1 else []


def _definition(gathered: Gathered, library: Library, models: Models) -> Answer | None:
    """ "What is EBITDA?" asks for its meaning where the text gives one, and else for its value."""
    bare = questions.WHAT_IS.fullmatch(gathered.question.text)
    if not bare or len(gathered.by_entity) > 1 or gathered.question.companies:
        return None
    question = read_question(f"How is {bare['term']} defined?", (), ())
    matcher = Matcher(question, library, models, gathered.by_entity)
    choice = choose(matcher)
    is_sure = choice.confidence >= models.claims.threshold(gathered.is_all_there_is)
    if is_sure and any(map(questions.DEFINED.search, choice.options[0].outcome.words)):
        return answer_of(gathered.question, [(matcher, choice.options[0])])
    return None
