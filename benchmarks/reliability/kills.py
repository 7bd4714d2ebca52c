"""SIGKILL a real server in the middle of each kind of work, again and again.

python -m benchmarks kills [--kills 300] [--seed 1]

After each kill the server is started, and left to finish alone. What it had accepted must be done,
each document must be as in a clean run, a repair and a review must still stand, and `check` must
find nothing.

By the clock, most of the work is the loading of models. So a kill follows one of the work's
database commits, chosen at random, by a random part of the time that the next one took in the clean
run. A kill that came when all was done is checked too, but not counted.
"""

import argparse
import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

import httpx
import psutil
import pymupdf
from sqlmodel import update

from app.exhibit import DATABASE_FILE
from app.jobs.facts import queue_if_stale
from app.operations.check import check
from app.use_cases.questionnaires.grid import grid_of
from benchmarks.serving import SHAPES, small_pdf
from facts.building import stale_documents
from store.documents import Scope
from store.sql.tables import DocumentRow, PageRow
from tests.holdings import differences, holdings, is_settled
from tests.running import open_home, served, until

DOCUMENTS = 3
PROMPT = "text_passage"
WORDINGS = ["Passage. {{ text }}", "{{ section | join(' ') }} says: {{ text }}"]
VERSIONS_KEPT = 2
QUEUED = httpx.Response(202, request=httpx.Request("POST", "/"))  # for work with no route
LONGEST_DELAY = 0.5
POLL_SECONDS = 0.003
PATIENCE_SECONDS = 900
KEPT = "0.pdf"  # it has the repair and the review, and is never deleted
QUESTIONS = "question\nWhat was water use at Brindle?\nWhat was water use at Fallow?\n"


def two_pages(number):
    chance = random.Random(number)
    with pymupdf.open() as document:
        for shape in (SHAPES[0], SHAPES[1 + number]):
            document.insert_pdf(pymupdf.open(stream=small_pdf(chance, shape)))
        return document.tobytes(no_new_id=True)


def _gaps(times):
    return [later - earlier for earlier, later in pairwise(times)] or [0]


