"""A question as constraints, or nothing if it asks for more than a look-up."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from generation.lookup import vocabulary
from generation.lookup.terms import (
    DAY,
    FILLER,
    NUMBER_WORDS,
    PERCENT,
    Terms,
    days_in,
    months_in,
    names_in,
    stem,
    terms_of,
    word_set,
    years_in,
)
from language.units import SCALE_WORDS, UNIT, unit_name

Wanted = Literal["percent", "count", "amount", "year", "name", "anything"]

_HOW_TO_WRITE = re.compile(
    r"(?:please )?(?:answer|write|round|give|return|format|respond|express|directly|provide|state"
    r"|base your|(?:assume|imagine) (?:that )?you are|the answer|your answer|e\.g)\b",
    re.IGNORECASE,
)
_WHERE_TO_LOOK = re.compile(
    r"(?:According to|Based on|Basing|Using|Considering|Relying on|By (?:using|drawing|relying))"
    r"(?: [a-z&]+| P&L)+, |(?:Please )?Answer the following question[^:?]*: "
)
_NEEDS_REASONING = re.compile(
    r"^(?:is|are|was|were|do|does|did|has|have|had|should|will|would|if)\b"
    r"|\b(?:why|explain|describe|summari[sz]e|calculate|compute|altogether|in all|sum of|rank"
    r"|trend|drove|list|enumerate|whether|how many times|colou?rs?|appears?)\b"
    r"|\b(?:many|much) (?:more|less|fewer|\w+er than)\b"
    r"|\bhow many (?:\S+ ){0,3}?(?:figures|tables|charts|pages|pictures|images|photos|plots|steps"
    r"|sections|logos|icons|diagrams|words|examples|types|kinds)\b"
    r"|\b(?:which|who)\b.*\bor\b|\band (?:what|how|which|who|when)\b",
    re.IGNORECASE,
)
_COMPARES = re.compile(
    r"(?:\w+ )?\b(?:[Cc]ompare[ds]?|comparison|versus|vs|difference|gap|combined|highest|lowest"
    r"|largest|smallest|biggest|greatest|(?:the|is|was) (?:most|least|best|worst))\b(?: \w+)?"
)
_PERCENT = re.compile(
    r"%|\bper ?cent(?:age)?s?\b|\b(?:proportion|fraction|portion)\b"
    r"|(?<!per )\bshare (?=of\b)|(?<=what )share\b|(?<=market )share\b",
    re.IGNORECASE,
)
_SCALE = rf"(?:{'|'.join(SCALE_WORDS)})s?"
_MONEY = r"(?i:usd|us dollars|dollars|eur|euros|gbp|krw|jpy|yen)|US\$|[$€£]"
_IN_UNITS = re.compile(
    rf"(?:\b[Ii]n|(?<=[Hh]ow many)|\() ?(?:{_SCALE} (?:of )?)?"
    rf"(?:(?P<unit>{UNIT}|{_MONEY})(?: {_SCALE})?|{_SCALE})(?: of CO[2₂]\w*)?(?![\w'’&-])"
)
_PAGE = re.compile(r"\b(?:on|in|at|from) (?:the )?(?:page|slide|p\.) ?(\w+)", re.IGNORECASE)
_HOW = {
    "long": "duration",
    "often": "duration",
    "far": "distance",
    "hot": "temperature",
    "fast": "speed",
    "tight": "torque",
}
_ASKS_FOR_A_NAME = re.compile(
    rf"(?i)^(?:\w+ )?(?:who|whom|whose|where|which(?! (?:{'|'.join(vocabulary.DIMENSIONS)})))\b"
    r"|\bmade (?:of|from)\b|\bthe name of\b|^how (?:do|does|to|can|is|are)\b"
)
_ASKS_FOR_A_DESCRIPTION = re.compile(
    r"(?i)^what (?:(?:will )?happens?|if|(?:kind|type|sort)s? of|does .* (?:mean|do|indicate)\W*$)"
)
_DESCRIBING = word_set("kind type sort mean indicate function description definition explanation")
_PRONOUN = re.compile(r"^(?:\w+ )?(who|where|which|what(?= (?:do|happen|will happen|if\b)))")
_CLASS = r"(?:part|model|error|code|item|product|component|fitting|bolt|screw)s?"
# "error code E01", "an M8 bolt"
_CLASS_OF_CODE = re.compile(rf"((?:{_CLASS} )*)\b(?!FY)[A-Z]+-?\d[\w-]*( {_CLASS}\b)?")
_WHEN_DUE = re.compile(r"(?i)^when (?=must|should|(?:does|do|is|are)\b.*\b(?:needs?|due)\b)")
# They say that a time passes, which the unit says too.
_PASSING = word_set("after before between every until run operating due last")


@dataclass(frozen=True)
class Constraints:
    terms: Terms  # all that the question says, bar years, units and grammar
    names: Terms  # those of them that it writes with a capital
    years: frozenset[int]
    days: Terms
    wanted: Wanted
    unit: str = ""
    page: int | None = None
    acronyms: Terms = frozenset()
    counted: Terms = frozenset()  # what "how many" asks about
    opinion: bool = False  # surveys answer "how many think" with a share
    each_year: bool = False  # "in 2022 and 2023" asks for two values; "from 2022 to 2023" for one
    implied: Terms = frozenset()  # those of its terms that the evidence may have or lack
    pronoun: str = ""  # "who", "where", "which" or "what", where a sentence may be the answer
    months: Terms = frozenset()  # named with no day

    @property
    def ratio(self) -> bool:
        return bool(self.terms & word_set("ratio cagr")) or word_set("tax rate") <= self.terms

    @property
    def required(self) -> Terms:
        return self.terms - FILLER - self.implied


def respelled(question: str, text: str) -> str:
    """Long words that the text lacks, mended where it has one that is a keystroke away.

    After a name, only the words that the text has after that name count: "Dale country" is a slip
    for "Dale County", wherever else the text says "country".
    """
    text = text.casefold()

    def mended(word: re.Match[str]) -> str:
        typed = word[0].casefold()
        name = re.search(r"(?<= )[A-Z][a-z]+ $", question[: word.start()])
        start = rf"\b({typed[:3]}[a-z]{{3,}})"
        alike = re.findall(name[0].casefold() + start, text) if name else []
        alike = sorted(set(alike or re.findall(start, text)))
        if stem(typed) in FILLER | set(map(stem, alike)):
            return word[0]
        return next(iter(get_close_matches(typed, alike, 1, 0.9)), word[0])

    def hyphenated(code: re.Match[str]) -> str:
        joined = code[0].replace(" ", "-")
        return joined if joined.casefold() in text else code[0]

    spelled = re.sub(r"[A-Za-z]{7,}", mended, question)
    return re.sub(r"\b[A-Z]{2,} \d+(?: [A-Z]\b)?", hyphenated, spelled)


def read_question(question: str, evidence: str = "") -> Constraints | None:
    """A comparison that the evidence prints in the same words is a label, and is looked up."""
    text = _proper(question)
    page = _PAGE.search(text)
    if (
        text.count("?") > 1
        or any(_NEEDS_REASONING.search(clause) for clause in (text, text.rpartition(", ")[2]))
        or any(cue.casefold() not in evidence.casefold() for cue in _COMPARES.findall(text))
        or (page and not _page_number(page[1]))
    ):
        return None
    constraints = _constraints(text, question)
    return constraints if constraints.required - {PERCENT} else None


def _constraints(text: str, question: str) -> Constraints:
    """`text` is the question proper. The unit may be asked for in the rest."""
    wanted, page = _wanted(text), _PAGE.search(text)
    units = [found["unit"] for found in _IN_UNITS.finditer(f"{text} {question}") if found["unit"]]
    unit = unit_name(units[0].replace("US ", "")) if units else ""
    bare = _PAGE.sub(" ", _IN_UNITS.sub(" ", text))
    bare = re.sub(rf"(?i)\bhow ({'|'.join(_HOW)})\b", lambda how: _HOW[how[1].lower()], bare)
    if wanted == "percent":
        bare = _PERCENT.sub(" ", bare)
    terms = terms_of(bare) | ({PERCENT} if wanted == "percent" else set())
    implied = _implied(text, terms, unit) | (terms_of(*units) - terms)
    counted = re.search(r"(?i)\b(?:how many|number of) ((?:[\w-]+ ?){1,3})", bare)
    return Constraints(
        terms | implied,
        names_in(bare),
        frozenset(years_in(text)),
        days_in(text),
        wanted,
        unit,
        _page_number(page[1]) if page else None,
        frozenset(word.lower() for word in re.findall(r"\b([A-Z]{3,5})s?\b", bare)),
        terms_of(counted[1]) if counted and not units else frozenset(),
        bool(re.search(r"(?i)\b(?:say|said|believe|think|feel|agree|approve|support)", text)),
        not re.search(r"(?i)\b(?:between|from|total)\b|\d ?(?:-|–|to) ?\w*\d", text),
        implied,
        "".join(_PRONOUN.findall(text.lower())),
        months_in(DAY.sub("", text)),
    )


def _proper(question: str) -> str:
    """The question without its manners, and without what it says of how to answer."""
    parts = re.split(r"(?<=\?)\s*|(?<=[a-z\d]{2}\.)\s+(?=[A-Z])", question)
    parts = [_WHERE_TO_LOOK.sub("", part).strip() for part in parts if re.search(r"\w", part)]
    kept = [part for part in parts if "?" in part or not _HOW_TO_WRITE.match(part)]
    text = " ".join(" ".join(kept or parts[:1]).split())
    text = re.sub(r"(?i)^(?:can|could|would|do) you (?:please )?(?:know|tell me|find) ", "", text)
    text = _WHEN_DUE.sub("How often ", re.sub(r"(?:operating|running) (?=hours)", "", text))
    return re.sub(r"(?i) (?:(?:do|should) (?:I|we|you) use|(?:this|last) year)\b", "", text)


def _implied(text: str, terms: Terms, unit: str) -> Terms:
    implied: Terms = frozenset()
    if stem("duration") in terms or unit in vocabulary.DIMENSIONS["duration"].split():
        implied |= _PASSING
    if re.search(r"(?i)^how (?:many|much)\b.*\bcan\b", text):
        implied |= word_set("maximum")
    for before, after in _CLASS_OF_CODE.findall(text):
        implied |= terms_of(before, after)
    if _ASKS_FOR_A_DESCRIPTION.search(text):
        implied |= _DESCRIBING
    return implied


def _wanted(text: str) -> Wanted:
    if re.search(r"(?i)^(?:by )?when\b|\b(?:what|which) year\b", text):
        return "year"
    if _PERCENT.search(re.sub(r"\d ?%", "", text)):
        return "percent"
    if re.search(r"(?i)\bhow many\b|\bthe (?:total )?number of\b", text):
        return "count"
    if re.search(rf"(?i)\bhow (?:much|{'|'.join(_HOW)})\b|\bamount\b", text):
        return "amount"
    in_words = _ASKS_FOR_A_NAME.search(text.rpartition(", ")[2])
    return "name" if in_words or _ASKS_FOR_A_DESCRIPTION.search(text) else "anything"


def _page_number(word: str) -> int | None:
    if word.isdecimal():
        return int(word)
    return NUMBER_WORDS.index(word) if word in NUMBER_WORDS else None
