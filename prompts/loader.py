"""The shipped templates and a user's edits of them, rendered in a sandbox.

A shipped file opens with `{# variables: a, b #}`, which lists all that it may use.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files

from jinja2 import ChainableUndefined, Template

from prompts.sandbox import Sandbox, render_bounded
from store.errors import BadInput

# Unknown variables are refused when a prompt is saved. What is left undefined is such as the last
# heading of an element that has none, and that must not fail a document.
ENVIRONMENT = Sandbox(ChainableUndefined)


class PromptFailed(BadInput):
    """An edited template met values that it cannot handle."""


@cache
def shipped() -> Mapping[str, str]:
    return {
        file.name.removesuffix(".jinja"): file.read_text("utf-8")
        for file in sorted(files("prompts").joinpath("templates").iterdir(), key=str)
        if file.name.endswith(".jinja")
    }


def variables(name: str) -> list[str]:
    declared = re.match(r"\{# variables:([^#]*)#\}", shipped()[name])
    return re.findall(r"\w+", declared[1]) if declared else []


def version_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


@lru_cache(maxsize=128)
def _compiled(text: str) -> Template:
    return ENVIRONMENT.from_string(text)


@dataclass(frozen=True)
class Prompts:
    edits: Mapping[str, str] = field(default_factory=dict)

    def text(self, name: str) -> str:
        return self.edits[name] if name in self.edits else shipped()[name]

    def version(self, name: str) -> str:
        return version_of(self.text(name))

    def render(self, name: str, /, **values: object) -> str:
        try:
            return render_bounded(_compiled(self.text(name)), values).strip()
        except Exception as error:
            if self.text(name) == shipped()[name]:
                raise
            raise PromptFailed(
                f"The prompt {name} fails: {error!s:.200}.", "Mend it, or reset it."
            ) from error
