"""Answers on documents that were set aside: `python -m benchmarks held_out HOME QUESTIONS...`.

Each line of QUESTIONS has `question`, `documents`, `kind` and `answer`, a list or null. They are
asked over REST, of a data folder that holds the documents. Wrong answers are printed.
"""

import json
import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.measuring import spread
from fitting.examples import holds, is_set_aside, same
from tests.running import served

QUOTES_READ = 3


def is_right(reply, record):
    label = record["answer"]
    texts = [item["text"] for item in reply["result"]]
    values = [
        item["text"] if item["value"] is None else f"{item['value']:f}" for item in reply["result"]
    ]
    if record["kind"] == "text" and same(reply["answer"], " ".join(label)):
        return True
    if record["kind"] == "list" and len(texts) == len(label):
        return all(any(same(text, each) for text in texts) for each in label)
    if len(texts) != len(label):
        return len(texts) == 1 and holds(" ".join(label), texts[0])
    return all(map(same, values, label)) or all(map(same, texts, label))


def score(client, ids, file):
    marks, taken = defaultdict(list), []
    for record in map(json.loads, file.read_text("utf-8").splitlines()):
        if not any(map(is_set_aside, record["documents"])):
            continue
        body = {"question": record["question"], "documents": [ids[n] for n in record["documents"]]}
        start = time.perf_counter()
        reply = client.post("/v1/ask", json=body).raise_for_status().json()
        taken.append(1000 * (time.perf_counter() - start))
        claims, label = reply["status"] == "answered", record["answer"]
        right = bool(claims and label and is_right(reply, record))
        marks["precision"] += [right] * claims
        for kind in ("all", record["kind"]) if label else ():
            marks[kind].append(right)
        marks["none"] += [not claims] * (not label)
        if label and record["kind"] == "text":
            quotes = (each["quote"] for each in reply["citations"][:QUOTES_READ])
            marks["quoted"].append(right or any(same(each, " ".join(label)) for each in quotes))
        if claims and not right:
            print("wrong:", record["question"], label, reply["answer"], sep=" | ")
    shares = (f"{k} {np.mean(v):.1%} of {len(v)}" for k, v in sorted(marks.items()) if v)
    print(f"{file.parent.name}: {', '.join(shares)}; {spread(taken)}", flush=True)


if __name__ == "__main__":
    with served(Path(sys.argv[1])) as client:
        listed = client.get("/v1/documents", params={"limit": 1000}).json()["items"]
        for file in sys.argv[2:]:
            score(client, {each["name"]: each["id"] for each in listed}, Path(file))
