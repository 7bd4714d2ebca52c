"""Put a figure into the group of its copies, without comparing it to every other figure."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from PIL import Image

from ingest.figures.copies import same_figure, words_agree
from ingest.figures.picture_hash import hash_bands, hash_distance, near
from store.elements import Element
from store.errors import NotFound
from store.store import Store

# A template used for hundreds of charts makes them all look alike; the nearest are enough.
MAX_NOMINEES = 64  # whose words are read
MAX_COMPARISONS = 8  # of pixels


def join_copies(
    store: Store,
    collection: str,
    figure: Element,
    mark: int,
    crop_of: Callable[[Element], Image.Image],
) -> None:
    # Registered first: of two documents that are assembled at once, the later sees the earlier.
    store.copies.register(figure.id, mark, hash_bands(mark))
    # A member that lacks a label must not link the copies of two revisions.
    agreeing = (
        members
        for members in _nominated_groups(store, collection, figure, mark)
        if all(words_agree(figure, member) for member in members)
    )
    for members in islice(agreeing, MAX_COMPARISONS):
        # Nor must one that is too blurred to tell them apart.
        sharpest = max(members, key=lambda each: (not each.raster, each.locations[0].box.area))
        with suppress(NotFound):  # its document was deleted just now
            if same_figure(figure, crop_of(figure), sharpest, crop_of(sharpest)):
                store.copies.unite(figure.id, sharpest.id)
                return


def _nominated_groups(
    store: Store, collection: str, figure: Element, mark: int
) -> Iterator[list[Element]]:
    """The nearest first, and of each the members that look like the figure."""
    marks = store.copies.nominees(figure.id, collection, hash_bands(mark))
    close = [each for each in marks if near(mark, marks[each])]
    close = sorted(close, key=lambda each: hash_distance(mark, marks[each]))[:MAX_NOMINEES]
    group_of = store.copies.groups(close)
    for group in dict.fromkeys(group_of[each] for each in close if each in group_of):
        if members := store.elements.by_ids([e for e in close if group_of.get(e) == group]):
            yield members
