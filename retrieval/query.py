"""A question, taken apart for search."""

import re
from dataclasses import dataclass
from itertools import islice, pairwise
from math import sqrt

from language.glossary import Glossary
from language.periods import years_in
from language.questions import opening_of, without_instructions
from language.standing import FALL, LESS, MORE, RISE
from language.text import term_id, term_ids
from language.words import words_of
from retrieval.bm25 import Sparse
from retrieval.references import references, without_page_references
from retrieval.statements import Phrase, statements_named
from store.elements import Kind

MAX_TERMS = 48
MAX_QUOTATIONS = 8
ADDED_WEIGHT = 0.5  # of what the glossary adds
NAMES_EMBEDDED = 2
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
_ASKS = re.compile(r"\b(?:what|describe|explain|list)\b", re.IGNORECASE)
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
    own: Sparse  # the question's terms, each with its weight
    terms: Sparse  # those, and what the glossary adds
    pairs: list[Phrase]  # terms that stand next to each other
    other_names: list[tuple[Phrase, Phrase]]  # each with the question's terms that it stands for
    references: Sparse
    statements: list[str]  # that it names, or that hold the operands of a measure that it names
    kinds: list[Kind]  # that the question speaks of
    quotations: list[Phrase]
    years: list[int]  # as terms
    wants_number: bool


def parse_query(question: str, glossary: Glossary) -> Query:
    text = without_instructions(question)
    sequence = _phrase(_FISCAL.sub(_year, without_page_references(text))) or _phrase(question)
    own = {term: ASKING_WEIGHT if term in _ASKING_TERMS else 1.0 for term in sequence}
    own = dict(islice(own.items(), MAX_TERMS))
    words = words_of(text)
    added: dict[str, float] = {}
    other_names, embedded = [], []
    for known in glossary.longest([word.stem for word in words]):
        said = text[words[known.at[0]].span[0] : words[known.at[-1]].span[1]]
        names, inputs = list(known.names.values()), list(known.inputs.values())
        added |= dict.fromkeys(inputs, ADDED_WEIGHT)
        for group in (names, *map(glossary.names, known.inputs)):
            # Many names for one thing must not outweigh the question's other words.
            added |= {name: ADDED_WEIGHT / sqrt(len(group)) for name in group if name not in added}
        other_names += [(_phrase(name), _phrase(said)) for name in names]
        # The embedder knows a plain word's synonyms, but not an abbreviation's or a term of art's.
        embedded += names[:NAMES_EMBEDDED] * (said.isupper() or len(known.at) > 1) + inputs
    terms = dict(own)
    pairs: list[Phrase] = list(pairwise(sequence))
    for name, weight in added.items():
        terms |= {term: weight for term in _phrase(name) if term not in terms}
        pairs += pairwise(_phrase(name))
    terms = dict(islice(terms.items(), MAX_TERMS))
    statements = statements_named(", ".join([question, *added]))
    return Query(
        " ".join([text, ", ".join(dict.fromkeys(embedded))]).strip(),
        own,
        terms,
        [pair for pair in dict.fromkeys(pairs) if terms.keys() >= set(pair)][: 2 * MAX_TERMS],
        list(filter(all, other_names))[:MAX_TERMS],
        references(text),
        statements,
        [kind for kind, named in _KIND_WORDS.items() if named.search(text)],
        list(filter(None, map(_phrase, _QUOTED.findall(text)[:MAX_QUOTATIONS]))),
        [term_id(str(year)) for year in sorted(set(years_in(text)))],
        bool(statements) or _wants_number(text),
    )


def _wants_number(text: str) -> bool:
    """It speaks of a quantity or a comparison, or is a bare name such as "Net sales, 2023"."""
    is_bare = opening_of(text) == "what" and not _ASKS.search(text)
    return is_bare or any(each.search(text) for each in (_QUANTITY, MORE, LESS, RISE, FALL))


def _phrase(text: str) -> Phrase:
    return tuple(term_ids(text))


def _year(fiscal: re.Match[str]) -> str:
    """Most pages print "2022" alone, and the few with "FY22" are no more to the point."""
    return f"20{fiscal[1]}"[-4:]
