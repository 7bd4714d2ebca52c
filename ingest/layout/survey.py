"""What only the whole document can tell: its running headers, its words and its far notes."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ingest.layout.notes import LaterNotes
from ingest.layout.prose import BROKEN
from ingest.reading import Block, PageReading

MAX_VOCABULARY = 200_000
EDGE = 0.09  # of the page's height
ALWAYS_RUNNING = 15  # pages: a long document has a header for each of its parts
FEW_PAGES, RARE = 8, 2  # a size of heading is rare if no more than two of many pages have it
NUMBER_ALONE = re.compile(r"(page ?)?([a-z]{1,2} ?)?#( ?of ?#| #)?|[ivx]{1,6}")
WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")


@dataclass
class Survey:
    pages: int = 0
    at_edges: Counter[str] = field(default_factory=Counter)  # pages that have each wording
    vocabulary: set[str] = field(default_factory=set)
    sizes: Counter[int] = field(default_factory=Counter)  # words of text in each size of type
    heading_sizes: Counter[int] = field(default_factory=Counter)  # pages that have each
    later_notes: LaterNotes = field(default_factory=LaterNotes)

    @classmethod
    def of(cls, readings: Iterable[PageReading]) -> "Survey":
        survey = cls()
        for reading in readings:
            survey.pages += 1
            survey.later_notes.turn_to(reading.page.number, reading.blocks)
            survey.at_edges.update({_wording(b) for b in reading.blocks if _at_edge(b)})
            for block in reading.blocks:
                survey.sizes[round(block.size)] += len(block.words) * (block.role != "figure")
            survey.heading_sizes.update(
                {round(b.size) for b in reading.blocks if b.role == "heading"}
            )
            if len(survey.vocabulary) < MAX_VOCABULARY:
                text = BROKEN.sub(" ", " ".join(block.text for block in reading.blocks))
                survey.vocabulary.update(WORD.findall(text.lower()))
        return survey

    @property
    def text_size(self) -> int:
        return max(self.sizes, key=self.sizes.__getitem__, default=10)

    def is_rare_heading(self, block: Block) -> bool:
        return self.pages >= FEW_PAGES and self.heading_sizes[round(block.size)] <= RARE

    def is_running(self, block: Block) -> bool:
        """A page number, or words that stand at the edge of page after page."""
        if not _at_edge(block):
            return False
        wording = _wording(block)
        if block.role == "margin":
            return (
                bool(NUMBER_ALONE.fullmatch(wording))
                or self.at_edges[wording] >= 3
                or (self.at_edges[wording] == self.pages == 2)
            )
        return self.at_edges[wording] >= min(ALWAYS_RUNNING, max(4, 0.4 * self.pages))


def _at_edge(block: Block) -> bool:
    if block.role in ("table", "figure", "comment") or block.label:
        return False
    box = block.box.turned(block.turn)
    return block.role == "margin" or box.y1 < EDGE or box.y0 > 1 - EDGE


def _wording(block: Block) -> str:
    """Numbers at either end count as one, since the page's number stands there."""
    words = re.findall(r"[^\W\d_]+|\d+", block.text.lower())
    varying = {0, len(words) - 1} | {at + 1 for at, word in enumerate(words) if word == "page"}
    return " ".join("#" if w.isdigit() and at in varying else w for at, w in enumerate(words))
