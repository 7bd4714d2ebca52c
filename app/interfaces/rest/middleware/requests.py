"""What every request gets: an id, safe headers, a problem if it fails, a log line and a timing."""

import logging
import re
import secrets
import time
from asyncio import CancelledError
from http import HTTPMethod

from prometheus_client import Histogram
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.interfaces.rest.problems import Problem
from app.operations.logs import request_id
from store.errors import Unavailable

log = logging.getLogger(__name__)

GIVEN_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
PROBES = ("/healthz", "/readyz", "/metrics")
SAFE_HEADERS = {
    "cache-control": "no-store",  # a deleted or forbidden document must not live on in a cache
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-frame-options": "SAMEORIGIN",
}


class RequestLogging:
    def __init__(self, app: ASGIApp, timings: Histogram) -> None:
        self._app = app
        self._timings = timings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        given = Headers(scope=scope).get("x-request-id", "")
        request_id.set(given if GIVEN_ID.fullmatch(given) else secrets.token_hex(8))
        start, status = time.perf_counter(), 0

        async def marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers["x-request-id"] = request_id.get()
                for name, value in SAFE_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            return await self._app(scope, receive, marked)
        except (Exception, CancelledError) as error:  # uvicorn cancels what outlasts its stop
            if status:  # too late for a problem: uvicorn logs it and hangs up
                raise
            stopped = Unavailable("Exhibit is stopping.", "Try again.")
            cause = error if isinstance(error, Exception) else stopped
            return await Problem.reply(cause)(scope, receive, marked)
        finally:
            self._record(scope, status, time.perf_counter() - start)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # Labels come from a fixed stock, or a caller could fill the memory with them.
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        route = getattr(scope.get("route"), "path", "other")
        self._timings.labels(method, route, status).observe(seconds)
        level = logging.DEBUG if route in PROBES and status == 200 else logging.INFO
        if log.isEnabledFor(level):
            fields = {
                "method": method,
                "path": scope["path"][:200],  # never the query, which may hold a question
                "status": status,
                "ms": round(seconds * 1000, 1),
                "key": getattr(scope.get("state", {}).get("caller"), "key_id", ""),
                "client": (scope.get("client") or [""])[0],
            }
            log.log(level, "request", extra={"fields": fields})
