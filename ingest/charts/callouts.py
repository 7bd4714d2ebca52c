"""Which numbers in an infographic are its headlines, and the signs and units set with them."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from statistics import median

from ingest.charts.amounts import Amount, read_amount
from ingest.charts.labels import Label, blocks, joined
from ingest.charts.scene import apart
from language.periods import find_periods
from language.quantities import find_numbers
from language.units import CURRENCY_SIGN, unit_stated

MIN_SIZE, MIN_SLOGAN_SIZE = 11, 14  # points
MAX_SLOGAN_WORDS = MAX_ASIDE_WORDS = 10
_SIGN = r"[-+−]|\([-+−]\)"
_CURRENCY = re.compile(rf"(?:{CURRENCY_SIGN})(?: ?(?:{_SIGN}))?|{_SIGN}")
_BRACKETED = re.compile(r" ?\((?:[^()]|\([^()]*\))*\)")
_COMPARING = re.compile(
    r"(?i)\b(?:vs|versus|from|compared|than|up|down|on|since|relative|against)\b"
)


@dataclass(frozen=True, eq=False)
class Callout:
    label: Label  # with the hedge, currency and unit that are set beside the digits
    amount: Amount
    slogan: str = ""  # the words that go on in the same large type


def prominence(number: Label) -> float:
    """How much larger than its label a headline is set. OCR gives only rough sizes."""
    return 1.35 if number.colour else 1.7


def find_callouts(labels: list[Label]) -> list[Callout]:
    smallest = min((label.size for label in labels), default=0)
    callouts = []
    for label in labels:
        if _is_large(label, smallest) and (amount := stated(label.text)):
            callouts.append(_with_affixes(label, amount, labels))
    numbers = {part for callout in callouts for part in callout.label.parts}
    least = max(MIN_SLOGAN_SIZE, 1.4 * median([label.size for label in labels] or [0]))
    large = [t for t in labels if t.colour and t not in numbers and t.size >= least]
    callouts += filter(None, map(_slogan, blocks(large, gap=0.4)))
    callouts = [c for c in callouts if not any(_are_pieces(c, other) for other in callouts)]
    # "1914" is a year, unless it is one of a set of numbers of which most are not.
    kinds = Counter((round(c.label.size), c.amount.is_year) for c in callouts)
    sizes = {size for size, _ in kinds if kinds[size, False] > kinds[size, True]}
    return _without_counters(
        [c for c in callouts if round(c.label.size) in sizes or not c.amount.is_year]
    )


def _is_large(label: Label, smallest: float) -> bool:
    return label.size >= max(MIN_SIZE, prominence(label) * smallest)


def _slogan(text: Label) -> Callout | None:
    """A quantity that opens a short phrase: "64% less waste". A bare number opens a heading."""
    numbers = [number for number in find_numbers(text.text) if not number.is_year]
    if len(numbers) != 1 or numbers[0].span[0] or len(text.text.split()) > MAX_SLOGAN_WORDS:
        return None
    amount, words = stated(numbers[0].text), text.text[numbers[0].span[1] :]
    is_quantity = amount and (amount.unit or "," in amount.printed)
    return (
        Callout(text, amount, words.strip())
        if amount and is_quantity and words[:1] == " "
        else None
    )


def _are_pieces(one: Callout, other: Callout) -> bool:
    """OCR cuts a long number at the spaces between its thousands."""
    left, right = sorted((one.label, other.label), key=lambda label: label.x)
    in_row = abs(left.y - right.y) < left.size / 3 and apart(left.box, right.box) < left.size / 2
    return left is not right and in_row and left.text.isdigit() and right.text[:3].isdigit()


def stated(text: str) -> Amount | None:
    """The amount in "1,200", "over 300" or "40+". A list's number is none."""
    text = re.sub(r"\(([-+−])\) ?", r"\1", text)
    first = next(iter(find_numbers(text)), None)
    is_hedged = first and first.bound and len(text[: first.span[0]].split()) <= 2
    amount = read_amount(text[first.span[0] if first and is_hedged else 0 :].rstrip("+"))
    if not amount or re.match(r"0\d|\d+[.)]$", text):
        return None
    return replace(amount, printed=text.replace(" %", "%"))


