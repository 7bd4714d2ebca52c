"""Questionnaires over REST and on the command line."""

import csv
import io
import json
import zipfile

import openpyxl
import pytest

from app.use_cases.keys import create_key
from tests.running import ended, open_home, prose_pdf, run_exhibit, served, until, upload
from tests.scripted_model import Hang, ScriptedModel

QUESTIONS = [
    "What were Scope 1 emissions in 2024?",
    "What was the energy use of the Brennock plant?",
    "How many lost-time injuries were there in 2025?",
    "What is the melting point of zeppelins?",
]
FORMULAS = ['=HYPERLINK("http://127.0.0.1/")', "+SUM(A1)", "-A1", "@A1", "a;=1+1", "#N/A"]


def begun(client, questions=QUESTIONS, **form):
    files = {"file": ("survey.txt", "\n".join(questions))}
    reply = client.post("/v1/questionnaires", files=files, data=form).raise_for_status()
    return f"/v1/questionnaires/{reply.json()['id']}"


def finished(client, path):
    job = ended(client, f"/v1/jobs/{client.get(path).json()['run']['job_id']}")
    assert job["status"] == "ready", job
    return path


def made(client, questions=QUESTIONS):
    return finished(client, begun(client, questions, documents=client.sample))


def run_again(client, path, **body):
    client.post(f"{path}/run", json=body).raise_for_status()
    finished(client, path)


def cells(client, path, **query):
    items = client.get(f"{path}/cells", params=query).raise_for_status().json()["items"]
    return sorted(items, key=lambda cell: cell["question"])


def review(client, path, question, review, **body):
    return client.put(f"{path}/cells/{client.sample}/{question}", json={"review": review, **body})


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def sheet_rows(content):
    header, *rows = openpyxl.load_workbook(io.BytesIO(content))["Answers"]
    return [{name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows]


def test_each_cell_has_its_value_status_and_page(client):
    path = made(client)
    *answered, unknown = cells(client, path)
    assert [(c["value"], c["unit"], c["period"], c["page"]) for c in answered] == [
        (344_000, "t CO2e", "2024", 2),
        (377, "GWh", "2025", 2),
        (11, "", "2025", 4),
    ]
    assert unknown["status"] in ("not_found", "evidence_only") and unknown["value"] is None
    assert client.get(path).json()["cells"]["answered"] == 3
    assert client.get("/v1/answers").json()["items"] == []


def test_brief_cells_agree_with_whole_ones_and_news_follows_a_revision(client):
    path = made(client)
    whole, brief = cells(client, path), cells(client, path, brief=True)
    assert "finding" not in brief[0]
    assert all(b.items() < w.items() for b, w in zip(brief, whole, strict=True))
    assert client.get(f"{path}/cells/{client.sample}/2").json() == whole[1]
    review(client, path, 2, "accepted")
    news = cells(client, path, since=max(cell["revision"] for cell in whole))
    assert [(cell["question"], cell["review"]) for cell in news] == [(2, "accepted")]


def test_the_export_has_numbers_as_numbers_and_links_that_open(client):
    path = made(client)
    content = client.get(f"{path}/export").content
    row = sheet_rows(content)[1]
    assert [row[name].value for name in ("Value", "Unit", "Page")] == [377, "GWh", 2]
    assert row["Value"].data_type == row["Page"].data_type == row["Report year"].data_type == "n"
    link = row["Link"].hyperlink.target
    assert link.startswith(f"{str(client.base_url).rstrip('/')}/view/{client.sample}/2?box=")
    assert 'class="highlight"' in client.get(link).raise_for_status().text
    in_grid = openpyxl.load_workbook(io.BytesIO(content))["Grid"]["G2"]
    assert (in_grid.value, in_grid.hyperlink.target) == (377, link)
    rows = csv_rows(client.get(f"{path}/export?format=csv").content)
    assert [row["Value"] for row in rows] == ["344000", "377", "11", ""]
    assert rows[1]["Link"] == link


def test_no_cell_becomes_a_formula(client):
    path = made(client, FORMULAS)
    for number, text in enumerate(FORMULAS, 1):
        correction = {"answer": text, "unit": text, "note": text, "page": 1}
        review(client, path, number, "corrected", **correction).raise_for_status()
    review(client, path, 1, "corrected", value=-2.5, unit=FORMULAS[0])
    content = client.get(f"{path}/export").content
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        assert not any(b"<f>" in book.read(name) for name in book.namelist())
    kept = [(row["Question"].value, row["Question"].data_type) for row in sheet_rows(content)]
    assert kept == [(text, "s") for text in FORMULAS]
    content = client.get(f"{path}/export?format=csv").content
    for separator in ",;":
        rows = csv.reader(io.StringIO(content.decode()), delimiter=separator)
        starts = {cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))}
        assert starts <= {"-2.5"}
    assert csv_rows(content)[0]["Value"] == "-2.5"


def test_a_run_after_a_reindex_marks_changes_and_keeps_reviews(client):
    path = made(client, [QUESTIONS[1]] * 3 + [QUESTIONS[2]])
    first = cells(client, path)[0]["finding"]
    review(client, path, 1, "accepted", answer_id=first["answer_id"]).raise_for_status()
    review(client, path, 2, "corrected", value=380, unit="GWh", page=3, note="Restated")
    table = f"/v1/elements/{first['citations'][0]['element_id']}/correction"
    client.put(table, json={"hidden": True}).raise_for_status()
    text = client.get("/v1/prompts/table_summary").json()["text"]
    client.put("/v1/prompts/table_summary", json={"text": f"{text} A table."})
    ended(client, f"/v1/jobs/{client.post('/v1/reindex').json()['job_id']}")
    run_again(client, path)
    client.put(table, json={"hidden": False})

    assert [(c["review"], c["value"], c["changed"]) for c in cells(client, path)] == [
        ("accepted", 377, True),
        ("corrected", 380, True),
        ("open", None, True),
        ("open", 11, False),
    ]
    rows = csv_rows(client.get(f"{path}/export?format=csv").content)
    assert [row["Changed from"] for row in rows] == ["377 GWh"] * 3 + [""]
    assert (rows[1]["Note"], rows[1]["Page"], rows[1]["Origin"]) == ("Restated", "3", "entered")
    assert client.get(f"/answers/{first['answer_id']}").status_code == 200
    assert review(client, path, 3, "accepted", answer_id=first["answer_id"]).status_code == 409


