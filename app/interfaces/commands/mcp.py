"""`exhibit mcp`."""

import typer

from app.interfaces.commands.common import base_url, open_exhibit

commands = typer.Typer()


@commands.command()
def mcp() -> None:
    """Serve read-only tools to an MCP client, over standard input and output."""
    from app.interfaces.mcp_tools import build_server

    with open_exhibit() as exhibit:
        build_server(exhibit, None, base_url(exhibit)).run("stdio")
