import errno
import json
import logging
import shutil
import signal
import subprocess
import sys
from asyncio import CancelledError

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from app.operations.logs import LogFormat, secrets_in
from app.sample.questions import QUESTIONS
from app.settings import Settings
from app.use_cases.keys import create_key
from store.sql.jobs import new_job
from tests.app.access.serving import client_of
from tests.running import environment, open_home, run_exhibit
from tests.scripted_model import ScriptedModel

# However slow the machine is, a request may finish.
PATIENT_EXHIBIT = """
from app import cli
from app.interfaces.rest import server
server.STOP_SECONDS = 600
cli.main()
"""


@pytest.fixture
def empty(tmp_path):
    with open_home(tmp_path / "empty") as exhibit:
        yield exhibit


def metrics(client):
    families = text_string_to_metric_families(client.get("/metrics").raise_for_status().text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_metrics_cover_the_work_of_other_processes(home):
    with ScriptedModel("I cannot tell.") as model:
        run_exhibit(home, "ask", QUESTIONS[0].question, vlm_url=model.url, vlm_model="scripted")
    with open_home(home) as exhibit:
        exhibit.store.jobs.add(new_job("optimise"))
        client = client_of(exhibit)
        [document] = client.get("/v1/documents").json()["items"]
        client.get(f"/v1/documents/{document['id']}")
        client.request("BREW", "/no/such/route")
        found = metrics(client)
    assert found["exhibit_queue_depth",] == found["exhibit_jobs", "optimise", "queued"] == 1
    assert found["exhibit_queue_wait_seconds",] > 0
    assert found["exhibit_documents", "ready"] == found["exhibit_pages", "ocr"] == 1
    assert found["exhibit_pages", "text"] == document["outcomes"]["text"]
    assert found["exhibit_stage_seconds_total", "ingest.read_pages"] > 0
    assert found["exhibit_stage_runs_total", "ask.search"] == 1
    assert found["exhibit_model_calls_total", "replied"] == len(model.requests)
    sent = sum(len(request.text) // 4 for request in model.requests)
    assert found["exhibit_model_tokens_total", "prompt"] == sent > 0
    assert found["exhibit_request_seconds_count", "GET", "/v1/documents/{document_id}", "200"] == 1
    assert found["exhibit_request_seconds_count", "other", "other", "404"] == 1


def test_it_is_alive_but_not_ready_while_its_index_is_lost(home):
    shutil.rmtree(home / "index")
    with open_home(home) as exhibit:
        client = client_of(exhibit)
        assert client.get("/healthz").status_code == 200
        reply = client.get("/readyz")
    assert reply.status_code == 503 and "The index is not ready" in reply.text
    assert str(home) not in reply.text


def test_readiness_comes_back_with_the_data_folder(empty):
    client, in_the_way = client_of(empty), empty.settings.home / "incoming"
    in_the_way.touch()
    assert "data folder" in client.get("/readyz").json()["detail"]
    in_the_way.unlink()
    assert client.get("/readyz").json() == {"status": "ready"}


@pytest.mark.parametrize(
    "error, status",
    [(KeyError("inner detail"), 500), (OSError(errno.ENOSPC, "Full"), 503), (CancelledError, 503)],
)
def test_a_fault_is_a_problem_with_the_requests_id(empty, error, status):
    client = client_of(empty)

    @client.app.get("/fault")
    async def fault():
        raise error

    reply = client.get("/fault", headers={"x-request-id": "trace-7"})
    assert (reply.status_code, reply.headers["x-request-id"]) == (status, "trace-7")
    assert reply.headers["content-type"] == "application/problem+json"
    assert reply.headers["cache-control"] == "no-store" and "inner detail" not in reply.text
    assert client.get("/fault", headers={"x-request-id": 'a "b'}).headers["x-request-id"].isalnum()


@pytest.mark.parametrize("as_json", [True, False])
def test_no_secret_reaches_a_log_line(as_json):
    settings = Settings(database_url="postgresql://me:p%40ssword@db/x", vlm_api_key="sk-12345")
    told = "sk-12345, p@ssword, exk_0123456789abcdef and http://you:hunter2@host/v1"
    error = ValueError(told)
    record = logging.makeLogRecord(
        {"msg": told, "levelname": "ERROR", "name": "app", "fields": {"path": told}}
        | {"exc_info": (ValueError, error, None)}
    )
    line = LogFormat(as_json, secrets_in(settings)).format(record)
    assert line.count("[secret], [secret], [secret] and http://[secret]@host/v1") == 3


def test_a_real_server_logs_json_and_stops_cleanly_in_mid_request(home, tmp_path):
    with open_home(home) as exhibit:
        key, secret = create_key(exhibit, "Ada", "read")
    question, log = QUESTIONS[0].question, tmp_path / "log"

    def stop_the_server(_):
        server.send_signal(signal.SIGTERM)
        return "I cannot tell."

    with ScriptedModel(stop_the_server, "I cannot tell.") as model, log.open("w") as errors:
        settings = environment(home, vlm_url=model.url, vlm_model="scripted")
        command = [sys.executable, "-c", PATIENT_EXHIBIT, "serve", "--port", "0"]
        with subprocess.Popen(command, env=settings, stdout=-1, stderr=errors, text=True) as server:
            try:
                reply = httpx.post(
                    f"{server.stdout.readline().split()[-1]}/v1/ask?note=private",
                    json={"question": question},
                    headers={"authorization": f"Bearer {secret}"},
                    timeout=120,
                    trust_env=False,
                )
                assert (reply.status_code, server.wait(60)) == (200, 0)
            finally:
                server.kill()
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    [line] = [each for each in lines if each.get("request_id") == reply.headers["x-request-id"]]
    assert (line["path"], line["status"], line["key"]) == ("/v1/ask", 200, key.id)
    assert lines[-1]["message"] == "stopped"
    assert not any(each in log.read_text() for each in (secret, question, "private"))
