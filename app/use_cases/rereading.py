"""Bringing better reading to documents that an older release read."""

from app.exhibit import Exhibit
from store.documents import Scope


class BackgroundRereader:
    """Queues one stale document whenever nothing else is under way. Each is tried once in the life
    of a process, so that one which fails or is cancelled does not hold up the rest."""

    def __init__(self, exhibit: Exhibit) -> None:
        self._exhibit = exhibit
        self._tried: set[str] = set()

    def run(self) -> None:
        store = self._exhibit.store
        if store.jobs.depth():
            return
        for document_id in store.documents.stale(Scope()):
            if document_id not in self._tried:
                store.documents.queue_rereading(document_id)
                self._tried.add(document_id)
                return


def reread(exhibit: Exhibit, scope: Scope) -> list[str]:
    """Queues every stale document in the scope, and gives the jobs' ids."""
    documents = exhibit.store.documents
    jobs = [documents.queue_rereading(each) for each in documents.stale(scope)]
    exhibit.job_queued.set()
    return jobs
