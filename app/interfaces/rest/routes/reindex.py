"""Re-indexing, and the versions that it leaves."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, UploadFile
from fastapi import Path as InPath
from pydantic import BaseModel, ConfigDict, Field

from app.interfaces.rest.routes.common import MAX_LISTED, App, Items
from app.interfaces.rest.routes.documents import Started
from app.use_cases.reindex import versions
from app.use_cases.reindex.comparison import compare_with_active
from app.use_cases.reindex.plan import Plan, ReindexOptions
from evaluation.comparison import Comparison
from evaluation.questions import questions_in
from prompts.loader import version_of
from store.versions import Version, VersionState

router = APIRouter(prefix="/v1", tags=["re-indexing"])

VersionId = Annotated[int, InPath(ge=1, le=10**9)]


class ReindexIn(BaseModel):
    # A misspelt `dry_run` must not start a run.
    model_config = ConfigDict(extra="forbid")

    dry_run: bool = False
    max_calls: int | None = Field(None, ge=0, le=10**9, description="Confirms a plan with calls")
    documents: list[str] | None = Field(None, max_length=MAX_LISTED, description="Only these")
    rebuild: bool = Field(False, description="Remake the index from the store, with no model call")
    switch: bool = True
    questions: list[dict[str, Any]] | None = Field(
        None, description="Rows of a question file. The switch is made only if recall holds"
    )


class ReindexOut(BaseModel):
    plan: Plan
    job_id: str | None = Field(description="None for a dry run")


class VersionOut(BaseModel):
    id: int
    state: VersionState
    embedder: str
    dimension: int
    model: str
    page_model: str
    prompts: dict[str, str] = Field(description="The version of each")

    @classmethod
    def of(cls, version: Version) -> "VersionOut":
        prompts = {name: version_of(text) for name, text in version.config.prompts.items()}
        return cls(**vars(version), model=version.config.model, prompts=prompts)


@router.post("/reindex")
def reindex(exhibit: App, body: ReindexIn | None = None) -> ReindexOut:
    """409 if the plan has more model calls than `max_calls`."""
    body = body or ReindexIn.model_validate({})
    order = ReindexOptions(body.documents, None, body.rebuild)
    if body.dry_run:
        return ReindexOut(plan=versions.plan_reindex(exhibit, order), job_id=None)
    lines = "\n".join(map(json.dumps, body.questions or [])).encode()
    questions = questions_in("questions.jsonl", lines) if lines else []
    plan, job_id = versions.start_reindex(
        exhibit, order, body.max_calls or 0, questions, body.switch
    )
    return ReindexOut(plan=plan, job_id=job_id)


@router.get("/versions")
def list_versions(exhibit: App) -> Items[VersionOut]:
    return Items(items=[VersionOut.of(version) for version in versions.all_versions(exhibit)])


@router.post("/versions/rollback", status_code=202)
def roll_back(exhibit: App) -> Started:
    """Back to the version that was active before this one."""
    return Started(job_id=versions.roll_back(exhibit))


@router.post("/versions/{version_id}/activate", status_code=202)
def activate(exhibit: App, version_id: VersionId) -> Started:
    return Started(job_id=versions.activate(exhibit, version_id))


@router.post("/versions/{version_id}/compare")
def compare(exhibit: App, version_id: VersionId, file: UploadFile) -> Comparison:
    """Page recall@5 on a question file: the active version is `before`, and this one `after`."""
    questions = questions_in(file.filename or "", file.file.read())
    return compare_with_active(exhibit, version_id, questions)


@router.delete("/versions/{version_id}", status_code=204)
def prune(exhibit: App, version_id: VersionId) -> None:
    versions.prune(exhibit, version_id)
