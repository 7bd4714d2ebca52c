import pytest

from tests.ingest.pages import new_page, paragraph


@pytest.fixture
def page():
    """A page with a paragraph at its top."""
    document, page = new_page()
    paragraph(page, 60)
    with document:
        yield page
