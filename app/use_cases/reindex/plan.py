"""What a re-index would redo, and at what cost. It is worked out from counts, with no PDF read."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache

from app.exhibit import Exhibit
from app.use_cases.index_versions import MODEL_PROMPTS, current_config, model_key
from ingest.descriptions import TEMPLATES
from store.described import Described, Effort
from store.elements import Kind
from store.packing import unpack
from store.versions import DescriptionConfig, Indexed, Version

CALLS_SAMPLED = 300


@dataclass(frozen=True)
class ReindexOptions:
    """What the user asked for."""

    documents: list[str] | None = None
    embedder: str | None = None
    rebuild: bool = False  # the index alone, from the descriptions and vectors that are stored
    page_model: str | None = None  # None keeps the active version's, and an empty name drops it

    def covers(self, document_id: str) -> bool:
        """Whether the document's descriptions are to be brought up to date."""
        return not self.rebuild and (self.documents is None or document_id in self.documents)


@dataclass
class Plan:
    descriptions: int = 0
    embeddings: int = 0  # at most: a text that comes out the same keeps its vector
    model_calls: int = 0  # without retries
    documents: int = 0
    reasons: list[str] = field(default_factory=list)  # none: nothing is stale
    # From calls already made; None if there are none to go by.
    tokens: int | None = 0
    seconds: float | None = 0.0
    cost: float | None = 0.0
    # For the page model, going by one page.
    page_images: int = 0
    page_seconds: float = 0.0
    page_bytes: int = 0


def wanted_embedder(exhibit: Exhibit, order: ReindexOptions, active: Version) -> str:
    return order.embedder or exhibit.settings.embedder or active.embedder


def wanted_page_model(order: ReindexOptions, active: Version) -> str:
    return active.page_model if order.page_model is None else order.page_model.strip()


def wanted_config(
    order: ReindexOptions, current: DescriptionConfig, document_id: str, old: DescriptionConfig
) -> DescriptionConfig:
    if not order.covers(document_id):
        return old
    if current.model or not old.model:
        return current
    # With no model set, what a model wrote earlier is kept rather than thrown away.
    kept = {name: old.prompts[name] for names in MODEL_PROMPTS.values() for name in names}
    return DescriptionConfig({**current.prompts, **kept}, old.model)


def make_plan(
    exhibit: Exhibit, order: ReindexOptions, current: DescriptionConfig | None = None
) -> Plan:
    store, plan = exhibit.store, Plan()
    active = store.versions.active()
    if active is None:
        return plan
    current = current or current_config(exhibit, strict=True)
    embedder = wanted_embedder(exhibit, order, active)
    held = store.versions.indexed(active.id)
    embedded = [
        store.versions.indexed(v.id) for v in store.versions.all() if v.embedder == embedder
    ]
    tally, undescribed = store.descriptions.tally(active.id), cache(store.descriptions.undescribed)
    reasons: Counter[str] = Counter()
    for document_id, indexed in held.items():
        wanted = wanted_config(order, current, document_id, indexed.config)
        why = set()
        for kind, templates in TEMPLATES.items():
            lacking, doubtful = (
                undescribed(kind, model_key(wanted, kind)).get(document_id, (0, 0))
                if MODEL_PROMPTS[kind] and current.model and order.covers(document_id)
                else (0, 0)
            )
            plan.model_calls += lacking + doubtful
            for template in templates:
                of_rows = template != templates[0]
                count = tally[document_id, kind, of_rows]
                changes = _changes(indexed.config, wanted, kind, template) if count else []
                unfinished = 0 if changes or of_rows else lacking
                why |= {
                    *changes,
                    *[f"the model has yet to describe some {kind}s"] * bool(unfinished),
                }
                plan.descriptions += count if changes else unfinished
                known = _was_embedded(embedded, document_id, wanted, kind, template)
                plan.embeddings += count if not known else 0 if of_rows else lacking
        reasons.update(why)
        plan.documents += bool(why) or embedder != active.embedder
    plan.reasons = [f"{why} ({n} document{'s' * (n != 1)})" for why, n in sorted(reasons.items())]
    plan.reasons += _reasons_in_index(exhibit, order, active, embedder)
    if (page_model := wanted_page_model(order, active)) != active.page_model:
        was, now = active.page_model or "none", page_model or "none"
        plan.reasons.append(f"the page model changed from {was} to {now}")
        plan.documents = len(held)
    if plan.model_calls:
        _estimate(exhibit, plan)
    return plan


def _changes(
    old: DescriptionConfig, new: DescriptionConfig, kind: Kind, template: str
) -> list[str]:
    by_model = template == TEMPLATES[kind][0] and bool(MODEL_PROMPTS[kind])
    names = [template, *(MODEL_PROMPTS[kind] if by_model and new.model and old.model else ())]
    changes = [f"the prompt {n} changed" for n in names if old.prompts[n] != new.prompts[n]]
    if by_model and old.model != new.model:
        changes.append(f"the model changed from {old.model or 'none'} to {new.model or 'none'}")
    return changes


def _was_embedded(
    versions: list[dict[str, Indexed]],
    document_id: str,
    wanted: DescriptionConfig,
    kind: Kind,
    template: str,
) -> bool:
    configs = (held[document_id].config for held in versions if document_id in held)
    return any(not _changes(config, wanted, kind, template) for config in configs)


def _reasons_in_index(
    exhibit: Exhibit, order: ReindexOptions, active: Version, embedder: str
) -> list[str]:
    if embedder != active.embedder:
        return [f"the embedder changed from {active.embedder} to {embedder}"]
    if order.rebuild:
        return ["a rebuild was asked for"]
    if active.index_name not in exhibit.engine.names():
        return ["the index is missing"]
    return (
        ["some documents are behind in the index"]
        if exhibit.store.versions.lacking(active.id)
        else []
    )


def _estimate(exhibit: Exhibit, plan: Plan) -> None:
    settings, earlier = exhibit.settings, exhibit.store.descriptions.some_by_model(CALLS_SAMPLED)
    effort = sum((unpack(Described, each).effort for each in earlier), Effort())
    if not effort.calls:
        plan.tokens = plan.seconds = plan.cost = None
        return
    times = plan.model_calls / effort.calls
    price = (
        effort.prompt_tokens * settings.vlm_input_price
        + effort.completion_tokens * settings.vlm_output_price
    )
    plan.tokens = round((effort.prompt_tokens + effort.completion_tokens) * times)
    plan.seconds = round(effort.seconds * times / settings.vlm_concurrency, 1)
    plan.cost = round(price * times / 1e6, 4)
