"""Words that exclude each other. An embedder takes them for near synonyms."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import permutations, product

from language.standing import FALL, RISE
from language.words import opposite, stems_of, words_of

_NEGATING = ("un", "non", "in", "im", "il", "ir", "dis", "de", "ab", "anti")
_TURNING = "in/out in/ex im/ex in/de up/down on/off over/under pre/post inter/intra micro/macro"
_PREFIXES = [*(("", each) for each in _NEGATING), *(each.split("/") for each in _TURNING.split())]
SHORTEST_ROOT = 3
# What reports and manuals set against each other and WordNet does not. Commas join synonyms.
_CONTRASTS = """inner,inside,internal,interior,indoor/outer,outside,external,exterior,outdoor
upper,top,higher,highest,max,maximum,peak/lower,bottom,lowest,min,minimum largest/smallest
longest/shortest first,initial,opening,starting/last,final,closing,ending before,pre/after,post
peak/average/median hot,heating/cold,cooling intake,inlet,suction/exhaust,outlet,discharge
supply/return read/write send,transmit/receive AC/DC static/dynamic length/width/height/depth
radial/axial series/parallel new/used full/part permanent/temporary,seasonal fixed/variable,floating
employer/employee,participant employee/contractor customer/supplier receivable/payable
paid/received purchased/sold issued/repurchased current/deferred common/preferred,preference
finance/operating operating/investing/financing federal/state lessor/lessee debit/credit
acquisition,addition/disposal withdrawal/discharge generated/consumed summer/winter weekday/weekend
residential/commercial/industrial tangible/intangible
landlord/tenant buyer,purchaser/seller,vendor lender/borrower licensor/licensee
inbound/outbound physical/transition permit,allow/prohibit,forbid install,attach/remove,detach
tighten/loosen franchisor/franchisee"""
# Prose has many words for each way that a figure moves.
_WAYS = {
    "rise": re.compile(rf"(?i){RISE.pattern}|higher|greater|more|widen\w*|raise[ds]?"),
    "fall": re.compile(rf"(?i){FALL.pattern}|lower\w*|less|fewer|narrow\w*"),
}
NEARBY = 3  # words on either side, without those such as "the"


@lru_cache(maxsize=50_000)
def are_opposed(one: str, other: str) -> bool:
    """Of two stems."""
    return other == opposite(one) or (one, other) in _listed() or differ_by_a_prefix(one, other)


def says_the_opposite(sentence: str, question: str) -> bool:
    """Beside the neighbours of a word that is asked for, the sentence has that word's opposite."""
    asked, given = _senses(question), _senses(sentence)
    return any(
        _is_displaced(word, _around(asked, at), asked, given) for at, word in enumerate(asked)
    )


def _is_displaced(word: str, beside: set[str], asked: Sequence[str], given: Sequence[str]) -> bool:
    """Where the sentence has the word too, its opposite must come first and fit as well."""
    if word in _WAYS and word in given:  # a fall is often explained by a rise in something else
        return False

    def fit(at: int) -> int:
        return len(beside & _around(given, at) - {word})

    own = [at for at, each in enumerate(given) if each == word]
    least = max([1, *map(fit, own)])
    return any(
        each not in asked and are_opposed(word, each) and fit(at) >= least
        for at, each in enumerate(given[: min(own, default=len(given))])
    )


def _senses(text: str) -> list[str]:
    return [
        next((way for way, words in _WAYS.items() if words.fullmatch(word.text)), word.stem)
        for word in words_of(text)
    ]


def _around(words: Sequence[str], at: int) -> set[str]:
    return {*words[max(0, at - NEARBY) : at], *words[at + 1 : at + 1 + NEARBY]}


def differ_by_a_prefix(one: str, other: str) -> bool:
    """As "treated" and "untreated" do, or "upload" and "download"."""
    return any(
        a.startswith(first)
        and b == second + a[len(first) :]
        and len(a[len(first) :]) >= SHORTEST_ROOT
        for a, b in permutations([one, other])
        for first, second in _PREFIXES
    )


@cache
def _listed() -> frozenset[tuple[str, str]]:
    lines = files("language").joinpath("antonyms.txt").read_text("utf-8").splitlines()
    contrasts = [*_CONTRASTS.split(), *(line for line in lines if not line.startswith("#"))]
    return frozenset(
        (one, other)
        for contrast in contrasts
        for sides in permutations(map(stems_of, contrast.split("/")), 2)
        for one, other in product(*sides)
        if one != other
    )
