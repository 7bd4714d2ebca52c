"""What a model may do with the documents that it is asked about. MCP serves the same."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

from pydantic import Field

from generation.arithmetic import evaluate
from generation.context import Excerpt, best_place, cut_to_fit
from generation.evidence import Evidence
from generation.fitted.models import shipped_models
from generation.library import Library
from generation.listing import facts_named
from generation.plans.values import Incomparable, Value
from language.companies import companies_named
from language.quantities import find_numbers
from language.text import fold
from store.documents import Document
from store.elements import Element, Kind, Location
from store.errors import BadInput, NotFound
from store.facts import Fact
from store.geometry import WHOLE_PAGE

NAMES = ("search", "list_facts", "list_elements", "view_element", "view_page", "calculate")
HITS = 20
FACTS_LISTED = 40
ELEMENTS_LISTED = 60
OPENING_CHARACTERS = 300
SMALLEST_PICTURE = 0.02  # of the page; smaller decoration is a logo or an icon
_REFERENCE = re.compile(r"\[([\w.-]+)\]")
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**"})

Query = Annotated[str, Field(min_length=1, max_length=4000)]
PageNumber = Annotated[int, Field(ge=1, le=10**6, description="The physical page, from 1")]
Formula = Annotated[str, Field(min_length=1, max_length=1000)]


@dataclass(frozen=True)
class Tools:
    """Their docstrings are what the model reads."""

    library: Library

    def search(self, query: Query, document: str = "", limit: int = HITS) -> list[Evidence]:
        """Find passages, tables and figures, best first. Search for one thing at a time."""
        ids = [each.id for each in self._named(document)] if document else None
        return self.library.search(query, ids, limit)

    def list_facts(self, query: Query) -> list[tuple[Evidence, Fact]]:
        """List the values of a measure, each with its id, label, period and unit. The query may
        also name companies and years."""
        return list(islice(facts_named(query, self.library, shipped_models()), FACTS_LISTED))

    def list_elements(
        self, document: str = "", kind: Kind | None = None, from_page: PageNumber = 1
    ) -> list[Evidence]:
        """List a document's figures, tables or passages in order, each with its page and opening
        words. Use it for a question about the whole document, such as how many charts it has."""
        one = self.document(document)
        pages, kinds = range(from_page, one.page_count + 1), [kind] if kind else None
        listed = self.library.elements(one, pages, kinds, ELEMENTS_LISTED * 5)
        return [each for each in listed if not is_ornament(each.element)][:ELEMENTS_LISTED]

    @staticmethod
    def view_element(evidence: Evidence, room: int, about: str = "") -> Excerpt:
        """See one source or hit whole, as text and as it is printed."""
        element = evidence.element
        markdown = cut_to_fit(element.markdown, about, room)
        return Excerpt(0, evidence, markdown, "crop", best_place(element, about))

    def view_page(self, page: PageNumber, document: str = "") -> tuple[Excerpt, list[Evidence]]:
        """See a whole page, with the text and data that were read from it."""
        one = self.document(document)
        if page > one.page_count:
            raise NotFound(f"{one.name} has {one.page_count} pages.")
        found = self.on_page(one, page)
        # The page is a source of its own, for what shows on it and in none of its elements.
        turn = max((each.element.turn for each in found), default=0)
        whole = Element("figure", [Location(page, WHOLE_PAGE)], "", "", one.id, turn=turn)
        return Excerpt(0, Evidence(whole, one), "", "page"), found

    def on_page(self, document: Document, page: int) -> list[Evidence]:
        found = self.library.elements(document, range(page, page + 1), None, ELEMENTS_LISTED)
        return [each for each in found if not is_ornament(each.element)]

    @staticmethod
    def calculate(expression: Formula, fact_of: Callable[[str], Fact]) -> Value:
        """Work out + - * / ^ and sqrt() over numbers, which may have units, and over the ids of
        facts in square brackets. Units are converted: "1.2 Mt + 300,000 t"."""
        operands: list[Value] = []

        def named(value: Value) -> str:
            operands.append(value)
            return f" x{len(operands) - 1} "

        formula = ""
        for at, piece in enumerate(_REFERENCE.split(expression.replace("sqrt", "√"))):
            if at % 2:
                formula += named(Value.of(fact_of(piece)))
                continue
            # Here a bracket or a minus is the expression's own, and never a negative amount's.
            for term in re.split(r"([-−+()])", piece):
                copied = 0
                for n in find_numbers(term, "."):
                    formula += term[copied : n.span[0]].replace("x", "*")
                    formula += named(Value(n.value, n.unit, (), n.scale, n.step))
                    copied = n.span[1]
                formula += term[copied:].replace("x", "*")
        try:
            return evaluate(formula.translate(_SIGNS), operands)
        except Incomparable as error:
            raise BadInput(str(error)) from None

    def document(self, name: str) -> Document:
        named = self._named(name)
        if len(named) != 1:
            raise BadInput(f"That could be any of {len(named)} documents.", "Give its file name.")
        return named[0]

    def _named(self, name: str) -> list[Document]:
        """By id, by file name or by company. No name is all of them."""
        documents, wanted = self.library.documents(), fold(name)
        exact = [each for each in documents if wanted in (each.id, fold(each.name))]
        named = exact or [
            each
            for each in documents
            if wanted in fold(each.name)
            or companies_named(name, [each.metadata.get("company", "")])
        ]
        if not named:
            raise NotFound(f"There is no document {name!r}.", "Give its file name.")
        return named


def description_of(name: str) -> str:
    return " ".join(getattr(Tools, name).__doc__.split())


def opening(element: Element) -> str:
    return " ".join(f"{element.caption} {element.markdown}".split())[:OPENING_CHARACTERS]


def element_line(element: Element) -> str:
    return f"{element.kind}, page {element.locations[0].page}: {opening(element) or 'no words'}"


def fact_line(evidence: Evidence, fact: Fact) -> str:
    about = [*fact.label.path[-3:], str(fact.period or ""), *fact.basis]
    about += [fact.standing] * (fact.standing != "actual")
    where = f"{evidence.document.name}, page {fact.place.page}"
    return f"{Value.of(fact).text}: {' | '.join(filter(None, about))} ({where})"


def is_ornament(element: Element) -> bool:
    decorates = element.triage is not None and element.triage.verdict == "decoration"
    return decorates and element.locations[0].box.area < SMALLEST_PICTURE
