"""NUL and half a surrogate pair are not text: PostgreSQL and UTF-8 cannot hold them."""

import re
from urllib.parse import unquote_to_bytes

from fastapi import Request

from store.errors import BadInput

_SOUND_ESCAPES = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..", re.IGNORECASE)
_UNSOUND_ESCAPE = re.compile(r"\\u(0000|d[89a-f])", re.IGNORECASE)


def check_url_encoded(data: bytes, where: str) -> None:
    _check(_decoded(unquote_to_bytes(data), where), where, is_json=False)


def check_json(data: bytes) -> None:
    _check(_decoded(data, "body"), "body", is_json=True)


async def check_form_fields(request: Request) -> None:
    """A dependency of every route: fields can be told from files only once they are parsed."""
    if is_multipart(request.headers.get("content-type", "")):
        for name, value in (await request.form()).multi_items():
            text = value if isinstance(value, str) else value.filename or ""
            _check(text, f"field {name[:50]!r}", is_json=text.lstrip().startswith(("{", "[")))


def is_multipart(content_type: str) -> bool:
    return content_type.partition(";")[0].strip().lower() == "multipart/form-data"


def _decoded(data: bytes, where: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise BadInput(f"The {where} is not UTF-8 text.", "Send it as UTF-8.") from None


def _check(text: str, where: str, is_json: bool) -> None:
    escaped = is_json and "\\u" in text and _UNSOUND_ESCAPE.search(_SOUND_ESCAPES.sub("", text))
    if escaped or "\0" in text:
        raise BadInput(f"The {where} holds a NUL or half a surrogate pair.", "Remove it.")
