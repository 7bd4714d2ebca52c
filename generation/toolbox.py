"""The tools as Exhibit's own model meets them: what they find becomes numbered sources."""

import inspect
import json
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError, create_model

from generation.checks.sources import Source
from generation.context import Budget, Excerpt, as_data, choose_excerpts, excerpt_parts
from generation.evidence import Evidence, Pixels
from generation.requests import ToolCall
from generation.tools import (
    ELEMENTS_LISTED,
    NAMES,
    Formula,
    PageNumber,
    Query,
    Tools,
    description_of,
    element_line,
    fact_line,
    opening,
)
from prompts.loader import Prompts
from store.answers import Step
from store.elements import Kind
from store.errors import BadInput, NotFound, TooLarge
from store.facts import Fact

RESULT_TOKENS = 2500  # of one search or page
ELEMENT_TOKENS = 4000

Parts = list[str | bytes]


@dataclass
class Toolbox:
    question: str
    prompts: Prompts
    pixels: Pixels
    tools: Tools | None
    sent: list[Source] = field(default_factory=list)  # source n is at n - 1
    workings: list[str] = field(default_factory=list)  # "a + b = c", for each calculation
    pictures_left: int = 0
    _read: set[int] = field(default_factory=set)  # those that were sent as more than a line
    _last: list[int] = field(default_factory=list)  # those that the latest call gave

    def run(self, call: ToolCall) -> tuple[Parts, Step]:
        """A call that makes no sense gets an error that the model can act on."""
        arguments: dict[str, Any] = json.loads(call.arguments)
        self._last, error = [], ""
        try:
            if call.name not in NAMES:
                raise NotFound(f"There is no such tool. There are: {', '.join(NAMES)}.")
            given = {name: value for name, value in arguments.items() if value is not None}
            arguments = dict(_arguments(call.name).model_validate(given))
            parts: Parts = getattr(self, call.name)(**arguments) or ["Nothing was found."]
        except ValidationError as fault:
            error = " ".join(f"{each['loc'][0]}: {each['msg']}." for each in fault.errors())
        except (BadInput, NotFound, TooLarge) as fault:
            error = str(fault)
        asked = ", ".join(str(value) for value in arguments.values() if value not in ("", None))
        found = [self.sent[number - 1].element.id for number in dict.fromkeys(self._last)]
        step = Step(call.name, asked[:200], list(filter(None, found)), error)
        return [f"Error: {as_data(error)}"] if error else parts, step

    def show(self, excerpts: list[Excerpt]) -> Parts:
        parts: Parts = []
        pages = []
        for excerpt in excerpts:
            if self.pictures_left <= 0:
                excerpt = replace(excerpt, picture="")
            self.pictures_left -= bool(excerpt.picture)
            excerpt = self._numbered(excerpt)
            self._read.add(excerpt.number)
            parts += excerpt_parts(excerpt, self.prompts, self.pixels)
            if excerpt.picture == "page":
                place = excerpt.evidence.element.locations[excerpt.place]
                pages.append((excerpt.evidence.document, place.page))
        # All that is on a page that was shown may be cited, though its text was not sent.
        for document, page in pages:
            for each in self.tools.on_page(document, page) if self.tools else ():
                self._numbered(Excerpt(0, each, opening(each.element), "page"))
        return parts

    def search(self, query: Query, document: str = "") -> Parts:
        assert self.tools
        numbers = {self.sent[number - 1].element.id: number for number in self._read}
        hits = self.tools.search(query, document)
        again = [f"[{numbers[each.element.id]}]" for each in hits[:5] if each.element.id in numbers]
        fresh = [each for each in hits if each.element.id not in numbers]
        parts = self.show(choose_excerpts(query, fresh, self.prompts, Budget(RESULT_TOKENS, 1)))
        return [f"Among the best, and already shown: {' '.join(again)}\n"] * bool(again) + parts

    def list_facts(self, query: Query) -> Parts:
        assert self.tools
        return [
            f"[{self._listed(evidence)}.{fact.position + 1}] {as_data(fact_line(evidence, fact))}\n"
            for evidence, fact in self.tools.list_facts(query)
        ]

    def list_elements(
        self, document: str = "", kind: Kind | None = None, from_page: PageNumber = 1
    ) -> Parts:
        assert self.tools
        listed = self.tools.list_elements(document, kind, from_page)
        lines: Parts = [f"[{self._listed(e)}] {as_data(element_line(e.element))}\n" for e in listed]
        more = len(listed) == ELEMENTS_LISTED
        return lines + ["There may be more: list again from the last page."] * more

    def view_element(self, source: int) -> Parts:
        evidence = self._source(str(source)).excerpt.evidence
        return self.show([Tools.view_element(evidence, ELEMENT_TOKENS, self.question)])

    def view_page(self, page: PageNumber, document: str = "") -> Parts:
        assert self.tools
        whole, found = self.tools.view_page(page, document)
        known = {self.sent[number - 1].element.id for number in self._read}
        fresh = [each for each in found if each.element.id not in known]
        texts = choose_excerpts(self.question, fresh, self.prompts, Budget(RESULT_TOKENS, 0))
        spent: Parts = ["No more pictures can be shown.\n"] * (self.pictures_left <= 0)
        return spent + self.show([*texts, whole])

    def calculate(self, expression: Formula) -> Parts:
        written = expression

        def fact_of(reference: str) -> Fact:
            nonlocal written
            number, _, position = reference.partition(".")
            for fact in self._source(number).facts:
                if str(fact.position + 1) == position != "0":
                    written = written.replace(f"[{reference}]", fact.printed)
                    return fact
            raise NotFound(
                f"There is no fact [{reference}].", "Write its value, or list the facts."
            )

        value = Tools.calculate(expression, fact_of)
        exact = replace(value, step=abs(value.number) / 10**6 if value.number % 1 else 0.0)
        self.workings.append(f"{written} = {exact.text}")
        return [as_data(self.workings[-1])]

    def _source(self, number: str) -> Source:
        if number not in map(str, range(1, len(self.sent) + 1)):
            raise NotFound(f"There is no source {number}.")
        return self.sent[int(number) - 1]

    def _listed(self, evidence: Evidence) -> int:
        return self._numbered(Excerpt(0, evidence, opening(evidence.element))).number

    def _numbered(self, excerpt: Excerpt) -> Excerpt:
        """An element keeps its number, and stays pictured once it has been."""
        element = excerpt.evidence.element
        same = (
            at
            for at, source in enumerate(self.sent)
            if (source.element.id, source.element.document_id, source.element.locations)
            == (element.id, element.document_id, element.locations)
        )
        at = next(same, len(self.sent))
        excerpt = replace(excerpt, number=at + 1)
        if at == len(self.sent) or excerpt.picture:
            self.sent[at : at + 1] = [Source(excerpt)]
        self._last.append(at + 1)
        return excerpt


@cache
def definitions() -> list[dict[str, Any]]:
    def defined(name: str) -> dict[str, Any]:
        schema = _arguments(name).model_json_schema()
        # Some servers take only the plainest schemas.
        properties = {
            key: {
                part: value
                for part, value in (each.get("anyOf") or [each])[0].items()
                if part in ("type", "enum", "description")
            }
            for key, each in schema["properties"].items()
        }
        return {
            "name": name,
            "description": description_of(name),
            "parameters": {
                "type": "object",
                "properties": properties,
                "required": schema.get("required", []),
            },
        }

    return list(map(defined, NAMES))


@cache
def _arguments(name: str) -> type[BaseModel]:
    parameters = list(inspect.signature(getattr(Toolbox, name)).parameters.values())[1:]
    fields: dict[str, Any] = {
        each.name: (each.annotation, ... if each.default is each.empty else each.default)
        for each in parameters
    }
    return create_model(name, **fields)
