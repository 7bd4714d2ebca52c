"""A filled form as tables of two columns: each field's label, and what was entered or ticked."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import pymupdf

from ingest.layout.canvas import Canvas
from ingest.layout.parts import Line, Mark, Region, shared_height, shared_width
from ingest.layout.ticks import EMPTY_BOX, SIZES, is_filled_in, is_tick_box, sign_boxes
from language.marks import TICK
from store.elements import Cell, Table
from store.geometry import Rect

TICKED_KINDS = (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
TYPED_KINDS = (
    pymupdf.PDF_WIDGET_TYPE_TEXT,
    pymupdf.PDF_WIDGET_TYPE_COMBOBOX,
    pymupdf.PDF_WIDGET_TYPE_LISTBOX,
)
# In ems: from a box to its option, from a label down to its field, and between two forms.
OPTION_GAP, LABEL_GAP, FORM_GAP = 1.5, 1.2, 5.0
MAX_STROKES = 600  # more are a drawing


@dataclass(eq=False)
class Field:
    box: Rect
    is_box: bool
    entered: list[Line]


@dataclass
class Entry:
    label: Line
    value: str
    value_box: Rect
    fields: list[Field]
    options: list[Line]  # those not chosen too


def find_forms(
    page: pymupdf.Page, canvas: Canvas, lines: list[Line], marks: list[Mark]
) -> list[Region]:
    boxes = list(_widgets(page, canvas)) or list(_drawn_boxes(canvas, lines, marks))
    fields = [
        Field(box, ticks, [ln for ln in lines if box.holds_centre_of(ln.box)])
        for box, ticks in boxes
    ]
    entered = {line for field in fields for line in field.entered}
    printed = [line for line in lines if line not in entered and not line.turn]
    # A field with no label of its own is a table's cell, as are those in line with it.
    cells = [f.box for f in fields if not f.is_box and not _label(f.box, printed, fields)]
    rows = [
        row
        for row in _rows(fields)
        if not any(abs(f.box.x0 - b.x0) < 1 for f in row for b in cells)
    ]
    entries = [e for row in rows for e in _entries(canvas, row, printed, fields)]
    if all(entry.value == EMPTY_BOX for entry in entries):
        return []  # nobody has filled it in
    forms: list[list[Entry]] = []
    for entry in entries:
        if (
            not forms
            or entry.value_box.y0 - forms[-1][-1].value_box.y1 > FORM_GAP * entry.label.size
        ):
            forms.append([])
        forms[-1].append(entry)
    return [_as_table(canvas, form, int(page.number) + 1) for form in forms]


def _widgets(page: pymupdf.Page, canvas: Canvas) -> Iterator[tuple[Rect, bool]]:
    for widget in page.widgets(TICKED_KINDS + TYPED_KINDS):
        box = Rect(*(widget.rect * page.rotation_matrix * canvas.matrix))
        if box.overlap(canvas.box):
            yield box, widget.field_type in TICKED_KINDS


def _drawn_boxes(
    canvas: Canvas, lines: list[Line], marks: list[Mark]
) -> Iterator[tuple[Rect, bool]]:
    """A flattened form has only the squares. One alone may be anything."""
    drawn = [m.box for m in marks if m.form != "image" and (m.stroked or m.thin)]
    drawn = [box for box in drawn if SIZES[0] < max(box.width, box.height) < 2 * SIZES[1]]
    if len(drawn) < 2 or len(drawn) > MAX_STROKES:
        return
    signs = sign_boxes(canvas, Rect.around(drawn).padded(2), lines)
    squares = [box for box in signs if is_tick_box(canvas, box)]
    named = [box for box in squares if _option(box, lines)]
    yield from ((box, True) for box in named if len(named) > 1)


def _rows(fields: list[Field]) -> list[list[Field]]:
    rows: list[list[Field]] = []
    for field in sorted(fields, key=lambda field: field.box.centre[1]):
        if not rows or field.box.centre[1] > rows[-1][0].box.y1:
            rows.append([])
        rows[-1].append(field)
    return [sorted(row, key=lambda field: field.box.x0) for row in rows]


def _entries(
    canvas: Canvas, row: list[Field], printed: list[Line], fields: list[Field]
) -> list[Entry]:
    entries = []
    for is_box, run in groupby(row, lambda field: field.is_box):
        if is_box:
            entries += _choices(canvas, list(run), printed, fields)
            continue
        for field in run:
            label = _label(field.box, printed, fields)
            if label and field.entered:
                value = Region.of("text", field.entered)
                entries.append(Entry(label, value.text, value.box, [field], []))
    return entries


def _choices(
    canvas: Canvas, boxes: list[Field], printed: list[Line], fields: list[Field]
) -> list[Entry]:
    """Boxes in a row answer the question before them. Any other answers its own label."""
    options = {field: _option(field.box, printed) for field in boxes}
    named = [option for option in options.values() if option]
    question = _label(boxes[0].box, printed, fields)
    ticked = [field for field in boxes if is_filled_in(canvas, field.box)]
    if len(named) == len(boxes) > 1 and question:
        chosen = [option for field, option in options.items() if option and field in ticked]
        value = ", ".join(option.text for option in chosen) or EMPTY_BOX
        box = Rect.around([*(field.box for field in ticked or boxes), *(ln.box for ln in chosen)])
        return [Entry(question, value, box, boxes, named)]
    if not named and (len(boxes) > 1 or not question):
        return []
    labels = {field: options[field] or _label(field.box, printed, fields) for field in boxes}
    return [
        Entry(label, TICK if field in ticked else EMPTY_BOX, field.box, [field], [])
        for field, label in labels.items()
        if label
    ]


def _option(box: Rect, lines: list[Line]) -> Line | None:
    after = (ln for ln in lines if -1 < ln.box.x0 - box.x1 < OPTION_GAP * ln.size)
    return next((line for line in after if shared_height(line.box, box) > 0.3 * line.size), None)


def _label(box: Rect, printed: list[Line], fields: list[Field]) -> Line | None:
    """The words at its left with no other field between, or else those just over it."""
    level = [f.box.x1 for f in fields if f.box.x1 <= box.x0 + 1 and shared_height(f.box, box) > 1]
    start = max(level, default=0)
    before = [
        line
        for line in printed
        if start <= line.box.x0
        and line.box.x1 <= box.x0 + 1
        and shared_height(line.box, box) > 0.3 * line.size
    ]
    over = [
        line
        for line in printed
        if -1 < box.y0 - line.box.y1 < LABEL_GAP * line.size and shared_width(line.box, box) > 0
    ]
    return max(before, key=lambda line: line.box.x1, default=None) or next(iter(over), None)


def _as_table(canvas: Canvas, entries: list[Entry], page: int) -> Region:
    cells, lines = [], []
    for at, entry in enumerate(entries):
        label = entry.label
        cells.append(Cell(at, 0, label.text.rstrip(": "), canvas.to_viewer(label.box), page))
        cells.append(Cell(at, 1, entry.value, canvas.to_viewer(entry.value_box), page))
        typed = (line for field in entry.fields if not field.is_box for line in field.entered)
        lines += [label, *typed, *entry.options]
    boxes = [field.box for entry in entries for field in entry.fields]
    box = Rect.around([*boxes, *(line.box for line in lines)])
    return Region("table", box, list(dict.fromkeys(lines)), table=Table(cells, header_rows=0))
