"""An answer as a notebook shows it."""

import base64
from html import escape
from typing import TYPE_CHECKING

import httpx

from exhibit.connection import Connection, ExhibitError

if TYPE_CHECKING:
    from exhibit.records import Answer, Citation

PICTURES_SHOWN = 4
PICTURE_WIDTH = 900


def answer_html(answer: "Answer", connection: Connection) -> str:
    """The classes keep a notebook from taking what stands between two `$` for a formula."""
    claim = escape(answer.answer if answer.status == "answered" else f"No claim. {answer.answer}")
    parts = [f"<p><b>{escape(answer.question)}</b></p><p>{claim} {escape(answer.reason)}</p>"]
    for number, citation in enumerate(answer.citations, 1):
        link = f'<a href="{escape(citation.url)}" target="_blank">page {citation.page}</a>'
        said = escape(" · ".join(filter(None, [*citation.labels, citation.quote])))
        picture = _picture(citation, connection) if number <= PICTURES_SHOWN else ""
        parts.append(f"<p>[{number}] {link}: {said}</p>{picture}")
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _picture(citation: "Citation", connection: Connection) -> str:
    """Embedded, since the server lets no other page load it, and so that it outlasts the server."""
    url = httpx.URL(citation.image_url).copy_merge_params({"width": PICTURE_WIDTH})
    try:
        jpeg = base64.b64encode(connection.send("GET", str(url)).content).decode()
    except ExhibitError as error:
        return f"<p><i>{escape(str(error))}</i></p>"
    source = f"data:image/jpeg;base64,{jpeg}"
    return f'<img src="{source}" alt="The page, with the evidence highlighted" width="600">'
