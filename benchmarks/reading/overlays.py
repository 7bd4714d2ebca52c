"""Draw what was read on random pages, to be judged by eye.

`python -m benchmarks overlays OUT FOLDER... [--pages 20] [--seed 0]` takes that many pages from
each folder of PDFs. For each it writes a picture with the blocks outlined (tables blue, figures
red, margins grey, the rest green) and the Markdown of its tables.
"""

import argparse
import io
import random
from pathlib import Path

import pymupdf
from PIL import Image, ImageDraw

from ingest.page import read_page
from store.grids import table_markdown

COLOURS = {"table": "blue", "figure": "red", "margin": "grey", "caption": "orange"}


def sample(folder, count, seed):
    pages = [
        (pdf, number + 1)
        for pdf in sorted(folder.glob("*.pdf"))
        for number in range(pymupdf.open(pdf).page_count)
    ]
    return sorted(random.Random(seed).sample(pages, count))


def overlay(reading, render):
    picture = Image.open(io.BytesIO(render)).convert("RGB")
    pen = ImageDraw.Draw(picture)
    for block in reading.blocks:
        corners = [edge * side for edge, side in zip(block.box, picture.size * 2, strict=True)]
        width = 6 if block.role in ("table", "figure") else 2
        pen.rectangle(corners, outline=COLOURS.get(block.role, "green"), width=width)
    return picture


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--pages", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for folder in arguments.folders:
        for pdf, number in sample(folder, arguments.pages, arguments.seed):
            reading, render = read_page(pdf, number)
            name = f"{pdf.stem}-{number}"
            overlay(reading, render).save(arguments.out / f"{name}.jpg")
            tables = [table_markdown(block.table) for block in reading.blocks if block.table]
            (arguments.out / f"{name}.md").write_text("\n\n".join(tables))


if __name__ == "__main__":
    main()
