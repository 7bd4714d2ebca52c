"""The HTML that the server renders: the app's shell, a citation's page, and the sign-in form."""

from functools import cache

from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from app.exhibit import Exhibit
from app.use_cases import browsing
from app.use_cases.keys import Caller
from store.errors import ExhibitError, NotFound
from store.geometry import Box

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
HEADERS = {"Content-Security-Policy": POLICY}


def shell(who: Caller) -> HTMLResponse:
    """It holds no data. Its scripts choose the screen from the address."""
    return _page("shell.html", who)


def sign_in_page(target: str, failed: bool) -> HTMLResponse:
    return _page("sign_in.html", None, target=target, failed=failed)


def citation_page(
    exhibit: Exhibit, document_id: str, number: int, cited: int, box: Box | None, who: Caller
) -> HTMLResponse:
    """Whole without scripts, since its link is pasted into spreadsheets and audit files."""
    document = browsing.get_document(exhibit, document_id, who.collections)
    if number > document.page_count:
        raise NotFound(f"{document.name} has no page {number}.")
    read = browsing.pages_of(exhibit, document_id, who.collections, range(number, number + 1))
    return _page(
        "citation.html",
        who,
        document=document,
        number=number,
        page=read[0] if read else None,
        box=box.on_page() if box and number == cited else None,
        citing=f"?box={','.join(f'{edge:.4f}' for edge in box)}&cited={cited}" if box else "",
    )


def missing_page(error: ExhibitError, who: Caller) -> HTMLResponse:
    return _page("missing.html", who, 404, cause=error.cause)


def _page(name: str, who: Caller | None, status: int = 200, **values: object) -> HTMLResponse:
    return HTMLResponse(_templates().get_template(name).render(values, who=who), status, HEADERS)


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("app.interfaces.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
