"""What the layout network took for one table, parted into its tables and the text between them."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median, median_low

from ingest.layout.canvas import Canvas
from ingest.layout.parts import Line, Region
from ingest.layout.prose import PAGE_NUMBER, SOURCE, is_prose, opens_note
from ingest.tables.beside import PROSE_WORDS, painted_apart, second_table_at
from ingest.tables.columns import Column
from ingest.tables.grid import Grid
from ingest.tables.headers import parts_of
from ingest.tables.phrases import Phrases, has_values
from ingest.tables.ruling import Ruling, same_fill
from ingest.tables.wrapping import is_close_under, starts_midway
from language.periods import YEAR, years_in

TOP_LINES = 3
NEW_TABLE_GAP = 1.5  # ems
PROSE_LINES = 12  # the least in a column of running text


def split_table(canvas: Canvas, table: Region, ruling: Ruling | None = None) -> Iterator[Region]:
    """Left as one, figures would stand under the wrong years or beside the wrong labels."""
    grid = Grid.of(canvas, table.lines, ruling)
    middles = [_middle(line) for line in table.lines]
    if len(grid.columns) < 2 or _is_paragraph(grid.lines):
        yield Region.of("text", table.lines)
    elif _are_columns_of_prose(grid):
        edge = grid.columns[1].left
        for _, side in groupby(sorted(table.lines, key=_middle), lambda ln: _middle(ln) < edge):
            yield Region.of("text", list(side))
    elif parts := painted_apart(table):
        for one in parts:
            yield from split_table(canvas, one, grid.ruling) if one.role == "table" else [one]
    elif min(middles) < (edge := second_table_at(grid.lines)) <= max(middles):
        for _, side in groupby(sorted(table.lines, key=_middle), lambda ln: _middle(ln) < edge):
            yield from split_table(canvas, Region.of("table", list(side)), grid.ruling)
    elif strays := _strays(table):
        rest = Region.of("table", _without(table.lines, strays))
        yield from split_table(canvas, rest, grid.ruling)
        yield Region.of("text", strays)
    elif starts := {*_new_headers(grid), *_new_bands(grid), *_new_titles(grid)} - {0}:
        # Halving keeps the cost of many tables low. A band and its header are one start.
        start = median_low(at for at in starts if starts.isdisjoint(range(at - TOP_LINES, at)))
        for part in (grid.printed[:start], grid.printed[start:]):
            yield from split_table(canvas, _region(part), grid.ruling)
    else:
        yield from _without_text(grid)


def _is_paragraph(lines: list[Phrases]) -> bool:
    """Footnotes, or long lines of which a few have a gap such as justified text leaves."""
    if all(len(row) == 2 and re.fullmatch(r"[(\[]\w\w?[)\]]", row[0].text) for row in lines):
        return not any(map(has_values, lines))
    long = sum(len(row) == 1 and len(row[0].tokens) > 10 for row in lines)
    return long > 0.6 * len(lines) and not any(map(has_values, lines))


def _are_columns_of_prose(grid: Grid) -> bool:
    """Two columns of long lines, which no rules part into rows."""
    if grid.is_numeric or len(grid.lines) < PROSE_LINES:
        return False
    sides = ([p for line in grid.lines for p in line if p.first == at] for at in (0, 1))
    long = all(side and median(len(p.tokens) for p in side) >= PROSE_WORDS for side in sides)
    return long and sum(len(ruled) > 1 for ruled in grid.ruled_under) < 2


def _middle(line: Line) -> float:
    return line.box.centre[0]


def _without(lines: list[Line], unwanted: list[Line]) -> list[Line]:
    return [line for line in lines if line not in unwanted]


def _region(rows: list[list[Line]]) -> Region:
    return Region.of("table", [line for row in rows for line in row])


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


def _new_headers(grid: Grid) -> Iterator[int]:
    lines, header = grid.lines, parts_of(grid).header
    if not header:
        return
    if not grid.is_numeric:
        texts = [[phrase.text for phrase in line] for line in lines]
        first = lines.index(header[0])
        again = (at for at in range(first + 2, len(lines) - 1) if texts[at] == texts[first])
        yield from again if len(header[0]) > 1 else ()
        return
    # Read as one table, the only row of the first may pass for a part of the header.
    row = next((line for line in header if line[0].first == 0 and has_values(line)), None)
    body = range(lines.index(row) if row else lines.index(header[-1]) + 1, len(lines))
    runs = [list(run) for _, run in groupby(body, lambda at: _has_figures(grid, lines[at]))]
    for run in (run for run in runs[1:-1] if not _has_figures(grid, lines[run[0]])):
        if _is_header_again(grid, header, [lines[at] for at in run]):
            yield min((at for at in run if _may_start(grid, at)), default=run[0])
        else:
            yield _other_header_at(grid, header, run)


def _is_header_again(grid: Grid, header: list[Phrases], lines: list[Phrases]) -> bool:
    """Lines with no figures among a table's rows. "Base year | 2019 | 2019" is only a row."""
    first = [phrase for line in header for phrase in line]
    known, styles = {phrase.text for phrase in first}, {phrase.style for phrase in first}
    headings = [p for line in lines for p in line if p.last >= grid.valued[0]]
    if len(headings) > 1 and any(map(_is_sentence, lines)):
        return True
    words = [p.text for p in header[-1] if p.last >= grid.valued[0] and not p.is_period]
    if len(words) > 1 and words == [p.text for p in headings]:
        return True
    headings = [phrase for phrase in headings if phrase.style in styles]
    again = {p.text for p in headings if p.text in known or (p.is_period and len(grid.valued) > 1)}
    spanner = any(p.text in known and p.first < p.last for p in headings)
    # "Year ended June 30, 2023" under "Year ended June 30, 2024"
    worded = {re.sub(YEAR, "", text) for text in known if years_in(text)} - {""}
    redated = any(years_in(p.text) and re.sub(YEAR, "", p.text) in worded for p in headings)
    return spanner or redated or len(again) >= min(2, len(grid.valued))


