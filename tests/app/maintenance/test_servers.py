"""A whole installation on real PostgreSQL and S3."""

from contextlib import ExitStack, closing
from types import SimpleNamespace

import psutil
import pytest
from sqlalchemy import select

from app.jobs.membership import membership_of
from app.operations.backup import back_up, move, restore
from app.operations.check import check
from app.operations.cleanup import Cleanup
from app.use_cases.deleting import delete_document
from store.documents import Scope
from store.errors import Conflict, Unavailable
from store.sql import database, postgres
from tests.app.access.serving import client_of
from tests.holdings import all_rows, differences, do_an_analysts_work, holdings, is_settled, replies
from tests.running import copy_home, ended, open_home, prose_pdf, run_exhibit, until
from tests.servers import Postgres, Seaweed, Worker, on_servers, shared
from tests.store.test_contract import accepted


@pytest.fixture(scope="module")
def moved(request, tmp_path_factory, sample_home):
    """The sample, moved there from an embedded installation. Its client runs no jobs."""
    folder, settings = tmp_path_factory.mktemp("servers"), on_servers(request)
    embedded = copy_home(sample_home, folder / "embedded")
    run_exhibit(folder / "home", "move", embedded, workers=1, **settings)
    with open_home(folder / "home", **settings) as exhibit:
        yield SimpleNamespace(
            exhibit=exhibit, client=client_of(exhibit), embedded=embedded, settings=settings
        )


def test_it_answers_as_the_embedded_one_did_and_can_be_backed_up(moved, tmp_path):
    with open_home(moved.embedded) as embedded:
        assert differences(holdings(moved.exhibit), holdings(embedded)) == []
        assert replies(moved.client) == replies(client_of(embedded))
    assert not (moved.exhibit.settings.home / "blobs").exists()
    assert check(moved.exhibit).faults == []
    back_up(moved.exhibit, tmp_path)
    names = [{file.name for file in each.glob("blobs/*/*")} for each in (tmp_path, moved.embedded)]
    assert names[0] == names[1]


def test_facts_repairs_and_reviews_are_moved_backed_up_restored_and_deleted(request, home):
    settings = shared(request, Postgres).settings()
    with (
        open_home(home) as embedded,
        open_home(home.with_name("server"), **settings) as server,
        open_home(home.with_name("restored")) as restored,
    ):
        do_an_analysts_work(embedded)
        rows = all_rows(embedded)
        assert all(rows[name] for name in ("fact", "repair", "questionnaire_cell", "answer"))
        move(server, home)
        back_up(server, home.with_name("backup"))
        restore(restored, home.with_name("backup"))
        for exhibit in (server, restored):
            assert (all_rows(exhibit), check(exhibit).faults) == (rows, [])
            do_an_analysts_work(exhibit)  # new ids follow those that were copied
            [key] = exhibit.store.documents.ids(Scope())
            assert delete_document(exhibit, key, confirm=True).repairs == 2
            left = {name for name, held in all_rows(exhibit).items() if held}
            assert left == {"questionnaire", "questionnaire_collection", "version"}


def test_a_frozen_database_and_a_lock_that_is_kept_give_errors(request, monkeypatch):
    monkeypatch.setattr(postgres, "PING_SECONDS", 1)
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 1)
    monkeypatch.setitem(database.POSTGRES_PATIENCE, "connect_timeout", 2)
    server = shared(request, Postgres)
    with closing(database.Database(server.settings()["database_url"])) as ours:
        with ours.writing() as holder:
            ours.lock(holder, "name")
            with pytest.raises(Unavailable, match="lock timeout"), ours.writing() as waiter:
                ours.lock(waiter, "name")
        parent = psutil.Process(server.process.pid)
        with ExitStack() as stack:
            for process in [parent, *parent.children()]:
                process.suspend()
                stack.callback(process.resume)
            with pytest.raises(Unavailable, match="database cannot be used"):
                ours.rows(select(1))
        assert ours.rows(select(1)) == [(1,)]


def test_a_job_outlasts_its_worker_the_database_and_the_bucket(request, moved):
    client, exhibit = moved.client, moved.exhibit
    sql, bucket = shared(request, Postgres), shared(request, Seaweed)
    pdf = prose_pdf(*(f"Depot {n} keeps {100 + n} spare rotors." for n in range(4)))
    with ExitStack() as stack:
        workers = [stack.enter_context(Worker(exhibit.settings.home, moved.settings)) for _ in "ab"]
        key = client.post("/v1/documents", files={"file": ("depots.pdf", pdf)}).json()["id"]
        until(lambda: exhibit.store.pages.count(key))
        [victim] = [each for each in workers if each.logged("job started", subject=key)]
        victim.process.kill()
        [heir] = set(workers) - {victim}

        with bucket.away():
            refusal = client.get(f"/v1/documents/{key}/pages/1/image")
            assert (refusal.status_code, "S3 server" in refusal.text) == (503, True)
            assert client.get("/readyz").json()["detail"].startswith("The file store is not ready")
            until(lambda: "S3 server" in (exhibit.store.jobs.latest("ingest", key).error or ""))
        assert heir.logged("job started", subject=key)
        with sql.away():
            refusal = client.get(f"/v1/documents/{key}")
            assert (refusal.status_code, "database" in refusal.text) == (503, True)
            assert sql.password not in refusal.text
            assert [client.get(each).status_code for each in ("/healthz", "/readyz")] == [200, 503]
        assert ended(client, f"/v1/documents/{key}")["outcomes"] == {"text": 4}
        until(lambda: is_settled(exhibit))
    assert heir.process.returncode == 0
    [hit] = client.post("/v1/search", json={"query": "depot 3", "limit": 1}).json()["hits"]
    assert hit["locations"][0]["page"] == 4
    assert check(exhibit).faults == []


def test_a_deletion_reaches_the_bucket_and_other_machines_caches(request, tmp_path):
    settings = on_servers(request)
    with (
        open_home(tmp_path / "a", **settings) as here,
        open_home(tmp_path / "b", **settings) as far,
    ):
        accepted(here.store, "a")
        cached = far.store.blobs.path(here.store.documents.source("a").pdf)
        client_of(here).delete("/v1/documents/a").raise_for_status()
        assert list(far.store.blobs.digests()) == [] and cached.exists()
        Cleanup(far).run()
        assert not cached.exists()


def test_a_worker_with_its_index_elsewhere_takes_no_jobs(request, tmp_path):
    settings = shared(request, Postgres).settings()
    with ExitStack() as stack:
        first, second = (stack.enter_context(open_home(tmp_path / n, **settings)) for n in "ab")
        stack.callback((membership := membership_of(first)).leave)
        until(membership.join)
        stack.callback((stranger := membership_of(second)).leave)
        with pytest.raises(Conflict, match="elsewhere"):
            until(stranger.join)
