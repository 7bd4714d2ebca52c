"""What the checks let through: `python -m benchmarks.answers MODE HOME [QUESTIONS]`.

    scripted   right and wrong replies to the table and chart questions of QUESTIONS
    drafted    the same, for 100 look-ups drafted from HOME's own tables and charts
    real       SmolVLM on 30 of QUESTIONS, with the checks and without

HOME is a data folder that holds the questions' documents. The model is handed each question's
labelled pages, then what search finds. `answers_workings.json` lists the questions and, where the
answer takes arithmetic, its model-labelled expression.
"""

import asyncio
import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from PIL import Image

from app.exhibit import Exhibit
from app.settings import Settings
from app.use_cases import asking
from app.use_cases.evaluating import Subject
from evaluation.grading import is_right
from evaluation.questions import Question, read_questions
from generation.answering import answer_question
from generation.checks.reply import parse_reply
from generation.checks.sources import Sent
from generation.context import Excerpt
from generation.declining import Searched
from generation.evidence import Evidence, Pixels
from generation.model import VisionModel
from generation.requests import CutOff, Reply, Request
from language.quantities import agree, find_numbers
from prompts.loader import Prompts
from store.answers import Answer
from store.documents import Scope
from tests.real_model import serving
from tests.scripted_model import ScriptedModel

WORKINGS = Path(__file__).with_name("answers_workings.json")
REAL_TOKENS = 48


class Brief(VisionModel):
    """SmolVLM seldom stops by itself, so its first words are taken as its reply."""

    async def complete(self, request: Request) -> Reply:
        try:
            return await super().complete(replace(request, max_tokens=REAL_TOKENS))
        except CutOff as error:
            return error.reply


@dataclass(frozen=True)
class Case:
    question: Question
    evidence: list[Evidence]
    pixels: Pixels

    def ask(self, model: VisionModel) -> Answer:
        asked = self.question.text, self.evidence, Searched(1), Prompts(), model, self.pixels
        return asyncio.run(answer_question(*asked))


def case_of(exhibit: Exhibit, question: Question, with_search: bool) -> Case:
    store = exhibit.store
    document = next(d for d in store.documents.find(Scope()) if d.name == question.document)
    pages = [range(page, page + 1) for page in question.pages]
    labelled = [e for page in pages for e in store.elements.of(document.id, page, decoration=False)]
    evidence = [Evidence(e, document) for e in sorted(labelled, key=lambda e: e.kind == "text")]
    if with_search or not evidence:
        found = asking.retrieve(exhibit, question.text, Scope(documents=[document.id])).evidence
        evidence += found if with_search else found[:3]
    pixels = asking.pixels(exhibit)
    distinct = {one.element.id: one for one in evidence}
    # A scripted server does not look at the pictures, and making them is most of the work.
    page = (lambda *_: Image.new("RGB", (64, 64))) if with_search else pixels.page
    return Case(question, list(distinct.values()), Pixels(page, cache(pixels.reread)))


def wrong_replies(case: Case, working: str, right: Answer) -> Iterator[tuple[str, str]]:
    label = case.question.answer or ""
    stated = find_numbers(label, ".")[0]
    digits = re.search(r"[\d.,]*\d", label)
    assert digits
    places = len(digits[0].partition(".")[2])
    off = f"{float(stated.readings[0]) * 1.13 + 3 / 10**places:.{places}f}"
    lead = f"{working} = " if working else "The answer is "
    yield "wrong sum" if working else "wrong number", f"{lead}{label.replace(digits[0], off)} [1]."
    yield "foreign citation", f"{lead}{label} [77]."
    if stated.unit != "%":
        yield "wrong scale", f"{lead}{digits[0]} billion."
    if stated.unit != "%" and not any("(" in citation.quote for citation in right.citations):
        yield "wrong sign", f"{lead}-{digits[0]}."
    if right.status == "answered" and not working:
        yield from _neighbours(case, right)


def _neighbours(case: Case, right: Answer) -> Iterator[tuple[str, str]]:
    """Up to five other values from the element that holds the right one."""
    element_id = right.citations[0].element_id
    holder = next(one for one in case.evidence if one.element.id == element_id)
    label = find_numbers(case.question.answer or "", ".")[0]
    others = {
        source.fact.number.text
        for source in Sent(Excerpt(1, holder, "")).sources
        if source.fact.number and not source.is_label and not source.fact.number.is_year
        if not agree(label, source.fact.number, source.fact.scale, signed=False)
    }
    # An answer gains a label in brackets when nothing but the model ties it to the question.
    shown = right.citations[0].labels and not right.text.endswith(").")
    kind = "the question names the labels" if shown else "it does not, or there are none"
    for text in random.Random(0).sample(sorted(others), min(5, len(others))):
        yield f"a neighbouring value, where {kind}", f"The answer is {text}."


def scripted(cases: list[Case], workings: dict[str, str]) -> None:
    tried, passed = Counter[str](), Counter[str]()
    with ScriptedModel() as server:
        model = server.client()

        def play(case: Case, kind: str, reply: str) -> Answer:
            server.play(reply)
            server.requests.clear()
            answer = case.ask(model)
            tried[kind] += 1
            passed[kind] += answer.status == "answered"
            if (answer.status == "answered") != (kind == "right"):
                cited = [c.labels or c.quote[:60] for c in answer.citations if not answer.reason]
                print(case.question.id, kind, reply, answer.reason or cited, sep=" | ")
            return answer

        for case in cases:
            working, label = workings[case.question.id], case.question.answer
            reply = f"{working} = {label}." if working else f"The answer is {label}."
            for kind, wrong in wrong_replies(case, working, play(case, "right", reply)):
                play(case, kind, wrong)
    for kind, count in tried.items():
        print(f"{kind}: {passed[kind]} of {count} answered")


def real(cases: list[Case]) -> None:
    shown = Counter[str]()
    with serving(dtype="bfloat16") as (url, name):
        model = Brief(url, name, timeout=900)
        for case in cases:
            checked = case.ask(model)
            first = parse_reply(checked.exchanges[0].reply)
            raw = Answer(
                checked.question, "not_found" if first.declines else "answered", first.text
            )
            for mode, answer in (("without the checks", raw), ("with the checks", checked)):
                verdict = "right" if is_right(case.question, answer) else "wrong"
                shown[f"{mode}, {verdict if answer.status == 'answered' else 'declined'}"] += 1
            replies = [exchange.reply for exchange in checked.exchanges]
            row = [case.question.id, case.question.answer, replies, checked.text, checked.reason]
            print(json.dumps(row), flush=True)
    for outcome, count in sorted(shown.items()):
        print(f"{outcome}: {count} of {len(cases)}")


def main(mode: str, home: str, file: str = "") -> None:
    with Exhibit(Settings(home=Path(home))) as exhibit:
        questions = read_questions(Path(file)) if file else Subject(exhibit, Scope()).draft(125, 0)
        if mode == "real":
            chance = random.Random(0)
            visual = [q for q in questions if {"table", "chart"} & set(q.kinds)]
            chosen = chance.sample([q for q in visual if q.answer and len(q.pages) == 1], 22)
            chosen += chance.sample([q for q in questions if not q.answer], 8)
            real([case_of(exhibit, question, False) for question in chosen])
            return
        numeric = [q for q in questions if find_numbers(q.answer or "")]
        drafted = {question.id: "" for question in numeric}
        workings = drafted if mode == "drafted" else json.loads(WORKINGS.read_text())
        scripted([case_of(exhibit, q, True) for q in numeric if q.id in workings], workings)


if __name__ == "__main__":
    main(*sys.argv[1:])
