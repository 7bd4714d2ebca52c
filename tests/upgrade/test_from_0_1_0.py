"""What release 0.1.0 really made and was killed in the middle of, as `record.py` recorded it."""

import json
import subprocess
import sys
import tarfile
from pathlib import Path

import psycopg
import pytest
from typer.main import get_command

from app.cli import build
from app.operations import backup
from app.operations.check import check
from tests.app.access.serving import client_of
from tests.holdings import is_settled
from tests.running import open_home, until
from tests.servers import Postgres, shared
from tests.upgrade.record import commands, routes

# Each child dies after one statement more than the last did, until one gets through.
KILLED_MIGRATIONS = """
import itertools, os, signal, sys
import alembic.command
from sqlalchemy import event
from store.sql.database import Database
from store.sql.schema import migrate, stored_revision

for fatal in itertools.count():
    if os.fork() == 0:
        database, statements = Database(sys.argv[1]), itertools.count()
        print(stored_revision(database), flush=True)

        @event.listens_for(database.engine, "after_cursor_execute")
        def die(*_):
            if next(statements) == fatal:
                os.kill(os.getpid(), signal.SIGKILL)

        migrate(database)
        os._exit(0)
    if (status := os.wait()[1]) != signal.SIGKILL:
        sys.exit(bool(status))
"""


@pytest.fixture
def made(tmp_path):
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="tar")
    return tmp_path


def still_says(found, said):
    """A later release may add fields."""
    if isinstance(said, dict):
        return all(still_says(found[name], value) for name, value in said.items())
    if isinstance(said, list):
        return len(found) == len(said) and all(map(still_says, found, said))
    return found == said


def assert_whole(exhibit, client, said):
    assert client.get("/v1/documents").status_code == 401
    client.headers["authorization"] = f"Bearer {said['key']}"
    for path, reply in said["replies"].items():
        assert still_says(client.get(path).json(), reply), path
    [answer] = (reply for path, reply in said["replies"].items() if "/answers/" in path)
    [citation] = answer["citations"]
    for link in (answer["url"], citation["url"], citation["image_url"]):
        assert client.get(link).status_code == 200
    [north] = client.get("/v1/documents", params={"collection": "north"}).json()["items"]
    assert north["metadata"]["company"] == "Aldmoor Water"
    again = client.post("/v1/ask", json={"question": answer["question"]}).json()
    assert again["citations"][0]["document_id"] == north["id"]
    hit = client.post("/v1/search", json={"query": "Medlarside"}).json()["hits"][0]
    assert client.get(f"/v1/elements/{hit['element_id']}").json()["description"] == "Medlarside"

    client.post("/v1/versions/1/activate").raise_for_status()
    until(lambda: is_settled(exhibit))
    assert exhibit.store.versions.active().id == 1
    assert client.post("/v1/search", json={"query": "river"}).json()["hits"]
    assert check(exhibit).faults == []


@pytest.mark.parametrize("back_end", ["sqlite", "postgres"])
def test_it_opens_whole_after_a_kill_at_each_statement_of_the_migration(request, made, back_end):
    folder, settings = made / back_end, {}
    if back_end == "postgres":
        settings = shared(request, Postgres).settings()
        with psycopg.connect(settings["database_url"]) as connection:
            connection.execute((folder / "dump.sql").read_text())
    url = settings.get("database_url", f"sqlite:///{folder}/home/exhibit.db")
    found = subprocess.check_output([sys.executable, "-c", KILLED_MIGRATIONS, url], text=True)
    assert set(found.split()) == {"0003"} and len(found.split()) > 15

    said = json.loads((folder / "said.json").read_text())
    with open_home(folder / "home", **settings) as exhibit, client_of(exhibit) as client:
        store = exhibit.store
        until(lambda: is_settled(exhibit))
        assert [store.jobs.get(each).status for each in said["jobs"]] == ["ready"] * 5
        assert store.versions.active().config.prompts["table_summary"] == "Table. {{ markdown }}"
        filled = [store.questionnaires.tally(each.id).filled for each in store.questionnaires.all()]
        assert filled == [6, 6, 6, 4]
        assert_whole(exhibit, client, said)


def test_its_backup_restores(made):
    with open_home(made / "restored") as exhibit:
        assert backup.restore(exhibit, made / "sqlite" / "backup").documents == 2
        with client_of(exhibit) as client:
            assert_whole(exhibit, client, json.loads((made / "sqlite" / "said.json").read_text()))


def test_its_routes_commands_and_options_are_all_still_there(made):
    with open_home(made / "new") as exhibit:
        paths = client_of(exhibit).get("/openapi.json").json()["paths"]
    now = {*routes(paths), *commands(get_command(build()))}
    assert set((made / "interface.txt").read_text().splitlines()) - now == set()
