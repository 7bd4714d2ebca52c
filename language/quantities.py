"""Quantities as documents and answers spell them: where they stand, and when two are the same."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from language import units
from language.units import CURRENCY_SIGN, SCALE, scale_of, written

DecimalMark = Literal[".", ",", ""]  # empty when the text does not show which it uses
Bound = Literal["about", "over", "under", ""]

MOST_AGREE = 0.8  # the rest may be numbers of sections, or lists
MAX_DIGITS = 40

_MINUS = "-−–‒﹣－"
_DIGITS = re.compile(
    r"\d{1,3}(?:[\u00a0\u2009\u202f'’]\d{3}){1,5}(?!\d)(?:[.,]\d+)?"
    # A plain space also parts neighbours, so it groups only where a part cannot stand alone.
    r"|\d{1,3}(?: \d{3}){0,4} 0\d\d(?: \d{3}){0,4}(?!\d)(?:[.,]\d+)?"
    r"|\d+(?:[.,]\d+)*|(?<![\w.)])\.\d+"
)
_SPACED = re.compile(r"(?<![\d.,])\d{1,3}(?: \d{3}){1,5}(?!\d)")
_BEFORE = re.compile(
    rf"(?P<open>\( ?)?(?P<minus>(?<![\w%)])(?<![\d%] )[{_MINUS}])?"
    rf"(?:(?P<currency>{CURRENCY_SIGN}) ?(?P<open_late>\( ?)?(?P<minus_late>[{_MINUS}])?)?\Z"
)
_SCALE_AFTER = re.compile(
    rf"[\s-]?(?P<word>{SCALE})\b"
    r"|(?P<letter> ?(?:MM|[kKmMbBT]))(?![^\W_]|[³²])"
)
_CLOSE = re.compile(r" ?\)")
_GAP = re.compile(r"(?: of(?= (?:dollars|euros|tonnes|tons)))?[\s-]?")
_NEXT = re.compile(r" ?\(?\d")
_PER = re.compile(units.PER)
_BOUNDS: dict[Bound, str] = {
    "about": (
        r"[~≈∼]|\b(?:about|around|approximately|approx\.|roughly|nearly|almost|circa"
        r"|(?<!\.)ca?\.)"
    ),
    "over": r"[>≥]|\b(?:over|more than|at least|in excess of)",
    "under": r"[<≤]|\b(?:under|less than|fewer than|up to)",
}
_BOUND = re.compile(
    "(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _BOUNDS.items()) + r") ?\Z", re.I
)
_ENGLISH = re.compile(r"\b(?:the|and|of|in|for|to)\b")
_CONTINENTAL = re.compile(
    r"\b(?:der|die|das|und|im|für|les?|des?|du|et|el|los|del|il|di|het|van)\b"
)
_COUNTS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen twenty"""
COUNT_WORDS = {word: count for count, word in enumerate(_COUNTS.split(), 1)}
_COUNT_WORD = re.compile(rf"(?<![\w-])(?:{'|'.join(COUNT_WORDS)})\b(?!-)", re.I)
_CODE_BEFORE = re.compile(r"(?:[^\W\d]|[^\W\d]\d+[.,]|(?:[A-Z]|[^\W\d]\d+)(?:[-‑/]\d+)*[-‑/])\Z")
_CODE_AFTER = re.compile(r"(?!(?:st|nd|rd|th|s|x)\b)[^\W\d¹²³⁰-⁹]|[-‑][A-Z]+\d|[-‑][A-Z]\b")
# Footnote marks and names, whose commas are not decimal: "[2,3]", "waste1,2", "Scope 1,2".
_LISTS = re.compile(r"\[[\d, ]+\]|(?:[^\W\d]|\(|[Ss]copes? |[Nn]otes? )\d(?:,\d)+(?!\d)")


