"""Triage against model-made labels: `python -m benchmarks figure_triage HOME...`.

The folders hold the ingested `esg` and `longdocs` sets. A label names a place on a page, and is
matched to the figure that best covers it, so the labels outlive changes to the layout parser.
"""

import csv
import sys
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.figures.stored_figures import stored
from store.elements import Element
from store.geometry import Box

LABELS = Path(__file__).with_name("figure_triage_labels.csv")


def verdict_at(box: Box, figures: list[Element]) -> str:
    best = max(figures, key=lambda figure: box.overlap(figure.locations[0].box), default=None)
    if best is None or box.overlap(best.locations[0].box) < box.area / 2:
        return "no longer a figure"
    return best.triage.verdict if best.triage else "not triaged"


def main(homes: list[Path]) -> None:
    on_page = defaultdict(list)
    for item in stored(homes):
        on_page[item.document.name, item.element.locations[0].page].append(item.element)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in csv.DictReader(LABELS.read_text().splitlines()):
        box = Box(*map(float, row["box"].split()))
        verdict = verdict_at(box, on_page[row["document"], int(row["page"])])
        counts[row["label"]][verdict] += 1
        if verdict == "decoration" != row["label"]:
            print("dropped:", *row.values())
    for label, verdicts in sorted(counts.items()):
        print(f"{label} ({verdicts.total()}): {dict(verdicts)}")
    verdicts = Counter(f.triage.verdict for page in on_page.values() for f in page if f.triage)
    print(f"all {verdicts.total()} figures: {dict(verdicts)}")


if __name__ == "__main__":
    main([Path(home) for home in sys.argv[1:]])
