"""Answers as they are shown and kept. They carry their own pages and boxes, so they outlast ids."""

from dataclasses import dataclass, field
from typing import Literal

from store.elements import Kind
from store.geometry import Box

AnswerStatus = Literal["answered", "evidence_only", "not_found"]
Origin = Literal["found", "computed", "estimated", "counted"]  # a model's count is unchecked


@dataclass(frozen=True)
class Citation:
    element_id: str
    document_id: str
    page: int
    box: Box  # narrowed to the cell, chart point or lines where the answer rests on one
    kind: Kind = "text"
    quote: str = ""  # the cell's text, the point's label or the sentence
    labels: list[str] = field(default_factory=list)  # row and column, or series and category
    place: str = ""  # for formats with no pages: the slide, the sheet and cells, or the section
    from_picture: bool = False  # only the pixels show it


@dataclass(frozen=True)
class TracedNumber:
    text: str  # as the answer spells it
    span: tuple[int, int]  # where it stands in the answer's text
    value: float
    origin: Origin
    citations: list[int]  # positions in the answer's citations; one for each operand if computed
    unit: str = ""
    expression: str = ""


@dataclass(frozen=True)
class ResultItem:
    """A yes or no, a name or a quoted sentence has `text` alone."""

    text: str
    value: float | None = None  # with its scale multiplied out; 12.5% is 12.5
    unit: str | None = None
    period: str | None = None
    entity: str | None = None
    basis: str | None = None


@dataclass(frozen=True)
class Alternative:
    """Another fact that fits, such as the same measure on another basis."""

    item: ResultItem
    citation: Citation


@dataclass(frozen=True)
class PlanStep:
    """An operation over other steps. A leaf is a `select`, which names what to find."""

    operation: str
    operands: list["PlanStep"] = field(default_factory=list)
    words: str = ""
    entity: str = ""
    period: str = ""
    unit: str = ""


@dataclass(frozen=True)
class Exchange:
    """One request to the model, exactly as it was sent, and the reply."""

    request: str  # JSON
    reply: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0


@dataclass(frozen=True)
class Step:
    """A tool that a model used."""

    tool: str
    asked: str  # its arguments
    found: list[str] = field(default_factory=list)  # ids of elements
    error: str = ""


@dataclass
class Answer:
    question: str
    status: AnswerStatus
    text: str  # the checked answer; for the other statuses, what was searched or found
    citations: list[Citation] = field(default_factory=list)
    numbers: list[TracedNumber] = field(default_factory=list)
    result: list[ResultItem] = field(default_factory=list)  # empty unless it is answered
    alternatives: list[Alternative] = field(default_factory=list)
    plan: PlanStep | None = None
    documents: list[str] | None = None  # the ids that it was narrowed to
    collections: list[str] | None = None  # that it was narrowed to, if not to ids
    tags: dict[str, str] = field(default_factory=dict)  # that its documents had to have
    follows: str = ""  # the id of the answer that it follows up
    read_as: str = ""  # a follow-up, as a question that stands alone
    confidence: float | None = None  # the matcher's probability that the result is right
    reason: str = ""  # why no claim is made
    unverified: str = ""  # what a model wrote that the checks did not pass
    context: list[str] = field(default_factory=list)  # ids of the elements that were read
    exchanges: list[Exchange] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)  # by stage
    id: str = ""
    model: str = ""
    prompt_version: str = ""
    index_version: int = 0