@dataclass(frozen=True)
class Number:
    text: str  # as spelled, with its sign, currency, scale and unit
    span: tuple[int, int]
    # Signed and unscaled. "1,234" has two, the English one first, unless the mark is known.
    readings: tuple[Decimal, ...]
    scale: int = 1
    unit: str = ""  # as `units` writes it: "%", "EUR", "t CO2e", "l/min"
    bracketed: bool = False  # "(12)" is a negative in accounts and an aside in prose
    bound: Bound = ""  # from the words or sign before it, which are not part of `text`

    @property
    def value(self) -> float:
        """The first reading, with its scale applied."""
        return float(self.readings[0] * self.scale)

    @property
    def step(self) -> float:
        """What its last digit is worth, with its scale applied."""
        return 10.0 ** int(self.readings[0].as_tuple().exponent) * self.scale

    @property
    def is_year(self) -> bool:
        return bool(re.fullmatch(r"\(?(?:19|20)\d\d\)?", self.text))


def find_numbers(text: str, mark: DecimalMark = "") -> list[Number]:
    """Every number in the text, leaving out digits inside codes such as "AB-123" or "CO2e"."""
    numbers = []
    for digits in _DIGITS.finditer(text):
        if len(digits[0]) > MAX_DIGITS:
            continue
        if readings := _readings(digits[0], mark):
            spans = [(digits.span(), readings)]
        elif "." in digits[0]:
            continue  # a version, a date or a clause: "1.2.3"
        else:  # a list with no spaces: "1,2,3"
            parts = re.compile(r"\d+").finditer(text, *digits.span())
            spans = [(part.span(), (Decimal(part[0]),)) for part in parts]
        numbers += [n for span, values in spans if (n := _in_context(text, span, values))]
    return numbers


def parse_number(text: str, mark: DecimalMark = "") -> Number | None:
    """The one number that a cell or label holds, or None if it holds none or several."""
    found = find_numbers(_SPACED.sub(lambda m: m[0].replace(" ", "\u00a0"), text), mark)
    return found[0] if len(found) == 1 else None


def find_counts(text: str) -> list[Number]:
    """Numbers that are written as words, as in "eight trustees"."""
    counts = []
    for word in _COUNT_WORD.finditer(text):
        if count := COUNT_WORDS.get(word[0].lower()):
            scale, unit, _, stop = _suffix(text, word.end(), "", False)
            span = word.start(), stop
            if count > 1 or stop > word.end():  # "one" alone is more often a pronoun
                counts.append(Number(text[slice(*span)], span, (Decimal(count),), scale, unit))
    return counts


def decimal_mark(text: str) -> DecimalMark:
    """The mark that the text's unambiguous numbers use, if nearly all use the same."""
    marks: Counter[DecimalMark] = Counter()
    for digits in re.findall(r"(?<!\d)\d+(?:[.,]\d+)+", _LISTS.sub(" ", text)):
        english, continental = _read(digits, "."), _read(digits, ",")
        if (english is None) != (continental is None):
            marks["." if continental is None else ","] += 1
    agreed = (mark for mark, count in marks.items() if count >= MOST_AGREE * marks.total())
    return next(agreed, "")


def decimal_mark_of_language(text: str) -> DecimalMark:
    """For a text whose numbers could all be read either way."""
    return "," if len(_CONTINENTAL.findall(text)) > len(_ENGLISH.findall(text)) else ""


def header_scale(text: str) -> int:
    """The scale that a header or caption gives its values: "(in millions)", "€m", "$'000"."""
    return units.unit_stated(text).scale


def in_unit(number: Number, unit: str) -> Number:
    """169,000 t as 169 kt. A number that cannot be given in this unit stays as it is."""
    times = units.factor(number.unit, unit) if number.unit and unit != number.unit else None
    if times is None:
        return number
    reading = number.readings[0] * number.scale * Decimal(str(times)).normalize()
    return replace(number, readings=(reading,), scale=1, unit=unit)


