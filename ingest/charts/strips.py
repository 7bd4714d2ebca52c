"""A whole that is cut into columns: one divided bar, or a mosaic whose columns differ in width."""

from collections import defaultdict
from dataclasses import dataclass, replace
from statistics import median

from ingest.charts.amounts import Amount, name_and_amounts
from ingest.charts.axes import upright_blocks
from ingest.charts.labels import Label, blocks, has_words, is_note
from ingest.charts.marks import is_white
from ingest.charts.panels import Panel, Value
from ingest.charts.scene import Scene, apart, runs
from store.geometry import Rect

MAX_COLUMNS = 20
SEAM = 2.5  # points of white between two columns
OFF_SCALE = 0.03  # of the whole
REACH = 3.5  # ems from a column to its name or its numbers


@dataclass(eq=False)
class Column:
    box: Rect
    segments: list[Rect]


def read_strips(scene: Scene) -> list[Panel]:
    return [panel for strip in _strips(scene) if (panel := _panel(strip, scene))]


def named_shares(
    shares: dict[Rect, float], category: str, scene: Scene, used: set[Label]
) -> list[Value]:
    """Segments that hold their own name and a percentage which agrees with their share."""
    values = []
    for box, share in shares.items() if len(shares) > 1 else ():
        inside = [label for label in scene.labels if box.holds_centre_of(label.box)]
        for text in blocks(t for t in inside if not t.angle) + upright_blocks(inside):
            name, amounts = name_and_amounts(text.text, scene.decimal_mark)
            if name and [a.unit for a in amounts] == ["%"] and _fits(amounts[0].value / 100, share):
                values.append(replace(Value.of(name, category, amounts[0], box), own_scale=True))
                used.add(text)
    return values


def _fits(stated: float, drawn: float) -> bool:
    return abs(stated - drawn) < OFF_SCALE * (1 + drawn)


def _strips(scene: Scene) -> list[list[Column]]:
    """Rows of columns that touch, and that start and end level with one another."""
    boxes = {m.box for m in scene.marks if m.is_block and m.fill and not is_white(m.fill)}
    columns: list[Column] = []
    for in_line in runs(boxes, lambda box: box.x0, 1):
        for alike in runs(in_line, lambda box: box.x1, 1):
            stacks: list[list[Rect]] = []
            for box in sorted(alike, key=lambda box: box.y0):
                if stacks and box.y0 - stacks[-1][-1].y1 < SEAM:
                    stacks[-1].append(box)
                else:
                    stacks.append([box])
            columns += (Column(Rect.around(stack), stack) for stack in stacks)
    strips: list[list[Column]] = []
    for level in runs(columns, lambda column: column.box.y0, 1):
        for row in runs(level, lambda column: column.box.y1, 1):
            strips.append([])
            for column in sorted(row, key=lambda column: column.box.x0):
                if strips[-1] and abs(column.box.x0 - strips[-1][-1].box.x1) > SEAM:
                    strips.append([])
                strips[-1].append(column)
    return [
        strip
        for strip in strips
        if 2 < len(strip) <= MAX_COLUMNS and len({round(c.box.width) for c in strip}) > 2
    ]


def _panel(strip: list[Column], scene: Scene) -> Panel | None:
    whole = Rect.around(column.box for column in strip)
    texts = blocks(t for t in scene.labels if scene.is_name(t) and has_words(t) and not t.angle)
    texts = [text for text in texts if not is_note(text) and not whole.holds_centre_of(text.box)]
    names = _names(strip, texts, scene)
    measures = _measures(strip, scene)
    panel = Panel("bar", whole)
    for unit, numbers in measures.items():
        series = "Share" if unit == "%" and len(measures) > 1 else ""
        for column in (column for column in strip if column in numbers and column in names):
            label, amount = numbers[column], scene.amounts[numbers[column]]
            value = Value.of(series, names[column].text, amount, column.box)
            panel.values.append(replace(value, own_scale=bool(series)))
            panel.used |= {label, *names[column].parts}
    if len({value.category for value in panel.values}) < max(2, len(strip) / 2):
        return None
    for column, name in names.items():
        shares = {box: box.height / column.box.height for box in column.segments}
        panel.values += named_shares(shares, name.text, scene, panel.used)
    return panel


def _measures(strip: list[Column], scene: Scene) -> dict[str, dict[Column, Label]]:
    """By unit, the numbers that stand at the columns and are in proportion to their widths."""
    whole = Rect.around(column.box for column in strip)
    found: dict[str, dict[Column, Label]] = defaultdict(dict)
    for label, amount in scene.amounts.items():
        if amount.full > 0 and not amount.is_year and apart(label.box, whole) < REACH * label.size:
            column = min(strip, key=lambda column: _aside(column, label))
            if _aside(column, label) < label.size:
                found[amount.unit].setdefault(column, label)
    measures = {}
    for unit, numbers in found.items():
        amounts: dict[Column, Amount] = {c: scene.amounts[t] for c, t in numbers.items()}
        total = median(a.full * whole.width / c.box.width for c, a in amounts.items())
        total = 100 if unit == "%" else total
        fitting = [
            c for c, a in amounts.items() if _fits(a.full / total, c.box.width / whole.width)
        ]
        if len(fitting) >= max(3, 0.8 * len(numbers)):
            measures[unit] = {column: numbers[column] for column in fitting}
    return measures


def _aside(column: Column, label: Label) -> float:
    return max(column.box.x0 - label.x, label.x - column.box.x1, 0.0)


def _names(strip: list[Column], texts: list[Label], scene: Scene) -> dict[Column, Label]:
    """The text that a line leads to; or else the row of texts, over or under, that names most."""
    led = {
        column: text
        for text in texts
        for x, y in scene.led_to(text)
        for column in strip
        if column.box.x0 < x < column.box.x1 and apart(column.box, Rect(x, y, x, y)) < text.size
    }
    whole = Rect.around(column.box for column in strip)
    sides = [
        [t for t in texts if -1 < whole.y0 - t.box.y1 < 1.5 * t.size],
        [t for t in texts if -1 < t.box.y0 - whole.y1 < 1.5 * t.size],
    ]
    rows = [{c: text for c in strip if (text := _set_at(c, side, strip))} for side in sides]
    return max([led, *rows], key=len)


def _set_at(column: Column, texts: list[Label], strip: list[Column]) -> Label | None:
    """The one text that is centred on a column, or flush with its outer edge."""
    own = [
        text
        for text in texts
        if abs(text.x - column.box.centre[0]) < 0.5 * text.size
        or abs(text.box.x0 - column.box.x0) < 0.5 * text.size
        or (column is strip[-1] and abs(text.box.x1 - column.box.x1) < 0.5 * text.size)
    ]
    return own[0] if len(own) == 1 else None
