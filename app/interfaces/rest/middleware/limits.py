"""How much a request may bring, and how many may be under way. Past a limit it is refused."""

import asyncio

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.exhibit import Exhibit
from app.interfaces.rest.middleware import valid_text
from app.interfaces.rest.middleware.roles import SAFE_METHODS, role_needed
from app.operations.settings import ServerSettings
from app.use_cases.job_queue import queue_depth
from ingest.limits import MAX_BYTES, MAX_MARKUP_BYTES
from store.errors import Busy

MAX_URL_BYTES = 16 * 2**10
MAX_UNSIGNED_BYTES = 64 * 2**10
MAX_BODY_BYTES = 4 * 2**20
MAX_FORM_BYTES = 32 * 2**20
MAX_UPLOAD_BYTES = MAX_BYTES + MAX_MARKUP_BYTES  # a file, with its DoclingDocument
STALLED_SECONDS = 60
# An upload holds a thread while its file is opened. The others wait, and leave threads to search.
UPLOADS_AT_ONCE = 16
ENDING = ("/cancel", "/stop")  # a full queue must not refuse what would shorten it


class Limits:
    def __init__(self, app: ASGIApp, exhibit: Exhibit, settings: ServerSettings) -> None:
        self._app = app
        self._exhibit = exhibit
        self._settings = settings
        self._under_way = 0
        self._upload_turns = asyncio.Semaphore(UPLOADS_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        _check_url(scope)
        role = role_needed(scope["method"], scope["path"])
        if role is None:  # so that probes get through, and strangers take no user's place
            return await self._pass(scope, receive, send, signed=False)
        if self._under_way >= (most := self._settings.max_requests):
            raise Busy(f"{most:,} requests are under way, which is the limit.", "Try again soon.")
        self._under_way += 1
        try:
            if (scope["method"], role) == ("POST", "write") and not scope["path"].endswith(ENDING):
                await self._check_queue()
            return await self._pass(scope, receive, send, signed=True)
        finally:
            self._under_way -= 1

    async def _check_queue(self) -> None:
        depth = await asyncio.to_thread(queue_depth, self._exhibit)
        if depth >= (most := self._settings.max_queued_jobs):
            raise Busy(f"{most:,} jobs are waiting, which is the limit.", "Try again later.")

    async def _pass(self, scope: Scope, receive: Receive, send: Send, signed: bool) -> None:
        headers = Headers(scope=scope)
        content_type = headers.get("content-type", "").lower()
        if not valid_text.is_multipart(content_type):
            most = MAX_BODY_BYTES if signed else MAX_UNSIGNED_BYTES
            body = _Body(receive, headers, most)
            await body.check_text(is_form="x-www-form-urlencoded" in content_type)
            await self._app(scope, body.receive, send)
        elif scope["path"] == "/v1/documents" and scope["method"] not in SAFE_METHODS:
            body = _Body(receive, headers, MAX_UPLOAD_BYTES)
            async with self._upload_turns:
                await self._app(scope, body.receive, send)
        else:
            most = MAX_FORM_BYTES if signed else MAX_UNSIGNED_BYTES
            await self._app(scope, _Body(receive, headers, most).receive, send)


class _Body:
    """It raises `HTTPException`, the one kind that FastAPI lets through while it reads."""

    def __init__(self, receive: Receive, headers: Headers, most: int) -> None:
        self._receive = receive
        self._most = most
        self._size = 0
        self._ended = False
        self._held: Message | None = None
        self._check_size(int(headers.get("content-length", 0)))

    async def receive(self) -> Message:
        if self._held:
            held, self._held = self._held, None
            return held
        try:  # after the body, a route may wait for as long as it likes to hear of a hang-up
            async with asyncio.timeout(None if self._ended else STALLED_SECONDS):
                message = await self._receive()
        except TimeoutError:
            raise HTTPException(408, f"The body stalled for {STALLED_SECONDS} seconds.") from None
        self._ended = not message.get("more_body")
        self._size += len(message.get("body", b""))
        self._check_size(self._size)
        return message

    async def check_text(self, is_form: bool) -> None:
        """Reads it all, and holds it for the route."""
        messages = [await self.receive()]
        while not self._ended:
            messages.append(await self.receive())
        body = b"".join(message.get("body", b"") for message in messages)
        self._held = {**messages[-1], "body": body}
        if is_form:
            valid_text.check_url_encoded(body, "form")
        else:
            valid_text.check_json(body)

    def _check_size(self, size: int) -> None:
        if size > self._most:
            raise HTTPException(
                413, f"This request's body is limited to {self._most:,} bytes. Send less at once."
            )


def _check_url(scope: Scope) -> None:
    url = scope["raw_path"] + b"?" + scope["query_string"]
    if len(url) > MAX_URL_BYTES:
        raise HTTPException(414, f"A URL is limited to {MAX_URL_BYTES:,} bytes.")
    valid_text.check_url_encoded(url, "URL")
