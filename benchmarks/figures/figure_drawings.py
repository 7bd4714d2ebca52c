"""Copies and revisions of seeded drawings, through ingest.

    python -m benchmarks figure_drawings write FOLDER COUNT
    EXHIBIT_HOME=HOME exhibit add FOLDER
    python -m benchmarks figure_drawings score HOME

Each file holds one drawing: the original on page 1, and then each of its variants.
"""

import sys
from collections import Counter
from pathlib import Path

from benchmarks.figures.stored_figures import stored
from store.documents import Scope
from tests.ingest.figures.drawings import drawing, manual

COPIES = {
    "vector, 70%": {"scale": 0.7},
    "vector, 130%": {"scale": 1.3},
    "JPEG, 200 DPI, quality 85": {"dpi": 200, "quality": 85, "scale": 1.15},
    "JPEG, 130 DPI, quality 50": {"dpi": 130, "quality": 50},
    "JPEG, 150 DPI, quality 30, 80%": {"dpi": 150, "quality": 30, "scale": 0.8},
    "JPEG, 96 DPI, quality 70": {"dpi": 96, "quality": 70},
}
REVISIONS = {
    "one digit": ({"digit": "9"}, {}),
    "one digit, JPEG": ({"digit": "6"}, {"dpi": 130, "quality": 50}),
    "one line": ({"extra_line": True}, {"scale": 0.9}),
}


def write(folder: Path, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    variants = [({}, {}), *(({}, how) for how in COPIES.values()), *REVISIONS.values()]
    for seed in range(300, 300 + count):
        pages = [(drawing(seed, **change), how) for change, how in variants]
        (folder / f"{seed}.pdf").write_bytes(manual(pages))


def score(home: Path) -> None:
    names = ["the original", *COPIES, *REVISIONS]
    joined: Counter[str] = Counter()
    for item in stored([home]):
        if item.element.locations[0].page == 1:
            hits = item.exhibit.store.hits
            shown = hits.showable([item.element.id], Scope()).get(item.element.id)
            places = hits.places_of_copies(shown, Scope()) if shown else []
            own = {
                names[place.page - 1] for place in places if place.document_id == item.document.id
            }
            joined.update([names[0], *own])
            joined["another drawing"] += len(places) - len(own)
            print(item, "missed:", sorted(set(COPIES) - own), "wrong:", sorted(own - set(COPIES)))
    for name in [*names[1:], "another drawing"]:
        print(f"{name}: {joined[name]} of {joined[names[0]]} joined the original")


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        score(Path(sys.argv[2]))
