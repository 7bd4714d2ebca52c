"""`exhibit questionnaire`."""

from __future__ import annotations

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.interfaces.commands.common import (
    AsJson,
    InCollections,
    InDocuments,
    Output,
    Overwrite,
    WithTags,
    base_url,
    check_output,
    complain,
    open_exhibit,
    say,
    say_json,
    scope_of,
    write_output,
)
from app.interfaces.commands.progress import follow
from store.errors import BadInput, NotFound

if TYPE_CHECKING:
    from app.exhibit import Exhibit
    from app.use_cases.questionnaires.grid import Grid
    from store.questionnaires import Entry, Norm

commands = typer.Typer()
group = typer.Typer(help="Put the same questions to many documents.", no_args_is_help=True)
commands.add_typer(group, name="questionnaire")

Which = Annotated[str, typer.Argument(metavar="QUESTIONNAIRE", help="Its id or name.")]


@group.command()
def new(
    file: Annotated[
        Path | None,
        typer.Argument(
            exists=True, dir_okay=False, help="XLSX, CSV, JSONL or text. Default: the starter set."
        ),
    ] = None,
    name: str = "",
    financial: Annotated[bool, typer.Option("--financial", help="That starter set.")] = False,
    document: InDocuments = None,
    collection: InCollections = None,
    tag: WithTags = None,
    output: Output = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Make a questionnaire and fill it."""
    from app.use_cases.questionnaires import grid, questions

    check_output(output, overwrite)
    starter: questions.Starter = "financial" if financial else "esg"
    if file:
        with file.open("rb") as stream:
            data = stream.read(questions.MAX_FILE_BYTES + 1)
        read = questions.read_question_file(file.name, data)
        asked = read.questions
        for tab in read.skipped_tabs:
            complain(f"No questions were found in the tab {tab!r}.")
    else:
        asked = questions.starter_questions(starter)
    with open_exhibit() as exhibit:
        scope = scope_of(exhibit, document, collection, tag)
        name = name or (file.stem if file else questions.STARTER_NAMES[starter])
        _finish(exhibit, grid.create(exhibit, name, asked, scope), output, as_json)


@group.command()
def run(
    which: Which,
    empty: Annotated[bool, typer.Option("--empty", help="Only the cells not yet filled.")] = False,
    add: Annotated[list[str] | None, typer.Option(help="A document to add. Repeatable.")] = None,
    output: Output = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Answer again, keeping the reviews. An interrupted run is finished instead."""
    from app.use_cases.questionnaires import grid

    check_output(output, overwrite)
    with open_exhibit() as exhibit:
        found = named_grid(exhibit, which)
        if add or not (found.job and found.job.is_open):
            adding = scope_of(exhibit, add) if add else None
            grid.run(exhibit, found.questionnaire.id, not empty, adding)
        _finish(exhibit, found.questionnaire.id, output, as_json)


@group.command("list")
def list_questionnaires(as_json: AsJson = False) -> None:
    """List questionnaires, newest first."""
    from app.interfaces.questionnaire_schemas import QuestionnaireOut
    from app.use_cases.questionnaires.grid import all_grids

    with open_exhibit() as exhibit:
        grids = all_grids(exhibit)
    if as_json:
        say_json({"items": [QuestionnaireOut.of(each) for each in grids]})
    else:
        say("\n".join(map(_summary, grids)) or "None yet. `exhibit questionnaire new` makes one.")


@group.command()
def show(
    which: Which,
    changed: Annotated[bool, typer.Option("--changed", help="Only what a run changed.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print the cells."""
    from app.interfaces.questionnaire_schemas import CellOut, GridOut
    from app.use_cases.questionnaires.grid import cells_of

    with open_exhibit() as exhibit:
        found = named_grid(exhibit, which)
        entries = cells_of(exhibit, found.questionnaire.id)
        places = {document.id: at for at, document in enumerate(found.documents)}
        entries = [
            each
            for each in sorted(entries, key=lambda e: (e.question, places.get(e.document_id, 0)))
            if each.document_id in places and (each.changed_from or not changed)
        ]
    if as_json:
        say_json(
            {
                **dict(GridOut.of(found)),
                "items": [CellOut.of(each, found.norms[each.question - 1]) for each in entries],
            }
        )
        return
    for number, row in groupby(entries, key=lambda entry: entry.question):
        say(f"{number}. {found.questionnaire.questions[number - 1].text}")
        for entry in row:
            name = found.documents[places[entry.document_id]].name
            say(f"    {name}: {_cell_line(entry, found.norms[number - 1])}")
    say(_summary(found))


@group.command()
def export(
    which: Which,
    output: Annotated[Path, typer.Argument(help="An .xlsx or .csv to write.")],
    overwrite: Overwrite = False,
) -> None:
    """Write the values, units, pages and links to a spreadsheet."""
    check_output(output, overwrite)
    with open_exhibit() as exhibit:
        _write(exhibit, named_grid(exhibit, which), output)


@group.command()
def delete(
    which: Which,
    confirm: Annotated[bool, typer.Option("--confirm", help="Even if it has reviews.")] = False,
) -> None:
    """Delete a questionnaire."""
    from app.use_cases.questionnaires import grid

    with open_exhibit() as exhibit:
        grid.delete(exhibit, named_grid(exhibit, which).questionnaire.id, confirm)
    say(f"Deleted {which}.")


def named_grid(exhibit: Exhibit, which: str) -> Grid:
    from app.use_cases.questionnaires.grid import grid_of, ids_named

    ids = ids_named(exhibit, which)
    if not ids:
        raise NotFound(
            f"There is no questionnaire {which!r}.", "`exhibit questionnaire list` shows them."
        )
    if len(ids) > 1:
        raise BadInput(f"{len(ids)} are called {which!r}.", f"Use an id: {', '.join(ids)}.")
    return grid_of(exhibit, ids[0])


def _finish(exhibit: Exhibit, key: str, output: Path | None, as_json: bool) -> None:
    from app.interfaces.questionnaire_schemas import GridOut
    from app.jobs.runner import Runner
    from app.use_cases.questionnaires.grid import grid_of

    if queued := grid_of(exhibit, key).job:
        with Runner(exhibit):
            follow(exhibit, [queued.id], "Answering")
    found = grid_of(exhibit, key)
    if as_json:
        say_json(GridOut.of(found))
    else:
        say(f"{_summary(found)}\nReview it at {base_url(exhibit)}/questionnaires/{key}")
    for document in found.documents:
        if document.status != "ready":
            complain(f"{document.name} was left out: it is {document.status}.")
    if found.job and found.job.status != "ready":
        complain(found.job.error or f"The run is {found.job.status}.")
        raise typer.Exit(1)
    if output:
        _write(exhibit, found, output)


def _write(exhibit: Exhibit, found: Grid, output: Path) -> None:
    from app.use_cases.questionnaires.export import export

    write_output(output, lambda form: export(exhibit, found, form, base_url(exhibit)))


def _summary(found: Grid) -> str:
    questionnaire, counts = found.questionnaire, vars(found.tally)
    size = len(questionnaire.questions) * len(found.documents)
    parts = [
        f"{n} {name.replace('_', ' ')}" for name, n in counts.items() if n and name != "filled"
    ]
    filled = f"{counts['filled']} of {size} cells"
    return f"{questionnaire.id}  {questionnaire.name}: {', '.join([filled, *parts])}"


def _cell_line(entry: Entry, norm: Norm) -> str:
    from app.use_cases.questionnaires.cells import BriefCell, in_brief

    cell = BriefCell.of(entry, norm)
    parts = [cell.shown or f"({cell.status.replace('_', ' ')})"]
    parts += [f"that is {cell.value:,.15g} {cell.unit}"] if cell.converted else []
    parts += filter(None, [cell.period, cell.basis])
    parts += [f"unlike the others in {part}" for part in cell.unlike]
    parts += [f"page {cell.page}"] if cell.page else []
    parts += [word for word in (cell.origin, cell.review) if word not in ("", "found", "open")]
    if old := entry.changed_from:
        parts.append(f"changed from {in_brief(old)} to {in_brief(entry.finding)}")
    return ", ".join(parts)
