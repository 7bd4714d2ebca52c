"""The rows of a table's body. It is read by its rules and by its text, and the fitter is kept."""

from bisect import bisect
from itertools import groupby, pairwise

from ingest.layout.parts import shared_height
from ingest.layout.prose import BULLET
from ingest.tables.grid import Grid
from ingest.tables.phrases import Phrase, Phrases, box_of, has_values
from ingest.tables.ruling import same_fill
from ingest.tables.wrapping import Spacing, is_close_under, starts_midway

Band = list[Phrases]  # the printed lines between two rules

ONE_RULE = 0.2  # ems within which edges are those of one rule
MOSTLY = 0.7  # of the bands hold one row each, in a table that rules its rows
BLANK_LINE = 1.0  # ems
INDENT = 0.3  # ems
LONG_LABEL = 5  # words; headings are mostly shorter


def body_rows(grid: Grid, lines: list[Phrases]) -> list[Phrases]:
    if not lines:
        return []
    spacing = Spacing.of(grid, lines)
    bands = bands_of(grid, lines)
    by_text = [_rows_by_text(spacing, band) for band in bands]
    several = [_are_several(grid, rows) for rows in by_text]
    whole = sum(len(rows) if many else 1 for rows, many in zip(by_text, several, strict=True))
    ruled = len(bands) > 1 and several.count(False) >= MOSTLY * len(bands)
    ruled &= not grid.is_numeric or len(bands) >= MOSTLY * whole
    rows: list[Phrases] = []
    for band, its_rows, many in zip(bands, by_text, several, strict=True):
        one = (ruled and not many) or _are_centred_cells(_flat(band), grid.em)
        rows += _under_its_heading(grid, its_rows) if one else its_rows
    return rows


def bands_of(grid: Grid, lines: list[Phrases]) -> list[Band]:
    """A phrase goes by its own height, since a centred label may stand level with no row."""
    phrases = _flat(lines)
    box = box_of(phrases)
    cuts, last = [], float("-inf")
    for rule in grid.ruling.across(box.y0, box.y1):
        if rule.at - last > ONE_RULE * grid.em:
            last = rule.at
            ruled = grid.ruled_columns(rule.at, rule.at + ONE_RULE * grid.em)
            if len(ruled) > 1 or ruled.intersection(grid.valued):
                cuts.append(rule.at)
    bands: dict[int, Phrases] = {}
    for phrase in phrases:
        bands.setdefault(bisect(cuts, phrase.box.centre[1]), []).append(phrase)
    return [lines_of(bands[at]) for at in sorted(bands)]


def lines_of(phrases: Phrases) -> list[Phrases]:
    ordered = sorted(phrases, key=lambda phrase: phrase.line)
    return [list(line) for _, line in groupby(ordered, lambda phrase: phrase.line)]


def _flat(lines: list[Phrases]) -> Phrases:
    return [phrase for line in lines for phrase in line]


def _is_whole(row: Phrases) -> bool:
    return len({phrase.first for phrase in row}) > 1


def _are_several(grid: Grid, rows: list[Phrases]) -> bool:
    """Whether what lies between two rules is more than one row with wrapped cells."""
    valued = [{p.first for p in row if p.is_value and p.first > 0} for row in rows]
    if grid.is_numeric and any(a & b for a, b in pairwise(filter(None, valued))):
        wide = [columns for columns in valued if len(columns) >= max(2, len(grid.valued))]
        return len(wide) > 1 or sum(_has_label(row) and has_values(row) for row in rows) > 1
    full = [row for row in rows if len({p.first for p in row}) > max(1, len(grid.columns) - 2)]
    boxes = [box_of(row) for row in full if _has_label(row)]
    return len(boxes) > 2 or any(b.y0 - a.y1 > BLANK_LINE * grid.em for a, b in pairwise(boxes))


def _has_label(row: Phrases) -> bool:
    return any(phrase.first == 0 for phrase in row)


def _under_its_heading(grid: Grid, rows: list[Phrases]) -> list[Phrases]:
    """One row, less a first line that heads it and a last that heads the next."""
    *before, last = rows
    alone = before and len(last) == 1 and last[0].first == 0 and not starts_midway(last[0].text)
    if alone and last[0].style.size > max(phrase.style.size for phrase in _flat(before)):
        return [*_under_its_heading(grid, before), last]
    first, rest = rows[0], _flat(rows[1:])
    label = next((phrase for phrase in rest if phrase.first == 0), None)
    if label and all(phrase.first == 0 for phrase in first):
        set_off = first[0].style != label.style and not starts_midway(label.text)
        level = abs(box_of(first + rest).centre[1] - box_of(rest[-1:]).centre[1]) < 0.3 * grid.em
        if first[-1].text.endswith(":") or BULLET.match(label.text) or (set_off and not level):
            return [first, rest]
    return [first + rest]


