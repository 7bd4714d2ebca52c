"""Requests to the server: its key, its errors, its pages of items, and waiting for its work."""

from collections.abc import Callable, Iterator
from typing import Any

import httpx
import tenacity

PAGE_SIZE = 1000
ATTEMPTS_WHEN_BUSY = 5
BUSY_SECONDS = 5.0
LONGEST_POLL_SECONDS = 2


class ExhibitError(Exception):
    """Its text names the cause and the mend. `status` is None if there was no reply."""

    def __init__(self, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.status = status


class Connection:
    def __init__(self, url: str, key: str | None, timeout: float) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/").removesuffix("/v1")
        self._http = httpx.Client(
            base_url=self.url,
            headers={"authorization": f"Bearer {key.strip()}"} if key else {},
            timeout=timeout,
            transport=httpx.HTTPTransport(),  # with its own transport, httpx uses no proxy
        )

    def close(self) -> None:
        self._http.close()

    def send(self, method: str, path: str, **request: Any) -> httpx.Response:
        """A 429 means that nothing was done, so that alone is tried again."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: getattr(error, "status", 0) == 429),
            wait=tenacity.wait_fixed(BUSY_SECONDS),
            stop=tenacity.stop_after_attempt(ATTEMPTS_WHEN_BUSY),
            reraise=True,
        )
        return retrying(self._send_once, method, path, request)

    def json(self, method: str, path: str, **request: Any) -> Any:
        reply = self.send(method, path, **request)
        try:
            return reply.json()
        except ValueError as error:
            raise ExhibitError(
                f"{self.url} is not an Exhibit server.", reply.status_code
            ) from error

    def items(self, path: str, **filters: Any) -> Iterator[Any]:
        """Those of every page."""
        given = {name: value for name, value in filters.items() if value is not None}
        offset = 0
        while offset is not None:
            page = self.json("GET", path, params={**given, "limit": PAGE_SIZE, "offset": offset})
            yield from page["items"]
            offset = page.get("next_offset")

    def _send_once(self, method: str, path: str, request: dict[str, Any]) -> httpx.Response:
        try:
            reply = self._http.request(method, path, **request)
        except httpx.TransportError as error:
            raise ExhibitError(
                f"{self.url} does not answer ({type(error).__name__}). Is `exhibit serve` running?"
            ) from error
        if reply.is_success:
            return reply
        is_problem = reply.headers.get("content-type") == "application/problem+json"
        detail = reply.json()["detail"] if is_problem else f"{self.url}: {reply.reason_phrase}."
        raise ExhibitError(detail, reply.status_code)


def wait_until(is_done: Callable[[], bool], seconds: float, what: str) -> None:
    polling = tenacity.Retrying(
        retry=tenacity.retry_if_result(lambda done: not done),
        wait=tenacity.wait_exponential(0.05, max=LONGEST_POLL_SECONDS),
        stop=tenacity.stop_after_delay(seconds),
    )
    try:
        polling(is_done)
    except tenacity.RetryError:
        raise TimeoutError(f"{what} is not done after {seconds:g} s. The server goes on.") from None
