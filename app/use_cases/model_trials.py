"""Finding out whether the configured model works."""

from app.exhibit import Exhibit
from generation.trials import Trial, try_model
from store.errors import Conflict


async def try_configured_model(exhibit: Exhibit) -> list[Trial]:
    if exhibit.model is None:
        raise Conflict("No model is configured.", "Set EXHIBIT_VLM_URL and EXHIBIT_VLM_MODEL.")
    return await try_model(exhibit.model)
