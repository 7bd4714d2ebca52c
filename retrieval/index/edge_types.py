"""Our points and probes in the embedded engine's own types."""

from typing import Any

import qdrant_edge as edge

from retrieval.bm25 import Sparse
from retrieval.index.engine import (
    DENSE,
    PAGE_BM25,
    PAGE_IMAGE,
    PASSAGE_BM25,
    IndexPoint,
    Probe,
    Where,
)

# Building one would take a MaxSim of two pages for each step. The other two numbers go unused.
NO_GRAPH = edge.HnswIndexConfig(m=0, payload_m=0, ef_construct=100, full_scan_threshold=10_000)


def shard_config(dimension: int, page_dimension: int) -> edge.EdgeConfig:
    bm25 = edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf)
    vectors = {DENSE: edge.EdgeVectorParams(dimension, edge.Distance.Dot)}
    if page_dimension:
        vectors[PAGE_IMAGE] = edge.EdgeVectorParams(
            page_dimension,
            edge.Distance.Dot,
            on_disk=True,
            multivector_config=edge.MultiVectorConfig(edge.MultiVectorComparator.MaxSim),
            datatype=edge.VectorStorageDatatype.Float16,
            hnsw_config=NO_GRAPH,
        )
    return edge.EdgeConfig(
        vectors=vectors,
        sparse_vectors={PASSAGE_BM25: bm25, PAGE_BM25: bm25},
        max_search_threads=1,
    )


def _sparse(vector: Sparse) -> edge.SparseVector:
    return edge.SparseVector(list(vector), list(vector.values()))


def edge_point(point: IndexPoint) -> edge.Point:
    vectors: dict[str, Any] = {name: _sparse(vector) for name, vector in point.sparse.items()}
    return edge.Point(point.id, vectors | point.dense_vectors, point.payload)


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
