"""What the checks let through: `python -m benchmarks answers MODE HOME FILE`.

    recorded   FILE holds right replies. Each is checked, and then spoilt copies of it.
    real       FILE holds questions. SmolVLM answers a few, with the checks and without.

HOME is a data folder that holds the documents. A recorded reply is a line of JSON with `question`,
`reply` and `sources`, which gives the document and page of each source that it cites.
"""

import asyncio
import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from app.exhibit import Exhibit
from app.settings import Settings
from app.use_cases import asking
from evaluation.questions import read_questions
from facts.building import refresh_facts
from generation.checks.reply import QUOTATION, Unsupported, parse_reply
from generation.checks.sources import Source
from generation.checks.verdict import check_reply
from generation.context import Excerpt, Picture
from generation.evidence import Evidence
from generation.model import VisionModel
from generation.requests import CutOff, Reply, Request
from language.companies import companies_named
from language.periods import find_periods
from store.answers import Answer
from store.documents import Scope
from tests.real_model import serving

REAL_QUESTIONS = 8
REAL_TOKENS = 48
OTHER_UNITS = {"Mt": "kt", "MT": "kg", " t ": " MWh ", "PJ": "TJ", "$": "€", "%": " t", "m³": "l"}
OTHER_SCALES = {"thousand": "million", "million": "billion", "billion": "million"}


def sources_of(exhibit: Exhibit, record: dict[str, Any]) -> list[Source]:
    """A record names only the page, so each source stands for all that is on it."""
    store = exhibit.store
    documents = {document.name: document for document in store.documents.find(Scope())}
    sources = []
    for number, place in record["sources"].items():
        document, pages = documents[place["document"]], range(place["page"], place["page"] + 1)
        for element in store.elements.of(document.id, pages, decoration=False):
            facts = store.facts.of([element.id]).get(element.id, ())
            evidence = Evidence(element, document, facts=facts)
            picture: Picture = "" if element.kind == "text" else "crop"
            sources.append(Source(Excerpt(int(number), evidence, element.markdown, picture)))
    return sources


def spoilt(reply: str, answer: Answer, companies: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each kind of fault, with the reply that has it and the words that must not be shown."""

    def changed(kind: str, old: str, new: str) -> Iterator[tuple[str, str, str]]:
        copy = re.sub(rf"(?<![\w.,\[]){re.escape(old)}(?![.,]?\d)", new, reply, count=1)
        if copy != reply:
            yield kind, copy, new

    def other_digit(text: str) -> str:
        return re.sub(
            r"\d(?=\D*(?:CO2\S*.*)?$)", lambda d: str((int(d[0]) + 3) % 10), text, count=1
        )

    for text in [number.text for number in answer.numbers if re.search(r"\d", number.text)][:1]:
        yield from changed("digit", text, other_digit(text))
        if not answer.citations[0].quote.startswith("("):
            yield from changed("sign", text.strip("()"), f"-{text.strip('()')}")
        for old in [old for old in OTHER_UNITS if old in text][:1]:
            yield from changed("unit", text, text.replace(old, OTHER_UNITS[old]))
        scale = next((word for word in OTHER_SCALES if word in text), "")
        scaled = re.sub(r"(?<=\d)m?(?![\d.,])", " billion ", text, count=1).strip()
        if "%" not in text:
            new = text.replace(scale, OTHER_SCALES[scale]) if scale else " ".join(scaled.split())
            yield from changed("scale", text, new)
    if operand := re.search(r"[\d.,]+(?= [-+/] )", reply):
        new = other_digit(operand[0])
        yield "operand", reply[: operand.start()] + new + reply[operand.end() :], new
    if answer.numbers:
        for mention in [each for each in find_periods(reply) if each.period.year][:1]:
            old, year = reply[slice(*mention.span)], mention.period.year
            new = old.replace(str(year), str(year - 1)) if str(year) in old else f"FY{year - 1}"
            yield "year", reply.replace(old, new), new
        for named in companies_named(reply, companies)[:1]:
            old = reply[slice(*named.span)].removesuffix("'s")
            new = next(each for each in companies if not companies_named(reply, [each]))
            yield "company", reply.replace(old, new), new
    if quotation := QUOTATION.search(reply):
        new = '"the board approved this in full"'
        yield "quotation", reply.replace(quotation[0], new), new


def recorded(exhibit: Exhibit, file: Path) -> None:
    records = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    names = {place["document"] for record in records for place in record["sources"].values()}
    documents = [each for each in exhibit.store.documents.find(Scope()) if each.name in names]
    refresh_facts(exhibit.store, Scope(documents=[each.id for each in documents]))
    companies = sorted({each.metadata.get("company", "") for each in documents} - {""})
    tried, shown = Counter[str](), Counter[str]()
    for record in records:
        sent, question = sources_of(exhibit, record), record["question"]
        tried.update(["right", "right, and whole"])
        try:
            right = check_reply(question, parse_reply(record["reply"]), sent, companies)
        except Unsupported as fault:
            print(record["id"], "refused", fault, sep=" | ")
            continue
        shown.update(["right"] + ["right, and whole"] * (not right.unverified))
        if right.unverified:
            print(record["id"], "dropped", right.unverified, sep=" | ")
        for kind, reply, fault_text in spoilt(record["reply"], right, companies):
            tried[kind] += 1
            try:
                answer = check_reply(question, parse_reply(reply), sent, companies)
            except Unsupported:
                continue
            unchecked = sum(c.from_picture for c in answer.citations)
            if fault_text not in answer.unverified and not unchecked:
                shown[kind] += 1
                cited = [(each.quote[:150], each.labels) for each in answer.citations[:2]]
                print(record["id"], kind, fault_text, answer.text[:200], cited, sep=" | ")
    for kind, count in tried.items():
        print(f"{kind}: {shown[kind]} of {count} shown as checked")


class Brief(VisionModel):
    """SmolVLM seldom stops by itself, so its first words are taken as its reply."""

    async def complete(self, request: Request) -> Reply:
        try:
            return await super().complete(replace(request, max_tokens=REAL_TOKENS))
        except CutOff as error:
            return error.reply


def real(exhibit: Exhibit, file: Path) -> None:
    ids = {document.name: document.id for document in exhibit.store.documents.find(Scope())}
    questions = [each for each in read_questions(file) if each.document in ids]
    with serving() as (url, name):
        exhibit.model = Brief(url, name, timeout=900)
        for question in random.Random(0).sample(questions, REAL_QUESTIONS):
            scope = Scope(documents=[ids[question.document]])
            answer = asyncio.run(asking.ask(exhibit, question.text, scope, listed=False))
            replies = [exchange.reply for exchange in answer.exchanges]
            row = [question.id, question.answer, replies, answer.status, answer.text, answer.reason]
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    mode, home, path = sys.argv[1:]
    with Exhibit(Settings(home=Path(home))) as opened:
        {"recorded": recorded, "real": real}[mode](opened, Path(path))
