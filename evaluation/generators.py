"""Several generators on the same questions, side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from evaluation.intervals import Estimate, estimate
from evaluation.reading import MEASURES as READING
from evaluation.reading import Reading
from evaluation.recall import Retrieval
from generation.checks.reply import parse_reply
from generation.checks.verdict import UNCHECKED


@dataclass(frozen=True)
class GeneratorScores:
    scores: dict[str, Estimate]
    costs: dict[str, float]  # the mean for a question


def faithfulness(reading: Reading) -> float | None:
    """The share of the sentences in its last word that are traced to their sources."""
    answer = reading.reply.answer
    shown = parse_reply(answer.text).statements if reading.answered else []
    traced = [each for each in shown if not any(mark in each.text for mark in UNCHECKED.values())]
    made = len(shown) + len(parse_reply(answer.unverified).statements)
    return len(traced) / made if made else None


def context_recall(reading: Reading) -> float | None:
    read = Retrieval(reading.question, reading.reply.context)
    return read.page_recall(len(read.pages()))


def context_precision(reading: Reading) -> float | None:
    question, context = reading.question, reading.reply.context
    if not (question.pages and context):
        return None
    return fmean(
        question.document in ("", hit.document)
        and any(place.page in question.pages for place in hit.locations)
        for hit in context
    )


MEASURES: dict[str, Callable[[Reading], float | None]] = {
    "right": READING["right"],
    "right, of answered": READING["right, of answered"],
    "faithfulness": faithfulness,
    "context precision": context_precision,
    "context recall": context_recall,
    "refused, of answerable": lambda r: None if r.question.answer is None else not r.answered,
    "refused, of unanswerable": lambda r: not r.answered if r.question.answer is None else None,
}
COSTS: dict[str, Callable[[Reading], float]] = {
    "calls": lambda r: len(r.reply.answer.exchanges),
    "prompt tokens": lambda r: sum(each.prompt_tokens for each in r.reply.answer.exchanges),
    "reply tokens": lambda r: sum(each.completion_tokens for each in r.reply.answer.exchanges),
    "seconds": lambda r: sum(r.reply.answer.seconds.values()),
}


def generator_scores(readings: Sequence[Reading]) -> GeneratorScores:
    scores = {name: estimate(map(measure, readings)) for name, measure in MEASURES.items()}
    return GeneratorScores(
        {name: score for name, score in scores.items() if score},
        {name: fmean(map(cost, readings)) for name, cost in COSTS.items() if readings},
    )
