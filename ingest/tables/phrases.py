"""The words of a table's printed lines, gathered into phrases that each belong to one cell."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from ingest.layout.parts import Line, Token, shared_width
from ingest.layout.prose import BULLET
from ingest.layout.raised import WRITTEN_MARK
from ingest.layout.ticks import SPELLINGS
from ingest.tables.ruling import Ruling
from language.marks import split_marks
from language.periods import YEAR, find_periods
from language.quantities import parse_number
from language.units import CURRENCY_SIGN
from store.geometry import Rect

SIGN_BEFORE = re.compile(rf"[(\-−]?((?=\S*[$€£¥₹₩])({CURRENCY_SIGN})\(?|\()")
SIGN_AFTER = re.compile(r"[kKM]?[$€£]")
CLOSING = re.compile(rf"\)?%\)?|\)|pts?|bps|{WRITTEN_MARK.pattern}")
# What is set like a figure, whether or not it is one quantity: "53.8(0.5)", "12-14", "—".
FIGURE = re.compile(
    rf"[(\[<>≤≥~≈+\-−–]*({CURRENCY_SIGN})?\s?[(\-−]*\.?\d([\d.,]*[\d.])?\s?[)%x*\]]*"
    r"( [kKM]?[$€£]| ?\([+\-−]?[\d.,]*%?\)| ?[±↑↓\-–] ?[\d.,]*\d%?| ?(pts?|bps|pp))?"
    r"|[$€£]? ?[—–-]{1,3} ?%?"
)
NO_FIGURE = re.compile(r"(?i)n[./]? ?[amdr]\.?|nil|not (applicable|available|reported)|[✓✗☐#‡†*]")
THOUSANDS_OF = re.compile(r"1[,. ]?000 ?[^\W\d]|\W*000\W*$")
DURATION = re.compile(r"(?i)(year|month|week|day)s?$")  # these head columns
DECIMAL = re.compile(r"[+\-−]?[\d,]+\.\d+%?(\(.*\))?")
SPACED_SIGN = re.compile(r"^([+\-−–]) (?=\d[\d., ]*%?$)")  # as German reports set it
LEADER = re.compile(r"[.·…_]{3,}$|^[.·…]$|^[-=]{5,}$")
SMALL_WORDS = frozenset(["of", "to", "and", "the", "in", "for", "on", "or"])  # never a cell alone
MEDIUM_FONT = re.compile(r"(?i)medium|[-,]md?$|semi")

# Gaps, in ems, that part two cells.
GAP_IN_A_LINE = 0.95
GAP_BETWEEN_LINES = 0.7
GAP_BETWEEN_FIGURES = 0.5
GAP_AT_A_RULE = 0.3
BULLET_REACH = 1.4
FAR_SIGN = 4.0  # filings set a closing bracket or "%" in a column of its own


class Style(NamedTuple):
    weight: int  # 0 is plain, 1 medium, 2 bold
    italic: bool
    colour: int
    size: float  # 0 where OCR has only guessed it


@dataclass(eq=False)
class Phrase:
    tokens: list[Token]
    line: int
    em: float
    first: int = 0  # columns
    last: int = 0
    box: Rect = field(init=False)

    def __post_init__(self) -> None:
        self.box = Rect.around(token.box for token in self.tokens)

    @cached_property
    def text(self) -> str:
        return text_of(self.tokens)

    @cached_property
    def baseline(self) -> float:
        known = [token.type.baseline for token in self.tokens if token.type]
        return median(known) if known else self.box.centre[1] + 0.3 * self.em

    @cached_property
    def style(self) -> Style:
        token = next((t for t in self.tokens if t.text[0].isalnum()), self.tokens[0])
        if not token.type:
            return Style(0, False, 0, 0)
        weight = 2 if token.type.bold else int(bool(MEDIUM_FONT.search(token.font)))
        return Style(weight, token.type.italic, token.colour, round(token.type.size))

    @property
    def is_amount(self) -> bool:
        return is_amount(self.text)

    @property
    def is_period(self) -> bool:
        return is_period(self.text)

    @cached_property
    def is_value(self) -> bool:
        return is_value(self.text)


Phrases = list[Phrase]  # those of a printed line, a row or a cell


def text_of(tokens: Sequence[Token]) -> str:
    if len(tokens) == 1 and tokens[0].text in SPELLINGS:
        return SPELLINGS[tokens[0].text]
    text = " ".join(LEADER.sub("", token.text) for token in tokens)
    text = re.sub(r"(?<=[$€£¥₹₩(]) (?=[\d(—–.-])|(?<=[\d)—]) (?=[)%])", "", text)
    return SPACED_SIGN.sub(r"\1", " ".join(text.split()))


@lru_cache(maxsize=4096)
def is_amount(text: str) -> bool:
    if FIGURE.fullmatch(text) or NO_FIGURE.fullmatch(text):
        return True
    text = split_marks(text)[0].lstrip("<>≤≥~≈+ ")
    if FIGURE.fullmatch(text) or NO_FIGURE.fullmatch(text):
        return True
    number = parse_number(text) if len(text) < 30 and not THOUSANDS_OF.match(text) else None
    whole = number is not None and number.span == (0, len(text))
    return bool(number and whole and not DURATION.search(text))


@lru_cache(maxsize=4096)
def is_period(text: str) -> bool:
    text = split_marks(text)[0].strip(" ,.:()")
    spans = [mention.span for mention in find_periods(text)]
    # A date in figures is mentioned without its year, and "2024-2023" as two periods.
    rest = text[spans[0][1] :] if spans and spans[0][0] == 0 else "no"
    return not rest or bool(re.fullmatch(YEAR, rest.lstrip("-–/ ")))


def is_value(text: str) -> bool:
    return is_amount(text) and not is_period(text) and not THOUSANDS_OF.match(text)


def has_values(phrases: Phrases) -> bool:
    return any(phrase.is_value and phrase.first > 0 for phrase in phrases)


def box_of(phrases: Phrases) -> Rect:
    return Rect.around(phrase.box for phrase in phrases)


def phrases_by_line(ruling: Ruling, rows: Sequence[list[Line]]) -> list[Phrases]:
    lines = [_phrases(ruling, row, number) for number, row in enumerate(rows)]
    return _with_justified_joined(ruling, lines)


def _with_justified_joined(ruling: Ruling, lines: list[Phrases]) -> list[Phrases]:
    """Between two upright rules, the wide gaps of justified words part no cells."""

    def sides(phrase: Phrase) -> tuple[int, int] | None:
        (x, y), area = phrase.box.centre, ruling.area
        left, right = ruling.down(y, area.x0, x), ruling.down(y, x, area.x1)
        return (round(left[-1]), round(right[0])) if left and right else None

    if not any(phrase.text in SMALL_WORDS for line in lines for phrase in line):
        return lines
    boxed = [[(key, list(run)) for key, run in groupby(line, sides)] for line in lines]
    shared = [(key, run) for ln in boxed for key, run in ln if key and len(run) > 1 and len(ln) > 1]
    figured = Counter(key for key, run in shared if run[-1].is_value)
    worded = any(phrase.text in SMALL_WORDS for _, run in shared for phrase in run)
    justified = {key for key, _ in shared if worded and figured[key] < 2}

    def joined(run: Phrases) -> Phrases:
        return [replace(run[0], tokens=[token for phrase in run for token in phrase.tokens])]

    return [
        [p for key, run in ln for p in (joined(run) if key in justified else run)] for ln in boxed
    ]


def _phrases(ruling: Ruling, row: list[Line], number: int) -> Phrases:
    placed = [(token, line) for line in row for token in line.tokens]
    runs = [([placed[0][0]], placed[0][1])]
    trailing = bool(SIGN_AFTER.fullmatch(placed[-1][0].text))  # as in "820 €"
    signs = set()
    for (before, before_line), (token, line) in pairwise(placed):
        small = line.size < 0.85 * before_line.size and token.box.x0 - before.box.x1 < 3 * line.size
        if small and (mark := re.fullmatch(r"\(?(\d{1,2}|[a-z])\)", token.text)):
            token = token._replace(text=f"[{mark[1]}]")  # a note's mark, not a negative
        elif trailing and SIGN_AFTER.fullmatch(token.text) and FIGURE.fullmatch(before.text):
            signs.add(token)
        elif len(runs[-1][0]) == 1 and _is_bullet(before, token, line, len(runs) == 1):
            pass
        elif before in signs or _parted(ruling, before, token, before_line, line):
            runs.append(([], line))
        runs[-1][0].append(token)
    return [Phrase(tokens, number, line.size) for tokens, line in runs]


def _is_bullet(sign: Token, word: Token, line: Line, at_left: bool) -> bool:
    """A dash before a figure is an empty cell."""
    bullet = len(sign.text) == 1 and BULLET.match(f"{sign.text} ") and sign.text not in "✓●○"
    empty = is_value(sign.text) and all(is_value(token.text) for token in line.tokens)
    worded = at_left or (word.text[0].isupper() and not is_amount(word.text))
    near = word.box.x0 - sign.box.x1 < BULLET_REACH * line.size
    return bool(bullet) and worded and near and not empty


def _parted(ruling: Ruling, before: Token, token: Token, before_line: Line, line: Line) -> bool:
    em = max(line.size, before_line.size) if line.scanned else line.size
    space = -shared_width(before.box, token.box) / em
    after_figure = bool(FIGURE.fullmatch(before.text) or CLOSING.fullmatch(before.text))
    if SIGN_BEFORE.fullmatch(before.text) and re.match(r"[\d(—–.\-−]", token.text):
        ends_words = len(before_line.tokens) > 1 and line is not before_line
        return ends_words and is_period(token.text)  # "in millions of €", and then "2024"
    reach = FAR_SIGN if len(before_line.tokens) <= 2 or line is before_line else GAP_IN_A_LINE
    if (CLOSING.fullmatch(token.text) and space < reach and after_figure) or LEADER.fullmatch(
        token.text
    ):
        return False
    if DECIMAL.fullmatch(before.text) and DECIMAL.fullmatch(token.text):
        return True
    figure = FIGURE.fullmatch(token.text) or SIGN_BEFORE.fullmatch(token.text)
    if figure and (after_figure or LEADER.search(before.text)):
        return space > (0.1 if token.text[0] in "$€£¥₹₩" else GAP_BETWEEN_FIGURES)
    numbered = before.text[-1].isdigit() and token.text[-1].isdigit()
    if numbered and space > GAP_BETWEEN_FIGURES and all(is_period(t.text) for t in (before, token)):
        return True
    lone_figure = after_figure and before is before_line.tokens[0] and before.text[-1] not in ".)"
    gaps = GAP_IN_A_LINE, GAP_BETWEEN_LINES, GAP_BETWEEN_FIGURES
    if space > gaps[(line is not before_line) + (lone_figure or token.text[0] in "•·‧")]:
        return True
    middle = token.box.centre[1]
    return space > GAP_AT_A_RULE and bool(ruling.down(middle, before.box.x1, token.box.x0))
