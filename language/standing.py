"""Words that say what sort of value is meant: an aim, a change, or one on a narrower basis."""

import re
from collections.abc import Collection


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.IGNORECASE)


AIM = _any_of(
    r"target\w*|goals?|aim\w*|ambitions?|objectives?|commit\w* to|commitment|pledge\w*"
    r"|aspir\w+|striv\w+|ziel\w*"
)
TARGET = _any_of(r"(?<!the )(?<!based )(?:targets?|goals?|ambitions?|objectives?|ziel\w*)")
ACHIEVED = _any_of(r"achieved|reached|met|exceeded|surpassed|delivered|represented|was|were")
OUTLOOK = _any_of(r"forecast\w*|guidance|outlook|projections?|budget\w*")
FORECAST = _any_of(
    rf"{OUTLOOK.pattern}|projected|expects?|expected to|anticipat\w+"
    r"|plan(?:s|ned|ning)? to|planned|intend\w*|will|would|could|may(?! \d)"
)
BASELINE = _any_of(r"base ?lines?|base[ -]years?")
RESTATED = _any_of(r"re-?stated|revised|recast|re-?calculated|as adjusted")
FIRST_REPORTED = _any_of(r"(?:previously|originally|first|initially) (?:reported|stated|published)")
RISE = _any_of(
    r"increas\w+|r[io]se[ns]?|rising|gr[eo]w\w*"
    r"|(?<!ma[dk]e )(?<!makes )(?<!set )(?<!add )(?<!adding )up|gain\w*|climb\w*|jump\w*"
    r"|expand\w*"
)
FALL = _any_of(
    r"decreas\w+|f[ae]ll\w*|declin\w+|drop\w*|(?<!broken )(?<!break )down|reduc\w+|cuts?"
    r"|shr[aiu]nk\w*|lowered|savings?"
)
MOVEMENT = _any_of(
    r"chang\w+|variance|variation|var|movement|yoy|y/y|year[ -]o(?:n|ver)[ -]year|delta|Δ"
    rf"|improv\w+|{RISE.pattern}|{FALL.pattern}"
)
CHANGE = _any_of(rf"{MOVEMENT.pattern}|vs|versus|compared?|difference")
CHANGE_HEADING = re.compile(
    r"\b(?:changes?|chg|variance|variation|var|movement|yoy|y/y|vs|versus|delta|Δ|improv\w+"
    r"|compared?|difference|growth|increase|decrease|reduction)\b|^[+±]\W*$",
    re.IGNORECASE,
)
CHANGE_ROW = re.compile(
    rf"(?i)[\W%]*(?:percent(?:age)? |net )?(?:{CHANGE_HEADING.pattern})"
    r"(?:\W*(?:%|yoy|vs\.?))?\W*"
)
MOVEMENTS = re.compile(  # a cash flow statement's heading over rows that are named as balances
    r"(?i)\W*(?:net )?(?:changes?|movements?|(?:in|de)creases?\W+(?:in|de)creases?)\W+in "
    r".*\b(?:assets|liabilities|working capital)"
)
SETS_APART = re.compile(
    "|".join(
        each.pattern for each in (AIM, OUTLOOK, BASELINE, RESTATED, FIRST_REPORTED, CHANGE_HEADING)
    )
    + "|%",
    re.IGNORECASE,
)
MORE = _any_of(
    r"more|most|high(?:er|est)|greate(?:r|st)|large(?:r|st)|bigge(?:r|st)|max\w*|top|peak\w*|above"
    r"|exceed\w*|surpass\w*|over|at least|fast(?:er|est)|lead(?:s|ing)?|out\w{3,}|stronge\w+"
)
LESS = _any_of(
    r"less|(?<!at )least|low(?:er|est)|small(?:er|est)|few(?:er|est)|min(?:imum)?|bottom\w*|below"
    r"|under|slow(?:er|est)|trough|weake\w+"
)
OUTGOING = _any_of(
    r"expenses?|costs?|paid|payments?|expenditures?|capex|(?:re)?purchases?|repayments?|additions"
    r"|acquisitions?|buybacks?|spen[dt]\w*|dividends?|distributions?|depreciation|amorti[sz]ation"
)
TO_DATE = _any_of(r"^as (?:of|at) [^.]{4,60}? ha(?:s|ve|d) \w+ed|since inception|so far")
LEFT_OUT = re.compile(
    r"(?i)\b(?:net of|exclu\w+(?: of)?|other than) (?:amounts? )?(?P<what>[^,;()]{1,60})"
)
_RIVAL_BASES = ({"market-based", "location-based"}, {"basic", "diluted"})
_BASIS = _any_of(
    r"(?:market|location)[ -]based|equity (?:basis|share)|(?:operational|financial) control"
    r"|like[ -]for[ -]like|non-gaap|pro forma|adjusted|underlying|organic|constant currency"
    r"|(?:dis)?continu(?:ing|ed) operations|(?:excluding|excl\.|ex-) ?\w+|basic|diluted"
)
_OF_SHARES = _any_of(r"shares?|eps|earnings|income|loss|diluted")
_NOT_ON_A_BASIS = re.compile(
    rf"(?i)\b(?:not|rather than|without) (?:on )?(?:an? |the )?{_BASIS.pattern}(?: basis"
    r"| adjustments?)?"
)


def bases_ruled_out(text: str) -> dict[str, tuple[int, int]]:
    """As by "not like-for-like", each with its span."""
    return {basis_in(found[0])[0]: found.span() for found in _NOT_ON_A_BASIS.finditer(text)}


def basis_in(text: str) -> tuple[str, ...]:
    found = (words.lower().replace(" based", "-based") for words in _BASIS.findall(text))
    is_of_shares = _OF_SHARES.search(text)
    return tuple(each for each in dict.fromkeys(found) if each != "basic" or is_of_shares)


def contradict(asked: Collection[str], given: Collection[str]) -> bool:
    """Each has one of two bases that exclude each other, and not the same one."""
    sides = ((pair.intersection(asked), pair.intersection(given)) for pair in _RIVAL_BASES)
    return any(len(ours) == len(theirs) == 1 and ours != theirs for ours, theirs in sides)
