"""The wiring: everything that use cases need, built from the settings."""

from __future__ import annotations

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from types import TracebackType
from typing import TYPE_CHECKING, Self

from cachetools import LRUCache

from app.settings import Settings, secret
from app.workers import Workers, worker_settings
from retrieval.index.engine import Engine
from retrieval.search import Searcher
from store.blob_cache import BlobCache
from store.blobs import Blobs, FolderBlobs
from store.errors import NotFound, Unavailable
from store.store import Store

if TYPE_CHECKING:
    from generation.evidence import Evidence
    from generation.model import VisionModel

DATABASE_FILE = "exhibit.db"
BLOBS_FOLDER = "blobs"
ELEMENTS_KEPT = 2000  # in memory with their facts, since questions keep finding the same ones
GLOSSARY_FILE = "glossary.txt"


class Exhibit:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        try:
            settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Unavailable(
                f"The data folder {settings.home} cannot be made: {error.strerror}.",
                "Set EXHIBIT_HOME to a folder that you can write to.",
            ) from error
        database_url = secret(settings.database_url) or f"sqlite:///{settings.home / DATABASE_FILE}"
        self.blob_cache = BlobCache(settings.home / "cache", settings.s3_cache_mb * 10**6)
        self.store = Store(database_url, _blobs(settings, self.blob_cache))
        self.engine = _engine(settings)
        self.searcher = Searcher(
            self.store, self.engine, settings.reranker, settings.home / GLOSSARY_FILE
        )
        self.model = _model(settings, self.store)
        self.model_calls = ThreadPoolExecutor(settings.vlm_concurrency, "model")
        self.workers = Workers(settings, settings.workers, background=True)
        # For what a caller waits on, which must not queue behind an ingest.
        self.interactive_workers = Workers(settings, 1, background=False)
        # Opening a file can take minutes, and no question waits for that.
        self.upload_workers = Workers(settings, 1, background=False)
        self.job_queued = threading.Event()
        self.recent_evidence: LRUCache[object, Evidence] = LRUCache(ELEMENTS_KEPT)
        self.recent_evidence_lock = threading.Lock()

    def close(self) -> None:
        self.workers.close()
        self.interactive_workers.close()
        self.upload_workers.close()
        self.model_calls.shutdown(wait=False, cancel_futures=True)
        self.engine.close()
        self.store.metrics.flush()
        self.store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()


def require_data(settings: Settings) -> None:
    parts = (settings.home / name for name in (DATABASE_FILE, BLOBS_FOLDER))
    if not (settings.database_url or any(map(os.path.exists, parts))):
        raise NotFound(f"{settings.home} holds no Exhibit data.", "Check EXHIBIT_HOME.")


@cache
def worker_exhibit() -> Exhibit:
    """For tasks: this worker's own connections. It must not touch the embedded index."""
    return Exhibit(worker_settings())


def _blobs(settings: Settings, blob_cache: BlobCache) -> Blobs:
    if not settings.s3_url:
        return FolderBlobs(settings.home / BLOBS_FOLDER)
    from store.s3 import Bucket, S3Blobs

    keys = secret(settings.s3_access_key) or "", secret(settings.s3_secret_key) or ""
    return S3Blobs(
        Bucket(settings.s3_url, *keys, settings.s3_endpoint, settings.s3_region), blob_cache
    )


def _engine(settings: Settings) -> Engine:
    if settings.qdrant_url:
        from retrieval.index.server import ServerEngine

        return ServerEngine.at(settings.qdrant_url, secret(settings.qdrant_api_key))
    from retrieval.index.shared import SharedEngine

    return SharedEngine(settings.home / "index")


def _model(settings: Settings, store: Store) -> VisionModel | None:
    if not (settings.vlm_url and settings.vlm_model):
        return None
    from app.operations.metered_model import MeteredModel

    key = secret(settings.vlm_api_key)
    return MeteredModel(
        store.metrics, settings.vlm_url, settings.vlm_model, key, timeout=settings.vlm_timeout
    )
