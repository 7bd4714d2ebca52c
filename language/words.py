"""The words that name a measure. Stricter than search terms: "non-fuel" is not "fuel"."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from language.text import STOP_WORDS, UNSPACED, fold, stem

_OTHER_LANGUAGES = """wie hoch viel viele war waren ist sind wurde wurden der das den dem des ein
eine im und von für mit bei zum zur welche welcher jahr gab es quel quelle quels quelles combien
est était étaient le la les du de en et pour dans année cuál cuáles cuánto cuánta cuántos fue
fueron el los las del y para año qual quale quanto quanti il di della nel è stato hoe hoeveel het
van 多少 是多 什么"""
_ASKING = "how many much please tell give show find there just currently respectively respective"
FUNCTION_WORDS = (STOP_WORDS - {"before", "after"}) | set(fold(_OTHER_LANGUAGES).split())
FUNCTION_WORDS |= set(_ASKING.split())
_NEGATIONS = frozenset(["non", "ex", "excl", "excluding", "without", "exclusive"])
# "Outside Europe" negates. "Outside diameter" and "the temperature outside at noon" do not.
_OUTSIDE = re.compile(
    r"(?i)outside\s+(?!diam|radi|width|height|length|depth|dimension|temp|humid"
    r"|(?:dia|air|in|at|on|for|during|is|was|and|or)\b)[a-z]"
)
# These number things, and their number is part of the name: "Scope 1 and 2", "Level 3".
_NUMBERING = {"scopes": "scope", "s": "scope", "cat": "category", "categories": "category"}
_NUMBERED = (
    r"(?:scopes?|cat(?:egory|egories)?|tiers?|levels?|phases?|stages?|class|type|grade|article)"
)
_SMALL = r"\d\d?\b(?![.,]\d\d|\.\d|%)"
NUMBER_LIST = (
    rf"(?P<numbered>{_NUMBERED}\.?[ -]?|s(?=[123]\b))"
    rf"(?P<numbers>{_SMALL}(?:(?: ?[,&+/–-] ?|,? (?:and|or|to|&|plus) ){_SMALL}){{0,14}})"
)
_ROMAN = {"I": 1, "II": 2, "III": 3, "IV": 4, "V": 5}
_LETTER = rf"[^\W_{UNSPACED}]"
_WORD = re.compile(
    rf"(?i)(?<!{_LETTER}){NUMBER_LIST}|(?P<unspaced>[{UNSPACED}]+)"
    rf"|(?<!{_LETTER})(?P<ranked>{_NUMBERED}) (?P<roman>(?-i:{'|'.join(_ROMAN)}))\b"
    rf"|(?P<code>(?-i:[A-Z]{{1,6}})(?:-[A-Z\d]+){{0,3}}-\d{{2,}}(?:-[A-Z\d]+){{0,3}}\b)"
    rf"|(?P<initials>(?:[a-z]\.){{2,6}})|\d+(?:[.,]\d+)+|{_LETTER}+(?:&{_LETTER}\b)?(?:['’]s\b)?|%"
)
_A_NUMBERED_STEM = re.compile(rf"{_NUMBERED}\d+")
# Where the stemmer joins words that reports keep apart, or parts those that they do not.
_OWN_STEMS = {"%": "percentag", "percent": "percentag", "production": "produc"}
_OWN_STEMS |= {"associated": "associated", "employer": "employer", "employers": "employer"}
_PAIRS = """market/locat upstream/downstream direct/indirect basic/dilut gross/net women/men
femal/male short/long begin/end domest/intern asset/liabil minimum/maximum min/max high/low
front/rear left/right start/stop inlet/outlet input/output day/night import/export"""
_OPPOSITES = {a: b for pair in _PAIRS.split() for a, b in permutations(pair.split("/"))}
_AN_ACRONYM = re.compile(r"[A-Z]{3,5}|[A-Z]{1,3}&[A-Z]")
_BRITISH = re.compile(r"(?<=\w{4})is(?=ation|e[ds]?$|ing$)")


class Word(NamedTuple):
    stem: str
    text: str
    span: tuple[int, int]


def words_of(text: str) -> list[Word]:
    words: list[Word] = []
    negation: re.Match[str] | None = None
    for found in _WORD.finditer(text):
        folded = _folded(found[0])
        if folded in _NEGATIONS or _OUTSIDE.match(text, found.start()):
            negation = found
        elif found["numbers"] or found["unspaced"]:
            words += _numbered(found) if found["numbers"] else _pairs(found)
            negation = None
        elif found["roman"]:
            root = f"{_family(found['ranked'])}{_ROMAN[found['roman']]}"
            words.append(Word(root, found[0], found.span()))
            negation = None
        elif found[0] == "US" or _is_a_letter_name(found) or folded not in FUNCTION_WORDS:
            start = (negation or found).start()
            root = _root(folded)
            words.append(
                Word("non" * bool(negation) + root, text[start : found.end()], (start, found.end()))
            )
            negation = None
    return words


@lru_cache(maxsize=50_000)
def stems_of(text: str) -> tuple[str, ...]:
    return tuple(word.stem for word in words_of(text))


def numbered_in(stems: Iterable[str]) -> set[str]:
    """Those such as "scope1"."""
    return {stem for stem in stems if stem[-1].isdigit() and _A_NUMBERED_STEM.fullmatch(stem)}


def acronym(word: Word) -> str:
    """Its letters, if it is one such as "EHS" or "D&A"."""
    return word.text.replace("&", "").lower() if _AN_ACRONYM.fullmatch(word.text) else ""


def has_opposite(stem: str) -> bool:
    return stem in _OPPOSITES


def opposite(stem: str) -> str:
    return stem[3:] if stem.startswith("non") else _OPPOSITES.get(stem) or f"non{stem}"


@lru_cache(maxsize=50_000)
def _folded(word: str) -> str:
    return re.sub("['’]s$", "", fold(word))


@lru_cache(maxsize=50_000)
def _root(word: str) -> str:
    bare = re.sub(r"[-,]|\.(?!\d)", "", word)
    return _OWN_STEMS.get(bare) or stem(_BRITISH.sub("iz", bare))


def _is_a_letter_name(found: re.Match[str]) -> bool:
    """The "A" of "Plant A"."""
    return found[0] == "A" and found.string[: found.start()][-2:-1].isalpha()


def _family(numbering: str) -> str:
    name = numbering.lower().strip(" .-")
    return _NUMBERING.get(name, name.removesuffix("s") if name != "class" else name)


def _numbered(found: re.Match[str]) -> list[Word]:
    name = _family(found["numbered"])
    words: list[Word] = []
    last = 0
    for item in re.finditer(r"(?P<through>[–-]|to)? ?(?P<number>\d+)", found["numbers"]):
        number = int(item["number"])
        start, end = (found.start("numbers") + edge for edge in item.span("number"))
        span = (start if words else found.start(), end)
        numbers = range(last + 1, number + 1) if item["through"] else [number]
        words += [Word(f"{name}{each}", f"{name.title()} {each}", span) for each in numbers]
        last = number
    return words


def _pairs(found: re.Match[str]) -> list[Word]:
    starts = range(found.start(), max(found.start() + 1, found.end() - 1))
    pairs = ((found.string[at : at + 2], at) for at in starts)
    return [Word(pair, pair, (at, at + 2)) for pair, at in pairs if pair not in FUNCTION_WORDS]
