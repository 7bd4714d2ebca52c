"""Deleting a document: from SQL, and so from search, at once; then from the index and the blobs."""

from contextlib import suppress

from app.exhibit import Exhibit
from store.documents import Visible
from store.errors import Conflict, Damaged, Unavailable


def work_at_stake(exhibit: Exhibit, document_id: str) -> str | None:
    """What would go with the document that adding it again would not bring back."""
    cells = exhibit.store.questionnaires.tally_of_document(document_id)
    corrections = len(exhibit.store.elements.corrections(document_id))
    losses = []
    if corrections:
        losses.append(f"{corrections:,} corrected element(s)")
    if repairs := len(exhibit.store.repairs.of(document_id)):
        losses.append(f"{repairs:,} repair(s)")
    if cells.filled:
        reviews = f"{cells.accepted:,} accepted, {cells.corrected:,} corrected"
        losses.append(f"{cells.filled:,} questionnaire cell(s) ({reviews})")
    return f"Deleting it would also take {' and '.join(losses)}." if losses else None


def delete_document(
    exhibit: Exhibit, document_id: str, visible: Visible = None, confirm: bool = False
) -> None:
    store = exhibit.store
    store.documents.get(document_id, visible)
    if not confirm and (warning := work_at_stake(exhibit, document_id)):
        raise Conflict(warning, "To go ahead, add `?confirm=true`, or `--yes` on the command line.")
    jobs_are_idle = not store.jobs.depth()
    blobs = store.documents.delete(document_id)
    with suppress(Unavailable):  # upkeep clears what is left once it can
        clear_remains(exhibit, document_id, blobs, last_time=jobs_are_idle)


def clear_remains(exhibit: Exhibit, document_id: str, blobs: list[str], last_time: bool) -> None:
    """Safe to repeat. The note of what remains goes at the last time, if all went well."""
    store = exhibit.store
    forgotten = store.database.forget_deleted()
    store.files.sweep(blobs)
    if not store.documents.exists(document_id):  # it may have been added again
        for version in store.versions.all():
            with suppress(Damaged):
                exhibit.engine.delete(version.index_name, document_id)
    if forgotten and last_time:
        store.files.cleared(document_id)
