"""The role that a request needs. A route that is named nowhere here is closed by default."""

import re

from store.sql.keys import Role

SAFE_METHODS = ("GET", "HEAD")

# The sign-in page needs the static files, which are the same for everybody.
PUBLIC_PAGES = re.compile(r"/healthz|/readyz|/sign-in|/static/.*")
ONLY_READ = re.compile(r"/v1/search|/v1/ask|/mcp/?")
# These bear on every collection.
ADMINS_SEE = ("/metrics", "/v1/keys", "/v1/model", "/v1/reindex", "/v1/versions")
ADMINS_CHANGE = ("/v1/prompts",)


def role_needed(method: str, path: str) -> Role | None:
    """None if anybody may ask."""
    if path.startswith(ADMINS_SEE):
        return "admin"
    if method in SAFE_METHODS:
        return None if PUBLIC_PAGES.fullmatch(path) else "read"
    if path in ("/sign-in", "/sign-out"):
        return None
    if path.startswith(ADMINS_CHANGE):
        return "admin"
    return "read" if ONLY_READ.fullmatch(path) else "write"
