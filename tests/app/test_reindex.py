"""The re-index loop, against a model server that counts its calls."""

import json
import shutil
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest

from tests.running import copy_home, ended, prose_pdf, run_exhibit, served, until, upload
from tests.scripted_model import Fault, Hang, ScriptedModel


def describes(request):
    word = "zeppelin" if "airship" in request.text else "gondola"
    return f"Type: chart\nTitle: {word}\nUnits: none\nSummary: It is about a {word}.\nData: none"


def edit(client, name, added):
    text = client.get(f"/v1/prompts/{name}").json()["text"]
    return client.put(f"/v1/prompts/{name}", json={"text": f"{text}\n{added}"}).raise_for_status()


def plan(client, **body):
    return client.post("/v1/reindex", json={"dry_run": True, **body}).json()["plan"]


def run(client, path="/v1/reindex", **body):
    job = ended(
        client, f"/v1/jobs/{client.post(path, json=body).raise_for_status().json()['job_id']}"
    )
    assert job["status"] == "ready", job
    return job["result"]


def hits(client, query="emissions", **body):
    reply = client.post("/v1/search", json={"query": query, "limit": 100, **body})
    return reply.raise_for_status().json()["hits"]


def descriptions(client, kind):
    ids = [hit["element_id"] for hit in hits(client, kinds=[kind])]
    return {each: client.get(f"/v1/elements/{each}").json()["description"] for each in ids}


def with_model(home, model):
    return served(home, vlm_url=model.url, vlm_model="scripted", vlm_input_price=2)


@pytest.fixture(scope="module")
def described_home(tmp_path_factory, sample_home):
    home = copy_home(sample_home, tmp_path_factory.mktemp("described") / "home")
    with ScriptedModel(describes) as model:
        settings = {"vlm_url": model.url, "vlm_model": "scripted", "workers": 1}
        refused = run_exhibit(home, "reindex", input="n\n", exits=1, **settings)
        assert ("not confirmed" in refused.stderr, model.requests) == (True, [])
        run_exhibit(home, "reindex", input="y\n", **settings)
    return home


@pytest.fixture
def model():
    with ScriptedModel(describes) as model:
        yield model


@pytest.fixture
def own_home(tmp_path, described_home):
    return copy_home(described_home, tmp_path / "own")


def test_a_prompt_change_pays_only_for_what_it_touches(own_home, model):
    with with_model(own_home, model) as client:
        before = {kind: descriptions(client, kind) for kind in ("text", "table", "figure")}
        answer = client.post("/v1/ask", json={"question": "What were Scope 1 emissions in 2024?"})
        model.requests.clear()
        edit(client, "answer", "Be brief.")
        assert plan(client)["reasons"] == []

        edit(client, "describe_figure", "Mention any airship.")
        planned = plan(client)
        assert planned["reasons"] == ["the prompt describe_figure changed (1 document)"]
        assert planned["tokens"] > 0 < planned["cost"]
        for body in ({}, {"max_calls": planned["model_calls"] - 1}):
            assert client.post("/v1/reindex", json=body).status_code == 409
        assert model.requests == []
        result = run(client, max_calls=planned["model_calls"])
        assert 0 < len(model.requests) == result["model_calls"] <= planned["model_calls"]
        assert all("airship" in request.text for request in model.requests)
        after = {kind: descriptions(client, kind) for kind in before}
        assert (after["text"], after["table"]) == (before["text"], before["table"])
        assert after["figure"].keys() == before["figure"].keys()
        assert all("zeppelin" in text for text in after["figure"].values())

        model.requests.clear()
        client.delete("/v1/prompts/describe_figure").raise_for_status()
        assert (plan(client)["model_calls"], plan(client)["embeddings"]) == (0, 0)
        run(client)
        assert descriptions(client, "figure") == before["figure"]
        run(client, "/v1/versions/rollback")
        assert descriptions(client, "figure") == after["figure"]
        assert model.requests == []
        kept = client.get(f"/v1/answers/{answer.json()['id']}").json()
        assert kept["citations"] == answer.json()["citations"]


def test_a_trial_changes_nothing_and_is_not_paid_for_again(own_home, model):
    with with_model(own_home, model) as client:
        before = descriptions(client, "table")
        draft = {"text": "Describe this airship table: {{ content }}", "sample": 1}
        [trial] = client.post("/v1/prompts/describe_table/try", json=draft).json()["items"]
        assert ("gondola" in trial["old"], "zeppelin" in trial["new"]) == (True, True)
        assert (descriptions(client, "table"), plan(client)["reasons"]) == (before, [])
        client.put("/v1/prompts/describe_table", json=draft).raise_for_status()
        assert plan(client)["model_calls"] == len(before) - 1

        model.play("Off the schema, so that each would be tried again.")
        assert run(client, max_calls=len(before) - 1)["model_calls"] == len(before) - 1
        assert len(model.requests) == len(before)


