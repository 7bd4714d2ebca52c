"""Which lines of a table are its header, and which columns each heading covers."""

import re

from ingest.layout.prose import UNITS
from ingest.tables.columns import YEAR, Column, Grid, Phrase, Row, has_values

MAX_HEADER_LINES = 8
PERIOD = re.compile(r"(?i)\b(end(ed|ing)|years?|fiscal|as (of|at))\b|^(at )?[a-z.]+ \d\d?,$")


def header_lines(grid: Grid, divided: list[bool]) -> int:
    count = _plain_header_lines(grid, divided)
    if 0 < count < len(grid.lines) - 1 and any(map(has_values, grid.lines)):
        last, following = ([p for p in row if p.first > 0] for row in grid.lines[count - 1 :][:2])
        years = len(last) > 1 and all(YEAR.fullmatch(phrase.text) for phrase in last)
        count += years and len(following) >= 2 * len(last) and not has_values(following)
    return count


def _plain_header_lines(grid: Grid, divided: list[bool]) -> int:
    lines = grid.lines
    valued = next((at for at, row in enumerate(lines) if has_values(row)), len(lines))
    full = next((at for at, row in enumerate(lines) if len(row) > 1), 0)
    if valued == 0:
        # Figures with no label before them, such as sizes or dates, head their columns.
        return int((lines[0][0].first > 0 and len(lines) > 1) or _stands_out(lines))
    limit = min(valued, MAX_HEADER_LINES, len(lines) - 1)
    if valued <= MAX_HEADER_LINES and sum(map(has_values, lines)) > 0.3 * len(lines):
        while limit > 1 and all(p.last == 0 for p in lines[limit - 1]):
            limit -= 1
        labelled = (at for at in range(full, limit - 1) if divided[at] and lines[at][0].first == 0)
        return next((at + 1 for at in labelled if len(lines[at]) >= len(grid.columns)), limit)
    end = full + 1
    while lines[full][0].first > 0 and end < limit and lines[end][0].first > 0:
        end += 1  # no row has begun until one has a label
    ruled = next((at + 1 for at in range(full, min(limit, full + 4)) if divided[at]), end)
    return min(ruled, limit)


def _stands_out(lines: list[Row]) -> bool:
    return len(lines) > 2 and all(p.bold for p in lines[0]) and not any(p.bold for p in lines[1])


def header_rows(grid: Grid, count: int) -> list[Row]:
    """Lines of the header stay rows of their own only where they span columns differently."""
    rows: list[Row] = []
    for at, line in enumerate(grid.lines[:count]):
        below = grid.lines[at + 1 : count]
        if below and len(line) == 1 and _is_units(line[0]):
            line[0].first = line[0].last = 0  # wherever it is set, it speaks for every column
        elif below and not _share_out(line, below):
            _widen(grid, line, below)
            _cover_years(line, below[0])
        if rows and all(_stacks_on(rows[-1], phrase) for phrase in line):
            rows[-1] = rows[-1] + line
        else:
            rows.append(line)
    return rows


def _is_units(phrase: Phrase) -> bool:
    return phrase.text.startswith("(") and bool(UNITS.search(phrase.text))


def _cover_years(line: Row, below: Row) -> None:
    """A heading over one of a run of years, such as "Year ended June 30", is over them all."""
    years = {p.first: p.text[:4] for p in below if p.first > 0 and YEAR.fullmatch(p.text)}
    for phrase in line:
        first, last = phrase.first, phrase.last
        if first not in years or last not in years:
            continue
        while _are_next(years, first - 1):
            first -= 1
        while _are_next(years, last):
            last += 1
        alone = not any(p is not phrase and p.first <= last and first <= p.last for p in line)
        if alone and PERIOD.search(phrase.text):
            phrase.first, phrase.last = first, last


def _are_next(years: dict[int, str], column: int) -> bool:
    pair = [int(years[at]) for at in (column, column + 1) if at in years]
    return len(pair) == 2 and abs(pair[0] - pair[1]) == 1


def _stacks_on(row: Row, phrase: Phrase) -> bool:
    over = [p for p in row if p.first <= phrase.last and phrase.first <= p.last]
    return all((p.first, p.last) == (phrase.first, phrase.last) for p in over)


def _share_out(line: Row, below: list[Row]) -> bool:
    """Two headings over "2024 2023 2024 2023" take two columns each, wherever they are set."""
    headings = [phrase for phrase in line if phrase.first > 0]
    under = [phrase for phrase in below[-1] if phrase.first > 0]
    texts = [phrase.text for phrase in under]
    size = len(texts) // max(1, len(headings))
    if len(headings) < 2 or size < 2 or texts != texts[:size] * len(headings):
        return False
    for at, heading in enumerate(headings):
        heading.first, heading.last = under[at * size].first, under[(at + 1) * size - 1].last
    return True


def _widen(grid: Grid, line: Row, below: list[Row]) -> None:
    """A heading covers the columns of the rule under it, or those that it is centred over."""
    columns = grid.columns
    headed = {at for row in below for p in row for at in range(p.first, p.last + 1)} - {0}
    for phrase in line:
        if phrase.first == 0:
            continue
        taken = {at for p in line if p is not phrase for at in range(p.first, p.last + 1)}
        free = headed - taken
        spans = [
            (first, last)
            for first in range(max(1, phrase.first - 12), phrase.first + 1)
            for last in range(phrase.last, min(len(columns), phrase.last + 13))
            if last > first and free.issuperset(range(first, last + 1))
        ]
        over = {
            span: Column(columns[span[0]].left, columns[span[1]].right, set()) for span in spans
        }
        ruled = [span for span in spans if grid.ruled([phrase], below[0], over[span])]
        own = grid.ruled([phrase], below[0], Column(phrase.box.x0, phrase.box.x1, set()))
        sparse = len(line) <= len(headed) / 2
        off = {span: abs((c.left + c.right) / 2 - phrase.box.centre[0]) for span, c in over.items()}
        centred = [span for span in (ruled if own else spans) if off[span] < 2 * grid.em]
        alone = columns[phrase.first]
        wrapped = abs(alone.left + alone.right - 2 * phrase.box.centre[0]) < 2 * grid.em
        if centred and (own or (sparse and not (wrapped and phrase.first == phrase.last))):
            phrase.first, phrase.last = max(centred, key=lambda span: span[1] - span[0])
        elif ruled and sparse:
            onward = [span for span in ruled if span[0] == phrase.first] or ruled
            phrase.first, phrase.last = max(onward, key=lambda span: span[1] - span[0])
