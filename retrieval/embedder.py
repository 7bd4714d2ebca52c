"""Text to unit vectors: a small ONNX model by default, any sentence-transformers one by name."""

import hashlib
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from language.text import clean
from store.errors import Unavailable

# The variant is part of the name, because int8 vectors differ from the full model's.
DEFAULT_EMBEDDER = "all-MiniLM-L6-v2-int8"
ONNX_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
ONNX_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # so that one name means one model
MAX_TOKENS = 256

Vectors = NDArray[np.float32]
_loading = threading.Lock()


class Encoder(Protocol):
    dimension: int

    def encode(self, texts: Sequence[str], as_query: bool) -> Vectors: ...


def embed(embedder: str, texts: Sequence[str], *, as_query: bool = False) -> Vectors:
    return encoder(embedder).encode([clean(text) for text in texts], as_query)


def vector_key(embedder: str, dimension: int, text: str) -> str:
    return hashlib.sha256(f"{embedder}/{dimension}\n{clean(text)}".encode()).hexdigest()[:32]


def encoder(embedder: str) -> Encoder:
    with _loading:
        return _load(embedder)


@cache
def _load(embedder: str) -> Encoder:
    return OnnxEncoder() if embedder == DEFAULT_EMBEDDER else TransformerEncoder(embedder)


class OnnxEncoder:
    dimension = 384

    def __init__(self) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(_hub_file("tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            _hub_file("onnx/model_quantized.onnx"), options, providers=["CPUExecutionProvider"]
        )

    def encode(self, texts: Sequence[str], as_query: bool) -> Vectors:
        # One at a time: padding costs more than batching saves, and int8 scales would make a
        # vector depend on the rest of its batch.
        vectors = np.empty((len(texts), self.dimension), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            ids = np.array([self._tokenizer.encode(text).ids], np.int64)
            feed = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            pooled = self._session.run(None, {"input_ids": ids, **feed})[0][0].mean(axis=0)
            vector[:] = pooled / np.linalg.norm(pooled)
        return vectors


class TransformerEncoder:
    def __init__(self, name: str) -> None:
        self._model = load_transformer("SentenceTransformer", name)
        self.dimension = self.encode([""], as_query=False).shape[1]

    def encode(self, texts: Sequence[str], as_query: bool) -> Vectors:
        encode = self._model.encode_query if as_query else self._model.encode_document
        vectors = encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, np.float32)


def place_and_revision(name: str) -> tuple[str, str | None]:
    """A name on the hub may end in `@` and a commit."""
    pinned = re.fullmatch(r"(.+)@([0-9a-f]{40})", name)
    return (pinned[1], pinned[2]) if pinned else (name, None)


def load_transformer(kind: str, name: str) -> Any:
    place, revision = place_and_revision(name)
    try:
        model_class = getattr(import_module("sentence_transformers"), kind)
    except ImportError as error:
        raise Unavailable(
            f"The model {name!r} needs sentence-transformers, which is not installed.",
            'Install the extra with `pip install ".[models]"`.',
        ) from error
    with suppress(OSError, ValueError):  # a cached model needs no call to the hub
        return model_class(place, revision=revision, local_files_only=True)
    try:
        return model_class(place, revision=revision)
    except (OSError, ValueError) as error:
        raise _not_fetched(name, error) from error


def _hub_file(name: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(ONNX_REPOSITORY, name, revision=ONNX_REVISION)
    if isinstance(cached, str):
        return cached
    try:
        return hf_hub_download(ONNX_REPOSITORY, name, revision=ONNX_REVISION)
    except (OSError, ValueError) as error:
        raise _not_fetched(ONNX_REPOSITORY, error) from error


def _not_fetched(name: str, error: Exception) -> Unavailable:
    return Unavailable(
        f"The model {name!r} could not be loaded ({type(error).__name__}).",
        "Check its name, and that huggingface.co can be reached for the first download.",
    )
