"""Peak memory of `exhibit add` by length: `python -m benchmarks long_files 200 2000`.

Each page is synthetic: a heading, a paragraph of its own and, on one in ten, a table.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import measured
from tests.ingest.pages import PROSE, new_page, paragraph, ruled_table


def write_pages(path, count):
    document = None
    for number in range(count):
        document, page = new_page(document, 420, 300)
        page.insert_text((40, 60), f"Pump {number}", fontname="hebo", fontsize=14)
        paragraph(page, 75, f"{PROSE} It has run for {37 * number} hours.", 40, 380, size=9)
        if number % 10 == 0:
            rows = [[f"P-{number}-{at}", str(number + at)] for at in range(3)]
            ruled_table(page, 160, [["Part", "Stock"], *rows], left=40)
    document.save(path)


if __name__ == "__main__":
    for pages in map(int, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as folder:
            write_pages(pdf := Path(folder, "long.pdf"), pages)
            print(pages, "pages:", measured(Path(folder, "home"), "add", pdf).a_page(pages))
