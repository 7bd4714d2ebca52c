"""Three small requests that show what a model server can do, and what to change if it cannot."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from PIL import Image

from generation.context import CONTEXT_TOKENS
from generation.model import VisionModel
from generation.requests import BYTES_PER_TOKEN, CutOff, ModelError, Reply, Request
from store.pictures import jpeg

PASSWORD = "marmalade"
FILLER = "The ledger for the east depot lists 4,310 crates in stock at the end of the quarter. "
WEATHER = {
    "name": "get_weather",
    "description": "Gives the weather in a city.",
    "parameters": {
        "type": "object",
        "properties": {"city": {"type": "string"}},
        "required": ["city"],
    },
}


@dataclass(frozen=True)
class Trial:
    name: str
    works: bool
    detail: str  # what happened
    advice: str = ""  # what to change


def picture_request() -> Request:
    square = jpeg(Image.new("RGB", (224, 224), "red"))
    return Request([square, "What colour is this picture? Reply with one word."], max_tokens=16)


async def try_model(model: VisionModel) -> list[Trial]:
    """If the server cannot be reached at all, that is the only trial."""
    trials = [await _tried("connection", _connection, model)]
    if trials[0].works:
        for name, trial in (("picture", _picture), ("tool call", _tool), ("long prompt", _long)):
            trials.append(await _tried(name, trial, model))
    return trials


async def _tried(
    name: str, trial: Callable[[VisionModel], Awaitable[tuple[str, str]]], model: VisionModel
) -> Trial:
    try:
        detail, advice = await trial(model)
    except ModelError as error:
        detail, advice = error.cause, error.mend
    return Trial(name, not advice, detail, advice)


async def _said(model: VisionModel, request: Request) -> Reply:
    try:
        return await model.complete(request)
    except CutOff as error:
        if error.finish_reason != "length" or not error.reply.text:
            raise
        return error.reply


async def _connection(model: VisionModel) -> tuple[str, str]:
    reply = await _said(model, Request(["Reply with the word ready."], max_tokens=16))
    return f"{model.name} replied in {reply.seconds:.1f} s.", ""


async def _picture(model: VisionModel) -> tuple[str, str]:
    reply = await _said(model, picture_request())
    if re.search(r"(?i)\bred\b", reply.text):
        return "It named the colour of a picture.", ""
    advice = "Serve a vision model (llama-server: with --mmproj). Until then it reads text alone."
    return f"Shown a red square, it said “{reply.text[:80]}”.", advice


async def _tool(model: VisionModel) -> tuple[str, str]:
    request = Request(["Use the tool to get the weather in Oslo."], max_tokens=64, tools=[WEATHER])
    reply = await _said(model, request)
    if any(
        call.name == WEATHER["name"] and "oslo" in call.arguments.lower() for call in reply.calls
    ):
        return "It called a tool.", ""
    return (
        "It was offered a tool and did not call it." if model.takes_tools else "It takes no tools.",
        "Serve a model that has tools (vLLM: --enable-auto-tool-choice --tool-call-parser NAME, "
        "llama-server: --jinja). Until then it answers from the first search alone.",
    )


async def _long(model: VisionModel) -> tuple[str, str]:
    """The word comes first, since that is the part that a server drops."""
    filler = FILLER * (CONTEXT_TOKENS * 4 * BYTES_PER_TOKEN // 3 // len(FILLER))
    text = f"The password is {PASSWORD}.\n{filler}\nWhat is the password? Reply with one word."
    reply = await _said(model, Request([text], max_tokens=16))
    size = f"{reply.prompt_tokens:,} tokens" if reply.prompt_tokens else "a long prompt"
    if PASSWORD in reply.text.lower():
        return f"It recalled the first line of {size}.", ""
    advice = "Give the server a longer context, or serve a larger model."
    return f"It did not recall the first line of {size}.", advice
