"""Descriptions and pages as index points. Points hold hashes of words, never the words."""

import base64
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from language.text import term_ids
from retrieval import bm25
from retrieval.embedder import Vectors
from retrieval.index.engine import PAGE_BM25, PASSAGE_BM25, IndexPoint
from retrieval.references import page_marks
from store.documents import Document
from store.elements import Kind, Page
from store.versions import Description

TermIds = NDArray[np.uint32]


@dataclass(frozen=True)
class Part:
    description: Description
    kind: Kind
    page: int
    printed: str  # all that the page shows of it; matched word for word even where not described


def page_key(document_id: str, page: int) -> str:
    return f"{document_id}/{page}"


def page_of(key: str) -> tuple[str, int]:
    document_id, page = key.split("/")
    return document_id, int(page)


def page_after(key: str) -> str:
    document_id, page = page_of(key)
    return page_key(document_id, page + 1)


def page_points(
    document: Document, page: Page, parts: Sequence[Part], vectors: Sequence[Vectors]
) -> list[IndexPoint]:
    """A point for each part, and then one for their page: evidence is often spread over a page."""
    key = page_key(document.id, page.number)
    place = {"collection": document.collection, "document": document.id, "page": key}
    points, on_page = [], []
    for part, vector in zip(parts, vectors, strict=True):
        described = part.description
        printed = term_ids(part.printed)
        own = set(printed)
        added = [term for term in term_ids(described.text) if term not in own]
        terms = added + printed
        # Context repeats what the page prints elsewhere; a model's or an analyst's words are new.
        on_page += printed if described.source == "template" else terms
        payload = {
            **place,
            "kind": part.kind,
            "element": described.element_id,
            "part": described.part,
            "terms": pack_terms(terms),
            "numeric": _numeric(part.printed),
        }
        sparse = {PASSAGE_BM25: bm25.document_vector(terms, bm25.PASSAGE_TERMS)}
        point_id = _point_id(f"{described.element_id}/{described.part}")
        points.append(IndexPoint(point_id, payload, sparse, vector.tolist()))
    if not points:
        return []
    marks = page_marks(page, page.number == document.page_count, [part.printed for part in parts])
    weights = bm25.document_vector(on_page, bm25.PAGE_TERMS) | dict.fromkeys(marks, 1.0)
    payload = {**place, "kind": sorted({part.kind for part in parts}), "marks": pack_terms(marks)}
    return [*points, IndexPoint(_point_id(key), payload, {PAGE_BM25: weights})]


def _numeric(printed: str) -> float:
    """The share of its words that are numbers. Half is as much as counts."""
    return round(min(0.5, len(re.findall(r"\d+", printed)) / (1 + len(printed.split()))), 3)


def pack_terms(terms: Sequence[int]) -> str:
    return base64.b64encode(np.array(terms, "<u4").tobytes()).decode()


def unpack_terms(packed: str) -> TermIds:
    return np.frombuffer(base64.b64decode(packed), "<u4")


def _point_id(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest()) >> 1
