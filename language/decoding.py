"""Bytes as text, in the encodings that Windows, Excel and editors save in."""

from charset_normalizer import from_bytes

# Left to choose among all code pages, it takes a short Western file for a Baltic or Czech one.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decoded(data: bytes) -> str | None:
    """None if the bytes are text in none of them."""
    best = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    return None if best is None else str(best)
