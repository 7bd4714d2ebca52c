"""The `exhibit` command."""

import os
import sys
from io import TextIOWrapper
from typing import cast

import typer

from app.interfaces import commands
from app.interfaces.commands.common import complain
from app.interfaces.discovery import members
from app.operations.collector import collect_seldom
from app.operations.telemetry import silence_libraries
from store.errors import ExhibitError


def build() -> typer.Typer:
    cli = typer.Typer(
        help="Cited answers from the tables, charts, drawings and scans in your documents.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for group in members(commands, "commands"):
        cli.add_typer(group)
    return cli


def main() -> None:
    silence_libraries()
    collect_seldom()
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")  # it may not be UTF-8
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        build()(prog_name="exhibit")
    except ExhibitError as error:
        complain(f"error: {error}")
        sys.exit(1)


if __name__ == "__main__":
    main()
