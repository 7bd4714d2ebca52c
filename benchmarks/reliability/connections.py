"""Under strace, ingest, search and ask reach nothing but the servers that they were given.

python -m benchmarks connections

Any other address fails it, on loopback too: a resolver or a proxy there would pass a call on.
Proxy variables are set throughout, and name a server of this script's own.
The embedder must be in the cache, as it is after any first run.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import httpx
import psutil

from app.sample.questions import QUESTIONS
from app.sample.report import NAME, write_sample
from tests.app.bulk.site import Site
from tests.running import COMMAND, environment, upload
from tests.scripted_model import ScriptedModel
from tests.servers import Seaweed

STRACE = ["strace", "-f", "-qq", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg"]
ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\)[^}"]*"([^"]+)"')
QUESTION = QUESTIONS[0].question


def traced(home: Path, *arguments: str, **settings: str) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [*STRACE, "-o", str(home.parent / "trace"), *COMMAND, *arguments],
        env=environment(home, log_level="warning", **settings),
        stdout=subprocess.PIPE,
        text=True,
    )


def destinations(home: Path, process: subprocess.Popen[str]) -> Counter[str]:
    output, _ = process.communicate(timeout=900)
    assert process.returncode == 0, output
    trace = (home.parent / "trace").read_text(errors="replace")
    return Counter(f"{host}:{port}" for port, host in ADDRESS.findall(trace))


def through_server(home: Path, sample: Path) -> Counter[str]:
    process = traced(home, "serve", "--port", "0")
    try:
        assert process.stdout
        url = process.stdout.readline().split()[-1]
        with httpx.Client(base_url=url, timeout=300, trust_env=False) as client:
            assert upload(client, sample.read_bytes())["status"] == "ready"
            assert client.post("/v1/search", json={"query": QUESTION}).json()["hits"]
            assert client.post("/v1/ask", json={"question": QUESTION}).json()["citations"]
    finally:
        for server in psutil.Process(process.pid).children():
            server.terminate()
    return destinations(home, process)


def main() -> int:
    with (
        tempfile.TemporaryDirectory() as folder,
        ScriptedModel("I cannot tell.") as model,
        Site({}) as proxy,
        Seaweed() as bucket,
    ):
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            os.environ[name] = os.environ[name.upper()] = "" if name == "no_proxy" else proxy.url
        write_sample(sample := Path(folder, NAME))
        home, settings = Path(folder, "home"), {"vlm_url": model.url, "vlm_model": "scripted"}
        seen = {
            "add": destinations(home, traced(home, "add", str(sample))),
            "search": destinations(home, traced(home, "search", QUESTION)),
            "ask": destinations(home, traced(home, "ask", QUESTION)),
            "serve: upload, search, ask": through_server(Path(folder, "served"), sample),
        }
        with_model = destinations(home, traced(home, "ask", QUESTION, **settings))
        in_bucket = Path(folder, "s3")
        with_bucket = destinations(
            in_bucket, traced(in_bucket, "add", str(sample), **bucket.settings())
        )
    expected = {
        f"ask, with a model at {model.url}": (with_model, model.url),
        f"add, with S3 at {bucket.endpoint}": (with_bucket, bucket.endpoint),
    }
    for name, found in (seen | {name: found for name, (found, _) in expected.items()}).items():
        print(f"{name}: {dict(found) or 'no connection'}")
    # These calls also show that the trace does see connections.
    only_those = all(set(found) == {url.split("/")[2]} for found, url in expected.values())
    return 0 if only_those and not any(seen.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
