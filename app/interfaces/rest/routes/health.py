"""Whether the server is up, whether it can work, and its metrics."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from app.interfaces.rest.routes.common import App
from app.operations.readiness import check_ready

router = APIRouter(tags=["operations"])


@router.get("/healthz")
async def health() -> dict[str, str]:
    """Liveness. It touches nothing, so an outage elsewhere does not get the process restarted."""
    return {"status": "ok"}


@router.get("/readyz")
def ready(exhibit: App) -> dict[str, str]:
    """Readiness: the database, the file store, the index and the data folder can be used."""
    check_ready(exhibit)
    return {"status": "ready"}


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(request: Request) -> Response:
    """In Prometheus's text format."""
    return Response(generate_latest(request.app.state.metrics), media_type=CONTENT_TYPE_LATEST)
