"""Polite downloads, for the command line only: the server never fetches a URL."""

import ipaddress
import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import Message
from email.utils import collapse_rfc2231_value, parsedate_to_datetime
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import httpx
import tenacity
from protego import Protego

from app.use_cases.bulk.entries import file_name
from ingest.limits import MAX_BYTES
from store.errors import BadInput, TooLarge

Result = TypeVar("Result")

AGENT = "Exhibit"
NEVER_BY_PROXY = ("127.0.0.1", "localhost", "[::1]")
ATTEMPTS = 4
MAX_REDIRECTS = 10
SILENT_SECONDS = 60
LONGEST_DOWNLOAD_SECONDS = 3600
LONGEST_WAIT_SECONDS = 120  # a site that asks for more is left for a later run
ROBOTS_BYTES = 500 * 2**10  # RFC 9309 lets the rest be ignored
ROBOTS_SECONDS = 24 * 3600
OUTAGE_SECONDS = 300


class NoSuchFile(BadInput):
    """The site answered that it has no such file for us."""


class TransientError(Exception):
    """A fault that a later attempt may not meet."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


@dataclass
class _Site:
    next_at: float = 0.0
    rules: Protego | None = None
    outage: str = ""  # why its robots.txt could not be had, which forbids everything
    ask_again_at: float = 0.0


class Downloader:
    """One request at a time, with at least `pause` seconds between any two to one host."""

    def __init__(self, pause: float, user_agent: str | None = None, backoff: float = 1.0) -> None:
        self._pause = pause
        self._backoff = backoff
        self._sites: dict[tuple[str, bytes], _Site] = {}
        try:
            self._client = httpx.Client(
                headers={"user-agent": user_agent or f"{AGENT}/{version('exhibit-rag')}"},
                timeout=SILENT_SECONDS,
                mounts={f"all://{host}": None for host in NEVER_BY_PROXY},
            )
        except (ValueError, httpx.InvalidURL):
            raise BadInput(  # the error's own text may hold the proxy's password
                "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or NO_PROXY cannot be used.",
                "A proxy's address starts with http://, https:// or socks5://.",
            ) from None

    def close(self) -> None:
        self._client.close()

    def fetch(self, url: str, target: Path) -> str:
        """Gives the name that the site has for the file."""
        try:
            return self._patiently(url, lambda reply: _save(reply, target), obey=True)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError) as error:
            raise BadInput("It is not, or does not lead to, a sound http(s) URL.") from error

    def _patiently(
        self, url: str | httpx.URL, use: Callable[[httpx.Response], Result], obey: bool
    ) -> Result:
        def attempt() -> Result:
            try:
                with closing(self._follow(httpx.URL(url), obey)) as reply:
                    return use(reply)
            except httpx.UnsupportedProtocol:
                raise
            except httpx.RequestError as error:
                cause = str(error) or type(error).__name__
                raise TransientError(f"the connection failed ({cause})") from error

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(
                lambda error: (
                    isinstance(error, TransientError) and error.wait <= LONGEST_WAIT_SECONDS
                )
            ),
            wait=tenacity.wait_exponential(self._backoff),  # `_get` waits out a Retry-After
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            reraise=True,
        )
        try:
            return retrying(attempt)
        except TransientError as fault:
            attempts = retrying.statistics["attempt_number"]
            raise BadInput(f"After {attempts} attempt(s), {fault}.", "Try again later.") from fault

    def _follow(self, url: httpx.URL, obey: bool) -> httpx.Response:
        """Each step of a redirect waits its turn, and is held to its own site's rules."""
        for _ in range(MAX_REDIRECTS):
            site = self._sites.setdefault((url.scheme, url.netloc), _Site())
            if obey:
                self._check_robots(site, url)
            reply = self._get(site, url)
            if reply.is_success:
                return reply
            reply.close()
            if reply.next_request is None:
                raise self._refusal(site, reply)
            check_redirect(url.host, reply.next_request.url.host)
            url = reply.next_request.url
        raise NoSuchFile(
            f"It redirects more than {MAX_REDIRECTS} times.", "Give the file's own URL."
        )

    def _get(self, site: _Site, url: httpx.URL) -> httpx.Response:
        if (wait := site.next_at - time.monotonic()) > max(self._pause, LONGEST_WAIT_SECONDS):
            raise BadInput(f"The site asks us to wait {wait:.0f} seconds.", "Try again later.")
        time.sleep(max(0, wait))
        try:
            return self._client.send(self._client.build_request("GET", url), stream=True)
        finally:
            site.next_at = time.monotonic() + max(self._pause, _crawl_delay(site))

    def _refusal(self, site: _Site, reply: httpx.Response) -> Exception:
        answered = f"answered {reply.status_code} {reply.reason_phrase}".strip()
        if reply.status_code in (408, 429) or reply.is_server_error:
            wait = _retry_after(reply.headers.get("retry-after", ""))
            site.next_at = max(site.next_at, time.monotonic() + wait)
            return TransientError(f"the site {answered}", wait)
        return NoSuchFile(
            f"The site {answered}.", "Check the URL, or save the file from a browser."
        )

    def _check_robots(self, site: _Site, url: httpx.URL) -> None:
        if time.monotonic() >= site.ask_again_at:
            site.rules, site.outage = None, ""
            try:
                site.rules = self._patiently(url.join("/robots.txt"), _rules, obey=False)
            except NoSuchFile:
                pass
            except BadInput as error:
                site.outage = error.cause
            now = time.monotonic()
            site.ask_again_at = now + (OUTAGE_SECONDS if site.outage else ROBOTS_SECONDS)
            site.next_at = max(site.next_at, now + _crawl_delay(site))
        if site.outage:
            raise BadInput(f"The site's robots.txt cannot be read. {site.outage}", "Try later.")
        if site.rules and not site.rules.can_fetch(str(url), AGENT):
            raise BadInput("The site's robots.txt forbids it.", "Save the file from a browser.")


