"""The figures of ingested data folders, for the benchmarks that judge them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from app.exhibit import Exhibit
from app.settings import Settings
from app.use_cases.viewing import crop_image
from store.documents import Document, Scope
from store.elements import Element, Kind


@dataclass(frozen=True)
class Stored:
    exhibit: Exhibit
    document: Document
    element: Element

    def crop(self) -> Image.Image:
        return crop_image(self.exhibit, self.element)

    def __str__(self) -> str:
        return f"{self.document.name}, page {self.element.locations[0].page}"


def stored(homes: list[Path], kind: Kind = "figure") -> Iterator[Stored]:
    """In a fixed order, so that a seeded sample is the same each time."""
    for home in homes:
        exhibit = Exhibit(Settings(home=home))
        for document in sorted(exhibit.store.documents.find(Scope()), key=lambda each: each.name):
            for element in exhibit.store.elements.of(document.id, kinds=[kind]):
                yield Stored(exhibit, document, element)
