"""Prompts: reading, editing, history and trials."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.interfaces.rest.routes.common import App, Filters, Items, Sees
from app.use_cases import prompting
from app.use_cases.index_versions import kind_described_by
from app.use_cases.reindex.trials import MAX_TRIED, Trial, try_prompt
from prompts.loader import Prompts, shipped, variables

router = APIRouter(prefix="/v1/prompts", tags=["prompts"])


class PromptIn(BaseModel):
    text: str = Field(examples=["Table. {{ caption }} Columns: {{ headers | join('; ') }}"])


class PromptOut(BaseModel):
    name: str
    text: str
    version: str = Field(description="A hash of the text")
    edited: bool
    variables: list[str]
    reindexes: bool = Field(description="An edit reaches search through a re-index")

    @classmethod
    def of(cls, prompts: Prompts, name: str) -> "PromptOut":
        prompting.check_name(name)
        return cls(
            name=name,
            text=prompts.text(name),
            version=prompts.version(name),
            edited=prompts.text(name) != shipped()[name],
            variables=variables(name),
            reindexes=kind_described_by(name) is not None,
        )


class TrialIn(PromptIn, Filters):
    elements: list[str] | None = Field(None, max_length=MAX_TRIED)
    sample: int = Field(3, ge=1, le=MAX_TRIED, description="How many, if none are named")


@router.get("")
def list_prompts(exhibit: App) -> Items[PromptOut]:
    prompts = prompting.current_prompts(exhibit)
    return Items(items=[PromptOut.of(prompts, name) for name in shipped()])


@router.get("/{name}")
def get(exhibit: App, name: str) -> PromptOut:
    return PromptOut.of(prompting.current_prompts(exhibit), name)


@router.put("/{name}")
def save(exhibit: App, name: str, body: PromptIn) -> PromptOut:
    return PromptOut.of(prompting.save_prompt(exhibit, name, body.text), name)


@router.delete("/{name}")
def reset(exhibit: App, name: str) -> PromptOut:
    """Back to the shipped prompt. The history stays."""
    return PromptOut.of(prompting.save_prompt(exhibit, name, None), name)


@router.get("/{name}/history")
def history(exhibit: App, name: str) -> Items[prompting.Revision]:
    return Items(items=prompting.history(exhibit, name))


@router.post("/{name}/try")
def try_draft(exhibit: App, visible: Sees, name: str, body: TrialIn) -> Items[Trial]:
    """Old and new descriptions of a few elements. Nothing is saved."""
    scope = body.scope(exhibit, visible)
    return Items(items=try_prompt(exhibit, name, body.text, body.elements, body.sample, scope))