def with_unit(amount: Amount, text: str) -> tuple[Amount, str]:
    """The amount with the scale and unit that open the text after it, and the rest of the text."""
    opening = unit_stated(text)
    if text[:1].isdigit() and opening.unit and not (opening.span[0] or amount.unit):
        end = opening.span[1]  # a unit with its multiplier: "10,000 tonnes"
        return replace(amount, symbol=text[:end]), text[end:].strip()
    both = f"{amount.printed} {text}"
    numbers = find_numbers(both)
    end = numbers[0].span[1] if numbers else 0
    words = both[len(amount.printed) : end].strip()
    if len(words) == 1 and words.isalpha() and words != text:  # "A new record"
        return amount, text
    whole = stated(both[:end]) if words else None
    return (whole, both[end:].strip()) if whole else (amount, text)


def is_comparison(text: str) -> bool:
    return not without_comparisons(text)[0]


def without_comparisons(text: str) -> tuple[str, list[tuple[str, Amount]]]:
    """A tile's words less "(2022: 41)" or "up 5% on 2022", and the earlier values so stated.

    Left in, they would give the headline another year's date.
    """
    earlier = []
    for aside in [*(found[0] for found in _BRACKETED.finditer(text)), text]:
        inner = aside.strip().removeprefix("(")
        if aside not in text or not (periods := find_periods(inner)):
            continue
        start, end = periods[0].span
        before, after = inner[:start], inner[end:]
        numbers = [number for number in find_numbers(f"{before};{after}") if not number.is_year]
        is_dated = before.strip() in ("", "vs", "vs.") and re.match(r" ?: ?\S{0,4}\d", after)
        if is_dated and numbers and (amount := stated(numbers[0].text)):
            earlier.append((inner[start:end], amount))
        has_change = numbers and (numbers[0].unit or numbers[0].span[0] < 4)
        is_change = (
            has_change and _COMPARING.search(before) and len(inner.split()) <= MAX_ASIDE_WORDS
        )
        text = text.replace(aside, "") if is_dated or is_change else text
    return text.strip(), earlier


def _with_affixes(number: Label, amount: Amount, labels: list[Label]) -> Callout:
    beside = [
        label
        for label in labels
        if label is not number
        and number.box.y0 < label.y < number.box.y1
        and apart(number.box, label.box) < number.size / 2
    ]
    before = [t for t in beside if t.x < number.x]
    before = [t for t in before if _CURRENCY.fullmatch(t.text) or _is_hedge(t.text)][:1]
    after = [t for t in beside if t.x > number.x and not with_unit(amount, t.text)[1]][:1]
    if ordinal := [t for t in beside if t.x > number.x and t.text in ("st", "nd", "rd", "th")][:1]:
        return Callout(
            replace(joined([number, *ordinal]), size=number.size, colour=number.colour),
            replace(amount, printed=amount.printed + ordinal[0].text),
        )
    amount = stated(joined([*before, number]).text) or amount
    amount = with_unit(amount, after[0].text)[0] if after else amount
    whole = joined([*before, number, *after])
    return Callout(replace(whole, size=number.size, colour=number.colour), amount)


def _is_hedge(text: str) -> bool:
    return len(text.split()) <= 2 and any(number.bound for number in find_numbers(f"{text} 1"))


def _without_counters(callouts: list[Callout]) -> list[Callout]:
    """Large digits that count up by one number the steps of a list."""
    bare = {c: (round(c.label.size), c.amount.value) for c in callouts if c.label.text.isdigit()}
    seen = set(bare.values())
    steps = {(size, at) for size, at in seen if {(size, at - 1), (size, at + 1)} & seen and at < 99}
    counting = {size for size, at in steps if at < 3 or len(steps) > 2}
    return [c for c in callouts if not (bare.get(c) in steps and bare[c][0] in counting)]
