"""Which numbers in an infographic are its headlines, and the signs and units set with them."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from ingest.charts.amounts import Amount, read_amount
from ingest.charts.labels import Label, joined
from ingest.charts.scene import apart
from language.units import SCALE_WORDS, UNIT

_SCALE = "|".join(SCALE_WORDS)
UNIT_TEXT = re.compile(
    rf"(?:(?i:{_SCALE})\b ?|10*(?:,000)+ ?(?=[^\W\d]))?"
    rf"(?:(?:{UNIT}|[%€$£]|USD|EUR|KRW)(?:/\w+)?(?![\w-]))?"
)
_SIGN = r"[-+−]|\([-+−]\)"
_CURRENCY = re.compile(rf"(?:[$€£¥₩₹]|US\$|USD|EUR|GBP|KRW|JPY|INR|CHF)(?: ?(?:{_SIGN}))?|{_SIGN}")
_HEDGE = re.compile(
    r"(?i:over|above|under|about|around|nearly|almost|approx\w*\.?|up to|(?:more|less) than)"
    r"|[~<>≈≥≤]"
)


@dataclass(frozen=True, eq=False)
class Callout:
    label: Label  # with the hedge, currency and unit that are set beside the digits
    amount: Amount


def prominence(number: Label) -> float:
    """How much larger than its label a headline is set. OCR gives only rough sizes."""
    return 1.35 if number.colour else 1.7


def find_callouts(labels: list[Label]) -> list[Callout]:
    smallest = min((label.size for label in labels), default=0)
    callouts = []
    for label in labels:
        if label.size >= max(11, prominence(label) * smallest) and (amount := stated(label.text)):
            callouts.append(_with_affixes(label, amount, labels))
    callouts = [c for c in callouts if not any(_are_pieces(c, other) for other in callouts)]
    # "1914" is a year, unless it is one of a set of numbers of which most are not.
    kinds = Counter((round(c.label.size), c.amount.is_year) for c in callouts)
    sizes = {size for size, _ in kinds if kinds[size, False] > kinds[size, True]}
    return _without_counters(
        [c for c in callouts if round(c.label.size) in sizes or not c.amount.is_year]
    )


def _are_pieces(one: Callout, other: Callout) -> bool:
    """OCR cuts a long number at the spaces between its thousands."""
    left, right = sorted((one.label, other.label), key=lambda label: label.x)
    in_row = abs(left.y - right.y) < left.size / 3 and apart(left.box, right.box) < left.size / 2
    return left is not right and in_row and left.text.isdigit() and right.text[:3].isdigit()


def stated(text: str) -> Amount | None:
    """The amount in "1,200", "over 300" or "40+". A list's number is none."""
    text = re.sub(r"\(([-+−])\) ?", r"\1", text)
    hedge = _HEDGE.match(text)
    amount = read_amount(text[hedge.end() if hedge else 0 :].strip().rstrip("+"))
    if not amount or re.match(r"0\d|\d+[.)]$", text):
        return None
    return replace(amount, printed=text.replace(" %", "%"))


def with_unit(amount: Amount, text: str) -> Amount:
    """The amount with the scale and unit that open the text after it: "million m³ reused"."""
    lead = UNIT_TEXT.match(text)
    words = lead[0].strip() if lead else ""
    if not words or (len(words) == 1 and words.isalpha() and words != text):  # "A new record"
        return amount
    whole = None if words[0].isdigit() else stated(f"{amount.printed} {words}")
    return whole or (amount if amount.unit else replace(amount, symbol=words))


def _with_affixes(number: Label, amount: Amount, labels: list[Label]) -> Callout:
    beside = [
        label
        for label in labels
        if label is not number
        and number.box.y0 < label.y < number.box.y1
        and apart(number.box, label.box) < number.size / 2
    ]
    before = [t for t in beside if t.x < number.x]
    before = [t for t in before if _CURRENCY.fullmatch(t.text) or _HEDGE.fullmatch(t.text)][:1]
    after = [t for t in beside if t.x > number.x and UNIT_TEXT.fullmatch(t.text)][:1]
    if ordinal := [t for t in beside if t.x > number.x and t.text in ("st", "nd", "rd", "th")][:1]:
        return Callout(
            replace(joined([number, *ordinal]), size=number.size, colour=number.colour),
            replace(amount, printed=amount.printed + ordinal[0].text),
        )
    amount = stated(joined([*before, number]).text) or amount
    amount = with_unit(amount, after[0].text) if after else amount
    whole = joined([*before, number, *after])
    return Callout(replace(whole, size=number.size, colour=number.colour), amount)


def _without_counters(callouts: list[Callout]) -> list[Callout]:
    """Large digits that count up by one number the steps of a list."""
    bare = {c: (round(c.label.size), c.amount.value) for c in callouts if c.label.text.isdigit()}
    seen = set(bare.values())
    steps = {(size, at) for size, at in seen if {(size, at - 1), (size, at + 1)} & seen and at < 99}
    counting = {size for size, at in steps if at < 3 or len(steps) > 2}
    return [c for c in callouts if not (bare.get(c) in steps and bare[c][0] in counting)]
