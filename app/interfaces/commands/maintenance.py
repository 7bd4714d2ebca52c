"""`exhibit check`, `exhibit backup`, `exhibit restore` and `exhibit move`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.interfaces.commands.common import AsJson, complain, open_exhibit, say, say_json
from store.errors import Damaged

if TYPE_CHECKING:
    from app.exhibit import Exhibit
    from app.operations.backup import Copied
    from app.operations.faults import Report

commands = typer.Typer()

FAULTS_SHOWN = 50
# One repair can bring another fault to light: orphaned rows hide the files that they claim.
REPAIR_ROUNDS = 3


@commands.command()
def check(
    repair: Annotated[bool, typer.Option("--repair", help="Mend what can be derived.")] = False,
    quick: Annotated[bool, typer.Option("--quick", help="Do not read every file.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find missing, corrupt and orphaned files, rows and index points. Exits 1 if any is left."""
    from app.operations.check import check as look

    with open_exhibit(existing=True) as exhibit:
        report = look(exhibit, quick)
        found = list(report.faults)
        for _ in range(REPAIR_ROUNDS if repair and (found or report.under_way) else 0):
            _repair(exhibit, report)
            earlier, report = report, look(exhibit, quick)
            found += set(report.faults).difference(found)
            if report.faults in ([], earlier.faults):
                break
    left = set(report.faults)
    repaired = [fault for fault in found if fault not in left]
    if as_json:
        say_json({**vars(report), "repaired": repaired})
    else:
        _list("repaired", [fault.detail for fault in repaired])
        _list("fault", [fault.detail for fault in report.faults])
        _list("under way", report.under_way)
        verdict = f"{len(left):,} fault(s)" if left else "no faults"
        advice = " Run `exhibit check --repair`." if left and not repair else ""
        say(f"{report.documents:,} document(s), {report.blobs:,} file(s): {verdict}.{advice}")
    raise typer.Exit(1 if left else 0)


def _repair(exhibit: Exhibit, report: Report) -> None:
    from app.interfaces.commands.progress import follow
    from app.jobs.runner import Runner
    from app.operations.repair import repair

    # A runner stops its worker processes when it ends, so it has its own.
    if job_ids := repair(exhibit, report):
        with open_exhibit() as own, Runner(own):
            follow(own, job_ids, "Repairing")


def _list(label: str, lines: list[str]) -> None:
    for line in lines[:FAULTS_SHOWN]:
        say(f"{label}: {line}")
    if len(lines) > FAULTS_SHOWN:
        say(f"{label}: {len(lines) - FAULTS_SHOWN:,} more; --json lists them all.")


@commands.command()
def backup(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Copy all the data to a folder. The server need not stop."""
    from app.operations.backup import back_up

    with open_exhibit(existing=True) as exhibit:
        _tell("Backed up", back_up(exhibit, folder))


@commands.command()
def restore(folder: Annotated[Path, typer.Argument(help="Made by `exhibit backup`.")]) -> None:
    """Bring a backup back, into an installation that holds nothing."""
    from app.operations import backup

    with open_exhibit() as exhibit:
        _tell("Restored", backup.restore(exhibit, folder))


@commands.command()
def move(
    folder: Annotated[
        Path | None, typer.Argument(help="The data folder to move from. Default: EXHIBIT_HOME.")
    ] = None,
) -> None:
    """Copy an embedded installation to the PostgreSQL, S3 and Qdrant that the settings name."""
    from app.operations import backup

    with open_exhibit() as exhibit:
        folder = folder or exhibit.settings.home
        _tell("Moved", backup.move(exhibit, folder))
    complain(f"{folder} keeps its own copy, which no deletion will reach.")


def _tell(verb: str, copied: Copied) -> None:
    say(f"{verb} {copied.documents:,} document(s).")
    _list("incomplete", copied.incomplete)
    if copied.incomplete:
        raise Damaged(
            f"Files of {len(copied.incomplete):,} document(s) were missing or corrupt.",
            "Run `exhibit check --repair`.",
        )
