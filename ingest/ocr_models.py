"""PP-OCRv6's two networks, as `fitting/ocr_weights.py` quantised them."""

import hashlib
from functools import cache
from typing import Any, Literal

import cv2
import numpy as np
from cachetools import LRUCache, cached

from ingest.layout.canvas import Pixels
from ingest.layout.sessions import session

Job = Literal["det", "rec"]
WEIGHTS = "ocr_weights/{}.onnx"
REMEMBERED_BYTES = 20_000_000


def _fingerprint(job: Job, image: Pixels, min_width: int = 0) -> tuple[object, ...]:
    return job, image.shape, min_width, hashlib.sha256(np.ascontiguousarray(image).data).digest()


@cached(LRUCache(REMEMBERED_BYTES, lambda output: output.nbytes + 500), _fingerprint)
def run_model(job: Job, image: Pixels, min_width: int = 0) -> Pixels:
    """For "det", each pixel's chance of being text. For "rec", three rows: each step's likeliest
    index in the alphabet, its chance, and a space's. A logo on every page is read only once."""
    batch = cv2.dnn.blobFromImage(image, 1 / 127.5, mean=(127.5,) * 3, swapRB=True)
    if batch.shape[3] < min_width:
        batch = np.pad(batch, [(0, 0)] * 3 + [(0, min_width - batch.shape[3])])
    output = _model(job).run(None, {"x": batch})[0][0]
    if job == "det":
        return np.array(output[0])  # a copy, which does not pin the session's memory
    best = output.argmax(axis=1)
    return np.array([best, output[range(len(best)), best], output[:, -1]])


@cache
def alphabet() -> list[str]:
    """What the recogniser can write, by the index of its output."""
    listed = _model("rec").get_modelmeta().custom_metadata_map["character"].splitlines()
    return ["", *listed, " "]


def _model(job: Job) -> Any:
    return session("ingest", WEIGHTS.format(job))
