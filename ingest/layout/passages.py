"""Paragraphs are cut and merged into passages that an embedder can read whole."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ingest.layout.nearby import Nearby
from ingest.layout.parts import shared_height, shared_width
from ingest.layout.prose import BULLET, flow
from ingest.reading import Block
from store.geometry import Box

ENOUGH_WORDS = 60
MAX_WORDS = 170
MAX_AREA = 0.25  # of the page
FRAGMENT = 8  # words
SENTENCE_END = re.compile(r"[.!?。;][\"”’)]?$")


def cut_to_length(block: Block) -> Iterator[Block]:
    """A long paragraph in even parts, cut where sentences end."""
    words = block.words
    if len(words) <= MAX_WORDS or block.role in ("table", "figure", "comment"):
        yield block
        return
    while words:
        aim = len(words) // math.ceil(len(words) / MAX_WORDS)
        near = range(max(1, aim - 40), min(len(words), aim + 40, MAX_WORDS))
        ends = [at for at in near if SENTENCE_END.search(words[at - 1].text)]
        end = aim if aim == len(words) else min(ends, key=lambda at: abs(at - aim), default=aim)
        part, words = words[:end], words[end:]
        yield replace(block, words=part, text=flow(part), box=Box.around(w.box for w in part))


def continues(passage: Sequence[Block], block: Block, page: Nearby[Block]) -> bool:
    """Whether a block extends a passage: same column, no new heading, and not too long."""
    last = passage[-1]
    only_headings = all(part.role == "heading" for part in passage)
    length, more = sum(_length(part) for part in passage), _length(block)
    if "comment" in (block.role, last.role) or block.label != last.label or block.turn != last.turn:
        return False
    if block.role == "heading" and not only_headings and length >= FRAGMENT:
        return False
    if (block.role in ("note", "margin")) != (last.role in ("note", "margin")):
        return False
    so_far, box = (b.turned(block.turn) for b in (Box.around(p.box for p in passage), block.box))
    both = Box.around([so_far, box])
    if not only_headings:
        listed = block.role == "item" or more < 2 * FRAGMENT
        if length + more > MAX_WORDS or (length >= ENOUGH_WORDS and not listed):
            return False
        if both.area > MAX_AREA and length + more > ENOUGH_WORDS:
            return False
    if shared_height(last.box.turned(block.turn), box) > 0.5 * min(box.height, so_far.height):
        near = min(_length(last), more) < FRAGMENT and shared_width(so_far, box) > -0.15
    else:
        line = _line_height(block)
        reach = max(0.03, (5 if only_headings or length < FRAGMENT else 3.5) * line)
        near = shared_width(so_far, box) > -0.02 and -line < box.y0 - so_far.y1 < reach
    own = {id(part) for part in (*passage, block)}
    level = page.level_with(Box.around(part.box for part in (*passage, block))) if near else []
    others = (other.box.turned(block.turn) for other in level if id(other) not in own)
    return near and not any(_intrudes(other, both, so_far, box) for other in others)


def passage_markdown(passage: Sequence[Block]) -> str:
    parts = []
    for before, block in zip([None, *passage], passage, strict=False):
        item = block.role == "item" or bool(BULLET.match(block.text))
        numbered = re.match(r"\(?\w{1,3}[.)] ", block.text)
        text = f"- {BULLET.sub('', block.text)}" if item and not numbered else block.text
        if before:
            parts.append("\n" if item and before.role == "item" else "\n\n")
        parts.append(text)
    return "".join(parts)


def _length(block: Block) -> int:
    return len(block.text.split())


def _line_height(block: Block) -> float:
    return (block.words[0].box if block.words else block.box).turned(block.turn).height


def _intrudes(other: Box, both: Box, first: Box, second: Box) -> bool:
    already = first.overlap(other) + second.overlap(other)
    return both.overlap(other) - already > 0.3 * other.area and not other.holds_centre_of(first)
