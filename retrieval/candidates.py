"""Two rounds with the index: which pages may answer, then all that stands on them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from retrieval.index.engine import (
    DENSE,
    PAGE_BM25,
    PAGE_IMAGE,
    PASSAGE_BM25,
    Engine,
    Match,
    Probe,
    Where,
)
from retrieval.points import page_after, unpack_terms
from retrieval.query import Query
from retrieval.references import STATEMENT_MARKS
from retrieval.statements import LINES

DEPTH = 40  # of each first-round list
PAGES = 20
STATEMENT_PAGES = 4
CONTINUED = 3  # of the best pages, the next page is a candidate too
SURE_IMAGES = 5
PARTS_A_PAGE = 40
RRF_K = 10
# Past this many documents, their own statistics are costly and little unlike the index's.
MAX_OWN_CORPUS = 20
LINE_WEIGHT = 0.3  # of a word of a statement's lines, against its title
TIE_WEIGHT = 0.01  # of the question's words, among pages that have the same mark
PART_FIELDS = ("element", "part", "kind", "page", "terms", "numeric")
PAGE_FIELDS = ("page", "marks")


@dataclass(frozen=True)
class Sought:
    query: Query
    vector: list[float]
    where: Where
    likeliest: Sequence[str] = ()  # documents, whose pages others must not crowd out
    pages: int = PAGES
    image: list[list[float]] | None = None  # the query, for the page model


@dataclass(frozen=True)
class Candidates:
    parts: list[Match]  # scored by meaning
    bm25: dict[int, float]  # by point
    page_bm25: dict[str, float]
    marks: dict[str, set[int]]  # by page
    page_image: dict[str, float]


def gather(engine: Engine, index: str, sought: Sought, wanted: int) -> Candidates:
    query, where = sought.query, sought.where
    documents = where.get("document", ())
    corpus = {"document": documents} if 0 < len(documents) <= MAX_OWN_CORPUS else None
    lists = _first_lists(engine, index, sought, corpus, max(DEPTH, wanted))
    pages = _fuse(lists, max(sought.pages, wanted))
    pages += [page_after(page) for page in pages[:CONTINUED]]
    if sought.image:  # a drawing may be in no other list, and fusion would leave it out
        pages += [payload["page"] for _, _, payload in lists[-1][:SURE_IMAGES]]
    pages = list(dict.fromkeys(pages))
    if not pages:
        return Candidates([], {}, {}, {}, {})
    there = {"page": pages} | ({"kind": where["kind"]} if "kind" in where else {})
    most = len(pages) * PARTS_A_PAGE
    parts, lexical, by_page, *by_image = engine.search(
        index,
        [
            Probe(DENSE, sought.vector, most, there, None, PART_FIELDS),
            Probe(PASSAGE_BM25, query.terms, most, there, corpus),
            Probe(PAGE_BM25, query.terms, len(pages), there, corpus, PAGE_FIELDS),
            *_by_image(sought, len(pages), there),
        ],
    )
    marked = (match for some in (*lists, by_page) for match in some if "marks" in match[2])
    return Candidates(
        parts,
        {point: score for point, score, _ in lexical},
        {payload["page"]: score for _, score, payload in by_page},
        {match[2]["page"]: _marks(match) for match in marked},
        {payload["page"]: score for some in by_image for _, score, payload in some},
    )


def _first_lists(
    engine: Engine, index: str, sought: Sought, corpus: Where | None, depth: int
) -> list[list[Match]]:
    query, where = sought.query, sought.where
    narrow = {**where, "document": sought.likeliest} if sought.likeliest else where

    probes = [
        Probe(DENSE, sought.vector, depth, where, None, ["page"]),
        Probe(PASSAGE_BM25, query.terms, depth, where, corpus, ["page"]),
        Probe(PAGE_BM25, query.terms, depth, where, corpus, ["page"]),
    ]
    probes += [replace(each, where=narrow) for each in probes if narrow != where]
    for name in query.statements:
        lines = {term: LINE_WEIGHT for line in LINES[name] for phrase in line for term in phrase}
        terms = lines | {STATEMENT_MARKS[name]: 1.0}
        probes.append(Probe(PAGE_BM25, terms, STATEMENT_PAGES, narrow, corpus, PAGE_FIELDS))
    named = [(dict.fromkeys(STATEMENT_MARKS.values(), 1.0), STATEMENT_PAGES, narrow)]
    named += [(query.references, PAGES // 2, where)] if query.references else []
    ties = {term: TIE_WEIGHT * weight for term, weight in query.terms.items()}
    by_mark = [
        Probe(PAGE_BM25, ties | marks, count, among, corpus, PAGE_FIELDS)
        for marks, count, among in named
    ]
    lists = engine.search(index, [*by_mark, *probes, *_by_image(sought, depth, where)])
    for at, (marks, _, _) in enumerate(named):
        lists[at] = [match for match in lists[at] if marks.keys() & _marks(match)]
    return lists


def _by_image(sought: Sought, count: int, where: Where) -> list[Probe]:
    return [Probe(PAGE_IMAGE, sought.image, count, where, None, ["page"])] if sought.image else []


def _marks(page: Match) -> set[int]:
    return set(unpack_terms(page[2]["marks"]).tolist())


def _fuse(lists: list[list[Match]], count: int) -> list[str]:
    """Pages by reciprocal rank fusion."""
    fused: dict[str, float] = defaultdict(float)
    for matches in lists:
        for rank, page in enumerate(dict.fromkeys(payload["page"] for _, _, payload in matches)):
            fused[page] += 1 / (RRF_K + rank)
    return sorted(fused, key=lambda page: (-fused[page], page))[:count]
