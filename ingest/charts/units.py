"""The unit that a title, an axis or a legend states, and the unit of each value."""

import re

from language.units import SCALE_NAMES, is_money, kind_of, unit_stated, units_stated

MAX_UNIT_WORDS = 5
_ASIDE = re.compile(r"[(\[]([^()\[\]]{1,100})[)\]]|([Uu]nits? ?: ?(?:[^,;()]|,(?=\d))+)")
_INTRODUCED = re.compile(r"(?:[Uu]nits? ?: ?|[Ii]n )?")
_PERCENT = re.compile(r"(?<![\d.] )(?<!\d)%|^(?:percent(?:age)?|per cent)\b", re.IGNORECASE)
_SET_APART = re.compile(r"(?:^|[,:|–-]|\b[Ii]n) ?$")


def unit_in(text: str) -> str:
    """As it is worded: "Water (megalitres)", "% who agree", "Sales, in millions".

    Empty where a text states two, since either might be meant.
    """
    asides = [found[1] or found[2] for found in _ASIDE.finditer(text)]
    units = {unit for aside in asides if (unit := _in_aside(aside))}
    if units:
        return units.pop() if len(units) == 1 else ""
    if _PERCENT.search(text):
        return "%"
    stated = list(units_stated(text))
    if not stated or not _SET_APART.search(text[: stated[0].span[0]]):
        return ""
    start, end = stated[0].span
    for following in stated[1:]:
        end = following.span[1] if text[end : following.span[0]] in (" ", " of ") else end
    # "Euro area sales" and "Years of service" only open with the name of a unit.
    is_word = start == 0 and text[:end].istitle() and text[:end].isalpha() and text[end:]
    if is_word and (kind_of(stated[0].unit) == "time" or not text.startswith(" of ", end)):
        return ""
    counted = re.match(r" of \w+$", text[end:])  # "millions of users"
    return text[start : end + (counted.end() if counted else 0)]


def _in_aside(aside: str) -> str:
    for part in re.split(r"[,;.] ", aside):
        wording = part[_INTRODUCED.match(part).end() :].strip()  # type: ignore[union-attr]
        if _PERCENT.search(wording):
            return "%"
        stated = unit_stated(f"({wording})")
        is_known = (stated.unit or stated.scale > 1) and len(wording.split()) <= MAX_UNIT_WORDS
        if is_known or re.match(r"(?i)units? ?:", part):
            return wording
    return ""


def is_unit(text: str) -> bool:
    """Whether a text is a unit and little more."""
    unit = unit_in(text)
    return bool(unit) and len(text.split()) <= len(unit.split()) + 1


def whole_unit(printed: str, stated: str) -> str:
    """A label may give half of its unit, as "$12" or "1.2k" do, and the title the rest."""
    own, other = unit_stated(f"({printed})"), unit_stated(f"({stated})")
    if not printed or (own.scale == other.scale > 1 and not own.unit):
        return stated
    if "%" in (own.unit, other.unit) or not stated:
        return printed
    if not own.unit and other.scale == 1:
        return f"{SCALE_NAMES.get(own.scale, printed)} {stated}"
    if own.scale == 1 < other.scale and is_money(own.unit):
        return stated if is_money(other.unit) else f"{printed} {stated}"
    return printed