def _are_centred_cells(phrases: Phrases, em: float) -> bool:
    """Wrapped cells of unlike heights that share a middle are one row."""
    cells = [[p for p in phrases if p.first == column] for column in {p.first for p in phrases}]
    middles = [box_of(cell).centre[1] for cell in cells]
    amounts = [phrase.first for phrase in phrases if phrase.is_amount]
    return (
        len(cells) >= 3
        and max(middles) - min(middles) < 0.6 * em
        and max(map(len, cells)) >= min(map(len, cells)) + 2
        and len(amounts) - len(set(amounts)) <= 1
        and any(starts_midway(phrase.text) for cell in cells for phrase in cell[1:])
    )


def _rows_by_text(spacing: Spacing, band: Band) -> list[Phrases]:
    rows = [band[0]]
    for at, line in enumerate(band[1:], 1):
        if _continues(spacing, rows[-1], line, band[at + 1] if at + 1 < len(band) else []):
            rows[-1] = rows[-1] + line
        else:
            rows.append(line)
    return rows


def _continues(spacing: Spacing, row: Phrases, line: Phrases, following: Phrases) -> bool:
    above = {phrase.first: phrase for phrase in row}
    figures = {phrase.first for phrase in row if phrase.is_amount}
    if any(phrase.is_amount and phrase.first in figures for phrase in line):
        return False
    last = max(row, key=lambda phrase: phrase.baseline)
    if any(shared_height(last.box, p.box) > 0.1 * p.em and p.first != last.first for p in line):
        return True  # cells of unlike heights, centred
    if line[0].first > 0:
        return _continues_unlabelled(spacing, above, line, last)
    if 0 not in above:  # its figures or its longer cells began above the label
        return not has_values(line) and any(
            p.first in above and spacing.says_wrapped(above[p.first], p) for p in line
        )
    # The first line of the next row's label, whose figures are centred beside it.
    centred = len(line) == 1 and has_values(following) and not _has_label(following)
    centred = centred and shared_height(line[0].box, following[0].box) > 0.1 * line[0].em
    if has_values(row) and (has_values(line) or centred):
        return False
    listed = BULLET.match(line[0].text) and any(BULLET.match(p.text) for p in row if p.first == 0)
    if listed and not spacing.grid.is_numeric:
        return True
    verdicts = [spacing.says_wrapped(above[p.first], p) for p in line if p.first in above]
    if not has_values(line) and any(starts_midway(p.text) for p in line[1:]) and True in verdicts:
        return True
    if verdicts[0] is False or not same_fill(*map(spacing.grid.fill, (above[0], line[0]))):
        return False
    if verdicts[0] or (True in verdicts and False not in verdicts and not has_values(line)):
        return True
    return spacing.is_full(above[0], line[0]) and _hangs(row, line, following)


def _continues_unlabelled(
    spacing: Spacing, above: dict[int, Phrase], line: Phrases, last: Phrase
) -> bool:
    if not is_close_under(last, line[0]):
        return not spacing.grid.is_numeric and all(BULLET.match(p.text) for p in line)
    if has_values(line):
        return not any(phrase.is_value for phrase in above.values())
    verdicts = [spacing.says_wrapped(above[p.first], p) for p in line if p.first in above]
    return len(line) == 1 or True in verdicts or not verdicts


def _hangs(row: Phrases, line: Phrases, following: Phrases) -> bool:
    """After a full line. A heading would be followed by rows that are set in as far as its own."""
    label, words = row[0], line[0]
    indent = (words.box.x0 - label.box.x0) / words.em
    next_label = following[0] if following and following[0].first == 0 else None
    back_out = next_label is None or next_label.box.x0 < words.box.x0 - INDENT * words.em
    if indent > INDENT:
        return back_out
    if indent < -INDENT or words.text.endswith(":") or _is_whole(row) == _is_whole(line):
        return not _is_whole(row) and abs(indent) < INDENT and not _is_whole(line)
    if _is_whole(line):
        return len(label.tokens) >= LONG_LABEL and not label.text[-1].isdigit()
    return next_label is None or next_label.baseline - words.baseline > 1.15 * (
        words.baseline - max(phrase.baseline for phrase in row)
    )
