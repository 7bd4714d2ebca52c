"""`exhibit serve` and `exhibit worker`."""

from __future__ import annotations

import os
import signal
import threading
from typing import TYPE_CHECKING, Annotated

import typer

from app.interfaces.commands.common import DEFAULT_PORT, Port, open_exhibit, say
from store.blobs import disk_reported
from store.errors import BadInput

if TYPE_CHECKING:
    import socket

    from app.exhibit import Exhibit
    from app.operations.settings import ServerSettings

commands = typer.Typer()

LOOPBACK = "127.0.0.1"
LINGER_SECONDS = 3


@commands.command()
def serve(
    port: Port = DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="Any but a loopback address needs keys.")] = LOOPBACK,
) -> None:
    """Serve the REST API and the web app."""
    from app.interfaces.rest import server

    with open_exhibit() as exhibit:
        _refuse_without_keys(exhibit, host)
        with server.listen(host, port) as listener:
            say(f"Exhibit is at {note_address(exhibit, listener)}")
            server.serve(exhibit, listener)
    _exit_soon()


@commands.command()
def worker() -> None:
    """Run jobs, without serving."""
    from app.jobs.runner import Runner
    from app.operations.logs import start_logging

    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    with open_exhibit() as exhibit:
        start_logging(exhibit.settings, _settings())
        with Runner(exhibit, rereads=True):
            stop.wait()
    _exit_soon()


def note_address(exhibit: Exhibit, listener: socket.socket) -> str:
    """The server's URL on this machine. Other commands print their links with it."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    with disk_reported():
        (exhibit.settings.home / "url").write_text(_settings().public_origin or url)
    return url


def _exit_soon() -> None:
    """All is closed, but Python would wait for a job's call to a model or database that hangs."""
    timer = threading.Timer(LINGER_SECONDS, os._exit, [0])
    timer.daemon = True
    timer.start()


def _settings() -> ServerSettings:
    from app.operations.settings import ServerSettings
    from app.settings import load_settings

    return load_settings(ServerSettings)


def _refuse_without_keys(exhibit: Exhibit, host: str) -> None:
    from app.interfaces.rest.middleware.origins import is_loopback
    from app.use_cases.keys import keys_in_use

    address = _settings().public_origin if is_loopback(host) else repr(host)
    if address and not keys_in_use(exhibit):
        raise BadInput(
            f"Other machines could reach {address}, and there are no keys.",
            "Run `exhibit keys create NAME --role admin` first.",
        )
