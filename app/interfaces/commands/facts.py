"""`exhibit facts` and `exhibit discrepancies`."""

from __future__ import annotations

from itertools import islice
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

if TYPE_CHECKING:
    from app.use_cases.facts import Listed

commands = typer.Typer()

Words = Annotated[str, typer.Argument(help="A measure, such as 'Scope 1 emissions'.")]
InPeriod = Annotated[str, typer.Option(help="Such as 2024, 'Q2 2024' or 2022-2024.")]
InUnit = Annotated[str, typer.Option(help="Only those that convert to this.")]


@commands.command("facts")
def list_facts(
    words: Words = "",
    document: InDocuments = None,
    collection: InCollections = None,
    tag: WithTags = None,
    period: InPeriod = "",
    unit: InUnit = "",
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="To print. A file has all.")] = 100,
    output: Output = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """List facts across reports, or write them to a spreadsheet."""
    from app.interfaces.fact_schemas import FactOut
    from app.use_cases import facts

    check_output(output, overwrite)
    with open_exhibit() as exhibit:
        scope = scope_of(exhibit, document, collection, tag)
        found = facts.find_facts(exhibit, facts.FactQuery(scope, words, period, unit))
        if output:
            return write_output(output, lambda form: facts.export(found, form, base_url(exhibit)))
        shown = list(islice(found, limit))
        if next(found, None):
            complain(f"These are the first {limit:,}. --limit gives more.")
    if as_json:
        return say_json({"items": [FactOut.of(each) for each in shown]})
    return say("\n".join(map(_line, shown)) or "No fact matches.")


@commands.command()
def discrepancies(
    words: Words = "",
    document: InDocuments = None,
    collection: InCollections = None,
    tag: WithTags = None,
    period: InPeriod = "",
    unit: InUnit = "",
    as_json: AsJson = False,
) -> None:
    """List restated figures, places that disagree, and totals that do not add up."""
    from app.interfaces.fact_schemas import DiscrepancyOut
    from app.use_cases.discrepancies import find_discrepancies
    from app.use_cases.facts import FactQuery

    with open_exhibit() as exhibit:
        scope = scope_of(exhibit, document, collection, tag)
        found = list(find_discrepancies(exhibit, FactQuery(scope, words, period, unit)))
    if as_json:
        return say_json({"items": [DiscrepancyOut.of(each) for each in found]})
    blocks = ("\n  ".join([kind.replace("_", " "), *map(_line, listed)]) for kind, listed in found)
    return say("\n".join(blocks) or "No discrepancy was found.")


def _line(each: Listed) -> str:
    fact, value = each.fact, each.value
    standing = fact.standing.replace("_", " ") if fact.standing != "actual" else ""
    about = ", ".join(filter(None, [value.entity, value.period, *fact.basis, standing]))
    place = f"{each.document.name}, page {fact.place.page}"
    return "  ".join(filter(None, [value.text, " › ".join(fact.label.path[-3:]), about, place]))
