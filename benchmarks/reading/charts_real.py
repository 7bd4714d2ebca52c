"""Real figures beside what was read from them, for checking by eye.

    python -m benchmarks charts_real OUT HOME...

Writes a picture for each figure that holds numbers, and its reading to readings.md. Pages are
split in two by a hash, so that the readers can be tuned on one half and measured on the other.
"""

import argparse
import zlib
from pathlib import Path

from benchmarks.figures.stored_figures import stored
from ingest.charts.markdown import chart_markdown


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("homes", type=Path, nargs="+")
    parser.add_argument("--half", type=int, choices=[0, 1], default=1)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    entries: list[str] = []
    for item in stored(options.homes):
        figure = item.element
        half = zlib.crc32(f"{item.document.name}{figure.locations[0].page}".encode()) % 2
        numbers = sum(any(map(str.isdigit, word.text)) for word in figure.words)
        if half == options.half and (numbers > 1 or figure.chart):
            item.crop().save(options.out / f"{len(entries)}.png")
            table = chart_markdown(figure.chart) if figure.chart else ""
            entries.append(f"## {len(entries)}: {item}\n\n{table}\n")
    (options.out / "readings.md").write_text("\n".join(entries), encoding="utf-8")


if __name__ == "__main__":
    main()
