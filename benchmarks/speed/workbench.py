"""The screens and the questionnaire routes at 60 questions by 100 documents.

    python -m benchmarks workbench [--documents 100]

The sample report is read once, and stands behind every document. Each question is really answered
once, and that finding fills its row.
"""

import argparse
import asyncio
import hashlib
import itertools
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import psutil

from app.sample.questions import QUESTIONS
from app.sample.report import NAME, write_sample
from app.use_cases import asking
from app.use_cases.questionnaires import grid
from app.use_cases.questionnaires.findings import finding_of
from app.use_cases.questionnaires.questions import starter_questions
from store.documents import Scope
from store.questionnaires import Entry, Question
from tests.app.web.browser import chromium, tab
from tests.running import open_home, run_exhibit, served

QUESTION_COUNT = 60
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def filled_questionnaire(home, document_count):
    asked = [*(Question(each.question) for each in QUESTIONS), *starter_questions()]
    questions = list(itertools.islice(itertools.cycle(asked), QUESTION_COUNT))
    with open_home(home) as exhibit:
        documents, kept = exhibit.store.documents, exhibit.store.questionnaires
        [sample] = documents.find(Scope())
        findings = [
            finding_of(asyncio.run(asking.ask(exhibit, each.text, Scope()))) for each in questions
        ]
        for number in range(1, document_count):
            key = hashlib.sha256(str(number).encode()).hexdigest()[: len(sample.id)]
            documents.reserve(replace(sample, id=key, name=f"u{number:04}.pdf"), key)
            documents.accept(key, documents.source(sample.id), {"company": f"Company {number}"})
            documents.end_ingest(exhibit.store.jobs.latest("ingest", key), "ready")
        key = grid.create(exhibit, "Benchmark", questions, Scope())
        for document, (number, finding) in itertools.product(
            documents.ids(Scope()), enumerate(findings, 1)
        ):
            entry = Entry(document, number, replace(finding, answer_id=""))
            kept.change(key, document, number, lambda _, entry=entry: entry)
        kept.stop(key)
    return key, sample.id


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def time_routes(client, path, document):
    server = psutil.Process(client.process.pid)

    def all_cells():
        since = size = 0
        while items := (reply := client.get(f"{path}/cells?since={since}")).json()["items"]:
            since, size = items[-1]["revision"], size + len(reply.content)
        return size

    def fetch(url):
        return lambda: len(client.get(url).raise_for_status().content)

    review = {"review": "corrected", "value": 1}
    for name, call in {
        "the list": fetch("/v1/questionnaires"),
        "one questionnaire": fetch(path),
        "every cell": all_cells,
        "a correction": lambda: len(client.put(f"{path}/cells/{document}/9", json=review).content),
        "export as CSV": fetch(f"{path}/export?format=csv"),
        "export as XLSX": fetch(f"{path}/export"),
    }.items():
        before = cpu_seconds(server)
        size = call()
        print(f"{name:24} {cpu_seconds(server) - before:6.2f} CPU s {size / 1000:9,.0f} KB")


def time_screens(client, key, document):
    server = psutil.Process(client.process.pid)
    with chromium() as browser, tab(browser, client.base_url) as page:
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def tab_seconds():
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(each["value"] for each in metrics if each["name"] == "ThreadTime")

        def step(name, act, ready):
            before, start = (cpu_seconds(server), tab_seconds()), time.perf_counter()
            act()
            page.wait_for_function("(ready) => document.querySelector(ready)", arg=ready)
            page.evaluate(PAINTED)
            print(
                f"{name:24} {cpu_seconds(server) - before[0]:6.2f} CPU s in the server, "
                f"{tab_seconds() - before[1]:.2f} in the tab, {time.perf_counter() - start:.1f} s"
            )

        def visit(name, url, ready):
            page.goto("/static/mark.svg")
            session.send("Performance.disable")
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            step(name, lambda: page.goto(url), ready)

        def click(selector):
            return lambda: page.evaluate("(it) => document.querySelector(it).click()", selector)

        page.goto("/")
        visit("Ask", "/", ".earlier a")
        visit("Library", "/library", ".documents")
        visit("a document", f"/library/{document}", ".gap")
        visit("Inspect", f"/library/{document}/2", ".region")
        visit("Prompts", "/prompts", ".version")
        visit("the grid", f"/questionnaires/{key}", "tbody:last-child tr:last-child .value")
        step("opening a cell", click(".cell.answered"), ".highlight")
        step("accepting it", lambda: page.keyboard.press("a"), ".cell.accepted")
        step("the next cell", lambda: page.keyboard.press("ArrowDown"), ".review")
        step("a filter", click(".chips :nth-child(2)"), ".chips :nth-child(2)[aria-pressed=true]")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100)
    with tempfile.TemporaryDirectory() as folder:
        write_sample(Path(folder, NAME))
        run_exhibit(home := Path(folder, "home"), "add", Path(folder, NAME))
        key, document = filled_questionnaire(home, parser.parse_args().documents)
        with served(home) as client:
            client.get("/readyz")
            time_routes(client, f"/v1/questionnaires/{key}", document)
            time_screens(client, key, document)


if __name__ == "__main__":
    main()
