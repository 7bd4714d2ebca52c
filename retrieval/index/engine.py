"""What search needs of an engine. One contract suite holds every engine to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from retrieval.bm25 import Sparse
from store.errors import Damaged

DENSE = "dense"
PASSAGE_BM25 = "passage"
PAGE_BM25 = "page"
PAGE_IMAGE = "image"  # many vectors for a page, compared by MaxSim with no graph
FILTER_FIELDS = ("collection", "document", "kind", "page")

Where = Mapping[str, Sequence[str]]  # each field must have one of its values
Payload = dict[str, Any]


@dataclass(frozen=True)
class IndexPoint:
    id: int
    payload: Payload
    sparse: dict[str, Sparse]
    dense: list[float] | None = None
    image: list[list[float]] | None = None

    @property
    def dense_vectors(self) -> dict[str, Any]:
        return {name: v for name, v in ((DENSE, self.dense), (PAGE_IMAGE, self.image)) if v}


@dataclass(frozen=True)
class Probe:
    using: str
    vector: list[float] | list[list[float]] | Sparse
    limit: int
    where: Where = field(default_factory=dict)
    corpus: Where | None = None  # the points that IDF is counted over; None is all of them
    fields: Sequence[str] = ()  # of the payload


Match = tuple[int, float, Payload]  # id, score and the fields asked for


class Engine(Protocol):
    def create(self, name: str, dimension: int, page_dimension: int = 0) -> None:
        """Does nothing if the index is there. With no `page_dimension` it takes no images."""

    def drop(self, name: str) -> None: ...

    def names(self) -> list[str]: ...

    def upsert(self, name: str, points: Sequence[IndexPoint]) -> None: ...

    def delete(self, name: str, document_id: str, keep: Sequence[int] = ()) -> None:
        """Remove the document's points but for those to keep. All changes are then on disk."""

    def search(self, name: str, probes: Sequence[Probe]) -> list[list[Match]]: ...

    def counts(self, name: str) -> dict[str, int]:
        """Points by document."""

    def needs_optimising(self, name: str) -> bool: ...

    def optimise(self, name: str) -> None:
        """Build the graph that keeps a large index quick. Searches and writes go on."""

    def erase_deleted(self, name: str, dimension: int, page_dimension: int = 0) -> None:
        """Leave nothing of deleted documents in the index's files. Searches and writes go on."""

    def close(self) -> None: ...


def index_lost(name: str, why: str = "missing") -> Damaged:
    return Damaged(f"The index {name} is {why}.", "Run `exhibit reindex --rebuild`.")
