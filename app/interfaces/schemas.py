"""What search and ask give, as REST and the command line's `--json` both show it."""

from dataclasses import asdict

from pydantic import BaseModel, Field

from app.use_cases.viewing import image_url, view_url
from retrieval.search import Hit
from store.answers import (
    Answer,
    AnswerStatus,
    Citation,
    Exchange,
    PlanStep,
    ResultItem,
    Step,
    TracedNumber,
)
from store.elements import Kind
from store.geometry import Box
from store.sql.hits import Place

BOX = Field(
    description="x0, y0, x1, y1, in fractions of the page as a viewer shows it, from the top left",
    examples=[[0.12, 0.26, 0.88, 0.62]],
)
Edges = tuple[float, float, float, float]


class LocationOut(BaseModel):
    document_id: str
    page: int = Field(description="The physical page, from 1")
    box: Edges = BOX
    label: str = Field(description="For formats with no pages: the slide, cells or section")
    url: str

    @classmethod
    def of(cls, place: Place) -> "LocationOut":
        url = view_url(place.document_id, place.page, place.box)
        return cls(**vars(place), url=url)


class HitOut(BaseModel):
    element_id: str
    kind: Kind
    score: float
    locations: list[LocationOut]
    explanation: dict[str, float] | None = Field(description="The terms of the score, if asked for")

    @classmethod
    def of(cls, hit: Hit, explain: bool = False) -> "HitOut":
        return cls(
            element_id=hit.element_id,
            kind=hit.kind,
            score=round(hit.score, 4),
            locations=[LocationOut.of(place) for place in hit.locations],
            explanation={k: round(v, 4) for k, v in hit.because.items()} if explain else None,
        )


class CitationOut(BaseModel):
    element_id: str
    document_id: str
    page: int
    box: Edges = BOX
    kind: Kind
    quote: str = Field(description="The cell's text, the point's label or the sentence")
    labels: list[str] = Field(description="Row and column, or series and category")
    place: str = Field(description="For formats with no pages: the slide, cells or section")
    from_picture: bool = Field(description="Only the pixels show it")
    url: str = Field(description="A web page that shows the box highlighted")
    image_url: str = Field(description="The same as a picture")

    @classmethod
    def of(cls, citation: Citation) -> "CitationOut":
        place = (citation.document_id, citation.page, Box(*citation.box))
        return cls(**asdict(citation), url=view_url(*place), image_url=image_url(*place))


class AlternativeOut(BaseModel):
    text: str
    value: float | None
    unit: str | None
    period: str | None
    entity: str | None
    basis: str | None
    citation: CitationOut


class AnswerOut(BaseModel):
    id: str
    question: str
    status: AnswerStatus
    answer: str = Field(examples=["Scope 2 emissions in 2023: 169 kt CO2e."])
    result: list[ResultItem] = Field(description="The answer proper: an item for each thing asked")
    alternatives: list[AlternativeOut] = Field(description="Other facts that fit")
    plan: PlanStep | None = Field(description="How the question was read")
    steps: list[Step] = Field(description="The tools that the model used")
    documents: list[str] | None = Field(description="The ids that it was narrowed to")
    collections: list[str] | None = Field(description="Those that it was narrowed to, if not ids")
    metadata: dict[str, str] = Field(description="The tags that it was narrowed by")
    follows: str = Field(description="The id of the answer that it follows up")
    read_as: str = Field(description="A follow-up, as a question that stands alone")
    confidence: float | None = Field(description="The matcher's probability, where it answered")
    citations: list[CitationOut]
    numbers: list[TracedNumber] = Field(description="Where each number in the answer comes from")
    reason: str = Field(description="Why no claim is made")
    unverified: str = Field(description="What a model wrote that failed the checks. Not an answer")
    url: str

    @classmethod
    def of(cls, answer: Answer) -> "AnswerOut":
        return cls(
            id=answer.id,
            question=answer.question,
            status=answer.status,
            answer=answer.text,
            citations=[CitationOut.of(citation) for citation in answer.citations],
            result=answer.result,
            alternatives=[
                AlternativeOut(**vars(each.item), citation=CitationOut.of(each.citation))
                for each in answer.alternatives
            ],
            plan=answer.plan,
            steps=answer.steps,
            documents=answer.documents,
            collections=answer.collections,
            metadata=answer.tags,
            follows=answer.follows,
            read_as=answer.read_as,
            confidence=answer.confidence,
            numbers=answer.numbers,
            reason=answer.reason,
            unverified=answer.unverified,
            url=f"/answers/{answer.id}",
        )


class AnswerRecord(AnswerOut):
    """An answer with all that went into it."""

    context: list[str] = Field(description="The elements that were read")
    exchanges: list[Exchange] = Field(description="Each request to the model, as it was sent")
    seconds: dict[str, float]
    model: str
    prompt_version: str
    index_version: int

    @classmethod
    def of(cls, answer: Answer) -> "AnswerRecord":
        more = cls.model_fields.keys() - AnswerOut.model_fields.keys()
        return cls(**dict(AnswerOut.of(answer)), **{name: getattr(answer, name) for name in more})
