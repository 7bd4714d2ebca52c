"""What search asks of SQL: whether a hit may be shown, and where it and its copies stand."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.orm import aliased
from sqlmodel import col

from language.companies import ShortName
from store.documents import Scope
from store.elements import Kind
from store.geometry import Box
from store.sql.database import Database
from store.sql.documents import in_scope
from store.sql.elements import of_document
from store.sql.tables import CorrectionRow, DocumentRow, ElementRow, TagRow

MAX_COPIES_SHOWN = 200
_Query = Select[*tuple[Any, ...]]


@dataclass(frozen=True)
class Place:
    document_id: str
    page: int
    box: Box
    label: str = ""


@dataclass(frozen=True)
class Shown:
    element_id: str
    kind: Kind
    copy_group: str | None
    places: list[Place]


@dataclass(frozen=True)
class Issuer:
    document_id: str
    company: str
    year: str | None
    title: str | None
    fiscal_year_end: str | None


# Every search runs these, and building a query takes longer than running it.
_SHOWN = (
    select(
        col(ElementRow.id),
        col(ElementRow.kind),
        col(ElementRow.copy_group),
        col(ElementRow.document_id),
        col(ElementRow.locations),
    )
    .outerjoin(CorrectionRow, col(CorrectionRow.element_id) == ElementRow.id)
    .where(col(CorrectionRow.hidden).is_not(True), ~col(ElementRow.decoration))
)
_BY_ID = _SHOWN.where(col(ElementRow.id).in_(bindparam("ids")))
_COPIES = (
    _SHOWN.where(col(ElementRow.copy_group) == bindparam("group"))
    .where(col(ElementRow.id) != bindparam("shown"))
    .order_by(col(ElementRow.document_id), col(ElementRow.position))
    .limit(MAX_COPIES_SHOWN)
)


def _tags_beside(*keys: str) -> _Query:
    """A tag's document and value, and the values of these other tags of that document."""
    query: _Query = select(col(TagRow.document_id), col(TagRow.value))
    for key in keys:
        other = aliased(TagRow)
        beside = (col(other.document_id) == TagRow.document_id) & (col(other.key) == key)
        query = query.add_columns(col(other.value)).outerjoin(other, beside)
    return query


_SHORT_NAMES = (
    _tags_beside("company")
    .add_columns(col(TagRow.key))
    .where(col(TagRow.key).in_(["ticker", "short_name"]), col(TagRow.value).in_(bindparam("words")))
)
_REPORTS = _tags_beside("year", "title", "fiscal_year_end").where(col(TagRow.key) == "company")
_DATED = _REPORTS.where(_REPORTS.selected_columns[2].is_not(None)).limit(bindparam("most"))
_ISSUERS = _REPORTS.where(
    func.substr(TagRow.value, 1, 2).in_(bindparam("openings"))
    | func.substr(TagRow.value, 1, 1).in_(bindparam("initials"))
)


class Hits:
    def __init__(self, database: Database) -> None:
        self._database = database

    def showable(self, ids: Collection[str], scope: Scope) -> dict[str, Shown]:
        return {s.element_id: s for s in _shown(self._rows(_BY_ID, scope, ids=list(ids)))}

    def places_of_copies(self, shown: Shown, scope: Scope) -> list[Place]:
        if shown.copy_group is None:
            return []
        rows = self._rows(_COPIES, scope, group=shown.copy_group, shown=shown.element_id)
        return [place for copy in _shown(rows) for place in copy.places]

    def issuers(
        self, openings: Collection[str], initials: Collection[str], scope: Scope
    ) -> list[Issuer]:
        """Documents whose company, case-folded, has these first two signs or initials."""
        rows = self._rows(_ISSUERS, scope, openings=list(openings), initials=list(initials))
        return [Issuer(*row) for row in rows]

    def dated(self, scope: Scope, most: int) -> list[Issuer]:
        """Documents that have a company and a year."""
        return [Issuer(*row) for row in self._rows(_DATED, scope, most=most)]

    def short_names(self, words: Collection[str], scope: Scope) -> set[ShortName]:
        """The tickers and short names that are among these case-folded words."""
        rows = self._rows(_SHORT_NAMES, scope, words=list(words)) if words else []
        return {
            ShortName(word, company, key == "ticker") for _, word, company, key in rows if company
        }

    def _rows(self, query: _Query, scope: Scope, **values: object) -> Sequence[Any]:
        scoped = (
            _ready_in(query, scope)
            if scope.metadata
            else _prepared(query, scope.collections is not None, scope.documents is not None)
        )
        lists = {"collections": scope.collections, "documents": scope.documents}
        return self._database.rows(scoped, values | lists)


def _ready_in(query: _Query, scope: Scope) -> _Query:
    ready = col(DocumentRow.status) == "ready"
    return query.where(of_document(query.selected_columns.document_id, ready, *in_scope(scope)))


@cache
def _prepared(query: _Query, collections: bool, documents: bool) -> _Query:
    lists: list[Any] = [
        bindparam(name) if given else None
        for name, given in (("collections", collections), ("documents", documents))
    ]
    return _ready_in(query, Scope(*lists))


def _shown(rows: Sequence[Any]) -> list[Shown]:
    return [
        Shown(each, kind, group, [Place(document, p, Box(*b), name) for p, b, name in places])
        for each, kind, group, document, places in rows
    ]
