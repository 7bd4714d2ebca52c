"""Ingest beside the `strong` peer, by kind of page: `python -m benchmarks ingest FOLDER HOME`.

FOLDER has a folder of PDFs for each kind. HOME is a new data folder for them all, which is kept.
Exhibit's figures include its start-up, and the peer's do so only in the total.
"""

import sys
import tempfile
import time
from pathlib import Path

from app.operations.telemetry import silence_libraries
from benchmarks.answering.strong import Strong
from benchmarks.measuring import measured


def report(kind, pages, ours, theirs):
    print(
        f"{kind}, {pages} pages: Exhibit {ours.cpu / pages:.3f} CPU s a page, "
        f"strong {theirs / pages:.3f}, {theirs / ours.cpu:.2f} times; "
        f"largest process {ours.largest_megabytes} MB",
        flush=True,
    )


def main(folder, home):
    if home.exists():
        raise SystemExit("HOME must be new, or nothing would be ingested")
    silence_libraries()
    start, total = time.process_time(), 0
    peer = Strong()
    print(f"strong starts in {time.process_time() - start:.1f} CPU s")
    theirs = time.process_time() - start
    for kind in sorted(folder.iterdir()):
        start = time.process_time()
        pages = sum(map(peer.add, sorted(kind.iterdir())))
        taken = time.process_time() - start
        with tempfile.TemporaryDirectory() as scratch:
            report(kind.name, pages, measured(Path(scratch), "add", kind), taken)
        total, theirs = total + pages, theirs + taken
    report("all", total, measured(home, "add", folder), theirs)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
