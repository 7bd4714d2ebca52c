"""`exhibit repair`."""

from __future__ import annotations

import getpass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.interfaces.commands.common import AsJson, TypedNumber, open_exhibit, say, say_json
from app.interfaces.commands.documents import Named, one_document

if TYPE_CHECKING:
    from store.elements import Element

commands = typer.Typer()
group = typer.Typer(help="Repair what was read from a table or a chart.", no_args_is_help=True)
commands.add_typer(group, name="repair")

Which = Annotated[str, typer.Argument(metavar="ELEMENT", help="Its id, from `repair show`.")]
NEGATIVE_NUMBERS = {"ignore_unknown_options": True}


@group.command()
def show(document: Named, page: Annotated[int, typer.Argument(min=1, max=10**6)]) -> None:
    """Print a page's tables and charts, with the numbers of their cells and points."""
    from app.use_cases.browsing import elements_on

    with open_exhibit() as exhibit:
        elements = elements_on(exhibit, one_document(exhibit, document), page, None)
    shown = [_numbered(element) for element in elements if element.kind != "text"]
    say("\n\n".join(shown) or "The page has no table or figure.")


@group.command(context_settings=NEGATIVE_NUMBERS)
def cell(element: Which, row: int, column: int, text: str) -> None:
    """Set a cell or a heading. Rows and columns count from 0."""
    _repair(element, target="cell", row=row, column=column, text=text)


@group.command()
def point(
    element: Which,
    number: Annotated[int | None, typer.Argument(help="From 0. Without it, one is added.")] = None,
    series: str | None = None,
    category: str | None = None,
    value: TypedNumber = None,
    unit: str | None = None,
    remove: Annotated[bool, typer.Option("--remove", help="The chart has no such point.")] = False,
) -> None:
    """Change, add or remove a chart's point."""
    given = {"series": series, "category": category, "value": value, "unit": unit}
    _repair(element, target="point", point=number, remove=remove, **given)


@group.command()
def unit(element: Which, text: str, series: str | None = None) -> None:
    """Set the unit of a chart, a series, or a table. A unit in a table's heading goes first."""
    _repair(element, target="unit", text=text, series=series)


@group.command()
def title(element: Which, text: str) -> None:
    """Set the title of a table or a chart."""
    _repair(element, target="title", text=text)


@group.command("list")
def list_repairs(document: Named, as_json: AsJson = False) -> None:
    """List a document's repairs, oldest first."""
    from app.use_cases.repairing import repairs_of

    with open_exhibit() as exhibit:
        repairs = repairs_of(exhibit, one_document(exhibit, document))
    if as_json:
        return say_json({"items": repairs})
    lines = (
        f"{each.id}  page {each.page}, {each.target}: {each.was!r} -> {each.now!r}  {each.by}"
        + "  (no longer has a place)" * (not each.element_id)
        for each in repairs
    )
    return say("\n".join(lines) or "It has no repairs.")


@group.command()
def undo(document: Named, number: Annotated[int, typer.Argument(min=1, max=2**31 - 1)]) -> None:
    """Take back a repair, by its number in `repair list`."""
    from app.use_cases import repairing

    with open_exhibit() as exhibit:
        repairing.undo(exhibit, one_document(exhibit, document), number)
    say("Undone.")


def _repair(element_id: str, **edit: Any) -> None:
    from app.use_cases import browsing, repairing

    with open_exhibit() as exhibit:
        repairing.repair(exhibit, element_id, repairing.Edit(**edit), getpass.getuser())
        say(_numbered(browsing.get_element(exhibit, element_id)))


def _numbered(element: Element) -> str:
    from store.grids import grid, markdown_table

    def said(text: str, repaired: bool) -> str:
        return f"{text} (repaired)" if repaired else text

    rows, header = [], ["point", "series", "category", "value", "unit"]
    if element.table:
        cells = grid(element.table)
        header = ["row", *map(str, range(len(cells[0])))]
        rows = [[said(c.text, c.repaired) if c else "" for c in row] for row in cells]
    elif element.chart:
        points = element.chart.points
        rows = [[p.series, p.category, said(f"{p.value:.15g}", p.repaired), p.unit] for p in points]
    data = markdown_table(header, ([str(at), *row] for at, row in enumerate(rows))) if rows else ""
    unit_line = element.table.unit_line if element.table else element.no_data
    return "\n".join(filter(None, [f"{element.id}  {element.caption}", unit_line, data]))