def _other_header_at(grid: Grid, header: list[Phrases], run: list[int]) -> int:
    """After a gap, words over the columns: titled, set as only the header is, or over new ones."""
    lines = grid.lines
    start = max(run, key=lambda at: grid.gaps_over[at])
    if grid.gaps_over[start] < max(NEW_TABLE_GAP * grid.em, 1.2 * median(grid.gaps_over)):
        return 0
    headings = [p for ln in lines[start : run[-1] + 1] for p in ln if p.first >= grid.valued[0]]
    styles = {p.style for line in header for p in line} - {lines[run[-1] + 1][-1].style}
    earlier = {p.style for line in lines[lines.index(header[0]) : start] for p in line}
    titled = len(lines[start]) == 1 and lines[start][0].style not in earlier
    above = [Column(p.box.x0, p.box.x1, set()) for ln in lines[:start] for p in ln if p.is_value]
    figures = (p for p in lines[run[-1] + 1] if p.is_value)
    shifted = not any(c.lines_up_with(p.box, 2 * grid.em) for p in figures for c in above)
    set_apart = titled or shifted or {p.style for p in headings} <= styles
    return start if set_apart and len({p.first for p in headings}) > 1 else 0


def _has_figures(grid: Grid, line: Phrases) -> bool:
    """As against a line of wrapped headings, such as "Less than | 1–3 | 3–5 | More than"."""
    worded = any(p.first in grid.valued and not p.is_amount for p in line)
    return has_values(line) and (line[0].first == 0 or not worded)


