"""A server in this process, with no job runner: enough to test what stands in front of routes."""

from fastapi.testclient import TestClient

from app.interfaces.rest.server import create_app
from app.operations.settings import ServerSettings
from app.use_cases.keys import create_key

HERE = "http://127.0.0.1:8000"


def client_of(exhibit, on_loopback=True, **settings):
    app = create_app(exhibit, ServerSettings(**settings), on_loopback)
    return TestClient(app, base_url=HERE, follow_redirects=False)


def signed(exhibit, role="read", collections=None):
    """The headers of a caller with a new key."""
    return {"authorization": f"Bearer {create_key(exhibit, 'test', role, collections)[1]}"}
