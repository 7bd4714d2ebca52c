"""The Python client against a real server."""

import base64
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

import exhibit
from exhibit import connection
from tests.app.bulk.site import Reply, Site
from tests.running import copy_home, prose_pdf, run_exhibit, served

ROOT = Path(__file__).parent.parent
QUESTION = "What were Scope 1 emissions in 2023?"


@pytest.fixture(scope="module")
def server(tmp_path_factory, sample_home):
    home = copy_home(sample_home, tmp_path_factory.mktemp("client") / "home")
    key = run_exhibit(home, "keys", "create", "Ada", "--role", "write").stdout.strip()
    with served(home) as http:
        yield {"url": str(http.base_url), "key": key}


@pytest.fixture
def client(server):
    with exhibit.Client(**server) as client:
        yield client


def test_the_manuals_example_runs_in_a_project_with_its_own_app_and_store(
    server, sample_pdf, tmp_path
):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)[1]
    for name in ("app", "store"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the wrong one')")
    (tmp_path / "reports").mkdir()
    shutil.copy(sample_pdf, tmp_path / "reports")
    checks = """
assert earlier.result[0].period == "2022" and hits[0].kind == "table"
assert answer.result[0].value == table.iloc[0, 0] != earlier.result[0].value
assert answer.result[0].value in list(emissions.value)
"""
    settings = {f"EXHIBIT_{name.upper()}": value for name, value in server.items()}
    environment = {**os.environ, **settings, "PYTHONPATH": str(ROOT)}
    subprocess.run(
        [sys.executable, "-c", example + checks], cwd=tmp_path, env=environment, check=True
    )
    assert openpyxl.load_workbook(tmp_path / "peers.xlsx")["Answers"]["G2"].value == QUESTION


def test_a_bad_file_is_named_after_the_others_are_added(client, tmp_path):
    (tmp_path / "good.pdf").write_bytes(prose_pdf("Depot Kelmscot keeps 120 spare rotors."))
    (tmp_path / "empty.pdf").touch()
    (tmp_path / "old.doc").touch()
    with pytest.raises(exhibit.NotAdded) as raised, pytest.warns(match="1 skipped.*old.doc"):
        client.add(tmp_path, tmp_path / "absent.pdf", collection="depots", tags={"year": 2024})
    assert [Path(path).name for path in raised.value.causes] == ["empty.pdf", "absent.pdf"]
    [document] = raised.value.documents
    assert (document.status, document.metadata["year"]) == ("ready", "2024")
    [hit] = client.search("rotors", documents="good.pdf")
    assert hit.locations[0].document_id == document.id
    client.delete(document)
    assert client.documents("depots") == []


def test_an_answer_shows_its_highlighted_page_and_no_markup_of_others(client):
    answer = client.ask(QUESTION, collection="default")
    answer.citations[0].quote = answer.question = "<script>alert(1)</script>"
    html = answer._repr_html_()
    assert "<script" not in html and answer.citations[0].url.startswith("http://127.0.0.1")
    picture = Image.open(io.BytesIO(base64.b64decode(re.search('base64,([^"]+)', html)[1])))
    assert picture.width == 900


def test_lists_come_whole_through_their_pages(client, monkeypatch):
    whole = client.facts(collection="default")
    monkeypatch.setattr(connection, "PAGE_SIZE", 25)
    assert len(whole) > 50 and client.facts(collection="default") == whole
    assert all(each.facts for each in client.discrepancies())


def test_a_review_outlasts_a_run_and_no_file_is_overwritten(client, tmp_path):
    made = client.new_questionnaire([QUESTION, 'Who is "Q", really?'], collection="default")
    first, second = made.cells()
    made.accept(first)
    made.correct(second, 7, "t")
    first, second = client.questionnaire(made.id).run_again().cells()
    assert (first.review, second.value, second.question_text) == (
        "accepted",
        7,
        'Who is "Q", really?',
    )
    made.export(tmp_path / "out.csv")
    with pytest.raises(FileExistsError):
        made.export(tmp_path / "out.csv")


def test_faults_are_named(client, server):
    with pytest.raises(exhibit.ExhibitError, match="needs a key") as raised:
        exhibit.Client(server["url"]).documents()
    assert raised.value.status == 401
    with pytest.raises(exhibit.ExhibitError, match=r"no document 'typo\.pdf'"):
        client.ask(QUESTION, documents=["typo.pdf"])
    with pytest.raises(TypeError, match="'document' is none of"):
        client.ask(QUESTION, document="typo.pdf")
    with pytest.raises(ValueError, match="empty"):
        client.facts(documents=[])


def test_a_busy_server_is_asked_again_and_one_that_is_away_is_named(monkeypatch):
    monkeypatch.setattr(connection, "BUSY_SECONDS", 0)
    with Site({"/v1/search": [Reply(status=429), Reply(b'{"hits": []}')]}) as site:
        assert exhibit.Client(site.url).search("water") == []
    with pytest.raises(exhibit.ExhibitError, match="exhibit serve"):
        exhibit.Client(site.url).search("water")
