"""The HTTP server."""

import errno
import logging
import signal
import socket
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from typing import Any

import uvicorn
from fastapi import Depends, FastAPI
from starlette.middleware import Middleware

from app.exhibit import Exhibit
from app.interfaces.discovery import members
from app.interfaces.rest import problems, routes
from app.interfaces.rest.middleware.authentication import Authentication
from app.interfaces.rest.middleware.limits import Limits
from app.interfaces.rest.middleware.origins import is_loopback
from app.interfaces.rest.middleware.requests import RequestLogging
from app.interfaces.rest.middleware.roles import role_needed
from app.interfaces.rest.middleware.valid_text import check_form_fields
from app.jobs.runner import Runner
from app.operations.logs import start_logging
from app.operations.memory import return_freed_memory
from app.operations.metrics import Registry
from app.operations.readiness import check_ready
from app.operations.settings import ServerSettings
from app.settings import load_settings
from store.errors import Unavailable

log = logging.getLogger(__name__)

STOP_SECONDS = 10
# Longer than clients and proxies keep an idle connection, or they would reuse one as it closes.
KEEP_ALIVE_SECONDS = 75


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """With the role that the gate asks for at each operation."""
        schema = super().openapi()
        schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        for path, operations in schema["paths"].items():
            for method, operation in operations.items():
                if role := role_needed(method.upper(), path):
                    operation["security"] = [{"key": [role]}]
        return schema


def create_app(
    exhibit: Exhibit, settings: ServerSettings | None = None, on_loopback: bool = True
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        threading.Thread(target=_warm_up, args=[exhibit], daemon=True).start()
        with Runner(exhibit, rereads=True):
            yield

    settings = settings or load_settings(ServerSettings)
    metrics = Registry(exhibit)
    app = _Api(
        title="Exhibit",
        summary="Cited answers from the tables, charts, drawings and scans in your documents.",
        version=version("exhibit-rag"),
        lifespan=lifespan,
        middleware=[
            Middleware(RequestLogging, metrics.requests),
            Middleware(Authentication, exhibit, on_loopback, settings.public_origin),
            Middleware(Limits, exhibit, settings),
        ],
        dependencies=[Depends(check_form_fields)],
        responses=problems.DOCUMENTED,
        docs_url=None,  # the stock pages load scripts from other hosts
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.exhibit, app.state.metrics = exhibit, metrics
    problems.install(app)
    for router in members(routes, "router"):
        app.include_router(router)
    return app


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        taken = error.errno == errno.EADDRINUSE
        mend = "Choose another with --port." if taken else "Check --host and --port."
        raise Unavailable(f"Cannot listen on {host}:{port}: {error.strerror}.", mend) from error
    # Connections inherit it. Without it each small reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(exhibit: Exhibit, listener: socket.socket) -> None:
    """Until SIGTERM or SIGINT. Requests under way may finish; jobs resume at the next start."""
    settings = load_settings(ServerSettings)
    return_freed_memory()
    start_logging(exhibit.settings, settings)
    host, port = listener.getsockname()[:2]
    config = uvicorn.Config(
        create_app(exhibit, settings, is_loopback(host)),
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=STOP_SECONDS,
    )
    server = uvicorn.Server(config)
    # uvicorn raises the signal again when it has stopped, which would skip closing the index.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    log.info("serving", extra={"fields": {"host": host, "port": port}})
    server.run([listener])
    log.info("stopped")


def _warm_up(exhibit: Exhibit) -> None:
    """So that the first question does not wait for the embedder and the index to load."""
    with suppress(Unavailable):
        check_ready(exhibit)
