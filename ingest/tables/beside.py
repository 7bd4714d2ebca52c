"""Where a table ends, and another table or running text stands beside it."""

from collections import Counter
from itertools import pairwise
from statistics import median

from ingest.layout.parts import Line, Region, rows_of
from ingest.tables.phrases import Phrases, has_values, is_value
from ingest.tables.wrapping import MAX_LEADING, starts_midway
from store.geometry import Rect

MIN_WIDTH = 16  # ems of a table that stands beside another
HEADER_LINES = 6  # with the titles over it
PROSE_WORDS = 6  # in most lines of running text


def side_by_side(table: Region, rules: list[Rect]) -> list[Region]:
    """Tables in the columns of a page: each is painted apart, or has rules of its own."""
    if parts := painted_apart(table):
        return [p for r in parts for p in (side_by_side(r, rules) if r.role == "table" else [r])]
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
        rest = [line for line in table.lines if line.box.x0 <= end]
        labels = [ln for ln in beyond if ln.box.x0 < start + 2 * em and ln.text[:1].isalpha()]
        wide = all(
            len(side) > 2 and Rect.around(side).width > MIN_WIDTH * em for side in (left, right)
        )
        if wide and rest and len(labels) > 1 and all(line.box.x1 < start for line in rest):
            return [Region.of("table", rest), Region.of("table", beyond)]
    return [table]


def painted_apart(table: Region) -> list[Region]:
    """A file paints a table row by row, and is done with it before it starts on what is beside."""
    lines, reach = sorted(table.lines, key=lambda line: line.box.x0), 0.0
    for at, line in enumerate(lines):
        if at and line.box.x0 - reach > table.size:
            left, right = lines[:at], lines[at:]
            first, second = sorted(sorted(ln.order for ln in side) for side in (left, right))
            if first[-1] < second[0]:
                parts = [part for side in (left, right) if (part := _on_its_own(side))]
                if len(parts) == 2 and any(part.role == "table" for part in parts):
                    return parts
        reach = max(reach, line.box.x1)
    return []


def _on_its_own(lines: list[Line]) -> Region | None:
    """A table with labels of its own, or running text. Neither is some columns of a table."""
    rows = rows_of(lines)
    full = [row for row in rows if len(row) > 1]
    if not full:
        text = Region.of("text", lines)
        long = median(len(line.tokens) for line in lines) >= PROSE_WORDS
        wrapped = text.text[-1] == "." and 2 * sum(starts_midway(ln.text) for ln in lines) >= len(
            rows
        )
        return (
            text
            if (long or wrapped) and text.box.height < MAX_LEADING * text.size * len(rows)
            else None
        )
    by_rows = max(ln.order for ln in full[0]) <= min(ln.order for ln in full[-1])
    labelled = sum(not is_value(row[0].text) for row in rows) > len(rows) / 2
    table = Region.of("table", lines)
    return table if labelled and (by_rows or painted_apart(table)) else None


def second_table_at(lines: list[Phrases]) -> float:
    """Where a new column of labels stands between two tables' figures, or 0."""
    header = max(lines[:3], key=lambda line: len(line) * (not has_values(line)))
    phrases = [phrase for row in lines for phrase in row]
    for column in sorted({phrase.first for phrase in phrases} - {0, 1}):
        if not _are_two_tables(lines, header, column):
            continue
        labels = [phrase for phrase in phrases if phrase.first == column]
        before = [phrase for phrase in phrases if phrase.first == column - 1]
        worded = sum(p.text[:1].isalpha() and not p.is_amount for p in labels) > max(
            2, 0.7 * len(labels)
        )
        valued = sum(phrase.is_amount for phrase in before) > 0.5 * len(before)
        if worded and valued and all(p.last < column for p in phrases if p.first < column):
            return min(phrase.box.x0 for phrase in labels)
    return 0.0


def _are_two_tables(lines: list[Phrases], header: Phrases, column: int) -> bool:
    """The two sides have the same headings, or a run of years each, or rows of their own."""
    left = [p.text for p in header if 0 < p.first < column]
    right = [p.text for p in header if p.first > column]
    if left and right[len(left) - 1 :][:1] == left[-1:]:
        return True
    years = Counter(p.first > column for ln in lines[:HEADER_LINES] for p in ln if p.is_period)
    labels = [p.text for ln in lines if has_values(ln) for p in ln if p.first == column]
    own_rows = Counter(
        ln[0].first
        for ln in lines
        if has_values(ln) and all((p.first >= column) == (ln[0].first == column) for p in ln)
    )
    dated = years[False] > 1 and years[True] > 1 and len(set(labels)) == len(labels)
    return dated or (own_rows[0] > 1 and own_rows[column] > 1 and not own_rows[1])
