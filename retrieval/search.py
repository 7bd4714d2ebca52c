"""A query becomes hits: element ids with their locations, each checked against the store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path

from language.decoding import decoded
from language.glossary import Glossary, glossary_with
from language.questions import without_instructions
from language.text import terms
from retrieval import cross_encoder, page_images
from retrieval.candidates import PAGES, Sought, gather
from retrieval.embedder import embed, encoder
from retrieval.index.engine import Engine, Where
from retrieval.query import parse_query
from retrieval.ranking import Ranked, rank
from retrieval.steering import by_period, spelled_out, steer
from store.documents import Scope
from store.elements import Kind
from store.errors import BadInput, Conflict
from store.sql.hits import Place
from store.store import Store
from store.versions import Version

# Copies, hidden elements and unfinished documents can use up a round's candidates.
DEEPER_ROUNDS = (1, 8, 40)
QUERIES_KEPT = 2000


@dataclass(frozen=True)
class Search:
    query: str
    scope: Scope = field(default_factory=Scope)
    kinds: Sequence[Kind] | None = None
    limit: int = 10


@dataclass(frozen=True)
class Hit:
    element_id: str
    kind: Kind
    score: float
    locations: list[Place]  # the best match first, then its other pages and its copies
    because: dict[str, float]


@dataclass(frozen=True)
class _Pass:
    sought: Sought
    bonus: Mapping[str, float]  # by document


def check_dimension(version: Version) -> None:
    dimension = encoder(version.embedder).dimension
    if dimension != version.dimension:
        raise Conflict(
            f"The index holds vectors of {version.dimension} dimensions, but {version.embedder} "
            f"now makes {dimension}.",
            "Run `exhibit reindex --rebuild`.",
        )


@dataclass(frozen=True)
class Searcher:
    store: Store
    engine: Engine
    reranker: str | None = None
    glossary_file: Path | None = None

    def search(self, version: Version, search: Search) -> list[Hit]:
        check_dimension(version)
        where = self._where(search)
        if not all(where.values()):
            return []
        passes = self._passes(version, search, where)
        hits: list[Hit] = []
        seen = 0
        for times in DEEPER_ROUNDS:
            ranked = self._ranked(version, passes, search.limit * times)
            ranked = self._reranked(version, search.query, ranked)
            hits = list(islice(self._shown(ranked, search), search.limit))
            if len(hits) in (search.limit, len(ranked)) or len(ranked) == seen:
                break
            seen = len(ranked)
        return hits

    def glossary(self) -> Glossary:
        """The user's lines are read anew each time, so that a change applies at once."""
        own = self.glossary_file
        text = decoded(own.read_bytes()) if own and own.exists() else ""
        if text is None:
            raise BadInput(f"{own} is not text.", "Save it as UTF-8.")
        try:
            return glossary_with(text)
        except ValueError as error:
            hint = "Write a sum, or one sum over another: ([a] - [b]) / [c] %."
            raise BadInput(f"{own}: {error}", hint) from error

    def _passes(self, version: Version, search: Search, where: Where) -> list[_Pass]:
        """The documents of a company that is named get a pass of their own. The rest of the scope
        is searched as well, since another document may speak of that company."""
        glossary, image = self.glossary(), None
        if version.page_model:
            page_images.check_page_dimension(version)
            asked = without_instructions(search.query)
            image = page_images.of_query(version.page_model, asked).tolist()

        def over(
            where: Where, question: str, bonus: Mapping[str, float], pages: int = PAGES
        ) -> _Pass:
            query = parse_query(question, glossary)
            vector = list(_query_vector(version.embedder, query.text))
            most = max(bonus.values(), default=0.0)
            likeliest = [document for document in bonus if bonus[document] == most]
            return _Pass(Sought(query, vector, where, likeliest, pages, image), bonus)

        question = spelled_out(self.store.hits, search.query, search.scope, glossary)
        steering = steer(self.store.hits, question, search.scope)
        if not (steering and terms(steering.rest)):
            return [over(where, search.query, by_period(self.store.hits, question, search.scope))]
        steered = over({**where, "document": list(steering.bonus)}, steering.rest, steering.bonus)
        if steering.bonus.keys() == set(where.get("document", ())):
            return [steered]
        return [steered, over(where, search.query, {}, PAGES // 2)]

    def _ranked(self, version: Version, passes: list[_Pass], wanted: int) -> list[Ranked]:
        ranked: list[Ranked] = []
        done: set[str] = set()
        for each in passes:
            found = gather(self.engine, version.index_name, each.sought, wanted)
            here = rank(each.sought.query, found, each.bonus)
            ranked += [one for one in here if one.document_id not in done]
            done.update(each.bonus)
        return sorted(ranked, key=lambda one: -one.score)

    def _where(self, search: Search) -> dict[str, Sequence[str]]:
        scope = search.scope
        documents = self.store.documents.ids(scope) if scope.metadata else scope.documents
        where = {"collection": scope.collections, "document": documents, "kind": search.kinds}
        return {name: among for name, among in where.items() if among is not None}

    def _reranked(self, version: Version, query: str, ranked: list[Ranked]) -> list[Ranked]:
        if not (self.reranker and ranked):
            return ranked
        best, rest = ranked[: cross_encoder.RERANKED], ranked[cross_encoder.RERANKED :]
        described = self.store.descriptions.of(version.id, [each.element_id for each in best])
        text_of = {(each.element_id, each.part): each.text for each in described}
        texts = [text_of.get((each.element_id, each.part), "") for each in best]
        return cross_encoder.rerank(self.reranker, query, best, texts) + rest

    def _shown(self, ranked: list[Ranked], search: Search) -> Iterator[Hit]:
        groups = set()
        pending = iter(ranked)
        while batch := list(islice(pending, search.limit + 10)):
            showable = self.store.hits.showable([each.element_id for each in batch], search.scope)
            for each in batch:
                shown = showable.get(each.element_id)
                if shown is None or shown.copy_group in groups:
                    continue
                places = sorted(shown.places, key=lambda place: place.page != each.page)
                if shown.copy_group:
                    groups.add(shown.copy_group)
                    places += self.store.hits.places_of_copies(shown, search.scope)
                yield Hit(each.element_id, shown.kind, each.score, places, each.because)


@lru_cache(maxsize=QUERIES_KEPT)
def _query_vector(embedder: str, text: str) -> tuple[float, ...]:
    """A questionnaire puts the same words to every document."""
    return tuple(embed(embedder, [text], as_query=True)[0].tolist())
