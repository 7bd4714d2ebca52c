"""What page images would cost a re-index, going by one page that is encoded here and now."""

import time
from contextlib import suppress

from cachetools import cached

from app.use_cases.reindex.plan import Plan
from retrieval.page_images import dimension_of, of_render
from store.documents import Document, Scope
from store.errors import NotFound
from store.store import Store


def add_page_cost(store: Store, plan: Plan, model: str) -> None:
    """A page's vectors are stored once for each model, and once more in each version's index."""
    dimension_of(model)  # loading is not timed, and a wrong name is refused at once
    documents = [each for each in store.documents.find(Scope()) if each.status == "ready"]
    encoded = {
        document_id
        for version in store.versions.all()
        if version.page_model == model
        for document_id in store.versions.indexed(version.id)
    }
    plan.page_images = sum(each.page_count for each in documents if each.id not in encoded)
    if render := _a_render(store, documents):
        seconds, size = _sampled(model, render)
        plan.page_seconds = round(seconds * plan.page_images, 1)
        plan.page_bytes = size * (plan.page_images + sum(each.page_count for each in documents))


def _a_render(store: Store, documents: list[Document]) -> bytes | None:
    for document in sorted(documents, key=lambda each: -each.page_count):
        with suppress(NotFound):
            return store.pages.render(document.id, (document.page_count + 1) // 2)
    return None


@cached({}, key=lambda model, render: model)
def _sampled(model: str, render: bytes) -> tuple[float, int]:
    started = time.perf_counter()
    size = of_render(model, render).nbytes
    return time.perf_counter() - started, size
