"""Time and memory to open a workbook: `python -m benchmarks formats 100000` for that many cells."""

import resource
import sys
import tempfile
import time
from pathlib import Path

import openpyxl

from ingest.intake import prepare

COLUMNS = 10


def write_workbook(path: Path, cells: int) -> None:
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Readings")
    sheet.append(["Site", *(f"Meter {column}" for column in range(1, COLUMNS))])
    for row in range(1, cells // COLUMNS):
        sheet.append([f"Site {row}", *(row * 1.25 + column for column in range(1, COLUMNS))])
    workbook.save(path)


def main(cells: int) -> None:
    # Docling is an extra, and its import must not be in the time.
    import ingest.formats.docling_backends  # noqa: F401

    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "readings.xlsx")
        write_workbook(source, cells)
        start = time.process_time()
        pages = prepare(source, source.name, Path(folder)).page_count
        seconds = time.process_time() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{cells:,} cells: {pages:,} pages, {seconds:.1f} CPU seconds, {megabytes} MB at peak")


if __name__ == "__main__":
    main(int(sys.argv[1]))
