"""Tables that the layout network missed or broke into pieces."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ingest.layout.canvas import Canvas
from ingest.layout.clusters import touching
from ingest.layout.graphics import are_plotted, ruled_in_pixels
from ingest.layout.network import TABLE, Segmentation
from ingest.layout.parts import Line, Mark, Region, gap, rows_of, share_inside, shared_width
from ingest.layout.prose import caption_kind, is_prose
from ingest.layout.ticks import drawn_ticks
from ingest.tables.beside import side_by_side
from ingest.tables.grid import Grid
from ingest.tables.headers import parts_of
from ingest.tables.phrases import is_period, is_value
from ingest.tables.ruling import Ruling, same_fill
from ingest.tables.split import split_table
from store.geometry import Rect

SMALL_PRINT = 0.9
CELL_PADDING = 7  # points
MIN_ROWS = 4  # of figures, in what the network took for text
PART_REACH = 1.3  # ems from a table to a piece of it
BRIDGE = 3  # ems between the parts of one table, or between each and a band that parts them


def whole_tables(
    canvas: Canvas, regions: list[Region], marks: list[Mark], scan: Segmentation | None
) -> list[Region]:
    regions = list(regions)
    lines = [line for region in regions for line in region.lines]
    frames = [
        *ruled_grids(canvas, marks, lines, bool(scan)),
        *(_seen_as_tables(scan) if scan else []),
    ]
    for frame in frames:
        stacked = [f for f in frames if shared_width(f, frame) > 0 and not f.overlap(frame)]
        regions = _with_table(regions, frame.padded(3), stacked)
    regions = _with_last_row(regions)
    for region in regions:
        if region.role in ("text", "item") and _is_columns_of_figures(region):
            region.role = "table"
    rules = [mark.box for mark in marks if mark.thin and mark.box.width > mark.box.height]
    regions = [p for r in regions for p in (side_by_side(r, rules) if r.role == "table" else [r])]
    for table in sorted((r for r in regions if r.role == "table"), key=lambda r: -r.box.area):
        while table in regions and (part := _next_part(table, regions)):
            regions.remove(part)
            table.take(part)
    for table in (region for region in regions if region.role == "table"):
        table.lines = table.lines + drawn_ticks(
            canvas, _with_ruling(table, marks), table.lines, marks
        )
    regions = _with_parts_joined(canvas, regions)
    regions = [
        part for r in regions for part in (split_table(canvas, r) if r.role == "table" else [r])
    ]
    for table in (region for region in regions if region.role == "table"):
        table.box = _with_ruling(table, marks)
    return regions


def _with_table(regions: list[Region], frame: Rect, others: list[Rect]) -> list[Region]:
    open_to_it = [r for r in regions if r.role != "margin" and not caption_kind(r.text)]
    inside = {ln for r in open_to_it for ln in r.lines if frame.holds_centre_of(ln.box)}
    holders = (r for r in regions if r.role == "table" and inside.issubset(r.lines))
    held = any(not any(r.box.holds_centre_of(other) for other in others) for r in holders)
    if held or len(inside) < 4 or not any(len(row) > 1 for row in rows_of(inside)):
        return regions
    return _as_table(regions, inside)


def _with_last_row(regions: list[Region]) -> list[Region]:
    """A table may run on to the top of a page by a single row of figures."""
    rows = rows_of(line for region in regions for line in region.lines)
    top = set(rows[0]) if rows else set()
    values = sum(is_value(line.text) for line in top)
    held = any(r.role in ("table", "figure") and top.intersection(r.lines) for r in regions)
    return _as_table(regions, top) if len(top) > values >= 2 and not held else regions


def _is_columns_of_figures(region: Region) -> bool:
    """As a typewriter or a plain-text export sets them, with spaces and no rules."""
    rows = [[token for line in row for token in line.tokens] for row in rows_of(region.lines)]
    figured = [row for row in rows if len(row) > 2 and all(is_value(t.text) for t in row[-2:])]
    ends = Counter(round(row[-1].box.x1 / region.size) for row in figured)
    return max(ends.values(), default=0) >= MIN_ROWS and len(figured) > len(rows) / 2


def _with_parts_joined(canvas: Canvas, regions: list[Region]) -> list[Region]:
    """Rows with no header of their own go on from the table above, past a band or a heading."""
    regions = list(regions)
    tables = sorted((r for r in regions if r.role == "table"), key=lambda table: table.box.y0)
    taken: set[Region] = set()
    for at, lower in enumerate(tables):
        over = (t for t in tables[:at] if t not in taken and shared_width(t.box, lower.box) > 0)
        upper = max(over, key=lambda table: table.box.y1, default=None)
        if not upper or abs(upper.box.x0 - lower.box.x0) > 2 * lower.size:
            continue
        space = Rect.around([upper.box, lower.box])._replace(y0=upper.box.y1, y1=lower.box.y0)
        between = [r for r in regions if r not in (upper, lower) and space.holds_centre_of(r.box)]
        if _is_bridged(canvas, upper, between, lower) and _goes_on(canvas, upper, lower):
            for part in (*between, lower):
                regions.remove(part)
                taken.add(part)
                upper.take(part)
    return regions


def _is_bridged(canvas: Canvas, upper: Region, between: list[Region], lower: Region) -> bool:
    parts = [upper, *sorted(between, key=lambda region: region.box.y0), lower]
    if any(b.box.y0 - a.box.y1 > BRIDGE * lower.size for a, b in pairwise(parts)):
        return False
    if any(
        r.role in ("figure", "note", "caption") or r.size < SMALL_PRINT * lower.size
        for r in between
    ):
        return False
    ruling = Ruling(canvas, lower.lines)
    paper = ruling.fill(Rect(0, 0, canvas.box.x1, 2))
    shaded = all(not same_fill(ruling.fill(region.box), paper) for region in between)
    return shaded or (
        len(between) == 1 and len(between[0].lines) == 1 and between[0].text[-1] != "."
    )


def _goes_on(canvas: Canvas, upper: Region, lower: Region) -> bool:
    first, second = (Grid.of(canvas, table.lines) for table in (upper, lower))
    if len(first.columns) != len(second.columns) or len(first.columns) < 2:
        return False
    pairs = zip(first.columns, second.columns, strict=True)
    lined_up = all(min(a.right, b.right) > max(a.left, b.left) for a, b in pairs)
    return lined_up and not parts_of(second).header


def _as_table(regions: list[Region], inside: set[Line]) -> list[Region]:
    table = Region.of("table", [line for r in regions for line in r.lines if line in inside])
    rest = [(r.role, [line for line in r.lines if line not in inside]) for r in regions]
    return [Region.of(role, lines) for role, lines in rest if lines] + [table]


def ruled_grids(
    canvas: Canvas, marks: list[Mark], lines: list[Line], scanned: bool
) -> Iterator[Rect]:
    """Rules that cross to make cells, with words in them and nothing plotted over them."""
    drawn = [m.box for m in marks if m.thin and max(m.box.width, m.box.height) > 8]
    rules = ruled_in_pixels(canvas, lines) if scanned else drawn
    for group in touching(rules, 2, canvas.box):
        boxes = [rules[at] for at in group]
        frame = Rect.around(boxes)
        across = _long_lines([(b.y0, b.width) for b in boxes if b.width > b.height], frame.width)
        down = _long_lines([(b.x0, b.height) for b in boxes if b.height > b.width], frame.height)
        if across >= 3 and down >= 3:
            filled = sum(frame.holds_centre_of(line.box) for line in lines)
            sides = [box.x0 for box in boxes if box.height > box.width]
            inside = (mark for mark in marks if share_inside(mark.box, frame) > 0.9)
            plotted = are_plotted([mark for mark in inside if not _shades_a_cell(mark, sides)])
            if filled >= 0.7 * (across - 1) * (down - 1) and not plotted:
                yield frame


def _shades_a_cell(mark: Mark, sides: list[float]) -> bool:
    edges = mark.box.x0, mark.box.x1
    return all(any(abs(edge - side) < CELL_PADDING for side in sides) for edge in edges)


def _long_lines(segments: list[tuple[float, float]], extent: float) -> int:
    """How many lines the segments make that cross most of the frame."""
    lengths: list[float] = []
    last = float("-inf")
    for place, length in sorted(segments):
        if place - last > 4:
            lengths.append(0)
        lengths[-1] += length
        last = place
    return sum(length > 0.6 * extent for length in lengths)


def _seen_as_tables(scan: Segmentation) -> Iterator[Rect]:
    return (box for box in scan.areas(TABLE) if scan.share(box, TABLE) > 0.75)


def _next_part(table: Region, regions: list[Region]) -> Region | None:
    em = table.size
    _, top, _, bottom = table.box.padded(PART_REACH * em + 1)
    level = (region for region in regions if region.box.y1 >= top and region.box.y0 <= bottom)
    return next((region for region in level if _part_of(table, region, em)), None)


def _part_of(table: Region, region: Region, em: float) -> bool:
    if region is table or caption_kind(region.text):
        return False
    if region.role == "margin":  # a cell's last word may stand near the page's edge
        return share_inside(region.box, table.box) > 0.9 and not region.lines[0].turn
    if share_inside(region.box, table.box) > 0.5:
        return True
    box = region.box
    if gap(table.box, box) > PART_REACH * em or region.role == "figure" or is_prose(region):
        return False
    if region.role == "table":
        narrower, wider = sorted((table.box.width, box.width))
        single = min(len(rows_of(table.lines)), len(rows_of(region.lines))) <= 2
        stacked = shared_width(table.box, box) > 0.9 * narrower
        return stacked and (single or (gap(table.box, box) < 0.8 * em and narrower > 0.5 * wider))
    if region.role == "heading" and box.y1 < table.box.centre[1] and _heads_rows(region, table):
        return True
    over_columns = box.y1 < table.box.centre[1] and box.x0 > table.box.x0 + 0.3 * table.box.width
    off_centre = abs(box.centre[0] - table.box.centre[0]) > 2 * em
    return (
        over_columns and off_centre and box.x1 < table.box.x1 + 2 * em and region.size < 1.15 * em
    )


def _heads_rows(heading: Region, table: Region) -> bool:
    """Whether it is set as those are that head the table's later rows, where no header is."""

    def setting(line: Line) -> tuple[object, ...]:
        return line.tokens[0].font, line.tokens[0].colour, round(line.size), round(line.box.x0)

    first, *rest = rows_of(table.lines)
    alike = (len(row) == 1 and setting(row[0]) == setting(heading.lines[0]) for row in rest)
    dated = any(is_period(line.text) for line in first)
    return (
        len(heading.lines) == 1
        and first[0].box.x0 < table.box.centre[0]
        and not dated
        and any(alike)
    )


def _with_ruling(table: Region, marks: list[Mark]) -> Rect:
    """The box of the words, grown to the rules and shading that run through them."""
    rows = table.box.padded(0.7 * table.size)
    ruling = [
        mark.box
        for mark in marks
        if mark.form != "image"
        and rows.y0 <= mark.box.y0
        and mark.box.y1 <= rows.y1
        and shared_width(mark.box, table.box) > 0.15 * mark.box.width
        and mark.box.width < 1.5 * table.box.width
    ]
    return Rect.around([table.box, *ruling])
