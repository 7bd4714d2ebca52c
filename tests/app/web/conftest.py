import pytest

from tests.app.web.browser import chromium, tab


# Not for the session: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, client):
    with tab(browser, client.base_url) as page:
        yield page
