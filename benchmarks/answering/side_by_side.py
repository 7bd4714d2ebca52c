"""Exhibit and the `strong` peer on one set, in one run: recall, ingest cost and search time.

    python -m benchmarks side_by_side SET HOME [--across-all]

SET holds `pdfs/` and `questions.jsonl`. HOME is a new data folder, which is kept.
"""

import argparse
import time
from pathlib import Path

from app.operations.telemetry import silence_libraries
from benchmarks.answering.strong import Strong
from benchmarks.measuring import measured, milliseconds, spread
from evaluation.comparison import compare
from evaluation.questions import read_questions
from evaluation.recall import MEASURES, Hit, Retrieval, recall_table, scope_of
from store.elements import Location
from store.geometry import Box
from tests.running import served


def rest_search(client):
    listed = client.get("/v1/documents", params={"limit": 1000}).json()["items"]
    names = {each["id"]: each["name"] for each in listed}

    def hit(found):
        owner = found["locations"][0]["document_id"]
        places = [p for p in found["locations"] if p["document_id"] == owner]
        locations = [Location(place["page"], Box(*place["box"])) for place in places]
        return Hit(found["element_id"], names[owner], found["kind"], locations)

    def search(query, document):
        within = [each for each in names if names[each] == document] if document else None
        reply = client.post("/v1/search", json={"query": query, "documents": within, "limit": 20})
        return [hit(found) for found in reply.raise_for_status().json()["hits"]]

    return search


def score(name, search, questions, across_all):
    found = []
    search("warm up", scope_of(questions[0], across_all))
    taken = milliseconds(
        lambda q: found.append(Retrieval(q, search(q.text, scope_of(q, across_all)))), questions
    )
    print(f"{name} search: {spread(taken)}")
    for kind, measures in recall_table(found).items():
        print(
            f"  {kind}: " + ", ".join(f"{measure} {value}" for measure, value in measures.items())
        )
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("home", type=Path)
    parser.add_argument("--across-all", action="store_true")
    options = parser.parse_args()
    if options.home.exists():
        parser.error("HOME must be new, or nothing would be ingested")
    silence_libraries()
    questions = [q for q in read_questions(options.set / "questions.jsonl") if q.pages]

    start, pages = time.process_time(), 0
    peer = Strong()
    for pdf in sorted((options.set / "pdfs").iterdir()):
        pages += peer.add(pdf)
    print(f"strong ingest: {(time.process_time() - start) / pages:.3f} CPU s a page")
    print("exhibit ingest:", measured(options.home, "add", options.set / "pdfs").a_page(pages))

    theirs = score("strong", peer.search, questions, options.across_all)
    with served(options.home) as client:
        ours = score("exhibit", rest_search(client), questions, options.across_all)
    for measure in MEASURES:
        if comparison := compare(theirs, ours, measure):
            print(f"exhibit less strong, {measure}: {comparison.change}")


if __name__ == "__main__":
    main()
