"""Making, checking and revoking keys, and the browser sessions that stand in for them."""

import asyncio
import hashlib
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import get_args

from app.exhibit import Exhibit
from app.use_cases.library import check_collection
from language.text import clean
from store.documents import Visible
from store.errors import BadInput, ExhibitError
from store.sql.keys import Key, Role

PREFIX = "exk_"
ROLES: tuple[Role, ...] = get_args(Role)  # each may do all that those before it may
MAX_NAME = 100
SESSION_LIFE = timedelta(days=7)
# Servers remember a lookup for this long, and whatever changes a key waits it out before it
# returns. So a request seldom pays for SQL, and yet "revoked" means revoked everywhere.
REMEMBERED_SECONDS = 0.25


class Unsigned(ExhibitError):
    """The request carries no key that is in force."""


class Forbidden(ExhibitError):
    """The key's role, or the page that the request came from, does not allow it."""


@dataclass(frozen=True)
class Caller:
    role: Role
    collections: Visible
    name: str = ""
    key_id: str = ""  # empty where no keys are in use

    def may(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def require(self, role: Role) -> None:
        if not self.may(role):
            raise Forbidden(
                f"This needs the {role} role, and your key has the {self.role} role.",
                "Ask an admin for another key.",
            )


LOCAL_USER = Caller("admin", None)


def all_keys(exhibit: Exhibit) -> list[Key]:
    return exhibit.store.keys.all()


def keys_in_use(exhibit: Exhibit) -> bool:
    return exhibit.store.keys.any_made()


def create_key(
    exhibit: Exhibit, name: str, role: Role, collections: Visible = None
) -> tuple[Key, str]:
    """The key and its secret, which cannot be had again."""
    if not 0 < len(name := clean(name)) <= MAX_NAME:
        raise BadInput(f"A key needs a name of up to {MAX_NAME} characters.", "Say whose it is.")
    if collections is not None:
        if role == "admin":
            raise BadInput(
                "An admin can make keys, and so sees every collection.",
                "Name no collections, or choose the write role.",
            )
        collections = sorted(set(collections))
        for collection in collections:
            check_collection(collection, None)
    secret = _new_secret()
    key = exhibit.store.keys.add(secrets.token_hex(4), _digest(secret), name, role, collections)
    time.sleep(REMEMBERED_SECONDS)
    return key, secret


def revoke_key(exhibit: Exhibit, key_id: str) -> Key:
    key = exhibit.store.keys.revoke(key_id)
    time.sleep(REMEMBERED_SECONDS)
    return key


def delete_all_keys(exhibit: Exhibit) -> None:
    exhibit.store.keys.delete_all()
    time.sleep(REMEMBERED_SECONDS)


def sign_in(exhibit: Exhibit, secret: str) -> str | None:
    """A session's secret. A session cannot open another, so it does run out."""
    key = exhibit.store.keys.holder(_digest(secret)) if secret.startswith(PREFIX) else None
    if key is None:
        return None
    session = _new_secret("exs_")
    exhibit.store.keys.open_session(_digest(session), key.id, datetime.now(UTC) + SESSION_LIFE)
    return session


def sign_out(exhibit: Exhibit, session: str) -> None:
    exhibit.store.keys.close_session(_digest(session))
    time.sleep(REMEMBERED_SECONDS)


class KeyCache:
    """Tells who holds a secret. `exposed` says that other machines can reach the server."""

    def __init__(self, exhibit: Exhibit, exposed: bool) -> None:
        self._keys = exhibit.store.keys
        self._exposed = exposed
        self._remembered: dict[str, Caller | None] = {}
        self._forget_at = 0.0
        # Its own, so that a check never queues behind the slow requests that it has let in.
        self._threads = ThreadPoolExecutor(2, "keys")

    async def holder(self, secret: str) -> Caller | None:
        if (now := time.monotonic()) > self._forget_at:
            self._remembered, self._forget_at = {}, now + REMEMBERED_SECONDS
        remembered, digest = self._remembered, _digest(secret)
        if digest not in remembered:
            loop = asyncio.get_running_loop()
            remembered[digest] = await loop.run_in_executor(self._threads, self._look_up, digest)
        return remembered[digest]

    def _look_up(self, digest: str) -> Caller | None:
        if not (self._exposed or self._keys.any_made()):
            return LOCAL_USER
        key = self._keys.holder(digest)
        return Caller(key.role, key.collections, key.name, key.id) if key else None


def _new_secret(prefix: str = PREFIX) -> str:
    return prefix + secrets.token_hex(32)


def _digest(secret: str) -> str:
    """256 random bits cannot be guessed, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
