"""Whether the parts that requests need are in order."""

import logging
from collections.abc import Callable
from pathlib import Path

from app.exhibit import Exhibit
from app.use_cases.library import scratch_folder
from app.use_cases.searching import search
from retrieval.search import Search
from store.blobs import DIGEST_LENGTH, is_intact, require_room
from store.documents import Scope
from store.errors import ExhibitError, Unavailable

log = logging.getLogger(__name__)

NO_BLOB = "0" * DIGEST_LENGTH  # only a store that answers can say that it is missing


def check_ready(exhibit: Exhibit) -> None:
    """Anybody may ask, so the error names only the part. The vision model is not among them:
    taking the server out of service for its sake would stop search too."""
    checks: dict[str, Callable[[], object]] = {
        "database": exhibit.store.versions.active,
        "file store": lambda: is_intact(exhibit.store.blobs, NO_BLOB),
        "index": lambda: search(exhibit, Search("ready", Scope(), limit=1)),
        "data folder": lambda: _check_folder(exhibit),
    }
    for part, check in checks.items():
        try:
            check()
        except (ExhibitError, OSError) as error:
            log.warning("the %s is not ready: %s", part, error)
            raise Unavailable(f"The {part} is not ready.", "The log has the cause.") from error


def _check_folder(exhibit: Exhibit) -> None:
    with scratch_folder(exhibit) as folder:
        require_room(Path(folder))
