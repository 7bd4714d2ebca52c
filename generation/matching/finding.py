"""The elements whose facts a selector is matched with."""

from collections.abc import Sequence
from dataclasses import replace

from generation.evidence import Evidence
from generation.library import Library

HITS = 20
TABLES = 14


def find(
    library: Library, words: str, measure: str, documents: Sequence[str] | None
) -> list[Evidence]:
    """The best hits, then more tables and figures for the measure alone: prose crowds them out."""
    hits = library.search(words, documents, HITS)
    tables = [each for each in hits if each.element.kind != "text"]
    if len(hits) == HITS and measure:
        tables = library.search(measure, documents, TABLES, ("table", "figure"))
    ranks = {each.element.id: rank for rank, each in enumerate(tables)}
    least = hits[-1].score if hits else 0.0
    found = {each.element.id: each for each in hits}
    more = (replace(each, score=least) for each in tables if each.element.id not in found)
    return [replace(each, table_rank=ranks.get(each.element.id, TABLES)) for each in (*hits, *more)]
