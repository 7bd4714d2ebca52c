"""An analyst repairs a table or a chart. The repair holds for every later question."""

import math
import re
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from pydantic import BaseModel

from app.exhibit import Exhibit
from app.jobs.pipeline.indexing import index_after_change
from ingest.repairs import apply_repairs, cell_at
from store.documents import Visible
from store.elements import Element, Point, Table
from store.errors import BadInput, Conflict, TooLarge
from store.repairs import Repair, Target

CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
MAX_CHARACTERS = 2000
MAX_REPAIRS = 5000  # of one element


class Edit(BaseModel, extra="forbid"):
    """What is asked for. Of a point, what is left out stays as it is."""

    target: Target
    text: str | None = None  # the cell, the unit or the title
    row: int | None = None  # from 0, headings included
    column: int | None = None
    point: int | None = None  # from 0; without it, a point is added
    series: str | None = None
    category: str | None = None
    value: float | None = None
    unit: str | None = None
    remove: bool = False
    seen: int | None = None  # the id of the element's latest repair, or 0, as the analyst saw it


def repair(exhibit: Exhibit, element_id: str, edit: Edit, by: str, visible: Visible = None) -> None:
    store = exhibit.store
    element = store.elements.get(element_id, visible)
    if element.kind == "text":
        raise BadInput("Only a table or a chart can be repaired, and this is a passage.")
    if element.triage and element.triage.verdict == "decoration":
        raise BadInput("This figure is not in search.", "Give it a description first.")
    store.repairs.add(element, partial(_made, _cleaned(edit), by), apply_repairs)
    index_after_change(exhibit, element.document_id)


def undo(exhibit: Exhibit, document_id: str, repair_id: int, visible: Visible = None) -> None:
    exhibit.store.documents.get(document_id, visible)
    exhibit.store.repairs.remove(document_id, repair_id, apply_repairs)
    index_after_change(exhibit, document_id)


def repairs_of(exhibit: Exhibit, document_id: str, visible: Visible = None) -> list[Repair]:
    exhibit.store.documents.get(document_id, visible)
    return exhibit.store.repairs.of(document_id)


def _cleaned(edit: Edit) -> Edit:
    texts = {name: value for name, value in vars(edit).items() if isinstance(value, str)}
    if any(len(text) > MAX_CHARACTERS for text in texts.values()):
        raise TooLarge(f"A repair is limited to {MAX_CHARACTERS:,} characters.")
    if not math.isfinite(edit.value or 0):
        raise BadInput(f"{edit.value} is not a value.", "Give a finite number.")
    # Unlike `clean`, this keeps "m³" and "10²" as they are typed.
    plain = {name: " ".join(CONTROLS.sub(" ", text).split()) for name, text in texts.items()}
    return edit.model_copy(update=plain)


def _made(edit: Edit, by: str, element: Element, earlier: list[Repair]) -> Repair:
    if edit.seen not in (None, earlier[-1].id if earlier else 0):
        raise Conflict("Someone has repaired it meanwhile.", "Look at it once more.")
    if len(earlier) >= MAX_REPAIRS:
        raise TooLarge(f"An element is limited to {MAX_REPAIRS:,} repairs.")
    if edit.text is None and edit.target != "point":
        raise BadInput(f"The {edit.target}'s new text is missing.", "Give it as `text`.")
    place, text = element.locations[0], edit.text or ""
    made = Repair(edit.target, element.kind, place.page, place.box, "", text, by, datetime.now(UTC))
    points = element.chart.points if element.chart else []
    if edit.target == "title":
        return replace(made, was=element.caption)
    if element.table and edit.target == "unit":
        return replace(made, was=element.table.unit_line)
    if element.table and edit.target == "cell":
        return _of_cell(made, element.table, edit)
    if element.table or edit.target == "cell":
        raise BadInput(
            f"A {element.kind} has no {edit.target}s.", "Tables have cells; charts, points."
        )
    if edit.target == "point":
        return _of_point(made, points, edit)
    if not (units := {point.unit for point in points if edit.series in (None, point.series)}):
        series = ", ".join(map(repr, dict.fromkeys(point.series for point in points)))
        mend = f"Its series are {series}." if points else "Add a point first."
        raise BadInput("The chart has no such points to give a unit to.", mend)
    return replace(made, was=", ".join(sorted(units)), series=edit.series)


def _of_cell(made: Repair, table: Table, edit: Edit) -> Repair:
    if (
        edit.row is None
        or edit.column is None
        or not (cell := cell_at(table, edit.row, edit.column))
    ):
        raise BadInput("The table has no such cell.", "Give its `row` and `column`, from 0.")
    position = cell.row, cell.column
    return replace(made, page=cell.page, box=cell.box, was=cell.text, position=position)


def _of_point(made: Repair, points: list[Point], edit: Edit) -> Repair:
    if edit.point is None and (edit.remove or edit.value is None or not edit.category):
        raise BadInput("Name the `point`, or give a new one's `category` and `value`.")
    if edit.point is not None and not 0 <= edit.point < len(points):
        raise BadInput(f"The chart has no point {edit.point}.", f"It has {len(points)}, from 0.")
    old = None if edit.point is None else points[edit.point]
    new = None if edit.remove else _edited(old or Point("", "", 0, made.box), edit)
    if (
        new
        and not old
        and any((p.series, p.category) == (new.series, new.category) for p in points)
    ):
        raise BadInput("The chart has that point already.", "Change it, or name another.")
    return replace(made, was=_said(old), now=_said(new), old_point=old, new_point=new)


def _edited(point: Point, edit: Edit) -> Point:
    return Point(
        series=point.series if edit.series is None else edit.series,
        category=point.category if edit.category is None else edit.category,
        value=point.value if edit.value is None else edit.value,
        box=point.box,
        unit=point.unit if edit.unit is None else edit.unit,
        printed=point.printed if edit.value is None else f"{edit.value:,.15g}",
        repaired=True,
    )


def _said(point: Point | None) -> str:
    if point is None:
        return ""
    name = " › ".join(filter(None, [point.series, point.category]))
    return f"{name}: {point.value:,.15g} {point.unit}".strip()