@contextmanager
def searching_throughout(home, expected):
    """Another server on the same data, which outlives the kill."""
    faults, stop = [], threading.Event()

    def search(client):
        while not stop.wait(0.02):
            try:
                found = {place["document_id"] for hit in hits(client) for place in hit["locations"]}
                assert expected in found
            except Exception as error:
                faults.append(error)

    with served(home) as client:
        thread = threading.Thread(target=search, args=[client])
        thread.start()
        try:
            yield client
        finally:
            stop.set()
            thread.join()
    assert faults == []


def test_search_is_whole_through_a_reindex_a_kill_and_a_rollback(own_home, model):
    with with_model(own_home, model) as first:
        sample = first.get("/v1/documents").json()["items"][0]["id"]
        doomed = upload(first, prose_pdf("Kumquat emissions are measured at the stack every hour."))
        until(lambda: not first.get("/v1/jobs").json()["items"])
        edit(first, "describe_figure", "Mention any airship.")
        calls = plan(first)["model_calls"]
        model.requests.clear()
        model.play(describes, describes, Hang())
        with searching_throughout(own_home, sample) as client:
            job = first.post("/v1/reindex", json={"max_calls": calls}).json()["job_id"]
            until(lambda: first.get(f"/v1/jobs/{job}").json()["result"].get("model_calls") == 2)
            assert first.post("/v1/reindex", json={"max_calls": calls}).status_code == 409
            added = upload(first, prose_pdf("Persimmon emissions are measured at the gate daily."))
            client.delete(f"/v1/documents/{doomed['id']}").raise_for_status()
            assert not any("zeppelin" in text for text in descriptions(client, "figure").values())
            answered = [request.body for request in model.requests[:2]]
            first.process.kill()
            model.play(describes)
            until(lambda: "No vision model" in str(client.get(f"/v1/jobs/{job}").json()["error"]))
        with with_model(own_home, model) as second, searching_throughout(own_home, sample):
            assert ended(second, f"/v1/jobs/{job}")["result"]["switched"]
            assert all("zeppelin" in text for text in descriptions(second, "figure").values())
            assert not any(request.body in answered for request in model.requests[2:])
            for _ in range(2):
                found = {hit["locations"][0]["document_id"] for hit in hits(second)}
                assert found == {sample, added["id"]}
                run(second, "/v1/versions/rollback")


def test_one_refused_element_holds_up_no_run(own_home, model):
    pictures = []

    def refuses_one(request):
        pictures.extend(request.images)
        return Fault(400) if request.images == pictures[:1] else describes(request)

    model.play(refuses_one)
    with with_model(own_home, model) as client:
        edit(client, "describe_figure", "Mention any airship.")
        run(client, max_calls=99)
        left = [each for each, text in descriptions(client, "figure").items() if "zep" not in text]
        notes = [client.get(f"/v1/elements/{each}").json()["description_note"] for each in left]
        assert ["400" in note for note in notes] == [True]


def test_a_run_can_be_cancelled(own_home, model):
    model.play(Fault(503))
    with with_model(own_home, model) as client:
        before = descriptions(client, "figure")
        edit(client, "describe_figure", "Mention any airship.")
        job = client.post("/v1/reindex", json={"max_calls": 99}).json()["job_id"]
        assert "503" in until(lambda: client.get(f"/v1/jobs/{job}").json()["error"])
        assert client.post(f"/v1/jobs/{job}/cancel").json()["status"] == "cancelled"
        assert descriptions(client, "figure") == before
        model.play(describes)
        run(client, max_calls=99)
        states = [each["state"] for each in client.get("/v1/versions").json()["items"]]
        assert states == ["retired", "retired", "active"]


def test_a_document_is_searchable_while_the_model_is_down(tmp_path, sample_pdf, model):
    model.play(Fault(503))
    with with_model(tmp_path / "new", model) as client:
        assert upload(client, sample_pdf.read_bytes())["status"] == "ready"
        until(lambda: model.requests)
        assert not any("gondola" in text for text in descriptions(client, "table").values())
        model.play(describes)
        until(lambda: not client.get("/v1/jobs").json()["items"])
        assert all("gondola" in text for text in descriptions(client, "table").values())
        assert model.most_at_once <= 4


