"""Whether a result does what the question's words ask to be done."""

from generation.matching.label_features import Row
from generation.matching.matcher import Matcher
from generation.plans.executor import Binding, Outcome
from generation.plans.readings import Reading
from language import questions, standing, units
from language.questions import OPERATION_WORDS

# Other operations that account for an operation's words.
_SERVED_BY = {
    "compare": "difference percent_change count rank ratio",
    "difference": "percent_change compare",
    "share": "percent_change ratio formula",
    "ratio": "share formula",
}


def chance_it_is_printed(reading: Reading, outcome: Outcome, matcher: Matcher) -> float:
    """A report prints shares, totals and averages too, so a look-up may serve for those."""
    if reading.asked != "get":
        return 0.0
    value = outcome.values[0]
    fact = value.facts[0]
    label = f"{fact.label.row} {fact.label.column}"
    is_quotient = value.operation == "formula" and " / " in value.working
    printed = {
        "share": value.unit == "%" and not standing.CHANGE_HEADING.search(label),
        "ratio": is_quotient or units.is_rate(value.unit) or OPERATION_WORDS["ratio"].search(label),
        "sum": fact.is_total or (value.operation == "formula" and not is_quotient),
        "mean": OPERATION_WORDS["mean"].search(label),
        "rank": OPERATION_WORDS["rank"].search(label),
        "text": value.amount is None and not fact.sentence,
        "count": not value.unit and not matcher.question.limit,
        "percent_change": fact.is_change and value.unit == "%",
        "difference": fact.is_change and value.unit != "%",
    }
    return sum(matcher.chances[name] for name, holds in printed.items() if holds)


def operations_left(reading: Reading, binding: Binding, outcome: Outcome, matcher: Matcher) -> Row:
    """Words that ask for an operation, and that neither the plan nor a label accounts for."""
    done = {reading.asked, reading.link, *(value.operation for value in outcome.values)}
    done |= {"difference"} if any(fact.is_change for fact in outcome.facts) else set()
    done |= {"share"} if any(fact.unit == "%" for fact in outcome.facts) else set()
    if any(questions.A_RATE.search(f"{c.series.path} {c.facts[0].unit}") for c in binding.values()):
        done.add("mean")
    labels = " ".join(f"{c.series.path} {c.facts[0].sentence}" for c in binding.values())
    for selector, candidate in binding.items():  # "ASP" accounts for "average selling price"
        met = matcher.overlap(selector).met[candidate.at].values()
        labels += "".join(f" {selector.words[at].text}" for each in met for at in each)
    left = {
        f"{name}_left": done.isdisjoint([name, *_SERVED_BY.get(name, "").split()])
        and bool(words.search(matcher.question.text))
        and not words.search(labels)
        for name, words in OPERATION_WORDS.items()
    }
    return {**left, "operations_left": sum(left.values())}
