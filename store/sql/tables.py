"""The core tables. All that derives from a document cascades from its row."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, DateTime, Index
from sqlmodel import Field, SQLModel

# The position of an element that a new reading has replaced. Search still finds it, until the
# index holds the new ones.
RETIRED = -1


def now() -> datetime:
    return datetime.now(UTC)


def moment() -> Any:
    return Field(default_factory=now, sa_type=DateTime(timezone=True))


def json_field(factory: Any = dict) -> Any:
    return Field(default_factory=factory, sa_type=JSON)


def owner(table: str, *, key: bool = True, index: bool = False) -> Any:
    """A reference to the row that this one lives and dies with."""
    return Field(foreign_key=f"{table}.id", ondelete="CASCADE", primary_key=key, index=index)


class DocumentRow(SQLModel, table=True):
    __tablename__ = "document"
    id: str = Field(primary_key=True)
    collection: str = Field(index=True)
    name: str
    sha256: str = Field(index=True)  # also the blob of the file as it was uploaded
    pdf_blob: str = ""  # the working PDF; empty until the upload is stored
    layout_blob: str = ""
    pdf_title: str = ""
    status: str = "queued"
    error: str | None = None
    page_count: int = 0
    revision: int = 0  # counts changes to its elements, so that a version can tell it is behind
    outcomes: dict[str, int] = json_field()
    inferred: dict[str, str] = json_field()
    given: dict[str, str] = json_field()
    possible_companies: list[str] = json_field(list)
    reader: int = 0  # the oldest of its pages'
    added_at: datetime = moment()


class TagRow(SQLModel, table=True):
    """A document's metadata, case-folded, for filters."""

    __tablename__ = "tag"
    __table_args__ = (Index("ix_tag_key_value", "key", "value"),)
    document_id: str = owner("document")
    key: str = Field(primary_key=True)
    value: str


class PageRow(SQLModel, table=True):
    __tablename__ = "page"
    document_id: str = owner("document")
    number: int = Field(primary_key=True)
    outcome: str
    reason: str = ""
    width: float = 0.0
    height: float = 0.0
    label: str = ""
    render_blob: str = ""
    reader: int = 0
    reading: bytes | None = None  # kept so that a retried page can be joined with the rest


class ElementRow(SQLModel, table=True):
    __tablename__ = "element"
    __table_args__ = (Index("ix_element_place", "document_id", "first_page"),)
    id: str = Field(primary_key=True)
    document_id: str = owner("document", key=False)
    position: int
    kind: str
    first_page: int
    last_page: int
    locations: list[Any] = json_field(list)
    decoration: bool = False
    doubtful: bool = False
    picture_hash: str = ""
    copy_group: str | None = Field(default=None, index=True)
    content: bytes
    as_read: bytes | None = None  # its content without the repairs, if it has any


class BandRow(SQLModel, table=True):
    """Keys that near-equal pictures share."""

    __tablename__ = "band"
    band: int = Field(primary_key=True, sa_type=BigInteger)
    element_id: str = owner("element", index=True)


class CorrectionRow(SQLModel, table=True):
    """It keeps its place as well as its element's id, which a new parser may change."""

    __tablename__ = "correction"
    element_id: str = Field(primary_key=True)
    document_id: str = owner("document", key=False, index=True)
    page: int
    box: list[float] = json_field(list)
    description: str | None = None
    hidden: bool = False


class RepairRow(SQLModel, table=True):
    __tablename__ = "repair"
    __table_args__ = ({"sqlite_autoincrement": True},)  # so that Undo never meets a reused id
    id: int | None = Field(default=None, primary_key=True)
    document_id: str = owner("document", key=False, index=True)
    element_id: str  # empty while the latest reading has nothing in its place
    content: bytes


class VersionRow(SQLModel, table=True):
    __tablename__ = "version"
    __table_args__ = ({"sqlite_autoincrement": True},)  # a pruned version's number is not reused
    id: int | None = Field(default=None, primary_key=True)
    state: str
    embedder: str
    dimension: int
    page_model: str = ""
    page_dimension: int = 0
    config: bytes
    turn: int = 0  # the order in which versions became active; 0 if it never did
    created_at: datetime = moment()


class IndexedRow(SQLModel, table=True):
    """A document that is whole in a version."""

    __tablename__ = "indexed"
    version_id: int = owner("version")
    document_id: str = owner("document", index=True)
    config: bytes
    points: int
    revision: int


class DescriptionRow(SQLModel, table=True):
    __tablename__ = "description"
    version_id: int = owner("version")
    element_id: str = owner("element", index=True)
    part: int = Field(primary_key=True)
    text: str
    source: str
    reason: str = ""


class ModelDescriptionRow(SQLModel, table=True):
    __tablename__ = "model_description"
    element_id: str = owner("element")
    key: str = Field(primary_key=True)  # of the model and the prompts
    described: bytes


class CachedRow(SQLModel, table=True):
    """Vectors and model replies by the hash of all that made them, held once for each document
    that needs them so that they go with the last."""

    __tablename__ = "cached"
    key: str = Field(primary_key=True)
    document_id: str = owner("document", index=True)
    value: bytes


class BlobUseRow(SQLModel, table=True):
    __tablename__ = "blob_use"
    digest: str = Field(primary_key=True)
    document_id: str = owner("document", index=True)


class RemainsRow(SQLModel, table=True):
    """What a deleted document still has outside SQL."""

    __tablename__ = "remains"
    document_id: str = Field(primary_key=True)
    blobs: list[str] = json_field(list)


class PromptRow(SQLModel, table=True):
    __tablename__ = "prompt"
    id: int | None = Field(default=None, primary_key=True)
    name: str = Field(index=True)
    text: str | None  # None: back to the shipped one
    saved_at: datetime = moment()


class JobRow(SQLModel, table=True):
    __tablename__ = "job"
    id: str = Field(primary_key=True)
    kind: str
    subject: str = Field(default="", index=True)
    collection: str | None = None
    arguments: dict[str, Any] = json_field()
    result: dict[str, Any] = json_field()
    status: str = Field(default="queued", index=True)
    dispatched: bool = False
    done: int = 0
    total: int = 0
    error: str | None = None
    created_at: datetime = moment()


class AnswerRow(SQLModel, table=True):
    __tablename__ = "answer"
    id: str = Field(primary_key=True)
    question: str
    status: str
    listed: bool = True
    content: bytes
    asked_at: datetime = moment()


class AnswerSourceRow(SQLModel, table=True):
    """A document whose words an answer may hold."""

    __tablename__ = "answer_source"
    answer_id: str = owner("answer")
    document_id: str = owner("document", index=True)


class AnswerCollectionRow(SQLModel, table=True):
    """A collection that was searched. A reader must be able to see them all."""

    __tablename__ = "answer_collection"
    answer_id: str = owner("answer")
    collection: str = Field(primary_key=True)
