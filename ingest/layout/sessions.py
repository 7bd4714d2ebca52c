"""ONNX sessions for the layout and OCR models, which ship inside packages."""

import os
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2


def packaged(package: str, path: str) -> Path:
    """A file of an installed package, found without importing that package."""
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None, f"{package} is not installed"
    return Path(spec.origin).parent / path


@cache
def session(package: str, path: str, edit: Callable[[bytes], bytes] = bytes) -> Any:
    """One thread that never spins: pages are read in parallel by processes."""
    onnxruntime = _runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # every input has a new shape
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        edit(packaged(package, path).read_bytes()), options, providers=["CPUExecutionProvider"]
    )


@cache
def _runtime() -> Any:
    """The networks run one at a time, so they share one pool of memory. It never shrinks."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    cv2.setNumThreads(0)
    pool = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", pool, 0, onnxruntime.OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))
    return onnxruntime
