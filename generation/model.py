"""The client for a vision model behind any OpenAI-compatible server."""

import asyncio
import hashlib
import json
import re
import ssl
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache

import httpx
import tenacity
from pydantic import ValidationError

from generation.completions import Completion
from generation.dialect import OPTIONAL_FIELDS, Dialect
from generation.requests import (
    CutOff,
    ModelError,
    Overflow,
    Refused,
    Reply,
    Request,
    TooManyImages,
)
from store.errors import BadInput

LONGEST_WAIT = 20.0  # seconds; a Retry-After beyond this is not obeyed
PICTURE_TOKENS = 1000  # about what a crop costs
CUT_OFF = {"length", "abort", "repetition", "content_filter"}
# A 500 that lasts is how some servers turn down a picture that they cannot decode.
REFUSALS = {400, 413, 415, 422, 500}
OVERFLOW = re.compile(
    r"maximum (context|model) length|exceed_context_size|context_length_exc|prompt is too long"
    r"|(longer than|exceeds) the context length|exceeds the maximum number of tokens"
)
IMAGE_LIMIT = re.compile(r"at most (\d+) image", re.IGNORECASE)
NO_IMAGES = re.compile(
    r"not a multimodal model|image input is not supported|data required for image input"
    r"|does not support (multimodal|vision|image)",
    re.IGNORECASE,
)


class VisionModel:
    """Safe to share between tasks, threads and event loops. Cancelling a call hangs up on it."""

    def __init__(
        self,
        url: str,
        model: str,
        api_key: str | None = None,
        *,
        timeout: float = 120.0,
        attempts: int = 3,
        backoff: float = 0.5,
    ) -> None:
        self.name = model
        self._endpoint = _endpoint(url)
        self._key = (api_key or "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise BadInput(
                "The model's API key holds spaces or characters that no key has.",
                "Copy it again into EXHIBIT_VLM_API_KEY.",
            )
        self._timeout, self._attempts, self._backoff = timeout, attempts, backoff
        self._dialect = Dialect()
        self._is_ollama = False

    def fingerprint(self, request: Request) -> str:
        """A cache key for the model and the whole request, whichever server is to run it."""
        whole = json.dumps(Dialect().body(self.name, request), sort_keys=True)
        return hashlib.sha256(whole.encode()).hexdigest()

    @property
    def takes_tools(self) -> bool:
        """As far as is known."""
        return "tools" not in self._dialect.refused

    async def complete(self, request: Request) -> Reply:
        started = time.monotonic()
        if self._is_ollama and await self._overflows_ollama(request):
            raise Overflow
        dialect = self._dialect
        # Each further round follows from something newly learnt, of which there is a fixed stock.
        while True:
            body = dialect.body(self.name, request)
            sent = json.dumps(body)
            response = await self._post(sent)
            if not response.is_success:
                dialect = self._after_refusal(dialect, body, response)
                continue
            completion = self._parse(response)
            choice, usage = completion.choice, completion.usage
            cut = choice.finish_reason in CUT_OFF
            # Only now is it known that what was left out was the cause.
            taken = dialect.taken | (body.keys() & set(OPTIONAL_FIELDS))
            dialect = self._dialect = replace(dialect, taken=taken)
            if completion.reasoned and request.reasoning_off:
                learnt = dialect.after_reasoning(request, choice.finish_reason == "length")
                self._dialect = learnt
                if cut and learnt.body(self.name, request) != body:
                    dialect = learnt
                    continue
            reply = Reply(
                choice.message.text(dialect.prefill(request)),
                sent,
                usage.prompt_tokens,
                usage.completion_tokens,
                time.monotonic() - started,
                choice.message.calls(len(request.turns)) if "tools" in body else (),
            )
            request = request if self.takes_tools else replace(request, tools=())
            self._is_ollama = completion.system_fingerprint == "fp_ollama"
            if self._is_ollama and (
                _was_cut(request, reply) or await self._overflows_ollama(request)
            ):
                raise Overflow
            if cut:
                raise CutOff(reply, choice.finish_reason)
            return reply

    async def _post(self, body: str) -> httpx.Response:
        def pause(state: tenacity.RetryCallState) -> float:
            assert state.outcome
            asked = (
                "" if state.outcome.failed else state.outcome.result().headers.get("retry-after")
            )
            if asked and asked.isdecimal():
                return min(float(asked), LONGEST_WAIT)
            return tenacity.wait_exponential(self._backoff)(state)

        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type((TimeoutError, httpx.HTTPError))
            | tenacity.retry_if_result(_may_pass),
            wait=pause,
            stop=tenacity.stop_after_attempt(self._attempts),
        )
        try:
            return await retrying(self._send, "POST", self._endpoint, body)
        except tenacity.RetryError as gave_up:
            error, kind = gave_up.last_attempt.exception(), ModelError
            if isinstance(error, TimeoutError):
                fault = f"did not reply within {self._timeout:g} s (EXHIBIT_VLM_TIMEOUT)"
            elif error:
                fault = f"could not be reached ({type(error).__name__})"
            else:
                response = gave_up.last_attempt.result()
                fault = self._status(response)
                kind = Refused if response.status_code in REFUSALS else ModelError
        raise kind(
            f"After {self._attempts} attempt(s), {self._server} {fault}.",
            "Check that it is running and not overloaded, and that EXHIBIT_VLM_URL points to it.",
        )

    async def _send(self, method: str, url: httpx.URL, body: str = "") -> httpx.Response:
        headers = {"content-type": "application/json"}
        if self._key:
            headers["authorization"] = f"Bearer {self._key}"
        # Documents go to the configured server alone: no proxy from the environment, no redirect.
        async with (
            asyncio.timeout(self._timeout),
            httpx.AsyncClient(trust_env=False, verify=_certificates(), timeout=None) as client,
        ):
            return await client.request(method, url, content=body, headers=headers)

    async def _overflows_ollama(self, request: Request) -> bool:
        """Ollama drops the start of a prompt that is too long, and says nothing of it."""
        pictures = sum(isinstance(part, bytes) for part in request.all_parts)
        path = self._endpoint.path.removesuffix("/v1/chat/completions") + "/api/ps"
        with suppress(httpx.HTTPError, TimeoutError, ValueError, LookupError, TypeError):
            loaded = (await self._send("GET", self._endpoint.copy_with(path=path))).json()["models"]
            for model in loaded:
                if model["name"].lower() in (self.name.lower(), f"{self.name.lower()}:latest"):
                    wanted = request.text_tokens + pictures * PICTURE_TOKENS
                    return bool(wanted >= model["context_length"])
        return False

    def _after_refusal(
        self, dialect: Dialect, body: dict[str, object], response: httpx.Response
    ) -> Dialect:
        if error := _size_error(response.text):
            raise error
        status = response.status_code
        if status in REFUSALS and (learnt := dialect.after_refusal(body, response.text)):
            return learnt
        cause = f"The request failed: {self._server} {self._status(response)}."
        if status in REFUSALS:
            raise Refused(cause, "Run `exhibit model test` to see what it takes.")
        denied = status in (401, 403)
        settings = "EXHIBIT_VLM_API_KEY" if denied else "EXHIBIT_VLM_URL and EXHIBIT_VLM_MODEL"
        raise ModelError(cause, f"Check {settings}.")

    def _parse(self, response: httpx.Response) -> Completion:
        try:
            return Completion.model_validate_json(response.content)
        except ValidationError:
            raise ModelError(
                f"The reply of {self._server} is not a chat completion.",
                "Point EXHIBIT_VLM_URL to an OpenAI-compatible API, such as http://HOST:8000/v1.",
            ) from None

    @property
    def _server(self) -> str:
        return f"the model server at {self._endpoint.netloc.decode()}"

    def _status(self, response: httpx.Response) -> str:
        # Servers quote the key, whole or in part, when they turn it down.
        said = "" if response.status_code in (401, 403) else response.text
        said = " ".join((said.replace(self._key, "[key]") if self._key else said).split())
        return f"answered {response.status_code}" + (f" ({said[:200]})" if said else "")


