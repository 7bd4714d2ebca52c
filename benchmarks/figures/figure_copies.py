"""Whether copies of real figures collapse and revisions stay apart.

    python -m benchmarks figure_copies COUNT HOME...

Each sampled figure is rescaled and recompressed, as if pasted into another document. A revision
has one short thin line more. Neither has any words read, so the pixels alone decide.
"""

import random
import sys
import time
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from PIL import Image, ImageDraw

from benchmarks.figures.stored_figures import stored
from ingest.figures.copies import same_figure
from ingest.figures.picture_hash import hash_bands, near, picture_hash
from store.pictures import jpeg, open_render


def pasted(crop: Image.Image, rng: random.Random) -> Image.Image:
    scale = rng.uniform(0.7, 1.3)
    size = round(crop.width * scale), round(crop.height * scale)
    compressed = open_render(jpeg(crop, rng.randint(60, 90)))
    return open_render(jpeg(compressed.resize(size, Image.Resampling.BICUBIC)))


def revised(crop: Image.Image, rng: random.Random) -> Image.Image:
    x, y = (round(side * rng.uniform(0.2, 0.7)) for side in crop.size)
    light = crop.convert("L").crop((x, y, x + 30, y + 20)).resize((1, 1)).tobytes()[0] > 127
    revision = crop.copy()
    ImageDraw.Draw(revision).line((x, y, x + 30, y + 20), "black" if light else "white", 2)
    return revision


def nominated(first: int, second: int) -> bool:
    return near(first, second) and not set(hash_bands(first)).isdisjoint(hash_bands(second))


def main(count: int, homes: list[Path]) -> None:
    rng = random.Random(0)
    kept = [
        f for f in stored(homes) if f.element.triage and f.element.triage.verdict != "decoration"
    ]
    totals: Counter[str] = Counter()
    hashes, seconds = [], 0.0
    for item in rng.sample(kept, count):
        crop, figure = item.crop(), replace(item.element, words=[], raster=True)
        copy, revision = pasted(crop, rng), pasted(revised(crop, rng), rng)
        hashes.append((item.document.id, picture_hash(crop)))
        found = nominated(picture_hash(crop), picture_hash(copy))
        started = time.process_time()
        same = same_figure(figure, crop, figure, copy)
        seconds += time.process_time() - started
        totals["copies nominated"] += found
        totals["copies collapsed"] += found and same
        totals["revisions kept apart"] += not same_figure(figure, crop, figure, revision)
    pairs = [(a, b) for (ours, a), (theirs, b) in combinations(hashes, 2) if ours != theirs]
    sharing = sum(not set(hash_bands(a)).isdisjoint(hash_bands(b)) for a, b in pairs)
    print(f"Of {count}: {dict(totals)}; {seconds / count:.2f} CPU s a comparison")
    print(f"{sharing} of {len(pairs)} pairs from different documents share an index key")


if __name__ == "__main__":
    main(int(sys.argv[1]), [Path(home) for home in sys.argv[2:]])
