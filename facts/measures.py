"""A number's unit and scale, from its own spelling and the headings around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from facts.conventions import Conventions
from facts.headings import Heading
from language.quantities import Number
from language.units import is_money, is_rate, kind_of
from store.facts import Fact

_A_SHARE = re.compile(r"(?i)^\W*(?:as a )?(?:percent(?:age)?|proportion)\b|\bpercent(?:age)?\W*$|%")
# What "(in millions)" over a table of accounts does not reach.
_PER_SHARE = re.compile(r"(?i)\bper (?:[\w-]+ ){0,2}(?:share|unit|ADS)\b|\bEPS\b|\bprice\b")
_A_COUNT = re.compile(
    r"(?i)^\W*(?:total )?(?:number|no\.|count) of\b|\b(?:headcount|count)\b"
    r"|^\W*(?:total )?employees\W*$"
)
_SHARES = re.compile(
    r"(?i)\b(?:shares|memberships?|subscribers|users)\b(?! (?:re)?(?:purchased|issued for))"
)
_A_RATIO = re.compile(r"(?i)\b(?:ratio|rate|margin|intensity|index)\W*$")


@dataclass(frozen=True)
class Measure:
    number: Number | None = None
    unit: str = ""
    scale: int = 1

    def fact(self, fact: Fact, doc: Conventions) -> Fact:
        """The fact with this as its value."""
        if not (number := self.number):
            return fact
        return replace(
            fact,
            value=float(number.readings[0] * self.scale),
            unit=doc.unit(self.unit),
            scale=self.scale,
            step=number.step / number.scale * self.scale,
            bound=number.bound,
        )


def measure_of(
    number: Number, near: Sequence[Heading], far: Sequence[Heading] = (), sign: str = ""
) -> Measure:
    """`near` head this value's own row and column, `far` its whole table, each nearest first.
    `sign` is a unit that other values in its column carry."""
    names = " | ".join(heading.text for heading in near)
    own = [heading.text for heading in near[:3]]
    unit = number.unit or next(filter(None, map(_unit_of, near[:3])), "")
    counted = any(map(_A_COUNT.search, own))
    not_money = (
        counted or any(map(_SHARES.search, own[:1] + own[2:])) or any(map(_A_RATIO.search, own))
    )
    per_share = bool(_PER_SHARE.search(names))
    for outer in (*(heading.stated.unit for heading in [*near[3:], *far]), sign):
        if not unit and not (counted or (not_money and is_money(outer) and not per_share)):
            unit = outer
    if number.is_year and not unit:
        return Measure(number)
    stated = [heading.stated for heading in near]
    unit = next((s.unit for s in stated if s.unit.startswith((f"{unit} ", f"{unit}/"))), unit)
    if unit == "$":
        unit = next((h.stated.unit for h in [*near, *far] if is_money(h.stated.unit)), unit)
    if number.scale > 1 or kind_of(unit) in ("share", "points", "basis points"):
        return Measure(number, unit, number.scale)
    for at, heading in enumerate([*near, *far]):
        given = heading.stated
        if at >= len(near) and (
            per_share
            or is_rate(unit)
            or (counted and not _SHARES.search(names))
            or (not unit and any(map(_A_RATIO.search, own)))
        ):
            break
        fits = kind_of(given.unit) == kind_of(unit) and (is_money(unit) or given.unit == unit)
        if given.scale > 1 and (
            fits
            or (not given.unit and (at < len(near) or is_money(unit) or not unit))
            or (not unit and is_money(given.unit))
        ):
            return Measure(number, unit, given.scale)
        if fits and given.unit and not is_money(unit):
            break
    return Measure(number, unit)


def _unit_of(heading: Heading) -> str:
    return heading.stated.unit or ("%" if _A_SHARE.search(heading.text) else "")
