"""Which version of the index is used, and by what config documents go into it."""

from dataclasses import replace

from app.exhibit import Exhibit
from app.use_cases.prompting import current_prompts
from ingest.descriptions import TEMPLATES
from prompts.loader import version_of
from retrieval.embedder import DEFAULT_EMBEDDER, encoder
from retrieval.search import check_dimension
from store.elements import Kind
from store.errors import Conflict, Unavailable
from store.versions import DescriptionConfig, Version

MODEL_PROMPTS: dict[Kind, tuple[str, ...]] = {
    "text": (),
    "table": ("describe_table",),
    "figure": ("describe_figure", "figure_relevance"),
}


def kind_described_by(prompt: str) -> Kind | None:
    return next((k for k in TEMPLATES if prompt in (*TEMPLATES[k], *MODEL_PROMPTS[k])), None)


def current_config(exhibit: Exhibit, strict: bool = False) -> DescriptionConfig:
    """What a re-index would use now."""
    prompts = current_prompts(exhibit, strict)
    names = [name for kind in TEMPLATES for name in (*TEMPLATES[kind], *MODEL_PROMPTS[kind])]
    return DescriptionConfig(
        {name: prompts.text(name) for name in names}, exhibit.settings.vlm_model or ""
    )


def config_for_new(exhibit: Exhibit, version: Version) -> DescriptionConfig:
    """A new document gets the version's prompts, so that an edit waits for its re-index."""
    return replace(version.config, model=exhibit.settings.vlm_model or "")


def require_model(exhibit: Exhibit, name: str | None = None) -> None:
    """Raises what makes a job wait, until it runs in a process that has the model."""
    if exhibit.model is None or name not in (None, exhibit.model.name):
        raise Unavailable(
            f"No vision model {name + ' ' if name else ''}is set.",
            "Set EXHIBIT_VLM_URL and EXHIBIT_VLM_MODEL where jobs run, or cancel the job.",
        )


def model_key(config: DescriptionConfig, kind: Kind) -> str:
    """Stands for all in the config that a model's description of this kind depends on."""
    return version_of("\0".join([config.model, *(config.prompts[n] for n in MODEL_PROMPTS[kind])]))


def active_version(exhibit: Exhibit) -> Version | None:
    """Refused if the settings name an embedder that no version was made by or is being made by."""
    versions = exhibit.store.versions.all()
    active = next((version for version in versions if version.state == "active"), None)
    wanted = exhibit.settings.embedder
    if active and wanted and all(version.embedder != wanted for version in versions):
        raise Conflict(
            f"The index was made by the embedder {active.embedder}, but EXHIBIT_EMBEDDER names "
            f"{wanted}.",
            "Run `exhibit reindex` to change over, or unset EXHIBIT_EMBEDDER.",
        )
    return active


def writable_version(exhibit: Exhibit) -> Version:
    """The active version, made on first use."""
    version = active_version(exhibit)
    if version is None:
        embedder = exhibit.settings.embedder or DEFAULT_EMBEDDER
        dimension = encoder(embedder).dimension
        version = exhibit.store.versions.first(embedder, dimension, current_config(exhibit))
    check_dimension(version)
    if exhibit.store.versions.is_empty(version.id):
        exhibit.engine.create(version.index_name, *version.dimensions)
        if (config := current_config(exhibit)) != version.config:  # there is nothing to re-index
            exhibit.store.versions.configure(version.id, config)
            version = replace(version, config=config)
    return version
