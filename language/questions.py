"""What a question says about the form of its answer."""

import re
from typing import Literal

from language.standing import CHANGE, FALL, LESS, MORE, RISE
from language.text import clean

Opening = Literal["who", "when", "why", "how", "which", "how_many", "how_much", "whether", "what"]

_CLAUSE_END = re.compile(r"(?<=[?;])|(?<=[a-z\d)\]]{2}\.) (?=[A-Z])")
_ON_FORM = re.compile(
    r"^ ?if\b|\b(?:answers?|format|round(?:ed)?|decimals?|for example|e\.g\.|explain|respon[ds])",
    re.IGNORECASE,
)
_AUXILIARY = "is|are|was|were|do|does|did|has|have|had|will|can|could|would|should|true or false"
_OPENINGS: dict[Opening, str] = {
    "whether": rf"(?:^|, )(?:{_AUXILIARY})\b(?! you\b)|whether\b",
    "when": r"^years? |(?:rank|order|find|name) the years?\b|"
    + (
        r"when\b|(?:what|which) (?:of the\w* )?(?:\w+ ){0,2}(?:years?|fy|periods?|quarter|date)\b"
        r"|(?:base(?:line)?|target) years?"
    ),
    "who": r"who(?:m|se)?\b|(?:what|which) (?:compan|firm|organi|bod)",
    "why": r"why\b|what (?:\w+ly )?(?:caused|drove|led|\w* ?(?:reason|factor|driver))|reasons?\b",
    "how_many": r"how many|number of",
    "how_much": r"how (?:much|big|large|high|far|long)",
    "how": r"how\b",
    "which": r"which\b|where\b",
}
_OPENING = re.compile(
    "|".join(rf"(?P<{name}>(?<!\w){words})" for name, words in _OPENINGS.items()), re.IGNORECASE
)
_A_WAY = "|".join(each.pattern for each in (MORE, LESS, RISE, FALL))
EITHER_WAY = re.compile(rf"(?i)({_A_WAY}) or (?:go |an? )?({_A_WAY})")
_A_CHOICE = re.compile(rf"(?i) or (?!not\b|\d|{MORE.pattern}|{LESS.pattern})")
_WHETHER_ANY = re.compile(r"(?i)\b(?:any|there|true or false|yes\W* or)\b")
SUFFICES = re.compile(r"(?i)(?:^did .{1,200} )(cover)\b|\b(?:enough|sufficient) to\b")
OPENINGS: tuple[Opening, ...] = (*_OPENINGS, "what")
A_SHARE = re.compile(
    r"(?i)%|\b(?:percent\w*|per cent|share(?! price| count| capital)|proportion|fraction|portion"
    r"|rate|margin|ratio)\b"
)
IN_POINTS = re.compile(r"(?i)\b(?:(?:percent\w*|basis)[ -]points?|pp|bps)\b")
IN_THE_PAST = re.compile(r"(?i)\b(?:was|were|did|had|actual\w*|reported)\b")
A_PRICE = re.compile(
    r"(?i)\bhow much (?:did|does|do|will|would|has|have) .{1,200}\b(?:cost|spen[dt]|pay|paid)\b"
)
WITHIN_A_YEAR = re.compile(r"(?i)\bdid\b.{1,200}\b(?:in|during) (?:fiscal |fy ?)?\d\d")
LEAVES_OUT = re.compile(r"(?i)\b(?:net|after|less|without|ex|excl\w*|other than|not|non)\b")
DENIED = re.compile(r"(?i)\b(?:no|not) (?:(?:yet|been|be) )?(?!of\b|longer\b)([a-z]+)")
A_RATE = re.compile(r"(?i)\b(?:per (?!cent)|intensit|specific|eps\b)|/")
A_CAUSE = re.compile(
    r"(?i)\b(?:due to|driven by|because|result(?:ed|ing)? (?:of|from)|attribut\w+ to|reflect\w+"
    r"|owing to)"
)
A_DENIAL = re.compile(
    r"(?i)\b(?:not|no|never|neither|nor|cannot|yet to|prohibit\w*|forbid\w*|bans?"
    r"|(?<!net.)zero(?![ -](?:emi|carbon|waste)))\b|n['’]t\b"
)
A_DEFINITION = re.compile(
    r"(?i)\b(?:defined? as|means|refers? to|represents?|consists? of|compris\w+|includes?"
    r"|calculated|stands for|is an?)\b"
)
WHAT_IS = re.compile(r"(?i)what (?:is|are) (?:an? )?(?!the |our |its )(?P<term>[^\d?'’]{2,40})\??")
DEFINED = re.compile(r"(?i)\b(?:defined? as|means|refers? to|stands for|calculated as)\b")
POINTS_BACK = re.compile(
    r"(?:This|These|That|It|They|The (?:\w+ )?(?:increase|decrease|decline|reduction|change|growth"
    r"|improvement|agreement)s?(?! in))\b"
)
OF_GASES = re.compile(r"(?i)emi[st]|ghg|gas|carbon|co[2₂]|scope|footprint|offset|abat|\bs[123]\b")
A_RANKING = re.compile(r"(?i)\b(?:rank|ranked|ranking|order|sort|sorted|arrange)\b")
OF_VALUES = re.compile(
    r"(?i)\b(?:values?|amounts?|figures?|levels?|volumes?)\b"
    r"|^what (?:is|was|are|were) (?!.*\b(?:category|source|segment|region|line|item|component"
    r"|franchise|brand|division|country|contributor))"
    r"|^(?:state|give|peak|max\w*|min\w*)\b"
)
_END = r"(?:the )?(?:[a-z]+est|most|least|low|high)"
ORDER = re.compile(
    rf"(?i)\b(?:(?P<up>ascending|increasing order|(?:lowest|smallest|least) (?:to {_END}|first)"
    r"|from (?:the )?(?:lowest|smallest))"
    rf"|descending|decreasing order|(?:highest|largest|biggest|most) (?:to {_END}|first)"
    r"|from (?:the )?(?:highest|largest))\b"
)
OPERATION_WORDS = {
    name: re.compile(rf"(?i)\b(?:{words})\b")
    for name, words in {
        "rank": r"(?:high|low|larg|small|bigg|great|few|fast|slow)est|(?<!at )(?:most|least)"
        r"|best|worst|peak\w*|max\w*|min|minimum",
        "compare": r"than|exceed\w*",
        "sum": r"combin\w+|together|sum\w*|plus|cumulative",
        "mean": r"averag\w+|mean(?= \w)|avg",
        "difference": rf"minus|gap|{CHANGE.pattern}",
        "share": r"percent\w*|proportion|fraction|share of",
        "ratio": "ratio|times|multiple|per",
    }.items()
}


def without_instructions(question: str) -> str:
    """A later clause on the form of the answer, such as "Round to two decimals", names nothing."""
    first, *later = _CLAUSE_END.split(clean(question))
    return " ".join([first, *(s for s in later if "?" in s or not _ON_FORM.search(s))]).strip()


def opening_of(question: str) -> Opening:
    found = _OPENING.search(question)
    opening: Opening = next((name for name in _OPENINGS if found and found[name]), "what")
    # "Is it market-based or location-based?" is not answered by a yes.
    is_a_choice = _A_CHOICE.search(question) and not _WHETHER_ANY.search(question)
    if opening == "whether" and is_a_choice and not EITHER_WAY.search(question):
        return "which"
    return opening
