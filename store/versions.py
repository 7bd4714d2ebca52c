"""Versions of the index, and what goes into one."""

from dataclasses import dataclass
from typing import Literal

VersionState = Literal["active", "building", "retired"]
DescriptionSource = Literal["template", "model", "analyst"]


@dataclass(frozen=True)
class DescriptionConfig:
    """All that makes descriptions. It holds the prompts' text, which an upgrade may change."""

    prompts: dict[str, str]
    model: str = ""


@dataclass(frozen=True)
class Version:
    id: int
    state: VersionState
    embedder: str
    dimension: int
    config: DescriptionConfig
    turn: int = 0  # the order in which versions became active; 0 if it never did
    page_model: str = ""  # for page images; empty if they are not searched
    page_dimension: int = 0

    @property
    def dimensions(self) -> tuple[int, int]:
        return self.dimension, self.page_dimension

    @property
    def index_name(self) -> str:
        return f"exhibit-v{self.id}"


@dataclass(frozen=True)
class Description:
    """Part 0 describes the whole element. A long one has further parts, each for some rows."""

    element_id: str
    part: int
    text: str
    source: DescriptionSource = "template"
    reason: str = ""  # why a model's description is not used


@dataclass(frozen=True)
class Indexed:
    """A document that is whole in a version. A re-index limited to others leaves its config."""

    config: DescriptionConfig
    points: int
    revision: int  # the document's, when it went in
