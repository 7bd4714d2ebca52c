"""Keeping a library's stored facts up to date with its elements."""

from contextlib import suppress

from facts.conventions import conventions_of
from facts.extract import EXTRACTOR_VERSION, facts_of
from store.documents import Scope
from store.errors import Conflict, NotFound
from store.store import Store


def stale_documents(store: Store, scope: Scope) -> list[str]:
    return list(store.facts.keys(scope, EXTRACTOR_VERSION, only_stale=True))


def refresh_facts(store: Store, scope: Scope, only_stale: bool = False) -> dict[str, str]:
    """Makes those that are missing or stale, with no PDF read. Gives each document's key, or
    only those documents' keys, which is quicker in a large library."""
    keys = store.facts.keys(scope, EXTRACTOR_VERSION, only_stale)
    for document_id, (wanted, made) in keys.items():
        if wanted != made:
            with suppress(Conflict, NotFound):  # deleted or read again meanwhile, so still stale
                _build(store, document_id, wanted)
    return {document_id: wanted for document_id, (wanted, _) in keys.items()}


def _build(store: Store, document_id: str, key: str) -> None:
    metadata = store.documents.get(document_id).metadata
    conventions = conventions_of(store.elements.of(document_id, decoration=False), metadata)
    elements = store.elements.of(document_id, decoration=False)
    facts = (fact for element in elements for fact in facts_of(element, conventions))
    store.facts.replace(document_id, facts, key)
