"""MCP over streamable HTTP."""

from fastapi import APIRouter, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from app.interfaces.rest.routes.common import App, Sees
from app.interfaces.rest.routes.exports import LinkBase

router = APIRouter(include_in_schema=False)


class Delegated(Response):
    """Another ASGI app reads the request's body and replies."""

    def __init__(self, app: ASGIApp) -> None:
        super().__init__()
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)


@router.post("/mcp")
def mcp(exhibit: App, visible: Sees, base: LinkBase) -> Response:
    """Each request gets a server of its own, so no session can outlive its key or see another's."""
    from mcp.server.transport_security import TransportSecuritySettings

    from app.interfaces.mcp_tools import build_server

    server = build_server(exhibit, visible, base)
    # The gate has checked Host and Origin already, and knows the public address.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    server.streamable_http_app(
        stateless_http=True, json_response=True, transport_security=unchecked
    )

    async def reply(scope: Scope, receive: Receive, send: Send) -> None:
        async with server.session_manager.run():
            await server.session_manager.handle_request(scope, receive, send)

    return Delegated(reply)
