"""Looking through the library: documents, their pages, and what was read on them."""

from dataclasses import dataclass
from pathlib import Path

from app.exhibit import Exhibit
from store.documents import Document, Scope, Visible
from store.elements import Element, Page
from store.repairs import Repair
from store.sql.elements import Correction
from store.sql.hits import Place
from store.versions import Description


@dataclass(frozen=True)
class IndexedElement:
    """An element, with how search treats it."""

    element: Element
    description: Description
    places: list[Place]  # its own, then those of its copies
    hidden: bool
    repairs: list[Repair]


def get_document(exhibit: Exhibit, document_id: str, visible: Visible = None) -> Document:
    return exhibit.store.documents.get(document_id, visible)


def find_documents(
    exhibit: Exhibit, scope: Scope, limit: int | None = None, offset: int = 0
) -> list[Document]:
    """Newest first."""
    return exhibit.store.documents.find(scope, limit, offset)


def count_documents(exhibit: Exhibit, scope: Scope) -> int:
    return exhibit.store.documents.count(scope)


def pages_of(
    exhibit: Exhibit, document_id: str, visible: Visible = None, numbers: range | None = None
) -> list[Page]:
    """Those that have been read."""
    get_document(exhibit, document_id, visible)
    return exhibit.store.pages.of(document_id, numbers)


def working_pdf(exhibit: Exhibit, document: Document) -> Path:
    """The PDF that citations point into: the original, or what another format was typeset as."""
    return exhibit.store.blobs.path(exhibit.store.documents.source(document.id).pdf)


def get_element(exhibit: Exhibit, element_id: str, visible: Visible = None) -> Element:
    return exhibit.store.elements.get(element_id, visible)


def elements_on(exhibit: Exhibit, document_id: str, page: int, visible: Visible) -> list[Element]:
    """In reading order, decoration included."""
    get_document(exhibit, document_id, visible)
    return list(exhibit.store.elements.of(document_id, range(page, page + 1)))


def as_indexed(exhibit: Exhibit, elements: list[Element], visible: Visible) -> list[IndexedElement]:
    """For elements of one document."""
    store, ids = exhibit.store, [element.id for element in elements]
    version = store.versions.active()
    described = store.descriptions.of(version.id, ids) if version else []
    first_parts = {each.element_id: each for each in described if each.part == 0}
    corrected = store.elements.corrections(elements[0].document_id) if elements else {}
    repairs = store.repairs.of(elements[0].document_id) if elements else []
    showable = store.hits.showable(ids, Scope(visible))

    def indexed(element: Element) -> IndexedElement:
        places = [Place(element.document_id, p.page, p.box, p.label) for p in element.locations]
        if element.id in showable:
            places += store.hits.places_of_copies(showable[element.id], Scope(visible))
        is_decoration = element.triage and element.triage.verdict == "decoration"
        description = None if is_decoration else first_parts.get(element.id)
        hidden = corrected.get(element.id, Correction()).hidden
        its_repairs = [repair for repair in repairs if repair.element_id == element.id]
        description = description or Description(element.id, 0, "")
        return IndexedElement(element, description, places, hidden, its_repairs)

    return [indexed(element) for element in elements]
