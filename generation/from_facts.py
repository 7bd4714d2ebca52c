"""An answer with no model: the question's likeliest plan, run on the facts that fit it."""

from dataclasses import replace

from generation.declining import Searched
from generation.fitted.models import Models
from generation.gathering import Gathered
from generation.library import Library
from generation.matching.matcher import Matcher
from generation.plans.choosing import choose
from generation.refusals import absent_company, refusal
from generation.wording import answer_of
from store.answers import Answer


def answer_from_facts(
    gathered: Gathered, library: Library, searched: Searched, models: Models
) -> Answer:
    if answer := absent_company(gathered, searched):
        return answer
    apart = [
        replace(gathered, by_entity={name: found}) for name, found in gathered.by_entity.items()
    ]
    tried, sure = [], []
    for part in apart if gathered.apart else [gathered]:
        matcher = Matcher(part.question, library, models, part.by_entity)
        choice = choose(matcher)
        tried.append((matcher, choice))
        if choice.confidence >= models.claims.threshold(part.is_all_there_is):
            sure.append((matcher, choice.options[0]))
    if sure:
        return answer_of(gathered.question, sure)
    return refusal(gathered, *max(tried, key=lambda each: each[1].confidence), searched)
