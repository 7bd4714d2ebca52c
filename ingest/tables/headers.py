"""Which of a table's first lines are its title, its unit line and its header."""

from dataclasses import dataclass, replace
from itertools import pairwise

from ingest.layout.prose import BULLET, is_bare_unit, is_unit_line
from ingest.tables.grid import Grid
from ingest.tables.header_spans import OVER_YEARS
from ingest.tables.phrases import Phrase, Phrases, has_values
from ingest.tables.rows import body_rows, lines_of
from ingest.tables.ruling import same_fill
from ingest.tables.wrapping import is_close_under, is_unfinished, starts_midway
from language.periods import find_periods
from language.units import unit_stated

MAX_HEADER_LINES = 12
MAX_TITLE_LINES = 3
MAX_HEADING_WORDS = 8  # in a cell that only its place marks as a heading


@dataclass
class Parts:
    title: Phrases
    unit_line: Phrases
    header: list[Phrases]
    body: list[Phrases]


def parts_of(grid: Grid) -> Parts:
    lines = grid.lines
    if _has_banner(grid):
        return Parts([], [], lines[1:2], [lines[0], *lines[2:]])
    if _has_title_and_unit(grid):
        rest = parts_of(replace(grid, lines=lines[1:]))
        return replace(rest, title=lines[0][:-1], unit_line=lines[0][-1:])
    start = _title_lines(grid)
    while start < len(lines) - 2 and len(lines[start]) == 1 and is_unit_line(lines[start][0].text):
        start += 1
    numeric = grid.is_numeric and not _lists_terms(lines[start:])
    end = _numeric_header_end(grid, start) if numeric else _worded_header_end(grid, start)
    if end == start and _heads_rows(grid, start) and not is_unit_line(lines[0][0].text):
        start = end = 0
    header = lines[start:end]
    units = [line for line in lines[: end + 1] if _speaks_for_all(grid, line, header)]
    units = units or [line for line in lines[:start] if is_bare_unit(line[0].text)]
    title = [line[0] for line in lines[:start] if line not in units]
    header, body = ([line for line in part if line not in units] for part in (header, lines[end:]))
    return Parts(title, [line[0] for line in units], header, body)


def _has_banner(grid: Grid) -> bool:
    """A total on a band of its own, over the headings of its parts. It is their first row."""
    if len(grid.lines) < 3 or not grid.is_numeric:
        return False
    banner, headings, first = grid.lines[:3]
    shaped = banner[0].first == 0 and has_values(banner) and len(headings) == len(banner)
    if not shaped or not all(map(_is_period_or_unit, headings[1:])) or has_values(headings):
        return False
    return not same_fill(grid.fill(banner[0]), grid.fill(first[0]))


def _has_title_and_unit(grid: Grid) -> bool:
    """A title at the left and its unit at the right, over a header of its own."""
    *title, unit = grid.lines[0]
    together = all(b.box.x0 - a.box.x1 < grid.em for a, b in pairwise(title))
    headed = len(grid.lines) > 2 and len(grid.lines[1]) > 1 and not has_values(grid.lines[1])
    return bool(title) and title[0].first == 0 and together and headed and is_unit_line(unit.text)


def _title_lines(grid: Grid) -> int:
    """Lines alone at the left, unless they start the heading of the first column."""
    lines = grid.lines
    alone = next((at for at, ln in enumerate(lines) if len(ln) > 1 or ln[0].first > 0), 0)
    dated = next((at for at in range(alone) if OVER_YEARS.match(lines[at][0].text)), alone)
    count = min(dated, MAX_TITLE_LINES)
    while count and (corner := lines[count][0]).first == 0:
        above = lines[count - 1][0]
        own_unit = is_unit_line(corner.text) and above.style != corner.style
        runs_on = (starts_midway(corner.text) and not own_unit) or is_unfinished(above.text)
        fits = above.last == 0 and above.style == corner.style and is_close_under(above, corner)
        if grid.is_ruled_between(above, corner) or not (fits or runs_on):
            break
        count -= 1
    return count


