"""The differences between OpenAI-compatible servers, learnt from what each one refuses.

The first request carries every field that any server needs. What a server turns down is not sent
again, so no setting has to say which server it is.
"""

import base64
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from generation.requests import Request, ToolCall, Turn

END_OF_REASONING = "</think>"
REASONING_TOKENS = 8000  # on top of the reply's own, for a model that cannot be stopped from it
PREFILL_FLAGS = {"continue_final_message": True, "add_generation_prompt": False}
REASONING_OFF = {"chat_template_kwargs": {"enable_thinking": False}, "reasoning_effort": "none"}
OPTIONAL_FIELDS = (
    *PREFILL_FLAGS, *REASONING_OFF, "response_format", "temperature", "max_tokens", "tools"
)  # fmt: skip
# What a refusal that names no field is about, by its words.
_MEANT = {
    r"prefill|end with a user": {*PREFILL_FLAGS},
    r"budget|thinking|reasoning": {*REASONING_OFF},
    r"\btool|function.?call": {"tools"},
    r"unknown|unrecogni[sz]ed|unexpected|extra": {*PREFILL_FLAGS, *REASONING_OFF},
}


@dataclass(frozen=True)
class Dialect:
    refused: frozenset[str] = frozenset()
    taken: frozenset[str] = frozenset()  # in a request that went through
    always_reasons: bool = False  # the model has no switch, so the prefill must close the span
    needs_room: bool = False  # nor does the prefill stop it

    def prefill(self, request: Request) -> str:
        # Without the flags a last assistant message is a finished turn, and not a prefill.
        if self.refused & PREFILL_FLAGS.keys() or self.needs_room or request.tools:
            return ""
        closing = f"{END_OF_REASONING}\n" if self.always_reasons and request.reasoning_off else ""
        return closing + ("" if request.schema else request.prefill)

    def body(self, model: str, request: Request) -> dict[str, Any]:
        messages = [_from_user(request.parts), *(m for t in request.turns for m in _messages(t))]
        if request.system:
            messages.insert(0, {"role": "system", "content": request.system})
        limit = "max_completion_tokens" if "max_tokens" in self.refused else "max_tokens"
        room = request.max_tokens + REASONING_TOKENS * self.needs_room
        fields: dict[str, Any] = {limit: room, "temperature": request.temperature}
        if prefill := self.prefill(request):
            messages.append({"role": "assistant", "content": prefill})
            fields |= PREFILL_FLAGS
        if request.reasoning_off:
            fields |= REASONING_OFF
        if request.schema:
            schema = {"name": "reply", "schema": request.schema}
            fields["response_format"] = {"type": "json_schema", "json_schema": schema}
        if request.tools:
            fields["tools"] = [{"type": "function", "function": tool} for tool in request.tools]
        accepted = {name: value for name, value in fields.items() if name not in self.refused}
        return {"model": model, "messages": messages, **accepted}

    def after_refusal(self, body: dict[str, Any], complaint: str) -> "Dialect | None":
        """Without the fields that may be the cause; None if there is none left to drop."""
        sent = {name for name in OPTIONAL_FIELDS if name in body}
        suspects = [
            {name for name in sent if re.search(rf"\b{name}\b", complaint)},
            *(fields for words, fields in _MEANT.items() if re.search(words, complaint, re.I)),
            *(fields - self.taken for fields in list(_MEANT.values())[:3]),
        ]
        dropped = next(filter(None, (fields & sent for fields in suspects)), None)
        return replace(self, refused=self.refused | dropped) if dropped else None

    def after_reasoning(self, request: Request, ran_out: bool) -> "Dialect":
        """The model reasoned, though it was asked not to."""
        closing = replace(self, always_reasons=True)
        closes = not self.always_reasons and closing.prefill(request)
        return replace(closing, needs_room=True) if ran_out and not closes else closing


def _messages(turn: Turn) -> Iterator[dict[str, Any]]:
    calls = [_call(call) for call, _ in turn.results]
    said = {"role": "assistant", "content": turn.said or (None if calls else "…")}
    yield said | ({"tool_calls": calls} if calls else {})
    for call, result in turn.results:
        yield {"role": "tool", "tool_call_id": call.id, "content": result}
    if turn.parts:
        yield _from_user(turn.parts)


def _call(call: ToolCall) -> dict[str, Any]:
    function = {"name": call.name, "arguments": call.arguments}
    extra = {"extra_content": json.loads(call.extra)} if call.extra else {}
    return {"id": call.id, "type": "function", "function": function, **extra}


def _from_user(parts: Sequence[str | bytes]) -> dict[str, Any]:
    """Ollama makes a message of each part, so texts that follow each other go as one."""
    content: list[dict[str, Any]] = []
    for is_text, run in groupby(parts, lambda part: isinstance(part, str)):
        if is_text:
            content.append({"type": "text", "text": "".join(map(str, run))})
        else:
            content += [_image(part) for part in run if isinstance(part, bytes)]
    return {"role": "user", "content": content}


def _image(jpeg: bytes) -> dict[str, Any]:
    url = "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()
    return {"type": "image_url", "image_url": {"url": url}}
