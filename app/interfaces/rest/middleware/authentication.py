"""The one check in front of every route, file and tool. It runs before any body is read."""

from urllib.parse import quote, urlencode

from starlette.datastructures import Headers
from starlette.requests import cookie_parser
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from app.exhibit import Exhibit
from app.interfaces.rest.middleware import origins
from app.interfaces.rest.middleware.roles import role_needed
from app.use_cases.keys import LOCAL_USER, Caller, KeyCache, Unsigned

COOKIE = "exhibit_session"


class Authentication:
    def __init__(
        self, app: ASGIApp, exhibit: Exhibit, on_loopback: bool, public_origin: str
    ) -> None:
        self._app = app
        self._on_loopback = on_loopback
        self._public_origin = public_origin
        self._keys = KeyCache(exhibit, exposed=not on_loopback or bool(public_origin))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        method, headers = scope["method"], Headers(scope=scope)
        if self._on_loopback:
            origins.check_host(headers, self._public_origin)
        origins.check_origin(method, headers, self._public_origin)
        if role := role_needed(method, scope["path"]):
            caller = await self._identify(method, headers)
            if caller is None:
                return await _turn_away(scope, headers)(scope, receive, send)
            scope.setdefault("state", {})["caller"] = caller
            caller.require(role)
        return await self._app(scope, receive, send)

    async def _identify(self, method: str, headers: Headers) -> Caller | None:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        by_cookie = scheme.lower() != "bearer"
        if by_cookie:
            secret = cookie_parser(headers.get("cookie", "")).get(COOKIE, "")
        caller = await self._keys.holder(secret.strip())
        if caller is LOCAL_USER:
            origins.check_not_proxied(headers)
        elif caller and by_cookie:
            origins.check_cookie_use(method, headers)
        return caller


def _turn_away(scope: Scope, headers: Headers) -> RedirectResponse:
    """A browser signs in and comes back. A program gets a 401."""
    if scope["method"] != "GET" or "text/html" not in headers.get("accept", ""):
        raise Unsigned(
            "This needs a key that is in force.",
            "Send `Authorization: Bearer KEY`. `exhibit keys create` makes one.",
        )
    here = f"{quote(scope['path'])}?{scope['query_string'].decode('latin-1')}".removesuffix("?")
    return RedirectResponse(f"/sign-in?{urlencode({'next': here})}", 303)
