"""Python's collector of reference cycles, set for a program that holds many objects."""

import gc

# At Python's 700 it takes a tenth of a page's reading and a fifth of start-up, and finds nothing.
NEW_OBJECTS = 50_000


def collect_seldom() -> None:
    gc.set_threshold(NEW_OBJECTS)
