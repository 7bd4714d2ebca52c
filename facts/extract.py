"""All the facts of an element."""

import re
from collections.abc import Iterator
from dataclasses import replace

from facts.conventions import Conventions
from facts.points import chart_facts
from facts.prose import sentence_facts
from facts.sentences import sentences_of
from facts.tables import table_facts
from store.elements import Element
from store.facts import Fact, Source

# Raise it when the same elements would give other facts. Stored facts are then made again.
EXTRACTOR_VERSION = 5


def facts_of(element: Element, doc: Conventions) -> list[Fact]:
    return [
        replace(
            fact,
            element_id=element.id,
            document_id=element.document_id,
            position=at,
            fiscal=doc.fiscal,
        )
        for at, fact in enumerate(_extracted(element, doc))
    ]


def _extracted(element: Element, doc: Conventions) -> Iterator[Fact]:
    if element.table and element.table.cells:
        yield from table_facts(element, element.table, doc)
    if element.chart:
        yield from chart_facts(element, element.chart, doc)
        if element.chart.form != "infographic" and (element.chart.points or element.chart.axis):
            return  # its other numbers are the axis's
    for sentence in sentences_of(element):
        if re.search(r"[^\W\d]{3}|[^\x00-\u2e7f]", sentence.text):
            source: Source = "callout" if element.kind == "figure" else "sentence"
            yield from sentence_facts(element, sentence, doc, source)