@pytest.mark.parametrize(
    ("question", "body", "status", "cause"),
    [
        (1, {}, 422, "is empty"),
        (1, {"value": 1, "page": 7}, 422, "has no page 7"),
        (2, {"value": 1}, 404, "no cell for question 2"),
    ],
)
def test_a_bad_correction_is_refused(client, question, body, status, cause):
    reply = review(client, made(client, QUESTIONS[:1]), question, "corrected", **body)
    assert (reply.status_code, cause in reply.json()["detail"]) == (status, True)


def test_reviews_are_deleted_only_when_confirmed(client):
    path = made(client, QUESTIONS[:1])
    answer = review(client, path, 1, "accepted").json()["finding"]["answer_id"]
    assert client.delete(path).status_code == 409
    assert client.delete(f"/v1/documents/{client.sample}").status_code == 409
    client.delete(f"{path}?confirm=true").raise_for_status()
    assert client.get(path).status_code == client.get(f"/v1/answers/{answer}").status_code == 404


def test_an_added_document_is_answered_from_its_own_pages(client):
    path = made(client, QUESTIONS[:1])
    [before] = cells(client, path)
    other = upload(client, prose_pdf("Scope 1 emissions in 2024 were 58 tonnes."))["id"]
    run_again(client, path, cells="empty", add={"documents": [other]})
    assert cells(client, path, document=client.sample) == [before]
    assert cells(client, path, document=other)[0]["value"] == 58
    client.delete(f"/v1/documents/{other}?confirm=true").raise_for_status()
    assert cells(client, path) == [before]


def test_a_stopped_run_keeps_its_cells_and_the_rest_can_be_filled(client):
    path = begun(client, QUESTIONS[1:2] * 60, documents=client.sample)
    until(lambda: cells(client, path, brief=True))
    assert client.post(f"{path}/stop").json()["run"]["status"] == "cancelled"
    kept = cells(client, path, brief=True)
    run_again(client, path, cells="empty")
    filled = cells(client, path, brief=True)
    assert (len(filled), filled[: len(kept)]) == (60, kept)


def test_a_key_for_another_collection_sees_nothing(home):
    with served(home) as client:
        client.sample = client.get("/v1/documents").json()["items"][0]["id"]
        path = made(client, QUESTIONS[:1])
        with open_home(home) as exhibit:
            _, secret = create_key(exhibit, "other", "write", ["other"])
        client.headers["Authorization"] = f"Bearer {secret}"
        assert client.get("/v1/questionnaires").json()["items"] == []
        for part in ("", "/cells", f"/cells/{client.sample}/1", "/export"):
            assert client.get(path + part).status_code == 404
        assert review(client, path, 1, "accepted").status_code == 404
        assert client.post(f"{path}/run").status_code == 404


def test_a_killed_run_resumes_asks_nothing_twice_and_spends_no_call_on_a_plain_look_up(home):
    questions = [QUESTIONS[1], QUESTIONS[3], "Who won the football world cup?"]

    def asked(request):
        return next(at for at, text in enumerate(questions) if text in request.text)

    with ScriptedModel(lambda request: Hang() if asked(request) == 2 else "NOT_FOUND") as model:
        settings = {"vlm_url": model.url, "vlm_model": "scripted", "vlm_concurrency": 1}
        with served(home, **settings) as client:
            path = begun(client, questions)
            until(lambda: 2 in map(asked, model.requests))
            client.process.kill()
        assert set(map(asked, model.requests)) == {1, 2}
        model.requests.clear()
        model.play("NOT_FOUND")
        done = run_exhibit(home, "questionnaire", "run", "survey", "--json", **settings)
    assert set(map(asked, model.requests)) == {2}
    grid = json.loads(done.stdout)
    assert (path.endswith(grid["id"]), grid["cells"]["filled"]) == (True, 3)


def test_the_command_line_makes_corrects_and_exports(client, tmp_path):
    def command(*arguments, **options):
        return run_exhibit(client.home, "questionnaire", *arguments, **options)

    (questions := tmp_path / "plants.csv").write_text("\n".join(["Question", *QUESTIONS[:2]]))
    command("new", questions, "-d", client.sample, "-o", output := tmp_path / "out.xlsx")
    assert [row["Value"].value for row in sheet_rows(output.read_bytes())] == [344_000, 377]
    review(
        client,
        "/v1/questionnaires/" + client.get("/v1/questionnaires").json()["items"][0]["id"],
        1,
        "noted",
        note="Seen",
    )
    command("correct", "plants", client.sample, 1, "--value", 345, "--unit", "kt", "--page", 2)
    assert "exists" in command("run", "plants", "-o", output, exits=1).stderr
    command("run", "plants", "-o", output, "--overwrite")
    corrected, found = sheet_rows(output.read_bytes())
    assert (corrected["Value"].value, corrected["Review"].value) == (345, "corrected")
    assert corrected["Note"].value == "Seen"
    assert client.get(found["Link"].hyperlink.target).status_code == 200
    assert "345 kt, page 2, entered, corrected" in command("show", "plants").stdout
