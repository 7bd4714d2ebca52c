"""`exhibit keys`."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from app.interfaces.commands.common import (
    AsJson,
    InCollections,
    complain,
    open_exhibit,
    say,
    say_json,
)

if TYPE_CHECKING:
    from store.sql.keys import Key

commands = typer.Typer()
keys = typer.Typer(help="Make, list and revoke access keys.", no_args_is_help=True)
commands.add_typer(keys, name="keys")


class RoleName(StrEnum):
    read = "read"
    write = "write"
    admin = "admin"


@keys.command()
def create(
    name: Annotated[str, typer.Argument(help="Whose it is.")],
    role: RoleName = RoleName.read,
    collection: InCollections = None,
    as_json: AsJson = False,
) -> None:
    """Print a new key. From the first one on, every request needs a key."""
    from app.use_cases.browsing import count_documents
    from app.use_cases.keys import create_key
    from store.documents import Scope

    with open_exhibit() as exhibit:
        key, secret = create_key(exhibit, name, role.value, collection or None)
        for each in key.collections or ():
            if not count_documents(exhibit, Scope([each])):
                complain(f"The collection {each!r} has no documents yet. A key's case matters.")
    if as_json:
        say_json({"key": key, "secret": secret})
    else:
        complain(f"{_summary(key)}\nKeep the key below: it cannot be shown again.")
        say(secret)


@keys.command("list")
def list_keys(as_json: AsJson = False) -> None:
    """List the keys, without their secrets."""
    from app.use_cases.keys import all_keys

    with open_exhibit() as exhibit:
        found = all_keys(exhibit)
    if as_json:
        say_json({"items": found})
    else:
        say("\n".join(map(_summary, found)) or "No keys. Loopback is open, and nothing else.")


@keys.command()
def revoke(key_id: Annotated[str, typer.Argument(help="As `exhibit keys list` shows.")]) -> None:
    """Revoke a key, and sign out the browsers that use it."""
    from app.use_cases.keys import revoke_key

    with open_exhibit() as exhibit:
        say(_summary(revoke_key(exhibit, key_id)))


@keys.command()
def reset(yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False) -> None:
    """Delete every key, so that a server on loopback needs none again."""
    from app.use_cases.keys import delete_all_keys

    if not yes:
        typer.confirm("Delete every key, and open loopback to all on this machine?", abort=True)
    with open_exhibit() as exhibit:
        delete_all_keys(exhibit)
    say("There are no keys now.")


def _summary(key: Key) -> str:
    sees = "all collections" if key.collections is None else ", ".join(key.collections)
    return f"{key.id}  {'revoked' if key.revoked else key.role:<7}  {key.name}  ({sees})"
