"""Facts that have a question's words and still cannot answer it. They are too rare to fit on."""

import re

from generation.plans.question import Question
from language import questions, standing, units
from language.opposites import says_the_opposite
from language.periods import find_periods
from language.words import stems_of
from store.facts import Fact

_MAY_BE_A_PRICE = ("", "money", "share")
_LEADS_IN = re.compile(r"\bthe following (?!(?:fiscal )?(?:year|quarter|month|week|day))[^:]*:?$")


def is_ruled_out(fact: Fact, question: Question) -> bool:
    is_a_running_total = standing.TO_DATE.search(fact.sentence)
    if is_a_running_total and questions.WITHIN_A_YEAR.search(question.text):
        return True
    if questions.A_PRICE.search(question.text) and units.kind_of(fact.unit) not in _MAY_BE_A_PRICE:
        return True
    if fact.sentence and fact.printed == fact.label.row and _only_announces(fact.printed, question):
        return True
    return not fact.sentence and _leaves_out_what_is_asked(fact.label.row, question)


def is_about_the_opposite(fact: Fact, question: Question) -> bool:
    """Such words answer only a question to which a no would."""
    if not fact.sentence or fact.value is not None or question.opening == "whether":
        return False
    return says_the_opposite(fact.sentence, question.text)


def _only_announces(sentence: str, question: Question) -> bool:
    """It says the question again, or that the answer follows."""
    if question.opening in ("whether", "how_many") or find_periods(sentence):
        return False
    return bool(_LEADS_IN.search(sentence)) or set(stems_of(sentence)) <= question.stems


def _leaves_out_what_is_asked(row: str, question: Question) -> bool:
    """As "Interest, net of amounts capitalized" does the capitalized interest."""
    found = standing.LEFT_OUT.search(row)
    if not found or questions.LEAVES_OUT.search(question.text):
        return False
    left_out = set(stems_of(found["what"])) - set(stems_of(row[: found.start()]))
    return bool(left_out) and left_out <= question.stems
