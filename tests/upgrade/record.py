"""Has a release make a data folder, a PostgreSQL database and a backup, for the upgrade tests.

Run it in a checkout of that release, so that it is that release which is imported:

    PYTHONPATH=. python PATH/TO/record.py PATH/TO/0.1.0.tar.xz
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
from typer.main import get_command

from app.cli import build
from benchmarks.serving import small_pdf
from tests.running import ended, prose_pdf, run_exhibit, served, until, upload
from tests.servers import Postgres

SENTENCE = "In 2023 total water withdrawal was 412 megalitres, most of it from the river."
QUESTIONS = "question\nWhat was total water withdrawal in 2023?\nHow much did Fallow use?\n"


def finished_work(client):
    """The paths whose replies must outlast an upgrade."""
    first = upload(client, prose_pdf(SENTENCE), "river.pdf", collection="north")["id"]
    second = upload(client, small_pdf(random.Random(1), "table"), "sites.pdf")["id"]
    client.patch(f"/v1/documents/{first}", json={"metadata": {"company": "Aldmoor Water"}})
    client.put("/v1/prompts/text_passage", json={"text": "Passage. {{ text }}"})
    ended(client, f"/v1/jobs/{client.post('/v1/reindex', json={}).json()['job_id']}")
    answer = client.post("/v1/ask", json={"question": QUESTIONS.splitlines()[1]}).json()
    assert answer["status"] == "answered"
    [table] = client.post("/v1/search", json={"query": "water", "kinds": ["table"]}).json()["hits"]
    client.put(f"/v1/elements/{table['element_id']}/correction", json={"description": "Medlarside"})
    grid = client.post("/v1/questionnaires", files={"file": ("q.csv", QUESTIONS)}).json()
    ended(client, f"/v1/jobs/{grid['run']['job_id']}")
    cells = f"/v1/questionnaires/{grid['id']}/cells"
    client.put(f"{cells}/{first}/1", json={"review": "accepted"}).raise_for_status()
    client.put(f"{cells}/{second}/2", json={"review": "corrected", "value": 7}).raise_for_status()
    return [cells, f"/v1/answers/{answer['id']}", "/v1/prompts/text_passage", "/v1/keys"]


def unfinished_work(client):
    """Four jobs that are under way, and a fifth that waits, when the server is killed."""
    for child in psutil.Process(client.process.pid).children():
        if child.nice() > psutil.Process().nice():  # it reads pages
            child.suspend()
    files = {"file": ("late.pdf", small_pdf(random.Random(2)))}
    client.post("/v1/documents", files=files).raise_for_status()
    client.put("/v1/prompts/table_summary", json={"text": "Table. {{ markdown }}"})
    client.post("/v1/reindex", json={}).raise_for_status()
    for _ in range(3):
        client.post("/v1/questionnaires", files={"file": ("later.csv", QUESTIONS)})

    def jobs():
        return client.get("/v1/jobs").json()["items"]

    until(lambda: [job["status"] for job in jobs()] == ["processing"] * 4 + ["queued"])
    return [job["id"] for job in jobs()]


def record(folder, **settings):
    home = folder / "home"
    key = run_exhibit(home, "keys", "create", "Ada", "--role", "admin", **settings).stdout.strip()
    with served(home, **settings) as client:
        client.headers["authorization"] = f"Bearer {key}"
        replies = {path: client.get(path).json() for path in finished_work(client)}
        run_exhibit(home, "backup", folder / "backup", **settings)
        pending = unfinished_work(client)
        paths = client.get("/openapi.json").json()["paths"]
        server = psutil.Process(client.process.pid)
        for process in [server, *server.children()]:
            process.kill()
    (folder / "said.json").write_text(json.dumps({"key": key, "replies": replies, "jobs": pending}))
    return paths


def routes(paths):
    return [
        f"{method} {path} {parameter['name']}".strip()
        for path, operations in paths.items()
        for method, operation in operations.items()
        for parameter in [{"name": ""}, *operation.get("parameters", [])]
    ]


def commands(command, name="exhibit"):
    options = [o for p in command.params for o in p.opts + p.secondary_opts if o.startswith("-")]
    below = getattr(command, "commands", {}).items()
    own = [name, *(f"{name} {option}" for option in options)]
    return own + [line for word, each in below for line in commands(each, f"{name} {word}")]


def main(archive):
    with tempfile.TemporaryDirectory() as name, Postgres() as server:
        folder, settings = Path(name), server.settings()
        interface = routes(record(folder / "sqlite")) + commands(get_command(build()))
        (folder / "interface.txt").write_text("\n".join(interface))
        record(folder / "postgres", **settings)
        shutil.rmtree(folder / "postgres" / "backup")
        dump = ["pg_dump", "--inserts", "--no-owner", settings["database_url"]]
        lines = subprocess.check_output(dump, text=True).splitlines(keepends=True)
        statements = "".join(line for line in lines if not line.startswith("\\"))
        (folder / "postgres" / "dump.sql").write_text(statements)
        options = ["--sparse", "--hole-detection=raw", "--owner=0", "--group=0", "--numeric-owner"]
        subprocess.run(["tar", *options, "-cJf", archive, "-C", folder, "."], check=True)


if __name__ == "__main__":
    main(sys.argv[1])
