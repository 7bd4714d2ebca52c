"""A number's unit and scale, from its own spelling and the headings around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from facts.conventions import Conventions
from facts.headings import Heading
from language.quantities import Number
from language.units import DOLLARS, SOME_DOLLAR, is_money, is_rate, kind_of
from store.facts import Fact

OWN_HEADINGS = 3
_A_SHARE = re.compile(
    r"(?i)^\W*(?:as a )?(?:percent(?:age)?|proportion)\b|\bpercent(?:age)?\W*$"
    r"|(?<!\d)(?<!\b\d )(?<!\b\d\d )%"
)
_PER_SHARE = re.compile(
    r"(?i)\bper (?:[\w-]+ ){0,2}(?:share|unit|ADS|member\w*|user|customer|subscriber|account)\b"
    r"|\bARP[UA]\b|\bEPS\b|\bprice\b"
)
_SHARE_CAPITAL = re.compile(r"(?i)^(?:\w+ ){1,3}(?:stock|shares)\b.{0,30}\bpar\b")
_A_COUNT = re.compile(
    r"(?i)^\W*(?:total )?(?:number|no\.|count) of\b|\b(?:headcount|count)\b"
    r"|^\W*(?:\w+ )?(?:employees|stores)\W*$"
)
_SHARES = re.compile(
    r"(?i)\b(?:shares|memberships?|subscribers|users)\b(?! (?:re)?(?:purchased|issued for))"
)
_COUNTS_SHARES = re.compile(r"(?i)^(?:weighted\W?average\D{0,30} shares|shares used)\b")
_OF_SHARES_ONLY = re.compile(r"(?i)\W*(?:number of )?shares in \w+(?:, except.*|\W*)")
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
    """`near` are its column, unit, row and the groups above; `far` head the whole table.
    `sign` is a unit that other values in its column carry."""
    sort = _sort_of(near) or "shares" * _has_a_scale_of_its_own(near[OWN_HEADINGS - 1 :], far)
    unit = number.unit or next(filter(None, map(_unit_of, near[:OWN_HEADINGS])), "")
    outer = (*(heading.stated.unit for heading in [*near[OWN_HEADINGS:], *far]), sign)
    if not unit and sort != "count":
        unit = next(
            (u for u in outer if u and not (sort in ("shares", "ratio") and is_money(u))), ""
        )
    if number.is_year and not unit:
        return Measure(number)
    unit = _in_full(unit, [heading.stated.unit for heading in (*near, *far)], len(near))
    if number.scale > 1 or kind_of(unit) in ("share", "points", "basis points"):
        return Measure(number, unit, number.scale)
    far = [h for h in far if not (is_money(unit) and _OF_SHARES_ONLY.fullmatch(h.printed))]
    unscaled = is_rate(unit) or sort in ("count", "per_share") or (sort == "ratio" and not unit)
    return Measure(number, unit, _scale(unit, near, () if unscaled else far))


def _sort_of(near: Sequence[Heading]) -> str:
    """What "($ in millions)" over a table of accounts does not reach, or reaches in part."""
    own = [heading.text for heading in near[:OWN_HEADINGS]]
    if any(map(_SHARE_CAPITAL.search, own)):
        return ""
    for heading in near:  # the nearest decides: shares may stand under "Earnings per share"
        if _COUNTS_SHARES.search(heading.text):
            return "shares"
        if _PER_SHARE.search(heading.text):
            return "per_share"
    sorts = {"shares": _SHARES, "count": _A_COUNT, "ratio": _A_RATIO}
    return next((sort for sort, words in sorts.items() if any(map(words.search, own))), "")


def _has_a_scale_of_its_own(rows: Sequence[Heading], far: Sequence[Heading]) -> bool:
    """ "Connections ('000)" in a table of "dollars in millions" are no dollars."""
    of_money = {h.stated.scale for h in far if is_money(h.stated.unit) and h.stated.scale > 1}
    return bool(of_money) and any(
        h.stated.scale not in (1, *of_money) and not h.stated.unit for h in rows
    )


def _unit_of(heading: Heading) -> str:
    return heading.stated.unit or ("%" if _A_SHARE.search(heading.text) else "")


def _in_full(unit: str, stated: Sequence[str], near: int) -> str:
    """A heading may say what the tonnes are of, or whose the dollars are."""
    if unit == SOME_DOLLAR:
        return next((each for each in stated if each.partition("/")[0] in DOLLARS - {unit}), unit)
    return next((each for each in stated[:near] if each.startswith((f"{unit} ", f"{unit}/"))), unit)


def _scale(unit: str, near: Sequence[Heading], far: Sequence[Heading]) -> int:
    for at, heading in enumerate([*near, *far]):
        given = heading.stated
        if given.unit and unit and not is_money(unit):
            if given.unit == unit:
                return given.scale
        elif given.scale > 1:
            in_accounts = is_money(unit) or not unit
            if (in_accounts and is_money(given.unit)) or (
                not given.unit and (in_accounts or at < len(near))
            ):
                return given.scale
    return 1
