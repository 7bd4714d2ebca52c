"""Late interaction with page renders: a vector for each patch of a page and token of a query."""

import hashlib
import json
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrieval.embedder import load_transformer, place_and_revision
from store.errors import BadInput, Conflict
from store.pictures import open_render
from store.versions import Version

Patches = NDArray[np.float16]  # a row for each; half precision ranks as well, in half the room
KIND = "MultiVectorEncoder"
# A process holds one copy of the model, whose processor cannot serve two threads at once.
_using = threading.Lock()


def of_render(model: str, render: bytes) -> Patches:
    with _using:
        return _patches(_load(model).encode_document, open_render(render))


@lru_cache(maxsize=64)
def of_query(model: str, text: str) -> Patches:
    with _using:
        return _patches(_load(model).encode_query, text)


def dimension_of(model: str) -> int:
    return int(of_query(model, "page").shape[1])


def check_page_dimension(version: Version) -> None:
    if (dimension := dimension_of(version.page_model)) != version.page_dimension:
        raise Conflict(
            f"The index holds page vectors of {version.page_dimension} dimensions, but "
            f"{version.page_model} now makes {dimension}.",
            "Run `exhibit reindex --rebuild`.",
        )


def render_key(version: Version, render: bytes) -> str:
    made_by = f"{version.page_model}/{version.page_dimension}\n".encode()
    return hashlib.sha256(made_by + render).hexdigest()[:32]


def _patches(encode: Any, one: object) -> Patches:
    return np.asarray(encode([one], convert_to_numpy=True, show_progress_bar=False)[0], "<f2")


@cache
def _load(name: str) -> Any:
    model = load_transformer(KIND, name)
    if "image" not in model.modalities or not _has_own_projection(model, name):
        raise BadInput(
            f"The model {name!r} is not a late-interaction model for pictures.",
            "Name one of the ColPali family.",
        )
    return model


def _has_own_projection(model: Any, name: str) -> bool:
    """The library gives any other model a random one, which differs each time it is loaded."""
    from sentence_transformers.util import load_file_path

    place, revision = place_and_revision(name)
    saved = load_file_path(
        place, "config_sentence_transformers.json", revision=revision, local_files_only=True
    )
    if saved and json.loads(Path(saved).read_bytes()).get("model_type") == KIND:
        return True
    return bool(model[0].transformer_task == "retrieval")