class Trial:
    def __init__(self, home, stack, chance):
        self._home, self._stack, self._chance = home, stack, chance
        self._files = {f"{n}.pdf": two_pages(n) for n in range(DOCUMENTS)}
        self._gaps = {}  # for each kind of work, the seconds between its commits
        self._clean = {}  # holdings, for each wording
        self._start()

    def clean_run(self):
        self._reword(WORDINGS[0])
        for name in self._files:
            self._learn("ingest", partial(self._upload, name))
        self._repair_and_review()
        for kind, request in self._repeatable().items():
            self._learn(kind, request)
        for wording in WORDINGS:
            if wording != WORDINGS[0]:
                self._reword(wording)
                self._learn("re-index", self._reindex)
            with open_home(self._home) as exhibit:
                self._clean[wording] = holdings(exhibit)
        self._ids = {each["state"][0]: key for key, each in self._clean[wording].items()}
        self._learn("delete", partial(self._delete, name))
        self._held, self._wording = set(self._files) - {name}, wording

    def possible(self):
        absent = len(self._held) < DOCUMENTS
        return (
            ["re-index", *self._repeatable()]
            + ["ingest"] * absent
            + ["delete"] * (len(self._held) > 1)
        )

    def round(self, kind):
        """What the kill interrupted, if anything, and what was wrong afterwards."""
        before = after = (self._held, self._wording)
        if kind == "re-index":
            [wording] = set(WORDINGS) - {self._wording}
            self._reword(wording)
            request, after = self._reindex, (self._held, wording)
        elif kind in self._repeatable():
            request = self._repeatable()[kind]
        else:
            among = self._held - {KEPT} if kind == "delete" else self._files.keys() - self._held
            name = self._chance.choice(sorted(among))
            request = partial(self._delete if kind == "delete" else self._upload, name)
            after = (self._held ^ {name}, self._wording)
        commit = self._chance.randrange(len(self._gaps[kind]))
        delay = self._chance.uniform(0, min(self._gaps[kind][commit], LONGEST_DELAY))
        accepted, times = self._watch(request, commit, delay)
        interrupted = None
        if self._client.process.poll() is not None:
            with open_home(self._home) as exhibit:
                if not (accepted and is_settled(exhibit)):
                    interrupted = "after the reply" if accepted else "before the reply"
            self._start()
        else:  # it took fewer commits than last time
            self._gaps[kind] = _gaps(times)
        return interrupted, self._faults([after] if accepted else [before, after])

    def _faults(self, allowed):
        with open_home(self._home) as exhibit:
            until(lambda: is_settled(exhibit), PATIENCE_SECONDS)
            found, versions = holdings(exhibit), exhibit.store.versions
            self._held = {each["state"][0] for each in found.values()}
            self._wording = versions.active().config.prompts[PROMPT]
            expected = {key: self._clean[self._wording][key] for key in found}
            faults = differences(found, expected) + [f.detail for f in check(exhibit).faults]
            faults += self._faults_of_work(exhibit)
            old = [version.id for version in versions.all()[:-VERSIONS_KEPT]]
        if (self._held, self._wording) not in allowed:
            faults.append(f"it holds {self._held}, worded {self._wording!r}, and not {allowed}")
        hits = self._client.post("/v1/search", json={"query": "water", "limit": 100}).json()["hits"]
        if {place["document_id"] for hit in hits for place in hit["locations"]} != set(found):
            faults.append("a search does not find exactly its documents")
        for version_id in old:
            self._client.delete(f"/v1/versions/{version_id}").raise_for_status()
        return faults

    def _faults_of_work(self, exhibit):
        store, questionnaire = exhibit.store, grid_of(exhibit, self._questionnaire)
        failed = [kind for kind, status in store.metrics.jobs() if status == "failed"]
        faults = [f"a job of kind {kind} failed" for kind in failed]
        if store.documents.stale(Scope()) or stale_documents(store, Scope()):
            faults.append("a reading or its facts are stale")
        for document in questionnaire.documents:
            filled = store.questionnaires.filled_by(self._questionnaire, document.id)
            if list(filled.values()) != [questionnaire.job.id] * 2:
                faults.append(f"the last run did not fill the cells of {document.name}")
        return faults + ["the review is lost"] * (questionnaire.tally.corrected != 1)

    def _repair_and_review(self):
        reply = self._client.post("/v1/questionnaires", files={"file": ("q.csv", QUESTIONS)})
        self._questionnaire = reply.json()["id"]
        with open_home(self._home) as exhibit:
            until(lambda: is_settled(exhibit), PATIENCE_SECONDS)
            [key] = exhibit.store.documents.named(KEPT, Scope())
            [table] = exhibit.store.elements.ids(key, kinds=["table"])
        repair = {"target": "cell", "row": 1, "column": 1, "text": "7,777"}
        self._client.post(f"/v1/elements/{table}/repairs", json=repair).raise_for_status()
        cell = f"/v1/questionnaires/{self._questionnaire}/cells/{key}/1"
        self._client.put(cell, json={"review": "corrected", "value": 7}).raise_for_status()

    def _repeatable(self):
        """Work that must leave each document as it was."""
        return {"re-read": self._reread, "facts": self._build_facts, "questionnaire": self._run}

    def _reread(self):
        """As after an upgrade."""
        with open_home(self._home) as exhibit:
            [key] = exhibit.store.documents.named(KEPT, Scope())
            with exhibit.store.database.writing() as session:
                session.exec(update(DocumentRow).where(DocumentRow.id == key).values(reader=1))
                session.exec(update(PageRow).where(PageRow.document_id == key).values(reader=1))
            exhibit.store.documents.queue_rereading(key)
        return QUEUED

    def _build_facts(self):
        with open_home(self._home) as exhibit:
            for key in exhibit.store.documents.ids(Scope()):
                exhibit.store.facts.mark_stale(key)
            queue_if_stale(exhibit)
        return QUEUED

    def _run(self):
        return self._client.post(f"/v1/questionnaires/{self._questionnaire}/run", json={"add": {}})

    def _learn(self, kind, request):
        self._gaps[kind] = _gaps(self._watch(request)[1])

    def _watch(self, request, fatal_commit=None, delay=0):
        """Whether the request was accepted, and the times of its start and of each commit."""
        database = sqlite3.connect(f"{(self._home / DATABASE_FILE).as_uri()}?mode=ro", uri=True)
        with closing(database), open_home(self._home) as exhibit, ThreadPoolExecutor(1) as thread:
            seen = database.execute("PRAGMA data_version").fetchone()
            family = self._family()
            times, reply, changed = [time.monotonic()], thread.submit(request), True
            while True:
                if len(times) - 1 == fatal_commit:
                    time.sleep(delay)
                    self._kill(family)
                    break
                if changed and reply.done():
                    if is_settled(exhibit):
                        break
                    changed = False
                assert time.monotonic() - times[0] < PATIENCE_SECONDS, "the work never ended"
                time.sleep(POLL_SECONDS)
                if (now := database.execute("PRAGMA data_version").fetchone()) != seen:
                    seen, changed = now, True
                    times.append(time.monotonic())
            try:
                return reply.result().raise_for_status().is_success, times
            except httpx.TransportError:
                return False, times

    def _family(self):
        server = psutil.Process(self._client.process.pid)
        # Not multiprocessing's tracker, which clears the semaphores of the dead away.
        return [
            server,
            *(c for c in server.children() if "resource_tracker" not in c.cmdline()[-1]),
        ]

    def _kill(self, family):
        """Half of the time its workers too. Otherwise they must notice, and end by themselves."""
        for process in family if self._chance.random() < 0.5 else family[:1]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._client.process.wait()

    def _start(self):
        self._stack.close()
        self._client = self._stack.enter_context(served(self._home))
        self._client.timeout = PATIENCE_SECONDS
        self._client.get("/readyz").raise_for_status()  # it now owns the index

    def _upload(self, name):
        return self._client.post("/v1/documents", files={"file": (name, self._files[name])})

    def _delete(self, name):
        return self._client.delete(f"/v1/documents/{self._ids[name]}?confirm=true")

    def _reindex(self):
        return self._client.post("/v1/reindex", json={})

    def _reword(self, wording):
        self._client.put(f"/v1/prompts/{PROMPT}", json={"text": wording}).raise_for_status()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, kills, moments, faulty = random.Random(options.seed), Counter(), Counter(), 0
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        trial = Trial(Path(folder, "home"), stack, chance)
        trial.clean_run()
        while kills.total() < options.kills:
            kind = min(trial.possible(), key=lambda each: kills[each] + 3 * chance.random())
            interrupted, faults = trial.round(kind)
            if interrupted:
                kills[kind] += 1
                moments[f"{kind}, {interrupted}"] += 1
            faulty += bool(faults)
            outcome = "; ".join(faults) or "sound"
            print(f"{kills.total()}: {kind}, {interrupted or 'not counted'}: {outcome}", flush=True)
    for moment, count in sorted(moments.items()):
        print(f"{count:>4}  {moment}")
    print(f"{kills.total()} kills; {faulty} round(s) ended with a fault")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main())
