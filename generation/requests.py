"""What is asked of a vision model, what comes back, and the ways in which a call fails."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from store.errors import Unavailable

BYTES_PER_TOKEN = 3  # tables of figures take more tokens than prose


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON, as the model wrote it, which may be anything
    extra: str = ""  # JSON that the server wants back with the call, such as Gemini's signature


@dataclass(frozen=True)
class Turn:
    """What the model said earlier in a conversation, and what it was told in return."""

    said: str = ""
    results: Sequence[tuple[ToolCall, str]] = ()
    parts: Sequence[str | bytes] = ()  # a tool's result cannot hold pictures, so they follow it


@dataclass(frozen=True)
class Request:
    parts: Sequence[str | bytes]  # text and JPEG images, in the order that the model reads them
    system: str = ""
    max_tokens: int = 512
    schema: Mapping[str, Any] | None = None  # not every server enforces it: check the reply
    prefill: str = ""  # how the reply starts; a schema dictates that itself, and wins
    reasoning_off: bool = True
    temperature: float = 0.0
    tools: Sequence[Mapping[str, Any]] = ()  # each with its name, description and parameters
    turns: Sequence[Turn] = ()

    @property
    def all_parts(self) -> list[str | bytes]:
        later = ([t.said, *(result for _, result in t.results), *t.parts] for t in self.turns)
        return [self.system, *self.parts, *(part for parts in later for part in parts)]

    def latest(self, pictures: int) -> "Request":
        """With no more pictures than so many. The earliest go."""
        surplus = sum(isinstance(part, bytes) for part in self.all_parts) - pictures

        def kept(parts: Sequence[str | bytes]) -> list[str | bytes]:
            nonlocal surplus
            gone = [at for at, part in enumerate(parts) if isinstance(part, bytes)][
                : max(0, surplus)
            ]
            surplus -= len(gone)
            return ["(left out)\n" if at in gone else part for at, part in enumerate(parts)]

        parts = kept(self.parts)
        return replace(
            self, parts=parts, turns=[replace(t, parts=kept(t.parts)) for t in self.turns]
        )

    @property
    def text_tokens(self) -> int:
        """An estimate, on the high side."""
        texts = [part for part in self.all_parts if isinstance(part, str)]
        return sum(map(tokens, [*texts, json.dumps(self.tools) * bool(self.tools)]))


@dataclass(frozen=True)
class Reply:
    text: str  # with the prefill and without any reasoning, whatever the server returns
    sent: str = ""  # the JSON body of the request
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    calls: tuple[ToolCall, ...] = ()


def tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // BYTES_PER_TOKEN + 1


class ModelError(Unavailable):
    """The model server gave no usable reply."""


class Refused(ModelError):
    """The server turned this request down. It may or may not take others."""


class Overflow(ModelError):
    def __init__(self) -> None:
        super().__init__(
            "The request does not fit the model's context.",
            "Give the server a longer context (vLLM: --max-model-len, llama-server: --ctx-size, "
            "Ollama: OLLAMA_CONTEXT_LENGTH). 32768 is ample.",
        )


class TooManyImages(ModelError):
    def __init__(self, limit: int) -> None:
        allowed = f"at most {limit} image(s) in a request" if limit else "no images"
        super().__init__(
            f"The model server takes {allowed}.",
            "Raise its limit (vLLM: --limit-mm-per-prompt), or serve a vision model "
            "(llama-server: with --mmproj).",
        )
        self.limit = limit


class CutOff(ModelError):
    def __init__(self, reply: Reply, finish_reason: str) -> None:
        if finish_reason == "content_filter":
            cause = "The provider's content filter withheld the model's reply."
            super().__init__(cause, "Ask in other words, or change the provider's filter.")
        else:
            cause = f"The model's reply was cut off (finish reason: {finish_reason})."
            super().__init__(cause, "Ask a narrower question, or serve a model that says less.")
        self.reply = reply
        self.finish_reason = finish_reason
