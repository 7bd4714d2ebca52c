import pytest

from tests.running import copy_home, served


@pytest.fixture(scope="module")
def client(tmp_path_factory, sample_home):
    """A real server on the module's own copy of the sample's data folder."""
    home = copy_home(sample_home, tmp_path_factory.mktemp("served") / "home")
    with served(home) as client:
        client.home = home
        client.sample = client.get("/v1/documents").json()["items"][0]["id"]
        yield client
