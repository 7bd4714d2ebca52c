"""Company names: when two are the same, and where a question mentions one."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from string import capwords

from language.glossary import Glossary
from language.text import fold
from language.words import stems_of

_LEGAL = """the inc incorporated corp corporation co company ltd limited plc llc lp ag sa se nv ab
asa spa gmbh oyj kgaa bv pty group holdings holding com"""
LEGAL_WORDS = frozenset(_LEGAL.split())
_WORD = re.compile(r"\w+(?:&\w+)*(?:['’]s\b)?|&")
_POSSESSIVE = re.compile("['’]s$")
_MORE_OF_A_NAME = re.compile(r" [A-Z][a-z]+\b(?! \d\b)")  # which "Scope 1" is not
_SHORT_NAME = re.compile(r"(?<![\w&.-])\$?([A-Z]\w*(?:\.[A-Z]\b)?)(?![\w&-])(['’]s\b)?")
_BEFORE_A_COMPANY = re.compile(r"(?i)\b(?:for|does|did|has) $")
SURE_TICKER = 3  # letters. A shorter one is as likely a unit or a grade.


@dataclass(frozen=True, order=True)
class ShortName:
    word: str  # case-folded, as the company is
    company: str
    is_ticker: bool


@dataclass(frozen=True)
class Named:
    company: str
    span: tuple[int, int]
    capitalised: bool  # "Target" may be the company and "target" a goal


@lru_cache(maxsize=20_000)
def name_words(company: str) -> tuple[str, ...]:
    """Folded, and without its legal form."""
    words = [w for w in _WORD.findall(fold(company).replace(".", "")) if w not in LEGAL_WORDS]
    return tuple("&" if word == "and" else _POSSESSIVE.sub("", word) for word in words)


def short_name(company: str) -> str:
    """As people say it: "Netflix" for "Netflix, Inc."."""
    words = company.split()
    while words[1:] and (
        fold(words[-1]).replace(".", "").strip(",") in LEGAL_WORDS or words[-1] == "&"
    ):
        words.pop()
    return " ".join(words).rstrip(",")


def same_company(one: str, other: str) -> bool:
    return bool(name_words(one)) and "".join(name_words(one)) == "".join(name_words(other))


def openings(question: str) -> tuple[set[str], set[str]]:
    """The first two signs, and the initials, of any name that the question could be giving."""
    words = _WORD.findall(question)
    initials = {fold(word[0]) for word in words if _may_abbreviate(word)}
    return {fold(word)[:2] for word in words} | {"th"}, initials  # "The Lark Co"


def possible_short_names(question: str) -> set[str]:
    return {found[1].casefold() for found in _SHORT_NAME.finditer(question)}


def in_full(
    question: str, known: Collection[ShortName], others: Iterable[str], glossary: Glossary
) -> str:
    """Each short name gives way to its company's, unless it is a part of a name already."""
    named = companies_named(question, {*others, *(each.company for each in known)})

    def full(found: re.Match[str]) -> str:
        word = found[1]
        meant = sorted(each for each in known if each.word == word.casefold())
        in_a_name = any(n.span[0] <= found.start(1) < n.span[1] for n in named)
        if in_a_name or not meant or (meant[0].is_ticker and not _is_a_ticker(found, glossary)):
            return found[0]
        return capwords(short_name(meant[0].company).removeprefix("the ")) + (found[2] or "")

    return _SHORT_NAME.sub(full, question)


def _is_a_ticker(found: re.Match[str], glossary: Glossary) -> bool:
    """ "PM" may be particulate matter, and "ALL" a word, but not where a company would stand."""
    word, question = found[1], found.string
    if not (word.isupper() or _may_abbreviate(word)):
        return False
    if found[2] or found[0].startswith("$"):
        return True
    if question.isupper() or any(glossary.known(stems_of(word))):
        return False
    return len(word) >= SURE_TICKER or bool(_BEFORE_A_COMPANY.search(question, 0, found.start()))


def companies_named(question: str, companies: Iterable[str]) -> list[Named]:
    """In the question's order. A name may be given in full, by its first words, or abbreviated."""
    words = list(_WORD.finditer(re.sub(r"(?<=\w)\.(?=\w)", "_", question)))
    bare = [_POSSESSIVE.sub("", word[0]).replace("_", "") for word in words]
    folded = [fold(word) for word in bare]
    runs_on = [
        bool(_MORE_OF_A_NAME.match(question, w.end())) and not _POSSESSIVE.search(w[0])
        for w in words
    ]
    mentions = {
        company: found
        for company in companies
        if (found := _mention(name_words(company), bare, folded, runs_on))
    }
    # "American Express" names one company, though "American" opens the names of others.
    longest: dict[int, int] = {}
    for at in mentions.values():
        longest[at.start] = max(at.stop, longest.get(at.start, 0))
    named = [
        Named(company, (words[at[0]].start(), words[at[-1]].end()), not bare[at[0]].islower())
        for company, at in mentions.items()
        if at.stop == longest[at.start]
    ]
    return sorted(named, key=lambda each: (each.span, each.company))


def _mention(
    name: tuple[str, ...], bare: list[str], folded: list[str], runs_on: list[bool]
) -> range | None:
    """The words that give the name in full, by its opening words, or abbreviated."""
    for at, word in enumerate(folded if name else ()):
        if word == name[0]:
            length = 1
            while length < len(name) and folded[at + length : at + length + 1] in (
                [name[length]],
                ["and" if name[length] == "&" else name[length]],
            ):
                length += 1
            # One capitalised word that opens a sentence, or a longer name, may be any word.
            stands_alone = not (bare[at].islower() or runs_on[at])
            if length == len(name) or length > 1 or stands_alone:
                return range(at, at + length)
        elif word[0] == name[0][0] and _abbreviates(bare[at], word, name):
            return range(at, at + 1)
        elif not bare[at].islower() and (length := _respaced(name, folded[at : at + 3])):
            return range(at, at + length)
    return None


def _respaced(name: tuple[str, ...], words: list[str]) -> int:
    """How many of the words give it with other spaces, as "JP Morgan" and "Footlocker" do."""
    spellings = (name[0], "".join(name[:2]), "".join(name))
    return next((n for n in range(len(words), 0, -1) if "".join(words[:n]) in spellings), 0)


def _may_abbreviate(word: str) -> bool:
    return sum(sign.isupper() for sign in word) >= 2


def _abbreviates(bare: str, folded: str, name: tuple[str, ...]) -> bool:
    """Such as "AMEX", "J&J" or "BestBuy": the start of each word, run together."""
    if len(name) < 2 or not _may_abbreviate(bare):
        return False

    def fits(rest: str, words: tuple[str, ...]) -> bool:
        if not words:
            return not rest
        word = words[0]
        starts = ["&", "n", ""] if word == "&" else [word[:n] for n in range(1, len(word) + 1)]
        return any(rest.startswith(s) and fits(rest[len(s) :], words[1:]) for s in starts)

    return fits(folded, name)
