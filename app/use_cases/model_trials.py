"""Trying models: whether the configured one works, and others to compare with it."""

import os
import re

from app.exhibit import Exhibit
from app.settings import Settings, secret
from generation.model import VisionModel
from generation.trials import Trial, try_model
from store.errors import BadInput, Conflict


async def try_configured_model(exhibit: Exhibit) -> list[Trial]:
    if exhibit.model is None:
        raise Conflict("No model is configured.", "Set EXHIBIT_VLM_URL and EXHIBIT_VLM_MODEL.")
    return await try_model(exhibit.model)


def model_named(settings: Settings, name: str) -> VisionModel | None:
    """The configured key goes to the configured server, and to no other."""
    if name == "none":
        return None
    url, key = settings.vlm_url, secret(settings.vlm_api_key)
    if elsewhere := re.fullmatch(r"(.+?)@(https?://[^#]+)(?:#(.+))?", name):
        name, url, variable = elsewhere.groups()
        key = os.environ.get(variable) if variable else None
        if variable and not key:
            raise BadInput("The variable named after # is not set.", "Put the key in it.")
    if not url:
        raise BadInput(
            f"No server is known for {name}.", "Write MODEL@URL, or set EXHIBIT_VLM_URL."
        )
    return VisionModel(url, name, key, timeout=settings.vlm_timeout)
