"""What an answer is made from: retrieved elements, resolved from their ids."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PIL import Image

from store.answers import Citation
from store.documents import Document
from store.elements import Element, Location, Word
from store.facts import Fact


@dataclass(frozen=True)
class Evidence:
    element: Element
    document: Document
    score: float = 0.0
    facts: Sequence[Fact] = ()

    def citation(self) -> Citation:
        """The whole element, where it first stands."""
        place = self.element.locations[0]
        return Citation(
            self.element.id,
            self.document.id,
            place.page,
            place.box,
            self.element.kind,
            place=place.label,
        )


@dataclass(frozen=True)
class Pixels:
    """Access to pages, by document id."""

    page: Callable[[str, int], Image.Image]
    reread: Callable[[str, Location], list[Word]]  # OCR of one region at high resolution
