"""Starting a re-index, going back, and pruning."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter

from app.exhibit import Exhibit
from app.use_cases.index_versions import current_config
from app.use_cases.reindex.comparison import check_questions
from app.use_cases.reindex.page_cost import add_page_cost
from app.use_cases.reindex.plan import (
    Plan,
    ReindexOptions,
    make_plan,
    wanted_embedder,
    wanted_page_model,
)
from evaluation.questions import Question
from retrieval.embedder import encoder
from retrieval.page_images import dimension_of
from store.documents import Scope
from store.errors import Conflict
from store.sql.jobs import Job, new_job
from store.versions import DescriptionConfig, Version


@dataclass(frozen=True)
class Run:
    """A re-index job's arguments."""

    order: ReindexOptions = field(default_factory=ReindexOptions)
    config: DescriptionConfig | None = None  # None: switch to a version that exists
    max_calls: int = 0
    planned: list[str] = field(default_factory=list)  # the documents that the plan covered
    questions: list[Question] = field(default_factory=list)
    switch: bool = True

    @classmethod
    def of(cls, job: Job) -> "Run":
        return TypeAdapter(cls).validate_python(job.arguments)


def all_versions(exhibit: Exhibit) -> list[Version]:
    return exhibit.store.versions.all()


def retired(exhibit: Exhibit) -> list[int]:
    return [version.id for version in all_versions(exhibit) if version.state == "retired"]


def plan_reindex(exhibit: Exhibit, order: ReindexOptions) -> Plan:
    for document_id in order.documents or ():
        exhibit.store.documents.get(document_id)
    plan, active = make_plan(exhibit, order), exhibit.store.versions.active()
    if plan.reasons and active and (page_model := wanted_page_model(order, active)):
        add_page_cost(exhibit.store, plan, page_model)
    return plan


def start_reindex(
    exhibit: Exhibit,
    order: ReindexOptions,
    max_calls: int = 0,
    questions: Sequence[Question] = (),
    switch: bool = True,
) -> tuple[Plan, str]:
    """The plan and the job's id. The job never makes more than `max_calls` model calls."""
    plan, store = plan_reindex(exhibit, order), exhibit.store
    if plan.model_calls > max_calls:
        raise Conflict(
            f"This re-index needs {plan.model_calls} model call(s), and {max_calls} are allowed.",
            f"Confirm the plan with `max_calls` of at least {plan.model_calls}.",
        )
    questions = check_questions(exhibit, questions) if questions else []
    active = store.versions.active()
    if active is None or not plan.reasons:
        nothing = new_job("reindex")
        nothing.status, nothing.result = "ready", {"switched": False}
        return plan, store.jobs.add(nothing).id
    config, embedder = current_config(exhibit), wanted_embedder(exhibit, order, active)
    partial = order.rebuild or order.documents is not None
    page_model = wanted_page_model(order, active)
    new = replace(
        active,
        embedder=embedder,
        dimension=encoder(embedder).dimension,
        config=active.config if partial else config,
        page_model=page_model,
        page_dimension=dimension_of(page_model) if page_model else 0,
    )
    run = Run(order, config, max_calls, store.documents.ids(Scope()), list(questions), switch)
    return plan, _queue(exhibit, run, new)


def activate(exhibit: Exhibit, version_id: int) -> str:
    """Queue a job that brings a version up to date, with no model call, and switches to it."""
    if exhibit.store.versions.get(version_id).state == "building":
        raise Conflict(f"Version {version_id} was never finished.", "Run `exhibit reindex`.")
    return _queue(exhibit, Run(planned=exhibit.store.documents.ids(Scope())), None, version_id)


def roll_back(exhibit: Exhibit) -> str:
    earlier = [v for v in exhibit.store.versions.all() if v.state == "retired" and v.turn]
    if not earlier:
        raise Conflict("There is no earlier version to go back to.")
    return activate(exhibit, max(earlier, key=lambda version: version.turn).id)


def prune(exhibit: Exhibit, version_id: int) -> None:
    """What a model wrote is kept, so that going back to its prompt still costs no call."""
    version = exhibit.store.versions.get(version_id)
    exhibit.store.versions.delete(version_id)
    exhibit.engine.drop(version.index_name)


def _queue(exhibit: Exhibit, run: Run, new: Version | None, version_id: int = 0) -> str:
    arguments = TypeAdapter(Run).dump_python(run, mode="json")
    job_id = exhibit.store.versions.start(new_job("reindex", str(version_id), None, arguments), new)
    exhibit.job_queued.set()
    return job_id
