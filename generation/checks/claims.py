"""The numbers that a reply states, and what the checks make of each."""

import re
from dataclasses import dataclass
from typing import Literal

from generation.checks.language import RELATIVE, Span, clauses, values, within
from generation.checks.reply import QUOTATION, ParsedReply
from generation.checks.sources import Source
from generation.lookup.terms import years_in
from language.quantities import Number


class Unsupported(Exception):
    """The reply says something that the evidence does not bear out."""

    def __init__(self, reason: str, missing: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.missing = missing  # it is nowhere in the words, which OCR may be to blame for


@dataclass(frozen=True)
class Claim:
    number: Number  # its span is in the reply's text
    statement: str
    clause: str
    lead: str  # the statement up to its first value
    quoted: bool = False

    def said(self, question: str) -> list[str]:
        """The texts that say what the value is, the nearest first."""
        if self.quoted or self.number.is_year:
            return []
        outer = [self.lead, self.statement, question]
        # "Down from 189 a year before" is not of the year that the rest of the sentence gives.
        if RELATIVE.match(self.clause.strip(" ,;(")) or self._trails():
            outer = [text if years_in(self.clause) else _undated(text) for text in outer]
        # The value is no label: "50" does not name the row "50-64".
        own = re.compile(rf"(?<![\w.,-]){re.escape(self.number.text)}(?![\w+-])")
        return [own.sub(" ", text) for text in [self.clause, *outer[:-1]]] + outer[-1:]

    def _trails(self) -> bool:
        return not self.clause.startswith(self.lead) and bool(RELATIVE.search(self.clause))


@dataclass(frozen=True)
class Trace:
    claim: Claim
    origin: Literal["found", "computed", "estimated"]
    sources: tuple[Source, ...]
    value: float
    unit: str = ""
    expression: str = ""


def claims_in(reply: ParsedReply) -> list[Claim]:
    numbers = values(reply.text, ".")
    quotations = [quote.span() for quote in QUOTATION.finditer(reply.text) if " " in quote[0]]
    claims = []
    for start, end in reply.statements:
        statement = reply.text[start:end]
        own = [number for number in numbers if start <= number.span[0] < end]
        amounts = [number for number in own if not number.is_year]
        spans: list[Span] = [(n.span[0] - start, n.span[1] - start) for n in amounts]
        clause_of = dict(zip(amounts, clauses(statement, spans), strict=True))
        lead = statement[: spans[0][0]] if spans else ""
        claims += [
            Claim(n, statement, clause_of.get(n, statement), lead, within(n.span, quotations))
            for n in own
        ]
    return claims


def _undated(text: str) -> str:
    for year in years_in(text):
        text = text.replace(str(year), "")
    return text
