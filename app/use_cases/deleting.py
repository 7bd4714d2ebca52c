"""Deleting a document: from SQL, and so from search, at once; then from the index and the blobs."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from app.exhibit import Exhibit
from app.jobs.membership import jobs_lock
from app.use_cases.bulk.failures import forget_failures
from store.documents import Visible
from store.errors import Conflict, Damaged, Unavailable
from store.questionnaires import Tally

# Erasing rewrites the index. Up to this size that takes a moment, and the caller waits for it.
POINTS_ERASED_AT_ONCE = 20_000


@dataclass(frozen=True)
class Dependents:
    """What goes with a document, and would not come back if it were added again."""

    answers: int  # that cite it
    corrections: int
    repairs: int
    cells: Tally

    @property
    def need_confirming(self) -> bool:
        return bool(self.corrections or self.repairs or self.cells.filled)

    def warning(self) -> str:
        reviews = f"{self.cells.accepted:,} accepted, {self.cells.corrected:,} corrected"
        counted = {
            "stored answer(s) that cite it": self.answers,
            "corrected element(s)": self.corrections,
            "repair(s)": self.repairs,
            f"questionnaire cell(s) ({reviews})": self.cells.filled,
        }
        losses = [f"{count:,} {what}" for what, count in counted.items() if count]
        return f"Deleting it would also take {' and '.join(losses)}." if losses else ""


def dependents(exhibit: Exhibit, document_id: str, visible: Visible = None) -> Dependents:
    store = exhibit.store
    store.documents.get(document_id, visible)
    return Dependents(
        store.answers.count_citing(document_id),
        len(store.elements.corrections(document_id)),
        len(store.repairs.of(document_id)),
        store.questionnaires.tally_of_document(document_id),
    )


def delete_document(
    exhibit: Exhibit, document_id: str, visible: Visible = None, confirm: bool = False
) -> Dependents:
    store = exhibit.store
    document = store.documents.get(document_id, visible)
    going = dependents(exhibit, document_id)
    if going.need_confirming and not confirm:
        mend = "To go ahead, add `?confirm=true`, or `--yes` on the command line."
        raise Conflict(going.warning(), mend)
    jobs_are_idle = not store.jobs.depth()
    blobs = store.documents.delete(document_id)
    forget_failures(exhibit.settings.home, document)
    with suppress(Unavailable):  # cleanup clears what is left once it can
        is_small = store.versions.points() <= POINTS_ERASED_AT_ONCE
        done = [document_id] if jobs_are_idle and is_small else []
        clear_remains(exhibit, {document_id: blobs}, is_small, done)
    return going


def finish_deletions(exhibit: Exhibit) -> None:
    """For a command that is about to exit: erases what no server or worker is there to."""
    remains = exhibit.store.files.remains()
    if remains and not jobs_lock(exhibit.settings).is_held():
        clear_remains(
            exhibit, remains, erase=True, done=[] if exhibit.store.jobs.depth() else remains
        )


def clear_remains(
    exhibit: Exhibit, remains: Mapping[str, list[str]], erase: bool, done: Iterable[str]
) -> None:
    """Safe to repeat. If all goes well, the notes of those that are `done` go too."""
    store = exhibit.store
    forgotten, versions = store.database.forget_deleted(), store.versions.all()
    for document_id, blobs in remains.items():
        store.files.sweep(blobs)
        for version in [] if store.documents.exists(document_id) else versions:  # or added again
            with suppress(Damaged):
                exhibit.engine.delete(version.index_name, document_id)
    for version in versions if erase else ():
        with suppress(Damaged):
            exhibit.engine.erase_deleted(version.index_name, *version.dimensions)
    for document_id in done if forgotten else ():
        store.files.cleared(document_id)
