"""Build a version beside the active one, check that it is whole, and switch."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from pydantic_core import to_jsonable_python

from app.exhibit import Exhibit
from app.jobs.pipeline.describing import AroundCall, describe_document
from app.jobs.pipeline.indexing import index_document
from app.jobs.steps import Steps
from app.use_cases.index_versions import require_model
from app.use_cases.reindex.budget import Budget
from app.use_cases.reindex.comparison import compare_versions
from app.use_cases.reindex.plan import make_plan, wanted_config
from app.use_cases.reindex.versions import Run, prune
from store.documents import Scope
from store.elements import Element
from store.errors import Conflict, Damaged, NotFound
from store.sql.jobs import Job, new_job
from store.versions import DescriptionConfig, Version

AT_ONCE = 1
DOCUMENTS_AT_ONCE = 3


def run(exhibit: Exhibit, job: Job, steps: Steps) -> dict[str, Any]:
    build = Build(exhibit, job, steps)
    steps.run(build.drop_abandoned)
    steps.run(build.fill)
    comparison = steps.run(build.compare)
    held = comparison is None or comparison["change"]["mean"] >= 0
    switched = build.run.switch and held
    steps.run(build.switch if switched else build.shelve)
    calls = steps.patiently(lambda: exhibit.store.jobs.get(job.id).result.get("model_calls", 0))
    return {
        "version": int(job.subject),
        "switched": switched,
        "comparison": comparison,
        "model_calls": calls,
    }


class Build:
    def __init__(self, exhibit: Exhibit, job: Job, steps: Steps) -> None:
        self.run = Run.of(job)
        self._exhibit, self._store = exhibit, exhibit.store
        self._job, self._steps = job, steps
        self._planned = set(self.run.planned)

    @property
    def version(self) -> Version:
        return self._store.versions.get(int(self._job.subject))

    def drop_abandoned(self) -> None:
        for version in self._store.versions.all():
            if version.state == "building" and version.id != self.version.id:
                prune(self._exhibit, version.id)

    def fill(self) -> None:
        """Until the index holds exactly the points that SQL says it should."""
        version, run = self.version, self.run
        self._exhibit.engine.create(version.index_name, *version.dimensions)
        planned = make_plan(self._exhibit, run.order, run.config).model_calls if run.config else 0
        budget = Budget(self._exhibit, self._job.id, run.max_calls, planned)

        def call(element: Element) -> AbstractContextManager[None]:
            self._steps.check()
            return budget.call(element)

        for _ in range(3):
            while lacking := self._store.versions.lacking(version.id):
                self._add_all(version, lacking, call)
            if not (short := self._short_of_points(version)):
                return
            self._add_all(version, short, call)
        raise Damaged(f"Version {version.id} keeps losing points.", "Run `exhibit check`.")

    def compare(self) -> dict[str, Any] | None:
        active = self._store.versions.active()
        questions = Run.of(self._store.jobs.get(self._job.id)).questions  # less deleted ones'
        if not (any(question.pages for question in questions) and active):
            return None
        comparison = compare_versions(self._exhibit, questions, active, self.version)
        plain: dict[str, Any] = to_jsonable_python(comparison)
        return plain

    def switch(self) -> None:
        version = self.version
        if self._exhibit.engine.needs_optimising(version.index_name):
            self._exhibit.engine.optimise(version.index_name)
        while not self._store.versions.activate(version.id, self._job.id):
            self._steps.check()
            self.fill()
        if self._exhibit.model and self.run.config:
            # Those added meanwhile are described as any new document is, outside the plan.
            for document in self._store.documents.find(Scope()):
                if document.id not in self._planned and document.status == "ready":
                    self._store.jobs.add(new_job("describe", document.id, document.collection))

    def shelve(self) -> None:
        self._store.versions.retire(self.version.id)

    def _add_all(self, version: Version, ids: list[str], call: AroundCall) -> None:
        def add(document_id: str) -> None:
            self._steps.check()
            try:
                config = self._config(version, document_id)
                if self._may_call(document_id, config):
                    describe_document(self._exhibit, document_id, config, call)
                index_document(self._exhibit, version, document_id, config)
            except (NotFound, Conflict, Damaged):
                if self._store.documents.exists(document_id):
                    raise

        done = len(self._store.versions.indexed(version.id))
        self._steps.progress(done, done + len(ids))
        with ThreadPoolExecutor(DOCUMENTS_AT_ONCE) as pool:
            for count, _ in enumerate(pool.map(add, ids), 1):
                self._steps.progress(done + count, done + len(ids))

    def _may_call(self, document_id: str, config: DescriptionConfig) -> bool:
        run = self.run
        if not (run.config and run.config.model and document_id in self._planned):
            return False
        if not run.order.covers(document_id):
            return False
        require_model(self._exhibit, config.model)  # the job may resume in another process
        return True

    def _config(self, version: Version, document_id: str) -> DescriptionConfig:
        versions = self._store.versions
        active = versions.active() or version
        now = versions.indexed(active.id, document_id).get(document_id) or active
        if self.run.config:
            return wanted_config(self.run.order, self.run.config, document_id, now.config)
        if then := versions.indexed(version.id, document_id).get(document_id):
            return then.config
        # Newer than the version gone back to: it gets that one's templates, and keeps what a model
        # wrote of it, since going back makes no call.
        return wanted_config(
            self.run.order, replace(version.config, model=""), document_id, now.config
        )

    def _short_of_points(self, version: Version) -> list[str]:
        held = self._store.versions.indexed(version.id)
        counts = self._exhibit.engine.counts(version.index_name)
        for stray in counts.keys() - held.keys():
            if not self._store.documents.exists(stray):
                self._exhibit.engine.delete(version.index_name, stray)
        return [each for each, indexed in held.items() if counts.get(each, 0) != indexed.points]
