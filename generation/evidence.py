"""What an answer is made from: retrieved elements, resolved from their ids."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from PIL import Image

from store.answers import Citation
from store.documents import Document
from store.elements import Element, Location, Word
from store.facts import Fact

QUOTED = 300  # characters of an element that is cited whole


@dataclass(frozen=True)
class Evidence:
    element: Element
    document: Document
    score: float = 0.0
    facts: Sequence[Fact] = ()
    table_rank: int = 0  # in a search of tables and figures alone
    # What the matcher makes of it, which other questions that find it can use again.
    derived: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def citation(self) -> Citation:
        """The whole element, where it first stands."""
        place = self.element.locations[0]
        text = self.element.markdown[: 2 * QUOTED].replace("| ---", "")
        opening = f"{self.element.caption} {text}"
        return Citation(
            self.element.id,
            self.document.id,
            place.page,
            place.box,
            self.element.kind,
            textwrap.shorten(opening, QUOTED, placeholder=" …") or "(a picture with no words)",
            place=place.label,
        )


@dataclass(frozen=True)
class Pixels:
    """Access to pages, by document id."""

    page: Callable[[str, int], Image.Image]
    reread: Callable[[str, Location], list[Word]]  # OCR of one region at high resolution
