"""Qdrant's embedded engine: a shard for each index, in a folder that one process owns."""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import qdrant_edge as edge

from retrieval.index.edge_types import conditions, edge_point, query_request, shard_config
from retrieval.index.engine import (
    FILTER_FIELDS,
    IndexPoint,
    Match,
    Probe,
    index_lost,
)
from store.blobs import require_room
from store.errors import ExhibitError, Unavailable

# A write holds the GIL, so searches get their turn between small ones.
UPSERT_BATCH = 16
COPY_BATCH = 64
MAX_DOCUMENTS = 10_000_000
# Exact search over fewer new points than this is about as quick as the graph.
OPTIMISE_AFTER = 30_000
OPTIMISE_SECONDS = 6 * 3600
# Notes in a shard's folder.
OPTIMISED = "optimised"  # the number of points when its graph was built
UNERASED = "unerased"  # a byte for each deletion whose points may linger in freed space


class EdgeEngine:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shards: dict[str, edge.EdgeShard] = {}
        self._using = threading.RLock()
        self._writing = threading.RLock()
        self._replacing = threading.Lock()
        # For each index that is being replaced by a copy, the writes that the copy has missed.
        self._missed: dict[str, list[edge.UpdateOperation]] = {}
        self._optimisers: list[subprocess.Popen[bytes]] = []
        self._closed = False
        for old in folder.glob("*.old"):  # killed in the middle of a swap
            if not old.with_suffix("").exists():
                old.rename(old.with_suffix(""))
        for unfinished in folder.glob("*.*"):
            shutil.rmtree(unfinished, ignore_errors=True)

    def create(self, name: str, dimension: int, page_dimension: int = 0) -> None:
        with self._writing, _reported():
            if (self._folder / name).exists():
                return
            draft = self._folder / f"{name}.new"
            _new_shard(draft, shard_config(dimension, page_dimension)).close()
            draft.rename(self._folder / name)

    def drop(self, name: str) -> None:
        with self._writing, self._using:
            self._missed.pop(name, None)
            if shard := self._shards.pop(name, None):
                shard.close()
            shutil.rmtree(self._folder / name, ignore_errors=True)

    def names(self) -> list[str]:
        return sorted(path.name for path in self._folder.glob("*") if not path.suffix)

    def upsert(self, name: str, points: Sequence[IndexPoint]) -> None:
        for start in range(0, len(points), UPSERT_BATCH):
            batch = [edge_point(point) for point in points[start : start + UPSERT_BATCH]]
            self._write(name, edge.UpdateOperation.upsert_points(batch))

    def delete(self, name: str, document_id: str, keep: Sequence[int] = ()) -> None:
        others = edge.Filter(
            must=conditions({"document": [document_id]}), must_not=[edge.HasIdCondition({*keep})]
        )
        with self._writing, self._shard(name) as shard:
            if shard.count(edge.CountRequest(exact=True, filter=others)):
                if not keep:
                    with (self._folder / name / UNERASED).open("ab") as note:
                        note.write(b".")
                self._write(name, edge.UpdateOperation.delete_points_by_filter(others))
            shard.flush()

    def search(self, name: str, probes: Sequence[Probe]) -> list[list[Match]]:
        with self._shard(name) as shard:
            found: list[list[Any]] = [shard.query(query_request(probe)) for probe in probes]
        return [[(each.id, each.score, each.payload or {}) for each in some] for some in found]

    def counts(self, name: str) -> dict[str, int]:
        with self._shard(name) as shard:
            facets = shard.facet(edge.FacetRequest("document", MAX_DOCUMENTS, exact=True))
        return {str(hit.value): hit.count for hit in facets if hit.count}

    def needs_optimising(self, name: str) -> bool:
        note = self._folder / name / OPTIMISED
        with self._shard(name) as shard:
            built = int(note.read_text()) if note.exists() else 0
            return shard.info().points_count - built >= OPTIMISE_AFTER

    def optimise(self, name: str) -> None:
        with self._replacing, self._replaced(name) as copy:
            with self._writing:
                with self._shard(name) as shard:
                    points = shard.info().points_count
                    shard.flush()
                shutil.copytree(self._folder / name, copy)
            self._build_graph(copy, points)

    def erase_deleted(self, name: str, dimension: int, page_dimension: int = 0) -> None:
        """Deleted points stay in the log and in freed space, so the rest move to new files."""
        with self._replacing:
            if not (erased := _unerased(self._folder / name)):
                return
            with self._replaced(name, erased) as copy:
                points = self._copy_points(name, shard_config(dimension, page_dimension), copy)
                if points >= OPTIMISE_AFTER:
                    self._build_graph(copy, points)

    def close(self) -> None:
        with self._writing, self._using:
            self._closed = True
            self._missed.clear()
            while self._optimisers:
                self._optimisers.pop().kill()
            while self._shards:
                self._shards.popitem()[1].close()

    @contextmanager
    def _replaced(self, name: str, erased: int = 0) -> Iterator[Path]:
        """Gives the place for a copy, which then gets the writes that it missed and takes over."""
        copy = self._folder / f"{name}.{os.getpid()}"
        with self._writing:
            self._missed[name] = []
        try:
            with _reported():
                yield copy
            self._swap_in(name, copy, erased)
        finally:
            self._missed.pop(name, None)
            shutil.rmtree(copy, ignore_errors=True)

    def _copy_points(self, name: str, config: edge.EdgeConfig, folder: Path) -> int:
        copy, offset = _new_shard(folder, config), None
        try:
            while True:
                with self._shard(name) as shard:
                    request = edge.ScrollRequest(offset, COPY_BATCH, None, True, True)
                    records, offset = shard.scroll(request)
                require_room(folder)
                points = [edge.Point(each.id, each.vector or {}, each.payload) for each in records]
                copy.update(edge.UpdateOperation.upsert_points(points))
                if offset is None:
                    return copy.info().points_count
        finally:
            copy.close()

    def _build_graph(self, copy: Path, points: int) -> None:
        """That holds the GIL for minutes, so another process does it."""
        command = [sys.executable, "-P", "-m", "retrieval.index.optimiser", str(copy)]
        with subprocess.Popen(command) as optimiser:
            self._optimisers.append(optimiser)
            try:
                if code := optimiser.wait(OPTIMISE_SECONDS):
                    raise ChildProcessError(f"its optimiser ended with code {code}")
            finally:
                optimiser.kill()
        (copy / OPTIMISED).write_text(str(points))

    def _swap_in(self, name: str, copy: Path, erased: int) -> None:
        live = self._folder / name
        with self._writing, _reported():
            if self._closed:
                raise Unavailable("Exhibit is stopping.", "Try again.")
            if name not in self._missed:  # dropped meanwhile
                return
            shard = edge.EdgeShard.load(str(copy))
            for operation in self._missed[name]:
                shard.update(operation)
            shard.close()
            (copy / UNERASED).write_bytes(b"." * (_unerased(live) - erased))
            with self._using:
                self._shards.pop(name).close()
                old = live.rename(self._folder / f"{name}.old")
                copy.rename(live)
            shutil.rmtree(old)

    def _write(self, name: str, operation: edge.UpdateOperation) -> None:
        with self._writing, self._shard(name) as shard:
            # It writes to mapped files, where a full disk gives no error but kills the process.
            require_room(self._folder)
            shard.update(operation)
            self._missed.get(name, []).append(operation)

    @contextmanager
    def _shard(self, name: str) -> Iterator[edge.EdgeShard]:
        with self._using, _reported():
            if self._closed:
                raise Unavailable("Exhibit is stopping.", "Try again.")
            if name not in self._shards:
                if not (self._folder / name).exists():
                    raise index_lost(name)
                try:
                    self._shards[name] = edge.EdgeShard.load(str(self._folder / name))
                except Exception as error:
                    raise index_lost(name, f"damaged ({error})") from error
            yield self._shards[name]


def _new_shard(folder: Path, config: edge.EdgeConfig) -> edge.EdgeShard:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    require_room(folder)
    shard = edge.EdgeShard.create(str(folder), config)
    for field in FILTER_FIELDS:
        schema = edge.KeywordIndexParams(enable_hnsw=field == "collection")
        shard.update(edge.UpdateOperation.create_field_index(field, schema))
    return shard


def _unerased(shard_folder: Path) -> int:
    note = shard_folder / UNERASED
    return note.stat().st_size if note.exists() else 0


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except ExhibitError:
        raise
    except Exception as error:  # the engine has no error types of its own
        raise Unavailable(
            f"The index cannot be used: {error}.", "Check that its disk has room."
        ) from error
