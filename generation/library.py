"""What answering needs of the documents that a question is put to."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from generation.evidence import Evidence
from language.glossary import Glossary
from store.documents import Document
from store.elements import Kind


class Library(Protocol):
    @property
    def glossary(self) -> Glossary: ...

    def spelled_out(self, question: str) -> str:
        """With a company's name in the place of its ticker or its short name."""

    def companies(self, question: str | None) -> dict[str, list[str]]:
        """Those that the question might name, or else all, with the ids of their reports."""

    def search(
        self,
        words: str,
        documents: Sequence[str] | None,
        limit: int,
        kinds: Sequence[Kind] | None = None,
    ) -> list[Evidence]:
        """Best first."""

    def documents(self) -> list[Document]:
        """Those that can be searched."""

    def elements(
        self, document: Document, pages: range, kinds: Sequence[Kind] | None, limit: int
    ) -> list[Evidence]:
        """In reading order, decoration included."""

    def description(self, evidence: Evidence) -> str:
        """What an analyst wrote of it, if anything."""

    def embed(self, text: str) -> NDArray[np.float32]:
        """A unit vector, from the embedder that the matcher was fitted with."""
