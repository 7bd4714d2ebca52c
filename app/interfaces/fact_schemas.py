"""Facts and discrepancies, as REST, MCP and the command line's `--json` all show them."""

from pydantic import BaseModel, Field

from app.interfaces.schemas import BOX, Edges
from app.use_cases.facts import Listed
from facts.discrepancies import Kind
from store.facts import Standing, Support


class FactOut(BaseModel):
    id: str
    entity: str | None = Field(description="The company, where it is known")
    label: str = Field(description="Its section, title, row groups, row and column")
    row: str = Field(description="The end of its label, as a short name")
    period: str | None
    year: int | None = Field(description="The year, or fiscal year, that its period falls in")
    value: float | None = Field(description="With its scale multiplied out; null for words")
    unit: str | None
    printed: str
    bound: str = Field(description="about, over or under, if it is not exact")
    standing: Standing
    basis: str | None
    notes: list[str]
    support: list[Support]
    document_id: str
    element_id: str
    page: int
    box: Edges = BOX
    url: str

    @classmethod
    def of(cls, listed: Listed) -> "FactOut":
        fact, value, label = listed.fact, listed.value, listed.fact.label
        own = [*label.groups[-1:], label.row, label.column]
        return cls(
            id=fact.id,
            entity=value.entity or None,
            label=" › ".join(label.path),
            row=fact.sentence or " › ".join(filter(None, own)) or label.title,
            period=value.period or None,
            year=fact.year,
            value=value.amount,
            unit=value.unit or None,
            printed=fact.printed,
            bound=fact.bound,
            standing=fact.standing,
            basis=", ".join(fact.basis) or None,
            notes=list(fact.notes),
            support=list(fact.support),
            document_id=fact.document_id,
            element_id=fact.element_id,
            page=fact.place.page,
            box=fact.place.box,
            url=listed.url,
        )


class DiscrepancyOut(BaseModel):
    kind: Kind
    facts: list[FactOut] = Field(description="The earlier first; or the total, then its parts")

    @classmethod
    def of(cls, found: tuple[Kind, list[Listed]]) -> "DiscrepancyOut":
        return cls(kind=found[0], facts=list(map(FactOut.of, found[1])))
