"""A disk, index or model goes away: the errors name it, and all goes on alone once it is back."""

import os
import signal
import socket
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from app.jobs import steps
from app.jobs.membership import jobs_lock
from app.operations.check import check
from retrieval.index.server import ServerEngine
from store.documents import Scope
from tests.app.access.serving import client_of
from tests.holdings import is_settled
from tests.running import ended, open_home, prose_pdf, run_exhibit, served, suspend, until, upload
from tests.scripted_model import Drop, ScriptedModel

SEARCH = {"query": "spare rotors"}


def send(client, *pages):
    return client.post("/v1/documents", files={"file": ("depots.pdf", prose_pdf(*pages))})


def held_up_by(client):
    return until(lambda: [j["error"] for j in client.get("/v1/jobs").json()["items"] if j["error"]])


@contextmanager
def writes_refused(server):
    """No file of its may be written to. Only root can make a disk small enough to fill."""

    def limit(size):
        for process in [psutil.Process(server.pid), *psutil.Process(server.pid).children()]:
            with suppress(psutil.NoSuchProcess):
                process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    limit(0)
    yield
    limit(psutil.RLIM_INFINITY)


@pytest.mark.skipif(not psutil.LINUX, reason="it sets another process's limits")
def test_a_full_disk_refuses_uploads_and_only_delays_what_was_accepted(home):
    with served(home, log_level="error") as client:
        client.get("/readyz").raise_for_status()
        upload(client, prose_pdf("This one starts the workers."))
        until(lambda: not client.get("/v1/jobs").json()["items"])
        reader = max(psutil.Process(client.process.pid).children(), key=psutil.Process.create_time)
        reader.suspend()  # so that the next document cannot be done before the disk fills
        accepted = send(client, *(f"Depot {n} keeps spare rotors." for n in range(3))).json()
        path = f"/v1/documents/{accepted['id']}"
        until(lambda: client.get(path).json()["status"] == "processing")
        with writes_refused(client.process):
            reader.resume()
            refusal = send(client, "One more.")
            assert (refusal.status_code, "room" in refusal.json()["mend"]) == (503, True)
            assert client.post("/v1/search", json=SEARCH).json()["hits"]
            assert client.get(path).json()["status"] == "processing"
        assert ended(client, path)["outcomes"] == {"text": 3}
        [hit] = client.post("/v1/search", json={**SEARCH, "limit": 1}).json()["hits"]
        assert hit["locations"][0]["document_id"] == accepted["id"]
    with open_home(home) as exhibit:
        assert check(exhibit).faults == []


def test_jobs_wait_for_an_index_and_then_a_model_that_are_away(home, sample_pdf, monkeypatch):
    monkeypatch.setattr(steps, "LONGEST_PAUSE_SECONDS", 0.5)
    with (
        socket.socket() as closed,
        ScriptedModel(Drop()) as model,
        open_home(home, vlm_url=model.url, vlm_model="scripted") as exhibit,
        client_of(exhibit) as client,
    ):
        closed.bind(("127.0.0.1", 0))  # and never listens
        away = ServerEngine.at(f"http://127.0.0.1:{closed.getsockname()[1]}", None)
        monkeypatch.setattr(exhibit.model, "_backoff", 0)
        with monkeypatch.context() as outage:
            for method in ("search", "upsert"):
                outage.setattr(exhibit.engine, method, getattr(away, method))
            files, form = {"file": sample_pdf.read_bytes()}, {"collection": "second"}
            path = (
                f"/v1/documents/{client.post('/v1/documents', files=files, data=form).json()['id']}"
            )
            refusal = client.post("/v1/search", json=SEARCH)
            assert (refusal.status_code, "Qdrant server" in refusal.text) == (503, True)
            assert client.get("/readyz").status_code == 503
            assert "Qdrant server" in held_up_by(client)[0]
        assert ended(client, path)["status"] == "ready"

        until(lambda: "model" in held_up_by(client)[0])
        assert client.post("/v1/search", json=SEARCH).json()["hits"]
        assert client.get("/readyz").status_code == 200
        model.play("NO_DATA")
        until(lambda: is_settled(exhibit))
        assert exhibit.store.metrics.jobs()["describe", "ready"] == 1


def test_commands_name_a_server_that_is_suspended(home, tmp_path):
    (pdf := tmp_path / "late.pdf").write_bytes(prose_pdf("Depot Kelmscot keeps 120 rotors."))
    with served(home) as client, open_home(home) as exhibit:
        client.get("/readyz").raise_for_status()
        until(jobs_lock(exhibit.settings).is_held)
        time.sleep(2)  # for its first chores, which write
        suspend(client.process)
        try:
            for lock in home.glob("*.lock"):
                os.utime(lock, (0, 0))  # as after a long silence
            for command in (["search", "water"], ["add", pdf]):
                said = run_exhibit(home, *command, exits=1).stderr
                assert f"process {client.process.pid} holds" in said
            assert client_of(exhibit).get("/readyz").status_code == 503
        finally:
            client.process.send_signal(signal.SIGCONT)
        until(lambda: not exhibit.store.jobs.depth())
        assert [each.status for each in exhibit.store.documents.find(Scope())] == ["ready"] * 2
