"""Tables against exact labels: `python -m benchmarks grids FOLDER [--half tuned|held]`.

FOLDER has pdfs/ and tables.jsonl, a table a line: document, page and cells. Each filled cell is
paired with the next to its right and the next below it. A table is whole if one element has
exactly its pairs. Every second file by name was kept out of sight: that is the held half.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import pymupdf

from ingest.join import join_pages
from ingest.page import read_page
from store.elements import Cell, Element, Table
from store.geometry import WHOLE_PAGE
from store.grids import grid

Pairs = Counter[tuple[str, str, str]]


class Score(NamedTuple):
    precision: float
    recall: float
    whole: int
    tables: int


def pairs_of(cells: Iterable[Cell]) -> Pairs:
    """The labels count a footnote's mark as part of its cell's text."""
    plain = {c: re.sub(r"[\W_]", "", (c.text + "".join(c.marks)).casefold()) for c in cells}
    rows = grid(Table(list(plain)))
    found = {
        (way, first, second)
        for way, lines in (("right", rows), ("below", list(zip(*rows, strict=True))))
        for line in lines
        for first, second in pairwise(cell for cell in line if cell and plain[cell])
        if first is not second
    }
    return Counter((way, plain[first], plain[second]) for way, first, second in found)


def labelled_tables(folder: Path) -> dict[str, list[Pairs]]:
    tables: dict[str, list[Pairs]] = {}
    for table in map(json.loads, (folder / "tables.jsonl").read_text().splitlines()):
        cells = [Cell(**cell, box=WHOLE_PAGE, page=table["page"]) for cell in table["cells"]]
        tables.setdefault(table["document"], []).append(pairs_of(cells))
    return tables


def score(elements: Iterable[Element], labelled: list[Pairs]) -> Score:
    read = [pairs_of(element.table.cells) for element in elements if element.table]
    found, wanted = (sum(tables, Pairs()) for tables in (read, labelled))
    right = (found & wanted).total()
    whole = sum(table in read for table in labelled)
    return Score(right / max(1, found.total()), right / wanted.total(), whole, len(labelled))


def summary(scores: list[Score]) -> str:
    precision, recall = mean(s.precision for s in scores), mean(s.recall for s in scores)
    whole, tables = sum(s.whole for s in scores), sum(s.tables for s in scores)
    return (
        f"precision {precision:.1%}, recall {recall:.1%}, "
        f"F1 {2 * precision * recall / (precision + recall):.1%}, whole {whole} of {tables}"
    )


def _elements(pdf: Path) -> Iterable[Element]:
    readings = [read_page(pdf, number + 1)[0] for number in range(len(pymupdf.open(pdf)))]
    return join_pages(pdf.name, lambda: iter(readings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=["tuned", "held"], default="held")
    given = parser.parse_args()
    labelled = labelled_tables(given.folder)
    names = sorted(labelled)[given.half == "held" :: 2]
    print(summary([score(_elements(given.folder / "pdfs" / n), labelled[n]) for n in names]))


if __name__ == "__main__":
    main()
