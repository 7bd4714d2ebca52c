"""Errors as RFC 9457 problem details."""

import errno
import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from app.use_cases.keys import Forbidden, Unsigned
from store.errors import (
    BadInput,
    Busy,
    Conflict,
    ExhibitError,
    NotFound,
    PasswordNeeded,
    TooLarge,
    Unavailable,
)

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
STATUSES = {
    Unsigned: 401,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    TooLarge: 413,
    BadInput: 422,
    Busy: 429,
    Unavailable: 503,
}
TYPES: dict[type, str] = {PasswordNeeded: "urn:exhibit:password-needed"}
HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "5"},
    503: {"Retry-After": "5"},
}
OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EMFILE)


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    mend: str = ""

    @classmethod
    def at(cls, status: int, cause: str, mend: str = "") -> "Problem":
        # A lone surrogate from a request could not be written out again.
        detail = f"{cause} {mend}".strip().encode(errors="replace").decode()
        return cls(title=HTTPStatus(status).phrase, status=status, detail=detail, mend=mend)

    @classmethod
    def of(cls, error: Exception) -> "Problem":
        # FastAPI calls whatever stops it from storing an upload a bad request.
        cause = error.__cause__ if isinstance(error, HTTPException) else error
        if isinstance(cause, OSError) and cause.errno in OUT_OF_ROOM:
            mend = "Check that the data folder and the temporary folder have room."
            return cls.at(503, f"A file could not be written: {cause.strerror}.", mend)
        if isinstance(error, HTTPException):
            return cls.at(error.status_code, error.detail)
        if isinstance(error, RequestValidationError):
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
            return cls.at(422, "; ".join(faults) + ".", "See /openapi.json.")
        if isinstance(error, ClientDisconnect):
            return cls.at(400, "The request was broken off.")
        for kind, status in STATUSES.items():
            if isinstance(error, kind):
                problem = cls.at(status, error.cause, error.mend)
                problem.type = TYPES.get(type(error), problem.type)
                return problem
        return cls.at(
            500, "Exhibit hit a fault of its own.", "Its log has it, under the X-Request-ID."
        )

    @classmethod
    def reply(cls, error: Exception) -> JSONResponse:
        """The response to a request that failed. What is not the caller's fault is logged."""
        problem = cls.of(error)
        if problem.status == 500:
            log.error("request failed", exc_info=error)
        elif problem.status > 500:
            log.warning("%s", problem.detail)
        return problem.response(error.headers if isinstance(error, HTTPException) else None)

    def response(self, headers: Mapping[str, str] | None = None) -> JSONResponse:
        every = {**HEADERS.get(self.status, {}), **(headers or {})}
        return JSONResponse(self.model_dump(), self.status, every, MEDIA_TYPE)


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"description": what, "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
    for status, what in (("4XX", "The request cannot be met"), ("503", "A part is out of order"))
}


def install(app: FastAPI) -> None:
    """In place of FastAPI's own replies. `RequestLogging`, further out, meets any other error."""

    async def reply(_: Request, error: Exception) -> JSONResponse:
        return Problem.reply(error)

    for kind in (ExhibitError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, reply)
