"""Labels that state a value: "46", "−3.5%", "$1.2M", "10³"."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ingest.charts.labels import Label
from language.quantities import DecimalMark, decimal_mark, parse_number
from language.units import CURRENCIES, SCALE_WORDS

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_POWER = re.compile(rf"(?:(\d(?:\.\d+)?) ?[×x] ?)?10 ?([{_RAISED}]+)")
_FOOTNOTE = re.compile(rf"(?<=[\d%])(?:[{_RAISED}]+\)?|[*†‡]+)$")
_SCALE_NAMES = {scale: word for word, scale in reversed(SCALE_WORDS.items())}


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
        words = [self.symbol, _SCALE_NAMES.get(self.scale, "")]
        is_money = self.symbol in CURRENCIES
        return " ".join(words if is_money else reversed(words)).strip()


def read_amount(text: str, mark: DecimalMark = "") -> Amount | None:
    if len(text) > 24 or not any(map(str.isdigit, text)):
        return None
    if power := _POWER.fullmatch(text):
        exponent = int(unicodedata.normalize("NFKC", power[2]).replace("−", "-").rstrip("-") or 0)
        return Amount(text, float(power[1] or 1) * 10.0 ** min(exponent, 99))
    text = _FOOTNOTE.sub("", text)
    number = parse_number(text, mark)
    if not number or len(text.lstrip("+~≈ ")) != len(number.text):
        return None
    digits = number.readings[0]
    step = 10.0 ** int(digits.as_tuple().exponent)
    # "(27%)" beside a slice is an aside; accountants bracket negatives, but not shares.
    value = abs(digits) if number.bracketed and number.unit == "%" else digits
    return Amount(text, float(value), step, number.scale, number.unit, number.is_year)


def read_amounts(labels: Sequence[Label]) -> dict[Label, Amount]:
    marks = [decimal_mark(label.text) for label in labels if re.search(r"\d[.,]\d", label.text)]
    # One label that OCR cut short must not turn the thousands of the rest into decimals.
    mark: DecimalMark = "," if marks.count(",") > max(marks.count("."), len(marks) / 4) else ""
    return {label: amount for label in labels if (amount := read_amount(label.text, mark))}
