"""Pages are read in the worker processes. One that crashes or hangs fails alone."""

import logging
from typing import Literal

from app.exhibit import Exhibit, worker_exhibit
from app.workers import WorkerLost
from ingest.limits import PAGE_SECONDS
from store.errors import ExhibitError
from store.packing import pack

log = logging.getLogger(__name__)

Again = Literal["failed", "stale", "all"]


def read_pages(exhibit: Exhibit, document_id: str, numbers: range, again: Again | None) -> None:
    """Give each of these pages an outcome, if it has none or is to be read again."""
    store, workers = exhibit.store, exhibit.workers

    def missing() -> list[int]:
        if again == "stale":
            return store.pages.stale(document_id, numbers)
        pages = store.pages.of(document_id, numbers)
        kept = {page.number for page in pages if again not in ("all", page.outcome)}
        return [number for number in numbers if number not in kept]

    if again is None and (twin := store.documents.twin(document_id)):
        store.pages.copy(twin, document_id, missing())
    started = {n: workers.submit(_read, document_id, n, seconds=PAGE_SECONDS) for n in missing()}
    for number, future in started.items():
        try:
            workers.result(future)
        except WorkerLost as lost:
            _read_once_more(exhibit, document_id, number, lost)


def _read_once_more(exhibit: Exhibit, document_id: str, number: int, lost: WorkerLost) -> None:
    """A crash may have been a kill from outside; a time-out would only come again."""
    if not isinstance(lost.__cause__, TimeoutError):
        try:
            return exhibit.workers.run(_read, document_id, number, seconds=PAGE_SECONDS)
        except WorkerLost as error:
            lost = error
    return exhibit.store.pages.fail(document_id, number, f"Not read: {lost}.")


def _read(document_id: str, number: int) -> None:
    exhibit = worker_exhibit()
    store = exhibit.store
    source = store.documents.source(document_id)
    pdf = store.blobs.path(source.pdf)
    layout = store.blobs.path(source.layout) if source.layout else None
    try:
        if layout or exhibit.settings.parser == "docling":
            from ingest.formats.docling_page import read_docling_page

            reading, render = read_docling_page(pdf, layout, number)
        else:
            from ingest.page import read_page

            reading, render = read_page(pdf, number)
        packed = pack(reading)
    except Exception as error:
        log.debug("page %s of %s failed", number, document_id, exc_info=True)
        fault = f"The parser failed: {type(error).__name__}: {error!s:.300}"
        reason = error if isinstance(error, ExhibitError) else fault
        store.pages.fail(document_id, number, str(reason))
    else:
        store.pages.put(document_id, reading.page, packed, render)
