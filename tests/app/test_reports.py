import json
import re

import pytest

from app.use_cases import reporting
from store.documents import Scope
from store.errors import Conflict, NotFound
from store.sql.elements import Correction
from tests.running import copy_home, open_home, prose_pdf, run_exhibit, served, until, upload
from tests.scripted_model import ScriptedModel

REPLY = """Type: chart
Title: Quokkas
Units: none
Summary: It counts 987654 quokkas.
Data: none"""


@pytest.fixture(scope="module")
def client(tmp_path_factory, sample_home):
    home = copy_home(sample_home, tmp_path_factory.mktemp("reports") / "home")
    with (
        ScriptedModel(REPLY) as model,
        served(home, vlm_url=model.url, vlm_model="scripted") as client,
    ):
        client.home = home
        yield client


def test_the_commands_report_and_export_the_sample(home, sample_pdf):
    found = json.loads(run_exhibit(home, "report", "--json").stdout)
    assert found["figures"]["found"] >= found["figures"]["relevant"] >= found["figures"]["read"] > 0
    assert found["numeric_tokens"]["gain"] > 0
    assert found["pages"]["ocr"] == 1 < found["pages"]["text"]
    assert sum(found["topics"].values()) == pytest.approx(1, abs=0.01)
    printed = run_exhibit(home, "report", "-d", sample_pdf.name).stdout
    assert f"{found['figures']['relevant']} relevant" in printed
    markdown = run_exhibit(home, "export", sample_pdf.name).stdout
    assert markdown.count('<!-- {"kind": "figure"') == found["figures"]["relevant"]
    assert re.search(r"\*\*Figure, page \d+\.\*\*.*\n\n(?:[^<\n].*\n+)*\| ", markdown)


def test_ingest_has_done_the_counting(home, monkeypatch):
    monkeypatch.delattr(reporting, "measure_gap")
    with open_home(home) as exhibit:
        assert reporting.report(exhibit, Scope()).figures.found > 0


def test_the_routes_show_what_a_model_wrote_and_cost(client, sample_pdf):
    document = upload(client, sample_pdf.read_bytes(), collection="described")
    path = f"/v1/documents/{document['id']}"

    def finished():
        found = client.get(f"{path}/report").json()
        wanted = found["figures"]["relevant"] + found["tables"]["found"]
        return found["figures"]["described"] + found["tables"]["described"] == wanted and found

    found = until(finished)
    assert found["model"]["schema_compliance"] == 1
    assert (
        found["model"]["numbers_rejected"]
        == found["figures"]["relevant"] + found["tables"]["found"]
    )
    assert client.get("/v1/report", params={"collection": "described"}).json() == found
    assert client.get("/v1/report").json()["figures"]["found"] >= 2 * found["figures"]["found"]
    markdown = client.get(f"{path}/markdown")
    assert markdown.headers["content-type"] == "text/markdown; charset=utf-8"
    assert "It counts … quokkas." in markdown.text and "987654" not in markdown.text
    assert "% on schema" in run_exhibit(client.home, "report").stdout


def test_a_document_with_no_figures_gains_nothing(client):
    document = upload(client, prose_pdf("The mill drew 41 megalitres of water in the year."))
    found = client.get(f"/v1/documents/{document['id']}/report").json()
    assert found["words"] == {"text_only": 10, "figures": 0, "ocr": 0, "model": 0, "gain": 0}
    assert client.get("/v1/documents/unknown/markdown").status_code == 404


def test_an_edited_keyword_file_counts_at_once(home):
    with open_home(home) as exhibit:
        before = reporting.report(exhibit, Scope())
        assert reporting.report(exhibit, Scope()) == before
        (home / "topics.toml").write_text('fauna = ["quokka"]')
        assert reporting.report(exhibit, Scope()).topics == {"other": 1} != before.topics


def test_what_a_caller_may_not_see_or_an_analyst_hid_is_left_out(home):
    with open_home(home) as exhibit:
        [document_id] = exhibit.store.documents.ids(Scope())
        table = next(exhibit.store.elements.of(document_id, kinds=["table"]))
        assert table.id in "".join(reporting.export(exhibit, document_id))
        exhibit.store.elements.correct(table, Correction(hidden=True))
        assert table.id not in "".join(reporting.export(exhibit, document_id))
        assert reporting.report(exhibit, Scope(["other"])).documents == 0
        for use in (reporting.export, reporting.document_report):
            with pytest.raises(NotFound):
                use(exhibit, document_id, ["other"])


def test_a_document_that_is_not_ready_is_not_exported_in_part(home):
    with open_home(home) as exhibit:
        [document_id] = exhibit.store.documents.ids(Scope())
        store = exhibit.store
        store.documents.end_ingest(store.jobs.get(store.documents.requeue(document_id)), "failed")
        with pytest.raises(Conflict, match="failed"):
            reporting.export(exhibit, document_id)
