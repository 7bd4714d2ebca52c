"""One pass over a whole document: its pages become elements, and its figures are sorted out."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from PIL import Image

from app.exhibit import worker_exhibit
from ingest.figures.picture_hash import hash_bands, near, picture_hash
from ingest.reading import PageReading
from store.documents import Document
from store.elements import Element, Triage
from store.packing import unpack
from store.pictures import crop, open_render
from store.sql.elements import Correction
from store.store import Store

Cropper = Callable[[Element], Image.Image]


def assemble(document_id: str) -> None:
    """Runs in a worker."""
    from ingest.figures.grouping import join_copies
    from ingest.figures.triage import triage
    from ingest.join import join_pages
    from ingest.repairs import apply_repairs

    store = worker_exhibit().store
    document = store.documents.get(document_id)
    crop_of = _cropper(store)

    def joined() -> Iterator[Element]:
        return join_pages(document_id, lambda: _readings(store, document_id))

    hashes: dict[str, int] = {}
    seen_on: dict[int, set[int]] = {}

    def hashed() -> Iterator[Element]:
        for element in joined():
            if element.kind == "figure":
                hashes[element.id] = mark = picture_hash(crop_of(element))
                seen_on.setdefault(mark, set()).add(element.locations[0].page)
            yield element

    store.elements.replace(document_id, hashed(), apply_repairs)
    store.elements.reattach_corrections(document_id)
    corrections = store.elements.corrections(document_id)
    repaired = {repair.element_id for repair in store.repairs.of(document_id)}
    pages = {page.number: page for page in store.pages.of(document_id)}
    repeats = _repeats(seen_on)
    for figure in store.elements.of(document_id, kinds=["figure"]):
        mark, picture = hashes[figure.id], crop_of(figure)
        figure.triage = triage(figure, pages[figure.locations[0].page], picture, repeats[mark])
        if figure.id in repaired or corrections.get(figure.id, Correction()).description:
            figure.triage = kept_by_analyst(figure.triage)
        store.elements.set_triage(figure.id, figure.triage)
        if figure.triage.verdict != "decoration":
            join_copies(store, document.collection, figure, mark, crop_of)
    _identify(store, document)
    store.documents.revise(document_id)


def kept_by_analyst(made: Triage | None) -> Triage:
    return Triage("content", "an analyst described it", overruled=made and (made.overruled or made))


def _readings(store: Store, document_id: str) -> Iterator[PageReading]:
    return (unpack(PageReading, packed) for packed in store.pages.readings(document_id))


def _identify(store: Store, document: Document) -> None:
    """Whose report it is, and for which year."""
    from ingest.formats.pdf import author_of
    from ingest.metadata.evidence import Evidence, FileDetails
    from ingest.metadata.infer import infer_metadata

    source = store.documents.source(document.id)
    file = FileDetails(document.name, source.title, author_of(store.blobs.path(source.pdf)))
    evidence = Evidence.of(file, store.elements.of(document.id), _readings(store, document.id))
    found = infer_metadata(evidence, store.documents.companies(document.collection, document.id))
    store.documents.set_metadata(
        document.id, inferred=found.tags, possible_companies=found.possible_companies
    )


def _cropper(store: Store) -> Cropper:
    @lru_cache(maxsize=3)
    def render(document_id: str, page: int) -> Image.Image:
        return open_render(store.pages.render(document_id, page))

    def crop_of(element: Element) -> Image.Image:
        place = element.locations[0]
        return crop(render(element.document_id, place.page), place.box, element.turn)

    return crop_of


def _repeats(seen_on: dict[int, set[int]]) -> dict[int, int]:
    """For each picture, the number of pages that show it or one much like it."""
    by_band: dict[int, list[int]] = {}
    for mark in seen_on:
        for band in hash_bands(mark):
            by_band.setdefault(band, []).append(mark)
    alike = {mark: {o for band in hash_bands(mark) for o in by_band[band]} for mark in seen_on}
    return {
        mark: len({page for other in others if near(mark, other) for page in seen_on[other]})
        for mark, others in alike.items()
    }
