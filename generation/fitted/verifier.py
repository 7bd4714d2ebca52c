"""A small cross-encoder, which reads a question beside a label or a sentence."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from generation.fitted.models import FOLDER

NETWORK, VOCABULARY = "verifier.onnx", "vocabulary.txt"
MAX_TOKENS = 112
SCORES_KEPT = 10_000


class Verifier:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import BertWordPieceTokenizer

        self._tokenizer = BertWordPieceTokenizer(str(folder / VOCABULARY))
        self._tokenizer.enable_truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / NETWORK, options, providers=["CPUExecutionProvider"]
        )
        self.score = lru_cache(SCORES_KEPT)(self._score)

    def _score(self, asked: str, shown: str) -> float:
        """The log odds that what is shown is what is asked for."""
        pair = self._tokenizer.encode(asked, shown)
        feed = {"ids": np.array([pair.ids]), "sides": np.array([pair.type_ids])}
        return float(self._session.run(None, feed)[0].item())


@cache
def shipped_verifier() -> Verifier:
    return Verifier(FOLDER)
