"""An evaluation's scores and its record of each question, as JSON and as TREC files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from evaluation.comparison import Comparison
from evaluation.generators import GeneratorScores
from evaluation.intervals import Estimate
from evaluation.reading import MEASURES as READING
from evaluation.reading import Reading, reading_table
from evaluation.recall import MEASURES as RECALL
from evaluation.recall import Hit, Retrieval, recall_table
from evaluation.run import Run, compare_runs
from store.answers import Citation

HITS_KEPT = 10


@dataclass(frozen=True)
class Outcome:
    id: str
    question: str
    document: str
    expected: str | None
    scores: dict[str, float]  # from 0 to 1, for the measures that fit this question
    hits: list[Hit]
    status: str
    answer: str
    citations: list[Citation]


@dataclass(frozen=True)
class Results:
    settings: dict[str, str]  # what was measured: the question file, the model, the scope
    machine_made: int  # questions that `eval` drafted
    recall: dict[str, dict[str, Estimate]]
    reading: dict[str, Estimate]
    text_only_against_full: list[Comparison]
    questions: list[Outcome]
    generators: dict[str, GeneratorScores] = field(default_factory=dict)


def results_of(full: Run, text_only: Run | None, settings: dict[str, str]) -> Results:
    readings = {reading.question.id: reading for reading in full.readings}
    return Results(
        settings,
        sum(retrieval.question.made_by == "machine" for retrieval in full.retrievals),
        recall_table(full.retrievals),
        reading_table(full.readings),
        compare_runs(text_only, full) if text_only else [],
        [_outcome(r, readings.get(r.question.id)) for r in full.retrievals],
    )


def _outcome(retrieval: Retrieval, reading: Reading | None) -> Outcome:
    question, answer = retrieval.question, reading.reply.answer if reading else None
    scores = {name: measure(retrieval) for name, measure in RECALL.items()}
    if reading:
        scores |= {name: measure(reading) for name, measure in READING.items()}
    return Outcome(
        question.id,
        question.text,
        question.document,
        question.answer,
        {name: float(score) for name, score in scores.items() if score is not None},
        retrieval.hits[:HITS_KEPT],
        answer.status if answer else "",
        answer.text if answer else "",
        answer.citations if answer else [],
    )


def trec_run(retrievals: Sequence[Retrieval], tag: str) -> Iterator[str]:
    """Pages are the documents of the run. Scores follow rank, since trec_eval sorts by them."""
    for retrieval in retrievals:
        pages = retrieval.pages()
        for rank, (document, page) in enumerate(pages, 1):
            name = _page_name(document, page)
            yield f"{quote(retrieval.question.id)} Q0 {name} {rank} {len(pages) + 1 - rank} {tag}\n"


def trec_qrels(retrievals: Sequence[Retrieval]) -> Iterator[str]:
    for retrieval in retrievals:
        question = retrieval.question
        for page in question.pages if question.document else []:
            yield f"{quote(question.id)} 0 {_page_name(question.document, page)} 1\n"


def _page_name(document: str, page: int) -> str:
    return f"{quote(document)}#{page}"
