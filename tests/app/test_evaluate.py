import json

import pytest

from app.sample.questions import QUESTIONS
from app.sample.report import NAME
from tests.running import run_exhibit
from tests.scripted_model import ScriptedModel


@pytest.fixture
def question_file(tmp_path):
    name = NAME.removesuffix(".pdf").upper()
    rows = [f"{name};{q.question};{q.answer or ''};{q.page or ''}" for q in QUESTIONS]
    (tmp_path / "set.csv").write_text("\n".join(["File;Question;Answer;Page", *rows]))
    return tmp_path / "set.csv"


def test_the_sample_is_answered_with_no_model_and_every_file_is_written(home, question_file):
    out = question_file.parent / "out"
    printed = run_exhibit(home, "eval", question_file, "--ab", "--out", out).stdout
    results = json.loads((out / "results.json").read_text())
    reading = {name: score["mean"] for name, score in results["reading"].items()}
    assert results["recall"]["all"]["page@5"]["mean"] == 100
    assert reading["right"] == reading["right, labelled pages handed over"] == 100
    assert (reading["citations on evidence"], reading["answered, of unanswerable"]) == (100, 0)
    by_answers = results["text_only_against_full"][-1]
    assert len(by_answers["better"]) >= 5
    assert by_answers["worse"] == []
    assert f"{len(by_answers['better'])} better, 0 worse" in printed
    assert f"q1 0 {NAME}#2 1\n" in (out / "qrels.txt").read_text()
    assert (out / "full.run").read_text() != (out / "text-only.run").read_text()
    assert "Misses: 0" in (out / "report.html").read_text()


def test_a_draft_can_be_scored_and_is_never_overwritten(home, tmp_path):
    draft = tmp_path / "draft.jsonl"
    assert "20 machine-made" in run_exhibit(home, "eval", draft, "--draft", 20).stdout
    results = json.loads(run_exhibit(home, "eval", draft, "--json").stdout)
    assert results["machine_made"] == 20
    assert results["reading"]["answered, of unanswerable"]["n"] == 4
    assert "new file" in run_exhibit(home, "eval", draft, "--draft", 5, exits=1).stderr


def test_a_configured_model_answers_and_judges(home, tmp_path):
    def reply(request):
        return '{"verdict": "wrong"}' if "Reference:" in request.text else "€48 million [1]"

    (tmp_path / "one.csv").write_text(
        "question,answer\nHow much was invested in furnace upgrades?,48"
    )
    with ScriptedModel(reply) as server:
        done = run_exhibit(
            home, "eval", tmp_path / "one.csv", "--json", vlm_url=server.url, vlm_model="scripted"
        )
    reading = json.loads(done.stdout)["reading"]
    assert (reading["right"]["mean"], reading["right, by the judge"]["mean"]) == (100, 0)


def test_generators_are_compared_and_a_key_stays_with_its_server(home, tmp_path):
    file, out = tmp_path / "one.csv", tmp_path / "out"
    file.write_text("question,answer\nHow much was invested in furnace upgrades?,48")
    with ScriptedModel("€48 million [1]") as sound, ScriptedModel("€49.7 million [1]") as liar:
        names = ["none", "sound", f"liar@{liar.url}"]
        options = [word for name in names for word in ("--generator", name)]
        settings = {"vlm_url": sound.url, "vlm_model": "sound", "vlm_api_key": "sk-own"}
        run_exhibit(home, "eval", file, "--out", out, *options, **settings)
    none, right, wrong = json.loads((out / "results.json").read_text())["generators"].values()
    assert [each["costs"]["calls"] for each in (none, right, wrong)] == [0, 1, 2]
    assert [each["scores"]["faithfulness"]["mean"] for each in (right, wrong)] == [100, 0]
    assert "authorization" not in liar.requests[0].headers
    assert "<th>liar@" in (out / "report.html").read_text()


def test_a_document_that_was_never_added_is_named(home, tmp_path):
    (tmp_path / "set.csv").write_text("question,document\nHow much?,other.pdf\n")
    assert "other.pdf" in run_exhibit(home, "eval", tmp_path / "set.csv", exits=1).stderr
