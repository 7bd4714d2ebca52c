"""An answer with no model: the question's likeliest plan, run on the facts that fit it."""

from dataclasses import replace

from generation.declining import Searched
from generation.fitted.models import Models
from generation.gathering import Gathered
from generation.library import Library
from generation.matching.matcher import Matcher
from generation.plans.choosing import Choice, Option, choose
from generation.refusals import absent_company, refusal
from generation.wording import answer_of
from store.answers import Answer


def answer_from_facts(
    gathered: Gathered, library: Library, searched: Searched, models: Models
) -> Answer:
    if answer := absent_company(gathered, searched):
        return answer
    parts = [
        replace(gathered, by_entity={name: found}) for name, found in gathered.by_entity.items()
    ]
    tried = [weigh(each, library, models) for each in (parts if gathered.apart else [gathered])]
    sure = [(matcher, choice.options[0]) for matcher, choice in tried if is_sure(choice, models)]
    if not sure:
        matcher, choice = max(tried, key=lambda each: _best(each[1]))
        return refusal(gathered, matcher, choice, searched)
    return answer_of(gathered.question, sure)


def weigh(gathered: Gathered, library: Library, models: Models) -> tuple[Matcher, Choice]:
    matcher = Matcher(gathered.question, library, models, gathered.by_entity)
    return matcher, choose(matcher)


def is_sure(choice: Choice, models: Models) -> bool:
    return _best(choice) >= float(models.claims.threshold)


def _best(choice: Choice) -> float:
    best: Option | None = next(iter(choice.options), None)
    return best.pooled if best else 0.0
