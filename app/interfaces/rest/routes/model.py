"""The vision model."""

from fastapi import APIRouter

from app.interfaces.rest.routes.common import App, Items
from app.use_cases.model_trials import try_configured_model
from generation.trials import Trial

router = APIRouter(prefix="/v1/model", tags=["model"])


@router.post("/test")
async def test_model(exhibit: App) -> Items[Trial]:
    """Sends a picture, a tool and a long prompt. No document goes with them."""
    return Items(items=await try_configured_model(exhibit))