def _heads_rows(grid: Grid, count: int) -> bool:
    """Whether the first line is a heading like others further down, and so no title."""
    if not count:
        return True
    first = grid.lines[0][0]
    later = (line[0] for line in grid.lines[count:] if len(line) == 1 and line[0].first == 0)
    return (first.text.endswith(":") and grid.is_numeric) or any(
        p.style == first.style for p in later
    )


def _speaks_for_all(grid: Grid, line: Phrases, header: list[Phrases]) -> bool:
    phrase = line[0]
    if any(p.text != phrase.text for p in line) or not is_unit_line(phrase.text):
        return False
    others = [p for other in header for p in other if p is not phrase and p.first > 0]
    over = [p for p in others if p.line < phrase.line]
    nearest = [p for p in over if p.first <= phrase.first <= p.last][-1:]
    apart = any(p.is_period or grid.is_ruled_between(p, phrase) for p in nearest)
    if len(line) > 1:  # once for each pair or run of columns
        return 2 * len(line) <= len(grid.valued) and (apart or phrase.last > phrase.first)
    periods = all(find_periods(p.text) for p in others)
    return phrase.first == 0 or phrase.last > phrase.first or not over or apart or periods


def _numeric_header_end(grid: Grid, start: int) -> int:
    lines = grid.lines
    limit = min(start + MAX_HEADER_LINES, len(lines) - 1)
    data = next((at for at in range(start, limit) if _is_data(grid, start, at)), limit)
    ends = [at + 1 for at in range(start, data) if any(p.last > 0 for p in lines[at])]
    for end in range(start + 1, data):
        if _is_ruled_off(grid, end) and _is_complete(grid, lines[start:end]):
            following = next((line for line in lines[end:data] if line[-1].first > 0), [])
            cornerless = all(line[0].first > 0 for line in lines[start:end])
            only = cornerless and end + 1 == data and len(following) > len(grid.valued) > 1
            if not (only or _is_subheading(grid, following, lines[end - 1])):
                return end
    if not ends:
        return start + (data == start and _stands_out(grid, lines[start], lines[start + 1 :]))
    top = lines[ends[0] - 1][-1]
    if len(ends) == 1 and starts_midway(top.text) and top.last < grid.valued[0]:
        return start  # the end of a row from the page before
    end = max((at for at in ends if lines[at - 1][-1].last >= grid.valued[0]), default=ends[0])
    while end < data and _ends_corner(grid, lines[start:end], lines[end]):
        end += 1
    return end


def _is_data(grid: Grid, start: int, at: int) -> bool:
    """Figures such as sizes or ages head columns too, but only columns that have no heading."""
    line, later = grid.lines[at], grid.lines[at + 1 :]
    words = sum(p.first in grid.valued and not p.is_amount for p in line)
    if not has_values(line) or (at == start and words > len(grid.valued) / 2):  # "Yes | No | N/A"
        return False
    ruled = next((end for end in range(at + 1, at + 4) if _is_ruled_off(grid, end)), None)
    once = ruled and not _is_ruled_off(grid, ruled + 1) and ruled + 2 < len(grid.lines)
    if _is_complete(grid, grid.lines[start:at]):
        wrapped = ruled and not any(_is_ruled_off(grid, end) for end in range(start + 1, at + 1))
        tight = is_close_under(grid.lines[at - 1][-1], line[-1])
        return not (wrapped and (once or line[0].first > 0) and tight and ruled == at + 1)
    if line[0].first > 0:
        return not any(other[0].first == 0 for other in later)
    spanned = any(phrase.first > 0 for other in grid.lines[start:at] for phrase in other)
    return not (spanned and ruled == at + 1 and once)


def _is_ruled_off(grid: Grid, end: int) -> bool:
    """Whether a rule crosses the table under its first `end` lines."""
    ruled = grid.ruled_under[end - 1] if end < len(grid.lines) else set()
    return 0 in ruled and len(ruled) > len(grid.columns) / 2


