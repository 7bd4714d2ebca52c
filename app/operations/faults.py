"""What a check finds."""

from dataclasses import dataclass, field
from typing import Literal

FaultKind = Literal[
    "database",  # SQLite's file is corrupt
    "orphaned_rows",
    "claim",  # a document uses a blob without the row that protects it
    "source",  # the uploaded file, or the PDF made from it
    "render",
    "pages",
    "elements",
    "facts",
    "records",  # repairs, reviews or answers that cannot be read
    "stalled",  # unfinished, with no job
    "index",  # missing or unreadable
    "points",
    "orphaned_points",
    "orphaned_index",
    "orphaned_blob",
]


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    detail: str
    document_id: str = ""
    blob: str = ""
    page: int = 0
    index: str = ""


@dataclass
class Report:
    documents: int = 0
    blobs: int = 0
    faults: list[Fault] = field(default_factory=list)
    under_way: list[str] = field(default_factory=list)  # unfinished work, which is no fault
