"""Keys, and signing a browser in and out."""

import re
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, ConfigDict, Field

from app.interfaces.rest.middleware.authentication import COOKIE
from app.interfaces.rest.routes.common import App, Items, Who
from app.use_cases import keys
from store.sql.keys import Key, Role

router = APIRouter(tags=["access"])

# Browsers take `//host`, `/\host` and either with a tab in it for another site.
LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")


class KeyIn(BaseModel):
    # A misspelt `collections` that was ignored would open every collection.
    model_config = ConfigDict(extra="forbid")

    name: str = Field(min_length=1, max_length=keys.MAX_NAME, examples=["Audit team"])
    role: Role = "read"
    collections: list[str] | None = Field(
        None, min_length=1, max_length=1000, description="Left out, it sees all of them"
    )


class NewKey(BaseModel):
    key: Key
    secret: str = Field(description="Shown this once")


@router.get("/v1/me")
async def me(who: Who) -> keys.Caller:
    """What the key in use may do. `collections` is null if it sees all."""
    return who


@router.get("/v1/keys")
def list_keys(exhibit: App) -> Items[Key]:
    return Items(items=keys.all_keys(exhibit))


@router.post("/v1/keys", status_code=201)
def create_key(exhibit: App, who: Who, body: KeyIn) -> NewKey:
    """The first key is made on the command line, so that no stray call locks the owner out."""
    if who is keys.LOCAL_USER:
        raise keys.Forbidden("This server has no keys yet.", "Run `exhibit keys create`.")
    key, secret = keys.create_key(exhibit, body.name, body.role, body.collections)
    return NewKey(key=key, secret=secret)


@router.delete("/v1/keys/{key_id}")
def revoke_key(exhibit: App, key_id: str) -> Key:
    """Browsers that signed in with it are signed out."""
    return keys.revoke_key(exhibit, key_id)


@router.post("/sign-in", include_in_schema=False)
def sign_in(
    exhibit: App,
    request: Request,
    key: Annotated[str, Form()] = "",
    target: Annotated[str, Form(alias="next")] = "/",
) -> RedirectResponse:
    target = target if LOCAL_PATH.fullmatch(target) else "/"
    session = keys.sign_in(exhibit, key.strip())
    if session is None:
        return RedirectResponse(f"/sign-in?{urlencode({'next': target, 'failed': 1})}", 303)
    response = RedirectResponse(target, 303)
    response.set_cookie(
        COOKIE,
        session,
        max_age=int(keys.SESSION_LIFE.total_seconds()),
        secure=request.headers.get("origin", request.url.scheme).startswith("https"),
        httponly=True,
        samesite="lax",  # a citation link in a mail or a spreadsheet must open
    )
    return response


@router.post("/sign-out", include_in_schema=False)
def sign_out(exhibit: App, request: Request) -> RedirectResponse:
    keys.sign_out(exhibit, request.cookies.get(COOKIE, ""))
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(COOKIE)
    return response
