"""Search, and hits resolved to what is read."""

from app.exhibit import Exhibit
from app.use_cases.index_versions import active_version
from language.text import clean
from retrieval.search import Hit, Search
from store.errors import BadInput, Damaged, TooLarge
from store.versions import Version

MAX_QUERY_CHARACTERS = 4000
MAX_HITS = 100


def check_query(query: str) -> None:
    if len(query) > MAX_QUERY_CHARACTERS:
        raise TooLarge(f"A question is limited to {MAX_QUERY_CHARACTERS:,} characters.")
    if not clean(query):
        raise BadInput("The question is empty.", "Say what to look for.")


def search(exhibit: Exhibit, request: Search, version: Version | None = None) -> list[Hit]:
    check_query(request.query)
    version = version or active_version(exhibit)
    if version is None:
        return []
    try:
        return exhibit.searcher.search(version, request)
    except Damaged:
        if exhibit.store.versions.is_empty(version.id):  # its index is made with its first document
            return []
        raise
