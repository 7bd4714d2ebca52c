"""RapidOCR's weights, run without its own code. Their names and shapes are not its public API."""

from functools import cache
from typing import Any, Literal

import cv2
import numpy as np

from ingest.layout.canvas import Pixels
from ingest.layout.sessions import session

Job = Literal["det", "rec"]


def run_model(job: Job, image: Pixels, min_width: int = 0) -> Pixels:
    batch = cv2.dnn.blobFromImage(image, 1 / 127.5, mean=(127.5,) * 3, swapRB=True)
    if batch.shape[3] < min_width:
        batch = np.pad(batch, [(0, 0)] * 3 + [(0, min_width - batch.shape[3])])
    output: Pixels = _model(job).run(None, {"x": batch})[0]
    return output


@cache
def alphabet() -> list[str]:
    """What the recogniser can write, by the index of its output."""
    listed = _model("rec").get_modelmeta().custom_metadata_map["character"].splitlines()
    return ["", *listed, " "]


def _model(job: Job) -> Any:
    return session("rapidocr", f"models/PP-OCRv6_{job}_small.onnx")
