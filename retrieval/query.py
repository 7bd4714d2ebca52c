"""A question, taken apart for search."""

import re
from dataclasses import dataclass
from itertools import pairwise

from language.glossary import Glossary
from language.questions import without_instructions
from language.text import term_ids
from language.words import stems_of
from retrieval.bm25 import Sparse
from retrieval.references import references, statements, without_page_references
from store.elements import Kind

MAX_TERMS = 48
MAX_QUOTATIONS = 8
OTHER_NAME_WEIGHT = 0.5
ASKING_WEIGHT = 0.2

# Words that frame a question. They are rare on the pages, so BM25 would take them for its subject.
_ASKING = """according answer article appear based calculate company data describe disclose document
explain give identified important list main major many mention much paper please presented provide
report shown significant slide tell used using"""
_ASKING_TERMS = frozenset(term_ids(_ASKING))
_FISCAL = re.compile(r"\bfy ?((?:19|20)?\d\d)\b")
_QUOTED = re.compile(r"""(?<!\w)["“‘']([^"“”]{2,80}?)["”’'](?!\w)""")
_QUANTITY = re.compile(
    r"%|\b(?:how (?:many|much)|percent\w*|(?:rate|value|number|score|amount|ratio|total)s?"
    r"|what (?:was|were)|in (?:fy ?)?(?:19|20)\d\d)\b",
    re.IGNORECASE,
)
_KIND_WORDS: dict[Kind, re.Pattern[str]] = {
    "table": re.compile(r"\btables?\b", re.IGNORECASE),
    "figure": re.compile(
        r"\b(?:figure|fig|chart|graph|plot|diagram|drawing|picture|image|photo|map|colou?r)s?\b",
        re.IGNORECASE,
    ),
}


@dataclass(frozen=True)
class Query:
    text: str  # what is embedded
    terms: Sparse  # each with its weight
    pairs: list[tuple[int, int]]  # terms that stand next to each other
    references: Sparse
    kinds: list[Kind]  # that the question speaks of
    quotations: list[list[int]]
    wants_number: bool


def parse_query(question: str, glossary: Glossary) -> Query:
    text = without_instructions(question)
    sequence = term_ids(_FISCAL.sub(_year, without_page_references(text))) or term_ids(question)
    terms = {term: ASKING_WEIGHT if term in _ASKING_TERMS else 1.0 for term in sequence}
    pairs = list(pairwise(sequence))
    related = {tuple(term_ids(name)): name for name in glossary.related(stems_of(text)).values()}
    for phrase in related:
        terms |= {term: OTHER_NAME_WEIGHT for term in phrase if term not in terms}
        pairs += pairwise(phrase)
    terms = dict(list(terms.items())[:MAX_TERMS])
    return Query(
        " ".join([text, ", ".join(related.values())]).strip(),
        terms,
        [pair for pair in dict.fromkeys(pairs) if terms.keys() >= set(pair)][: 2 * MAX_TERMS],
        references(text) | statements(", ".join([question, *related.values()])),
        [kind for kind, words in _KIND_WORDS.items() if words.search(text)],
        list(filter(None, map(term_ids, _QUOTED.findall(text)[:MAX_QUOTATIONS]))),
        bool(_QUANTITY.search(text)),
    )


def _year(fiscal: re.Match[str]) -> str:
    """Most pages print "2022" alone, and the few with "FY22" are no more to the point."""
    return f"20{fiscal[1]}"[-4:]
