"""Captions, notes and neighbouring prose, tied to what they describe."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ingest.layout.parts import gap, shared_width
from ingest.layout.prose import NOTE_START, SOURCE, UNITS, caption_kind, renumbered
from ingest.reading import Block

CAPTION_REACH = 0.06  # of the page
NOTE_REACH = 0.04
NEIGHBOUR_WORDS = 60


def with_captions(blocks: Sequence[Block]) -> list[Block]:
    """Captions move into their tables and figures, the nearest pairs first."""
    pairs = sorted(
        (distance, at, to)
        for at, caption in enumerate(blocks)
        if caption.role == "caption"
        for to, exhibit in enumerate(blocks)
        if (distance := _caption_distance(caption, exhibit)) < CAPTION_REACH
    )
    linked: dict[int, int] = {}
    for _, at, to in pairs:
        if to not in linked and at not in linked.values():
            linked[to] = at
    return [
        _captioned(block, blocks[linked[at]]) if at in linked else block
        for at, block in enumerate(blocks)
        if at not in linked.values()
    ]


def with_titles(groups: list[list[Block]]) -> list[list[Block]]:
    """A heading that has only a table or figure under it becomes part of its caption."""
    kept: list[list[Block]] = []
    for group in groups:
        exhibit, title = group[0], kept[-1] if kept else []
        if exhibit.role in ("table", "figure") and title and _is_title(title, exhibit):
            text = " ".join([*(part.text for part in title), exhibit.caption]).strip()
            words = renumbered([*(part.words for part in title), exhibit.words])
            kept[-1] = [*title, replace(exhibit, caption=text, words=words)]
        else:
            kept.append(group)
    return kept


def _is_title(parts: list[Block], exhibit: Block) -> bool:
    if parts[0].role not in ("heading", "caption") or parts[-1].role in ("table", "figure"):
        return False
    box, last = exhibit.box.turned(exhibit.turn), parts[-1].box.turned(exhibit.turn)
    brief = sum(len(part.text.split()) for part in parts) <= 30
    over = last.y1 < box.centre[1] and gap(last, box) < CAPTION_REACH
    return brief and over and box.area > 0.02 and parts[-1].label == exhibit.label


def _caption_distance(caption: Block, exhibit: Block) -> float:
    if exhibit.role not in ("table", "figure"):
        return 1.0
    a, b = caption.box.turned(caption.turn), exhibit.box.turned(caption.turn)
    kind = caption_kind(caption.text)
    penalty = 0.02 * (kind not in ("", exhibit.role)) + 0.015 * (not kind)
    penalty += 0.03 * (shared_width(a, b) <= 0) + 0.04 * (b.area < 0.004)
    unusual_side = (exhibit.role == "figure") == (a.y0 < b.y0)
    return gap(a, b) + penalty + 0.008 * unusual_side


def _captioned(exhibit: Block, caption: Block) -> Block:
    text = f"{caption.text} {exhibit.caption}".strip()
    return replace(exhibit, caption=text, words=renumbered([exhibit.words, caption.words]))


def notes_for(parts: Sequence[Block], page: Sequence[Block]) -> list[str]:
    """Footnotes whose marks stand in these blocks, and the source or units line of an exhibit."""
    text = " ".join(word.text for part in parts for word in part.words)
    exhibit = parts[0] if parts[0].role in ("table", "figure") else None
    notes = []
    for block in page:
        if block.role in ("table", "figure") or any(block is part for part in parts):
            continue
        box, over = block.box.turned(block.turn), parts[-1].box.turned(block.turn)
        below = box.y0 > over.centre[1]
        close = exhibit and shared_width(box, over) > 0 and gap(box, over) < NOTE_REACH
        start = NOTE_START.match(block.text)
        footnote = block.role == "note" or exhibit or block.text.startswith("[")
        footnote = footnote or block.size < 0.9 * parts[-1].size
        sign = start and (start[1] or start[2] or start[3])
        marked = sign and below and footnote and _is_marked(text, sign)
        explains = SOURCE.match(block.text) if below else _gives_units(block.text)
        if marked or (close and explains and block.text not in parts[0].caption):
            notes.append(block.text)
    return notes


def _gives_units(text: str) -> bool:
    return len(text.split()) <= 25 and bool(UNITS.search(text))


def _is_marked(text: str, sign: str) -> bool:
    mark = re.escape(sign)
    if not sign.isalnum():
        return bool(re.search(rf"(?<![*†‡]){mark}(?![*†‡])", text))
    return bool(re.search(rf"\[(\w+,)*{mark}(,\w+)*\]|[^\W\d] ?\({mark}\)", text))


def neighbours_of(exhibit: Block, page: Sequence[Block]) -> str:
    """The end of the prose before it and the start of the prose after it."""
    at = next(at for at, block in enumerate(page) if block.box is exhibit.box)
    prose = ("text", "item", "heading", "caption")
    before = " ".join([block.text for block in page[:at] if block.role in prose][-3:]).split()
    after = " ".join([block.text for block in page[at:] if block.role in prose][:1]).split()
    return " ".join(before[-NEIGHBOUR_WORDS:] + after[: NEIGHBOUR_WORDS // 2])
