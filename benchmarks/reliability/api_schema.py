"""schemathesis against a server: no 5xx, no reply outside the schema, no route without a key.

python -m benchmarks api_schema [--examples 10] [--servers]
"""

import argparse
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from app.sample.questions import QUESTIONS
from benchmarks.serving import sample_server
from tests.running import run_exhibit
from tests.servers import Postgres, Seaweed

# Not `positive_data_acceptance`: an empty question or a file that is no PDF fits the schema.
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance,ignored_auth"
)
REVOKING = "DELETE /v1/keys/{key_id}"


def real_ids(client: Any, document_id: str) -> dict[str, str | int]:
    def post(path: str, **options: Any) -> Any:
        return client.post(path, **options).raise_for_status().json()

    answer = post("/v1/ask", json={"question": QUESTIONS[0].question})
    hits = post("/v1/search", json={"query": "emissions", "kinds": ["table"]})["hits"]
    return {
        "document_id": document_id,
        "page": 2,
        "answer_id": answer["id"],
        "element_id": hits[0]["element_id"],
        "questionnaire_id": post("/v1/questionnaires", data={"starter": "true"})["id"],
        "question": 1,
        "job_id": post(f"/v1/documents/{document_id}/retry")["job_id"],
        "name": "table_summary",
        "version_id": 1,
    }


def fuzz(client: Any, folder: Path, ids: dict[str, str | int], *options: str) -> bool:
    config = folder / "schemathesis.toml"
    given = "".join(f'"path.{name}" = {json.dumps(value)}\n' for name, value in ids.items())
    config.write_text(f"[parameters]\n{given}")
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "--config-file", str(config), "run"),
        *(str(client.base_url.join("/openapi.json")), "--checks", CHECKS, "--seed", "1"),
        *("--header", f"Authorization: {client.headers['authorization']}"),
        *("--request-timeout", "120", "--suppress-health-check", "all", "--no-color", *options),
    ]
    environment = {**os.environ, "no_proxy": "127.0.0.1"}
    return subprocess.run(command, cwd=folder, env=environment).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", default="10", help="for each operation")
    parser.add_argument("--servers", action="store_true", help="on PostgreSQL and S3")
    options = parser.parse_args()
    examples, settings = ("--max-examples", options.examples), {}
    with ExitStack() as stack:
        for server in (Postgres, Seaweed) if options.servers else ():
            settings |= stack.enter_context(server()).settings()
        client, sample, home = stack.enter_context(sample_server(**settings))
        key = run_exhibit(home, "keys", "create", "fuzz", "--role", "admin", **settings).stdout
        client.headers["authorization"] = f"Bearer {key.strip()}"
        # First with ids that exist, so that it gets past the 404s; then with its own.
        ids, sparing = real_ids(client, sample["id"]), ("--exclude-method", "DELETE")
        phases = ("--phases", "examples,coverage,fuzzing")
        passed = fuzz(client, home.parent, ids, *examples, *phases, *sparing)
        passed &= fuzz(client, home.parent, {}, *examples, "--exclude-name", REVOKING)
        client.get("/v1/me").raise_for_status()  # or it has been testing the 401 alone
        passed &= fuzz(client, home.parent, {}, *examples, *phases, "--include-name", REVOKING)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
