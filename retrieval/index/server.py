"""A Qdrant server, through qdrant-client."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import httpx
from qdrant_client import QdrantClient, models
from qdrant_client.common.client_exceptions import QdrantException
from qdrant_client.http.exceptions import ApiException

from retrieval.bm25 import Sparse
from retrieval.index.engine import (
    DENSE,
    FILTER_FIELDS,
    PAGE_BM25,
    PAGE_IMAGE,
    PASSAGE_BM25,
    IndexPoint,
    Match,
    Probe,
    Where,
    index_lost,
)
from store.errors import Unavailable

OLDEST_SERVER = (1, 19)  # older ones ignore a query's own IDF, and say nothing
SCROLL_BATCH = 100  # strict mode refuses large limits
REQUEST_SECONDS = 60


class ServerEngine:
    def __init__(self, client: QdrantClient) -> None:
        self._client = client
        self._is_new_enough = False

    @classmethod
    def at(cls, url: str, api_key: str | None) -> "ServerEngine":
        client = QdrantClient(
            url=url,
            port=443 if url.lower().startswith("https:") else 6333,  # if the URL names none
            api_key=api_key,
            timeout=REQUEST_SECONDS,
            check_compatibility=False,
            transport=httpx.HTTPTransport(),  # with its own transport, httpx uses no proxy
        )
        return cls(client)

    def create(self, name: str, dimension: int, page_dimension: int = 0) -> None:
        """It also finishes a creation that was cut short."""
        bm25 = models.SparseVectorParams(modifier=models.Modifier.IDF)
        vectors = {DENSE: models.VectorParams(size=dimension, distance=models.Distance.DOT)}
        if page_dimension:
            vectors[PAGE_IMAGE] = models.VectorParams(
                size=page_dimension,
                distance=models.Distance.DOT,
                on_disk=True,
                multivector_config=models.MultiVectorConfig(
                    comparator=models.MultiVectorComparator.MAX_SIM
                ),
                datatype=models.Datatype.FLOAT16,
                hnsw_config=models.HnswConfigDiff(m=0, payload_m=0),
            )
        with self._reported():
            if name not in self.names():
                self._client.create_collection(name, vectors, {PASSAGE_BM25: bm25, PAGE_BM25: bm25})
            for field in set(FILTER_FIELDS) - set(self._client.get_collection(name).payload_schema):
                self._client.create_payload_index(name, field, models.PayloadSchemaType.KEYWORD)

    def drop(self, name: str) -> None:
        with self._reported():
            self._client.delete_collection(name)

    def names(self) -> list[str]:
        with self._reported():
            return sorted(each.name for each in self._client.get_collections().collections)

    def upsert(self, name: str, points: Sequence[IndexPoint]) -> None:
        if points:
            with self._reported(name):
                self._client.upsert(name, [_point(point) for point in points])

    def delete(self, name: str, document_id: str, keep: Sequence[int] = ()) -> None:
        others = models.Filter(
            must=_conditions({"document": [document_id]}),
            must_not=[models.HasIdCondition(has_id=list(keep))],
        )
        with self._reported(name):
            self._client.delete(name, others)

    def search(self, name: str, probes: Sequence[Probe]) -> list[list[Match]]:
        with self._reported(name):
            found = self._client.query_batch_points(name, [_request(probe) for probe in probes])
        return [[(int(p.id), p.score, p.payload or {}) for p in some.points] for some in found]

    def counts(self, name: str) -> dict[str, int]:
        counts, offset = Counter[str](), None
        while True:
            with self._reported(name):
                points, offset = self._client.scroll(
                    name, limit=SCROLL_BATCH, offset=offset, with_payload=["document"]
                )
            counts.update((point.payload or {})["document"] for point in points)
            if offset is None:
                return dict(counts)

    def needs_optimising(self, name: str) -> bool:
        return False

    def optimise(self, name: str) -> None:
        """A server does this by itself."""

    def erase_deleted(self, name: str, dimension: int, page_dimension: int = 0) -> None:
        """A server vacuums its own files."""

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _reported(self, name: str | None = None) -> Iterator[None]:
        try:
            self._check_version()
            yield
        except (ApiException, QdrantException, ValueError) as error:
            if name and name not in self.names():
                raise index_lost(name) from error
            raise Unavailable(
                f"The Qdrant server cannot be used: {error}.",
                "Check that it is running, and EXHIBIT_QDRANT_URL and EXHIBIT_QDRANT_API_KEY.",
            ) from error

    def _check_version(self) -> None:
        if not self._is_new_enough:
            version = self._client.info().version
            if tuple(map(int, re.findall(r"\d+", version))) < OLDEST_SERVER:
                raise Unavailable(
                    f"The Qdrant server is version {version:.20}, and would rank wrongly.",
                    f"Upgrade it to {'.'.join(map(str, OLDEST_SERVER))} or later.",
                )
            self._is_new_enough = True


def _sparse(vector: Sparse) -> models.SparseVector:
    return models.SparseVector(indices=list(vector), values=list(vector.values()))


def _point(point: IndexPoint) -> models.PointStruct:
    vectors: dict[str, Any] = {name: _sparse(vector) for name, vector in point.sparse.items()}
    vectors |= point.dense_vectors
    return models.PointStruct(id=point.id, vector=vectors, payload=point.payload)


def _conditions(where: Where) -> list[Any]:
    return [
        models.FieldCondition(key=key, match=models.MatchAny(any=list(among)))
        for key, among in where.items()
    ]


def _request(probe: Probe) -> models.QueryRequest:
    corpus = probe.corpus and models.Filter(must=_conditions(probe.corpus))
    return models.QueryRequest(
        query=_sparse(probe.vector) if isinstance(probe.vector, dict) else probe.vector,
        using=probe.using,
        limit=probe.limit,
        filter=models.Filter(must=_conditions(probe.where)) if probe.where else None,
        with_payload=list(probe.fields) or False,
        params=models.SearchParams(idf=models.IdfCorpusParams(corpus=corpus)) if corpus else None,
    )
