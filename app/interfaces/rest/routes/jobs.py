"""Jobs."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.interfaces.rest.routes.common import App, Items, Limit, Sees, Who
from app.use_cases import job_queue
from store.documents import Status

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])


class JobOut(BaseModel):
    id: str
    kind: str
    subject: str = Field(description="The document, index version or questionnaire it works on")
    status: Status
    done: int
    total: int
    error: str | None = Field(description="Why it failed, or what it is waiting for")
    result: dict[str, Any]


@router.get("")
def under_way(exhibit: App, visible: Sees, limit: Limit = 1000) -> Items[JobOut]:
    """Those that are processing, and then those that are queued, oldest first."""
    jobs = job_queue.under_way(exhibit, visible, limit)
    return Items(items=[JobOut(**vars(job)) for job in jobs])


@router.get("/{job_id}")
def get(exhibit: App, visible: Sees, job_id: str) -> JobOut:
    return JobOut(**vars(job_queue.get_job(exhibit, job_id, visible)))


@router.post("/{job_id}/cancel")
def cancel(exhibit: App, visible: Sees, who: Who, job_id: str) -> JobOut:
    if job_queue.get_job(exhibit, job_id, visible).kind in ("reindex", "optimise"):
        who.require("admin")
    return JobOut(**vars(job_queue.cancel_job(exhibit, job_id, visible)))