def test_templates_corrections_and_recall(home):
    with served(home) as client:
        tables = descriptions(client, "table")
        corrected, hidden = list(descriptions(client, "figure"))[:2]
        client.put(f"/v1/elements/{corrected}/correction", json={"description": "Marzipan output"})
        client.put(f"/v1/elements/{hidden}/correction", json={"hidden": True})
        other = upload(client, prose_pdf("Quince paste sets within two days in a dry, cool room."))
        refused = client.put("/v1/prompts/table_summary", json={"text": "{{ nothing }}"})
        assert (refused.status_code, "'nothing'" in refused.json()["detail"]) == (422, True)

        edit(client, "table_summary", "Walrus")
        assert plan(client, documents=[other["id"]])["descriptions"] == 0
        assert (plan(client)["descriptions"], plan(client)["embeddings"]) == (len(tables),) * 2
        assert (
            "+Walrus" in client.get("/v1/prompts/table_summary/history").json()["items"][0]["diff"]
        )
        run(client)
        assert descriptions(client, "table") == {k: f"{v} Walrus" for k, v in tables.items()}
        assert hits(client, "walrus")[0]["kind"] == "table"

        # Parsing again is a step of its own, and corrections outlast that too.
        sample = hits(client, "walrus")[0]["locations"][0]["document_id"]
        run(client, f"/v1/documents/{sample}/retry?pages=all")
        assert hits(client, "marzipan")[0]["element_id"] == corrected
        assert hidden not in descriptions(client, "figure")


def test_a_version_that_finds_less_is_not_switched_to(home, tmp_path):
    words = ["anvil", "bellows", "crucible", "dynamo", "easel", "flywheel", "gimbal", "hopper"]
    pdf = prose_pdf(*(f"The {word} is kept in the long shed beside the river." for word in words))
    questions = [{"id": "q", "document": "report.pdf", "question": "xylophone", "pages": [8]}]
    with served(home) as client:
        upload(client, pdf)
        edit(client, "text_passage", "{{ 'xylophone' if 'hopper' in text }}")
        assert run(client)["switched"]
        flipped = {"text": "{{ text }} {{ 'xylophone' if 'hopper' not in text }}"}
        client.put("/v1/prompts/text_passage", json=flipped).raise_for_status()
        result = run(client, questions=questions)
        assert (result["switched"], result["comparison"]["worse"]) == (False, ["q"])
        assert client.delete("/v1/versions/2").status_code == 409
        client.delete("/v1/versions/3").raise_for_status()
    assert sorted(path.name for path in (home / "index").iterdir()) == ["exhibit-v1", "exhibit-v2"]


def test_a_lost_index_is_rebuilt_with_no_call(own_home, model):
    settings = {"vlm_url": model.url, "vlm_model": "scripted", "workers": 1}
    before = run_exhibit(own_home, "search", "gondola energy", "--json").stdout
    shutil.rmtree(own_home / "index")
    assert "reindex --rebuild" in run_exhibit(own_home, "search", "energy", exits=1).stderr
    run_exhibit(own_home, "reindex", "--rebuild", **settings)
    assert run_exhibit(own_home, "search", "gondola energy", "--json").stdout == before
    assert model.requests == []


def test_an_index_of_another_dimension_is_refused(home):
    with closing(sqlite3.connect(home / "exhibit.db")) as raw, raw:
        raw.execute("UPDATE version SET dimension = 768")
    assert "768 dimensions" in run_exhibit(home, "search", "energy", exits=1).stderr


def test_an_embedder_change_calls_no_model(own_home, model):
    pytest.importorskip("sentence_transformers", reason="needs the `models` extra")
    embedder = "sentence-transformers/all-MiniLM-L6-v2"
    settings = {"vlm_url": model.url, "vlm_model": "scripted", "workers": 1, "embedder": embedder}
    result = json.loads(run_exhibit(own_home, "reindex", "--json", **settings).stdout)
    assert result["plan"]["descriptions"] == 0 < result["plan"]["embeddings"]
    assert (result["switched"], model.requests) == (True, [])
    found = run_exhibit(own_home, "search", "energy use by plant", "-k", "table", **settings)
    assert "Brennock" in found.stdout or "Energy use" in found.stdout


def test_a_prompt_file_is_taken_in_and_a_faulty_one_is_named(home):
    file = home / "prompts" / "table_summary.jinja"
    file.parent.mkdir()
    file.write_bytes(b"\xef\xbb\xbfWalrus\r\n{{ caption }}")
    assert run_exhibit(home, "prompts", "show", "table_summary").stdout == "Walrus\n{{ caption }}\n"
    file.write_text("{{ walrus }}")
    assert "table_summary.jinja" in run_exhibit(home, "reindex", "--dry-run", exits=1).stderr
    assert run_exhibit(home, "prompts", "show", "table_summary").stdout.startswith("Walrus")
