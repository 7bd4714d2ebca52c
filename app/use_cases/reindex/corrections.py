"""An analyst's own description of an element, or hiding it. Both outlast a re-index."""

from app.exhibit import Exhibit
from app.jobs.pipeline.assembling import kept_by_analyst
from app.jobs.pipeline.indexing import index_after_change
from language.text import clean
from store.documents import Visible
from store.errors import TooLarge
from store.sql.elements import Correction

MAX_CHARACTERS = 10_000


def correct(
    exhibit: Exhibit,
    element_id: str,
    description: str | None,
    hidden: bool | None,
    visible: Visible = None,
) -> None:
    """None leaves that part as it is. An empty description gives back the made one."""
    if description and len(description) > MAX_CHARACTERS:
        raise TooLarge(f"A description is limited to {MAX_CHARACTERS:,} characters.")
    store = exhibit.store
    element = store.elements.get(element_id, visible)
    old = store.elements.corrections(element.document_id).get(element.id, Correction())
    new = Correction(
        old.description if description is None else clean(description) or None,
        old.hidden if hidden is None else hidden,
    )
    store.elements.correct(element, new)
    if description is not None:
        if new.description and element.kind == "figure":
            store.elements.set_triage(element.id, kept_by_analyst(element.triage))
        elif element.triage and element.triage.overruled:
            store.elements.set_triage(element.id, element.triage.overruled)
        store.documents.revise(element.document_id)
        index_after_change(exhibit, element.document_id)
