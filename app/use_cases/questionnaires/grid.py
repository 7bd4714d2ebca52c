"""Making, running and reviewing questionnaires."""

import math
from dataclasses import dataclass, replace

from app.exhibit import Exhibit
from language.text import clean
from store.documents import Document, Scope, Visible
from store.errors import BadInput, Conflict, NotFound, TooLarge
from store.questionnaires import Amendment, Entry, Question, Questionnaire, Tally
from store.sql.documents import no_such_document
from store.sql.jobs import Job
from store.sql.questionnaires import JOB

MAX_CELLS = 60_000  # a worksheet holds 65,530 links
MAX_DOCUMENTS = 5000
MAX_NAME = 200


@dataclass(frozen=True)
class Grid:
    questionnaire: Questionnaire
    documents: list[Document]
    tally: Tally
    job: Job | None  # the latest run


def create(exhibit: Exhibit, name: str, questions: list[Question], scope: Scope) -> str:
    """Gives its id. Its first run is queued."""
    documents = _chosen(exhibit, scope)
    _check_size(len(questions), len(documents))
    key = exhibit.store.questionnaires.add(
        clean(name)[:MAX_NAME] or "Untitled", questions, documents
    )
    exhibit.job_queued.set()
    return key


def run(
    exhibit: Exhibit, key: str, again: bool, adding: Scope | None = None, visible: Visible = None
) -> None:
    """Queues a run of the empty cells, or with `again` of them all."""
    kept = exhibit.store.questionnaires
    questions = kept.get(key, visible).questions
    added = _chosen(exhibit, adding.within(visible)) if adding else []
    _check_size(len(questions), len({*kept.document_ids(key), *(each.id for each in added)}))
    kept.queue(key, added, again)
    exhibit.job_queued.set()


def grid_of(exhibit: Exhibit, key: str, visible: Visible = None) -> Grid:
    kept = exhibit.store.questionnaires
    questionnaire = kept.get(key, visible)
    # The job is read first: once it has ended, the tally is whole.
    job = exhibit.store.jobs.latest(JOB, key)
    documents = exhibit.store.documents.find(Scope(visible, kept.document_ids(key)))
    documents.sort(key=lambda each: (each.name.casefold(), each.id))
    return Grid(questionnaire, documents, kept.tally(key), job)


def all_grids(exhibit: Exhibit, visible: Visible = None) -> list[Grid]:
    """Newest first."""
    return [grid_of(exhibit, each.id) for each in exhibit.store.questionnaires.all(visible)]


def ids_named(exhibit: Exhibit, id_or_name: str) -> list[str]:
    found = exhibit.store.questionnaires.all()
    return [each.id for each in found if id_or_name in (each.id, each.name)]


def cells_of(
    exhibit: Exhibit,
    key: str,
    visible: Visible = None,
    documents: list[str] | None = None,
    since: int = 0,
    limit: int | None = None,
) -> list[Entry]:
    """In the order of their last writes, from the one after revision `since`."""
    exhibit.store.questionnaires.get(key, visible)
    return exhibit.store.questionnaires.entries(key, documents, since, limit)


def stop(exhibit: Exhibit, key: str, visible: Visible = None) -> None:
    exhibit.store.questionnaires.get(key, visible)
    exhibit.store.questionnaires.stop(key)


def delete(exhibit: Exhibit, key: str, confirm: bool, visible: Visible = None) -> Grid:
    """Gives it as it was. Runs can be repeated and reviews cannot, so those need `confirm`."""
    was = grid_of(exhibit, key, visible)
    if (reviews := was.tally.accepted + was.tally.corrected) and not confirm:
        raise Conflict(
            f"Deleting it would take its reviewed cells ({reviews:,}).",
            "To go ahead, add `?confirm=true`, or `--confirm` on the command line.",
        )
    exhibit.store.questionnaires.delete(key)
    return was


@dataclass(frozen=True)
class CellReview:
    """What a person can do with one cell. Each review takes away its mark of change."""

    exhibit: Exhibit
    key: str
    document_id: str
    question: int
    visible: Visible = None

    def look(self) -> Entry:
        kept = self.exhibit.store.questionnaires
        kept.get(self.key, self.visible)
        return self._filled(kept.entry(self.key, self.document_id, self.question))

    def accept(self, seen: str | None = None) -> Entry:
        """`seen` is the id of the answer that the person looked at."""
        return self._review(accept=True, seen=seen)

    def correct(self, amendment: Amendment) -> Entry:
        answer, unit, note = map(clean, (amendment.answer, amendment.unit, amendment.note))
        if not answer and amendment.value is None:
            raise BadInput("The correction is empty.", "Give a value, an answer in words, or both.")
        if not math.isfinite(amendment.value or 0):
            raise BadInput(f"{amendment.value} is not a value.", "Give a finite number.")
        document = self.exhibit.store.documents.get(self.document_id, self.visible)
        if amendment.page is not None and not 1 <= amendment.page <= document.page_count:
            raise BadInput(
                f"{document.name} has no page {amendment.page}.",
                f"Give the physical page, from 1 to {document.page_count}.",
            )
        return self._review(amendment=replace(amendment, answer=answer, unit=unit, note=note))

    def reopen(self) -> Entry:
        return self._review()

    def _review(
        self, accept: bool = False, seen: str | None = None, amendment: Amendment | None = None
    ) -> Entry:
        def reviewed(stored: Entry | None) -> Entry:
            entry = self._filled(stored)
            if accept:
                _check_acceptable(entry, seen)
            accepted = entry.finding if accept else None
            return replace(entry, before=None, accepted=accepted, amendment=amendment)

        kept = self.exhibit.store.questionnaires
        kept.get(self.key, self.visible)
        return kept.change(self.key, self.document_id, self.question, reviewed)

    def _filled(self, entry: Entry | None) -> Entry:
        if entry is None:
            raise NotFound(
                f"That document has no cell for question {self.question}.",
                "A cell can be reviewed once a run has filled it.",
            )
        return entry


def _check_acceptable(entry: Entry, seen: str | None) -> None:
    if seen is not None and seen != entry.finding.answer_id:
        raise Conflict("A run has answered this cell again meanwhile.", "Look at it once more.")
    if entry.finding.status not in ("answered", "not_found"):
        raise Conflict("The cell has no answer to accept.", "Give your own as a correction.")


def _chosen(exhibit: Exhibit, scope: Scope) -> list[Document]:
    documents = exhibit.store.documents.find(scope, MAX_DOCUMENTS + 1)
    _check_size(1, len(documents))
    if missing := set(scope.documents or ()) - {each.id for each in documents}:
        raise no_such_document(min(missing))
    if not documents:
        raise BadInput("No document is chosen.", "Add documents, or widen the choice.")
    return documents


def _check_size(questions: int, documents: int) -> None:
    if documents > MAX_DOCUMENTS or questions * documents > MAX_CELLS:
        raise TooLarge(
            f"A questionnaire is limited to {MAX_DOCUMENTS:,} documents and {MAX_CELLS:,} cells.",
            "Split the documents between several.",
        )
