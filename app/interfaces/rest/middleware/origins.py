"""Other web pages, open in a user's browser, cannot use the server."""

import ipaddress
import re
from functools import lru_cache

from starlette.datastructures import Headers

from app.interfaces.rest.middleware.roles import SAFE_METHODS
from app.use_cases.keys import Forbidden

PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_host(headers: Headers, public_origin: str) -> None:
    """For a server on loopback, which a page can reach by pointing its own name there."""
    host = headers.get("host", "")
    if not is_loopback(_name(host)) and not (
        public_origin and _name(host) == _name(public_origin.partition("://")[2])
    ):
        raise Forbidden(
            f"This server does not answer to the name {host[:100]!r}.",
            "Use 127.0.0.1 or localhost, or set EXHIBIT_PUBLIC_URL.",
        )


def check_origin(method: str, headers: Headers, public_origin: str) -> None:
    """Another site may link to a page here, and that is all."""
    origin, host = headers.get("origin"), headers.get("host")
    if origin is not None:
        own = [public_origin] if public_origin else []
        allowed = origin in (*own, f"http://{host}", f"https://{host}")
    elif headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        allowed = method in SAFE_METHODS and headers.get("sec-fetch-dest") == "document"
    else:
        allowed = True
    if not allowed:
        raise Forbidden(
            "Requests from other sites' pages are refused.",
            "If a proxy stands in front of Exhibit, set EXHIBIT_PUBLIC_URL.",
        )


def check_cookie_use(method: str, headers: Headers) -> None:
    """A browser sends its cookie unasked, so a change must show which page it comes from."""
    if method not in SAFE_METHODS and "origin" not in headers:
        raise Forbidden(
            "A change that is signed by a cookie must carry an Origin header.",
            "From a program, send `Authorization: Bearer KEY` instead.",
        )


def check_not_proxied(headers: Headers) -> None:
    """For a server with no keys: behind a proxy, the whole network would count as loopback."""
    if any(name in headers for name in PROXY_HEADERS):
        raise Forbidden(
            "This request came through a proxy, and the server has no keys.",
            "Run `exhibit keys create`, and set EXHIBIT_PUBLIC_URL.",
        )


def _name(host: str) -> str:
    return re.sub(r":\d*$", "", host).strip("[]").lower()