def _endpoint(url: str) -> httpx.URL:
    try:
        base = httpx.URL(url.strip())
    except httpx.InvalidURL:
        base = httpx.URL()
    if base.scheme not in ("http", "https") or not base.host:
        raise BadInput(
            "The model server's address is not an http or https URL.",
            "Set EXHIBIT_VLM_URL to one such as http://127.0.0.1:8000/v1.",
        )
    path = base.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return base.copy_with(path=f"{path}/chat/completions")


@cache
def _certificates() -> ssl.SSLContext:
    return ssl.create_default_context()


def _size_error(complaint: str) -> ModelError | None:
    if limit := IMAGE_LIMIT.search(complaint):
        return TooManyImages(int(limit[1]))
    if NO_IMAGES.search(complaint):
        return TooManyImages(0)
    return Overflow() if OVERFLOW.search(complaint) else None


def _was_cut(request: Request, reply: Reply) -> bool:
    """Where Ollama does not tell its context, which is a power of two, the count may."""
    full = any(0 <= 2**power - reply.prompt_tokens <= 2 for power in range(11, 18))
    return full or 0 < reply.prompt_tokens < request.text_tokens / 3


def _may_pass(response: httpx.Response) -> bool:
    passing = response.status_code in (408, 429) or response.is_server_error
    return passing and not (_size_error(response.text) or "--jinja" in response.text)
