"""Units and currencies: their spellings, and conversion between them.

A unit is written one way: `base[ substance][/per]`, as in "t CO2e", "l/min" or "USD/share".
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pint import UnitRegistry

SCALE_WORDS = {
    "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12, "lakh": 10**5,
    "crore": 10**7, "mn": 10**6, "mio": 10**6, "mln": 10**6, "bn": 10**9, "mrd": 10**9,
    "tn": 10**12,
}  # fmt: skip
# A lone letter is a scale only on money ("$5m") or as a capital that touches the digits ("5M").
SCALE_LETTERS = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "t": 10**12}
SCALE_NAMES = {scale: word for word, scale in reversed(SCALE_WORDS.items())}
SCALE_NAMES |= {10**4: "× 10,000", 10**8: "× 100 million"}  # East Asian reports count in these

SOME_DOLLAR = "$"  # the text does not say whose
_SIGNS = {
    "US$": "USD", "U.S.$": "USD", "$US": "USD", "A$": "AUD", "AU$": "AUD", "C$": "CAD",
    "CA$": "CAD", "Cdn$": "CAD", "HK$": "HKD", "NZ$": "NZD", "S$": "SGD", "NT$": "TWD",
    "R$": "BRL", "$": SOME_DOLLAR, "€": "EUR", "£": "GBP", "¥": "JPY", "₩": "KRW", "₹": "INR",
    "Rs.": "INR", "Rs": "INR", "RMB": "CNY",
}  # fmt: skip
_CODES = """USD EUR GBP JPY CNY CHF CAD AUD NZD HKD SGD TWD KRW INR SEK NOK DKK PLN CZK HUF BRL MXN
ZAR AED SAR ILS IDR MYR THB RUB CLP"""
_MONEY_WORDS = {
    r"u\.?s\.? dollars?|united states dollars?": "USD", "australian dollars?": "AUD",
    "canadian dollars?": "CAD", "hong kong dollars?": "HKD", "singapore dollars?": "SGD",
    "new zealand dollars?": "NZD", "dollars?": SOME_DOLLAR, "euros?": "EUR", "yen": "JPY",
    "pounds sterling": "GBP", "rupees?": "INR", "yuan|renminbi": "CNY", "korean won": "KRW",
    "swiss francs?": "CHF", "swedish kron(?:a|or)": "SEK",
}  # fmt: skip
CURRENCIES = frozenset([*_CODES.split(), SOME_DOLLAR])

DOLLARS = frozenset([SOME_DOLLAR, "USD", "AUD", "CAD", "HKD", "NZD", "SGD", "TWD"])


class _Base(NamedTuple):
    kind: str
    pint: str
    symbols: str = ""  # other than its own name; these keep their case
    words: str = ""


def _prefixed(name: str, kind: str, word: str, prefixes: str, loose: str = "") -> dict[str, _Base]:
    """`loose` is how the symbol is also spelt, in any case, with {} for its prefix."""
    spelled = {
        "m": "mill?i",
        "": "",
        "k": "kilo",
        "M": "mega",
        "G": "giga",
        "T": "tera",
        "P": "peta",
    }

    def words(prefix: str) -> str:
        return "|".join(filter(None, [f"{spelled[prefix]}[ -]?{word}", loose.format(prefix)]))

    return {p + name: _Base(kind, p + name, words=words(p) if p else word) for p in ["", *prefixes]}


_TONNE = "ton(?:ne)?s?"
_METRE = "met(?:er|re)s?"
_LITRE = "lit(?:er|re)s?"
_BASES = {
    "%": _Base("share", "", "％", "percent|per cent|pct"),
    "pp": _Base("points", "", words="percentage points?|ppts?"),
    "bps": _Base("basis points", "", words="basis points?"),
    # Reports write "MT" for metric tons and "Mt" for megatonnes.
    "t": _Base("mass", "tonne", "MT|mt|mT", rf"(?:metric )?{_TONNE}(?!\w* of oil eq)|tonnen"),
    "kt": _Base("mass", "kilotonne", "kT|Kt", f"k(?:ilo ?)?{_TONNE}"),
    "Mt": _Base("mass", "megatonne", f"MMT|MMt|M{_TONNE}", f"(?:mega ?|mm){_TONNE}"),
    "Gt": _Base("mass", "gigatonne", words=f"giga ?{_TONNE}"),
    **_prefixed("g", "mass", "gram(?:me)?s?", "mk"),
    "lb": _Base("mass", "pound", "lbs"),
    **_prefixed("Wh", "energy", "watt[ -]?hours?", "kMGT", loose="(?!(?-i:mW))e?{}Wh(?:eq?)?"),
    **_prefixed("J", "energy", "joules?", "kMGTP"),
    "toe": _Base("energy", "toe", "TOE", f"{_TONNE} of oil equivalent"),
    "ktoe": _Base("energy", "kilotoe"),
    "Mtoe": _Base("energy", "megatoe"),
    "MMBtu": _Base("energy", "megaBtu", "MMBTU|mmBtu"),
    **_prefixed("W", "power", "watts?", "kMGT"),
    "l": _Base("volume", "liter", "L", _LITRE),
    "ml": _Base("volume", "milliliter", "mL", f"milli{_LITRE}"),
    "kl": _Base("volume", "kiloliter", "kL", f"k(?:ilo)?{_LITRE}"),
    "ML": _Base("volume", "megaliter", "Ml", f"mega{_LITRE}"),
    "GL": _Base("volume", "gigaliter", words=f"giga{_LITRE}"),
    "m3": _Base("volume", "m**3", "m³|㎥", f"cubic {_METRE}"),
    "Mm3": _Base("volume", "hm**3", "Mm³|Mcm|hm3|hm³"),
    "bcm": _Base("volume", "km**3", "Bcm|BCM"),
    "gal": _Base("volume", "gallon", words="gallons?"),
    "bbl": _Base("volume", "oil_barrel", words="barrels?"),
    "boe": _Base("oil equivalent", ""),
    "m2": _Base("area", "m**2", "m²|sqm", f"square {_METRE}"),
    "km2": _Base("area", "km**2", "km²", f"square kilo{_METRE}"),
    "ft2": _Base("area", "ft**2", "ft²", r"square f(?:ee|oo)t|sq\.? ?ft\.?"),
    "ha": _Base("area", "hectare", words="hectares?"),
    "acre": _Base("area", "acre", words="acres"),
    **_prefixed("m", "length", _METRE + "(?! read)", "mk"),
    "cm": _Base("length", "cm", words=f"centi{_METRE}"),
    "ft": _Base("length", "foot", words="feet"),
    "inch": _Base("length", "inch", words="inches"),
    "mile": _Base("length", "mile", words="miles"),
    "ms": _Base("time", "ms"),
    "s": _Base("time", "s", words="seconds|secs?|second(?! [a-z])"),
    "min": _Base("time", "min", words="minutes?|mins"),
    "h": _Base("time", "hour", words="hours?|hrs?"),
    "day": _Base("time", "day", words="days"),
    "week": _Base("time", "week", words="weeks"),
    "month": _Base("time", "month", words="months"),
    "year": _Base("time", "year", words="years|yrs?|annum"),
    **_prefixed("V", "voltage", "volts?", "mk"),
    **_prefixed("A", "current", "amp(?:ere)?s?", "m"),
    "mAh": _Base("charge", "mAh"),
    **_prefixed("Hz", "frequency", "hertz", "kMG"),
    **_prefixed("Pa", "pressure", "pascals?", "kM"),
    "bar": _Base("pressure", "bar"),
    "psi": _Base("pressure", "psi", "PSI"),
    "Nm": _Base("torque", "N*m", "N[·. ]m", f"newton[ -]{_METRE}"),
    "°C": _Base("celsius", "", "℃|[º°] ?C"),
    "°F": _Base("fahrenheit", "", "℉|[º°] ?F"),
    **{name: _Base(name, "") for name in ("rpm", "dB", "ppm", "KB", "MB", "GB", "TB")},
}
_NAMED_MEASURES = ("torque", "pressure", "voltage", "frequency", "area", "length")
_MEASURES = {"celsius": "temperature", "fahrenheit": "temperature", "rpm": "speed", "dB": "noise"}
# These are also words, initials or parts of a date, so a heading must set them apart as its unit.
_ALSO_WORDS = re.compile(r"\w|ha|ms|bar|min|toe|pp|mm|MB|TB|GB|GL|ML|Pa|Rs|SAR|(?i:ton|years?|days?"
                         r"|weeks?|months?|seconds?|annum|mile|acre|inch)")  # fmt: skip

_SYMBOLS = {
    name: "|".join(filter(None, [b.symbols, re.escape(name)])) for name, b in _BASES.items()
}
_WORDS = "|".join(base.words for base in _BASES.values() if base.words)
_LONGEST_FIRST = sorted(_SYMBOLS, key=len, reverse=True)
_UNIT = f"(?i:{_WORDS})|" + "|".join(_SYMBOLS[name] for name in _LONGEST_FIRST)
_SIGN = "|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))
CURRENCY_SIGN = rf"(?<![A-Za-z])(?:{_SIGN}|{'|'.join(_CODES.split())})|[$€£¥₩₹]"
CURRENCY = rf"{CURRENCY_SIGN}|(?i:{'|'.join(_MONEY_WORDS)})"
SCALE = rf"(?i:(?:{'|'.join(SCALE_WORDS)})s?)"
_THOUSANDS = r"(?:['’‘]\s?000s?|1[, ]?000|000s?)(?![\d]|[,.]\d)"
_MYRIADS = r"10,000|10 thousands?|100 millions?"
_SUBSTANCE = (
    r"(?i:(?:eq\.? ?)?co ?[2₂]\s?(?:-? ?(?:equivalents?|eq\.?|e)(?![a-z]))?"
    r"|carbon dioxide(?: equivalents?)?|ch[4₄])"
)
UNIT = rf"(?:{_UNIT})(?: ?{_SUBSTANCE})?"
_END = r"(?![^\W_]|[³²])"
_BASE = rf"(?P<base>{_UNIT}|{CURRENCY})(?:[ .]?(?:of )?(?P<of>{_SUBSTANCE})|(?<=[%$€£¥])|{_END})"
PER = (
    rf"(?: ?/ ?| per (?!cent\b))(?P<per>(?:(?:{_MYRIADS}|{SCALE}|{_THOUSANDS}) ?)?"
    rf"(?:(?:{CURRENCY}) ?(?:{_MYRIADS}|{SCALE}|[kKmMB])?{_END}"
    rf"|(?:{_UNIT})(?: ?(?:of )?{_SUBSTANCE}|{_END})|[^\W\d_]{{2,}}))"
)
AFTER_A_NUMBER = re.compile(rf"{_BASE}(?:(?<![%％]){PER})?")
_IN_A_HEADING = re.compile(
    rf"(?<![^\W_])(?<![’'])(?:(?P<before>(?:(?<=[(\[])|(?<=: )|^)(?:{_MYRIADS})"
    rf"|{SCALE}(?!s)|(?<!\d,){_THOUSANDS}|[kKMB](?=[$€£]|EUR|USD|SEK))\.?"
    rf" ?(?:of )?)?(?:(?P<money>{CURRENCY}|(?<=[kKMB])(?:EUR|USD|SEK))"
    rf"(?:,? (?:amounts )?in)? ?(?P<after>{_MYRIADS}|{SCALE}|{_THOUSANDS}|MM"
    rf"|[kKmMbB](?! ?\d))?{_END}"
    rf"|{_BASE})(?:(?<![%％]){PER})?"
)
_CURRENCY = re.compile(rf"(?<!\w)(?:{CURRENCY})(?![^\W\d])")
_COUNTED = {"h": "hour", "min": "minute", "s": "second"}
_COUNTED |= {word: word for word in ("day", "week", "month", "year", "mile", "acre")}
_BARE_SCALE = re.compile(
    rf"(?<![\d.,])(?<![\d.,] )(?<!per )(?<![^\W_])(?P<scale>{SCALE}\b|['’‘]000s?\b|000s\b)"
)


@dataclass(frozen=True)
class Stated:
    """A unit and scale as a heading or a question gives them."""

    unit: str = ""
    scale: int = 1
    span: tuple[int, int] = (0, 0)


def units_stated(text: str) -> Iterator[Stated]:
    """Those in "(€m)", "in thousand tonnes CO2e" or "$'000". The unit of a quantity is not one."""
    end = 0
    for found in _IN_A_HEADING.finditer(text):
        lead = text[max(0, found.start() - 8) : found.start()]
        rest = text[found.end() : found.end() + 3].lstrip()
        spelled = found["money"] or found["base"]
        apart = re.search(r"(?:^|[(\[,:]|\b[Ii]n) ?$", lead) and rest[:1] in ")],;.?:"
        plain = found[0] != spelled or not _ALSO_WORDS.fullmatch(spelled)
        counted = re.search(r"(?<!\d{3})\d[ -]?$|\d\d[,.]\d{3} ?$|\bper $", lead)
        opens_an_amount = is_money(unit_name(spelled)) and re.match(r"[(.]?\d", rest)
        if (plain or apart) and not counted and not opens_an_amount:
            yield from _bare_scales(text, end, found.start())
            end = found.end()
            scale = scale_of(found["before"] or found["after"] or "")
            yield Stated(written(spelled, found["of"], found["per"]), scale, found.span())
    yield from _bare_scales(text, end, len(text))


@lru_cache(maxsize=20_000)
def unit_stated(text: str) -> Stated:
    """The one that a heading means for its values: the first, unless a later one is bracketed."""
    stated = list(units_stated(text.partition("except")[0]))
    bracketed = [s for s in stated if text.count("(", 0, s.span[0]) > text.count(")", 0, s.span[0])]
    stated = bracketed or stated
    first = next((each for each in stated if each.unit), stated[0] if stated else Stated())
    bare = next((each.scale for each in stated if not each.unit), 1)
    return Stated(first.unit, first.scale if first.scale > 1 else bare, first.span)


def scale_of(spelling: str) -> int:
    word = spelling.strip().lower()
    if re.fullmatch(_MYRIADS, word):
        return 10**8 if "million" in word else 10**4
    if "000" in word:
        return 1000
    return SCALE_WORDS.get(word.removesuffix("s")) or SCALE_LETTERS.get(word, 1)


def written(base: str, substance: str | None = None, per: str | None = None) -> str:
    """The one spelling of a unit, from its parts as they are printed."""
    unit = unit_name(base)
    if substance:
        gas = substance.lower().replace("dioxide", "")
        unit += " CH4" if gas.startswith("ch") else " CO2e" if "e" in gas else " CO2"
    if per:
        inner = _IN_A_HEADING.fullmatch(per)
        scale = scale_of(inner["before"] or inner["after"] or "") if inner else 1
        name = written(inner["money"] or inner["base"], inner["of"]) if inner else per.lower()
        unit += f"/{SCALE_NAMES.get(scale, scale)} {name}" if scale > 1 else f"/{name}"
    return unit


@lru_cache(maxsize=2000)
def unit_name(spelling: str) -> str:
    if spelling in _SIGNS or spelling in CURRENCIES or spelling in _BASES:
        return _SIGNS.get(spelling, spelling)
    for name, base in _BASES.items():
        if re.fullmatch(_SYMBOLS[name], spelling) or re.fullmatch(base.words, spelling, re.I):
            return name
    money = (code for words, code in _MONEY_WORDS.items() if re.fullmatch(words, spelling, re.I))
    return next(money, spelling)


def currencies_in(text: str) -> list[str]:
    return [unit_name(found[0]) for found in _CURRENCY.finditer(text)]


def is_money(unit: str) -> bool:
    return _parts(unit)[0] in CURRENCIES


def kind_of(unit: str) -> str:
    """What it measures, such as "mass", "money" or "share". Empty for no unit."""
    base = _parts(unit)[0]
    return "money" if base in CURRENCIES else _BASES[base].kind if base in _BASES else base


def measure_of(unit: str) -> str:
    """The word that a question would use where the page has only the unit: "torque" for Nm."""
    kind = kind_of(unit)
    return _MEASURES.get(kind, kind if kind in _NAMED_MEASURES else "")


def is_known(unit: str) -> bool:
    return is_money(unit) or _parts(unit)[0] in _BASES


def is_rate(unit: str) -> bool:
    return bool(_parts(unit)[2])


@lru_cache(maxsize=5000)
def factor(unit: str, wanted: str) -> float | None:
    """What turns a value in one unit into the other. None if they cannot be compared."""
    (base, substance, per), (to_base, to_substance, to_per) = _parts(unit), _parts(wanted)
    if substance and to_substance and substance[:3] != to_substance[:3]:
        return None
    above = _base_factor(base, to_base)
    if above is None or per == to_per:
        return above
    (scale, per), (to_scale, to_per) = _unscaled(per), _unscaled(to_per)
    below = factor(per, to_per) if per and to_per else None
    return above / below * to_scale / scale if below else None


def with_substance(unit: str, source: str) -> str:
    """Tonnes that were megatonnes of CO2e are tonnes of CO2e."""
    (base, substance, _), (_, slash, per) = _parts(unit), unit.partition("/")
    return f"{base} {_parts(source)[1] or substance}".strip() + slash + per


def counted(unit: str, digits: str) -> str:
    """The unit as it follows these digits: "1 year", "3 years"."""
    word = _COUNTED.get(unit)
    return word + "s" * (digits != "1") if word else unit


def alike(unit: str, other: str) -> bool:
    """The same unit, though one may leave out whose dollars, what substance or per what."""
    bases = {_parts(unit)[0], _parts(other)[0]}
    if len(bases) == 2:
        return SOME_DOLLAR in bases and bases <= DOLLARS
    return factor(unit, other) == 1 or is_rate(unit) != is_rate(other)


def differ_in_wording(unit: str, other: str) -> bool:
    """Rates of one unit, each per something that is no unit: "t/employee" and "t/headcount"."""
    (above, _, per), (other_above, _, other_per) = unit.partition("/"), other.partition("/")
    in_words = all(each.isalpha() and not is_known(each) for each in (per, other_per))
    return in_words and factor(above, other_above) == 1


def _bare_scales(text: str, start: int, end: int) -> Iterator[Stated]:
    for found in _BARE_SCALE.finditer(text, start, end):
        yield Stated("", scale_of(found["scale"]), found.span())


def _parts(unit: str) -> tuple[str, str, str]:
    above, _, per = unit.partition("/")
    base, _, substance = above.partition(" ")
    return base, substance, "" if per == "year" else per  # reported amounts are a year's anyway


def _unscaled(per: str) -> tuple[int, str]:
    word, _, rest = per.partition(" ")
    scale = int(word) if word.isdecimal() else SCALE_WORDS.get(word)
    return (scale, rest) if scale else (1, per)


def _base_factor(base: str, wanted: str) -> float | None:
    if base == wanted:
        return 1.0
    one, other = _BASES.get(base), _BASES.get(wanted)
    if not (one and other and one.kind == other.kind):
        return None
    return float(f"{_registry().Quantity(1, one.pint).to(other.pint).magnitude:.12g}")


@cache
def _registry() -> "UnitRegistry[Any]":
    from pint import UnitRegistry  # a third of a second, which most questions never need

    return UnitRegistry()
