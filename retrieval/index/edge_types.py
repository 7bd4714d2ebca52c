"""Our points and probes in the embedded engine's own types."""

from typing import Any

import qdrant_edge as edge

from retrieval.bm25 import Sparse
from retrieval.index.engine import (
    DENSE,
    PAGE_BM25,
    PASSAGE_BM25,
    IndexPoint,
    Probe,
    Where,
)


def shard_config(dimension: int) -> edge.EdgeConfig:
    bm25 = edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf)
    return edge.EdgeConfig(
        vectors={DENSE: edge.EdgeVectorParams(dimension, edge.Distance.Dot)},
        sparse_vectors={PASSAGE_BM25: bm25, PAGE_BM25: bm25},
        max_search_threads=1,
    )


def _sparse(vector: Sparse) -> edge.SparseVector:
    return edge.SparseVector(list(vector), list(vector.values()))


def edge_point(point: IndexPoint) -> edge.Point:
    vectors: dict[str, Any] = {name: _sparse(vector) for name, vector in point.sparse.items()}
    if point.dense is not None:
        vectors[DENSE] = point.dense
    return edge.Point(point.id, vectors, point.payload)


def conditions(where: Where) -> list[Any]:
    return [edge.FieldCondition(key, edge.MatchAny(list(among))) for key, among in where.items()]


def _filter(where: Where | None) -> edge.Filter | None:
    return edge.Filter(must=conditions(where)) if where else None


def query_request(probe: Probe) -> edge.QueryRequest:
    vector = _sparse(probe.vector) if isinstance(probe.vector, dict) else probe.vector
    return edge.QueryRequest(
        probe.limit,
        query=edge.Query.Nearest(vector, probe.using),
        filter=_filter(probe.where),
        with_payload=list(probe.fields) or False,
        params=edge.SearchParams(idf=edge.IdfParams(_filter(probe.corpus)))
        if probe.corpus
        else None,
    )
