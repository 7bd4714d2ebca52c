"""A document that an older reader made is read again. It stays searchable throughout."""

import time

from app.exhibit import Exhibit
from app.jobs.ingest import assemble_pages, publish
from app.jobs.pipeline.indexing import batches
from app.jobs.pipeline.reading import read_pages
from app.jobs.steps import Steps
from store.sql.jobs import Job

AT_ONCE = 1
PAGES_A_STEP = 4  # other work waits for no more than these
IDLE_POLL_SECONDS = 1


def run(exhibit: Exhibit, job: Job, steps: Steps) -> None:
    for pages in batches(job.total, PAGES_A_STEP):
        steps.patiently(lambda: _give_way(exhibit, job, steps))
        steps.run(read_pages, exhibit, job.subject, pages, "stale")
        steps.progress(pages[-1], job.total)
    steps.run(assemble_pages, exhibit, job.subject)
    steps.run(publish, exhibit, job, steps)


def _give_way(exhibit: Exhibit, job: Job, steps: Steps) -> None:
    while set(exhibit.store.jobs.open_kinds()) - {job.kind}:
        steps.check()
        time.sleep(IDLE_POLL_SECONDS)
