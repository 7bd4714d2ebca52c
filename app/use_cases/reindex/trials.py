"""Trying a draft prompt on a few elements. Nothing in the index changes."""

from dataclasses import dataclass

from app.exhibit import Exhibit
from app.jobs.pipeline.describing import describe_elements
from app.jobs.pipeline.indexing import described_parts
from app.use_cases.index_versions import MODEL_PROMPTS, current_config, kind_described_by
from app.use_cases.prompting import check_prompt
from app.use_cases.viewing import crop_url
from store.documents import Scope
from store.elements import Element, Kind
from store.errors import BadInput, Conflict
from store.versions import DescriptionConfig

MAX_TRIED = 20


@dataclass(frozen=True)
class Trial:
    element_id: str
    kind: Kind
    crop_url: str
    old: str
    new: str  # empty if the draft takes the element out of search
    note: str  # why a model's description is not used


def try_prompt(
    exhibit: Exhibit, name: str, text: str, ids: list[str] | None, sample: int, scope: Scope
) -> list[Trial]:
    """Model calls are cached, so the re-index does not pay for these again."""
    check_prompt(exhibit, name, text)
    store, kind = exhibit.store, kind_described_by(name)
    if kind is None:
        raise BadInput(f"The prompt {name} describes no element.", "Save it and ask a question.")
    elements = (
        [store.elements.get(each, scope.collections) for each in ids]
        if ids
        else store.elements.sample(kind, sample, scope)
    )
    for other in (element for element in elements if element.kind != kind):
        raise BadInput(f"{name} is for {kind} elements, and {other.id} is of kind {other.kind}.")
    current = current_config(exhibit)
    draft = DescriptionConfig({**current.prompts, name: text}, current.model)
    if name in MODEL_PROMPTS[kind]:
        if exhibit.model is None:
            raise Conflict(
                f"{name} is sent to a vision model, and none is set.",
                "Set EXHIBIT_VLM_URL and EXHIBIT_VLM_MODEL.",
            )
        describe_elements(exhibit, elements, draft)
    return [_trial(exhibit, element, draft, name == "table_rows") for element in elements]


def _trial(exhibit: Exhibit, element: Element, draft: DescriptionConfig, of_rows: bool) -> Trial:
    store = exhibit.store
    active = store.versions.active()
    old = store.descriptions.of(active.id, [element.id]) if active else []
    new = [part.description for part in described_parts(store, [element], draft)]
    at = 1 if of_rows and len(new) > 1 else 0
    before, after = (side[at].text if len(side) > at else "" for side in (old, new))
    note = new[0].reason if new else "the model judged it decoration"
    return Trial(element.id, element.kind, crop_url(element.id), before, after, note)
