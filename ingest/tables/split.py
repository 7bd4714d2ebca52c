"""What the layout network took for one table, parted into its tables and the text between them."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from ingest.layout.canvas import Canvas
from ingest.layout.parts import Line, Region, rows_of
from ingest.layout.prose import NOTE_START, SOURCE, is_prose
from ingest.tables.columns import YEAR, Row, find_columns, has_values, phrases_by_row
from store.geometry import Rect


def split_table(canvas: Canvas, table: Region) -> Iterator[Region]:
    """Left as one, figures would stand under the wrong years or beside the wrong labels."""
    rows, lines = rows_of(table.lines), phrases_by_row(canvas, table.lines)
    middles = [_middle(line) for line in table.lines]
    if len(find_columns(lines)) < 2 or _is_paragraph(lines):
        yield Region.of("text", table.lines)
    elif min(middles) < (edge := _second_table_at(lines)) <= max(middles):
        for _, side in groupby(sorted(table.lines, key=_middle), lambda ln: _middle(ln) < edge):
            yield from split_table(canvas, Region.of("table", list(side)))
    elif strays := _strays(table):
        yield from split_table(canvas, Region.of("table", _without(table.lines, strays)))
        yield Region.of("text", strays)
    elif start := min([*_new_headers(lines), *_new_titles(lines, table.size)], default=0):
        for part in (rows[:start], rows[start:]):
            yield from split_table(canvas, _region(part))
    else:
        yield from _without_text(rows, lines)


def side_by_side(table: Region, rules: list[Rect]) -> list[Region]:
    """Tables in the columns of a page: each has its own rules, and none crosses between them."""
    em, box = table.size, table.box
    near = [rule for rule in rules if box.padded(6 * em).overlap(rule.padded(0.1))]
    spans: list[list[Rect]] = []
    for rule in sorted(near, key=lambda rule: rule.x0):
        if not spans or rule.x0 - Rect.around(spans[-1]).x1 > em:
            spans.append([])
        spans[-1].append(rule)
    for left, right in pairwise(spans):
        end, start = Rect.around(left).x1, Rect.around(right).x0
        beyond = [line for line in table.lines if line.box.x0 > end]
        rest = _without(table.lines, beyond)
        labels = [ln for ln in beyond if ln.box.x0 < start + 2 * em and ln.text[:1].isalpha()]
        wide = all(len(side) > 2 and Rect.around(side).width > 25 * em for side in (left, right))
        if wide and rest and len(labels) > 1 and all(line.box.x1 < start for line in rest):
            return [Region.of("table", rest), Region.of("table", beyond)]
    return [table]


def _is_paragraph(lines: list[Row]) -> bool:
    """Long lines, of which a few have a gap such as justified text leaves."""
    long = sum(len(row) == 1 and len(row[0].tokens) > 10 for row in lines)
    return long > 0.6 * len(lines) and not any(map(has_values, lines))


def _middle(line: Line) -> float:
    return line.box.centre[0]


def _without(lines: list[Line], unwanted: list[Line]) -> list[Line]:
    return [line for line in lines if line not in unwanted]


def _region(rows: list[list[Line]]) -> Region:
    return Region.of("table", [line for row in rows for line in row])


def _second_table_at(lines: list[Row]) -> float:
    """Where a new column of labels stands between two runs of the same headings, or 0."""
    header = next((row for row in lines[:3] if len(row) > 1), [])
    phrases = [phrase for row in lines for phrase in row]
    for column in sorted({phrase.first for phrase in phrases} - {0, 1}):
        left = [p.text for p in header if 0 < p.first < column]
        right = [p.text for p in header if p.first > column]
        if not left or right[len(left) - 1 :][:1] != left[-1:]:
            continue
        labels = [phrase for phrase in phrases if phrase.first == column]
        before = [phrase for phrase in phrases if phrase.first == column - 1]
        worded = sum(phrase.text[:1].isalpha() for phrase in labels) > max(2, 0.7 * len(labels))
        valued = sum(phrase.is_amount for phrase in before) > 0.5 * len(before)
        if worded and valued and all(p.last < column for p in phrases if p.first < column):
            return min(phrase.box.x0 for phrase in labels)
    return 0.0


def _strays(table: Region) -> list[Line]:
    """Text far to the right that starts low down and has no heading: the next column's."""
    lines, reach, em = sorted(table.lines, key=lambda line: line.box.x0), 0.0, table.size
    for at, line in enumerate(lines):
        if at > 0.8 * len(lines) and line.box.x0 - reach > 4 * em:
            rest = Region.of("text", lines[at:])
            if rest.box.y0 > table.box.y0 + 4 * em and is_prose(rest):
                return rest.lines
        reach = max(reach, line.box.x1)
    return []


def _new_headers(lines: list[Row]) -> Iterator[int]:
    runs = [list(run) for _, run in groupby(range(len(lines)), lambda at: has_values(lines[at]))]
    if not lines or has_values(lines[0]) or sum(map(has_values, lines)) < 0.3 * len(lines):
        return
    known = {phrase.text for at in runs[0] for phrase in lines[at]}
    for run in runs[2:-1:2]:
        headings = [phrase for at in run for phrase in lines[at] if phrase.first > 0]
        repeated = sum(p.text in known or bool(YEAR.fullmatch(p.text)) for p in headings)
        announced = any(_is_sentence(lines[at]) for at in run)
        if repeated >= 2 or (len(headings) >= 2 and announced):
            yield next((at for at in run if _may_start(lines[at])), run[0])


def _is_sentence(row: Row) -> bool:
    return len(row) == 1 and len(row[0].tokens) >= 10 and row[0].text.endswith((":", "."))


def _may_start(row: Row) -> bool:
    return not row[0].text[:1].islower() and not _is_note(row)


def _is_note(row: Row) -> bool:
    text = " ".join(phrase.text for phrase in row)
    marked = SOURCE.match(text) or NOTE_START.match(text)
    return bool(marked) and len(row) <= 2 and len(text.split()) > 4 and not has_values(row)


def _new_titles(lines: list[Row], em: float) -> Iterator[int]:
    """A line in larger type, after a wide gap, with a table on either side."""
    for at, (above, row) in enumerate(pairwise(lines[:-2]), 1):
        space = row[0].box.y0 - Rect.around(phrase.box for phrase in above).y1
        if at > 2 and len(row) == 1 and row[0].em > 1.2 * em and space > 2 * em:
            yield at


def _without_text(rows: list[list[Line]], lines: list[Row]) -> Iterator[Region]:
    """The sentence that leads to a table and the notes under it are not its rows."""
    filled = [at for at, row in enumerate(lines) if row[-1].first > 0 and not _is_note(row)]
    if not filled:
        yield _region(rows)
        return
    start = filled[0]
    end = next((at for at in range(filled[-1], len(rows)) if _is_note(lines[at])), len(rows))
    lead = Region.of("text", _region(rows[:start]).lines) if start else None
    if lead and (is_prose(lead) or lead.size > 1.2 * _region(rows).size):
        yield lead
    else:
        start = 0
    yield _region(rows[start:end])
    notes = [at for at in range(end, len(rows)) if _is_note(lines[at])]
    for first, last in pairwise([*notes, len(rows)]):
        yield Region.of("note", _region(rows[first:last]).lines)
