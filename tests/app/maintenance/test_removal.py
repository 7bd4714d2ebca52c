"""A deleted document leaves no text or pixels."""

import sqlite3
from contextlib import closing

from app.sample.questions import QUESTIONS
from app.use_cases import deleting
from app.use_cases.bulk.entries import Entry
from app.use_cases.bulk.failures import new_failures_file, write_failures
from app.use_cases.library import Upload
from store.documents import Scope
from tests.app.access.serving import client_of
from tests.holdings import is_settled
from tests.running import ended, open_home, until
from tests.scripted_model import ScriptedModel

DESCRIPTION = "Type: chart\nTitle: None\nUnits: None\nSummary: Quinceworth output.\nData: None"
WORDS = [b"Brennock", b"Tarnwick", b"tarnwick", b"Quinceworth", b"Medlarside", b"%PDF", b"JFIF"]
# What is stored packed or as numbers, and so would escape a search for words.
PACKED = """SELECT content FROM element UNION SELECT reading FROM page
    UNION SELECT value FROM cached UNION SELECT content FROM answer
    UNION SELECT described FROM model_description UNION SELECT content FROM questionnaire_cell
    UNION SELECT content FROM fact"""


def traces(folder, samples):
    """By file, which of these it holds."""
    files = (file for file in folder.rglob("*") if file.is_file())
    contents = ((file.name, file.read_bytes().rstrip(b"\0")) for file in files)
    found = {name: {each for each in samples if each in content} for name, content in contents}
    return {name: some for name, some in found.items() if some}


def test_deletion_needs_confirming_and_then_leaves_nothing(home):
    def run(path, **request):
        reply = client.post(path, **request).raise_for_status().json()
        until(lambda: is_settled(exhibit))
        return reply

    with (
        ScriptedModel(DESCRIPTION) as model,
        open_home(home, vlm_url=model.url, vlm_model="scripted") as exhibit,
        client_of(exhibit) as client,
    ):
        [document] = client.get("/v1/documents").json()["items"]
        path, question = f"/v1/documents/{document['id']}", QUESTIONS[1].question
        job_id = run("/v1/reindex", json={"max_calls": 1000})["job_id"]
        assert ended(client, f"/v1/jobs/{job_id}")["result"]["switched"]
        answer = run("/v1/ask", json={"question": question})
        grid = run("/v1/questionnaires", files={"file": ("q.csv", "question\nWhat was used?\n")})
        correction = f"/v1/elements/{answer['citations'][0]['element_id']}/correction"
        client.put(correction, json={"description": "Medlarside"}).raise_for_status()

        key = document["id"].encode()
        refusal = client.delete(path)
        assert refusal.status_code == 409
        assert "1 corrected element(s) and 1 questionnaire cell(s)" in refusal.json()["detail"]
        with closing(sqlite3.connect(home / "exhibit.db")) as database:
            packed = [value[8:40] for [value] in database.execute(PACKED) if len(value) > 40]
        kept = set().union(*traces(home, WORDS).values())
        assert kept == set(WORDS) and len(traces(home / "blobs", WORDS)) == 7

        assert traces(home / "index", [key]) and client.get(f"{path}/dependents").json()["answers"]
        assert client.delete(path, params={"confirm": True}).json()["answers_deleted"] >= 1
        for gone in (path, f"/v1/answers/{answer['id']}", answer["citations"][0]["image_url"]):
            assert client.get(gone).status_code == 404
        assert client.get(f"/v1/questionnaires/{grid['id']}/cells").json()["items"] == []
        assert [exhibit.engine.counts(name) for name in exhibit.engine.names()] == [{}, {}]
    assert traces(home, WORDS) == traces(home / "index", [key]) == {}
    databases = b"".join(file.read_bytes() for file in home.glob("*.db*"))
    assert len(packed) > 50 and not any(each in databases for each in packed)


def test_the_command_erases_a_large_index_before_it_exits(home, monkeypatch):
    monkeypatch.setattr(deleting, "POINTS_ERASED_AT_ONCE", -1)
    with open_home(home) as exhibit:
        [document] = exhibit.store.documents.find(Scope())
        entries = [Entry(Upload(home / name, name)) for name in (document.name, "other.pdf")]
        write_failures(listed := new_failures_file(home), [(each, "?") for each in entries])
        deleting.delete_document(exhibit, document.id)
        assert traces(home / "index", [document.id.encode()])
        deleting.finish_deletions(exhibit)
        assert is_settled(exhibit)
    assert traces(home / "index", [document.id.encode()]) == {}
    assert traces(home, [document.name.encode()]) == {} and "other.pdf" in listed.read_text()