def _new_bands(grid: Grid) -> Iterator[int]:
    """After a gap, a line on the header's own shade."""
    first, *rest = grid.lines
    if len(first) < 2 or len(rest) < 4:
        return
    shade = grid.fill(first[-1])
    alike = [at for at, ln in enumerate(rest, 1) if same_fill(shade, grid.fill(ln[-1]))]
    for at in alike if len(alike) < len(rest) / 4 else ():
        line = grid.lines[at]
        apart = grid.gaps_over[at] > NEW_TABLE_GAP * grid.em and at - 1 not in alike
        if 1 < at < len(rest) and apart and len(line) > 1 and line[-1].style == first[-1].style:
            yield at


def _is_sentence(row: Phrases) -> bool:
    alone = len(row) == 1 and row[0].first == 0
    return alone and len(row[0].tokens) >= 10 and row[0].text.endswith((":", "."))


def _may_start(grid: Grid, at: int) -> bool:
    line = grid.lines[at]
    ends_label = starts_midway(line[0].text) and is_close_under(grid.lines[at - 1][0], line[0])
    return not ends_label and not _is_note(line)


def _is_note(row: Phrases) -> bool:
    text = " ".join(phrase.text for phrase in row)
    marked = SOURCE.match(text) or opens_note(text)
    return bool(marked) and len(row) <= 2 and len(text.split()) > 4 and not has_values(row)


def _new_titles(grid: Grid) -> Iterator[int]:
    """A line in larger type, after a wide gap, with a table on either side."""
    em = grid.em
    for at, row in enumerate(grid.lines[:-2]):
        if at > 2 and len(row) == 1 and row[0].em > 1.2 * em and grid.gaps_over[at] > 2 * em:
            yield at


def _without_text(grid: Grid) -> Iterator[Region]:
    """The sentence that leads to a table and the notes under it are not its rows."""
    rows, lines = grid.printed, grid.lines
    filled = [at for at, row in enumerate(lines) if row[-1].first > 0 and not _is_note(row)]
    if not filled:
        yield _region(rows)
        return
    start = filled[0]
    in_columns = (at for at in filled if not grid.is_numeric or _keeps_to_columns(lines[at]))
    last = max((at for at in in_columns if len(lines[at]) > 1), default=filled[-1])
    end = next((at for at in range(last + 1, len(rows)) if _is_outside(grid, at)), len(rows))
    lead = Region.of("text", _region(rows[:start]).lines) if start else None
    if lead and is_prose(lead) and lead.text.endswith((".", ":")):
        yield lead
    else:
        start = 0
    yield _region(rows[start:end])
    notes = [at for at in range(end, len(rows)) if at == end or _is_note(lines[at])]
    for first, last in pairwise([*notes, len(rows)]):
        yield Region.of(
            "note" if _is_note(lines[first]) else "text", _region(rows[first:last]).lines
        )


def _keeps_to_columns(line: Phrases) -> bool:
    return has_values(line) or (len(line) > 2 and all(p.first == p.last for p in line[1:]))


def _is_outside(grid: Grid, at: int) -> bool:
    """After the last row: a note, words across the columns, or what the last rule shuts out."""
    phrase, above = grid.lines[at][0], grid.lines[at - 1]
    if (
        len(grid.valued) > 1
        and grid.lines[at:] == [[phrase]]
        and PAGE_NUMBER.fullmatch(phrase.text)
    ):
        return not grid.columns[phrase.first].lines_up_with(phrase.box, grid.em)
    wraps = any(p.first == phrase.first and is_close_under(p, phrase) for p in above)
    if len(grid.ruled_under[at - 1]) > len(grid.columns) / 2:
        bottom = grid.lines[-1][0].box
        closed = grid.ruled_columns(phrase.box.centre[1], bottom.y1 + grid.em)
        if len(closed) < len(grid.columns) and not phrase.is_value:
            return True
        wraps = False
    across = phrase.first == 0 and phrase.last > 0
    leads_on = grid.lines[at:] == [[phrase]] and phrase.text.endswith(":")
    return _is_note(grid.lines[at]) or leads_on or (across and not wraps and not phrase.is_value)
