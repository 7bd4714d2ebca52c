"""Whether answers are right, kept apart from whether search found the evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from evaluation.grading import completeness, is_right
from evaluation.intervals import Estimate, estimate
from evaluation.questions import Question
from evaluation.recall import Hit, Retrieval, lands_on
from store.answers import Answer, Citation


@dataclass(frozen=True)
class Reply:
    answer: Answer
    context: list[Hit]  # the elements that it was made from


@dataclass(frozen=True)
class Reading:
    question: Question
    reply: Reply
    on_labelled_pages: Reply | None = None  # with search taken out of the way
    judged_right: bool | None = None

    @property
    def answered(self) -> bool:
        return self.reply.answer.status == "answered"

    @property
    def right(self) -> bool | None:
        return is_right(self.question, self.reply.answer)

    @property
    def evidence_in_context(self) -> bool | None:
        """A labelled region, or a labelled page where the question has no regions."""
        read = Retrieval(self.question, self.reply.context)
        found = read.region_recall(len(read.hits))
        found = read.page_recall(len(read.pages())) if found is None else found
        return None if found is None else found > 0

    @property
    def citation_accuracy(self) -> float | None:
        """The share of an answer's citations that lie on its labelled evidence."""
        citations = self.reply.answer.citations
        if not (self.answered and self.question.pages):
            return None
        return sum(map(self._is_on_evidence, citations)) / max(1, len(citations))

    def _is_on_evidence(self, citation: Citation) -> bool:
        question = self.question
        names = {hit.element_id: hit.document for hit in self.reply.context}
        if question.document not in ("", names.get(citation.element_id)):
            return False
        regions = [region for region in question.regions if region.page == citation.page]
        if not regions:
            return citation.page in question.pages
        return any(lands_on(citation.box, region.box) for region in regions)


def _right_on_labelled_pages(reading: Reading) -> bool | None:
    handed = reading.on_labelled_pages
    return is_right(reading.question, handed.answer) if handed else None


def _right_but_for_sign_or_scale(reading: Reading) -> bool | None:
    loosely = is_right(reading.question, reading.reply.answer, loosely=True)
    return loosely and not reading.right


def _right_if_answered(reading: Reading) -> bool | None:
    if not reading.answered:
        return None
    return False if reading.question.answer is None else reading.right


MEASURES: dict[str, Callable[[Reading], float | None]] = {
    "evidence in context": lambda r: r.evidence_in_context,
    "right": lambda r: r.right,
    "right but for sign or scale": _right_but_for_sign_or_scale,
    "right, evidence in context": lambda r: r.right if r.evidence_in_context else None,
    "right, labelled pages handed over": _right_on_labelled_pages,
    "right, by the judge": lambda r: r.judged_right,
    "answered, of answerable": lambda r: None if r.question.answer is None else r.answered,
    "answered, of unanswerable": lambda r: r.answered if r.question.answer is None else None,
    "right, of answered": _right_if_answered,
    "citations on evidence": lambda r: r.citation_accuracy,
    "completeness": lambda r: (
        None if r.question.answer is None else completeness(r.question, r.reply.answer) / 100
    ),
}


def reading_table(readings: Sequence[Reading]) -> dict[str, Estimate]:
    scores = {name: estimate(map(measure, readings)) for name, measure in MEASURES.items()}
    for kind in sorted({kind for reading in readings for kind in reading.question.kinds}):
        scores[f"right, {kind}"] = estimate(r.right for r in readings if kind in r.question.kinds)
    return {name: score for name, score in scores.items() if score}
