"""The `strong` peer: a good text pipeline.

pymupdf4llm's Markdown with its layout model and RapidOCR; chunks of 150 words every 125; rank-bm25
and all-MiniLM-L6-v2 fused by RRF; ms-marco-MiniLM-L6-v2 on the top 20. It runs on one thread.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from rank_bm25 import BM25Okapi

from evaluation.recall import Hit
from store.elements import Location
from store.geometry import WHOLE_PAGE

CHUNK_WORDS, STRIDE = 150, 125
RRF_K = 60
RERANKED = 20


@dataclass(frozen=True)
class Chunk:
    document: str
    page: int
    text: str


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _hold_onnx_to_one_thread() -> None:
    """Its idle threads spin, which would count against the peer's CPU time."""
    import cv2
    import onnxruntime

    start = onnxruntime.InferenceSession.__init__

    def on_one_thread(
        self: Any, model: Any, sess_options: Any = None, *rest: Any, **named: Any
    ) -> None:
        options = sess_options or onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        start(self, model, options, *rest, **named)

    onnxruntime.InferenceSession.__init__ = on_one_thread
    cv2.setNumThreads(1)


class Strong:
    def __init__(self) -> None:
        import torch
        from sentence_transformers import CrossEncoder, SentenceTransformer

        torch.set_num_threads(1)
        _hold_onnx_to_one_thread()
        self._embedder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
        self._reranker = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2")
        self._documents: dict[str, tuple[list[Chunk], Any]] = {}
        self._indexes: dict[str | None, tuple[list[Chunk], Any, BM25Okapi]] = {}

    def add(self, pdf: Path) -> int:
        """Gives the number of pages."""
        import pymupdf4llm
        from pymupdf4llm.ocr import rapidocr_api

        pages = pymupdf4llm.to_markdown(pdf, page_chunks=True, ocr_function=rapidocr_api.exec_ocr)
        chunks = [
            Chunk(pdf.name, number, " ".join(words[at : at + CHUNK_WORDS]))
            for number, words in enumerate((page["text"].split() for page in pages), 1)
            for at in range(0, len(words), STRIDE)
        ]
        vectors = self._embedder.encode([c.text for c in chunks], normalize_embeddings=True)
        self._documents[pdf.name] = (chunks, vectors)
        self._index(pdf.name)
        return len(pages)

    def search(self, query: str, document: str | None) -> list[Hit]:
        chunks, vectors, bm25 = self._index(document)
        dense = vectors @ self._embedder.encode(query, normalize_embeddings=True)
        fused = sum(
            1 / (RRF_K + 1 + np.argsort(np.argsort(-scores)))
            for scores in (dense, bm25.get_scores(_tokens(query)))
        )
        ranked = [chunks[at] for at in np.argsort(-fused)[: 5 * RERANKED]]
        scores = self._reranker.predict([(query, chunk.text) for chunk in ranked[:RERANKED]])
        ranked[:RERANKED] = [ranked[at] for at in np.argsort(-scores)]
        return [Hit("", c.document, "text", [Location(c.page, WHOLE_PAGE)]) for c in ranked]

    def _index(self, document: str | None) -> tuple[list[Chunk], Any, BM25Okapi]:
        if document not in self._indexes:
            held = [self._documents[document]] if document else self._documents.values()
            chunks = [chunk for some, _ in held for chunk in some]
            vectors = np.concatenate([vectors for _, vectors in held])
            self._indexes[document] = chunks, vectors, BM25Okapi([_tokens(c.text) for c in chunks])
        return self._indexes[document]
