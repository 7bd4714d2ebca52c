"""`exhibit questionnaire accept`, `correct`, `reopen` and `undo`."""

from __future__ import annotations

import getpass
from typing import TYPE_CHECKING, Annotated

import typer

from app.interfaces.commands.common import TypedNumber, open_exhibit, say
from app.interfaces.commands.documents import Named
from app.interfaces.commands.questionnaire import Which, group, named_grid
from store.errors import BadInput

if TYPE_CHECKING:
    from app.exhibit import Exhibit
    from app.use_cases.questionnaires.reviewing import CellReview

Number = Annotated[int, typer.Argument(min=1, max=10**6, help="The question's number, from 1.")]


@group.command()
def accept(which: Which, document: Named, number: Number) -> None:
    """Accept a cell's latest answer."""
    with open_exhibit() as exhibit:
        _cell(exhibit, which, document, number).accept()
    say("Accepted.")


@group.command()
def correct(
    which: Which,
    document: Named,
    number: Number,
    value: TypedNumber = None,
    unit: str = "",
    answer: Annotated[str, typer.Option(help="The answer in words.")] = "",
    page: int | None = None,
    note: Annotated[str | None, typer.Option(help="Without it, the cell's note stays.")] = None,
    period: str = "",
    basis: str = "",
) -> None:
    """Give a cell your own answer, or only a note."""
    from store.questionnaires import Amendment

    with open_exhibit() as exhibit:
        cell = _cell(exhibit, which, document, number)
        if note is None and (answer or value is not None):
            entry = cell.look()
            note = (entry.amendment or entry).note
        cell.correct(Amendment(answer, value, unit, page, note or "", period, basis))
    say("Corrected.")


@group.command()
def reopen(which: Which, document: Named, number: Number) -> None:
    """Take back a cell's acceptance or correction."""
    with open_exhibit() as exhibit:
        _cell(exhibit, which, document, number).reopen()
    say("Reopened.")


@group.command()
def undo(which: Which, document: Named, number: Number) -> None:
    """Take back the last step of a cell's review."""
    with open_exhibit() as exhibit:
        _cell(exhibit, which, document, number).undo()
    say("Undone.")


def _cell(exhibit: Exhibit, which: str, name: str, number: int) -> CellReview:
    from app.use_cases.questionnaires.reviewing import CellReview

    found = named_grid(exhibit, which)
    ids = [each.id for each in found.documents if name in (each.id, each.name)]
    if len(ids) != 1:
        raise BadInput(
            f"{len(ids) or 'None'} of its documents are called {name!r}.",
            "Use an id from `exhibit list`.",
        )
    return CellReview(exhibit, found.questionnaire.id, ids[0], number, by=getpass.getuser())
