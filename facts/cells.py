"""What one cell says, before its headings are taken into account."""

import re
from dataclasses import dataclass
from functools import lru_cache

from language.marks import split_marks
from language.periods import find_periods
from language.quantities import DecimalMark, Number, parse_number
from language.text import says_nothing, without

LONGEST_VALUE = 60  # characters; more is prose
_BESIDE_A_VALUE = re.compile(
    r"(?i)(?:[\s~≈<>≤≥+±*†‡▲▼↑↓().]|about|approx\w*|over|under|up to|ca?\b)*"
    r"(?:[^\W\d_]+\.? ?){0,2}\W*"
)
_ASIDE = re.compile(  # a remark in brackets, a star, or the change: "1,875 or -11%"
    r"(?<=[\d%*])(?: ?\*? ?\([^()]*\)|\*+|(?<!%) (?:or [-+−–]|[+↑↓▲▼]) ?[\d.,]{1,6} ?%)$"
)


@dataclass(frozen=True)
class Content:
    text: str
    number: Number | None = None
    marks: tuple[str, ...] = ()
    is_blank: bool = False  # nothing, a dash or "n/a"
    is_period: bool = False


@lru_cache(maxsize=20_000)
def read_cell(printed: str, mark: DecimalMark) -> Content:
    text, marks = split_marks(printed.strip())
    if len(text) > LONGEST_VALUE:
        return Content(text, marks=marks)
    if says_nothing(text):
        return Content(text, marks=marks, is_blank=True)
    periods = [mention.span for mention in find_periods(text)] if len(text) >= 3 else []
    is_period = bool(periods) and not re.search(r"[^\W_]{3}|\d", without(text, periods))
    bare = _ASIDE.sub("", text)
    number = parse_number(bare, mark)
    if number and (
        number.span[0] > 14 or not _BESIDE_A_VALUE.fullmatch(without(bare, [number.span]))
    ):
        number = None
    if number and re.search(r"[^\W\d_]", bare[: number.span[0]]) and not number.bound:
        number = None  # "Scope 1", "Page 12"
    return Content(
        text,
        None if is_period and not (number and number.is_year) else number,
        marks,
        False,
        is_period,
    )
