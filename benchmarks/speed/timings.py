"""Time what users call. HOME is changed, so give it a copy.

python -m benchmarks timings search HOME QUESTIONS    over REST, within a document and across all
python -m benchmarks timings routes HOME QUESTIONS    the other routes
python -m benchmarks timings busy HOME QUESTIONS PDF  search while the PDF is ingested
python -m benchmarks timings cold HOME                `exhibit search` against its imports
python -m benchmarks timings reindex HOME             a change to the table template
python -m benchmarks timings cores PDF...             ingest on one core and on two
"""

import itertools
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import typer

from benchmarks.measuring import measured, milliseconds, spread
from evaluation.questions import read_questions
from tests.running import prose_pdf, run_exhibit, served, upload

# What a search cannot do without.
LIBRARIES = (
    "typer, pydantic_settings, sqlmodel, numpy, qdrant_edge, onnxruntime, tokenizers, "
    "huggingface_hub.file_download"
)
commands = typer.Typer(help=__doc__)


def requests_for(client, questions):
    """Each question within its document, and across all of them."""
    listed = []
    while len(listed) % 1000 == 0 and (
        more := client.get("/v1/documents", params={"limit": 1000, "offset": len(listed)}).json()[
            "items"
        ]
    ):
        listed += more
    ids = {each["name"]: each["id"] for each in listed}
    asked = read_questions(questions)
    within = [{"query": q.text, "documents": [ids[q.document]]} for q in asked]
    return within, [{"query": q.text} for q in asked]


def searcher(client):
    return lambda body: client.post("/v1/search", json=body).raise_for_status().json()["hits"]


@commands.command()
def search(home: Path, questions: Path):
    with served(home) as client:
        within, across = requests_for(client, questions)
        for name, bodies in (("within a document", within), ("across all", across)):
            first = milliseconds(searcher(client), bodies)
            again = milliseconds(searcher(client), bodies)
            print(f"{name}: {spread(again)}; just after the start: {spread(first)}")


@commands.command()
def routes(home: Path, questions: Path):
    def report(name, call, inputs):
        first, *rest = milliseconds(call, inputs)
        print(f"| {name} | {np.median(rest):.0f} | first {first:.0f}", flush=True)

    with served(home) as client:

        def get(path):
            return client.get(path).raise_for_status()

        def ask(body):
            sent = {"question": body["query"], "documents": body.get("documents")}
            client.post("/v1/ask", json=sent).raise_for_status()

        within, across = (
            random.Random(0).sample(each, 30) for each in requests_for(client, questions)
        )
        hits = [searcher(client)(body)[0] for body in within]
        pages = [
            "/v1/documents/{document_id}/pages/{page}/image".format(**h["locations"][0])
            for h in hits
        ]
        documents = list(dict.fromkeys(hit["locations"][0]["document_id"] for hit in hits))[:6]
        report("list 100 documents", get, ["/v1/documents"] * 10)
        report("an element", get, [f"/v1/elements/{hit['element_id']}" for hit in hits])
        report("a crop", get, [f"/v1/elements/{hit['element_id']}/crop" for hit in hits])
        report("a page's picture", get, pages)
        report("the same, highlighted", get, [f"{page}?box=0.1,0.2,0.6,0.4" for page in pages])
        report("ask within a document", ask, within)
        report("ask across all", ask, across)
        report("a document's report", get, [f"/v1/documents/{each}/report" for each in documents])
        report("the corpus's report", get, ["/v1/report"] * 3)
        report(
            "a re-index's plan",
            lambda _: client.post("/v1/reindex", json={"dry_run": True}),
            range(3),
        )
        files = [
            prose_pdf(f"Pump {n} was overhauled in spring, and has run well since.")
            for n in range(6)
        ]
        report("upload a page, until searchable", lambda file: upload(client, file), files)
        report(
            "delete a document",
            lambda each: client.delete(f"/v1/documents/{each}").raise_for_status(),
            documents,
        )


@commands.command()
def busy(home: Path, questions: Path, pdf: Path):
    with served(home, workers=2) as client:
        within, _ = requests_for(client, questions)
        milliseconds(searcher(client), within)
        print("idle:", spread(milliseconds(searcher(client), within)))
        added = client.post("/v1/documents", files={"file": (pdf.name, pdf.read_bytes())}).json()
        taken, bodies = [], itertools.cycle(within)
        while client.get(f"/v1/documents/{added['id']}").json()["status"] in (
            "queued",
            "processing",
        ):
            taken += milliseconds(searcher(client), itertools.islice(bodies, 10))
        print(f"during the ingest: {spread(taken)}, of {len(taken)} searches")


@commands.command()
def cold(home: Path):
    importing = [sys.executable, "-c", f"import {LIBRARIES}"]
    print(
        "import:", spread(milliseconds(lambda _: subprocess.run(importing, check=True), range(9)))
    )
    print(
        "search:", spread(milliseconds(lambda _: run_exhibit(home, "search", "energy"), range(9)))
    )
    print("--help:", spread(milliseconds(lambda _: run_exhibit(home, "--help"), range(9))))


@commands.command()
def reindex(home: Path):
    with served(home) as client:
        text = client.get("/v1/prompts/table_summary").json()["text"]
        client.put("/v1/prompts/table_summary", json={"text": f"Data. {text}"}).raise_for_status()
    for arguments in (["--dry-run"], []):
        used = measured(home, "reindex", *arguments)
        print("reindex", *arguments, f"{used.wall:.1f} s, {used.cpu:.1f} CPU s")


@commands.command()
def cores(pdfs: list[Path]):
    walls = []
    for count in (1, 2):
        with tempfile.TemporaryDirectory() as home:
            walls.append(measured(Path(home), "add", *pdfs, cores=count).wall)
    print(f"one core {walls[0]:.1f} s, two {walls[1]:.1f} s: {walls[0] / walls[1]:.2f} times")


if __name__ == "__main__":
    commands()
