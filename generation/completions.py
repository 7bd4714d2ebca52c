"""A chat completion, as the many servers that speak the protocol really write it."""

import json
import re
from typing import Any

from pydantic import BaseModel, field_validator, model_validator

from generation.dialect import END_OF_REASONING
from generation.requests import ToolCall

# A server with no parser for its model's calls leaves them in the text.
_CALL_IN_TEXT = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)


class _Lenient(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _present(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class Message(_Lenient):
    content: str | None = None
    reasoning: str = ""
    reasoning_content: str = ""
    tool_calls: Any = None

    @field_validator("content", mode="before")
    @classmethod
    def _joined(cls, content: Any) -> Any:
        if not isinstance(content, list):
            return content
        return "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))

    @property
    def thoughts(self) -> str:
        return self.reasoning or self.reasoning_content

    def text(self, prefill: str) -> str:
        text = self.content or ""
        if self.content is None and prefill:
            text = self.thoughts  # vLLM's parser never saw the span close, as the prefill did that
        text = text.rpartition(END_OF_REASONING)[2].partition("<think>")[0]
        text = _CALL_IN_TEXT.sub("", text)
        start = prefill.rpartition(END_OF_REASONING)[2].lstrip()
        # llama-server returns the prefill with the reply; vLLM and Ollama do not.
        return (text if text.lstrip().startswith(start.rstrip()) else start + text).strip()

    def calls(self, turn: int) -> tuple[ToolCall, ...]:
        """Each can be sent back to the server, however the model wrote it."""
        given = self.tool_calls if isinstance(self.tool_calls, list) else []
        calls = []
        for at, call in enumerate(given or map(_object, _CALL_IN_TEXT.findall(self.content or ""))):
            call = _object(call)
            function = _object(call.get("function")) or call
            arguments = _object(function.get("arguments") or function.get("parameters"))
            name = re.sub(r"[^\w-]", "", str(function.get("name", "")), flags=re.ASCII)[:64]
            own_id = call.get("id") if isinstance(call.get("id"), str) else ""
            extra = json.dumps(call["extra_content"]) if call.get("extra_content") else ""
            call_id = own_id or f"call{turn:02}{at:03}"
            calls.append(ToolCall(call_id, name or "unnamed", json.dumps(arguments), extra))
        return tuple(calls)


class Choice(_Lenient):
    message: Message = Message()
    finish_reason: str = ""


class Usage(_Lenient):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    completion_tokens_details: dict[str, Any] = {}


class Completion(_Lenient):
    choices: list[Choice]
    usage: Usage = Usage()
    system_fingerprint: str = ""

    @property
    def choice(self) -> Choice:
        """Providers word a filtered reply in many ways, and some leave it out altogether."""
        first = self.choices[0] if self.choices else Choice(finish_reason="filter")
        filtered = re.search(r"(?i)filter|safety|refusal|prohibited", first.finish_reason)
        return Choice(message=first.message, finish_reason="content_filter") if filtered else first

    @property
    def reasoned(self) -> bool:
        """A reply that used up its tokens and has nothing to show spent them out of sight."""
        message = self.choice.message
        content = message.content or ""
        unseen = self.choice.finish_reason == "length" and not (content or message.tool_calls)
        counted = self.usage.completion_tokens_details.get("reasoning_tokens")
        return bool(message.thoughts.strip() or "think>" in content or unseen or counted)


def _object(value: Any) -> dict[str, Any]:
    """Empty for whatever is not a JSON object."""
    try:
        value = json.loads(value, parse_constant=str) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
