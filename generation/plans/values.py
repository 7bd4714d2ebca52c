"""Values and their arithmetic. Units are converted, and what cannot be compared is refused."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

from language import units
from language.quantities import Bound
from store.facts import Fact

SIGNIFICANT_DIGITS = 12  # beyond them is the noise of binary fractions


class Incomparable(Exception):
    """Its text says why, to the user."""


@dataclass(frozen=True)
class Value:
    amount: float | None  # with its scale multiplied out; None for words, a tick or a range
    unit: str
    facts: tuple[Fact, ...]  # that it is, or is worked out from
    scale: int = 1  # in which it reads best
    step: float = 0.0  # what its last printed digit is worth; 0 once it is worked out
    bound: Bound = ""
    subject: str = ""
    entity: str = ""
    period: str = ""
    operation: str = ""
    working: str = ""
    parts: tuple["Value", ...] = ()  # the two that it is the change or the quotient of

    @classmethod
    def of(cls, fact: Fact, subject: str = "", entity: str = "") -> "Value":
        period = str(fact.period or "")
        return cls(
            fact.value,
            fact.unit,
            (fact,),
            fact.scale,
            fact.step,
            fact.bound,
            subject,
            entity,
            period,
        )

    @property
    def number(self) -> float:
        if self.amount is None or self.bound in ("over", "under"):
            raise Incomparable(f"“{self.text}” is not an exact number.")
        return self.amount

    @property
    def is_over_time(self) -> bool:
        """Its two parts are one measure, in two periods."""
        return bool(self.subject) and len({part.period for part in self.parts}) > 1

    @property
    def digits(self) -> str:
        """In its scale. What is printed keeps its places, and what is worked out gets two."""
        shown = (self.amount or 0.0) / self.scale
        if self.step:
            return f"{shown:,.{max(0, math.ceil(-math.log10(self.step / self.scale) - 1e-9))}f}"
        places = max(2, 2 - math.floor(math.log10(abs(shown)))) if shown else 2
        return f"{shown:,.{places}f}".rstrip("0").rstrip(".")

    @cached_property
    def text(self) -> str:
        """Such as "1,405,640 t CO2e", "about 40%" or "USD 1.6 billion"."""
        if self.amount is None:
            printed = self.facts[0].printed
            return f"{printed} {self.unit}".strip()
        amount = f"{self.digits} {units.SCALE_NAMES.get(self.scale, '')}".strip()
        if units.is_money(self.unit):
            currency, slash, per = self.unit.partition("/")
            sign, amount = ("-", amount[1:]) if amount.startswith("-") else ("", amount)
            amount = (
                f"{sign}{currency}{' ' * currency.isalpha()}{amount}{' per ' * bool(slash)}{per}"
            )
        else:
            amount += self.unit if self.unit == "%" else f" {units.counted(self.unit, amount)}"
        return f"{self.bound} {amount}".strip()

    def same_as(self, other: "Value") -> bool:
        """As far as the less exact of the two tells."""
        if not (self.working or other.working):
            return self.facts[0].same_value(other.facts[0])
        if (
            self.operation == other.operation
            and len(self.facts) == len(other.facts)
            and all(map(Fact.same_value, self.facts, other.facts))
        ):
            return True
        if self.amount is None or other.amount is None or (self.unit == "%") != (other.unit == "%"):
            return False
        slack = max(self.step, other.step, abs(self.amount) * 1e-6) * 0.501
        return abs(abs(self.amount) - abs(other.amount)) <= slack

    @property
    def term(self) -> str:
        """As it stands in a working."""
        return f"({self.text})" if (self.amount or 0) < 0 else self.text


def converted(value: Value, unit: str, scale: int | None = None) -> Value:
    times = units.factor(value.unit, unit)
    if times is None or value.amount is None:
        raise Incomparable(
            f"A value {_named(value.unit)} cannot be compared with one {_named(unit)}."
        )
    if times == 1:
        return replace(value, scale=scale or value.scale)
    amount, step = _plain(value.amount * times), value.step * times
    unit = units.with_substance(unit, value.unit)
    return replace(value, amount=amount, unit=unit, scale=scale or 1, step=step)


def in_one_unit(values: Sequence[Value]) -> list[Value]:
    """In the first unit. One that is not printed is taken from a value of the same table."""
    first = next((value for value in values if value.unit), values[0])
    first = next(
        (
            v
            for v in values
            if first.unit == units.SOME_DOLLAR and v.unit in units.DOLLARS - {first.unit}
        ),
        first,
    )
    return [converted(_unit_filled(value, first), first.unit, first.scale) for value in values]


def total(values: Sequence[Value], signs: Sequence[int] = ()) -> Value:
    values = in_one_unit(values)
    signed = list(zip(signs or [1] * len(values), values, strict=True))
    working = " ".join(f"{'+' if sign > 0 else '−'} {value.term}" for sign, value in signed)
    amount = math.fsum(sign * value.number for sign, value in signed)
    return _worked(values, amount, working.removeprefix("+ "))


def difference(value: Value, less: Value) -> Value:
    gap = total([value, less], [1, -1])
    return replace(gap, unit="pp") if gap.unit == "%" else gap


def mean(values: Sequence[Value]) -> Value:
    values = in_one_unit(values)
    working = f"({' + '.join(value.term for value in values)}) / {len(values)}"
    return _worked(values, fmean(value.number for value in values), working)


def percent_change(new: Value, old: Value) -> Value:
    new, old = in_one_unit([new, old])
    amount = 100 * (new.number - old.number) / abs(_divisor(old))
    working = f"({new.term} − {old.term}) / {replace(old, amount=abs(old.number)).term}"
    return replace(_worked([new, old], amount, working), unit="%", scale=1)


def share(part: Value, whole: Value) -> Value:
    part, whole = in_one_unit([part, whole])
    quotient = _worked(
        [part, whole], 100 * part.number / _divisor(whole), f"{part.term} / {whole.term}"
    )
    return replace(quotient, unit="%", scale=1)


def ratio(above: Value, below: Value) -> Value:
    """A plain number, or an intensity if the two measure different things."""
    unit = ""
    kinds = {units.kind_of(above.unit), units.kind_of(below.unit)}
    if len(kinds) == 1 or ("" in kinds and _same_table(above, below)):
        above, below = in_one_unit([above, below])
    elif "share" in kinds or units.is_rate(above.unit) or units.is_rate(below.unit):
        raise Incomparable(
            f"A value {_named(above.unit)} cannot be divided by one {_named(below.unit)}."
        )
    else:
        per = f"{units.SCALE_NAMES.get(below.scale, '')} {below.unit}".strip()
        unit = f"{above.unit}/{per}".rstrip("/")
    amount = above.number / _divisor(below) * (below.scale if unit else 1)
    quotient = _worked([above, below], amount, f"{above.term} / {below.term}")
    return replace(quotient, unit=unit, scale=1)


def ranked(values: Sequence[Value], descending: bool) -> list[Value]:
    """Each stays in its own unit. "Under 0.1" ranks just below 0.1."""
    nudges = {"under": -1, "over": 1}
    amounts = [replace(value, bound="").number for value in in_one_unit(values)]
    # Accounts bracket what is paid out, and the larger payment is then the lower number.
    outgoing = max(amounts) < 0 and all(
        "(" in value.facts[0].printed and not value.working for value in values
    )
    sizes = [
        (abs(a) if outgoing else a, nudges.get(v.bound, 0))
        for a, v in zip(amounts, values, strict=True)
    ]
    order = sorted(range(len(values)), key=sizes.__getitem__, reverse=descending)
    return [values[at] for at in order]


def _worked(values: Sequence[Value], amount: float, working: str) -> Value:
    def shared(texts: list[str]) -> str:
        return texts[0] if len(set(texts)) == 1 else ""

    return Value(
        _plain(amount),
        values[0].unit,
        tuple(fact for value in values for fact in value.facts),
        values[0].scale,
        bound="about" if any(value.bound for value in values) else "",
        subject=shared([value.subject for value in values]),
        entity=shared([value.entity for value in values]),
        period=shared([value.period for value in values]),
        working="; ".join([*(f"{v.working} = {v.text}" for v in values if v.working), working]),
    )


def _divisor(value: Value) -> float:
    if not value.number:
        raise Incomparable("It would take a division by zero.")
    return value.number


def _plain(amount: float) -> float:
    return float(f"{amount:.{SIGNIFICANT_DIGITS}g}")


def _unit_filled(value: Value, other: Value) -> Value:
    unprinted = not value.unit and _same_table(value, other)
    same_dollar = value.unit == units.SOME_DOLLAR and other.unit in units.DOLLARS
    return (
        replace(value, unit=other.unit)
        if unprinted or (same_dollar and _same_report(value, other))
        else value
    )


def _same_table(one: Value, other: Value) -> bool:
    return {fact.element_id for fact in one.facts} == {fact.element_id for fact in other.facts}


def _same_report(one: Value, other: Value) -> bool:
    return {fact.document_id for fact in one.facts} == {fact.document_id for fact in other.facts}


def _named(unit: str) -> str:
    return f"in {unit}" if unit else "with no unit"
