"""Python's collector of reference cycles, set for a program that holds many objects."""

import atexit
import gc

# At Python's 700 it takes a tenth of a page's reading, and finds nothing there.
NEW_OBJECTS = 50_000


def collect_seldom() -> None:
    gc.set_threshold(NEW_OBJECTS)
    atexit.register(gc.freeze)  # or the interpreter ends with a search of all its objects
