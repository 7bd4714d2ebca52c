"""A fingerprint of a picture, and the index keys by which its near copies find each other."""

import hashlib
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ingest.figures.ink import body_box

BITS = 63  # so that it fits a signed SQL integer
NEAR_BITS = 8
BLOCKS = 6
THUMBNAIL = 48
FREQUENCIES = 10


def picture_hash(crop: Image.Image) -> int:
    """Signs of fixed random projections of the picture's coarse structure.

    The usual hash takes the sign of each frequency itself. In a symmetric drawing half of those
    are zero, and their bits are noise; a projection mixes them all, so every bit is as steady.
    """
    grey = crop.convert("L")
    size = (THUMBNAIL, THUMBNAIL)
    thumbnail = grey.resize(size, Image.Resampling.BOX, box=body_box(grey))
    signs = _projections() @ np.asarray(thumbnail, dtype=np.float64).ravel() > 1e-6
    return sum(1 << bit for bit in np.flatnonzero(signs).tolist())


def hash_bands(fingerprint: int) -> list[int]:
    """Fifteen keys of 21 bits each: one for every pair of the hash's six blocks.

    Hashes that differ in four bits or fewer leave two blocks whole, so they always share a key.
    """
    blocks = [
        sum((fingerprint >> bit & 1) << at for at, bit in enumerate(range(block, BITS, BLOCKS)))
        for block in range(BLOCKS)
    ]
    pairs = combinations(blocks, 2)
    return [pair << 22 | first << 11 | second for pair, (first, second) in enumerate(pairs)]


def hash_distance(first: int, second: int) -> int:
    return (first ^ second).bit_count()


def near(first: int, second: int) -> bool:
    return hash_distance(first, second) <= NEAR_BITS


@cache
def _projections() -> NDArray[np.float64]:
    frequency = np.arange(FREQUENCIES)
    waves = np.cos(np.pi * np.outer(frequency, np.arange(THUMBNAIL) + 0.5) / THUMBNAIL)
    # All pictures are strongest, and most alike, at the lowest frequencies: weigh those down.
    weights = np.sqrt(np.hypot(*np.meshgrid(frequency, frequency))).reshape(-1, 1)
    # Hashes are stored, so the mix comes from a source that no library upgrade can change.
    noise = hashlib.shake_128(b"picture hash").digest(BITS * FREQUENCIES**2)
    mix = np.frombuffer(noise, np.uint8).reshape(BITS, -1) - 127.5
    return np.asarray(mix @ (weights * np.kron(waves, waves)), dtype=np.float64)
