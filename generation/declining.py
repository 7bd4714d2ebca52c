"""The replies that make no claim: the best places to look, or what was searched in vain."""

from dataclasses import dataclass, field

from generation.evidence import Evidence
from generation.lookup.matching import document_terms
from generation.lookup.terms import FILLER, terms_of
from store.answers import Answer

PLACES_SHOWN = 5
NAMES_SHOWN = 3
LEAST_SHARE = 1 / 3  # of a question's terms; with less in all the evidence, it is off the subject


@dataclass(frozen=True)
class Searched:
    documents: int
    pages: int = 0
    unreadable_pages: int = 0
    names: list[str] = field(default_factory=list)  # of the first few documents
    pending: int = 0  # documents in scope that are not searchable yet


def bears_on(question: str, evidence: list[Evidence]) -> bool:
    """Search always returns its best, however poor. Does any of it speak of the question?"""
    asked = terms_of(question) - FILLER
    met: set[str] = set()
    for one in evidence:
        element = one.element
        text = " | ".join([*element.section, element.caption, element.neighbours, element.markdown])
        met |= asked & (terms_of(text) | document_terms(one.document))
        # Scripts that join words or their endings have no terms to compare.
        met |= {term for term in asked if not term.isascii() and term[:2] in text.casefold()}
    return bool(evidence) and len(met) >= LEAST_SHARE * len(asked)


def evidence_only(question: str, evidence: list[Evidence], reason: str) -> Answer:
    citations = [one.citation() for one in evidence[:PLACES_SHOWN]]
    text = "No answer is claimed. The citations are the best places to look."
    return Answer(question, "evidence_only", text, citations, reason=reason)


def not_found(question: str, searched: Searched, reason: str) -> Answer:
    names = searched.names[:NAMES_SHOWN]
    more = " and others" if searched.documents > len(names) else ""
    scope = _counted(searched.documents, "document")
    scope = f"{_counted(searched.pages, 'page')} of {scope}" if searched.pages else scope
    parts = [
        f"No answer was found in {scope}" + (f" ({', '.join(names)}{more})." if names else ".")
    ]
    if searched.unreadable_pages:
        parts.append(f"{_counted(searched.unreadable_pages, 'page')} could not be read.")
    elif searched.documents:
        parts.append("Every page could be read.")
    if searched.pending:
        parts.append(f"{_counted(searched.pending, 'document')} cannot be searched yet.")
    return Answer(question, "not_found", " ".join(parts), reason=reason)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
