"""A questionnaire's run. Each cell is stored as it is answered, so a resumed run repeats none."""

import asyncio
import time
from contextlib import suppress
from functools import partial

from app.exhibit import Exhibit
from app.jobs.steps import Steps
from app.use_cases import asking
from app.use_cases.questionnaires.findings import finding_of, refilled
from app.use_cases.questionnaires.grid import grid_of
from generation.requests import Overflow, TooManyImages
from store.documents import Scope
from store.errors import BadInput, Conflict, NotFound
from store.questionnaires import Entry, Finding, Question
from store.sql.jobs import Job

AT_ONCE = 2
INGEST_POLL_SECONDS = 0.5


def run(exhibit: Exhibit, job: Job, steps: Steps) -> dict[str, list[str]]:
    document_ids, size = steps.run(_begin, exhibit, job)
    total, skipped = len(document_ids) * size, []
    for at, document_id in enumerate(document_ids):
        if not steps.run(_fill, exhibit, job, steps, document_id, at * size, total):
            skipped.append(document_id)
    steps.progress(total, total)
    return {"skipped": skipped}


def _begin(exhibit: Exhibit, job: Job) -> tuple[list[str], int]:
    """The documents, with those still being read last, and the number of questions."""
    grid = grid_of(exhibit, job.subject)
    documents = sorted(grid.documents, key=lambda each: each.status != "ready")
    return [each.id for each in documents], len(grid.questionnaire.questions)


def _fill(
    exhibit: Exhibit, job: Job, steps: Steps, document_id: str, done: int, total: int
) -> bool:
    """False if it cannot be searched. Its cells stay empty, since "not found" would mislead."""
    kept = exhibit.store.questionnaires
    questions = kept.get(job.subject).questions
    filled = kept.filled_by(job.subject, document_id)
    finished = {n for n, by in filled.items() if by == job.id or not job.arguments["again"]}
    waiting = [(n, each) for n, each in enumerate(questions, 1) if n not in finished]
    at_once = exhibit.settings.vlm_concurrency if exhibit.model else 1
    for start in range(0, len(waiting), at_once):
        steps.progress(done + len(finished) + start, total)
        if not _once_read(exhibit, document_id, steps):
            return False
        calls = [
            exhibit.model_calls.submit(_answer, exhibit, job, document_id, *each)
            for each in waiting[start : start + at_once]
        ]
        # All are waited for, so that a retry does not ask again what is still being asked.
        for fault in [call.exception() for call in calls]:
            if fault:
                raise fault
    return True


def _once_read(exhibit: Exhibit, document_id: str, steps: Steps) -> bool:
    while True:
        steps.check()
        found = exhibit.store.documents.find(Scope(documents=[document_id]))
        if not found or found[0].status not in ("queued", "processing"):
            return bool(found) and found[0].status == "ready"
        time.sleep(INGEST_POLL_SECONDS)


def _answer(exhibit: Exhibit, job: Job, document_id: str, number: int, question: Question) -> None:
    scope = Scope(documents=[document_id])
    asked = asking.ask(exhibit, question.text, scope, listed=False, for_a_cell=True)
    try:
        finding = finding_of(asyncio.run(asked))
    except (BadInput, Overflow, TooManyImages) as error:  # waiting would not mend these
        finding = Finding("failed", "", reason=str(error))
    fill = partial(refilled, fresh=Entry(document_id, number, finding))
    in_use: set[str] = set()
    with suppress(Conflict, NotFound):  # the document or the questionnaire has just been deleted
        entry = exhibit.store.questionnaires.change(job.subject, document_id, number, fill, job.id)
        in_use = entry.answer_ids
    if finding.answer_id not in in_use:
        exhibit.store.questionnaires.drop_answer(finding.answer_id)