def check_redirect(from_host: str, to_host: str) -> None:
    """A site on the internet must not steer us to this machine or its network."""
    if from_host != to_host and _is_private(to_host) and not _is_private(from_host):
        raise BadInput(f"It redirects to {to_host}, a private address.", "Check the URL.")


def _is_private(host: str) -> bool:
    try:
        addresses = [each[4][0] for each in socket.getaddrinfo(host, None)]
    except OSError:  # behind a proxy, only the proxy can look it up
        return False
    return not all(ipaddress.ip_address(address).is_global for address in addresses)


def _crawl_delay(site: _Site) -> float:
    return (site.rules.crawl_delay(AGENT) if site.rules else None) or 0


def _retry_after(value: str) -> float:
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, TypeError):
        return (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    return 0


def _rules(reply: httpx.Response) -> Protego:
    opening = next(reply.iter_bytes(ROBOTS_BYTES), b"")
    return Protego.parse(opening.decode("utf-8-sig", errors="replace"))


def _save(reply: httpx.Response, target: Path) -> str:
    too_large = TooLarge(f"It is over the limit of {MAX_BYTES:,} bytes.", "Split it.")
    if int(reply.headers.get("content-length", 0)) > MAX_BYTES:
        raise too_large
    deadline = time.monotonic() + LONGEST_DOWNLOAD_SECONDS
    with target.open("wb") as file:
        for chunk in reply.iter_bytes():
            if file.tell() + len(chunk) > MAX_BYTES:
                raise too_large
            if time.monotonic() > deadline:
                raise BadInput("The download took over an hour.", "Save the file from a browser.")
            file.write(chunk)
    return file_name(_given_name(reply)) or file_name(str(reply.url))


def _given_name(reply: httpx.Response) -> str:
    """`filename*`, which is parsed to a tuple, wins over its stand-in `filename`."""
    message = Message()
    message["content-disposition"] = reply.headers.get("content-disposition", "")
    parameters = message.get_params([], "content-disposition")
    names = [value for key, value in parameters if key == "filename"]
    return collapse_rfc2231_value(max(names, key=lambda name: isinstance(name, tuple), default=""))
