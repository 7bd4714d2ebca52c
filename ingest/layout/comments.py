"""Review notes: what someone has typed into a sticky note or a highlight, which no page prints."""

from collections.abc import Iterator

import pymupdf

from ingest.reading import Block
from store.elements import REVIEW_NOTE, Word
from store.geometry import Box

# These are printed, or are no remarks.
OTHER_KINDS = (pymupdf.PDF_ANNOT_FREE_TEXT, pymupdf.PDF_ANNOT_POPUP, pymupdf.PDF_ANNOT_LINK)
UNSEEN = pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_NO_VIEW


def review_notes(page: pymupdf.Page) -> Iterator[Block]:
    to_fractions = page.rotation_matrix * page.rect.torect((0, 0, 1, 1))
    for note in page.annots():
        texts = ["".join(filter(str.isprintable, word)) for word in note.info["content"].split()]
        if any(texts) and note.type[0] not in OTHER_KINDS and not note.flags & UNSEEN:
            box = Box(*(note.rect * to_fractions)).on_page()
            words = [Word(text, box, int(page.number) + 1, 0) for text in texts if text]
            yield Block("comment", box, " ".join([REVIEW_NOTE, *texts]), words)
