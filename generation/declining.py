"""The replies that make no claim: the best places to look, or what was searched in vain."""

from dataclasses import dataclass, field

from generation.evidence import Evidence
from store.answers import Answer

PLACES_SHOWN = 5
NAMES_SHOWN = 3


@dataclass(frozen=True)
class Searched:
    documents: int
    pages: int = 0
    unreadable_pages: int = 0
    names: list[str] = field(default_factory=list)  # of the first few documents
    pending: int = 0  # documents in scope that are not searchable yet
    partial_pages: int = 0

    @property
    def gaps(self) -> list[str]:
        """What the search could not reach."""
        gaps = [
            (self.unreadable_pages, "page", "could not be read"),
            (self.partial_pages, "page", "could be read only in part"),
            (self.pending, "document", "cannot be searched yet"),
        ]
        return [f"{_counted(count, noun)} {fault}." for count, noun, fault in gaps if count]

    @property
    def nothing_in_it(self) -> str:
        """That a report is silent is a finding, so it is said only if all of it was read."""
        if self.gaps or not self.pages:
            return "Nothing on this was found in what has been read."
        return (
            f"Nothing on this was found in {_counted(self.pages, 'page')}, all of which were read."
        )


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
    parts += searched.gaps or ["Every page could be read."] * bool(searched.documents)
    return Answer(question, "not_found", " ".join(parts), reason=reason)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
