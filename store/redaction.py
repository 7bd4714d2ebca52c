"""What is left of a stored answer when a document that it read is deleted."""

import re
from collections.abc import Set
from dataclasses import replace

from store.answers import Answer

DELETED = "a deleted document"
REASON_WITHHELD = "The reason is withheld, since a document that was read has been deleted."


def cites(answer: Answer, document_id: str) -> bool:
    return any(citation.document_id == document_id for citation in answer.citations)


def without_document(answer: Answer, document_id: str, name: str, elements: Set[str]) -> Answer:
    """For an answer that does not cite it. Whatever may quote it goes: what a model was sent and
    wrote, the reason for making no claim, and the alternatives that it gave."""
    kept = [each for each in answer.alternatives if each.citation.document_id != document_id]
    text = answer.text
    if answer.status != "answered":
        text = without_name(text.removeprefix(answer.reason).strip(), name)
    return replace(
        answer,
        text=text,
        alternatives=kept,
        reason=answer.reason and REASON_WITHHELD,
        unverified="",
        context=[each for each in answer.context if each not in elements],
        exchanges=[],
        steps=[],
    )


def without_name(text: str, name: str) -> str:
    return re.sub(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", DELETED, text)
