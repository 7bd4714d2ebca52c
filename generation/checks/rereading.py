"""An element with its words as a second, finer pass of OCR reads them."""

from dataclasses import replace

from generation.context import Excerpt
from generation.evidence import Pixels
from store.elements import Cell, Element, Location, Word
from store.grids import table_markdown


def reread(excerpt: Excerpt, pixels: Pixels) -> Excerpt:
    evidence = excerpt.evidence
    place = evidence.element.locations[excerpt.place]
    words = pixels.reread(evidence.document.id, place)
    if not words:
        return replace(excerpt, reread=True)
    element = _with_words(evidence.element, words, place)
    return replace(excerpt, evidence=replace(evidence, element=element, facts=()), reread=True)


def _with_words(element: Element, words: list[Word], place: Location) -> Element:
    """New words go into the cells that they stand in, and so answer to those cells' labels."""
    page = place.page
    others = [other.box for other in element.locations if other.page == page and other != place]
    kept = [
        w for w in element.words if w.page != page or any(b.holds_centre_of(w.box) for b in others)
    ]
    element = replace(element, words=sorted([*kept, *words], key=lambda word: word.page))
    if not element.table:
        return element
    cells = [_refilled(cell, words) if cell.page == page else cell for cell in element.table.cells]
    table = replace(element.table, cells=cells)
    return replace(element, table=table, markdown=table_markdown(table))


def _refilled(cell: Cell, words: list[Word]) -> Cell:
    text = " ".join(word.text for word in words if cell.box.holds_centre_of(word.box))
    return replace(cell, text=text or cell.text)
