"""Analysts' repairs, reading old documents again, and moving documents: what must outlast each."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from app.use_cases import searching
from app.use_cases.keys import create_key
from retrieval.search import Search
from store.documents import READER, Scope
from tests.ingest.figures.drawings import brochure
from tests.running import open_home, run_exhibit, served, until, upload

BRENNOCK = "What was the energy use of the Brennock plant?"


def on_page_two(client, having):
    elements = client.get(f"/v1/documents/{client.sample}/pages/2/elements").json()["items"]
    return next(each for each in elements if each[having])


def repair(client, element, **edit):
    return client.post(f"/v1/elements/{element['id']}/repairs", json=edit)


def repair_377(client, text):
    table = on_page_two(client, "table")
    cell = next(
        cell for cell in table["table"]["cells"] if cell["text"] == "377" or cell["repaired"]
    )
    reply = repair(client, table, target="cell", row=cell["row"], column=cell["column"], text=text)
    return reply.raise_for_status().json()


def undo(client, made):
    client.delete(f"/v1/documents/{client.sample}/repairs/{made['id']}").raise_for_status()


def answer(client, **scope):
    return client.post("/v1/ask", json={"question": BRENNOCK, **scope}).json()


def test_a_repaired_cell_answers_until_it_is_undone(client):
    as_read = on_page_two(client, "table")
    repair_377(client, "378")
    first, second = repair_377(client, "379")["repairs"]
    assert (first["was"], second["was"], second["now"]) == ("377", "378", "379")
    assert "379" in answer(client)["answer"]
    assert repair(client, as_read, target="title", text="X", seen=first["id"]).status_code == 409
    assert "2 repair(s)" in client.delete(f"/v1/documents/{client.sample}").json()["detail"]
    undo(client, second)
    assert "378" in answer(client)["answer"]
    undo(client, first)
    assert on_page_two(client, "table") == as_read


def test_a_charts_points_are_changed_added_and_removed_and_search_follows(client):
    figure = on_page_two(client, "chart")
    points = figure["chart"]["points"]
    repair(client, figure, target="point", point=0, value=1234.5).raise_for_status()
    repair(client, figure, target="point", point=1, remove=True).raise_for_status()
    repair(client, figure, target="point", category="Quokka", value=7).raise_for_status()
    repaired = repair(client, figure, target="unit", text="m³").json()
    now = repaired["chart"]["points"]
    assert [p["value"] for p in now] == [1234.5, *(p["value"] for p in points[2:]), 7]
    assert {(p["unit"], p["repaired"]) for p in now} == {("m³", True)}
    assert "1,234.5" in repaired["markdown"] and repaired["markdown"].count("Category") == 1
    hits = client.post("/v1/search", json={"query": "quokka", "kinds": ["figure"]}).json()["hits"]
    assert "Quokka" in repaired["description"]
    assert hits[0]["element_id"] == figure["id"]
    for made in repaired["repairs"]:
        undo(client, made)
    assert on_page_two(client, "chart") == figure


@pytest.mark.parametrize(
    ("having", "edit", "cause"),
    [
        ("table", {"target": "cell", "row": 99, "column": 0, "text": "1"}, "no such cell"),
        ("table", {"target": "cell", "row": 1, "column": 1}, "text is missing"),
        ("table", {"target": "point", "point": 0}, "has no points"),
        ("chart", {"target": "point", "point": -1, "value": 1}, "has no point -1"),
        ("chart", {"target": "point", "value": 1}, "`category`"),
    ],
)
def test_a_bad_repair_is_refused(client, having, edit, cause):
    reply = repair(client, on_page_two(client, having), **edit)
    assert (reply.status_code, cause in reply.json()["detail"]) == (422, True)


def test_the_command_line_repairs_and_undoes(client):
    table = on_page_two(client, "table")
    assert "| 2 | Brennock |" in run_exhibit(client.home, "repair", "show", client.sample, 2).stdout
    done = run_exhibit(client.home, "repair", "cell", table["id"], 2, 1, "-5")
    assert "| Brennock | -5 (repaired) |" in done.stdout
    [made] = on_page_two(client, "table")["repairs"]
    run_exhibit(client.home, "repair", "undo", client.sample, made["id"])
    assert on_page_two(client, "table") == table


def as_an_older_reader_left_it(home):
    """With nothing that the new reading could be assembled from."""
    with open_home(home) as exhibit:
        [document] = exhibit.store.documents.find(Scope())
    with closing(sqlite3.connect(home / "exhibit.db")) as raw, raw:
        raw.execute("UPDATE page SET reader = 1, reading = NULL")
        raw.execute("UPDATE document SET reader = 1, inferred = '{}'")
    return document.id


def test_a_server_reads_stale_documents_again_and_keeps_peoples_work(home):
    with served(home) as client:
        client.sample = client.get("/v1/documents").json()["items"][0]["id"]
        path = f"/v1/documents/{client.sample}"
        repair_377(client, "378")
        client.patch(path, json={"metadata": {"year": "1999"}})
        client.put(
            f"/v1/elements/{on_page_two(client, 'chart')['id']}/correction", json={"hidden": True}
        )
    as_an_older_reader_left_it(home)
    with served(home) as client:
        client.sample = path.rpartition("/")[2]

        def is_current():
            document = client.get(path).json()
            assert document["status"] == "ready" and "378" in answer(client)["answer"]
            return document["reader"] == READER and document

        tags = until(is_current)["metadata"]
        assert tags["year"] == "1999" and "Tarnwick" in tags["company"]
        assert on_page_two(client, "chart")["hidden"]


def test_what_a_new_reading_replaces_is_found_until_the_index_has_the_new(home):
    with open_home(home) as exhibit:
        store = exhibit.store
        [document] = store.documents.find(Scope())
        old = list(store.elements.of(document.id))
        store.elements.replace(document.id, [replace(e, id=e.id[::-1]) for e in old])
        hits = searching.search(exhibit, Search(BRENNOCK, Scope()))
        assert hits and {hit.element_id for hit in hits} <= {each.id for each in old}
        assert store.elements.ids(document.id) == [each.id[::-1] for each in old]
        store.elements.drop_retired(document.id)
        assert store.elements.by_ids([each.id for each in old]) == []


def test_a_page_that_the_new_reader_fails_on_keeps_its_reading(home):
    with open_home(home) as exhibit:
        [document] = exhibit.store.documents.find(Scope())
        before = list(exhibit.store.pages.readings(document.id))
        exhibit.store.pages.fail(document.id, 2, "It crashed.")
        assert list(exhibit.store.pages.readings(document.id)) == before


def test_a_moved_document_keeps_its_id_and_leaves_its_old_collections_keys(home, sample_pdf):
    with served(home) as client:
        client.sample = client.get("/v1/documents").json()["items"][0]["id"]
        path, earlier = f"/v1/documents/{client.sample}", answer(client)
        client.post(f"{path}/move", json={"collection": "audit"}).raise_for_status()
        assert answer(client, collection="audit")["citations"][0]["document_id"] == client.sample
        again = upload(client, sample_pdf.read_bytes(), collection="Audit")
        assert (again["id"], again["collection"]) == (client.sample, "audit")
        copy = upload(client, sample_pdf.read_bytes())
        assert (copy["id"] != client.sample, copy["collection"]) == (True, "default")
        until(lambda: not client.get("/v1/jobs").json()["items"])
        assert client.post(f"{path}/move", json={"collection": "default"}).status_code == 409
        with open_home(home) as exhibit:
            _, secret = create_key(exhibit, "old", "write", ["default"])
        client.headers["Authorization"] = f"Bearer {secret}"
        assert client.get(path).status_code == 404
        assert client.get(f"/v1/answers/{earlier['id']}").status_code == 404
        moving = client.post(f"/v1/documents/{copy['id']}/move", json={"collection": "audit"})
        assert moving.status_code == 404


def test_a_decoration_that_was_described_leaves_search_with_its_description(client):
    document = upload(client, brochure(), "brochure.pdf")["id"]
    elements = client.get(f"/v1/documents/{document}/pages/2/elements").json()["items"]
    figures = [each for each in elements if each["triage"]]
    logo = next(each for each in figures if each["triage"]["verdict"] == "decoration")

    def found():
        hits = client.post("/v1/search", json={"query": "wombat emblem"}).json()["hits"]
        return logo["id"] in [hit["element_id"] for hit in hits]

    path = f"/v1/elements/{logo['id']}/correction"
    client.put(path, json={"description": "The wombat emblem"})
    assert found()
    assert (client.put(path, json={"description": ""}).json(), found()) == (logo, False)
