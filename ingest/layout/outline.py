"""The headings in force at each point of a document."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ingest.layout.survey import Survey
from ingest.reading import Block
from language.marks import split_marks
from store.geometry import WHOLE_PAGE, Box

MAX_DEPTH = 4
NUMBERED = re.compile(r"([A-Z]\.|\d{1,2}\.)*\d{1,2}\.?(?=\s)")
CONTINUED = re.compile(r"(?i)[ (–-]*\bcont(inued|'d|’d|d?\.)\)?")
DISPLAY = 2.4  # times the text's size; all larger type is of one rank
HEADLINE_FIGURE = re.compile(r"[~<>+-]?([A-Z]{0,2}[$€£]|[\d,.]+ ?%)")
LARGE = 1.5
LOGO_WORDS = 2
MAX_WORDS = 16  # more, in large type, is a quotation or a lead
TOP = 0.25  # of the page


@dataclass(frozen=True)
class Entry:
    rank: tuple[float, float]
    text: str
    within: Box = WHOLE_PAGE
    rare: bool = False  # in a size that the document hardly uses, as on its cover


@dataclass
class Outline:
    """Larger type, or a shorter number, stands higher."""

    survey: Survey
    main: list[Entry] = field(default_factory=list)
    # The headings of panels and call-outs. They end no section, and end with their page.
    asides: list[Entry] = field(default_factory=list)
    scanned: bool = False
    last_block: Block | None = None

    def turn_to(self, page: Sequence[Block]) -> Block | None:
        """Gives the block that ended the page before."""
        last = next((block for block in reversed(page) if block.role != "margin"), None)
        left_over, self.asides = self.last_block, []
        self.last_block = last if len(page) > 2 else None
        self.scanned = all(block.raster for block in page if block.role == "heading")
        return left_over

    def enter(self, heading: Block) -> None:
        text = split_marks(CONTINUED.sub("", heading.text))[0] or heading.text
        logo = heading.raster and not self.scanned and len(heading.words) <= LOGO_WORDS
        if heading.level:
            self.main = _with(self.main, Entry((heading.level, 0), text))
        elif _names_a_section(text) and not logo:
            self._place(heading, text)

    def _place(self, heading: Block, text: str) -> None:
        rank, rare = self._rank(heading), self.survey.is_rare_heading(heading)
        large = heading.size > LARGE * self.survey.text_size
        at_top = heading.box.turned(heading.turn).y0 < TOP
        if large and at_top:
            kept = [entry for entry in self.main if rare or not entry.rare]
            self.main, self.asides = _with(kept, Entry(rank, text, rare=rare)), []
        elif heading.panel or (large and rare):
            self.asides = _with(self.asides, Entry(rank, text, heading.panel or WHOLE_PAGE))
        else:
            self.main, self.asides = _with(self.main, Entry(rank, text)), []

    def pass_title(self, title: Block) -> None:
        """A table's title ends the sway of another's, which was taken for a heading."""
        if self.main and self.main[-1].rank == self._rank(title):
            self.main.pop()

    def path_of(self, box: Box) -> list[str]:
        asides = [entry for entry in self.asides if entry.within.holds_centre_of(box)]
        return [entry.text for entry in self.main + asides][-MAX_DEPTH:]

    def _rank(self, heading: Block) -> tuple[float, float]:
        size = min(round(heading.size), round(DISPLAY * self.survey.text_size))
        number = NUMBERED.match(heading.text)
        unnumbered = 9 - heading.text.isupper() + heading.text.endswith(":")
        return -size, number[0].rstrip(".").count(".") if number else unnumbered


def _with(entries: list[Entry], entry: Entry) -> list[Entry]:
    return [*(e for e in entries if e.rank < entry.rank and e.text != entry.text), entry]


def _names_a_section(text: str) -> bool:
    """As against a headline figure, a quotation or a sentence in large type."""
    if (number := NUMBERED.match(text)) and text[number.end() :].strip()[:1].isupper():
        return True
    letters, digits = (sum(map(kind, text)) for kind in (str.isalpha, str.isdigit))
    sentence = text.endswith((".", "”", ",")) and len(text.split()) > 5
    figure = digits > letters or bool(HEADLINE_FIGURE.match(text))
    return not (sentence or figure or text[0] in '“"' or len(text.split()) > MAX_WORDS)
