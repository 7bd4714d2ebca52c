"""Exhibit as tests run it: in this process, as a command, or as a real server."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import pymupdf

from app.exhibit import Exhibit
from app.settings import Settings

COMMAND = [sys.executable, "-m", "app.cli"]


def environment(home, **settings):
    settings = {"workers": 1, **settings}
    named = {f"EXHIBIT_{name.upper()}": str(value) for name, value in settings.items()}
    return {**os.environ, "EXHIBIT_HOME": str(home), **named}


def open_home(home, **settings):
    return Exhibit(Settings(home=home, **{"workers": 1, **settings}))


def copy_home(home, target):
    """The index's files are mostly holes, which shutil would fill: 229 MB a copy instead of 3."""
    subprocess.run(["cp", "-pR", home, target], check=True)
    return target


def run_exhibit(home, *arguments, exits=0, input=None, **settings):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=environment(home, **settings),
        input=input or "",
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == exits, done.stdout + done.stderr
    return done


@contextmanager
def served(home, *arguments, **settings):
    """A client of a real `exhibit serve`. Its `process` is the server's."""
    process = subprocess.Popen(
        [*COMMAND, "serve", "--port", "0", *arguments],
        env=environment(home, **{"log_level": "warning", **settings}),
        stdout=subprocess.PIPE,
        text=True,
    )
    try:
        url = process.stdout.readline().split()[-1]
        with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
            client.process = process
            client.get("/healthz").raise_for_status()
            yield client
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()
            process.stdout.close()


def until(condition, seconds=180):
    """Gives the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return value


def ended(client, path):
    """The document or job at this path, once it is neither queued nor processing."""

    def state():
        body = client.get(path).raise_for_status().json()
        return body["status"] not in ("queued", "processing") and body

    return until(state)


def upload(client, content, name="report.pdf", **form):
    """The document, once it has been read."""
    reply = client.post("/v1/documents", files={"file": (name, content)}, data=form)
    return ended(client, f"/v1/documents/{reply.raise_for_status().json()['id']}")


def prose_pdf(*pages):
    """The bytes of a PDF with one paragraph on each page."""
    with pymupdf.open() as document:
        for text in pages:
            document.new_page().insert_textbox((72, 120, 520, 700), text, fontsize=11)
        return document.tobytes(no_new_id=True)


def suspend(process):
    """Returns once all its threads have stopped, which the signal alone does not wait for."""
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)
