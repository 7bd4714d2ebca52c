"""Answers on files that rebuild parsers' faults: `python -m benchmarks field HOME QUESTIONS.jsonl`.

A result must state the `answer`, have the exact `value` if one is given, and state nothing that
is `wrong`; the reply must carry the word in `note`. With `find`, a search must put the page first.
"""

import json
import math
import sys
from collections import Counter
from pathlib import Path

from benchmarks.reading.traps import states
from tests.running import served


def verdict(client, document, record):
    if record.get("find"):
        body = {"query": record["question"], "documents": [document]}
        hits = client.post("/v1/search", json=body).raise_for_status().json()["hits"]
        first = hits[0]["locations"][0]["page"] if hits else None
        return "right" if first in record["pages"] else "missed", f"page {first}"
    body = {"question": record["question"], "documents": [document]}
    reply = client.post("/v1/ask", json=body).raise_for_status().json()
    if reply["status"] != "answered":
        return "declined" if record["answer"] else "right", reply["reason"]
    if not record["answer"] or not is_right(reply, record):
        return "wrong", reply["answer"]
    return "right" if record.get("note", "") in reply["answer"] else "no note", reply["answer"]


def is_right(reply, record):
    text = " ".join(item["text"] for item in reply["result"])
    if any(states(text, wrong) for wrong in record["wrong"]):
        return False
    if "value" in record:
        return math.isclose(reply["result"][0]["value"] or 0, record["value"])
    return states(text, record["answer"])


if __name__ == "__main__":
    verdicts = Counter()
    with served(Path(sys.argv[1])) as client:
        listed = client.get("/v1/documents", params={"limit": 1000}).json()["items"]
        ids = {each["name"]: each["id"] for each in listed}
        for record in map(json.loads, Path(sys.argv[2]).read_text("utf-8").splitlines()):
            found, said = verdict(client, ids[record["document"]], record)
            verdicts[found] += 1
            if found != "right":
                print(found, record["id"], record["question"], said, sep=" | ")
    print(dict(verdicts))