def _is_complete(grid: Grid, lines: list[Phrases]) -> bool:
    """Whether nearly every column has a heading to itself."""
    wanted = grid.valued or list(range(1, len(grid.columns)))
    own = {p.first for line in lines for p in line if p.first == p.last}
    return len(own.intersection(wanted)) > 0.7 * len(wanted)


def _is_subheading(grid: Grid, line: Phrases, above: Phrases) -> bool:
    cells = [phrase for phrase in line if phrase.first in grid.valued]
    if not cells:
        return False
    stated = sum(map(_is_period_or_unit, cells)) > len(cells) / 2
    alike = cells[-1].style == above[-1].style and cells[-1].style.weight > 0
    return stated or alike or (line[0].first > 0 and len(cells) == len(line) > 1)


def _is_period_or_unit(phrase: Phrase) -> bool:
    stated = unit_stated(phrase.text)
    unit = bool(stated.unit or stated.scale > 1) and len(phrase.tokens) <= 4
    return phrase.is_period or (unit and not phrase.is_value)


def _ends_corner(grid: Grid, header: list[Phrases], line: Phrases) -> bool:
    """A heading over the labels may be the header's deepest."""
    for phrase in line:
        above = [p for other in header for p in other if p.first == phrase.first]
        if not above or grid.is_ruled_between(above[-1], phrase):
            return False
        ruled_off = _is_ruled_off(grid, grid.lines.index(line) + 1)
        runs_on = starts_midway(phrase.text) or (ruled_off and above[-1].style == phrase.style)
        if not (runs_on and is_close_under(above[-1], phrase)):
            return False
    return True


def _worded_header_end(grid: Grid, start: int) -> int:
    lines = grid.lines[start:]
    rows = body_rows(grid, lines)
    if len(rows) < 2:
        return start
    count = 1
    while count < min(3, len(rows) - 1) and not _is_complete(grid, rows[:count]):
        if not _stands_out(grid, rows[count], rows[count + 1 :]) and len(rows[count - 1]) > 1:
            break
        count += 1
    header = [phrase for row in rows[:count] for phrase in row]
    size = len(lines_of(header))
    heads = _stands_out(grid, header, rows[count:]) or _reads_as_headings(
        grid, header, rows[count:]
    )
    return start + size * (heads and size <= MAX_HEADER_LINES)


def _stands_out(grid: Grid, header: Phrases, rest: list[Phrases]) -> bool:
    """Its type or its shade, after the first column, is that of few of the rows under it."""
    heading = max(header, key=lambda phrase: phrase.first)
    under = [p for row in rest[:12] for p in row if p.first == heading.first]
    if heading.first == 0 or not under:
        return False
    fill = grid.fill(heading)
    alike = sum(p.style == heading.style and same_fill(fill, grid.fill(p)) for p in under)
    return alike <= 0.2 * len(under) and (not heading.is_value or header[0].first > 0)


def _reads_as_headings(grid: Grid, header: Phrases, rest: list[Phrases]) -> bool:
    cells = [[p for p in header if p.first == at] for at in range(len(grid.columns))]
    long = sum(sum(len(p.tokens) for p in cell) > MAX_HEADING_WORDS for cell in cells)
    brief = long <= len(cells) // 5
    listed = any(BULLET.match(p.text) or p.is_value or p.text.endswith(".") for p in header)
    dated = header[0].is_period and rest[0][0].is_period
    return brief and not (listed or dated or _lists_terms([header, *rest]))


def _lists_terms(rows: list[Phrases]) -> bool:
    """Only the labels are bold, in the first row as in the others, and no year heads a column."""
    first = rows[0]
    labels = [row[0].style for row in rows if row[0].first == 0]
    others = [phrase for phrase in first if phrase.first > 0]
    bold = bool(others) and all(first[0].style.weight > phrase.style.weight for phrase in others)
    alike = labels.count(first[0].style) > 0.8 * len(labels)
    return bold and alike and not any(map(_is_period_or_unit, others))
