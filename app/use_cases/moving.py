"""Moving a document to another collection."""

from app.exhibit import Exhibit
from app.jobs.pipeline.indexing import index_after_change
from app.use_cases.library import collection_meant
from store.documents import Document, Visible
from store.sql.moving import move


def move_document(exhibit: Exhibit, key: str, collection: str, visible: Visible = None) -> Document:
    document = exhibit.store.documents.get(key, visible)
    move(exhibit.store.database, key, collection_meant(exhibit, collection, visible))
    if document.status == "ready":
        index_after_change(exhibit, key)  # the index filters on the collection
    return exhibit.store.documents.get(key)
