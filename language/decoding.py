"""Bytes as text, in the encodings that Windows, Excel and editors save in."""

from charset_normalizer import from_bytes

# Left to choose among all code pages, it takes a short Western file for a Baltic or Czech one.
# The first that fits is taken, as by its own scores "€m" in UTF-8 looks better as "â‚¬m".
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decoded(data: bytes) -> str | None:
    """None if the bytes are text in none of them."""
    fitting = from_bytes(data, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False)
    best = min(fitting, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    return None if best is None else str(best)
