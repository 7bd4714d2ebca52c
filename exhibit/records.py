"""What the server gives. Links are whole URLs, and fields that a newer server adds are kept."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, PrivateAttr, ValidationInfo

from exhibit.connection import Connection
from exhibit.notebook import answer_html

if TYPE_CHECKING:
    import pandas

Status = Literal["queued", "processing", "ready", "failed", "cancelled"]
Kind = Literal["text", "table", "figure"]
Box = tuple[float, float, float, float]  # x0, y0, x1, y1 in fractions of the page


def _whole(path: str, validation: ValidationInfo) -> str:
    return f"{validation.context or ''}{path}" if path.startswith("/") else path


Link = Annotated[str, AfterValidator(_whole)]


class Record(BaseModel, extra="allow"):
    @classmethod
    def read(cls, connection: Connection, body: Any) -> Self:
        return cls.model_validate(body, context=connection.url)


Item = TypeVar("Item", bound=Record)


class Records(list[Item]):
    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each. It needs pandas, which Exhibit does not install."""
        import pandas

        return pandas.DataFrame([each.model_dump() for each in self])


class Document(Record):
    id: str
    name: str
    collection: str
    status: Status
    page_count: int
    error: str | None
    metadata: dict[str, str]
    added_at: datetime | None


class Location(Record):
    document_id: str
    page: int
    box: Box
    url: Link


class Hit(Record):
    element_id: str
    kind: Kind
    score: float
    locations: list[Location]


class Citation(Location):
    element_id: str
    quote: str
    labels: list[str]
    image_url: Link


class Result(Record):
    text: str
    value: float | None = None
    unit: str | None = None
    period: str | None = None
    entity: str | None = None
    basis: str | None = None


class Alternative(Result):
    citation: Citation


class Answer(Record):
    """In a notebook it shows with its evidence highlighted."""

    id: str
    question: str
    status: Literal["answered", "evidence_only", "not_found"]
    answer: str
    result: list[Result]
    alternatives: list[Alternative]
    citations: list[Citation]
    reason: str
    url: Link
    _connection: Connection = PrivateAttr()
    _filters: dict[str, Any] = PrivateAttr()

    @classmethod
    def ask(
        cls, connection: Connection, question: str, filters: dict[str, Any], **more: str
    ) -> Self:
        body = {"question": question, **filters, **more}
        answer = cls.read(connection, connection.json("POST", "/v1/ask", json=body))
        answer._connection, answer._filters = connection, filters
        return answer

    def follow_up(self, question: str) -> Self:
        """Such as "And in 2022?". It is put to the same documents."""
        return self.ask(self._connection, question, self._filters, follows=self.id)

    def __str__(self) -> str:
        return self.answer

    def _repr_html_(self) -> str:
        return answer_html(self, self._connection)


class Fact(Record):
    id: str
    entity: str | None
    label: str
    period: str | None
    year: int | None
    value: float | None  # with its scale multiplied out; None for words
    unit: str | None
    printed: str
    standing: str
    basis: str | None
    notes: list[str]
    document_id: str
    page: int
    box: Box
    url: Link


class Discrepancy(Record):
    kind: Literal["restated", "disagrees", "does_not_add_up"]
    facts: list[Fact]


class Cell(Record):
    """What stands in a questionnaire: a correction, the accepted answer, or the latest run's."""

    document_id: str
    document: str
    question: int  # from 1
    question_text: str
    status: Literal["answered", "evidence_only", "not_found", "failed"]
    review: Literal["open", "accepted", "corrected"]
    answer: str
    value: float | None
    unit: str
    period: str
    page: int | None
    url: Link
