"""Labels that state a value: "46", "−3.5%", "$1.2M", "10³", "Diesel 6.3Mt 40%"."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ingest.charts.labels import Label
from language.marks import split_marks
from language.quantities import DecimalMark, Number, decimal_mark, find_numbers, parse_number
from language.units import SCALE_NAMES, is_money

MAX_LENGTH = 32  # characters
_POWER = re.compile(r"(?:(\d(?:\.\d+)?) ?[×x] ?)?10 ?([⁰¹²³⁴-⁹⁻]+)")
_ASIDE = re.compile(r"(?<=[\d%]) ?\([-+−]?[\d.,]+ ?%?\)$")  # as in "14.4% (470)"
_THOUSANDS = re.compile(r"\d,\d{3}\b")
_FILLER = " ,:;|/()[]–—-="


@dataclass(frozen=True)
class Amount:
    printed: str
    value: float  # as printed, with no scale applied
    step: float = 1.0  # what its last digit is worth
    scale: int = 1
    symbol: str = ""  # "%", "$", "GWh"
    is_year: bool = False

    @property
    def full(self) -> float:
        return self.value * self.scale

    @property
    def unit(self) -> str:
        words = [self.symbol, SCALE_NAMES.get(self.scale, "")]
        return " ".join(words if is_money(self.symbol) else reversed(words)).strip()


def read_amount(text: str, mark: DecimalMark = "") -> Amount | None:
    if len(text) > MAX_LENGTH or not any(map(str.isdigit, text)):
        return None
    if power := _POWER.fullmatch(text):
        exponent = int(unicodedata.normalize("NFKC", power[2]).replace("−", "-").rstrip("-") or 0)
        return Amount(text, float(power[1] or 1) * 10.0 ** min(exponent, 99))
    text = _ASIDE.sub("", text)
    text = text if parse_number(text) and text[-1] in "²³" else split_marks(text)[0]
    number = parse_number(text, mark)
    is_whole = number and len(text.lstrip("+~≈ ")) == len(number.text)
    return _amount(number, text) if number and is_whole else None


def _amount(number: Number, printed: str) -> Amount:
    digits = number.readings[0]
    step = 10.0 ** int(digits.as_tuple().exponent)
    # "(27%)" beside a slice is an aside; accountants bracket negatives, but not shares.
    value = abs(digits) if number.bracketed and number.unit == "%" else digits
    return Amount(printed, float(value), step, number.scale, number.unit, number.is_year)


def mark_of(labels: Iterable[Label]) -> DecimalMark:
    # Labels that OCR cut short must not turn the thousands of the rest into decimals.
    marks = [
        "." if label.colour is None and _THOUSANDS.search(label.text) else decimal_mark(label.text)
        for label in labels
        if re.search(r"\d[.,]\d", label.text)
    ]
    return "," if marks.count(",") > max(marks.count("."), len(marks) / 4) else ""


def read_amounts(labels: Sequence[Label]) -> dict[Label, Amount]:
    mark = mark_of(labels)
    texts = {label: label.text for label in labels}
    if any("$" in text for text in texts.values()):  # OCR often misses the stroke of the others
        texts |= {t: re.sub(r"^S(?=\d)", "$", t.text) for t in labels if t.colour is None}
    return {label: amount for label in labels if (amount := read_amount(texts[label], mark))}


def name_and_amounts(text: str, mark: DecimalMark = "") -> tuple[str, list[Amount]]:
    """The amounts that end a text, or else those that open it, and the rest as their name.

    Of two bare numbers only the outer is an amount: "Scope 1 45" and "Scope 1 45%" name Scope 1.
    """
    numbers = find_numbers(text, mark)
    for backwards in (True, False):
        start, end = 0, len(text)
        found: list[Number] = []
        for number in reversed(numbers) if backwards else numbers:
            between = text[number.span[1] : end] if backwards else text[start : number.span[0]]
            is_part_of_name = found and not number.unit and re.fullmatch(r"\d\d?", number.text)
            if between.strip(_FILLER) or number.is_year or is_part_of_name:
                break
            found.append(number)
            start, end = (start, number.span[0]) if backwards else (number.span[1], end)
        if found and not (backwards and numbers[0].span[0] == 0 and _outranks(numbers[0], found)):
            amounts = [read_amount(number.text.strip("()"), mark) for number in found]
            return text[start:end].strip(_FILLER.replace(")", "")), list(filter(None, amounts))
    return text, []


def _outranks(first: Number, last: list[Number]) -> bool:
    """In "45% Scope 1" the amount is the one with a unit."""
    return bool(first.unit) and not any(number.unit for number in last)


def adds_up(parts: Sequence[Amount], total: Amount) -> bool:
    """Whether the parts make the total, given how each was rounded."""
    rounding = sum(amount.step * amount.scale for amount in (*parts, total)) / 2
    return abs(sum(part.full for part in parts) - total.full) <= 1.001 * rounding
