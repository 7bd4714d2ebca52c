"""Documents, and the scope that a caller's question or listing is held to."""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from store.elements import Outcome

Status = Literal["queued", "processing", "ready", "failed", "cancelled"]
Visible = list[str] | None  # the collections that a caller may see; None is all of them
DEFAULT_COLLECTION = "default"
READER = 3  # raised with each release that reads pages better, so that old ones are read again


@dataclass(frozen=True)
class Document:
    id: str
    name: str
    collection: str = DEFAULT_COLLECTION
    status: Status = "ready"
    page_count: int = 0
    error: str | None = None
    # title, company, year, fiscal_year_end and tags; what a user set wins over what was inferred
    metadata: dict[str, str] = field(default_factory=dict)
    outcomes: dict[Outcome, int] = field(default_factory=dict)
    added_at: datetime | None = None
    possible_companies: list[str] = field(default_factory=list)  # until someone says whose it is
    reader: int = 0  # the version of the reader that made it; 0 until it has been read


@dataclass(frozen=True)
class Scope:
    """None means no restriction; an empty list admits nothing."""

    collections: Visible = None
    documents: list[str] | None = None
    metadata: dict[str, str] = field(default_factory=dict)

    def within(self, visible: Visible) -> "Scope":
        if visible is None:
            return self
        asked = visible if self.collections is None else self.collections
        return replace(self, collections=[name for name in asked if name in visible])


def document_id(collection: str, sha256: str) -> str:
    return hashlib.sha256(f"{collection}/{sha256}".encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Source:
    """The blobs that a document is read from."""

    original: str
    pdf: str
    layout: str = ""
    title: str = ""
    revision: int = 0


@dataclass(frozen=True)
class Coverage:
    ready: int
    pending: int
    pages: int
    unreadable_pages: int
    partial_pages: int = 0
