"""Have a vision model describe a table or figure, within a fixed number of calls."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace

from PIL import Image, ImageOps

from generation.requests import CutOff, Overflow, Reply, Request
from ingest.figures.number_check import verified
from ingest.figures.replies import OffSchema, loops, read_draft
from prompts.loader import Prompts
from store.described import Described, Effort
from store.elements import Element
from store.pictures import jpeg

Ask = Callable[[Request], Awaitable[Reply]]

ATTEMPTS = 2
MAX_TOKENS = 700
RETRY_TEMPERATURE = 0.4  # greedy decoding would walk into the same loop again
LONGEST_SIDE, SHORTEST_SIDE = 1536, 32  # pixels; some models refuse anything smaller
CONTENT_CHARACTERS, CONTEXT_CHARACTERS = 3000, 600
OVERFLOWED = "the request did not fit the model's context"


def max_calls(element: Element) -> int:
    """The most that describing it can cost; none for passages and decoration."""
    if element.kind == "text" or (element.triage and element.triage.verdict == "decoration"):
        return 0
    return ATTEMPTS + _is_doubtful(element)


def first_request(element: Element, crop: Image.Image, prompts: Prompts) -> Request:
    """The first call for a description. A doubtful figure gets `relevance_request` before it."""
    return _request(element, crop, prompts)


async def describe(element: Element, crop: Image.Image, prompts: Prompts, ask: Ask) -> Described:
    """Raises only when the server is at fault, so that the element can be tried again later."""
    calls = _Calls(ask)
    if _is_doubtful(element) and await _is_decoration(
        relevance_request(element, crop, prompts), calls
    ):
        return Described("irrelevant", "the model judged it decoration", effort=calls.effort)
    fault = ""
    for _ in range(ATTEMPTS):
        try:
            request = _request(element, crop, prompts, fault)
            reply = await calls.whole_reply(request)
            draft = read_draft(reply, element.kind == "figure", str(request.parts[-1]))
        except _Unusable as error:
            fault = str(error)
        except OffSchema as error:
            calls.effort += Effort(off_schema=1)
            fault = str(error)
        else:
            nothing = Described("no_data", "the model found nothing to describe")
            return replace(verified(draft, element) if draft else nothing, effort=calls.effort)
    return Described("fallback", f"no usable reply: {fault}", effort=calls.effort)


def relevance_request(element: Element, crop: Image.Image, prompts: Prompts) -> Request:
    prompt = prompts.render(
        "figure_relevance",
        caption=element.caption[:CONTEXT_CHARACTERS],
        section=" > ".join(element.section)[:CONTEXT_CHARACTERS],
        words=" ".join(word.text for word in element.words)[:CONTEXT_CHARACTERS],
    )
    return Request([_picture(crop, LONGEST_SIDE // 2), prompt], max_tokens=16)


class _Unusable(Exception):
    """A call gave no whole reply, though the server is in order."""


class _Calls:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self.effort = Effort()

    async def whole_reply(self, request: Request) -> str:
        try:
            reply, fault = await self._ask(request), ""
        except CutOff as error:
            reply, fault = error.reply, "it was cut off"
        except Overflow:
            self.effort += Effort(calls=1)
            raise _Unusable(OVERFLOWED) from None
        if loops(reply.text):
            fault = "it repeated itself"
        self.effort += Effort(
            calls=1,
            truncations=int(bool(fault)),
            prompt_tokens=reply.prompt_tokens,
            completion_tokens=reply.completion_tokens,
            seconds=reply.seconds,
        )
        if fault:
            raise _Unusable(fault)
        return reply.text


def _is_doubtful(element: Element) -> bool:
    return element.triage is not None and element.triage.verdict == "doubtful"


async def _is_decoration(request: Request, calls: _Calls) -> bool:
    """Only a plain verdict takes a figure out of search."""
    try:
        return bool(re.match(r"\W*decorati", await calls.whole_reply(request), re.IGNORECASE))
    except _Unusable:
        return False


def _request(element: Element, crop: Image.Image, prompts: Prompts, fault: str = "") -> Request:
    shrink = 3 if fault == OVERFLOWED else 1
    prompt = prompts.render(
        f"describe_{element.kind}",
        caption=element.caption[:CONTEXT_CHARACTERS],
        section=" > ".join(element.section)[:CONTEXT_CHARACTERS],
        neighbours=element.neighbours[: CONTEXT_CHARACTERS // shrink],
        content=element.markdown[: CONTENT_CHARACTERS // shrink],
        fault="" if fault == OVERFLOWED else fault,
    )
    return Request(
        [_picture(crop, LONGEST_SIDE // shrink), prompt],
        max_tokens=MAX_TOKENS,
        prefill="Type:",
        temperature=RETRY_TEMPERATURE if fault else 0.0,
    )


def _picture(crop: Image.Image, longest_side: int) -> bytes:
    picture = crop.convert("RGB")
    picture.thumbnail((longest_side, longest_side))
    border = max(0, SHORTEST_SIDE - min(picture.size) + 1) // 2
    return jpeg(ImageOps.expand(picture, border, "white"), quality=90)
