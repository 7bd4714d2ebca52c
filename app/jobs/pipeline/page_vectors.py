"""Where a version has a page model, each page's point also gets the vectors of its render."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

import numpy as np

from retrieval.index.engine import IndexPoint
from retrieval.page_images import check_page_dimension, of_render, render_key
from retrieval.points import page_of
from store.errors import NotFound
from store.store import Store
from store.versions import Version


def with_page_vectors(
    store: Store, version: Version, batches: Iterable[list[IndexPoint]]
) -> Iterator[list[IndexPoint]]:
    """A page at a time, since one is megabytes on its way to a server."""
    for batch in batches:
        for key, points in groupby(batch, lambda point: point.payload["page"]):
            *parts, page = points
            with suppress(NotFound):  # a page that has no picture
                page = replace(page, image=_vectors(store, version, *page_of(key)))
            yield [*parts, page]


def _vectors(store: Store, version: Version, document_id: str, page: int) -> list[list[float]]:
    render = store.pages.render(document_id, page)
    key = render_key(version, render)
    if not (stored := store.cache.get([key]).get(key)):
        check_page_dimension(version)
        stored = of_render(version.page_model, render).tobytes()
    store.cache.put(document_id, {key: stored})
    vectors: list[list[float]] = (
        np.frombuffer(stored, "<f2").reshape(-1, version.page_dimension).tolist()
    )
    return vectors
