"""Making, editing and running questionnaires."""

from dataclasses import dataclass

from app.exhibit import Exhibit
from app.use_cases.questionnaires.questions import checked
from language.text import clean
from store.documents import Document, Scope, Visible
from store.errors import BadInput, Conflict, TooLarge
from store.questionnaires import Entry, Norm, Question, Questionnaire, Tally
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
    norms: list[Norm]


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
    return Grid(questionnaire, documents, kept.tally(key), job, kept.norms(questionnaire))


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


def edit(
    exhibit: Exhibit,
    key: str,
    edited: list[tuple[int | None, Question]],
    confirm: bool,
    visible: Visible = None,
) -> None:
    """Each question comes with the number that it had, if any. Cells and reviews go with it."""
    kept = exhibit.store.questionnaires
    count = len(kept.get(key, visible).questions)
    numbers = [number for number, _ in edited if number is not None]
    if len(set(numbers)) < len(numbers) or not all(1 <= number <= count for number in numbers):
        raise BadInput(f"A question's `number` is one of 1 to {count}, and is given once.")
    questions = checked("The questionnaire", [question for _, question in edited])
    _check_size(len(questions), len(kept.document_ids(key)))
    kept.edit(key, [(n, each) for (n, _), each in zip(edited, questions, strict=True)], confirm)
    exhibit.job_queued.set()


def norms_of(exhibit: Exhibit, key: str, visible: Visible = None) -> list[Norm]:
    return exhibit.store.questionnaires.norms(exhibit.store.questionnaires.get(key, visible))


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
