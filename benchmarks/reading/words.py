"""The share of visible text-layer words that ingest kept: `python -m benchmarks words HOME...`.

The words are MuPDF's own listing, and one is visible if the page's render varies inside its box.
It is kept if an element or a running header has a word at that place, and has its letters in the
text that users read. Pages with a garbled text layer are left out, since their codes are no words.
"""

import sys
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pymupdf

from app.exhibit import Exhibit
from app.settings import Settings
from ingest.layout.survey import Survey
from ingest.reading import PageReading
from store.documents import Scope
from store.packing import unpack
from store.pictures import open_render

CONTRAST = 30  # grey levels


def letters(text):
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def visible_words(page, render):
    grey = np.asarray(open_render(render).convert("L"))
    height, width = grey.shape
    to_fractions = page.rotation_matrix * pymupdf.Matrix(1 / page.rect.width, 1 / page.rect.height)
    words = page.get_text("words")
    a, b, c, d, e, f = to_fractions
    corners = np.array([word[:4] for word in words]).reshape(-1, 2, 2) @ [[a, b], [c, d]] + [e, f]
    boxes = np.sort(corners, axis=1).clip(0, 1).reshape(-1, 4).tolist()
    for (x0, y0, x1, y1), text in zip(boxes, (word[4] for word in words), strict=True):
        pixels = grey[int(y0 * height) : int(y1 * height), int(x0 * width) : int(x1 * width)]
        if letters(text) and pixels.size and np.ptp(pixels) > CONTRAST:
            yield text, (x0, y0, x1, y1)


def kept_by_page(store, document):
    """For each page, the text that was kept and the boxes of its words."""
    texts, boxes = defaultdict(str), defaultdict(list)
    for element in store.elements.of(document.id):
        for page in {place.page for place in element.locations}:
            texts[page] += letters(element.markdown + element.caption)
        for word in element.words:
            boxes[word.page].append(word.box)
    readings = [unpack(PageReading, packed) for packed in store.pages.readings(document.id)]
    survey = Survey.of(readings)
    for reading in readings:
        for block in filter(survey.is_running, reading.blocks):
            texts[reading.page.number] += letters(block.text)
            boxes[reading.page.number] += [word.box for word in block.words]
    return texts, boxes


def measure(home):
    store = Exhibit(Settings(home=home)).store
    outcomes, lost, total = Counter(), defaultdict(list), 0
    for document in store.documents.find(Scope()):
        texts, boxes = kept_by_page(store, document)
        pdf = pymupdf.open(
            store.blobs.path(store.documents.source(document.id).pdf), filetype="pdf"
        )
        for page in store.pages.of(document.id):
            garbled = "garbled" in page.reason
            outcomes["ocr (garbled)" if garbled else page.outcome] += 1
            if garbled or page.outcome == "failed":
                continue
            kept = np.array(boxes[page.number]).reshape(-1, 4)
            render = store.pages.render(document.id, page.number)
            for text, box in visible_words(pdf[page.number - 1], render):
                total += 1
                placed = ((kept[:, :2] < box[2:]) & (kept[:, 2:] > box[:2])).all(axis=1).any()
                if not (placed and letters(text) in texts[page.number]):
                    lost[document.name, page.number].append(text)
    missing = sum(map(len, lost.values()))
    print(f"{home.name}: {1 - missing / total:.3%} of {total:,} words; pages {dict(outcomes)}")
    for (name, number), words in sorted(lost.items(), key=lambda each: -len(each[1]))[:15]:
        print(f"  {name}, page {number}: {len(words)} lost, such as {' '.join(words[:12])}")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        measure(Path(argument))