def agree(
    claim: Number, source: Number, scale: int = 1, *, rounded: bool = False, signed: bool = True
) -> bool:
    """Whether a claim states the source's value. `scale` is what the source's header gives.

    A claim with no scale of its own may repeat the digits as printed. `rounded` admits a claim
    with fewer digits; `signed=False` admits "a loss of 5" for "-5".
    """
    if claim.unit and source.unit and not units.alike(claim.unit, source.unit):
        return False
    source_scale = source.scale if source.scale > 1 or source.unit == "%" else scale
    scales = {source_scale, 1} if claim.scale == 1 else {source_scale}
    for stated in claim.readings:
        last_digit = Decimal(1).scaleb(int(stated.as_tuple().exponent)) * claim.scale
        slack = last_digit / 2 if rounded else 0
        for actual in (reading * times for reading in source.readings for times in scales):
            either_sign = not signed or (source.bracketed and not claim.bracketed)
            gap = abs(stated) * claim.scale - abs(actual)
            if abs(gap) <= slack and (either_sign or (stated < 0) == (actual < 0)):
                return True
    return False


def _read(digits: str, mark: str) -> Decimal | None:
    group = "," if mark == "." else r"\."
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    whole = rf"\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+{indian}"
    parts = re.fullmatch(rf"({whole})(?:{re.escape(mark)}(\d+))?", digits)
    if not parts:
        return None
    return Decimal(re.sub(r"\D", "", parts[1]) + (f".{parts[2]}" if parts[2] else ""))


def _readings(digits: str, mark: DecimalMark) -> tuple[Decimal, ...]:
    if digits.isdecimal():
        return (Decimal(digits),)
    bare = re.sub(r"[^\d.,]", "", digits)
    by_mark = {m: value for m in ".," if (value := _read(bare, m)) is not None}
    return (by_mark[mark],) if mark in by_mark else tuple(dict.fromkeys(by_mark.values()))


def _in_context(text: str, span: tuple[int, int], readings: tuple[Decimal, ...]) -> Number | None:
    start, end = span
    lead = max(0, start - 12)
    before = _BEFORE.search(text, lead, start)
    assert before  # every part of the pattern is optional
    currency = before["currency"] or ""
    if not currency and _CODE_BEFORE.search(text, max(0, start - 24), start):
        return None
    opened = before["open"] or before["open_late"]
    scale, unit, closed, stop = _suffix(text, end, currency, bool(opened))
    if stop == end and _CODE_AFTER.match(text, end):
        return None
    first = before.end("open") if before["open"] and not closed else before.start()
    is_year = not unit and re.fullmatch(r"(?:19|20)\d\d", text[start:end])
    minus = before["minus"] or before["minus_late"]
    bound = _BOUND.search(text, max(0, first - 16), first)
    return Number(
        text[first:stop],
        (first, stop),
        tuple(-reading for reading in readings) if minus or (closed and not is_year) else readings,
        scale,
        unit,
        closed and not minus,
        next(name for name in _BOUNDS if bound[name]) if bound else "",
    )


def _suffix(text: str, at: int, currency: str, opened: bool) -> tuple[int, str, bool, int]:
    """The scale and unit that follow the digits, whether a bracket closes, and where it ends."""
    close = _CLOSE.match(text, at) if opened else None
    at, scale = close.end() if close else at, 1
    if scaled := _SCALE_AFTER.match(text, at):
        letter = scaled["letter"]
        if not letter or currency or letter in "kKMB" or _unit_after(text, scaled.end()):
            at, scale = scaled.end(), scale_of(scaled["word"] or letter)
    unit = ""
    if currency:
        per = _PER.match(text, at)
        unit, at = written(currency, per=per and per["per"]), per.end() if per else at
    elif found := _unit_after(text, at):
        unit, at = written(found["base"], found["of"], found["per"]), found.end()
    if opened and not close and (close := _CLOSE.match(text, at)):
        at = close.end()
    return scale, unit, bool(close), at


def _unit_after(text: str, at: int) -> re.Match[str] | None:
    gap = _GAP.match(text, at)
    found = gap and units.AFTER_A_NUMBER.match(text, gap.end())
    opens_the_next = (
        found and units.is_money(written(found["base"])) and _NEXT.match(text, found.end())
    )
    return None if opens_the_next else found
