"""Words that exclude each other. An embedder takes them for near synonyms."""

from functools import cache, lru_cache
from importlib.resources import files
from itertools import permutations, product

from language.words import opposite, stems_of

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
residential/commercial/industrial tangible/intangible"""


@lru_cache(maxsize=50_000)
def are_opposed(one: str, other: str) -> bool:
    """Of two stems."""
    return other == opposite(one) or (one, other) in _listed() or differ_by_a_prefix(one, other)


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
