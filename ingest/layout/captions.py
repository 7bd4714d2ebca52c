"""Titles, unit lines and neighbouring prose, tied to the tables and figures that they describe."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ingest.layout.leads import lead_in
from ingest.layout.parts import gap, shared_width
from ingest.layout.prose import (
    BULLET,
    SOURCE,
    by_line,
    caption_kind,
    is_bare_unit,
    is_unit_line,
    opens_note,
    renumbered,
)
from ingest.reading import Block
from ingest.tables.header_spans import OVER_YEARS
from ingest.tables.wrapping import is_unfinished, starts_midway
from language.periods import years_in
from store.elements import Table
from store.grids import column_paths

CAPTION_REACH = 0.06  # of the page
MIN_AREA = 0.004  # of the page: a smaller picture is an icon
MIN_TITLED_FIGURE = 0.02
MAX_TITLE_WORDS = 25
DISPLAY = 1.5  # times a table's type: a title as large may take more than two lines
MAX_LEAD_WORDS = 45  # between a heading and the table that it names
NEIGHBOUR_WORDS = 60


def with_unit_lines(blocks: Sequence[Block]) -> list[Block]:
    """A line such as "(in millions)" moves into the table under it."""
    kept = list(blocks)
    for block in blocks:
        above = _next_above(block, kept) if block.table and not block.table.unit_line else None
        if block.table and above and (line := _unit_line_ending(above)):
            whole = replace(block, table=replace(block.table, unit_line=line))
            if line == above.text:
                whole.words = renumbered([above.words, block.words])
                whole.box = block.box.around([block.box, above.box])
                kept = [other for other in kept if other is not above]
            kept = [whole if other is block else other for other in kept]
    return kept


def _unit_line_ending(block: Block) -> str:
    """All of it, or the last line of a title: "Balance sheet / As at 31 March / (in millions)"."""
    if is_unit_line(block.text) or is_bare_unit(block.text):
        return block.text
    *title, last = by_line(block.words).split("\n")
    stands_alone = title and block.role not in ("table", "figure") and not is_unfinished(title[-1])
    brief = len(block.words) <= MAX_TITLE_WORDS and not last.endswith(".")
    return last if stands_alone and brief and (is_unit_line(last) or is_bare_unit(last)) else ""


def with_captions(blocks: Sequence[Block]) -> list[Block]:
    """Captions move into their tables and figures, the nearest pairs first."""
    pairs = sorted(
        (distance, at, to)
        for at, caption in enumerate(blocks)
        if caption.role == "caption"
        for to, exhibit in enumerate(blocks)
        if (distance := _caption_distance(caption, exhibit)) < CAPTION_REACH
    )
    # Between two tables, the nearer may have a caption of its own on its other side.
    over = [pair for pair in pairs if blocks[pair[1]].box.y0 < blocks[pair[2]].box.y0]
    under = [pair for pair in pairs if pair not in over]
    linked = max(map(_linked, (pairs, over + under, under + over)), key=len)
    return [
        _captioned(block, blocks[linked[at]]) if at in linked else block
        for at, block in enumerate(blocks)
        if at not in linked.values()
    ]


def _linked(pairs: Sequence[tuple[float, int, int]]) -> dict[int, int]:
    linked: dict[int, int] = {}
    for _, caption, exhibit in pairs:
        if exhibit not in linked and caption not in linked.values():
            linked[exhibit] = caption
    return linked


def with_titles(blocks: Sequence[Block]) -> list[Block]:
    """A table or figure with no caption is named by the heading or the words just over it."""
    kept = list(blocks)
    for block in blocks:
        if block.caption or not _may_have_title(block):
            continue
        above = _next_above(block, kept)
        if above and (announced := announced_by(above, block) or _like(above, block)):
            kept = [announced if other is block else other for other in kept]
            continue
        title = _title_of(block, kept)
        if not title:
            continue
        named = replace(block, caption=" ".join(part.text for part in title))
        moved = []
        if title[-1] is above:
            # Its heading comes just before it, though the two be in one of several columns.
            moved = [p if p.role == "heading" else replace(p, role="caption") for p in title]
            moved[-1:] = [replace(moved[-1], role="heading")] if len(moved) > 1 else moved
            kept = [other for other in kept if not any(other is part for part in title)]
        kept = [new for old in kept for new in ([*moved, named] if old is block else [old])]
    return kept


def announced_by(prose: Block, exhibit: Block) -> Block | None:
    """The table with the title and the unit line that a sentence before it gives."""
    lead = lead_in(prose.text) if prose.role in ("text", "heading", "caption") else None
    if not lead or not exhibit.table:
        return None
    table = replace(exhibit.table, unit_line=exhibit.table.unit_line or lead.unit_line)
    return replace(exhibit, caption=lead.subject, table=table)


def _like(upper: Block, lower: Block) -> Block | None:
    """A table straight under one with the same columns, for another period, shares its title."""
    if not (upper.table and lower.table and upper.caption):
        return None
    a, b = (column_paths(table) for table in (upper.table, lower.table))
    leaves = [[re.sub(r"\d", "", "".join(path[-1:])) for path in paths] for paths in (a, b)]
    if a == b or leaves[0] != leaves[1]:
        return None
    table = replace(lower.table, unit_line=lower.table.unit_line or upper.table.unit_line)
    return replace(lower, caption=upper.caption, table=table)


def with_title_from(last: Block | None, blocks: list[Block]) -> list[Block]:
    """The heading or the sentence that ended the page before names a table that starts this."""
    first = blocks[0] if blocks else None
    if not (last and first and first.table) or first.caption:
        return blocks
    headed = replace(first, caption=last.text) if last.role == "heading" else first
    return [announced_by(last, first) or headed, *blocks[1:]]


def corner_title(table: Table | None) -> str:
    """Over years, the heading of the labels names the table: "Energy use (GWh) | 2023 | 2024"."""
    corner, *others = [" ".join(path) for path in column_paths(table)] if table else [""]
    named = len(corner.split()) > 1 and not (is_unit_line(corner) or OVER_YEARS.match(corner))
    return corner if named and sum(map(bool, map(years_in, others))) > len(others) / 2 else ""


def _may_have_title(block: Block) -> bool:
    return block.role == "table" or (block.role == "figure" and block.box.area > MIN_TITLED_FIGURE)


def _title_of(exhibit: Block, page: Sequence[Block]) -> list[Block]:
    above = _next_above(exhibit, page)
    if above and not _is_title(above, exhibit):
        lead = above.role == "text" and len(above.words) <= MAX_LEAD_WORDS
        above = _next_above(above, page) if lead else None
        above = above if above and above.role == "heading" else None
    title = [above] if above else []
    while title and (higher := _next_above(title[0], page)) and _run_together(higher, title[0]):
        title.insert(0, higher)
    return title


def _is_title(block: Block, exhibit: Block) -> bool:
    text = block.text
    if block.role in ("heading", "caption"):
        return not caption_kind(text) and any(map(str.isalnum, text))
    lines = len({word.line for word in block.words})
    sentence = text.endswith((".", ";", ",")) or (text.endswith(":") and len(block.words) > 6)
    other = starts_midway(text) or opens_note(text) or SOURCE.match(text) or BULLET.match(text)
    compact = lines <= 2 or block.size > DISPLAY * exhibit.size
    brief = compact and len(block.words) <= MAX_TITLE_WORDS and block.size >= 0.9 * exhibit.size
    worded = sum(map(str.isalpha, text)) > 2
    return (
        block.role == "text"
        and bool(exhibit.table)
        and brief
        and worded
        and not (sentence or other)
    )


def _run_together(upper: Block, lower: Block) -> bool:
    """Two lines of one title, which may be set in two sizes."""
    a, b = (block.box.turned(lower.turn) for block in (upper, lower))
    capitals = upper.text.isupper() and lower.text.isupper()
    runs_on = is_unfinished(upper.text) or starts_midway(lower.text) or capitals
    tight = b.y0 - a.y1 < 0.8 * min(a.height, b.height) and abs(a.x0 - b.x0) < 0.01
    return upper.role == "heading" and runs_on and tight


def _next_above(block: Block, page: Sequence[Block]) -> Block | None:
    box = block.box.turned(block.turn)
    boxes = {at: other.box.turned(block.turn) for at, other in enumerate(page)}
    over = [
        at
        for at, other in boxes.items()
        if other.centre[1] < box.y0 + 0.005
        and shared_width(box, other) > 0.5 * min(box.width, other.width)
        and page[at] is not block
        and page[at].role != "comment"
        and page[at].label == block.label
        and (page[at].role != "figure" or other.area > MIN_AREA)
    ]
    nearest = max(over, key=lambda at: boxes[at].y1, default=None)
    close = nearest is not None and box.y0 - boxes[nearest].y1 < CAPTION_REACH
    return page[nearest] if nearest is not None and close else None


def _caption_distance(caption: Block, exhibit: Block) -> float:
    if exhibit.role not in ("table", "figure"):
        return 1.0
    a, b = caption.box.turned(caption.turn), exhibit.box.turned(caption.turn)
    kind = caption_kind(caption.text)
    if exhibit.table and not kind:
        return 1.0  # with no number, it is a title, and only of a table under it
    penalty = 0.02 * (kind not in ("", exhibit.role)) + 0.015 * (not kind)
    penalty += 0.03 * (shared_width(a, b) <= 0) + 0.04 * (b.area < MIN_AREA)
    unusual_side = (exhibit.role == "figure") == (a.y0 < b.y0)
    return gap(a, b) + penalty + 0.008 * unusual_side


def _captioned(exhibit: Block, caption: Block) -> Block:
    text = f"{caption.text} {exhibit.caption}".strip()
    return replace(exhibit, caption=text, words=renumbered([exhibit.words, caption.words]))


def neighbours_of(exhibit: Block, page: Sequence[Block]) -> str:
    """The end of the prose before it and the start of the prose after it."""
    at = next(at for at, block in enumerate(page) if block.box is exhibit.box)
    prose = ("text", "item", "heading", "caption")
    before = " ".join([block.text for block in page[:at] if block.role in prose][-3:]).split()
    after = " ".join([block.text for block in page[at:] if block.role in prose][:1]).split()
    return " ".join(before[-NEIGHBOUR_WORDS:] + after[: NEIGHBOUR_WORDS // 2])
