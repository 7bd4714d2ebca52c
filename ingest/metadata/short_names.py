"""What else a company is called in its own report: its trading symbol, and a one-word name."""

import re
from collections import Counter

from ingest.metadata.evidence import Evidence, joined
from ingest.metadata.names import NAME_WORD, is_name
from language.companies import name_words, short_name

_SYMBOL = r"([A-Z]{1,5}(?:\.[A-Z])?)(?![\w&-])"
_EXCHANGE = r"(?i:nyse|nasdaq|lse|tsx|asx|euronext)"
# On a form's cover, the first class of securities is the ordinary shares.
_COVER_TABLE = re.compile(
    rf"(?i:trading\b.{{0,80}}?symbol).{{0,300}}?(?<![\w.&-])(?<!Class )(?<!Series )(?!{_EXCHANGE})"
    rf"{_SYMBOL} (?:(?i:the) )?(?:{_EXCHANGE}|(?:\w+ ){{1,3}}(?i:exchange))"
)
_OWN_SHARES = re.compile(
    r"(?i:\b(?:our|company['’]s) (?:\w+ ){0,3}(?:stock|shares)\b[^.]{0,160}?"
    rf"under the (?:ticker |trading )?symbol:?) [“\"'‘]?{_SYMBOL}"
)
_POSSESSIVE = re.compile(rf"(?<![\w&.-])({NAME_WORD})['’]s\b")
LEAST_USES = 3
LEAD = 3


def ticker(evidence: Evidence, company: str) -> str:
    if not company:
        return ""
    listed = re.compile(
        rf"(?i:{re.escape(short_name(company))})[^()]{{0,20}}\({_EXCHANGE}[\w ]*: ?{_SYMBOL}"
    )
    opening = joined(evidence.opening)
    found = _COVER_TABLE.search(opening) or listed.search(opening)
    found = found or _OWN_SHARES.search(" ".join(evidence.text.split()))
    return found[1] if found else ""


def one_word_name(evidence: Evidence, company: str) -> str:
    """A later word of its name by which it speaks of itself, as "Finch's" in Walter Finch Inc."""
    first, *later = name_words(company) or [""]
    uses = Counter(re.findall(r"\w+", evidence.text))
    owners = Counter(_POSSESSIVE.findall(evidence.text))
    # A division's name and a common noun stand beside the first word, and not in its place.
    rivals = sum(times for word, times in uses.items() if word.casefold() == first)
    own = (
        word
        for word, times in owners.most_common()
        if word.casefold() in later
        and is_name(word)
        and times >= LEAST_USES
        and uses[word] >= LEAD * (rivals + uses[word.casefold()])
    )
    return next(own, "")
