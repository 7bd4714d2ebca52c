"""`exhibit reindex`, `exhibit rollback`, `exhibit versions` and `exhibit jobs`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.interfaces.commands.common import (
    AsJson,
    InDocuments,
    complain,
    open_exhibit,
    say,
    say_json,
    scope_of,
)
from app.interfaces.commands.progress import follow
from store.errors import Conflict

if TYPE_CHECKING:
    from app.exhibit import Exhibit
    from app.use_cases.reindex.plan import Plan
    from store.sql.jobs import Job

commands = typer.Typer()
versions = typer.Typer(help="List, compare, switch and prune index versions.", no_args_is_help=True)
jobs = typer.Typer(help="List and cancel jobs.", no_args_is_help=True)
commands.add_typer(versions, name="versions")
commands.add_typer(jobs, name="jobs")

RETRY_ALLOWANCE = 0.25  # of the planned calls, when the plan is confirmed at the prompt


@commands.command()
def reindex(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the plan.")] = False,
    document: InDocuments = None,
    embedder: Annotated[str | None, typer.Option(help="Change to this embedder.")] = None,
    page_model: Annotated[
        str | None, typer.Option(help="Also search page images, with this model; '' stops.")
    ] = None,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Remake a lost index, with no model call.")
    ] = False,
    questions: Annotated[
        Path | None, typer.Option(help="Switch only if recall holds on this question file.")
    ] = None,
    switch: Annotated[bool, typer.Option(help="Make the new version the active one.")] = True,
    max_calls: Annotated[
        int | None, typer.Option(min=0, help="Confirm the plan, up to so many model calls.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Confirm the plan as it is.")] = False,
    as_json: AsJson = False,
) -> None:
    """Redo what a change of prompt, model or embedder has made stale."""
    from app.use_cases import job_queue
    from app.use_cases.reindex.plan import ReindexOptions
    from app.use_cases.reindex.versions import plan_reindex, start_reindex
    from evaluation.questions import read_questions

    with open_exhibit() as exhibit:
        order = ReindexOptions(scope_of(exhibit, document).documents, embedder, rebuild, page_model)
        plan = plan_reindex(exhibit, order)
        (complain if as_json else say)(_in_words(plan))
        if dry_run:
            return say_json({"plan": plan, "job_id": None}) if as_json else None
        for job in job_queue.open_jobs(exhibit, "reindex"):
            complain(f"Finishing re-index job {job.id} first.")
            _wait(exhibit, job.id)
            plan = plan_reindex(exhibit, order)
        allowed = _confirmed(plan, yes) if max_calls is None else max_calls
        asked = read_questions(questions) if questions else []
        plan, job_id = start_reindex(exhibit, order, allowed, asked, switch)
        job = _wait(exhibit, job_id)
    if as_json:
        say_json({"plan": plan, "job_id": job.id, "status": job.status, **job.result})
    return _conclude(job, quiet=as_json)


@commands.command()
def rollback() -> None:
    """Go back to the index version that was active before this one."""
    from app.use_cases.reindex.versions import roll_back

    with open_exhibit() as exhibit:
        _conclude(_wait(exhibit, roll_back(exhibit)))


@versions.command("list")
def list_versions() -> None:
    """Each version, with what made it."""
    from app.use_cases.reindex.versions import all_versions

    with open_exhibit() as exhibit:
        for each in all_versions(exhibit):
            models = [each.embedder, each.config.model or "no model", each.page_model]
            say(f"{each.id:>3}  {each.state:<9} {'  '.join(models)}".rstrip())


@versions.command()
def activate(version: int) -> None:
    """Bring a version up to date and switch to it."""
    from app.use_cases.reindex import versions

    with open_exhibit() as exhibit:
        _conclude(_wait(exhibit, versions.activate(exhibit, version)))


@versions.command()
def compare(version: int, questions: Path) -> None:
    """Score a version against the active one."""
    from dataclasses import asdict

    from app.use_cases.reindex.comparison import compare_with_active
    from evaluation.questions import read_questions

    with open_exhibit() as exhibit:
        _say_comparison(asdict(compare_with_active(exhibit, version, read_questions(questions))))


@versions.command()
def prune(
    version: Annotated[list[int] | None, typer.Argument(help="Else all that are retired.")] = None,
) -> None:
    """Delete old versions."""
    from app.use_cases.reindex import versions

    with open_exhibit() as exhibit:
        for each in version or versions.retired(exhibit):
            versions.prune(exhibit, each)
            say(f"Pruned version {each}.")


@jobs.command("list")
def list_jobs() -> None:
    """Jobs that are queued or under way."""
    from app.use_cases import job_queue

    with open_exhibit() as exhibit:
        for job in job_queue.open_jobs(exhibit):
            say(
                f"{job.id}  {job.kind:<14}{job.status:<11}{job.done}/{job.total}  {job.error or ''}"
            )


@jobs.command()
def cancel(job: str) -> None:
    """Stop a job. Model calls that it has made stay paid for."""
    from app.use_cases.job_queue import cancel_job

    with open_exhibit() as exhibit:
        say(f"The job is {cancel_job(exhibit, job).status}.")


def _in_words(plan: Plan) -> str:
    if not plan.reasons:
        return "Nothing is stale."
    lines = [f"Stale: {reason}" for reason in plan.reasons]
    lines.append(
        f"{plan.descriptions:,} descriptions, at most {plan.embeddings:,} embeddings, "
        f"{plan.model_calls:,} model calls."
    )
    if plan.page_bytes:
        lines.append(
            f"{plan.page_images:,} page images to encode: about {plan.page_seconds:,.0f} s, and "
            f"{plan.page_bytes / 1e6:,.1f} MB more on disk."
        )
    if plan.tokens is None:
        lines.append(
            "No call has been made yet to estimate from; `exhibit prompts try` makes some."
        )
    elif plan.model_calls:
        cost = f", costing {plan.cost:,.2f}" if plan.cost else ""
        lines.append(f"About {plan.tokens:,} tokens and {plan.seconds:,.0f} s of calls{cost}.")
    return "\n".join(lines)


def _confirmed(plan: Plan, yes: bool) -> int:
    allowed = plan.model_calls + round(plan.model_calls * RETRY_ALLOWANCE)
    if allowed and not yes:
        print(
            f"Make up to {allowed:,} model calls, retries included? [y/N] ", end="", file=sys.stderr
        )
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise Conflict("The plan was not confirmed.", "Answer y, or pass --max-calls or --yes.")
    return allowed


def _wait(exhibit: Exhibit, job_id: str) -> Job:
    from app.jobs.runner import Runner
    from app.use_cases import job_queue

    if not (job := job_queue.get_job(exhibit, job_id)).is_open:
        return job
    with Runner(exhibit):
        return follow(exhibit, [job_id], "Indexing documents")[0]


def _conclude(job: Job, quiet: bool = False) -> None:
    if job.status != "ready":
        raise Conflict(
            f"The re-index is {job.status}; the active version is unchanged.", job.error or ""
        )
    if quiet or "version" not in job.result:
        return
    if job.result["comparison"]:
        _say_comparison(job.result["comparison"])
    version = job.result["version"]
    if job.result["switched"]:
        say(f"Version {version} is now active. `exhibit rollback` goes back.")
    else:
        say(f"Version {version} is not active. `exhibit versions activate {version}` switches.")


def _say_comparison(comparison: dict[str, Any]) -> None:
    before, after = (comparison[side]["mean"] for side in ("before", "after"))
    say(f"Page recall@5: {before:.1f} in the active version, {after:.1f} in the other.")
    for side in ("better", "worse"):
        say(f"{side.capitalize()}: {', '.join(comparison[side]) or 'none'}")
