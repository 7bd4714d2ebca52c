"""Asking, and stored answers."""

import asyncio
from collections.abc import AsyncIterator, Awaitable

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field
from pydantic_core import to_json

from app.exhibit import Exhibit
from app.interfaces.rest.problems import Problem
from app.interfaces.rest.routes.common import App, Filters, Items, Limit, Offset, Sees
from app.interfaces.schemas import AnswerOut, AnswerRecord, CitationOut
from app.use_cases import asking, stored_answers
from store.answers import Answer, Step
from store.documents import Visible
from store.errors import ExhibitError
from store.sql.answers import Asked

router = APIRouter(prefix="/v1", tags=["answers"])

EVENTS = "text/event-stream"
EVIDENCE_SHOWN = 8
CLIENT_LEFT = 499


class AskIn(Filters):
    question: str = Field(examples=["What were Scope 2 emissions in 2023?"])
    follows: str | None = Field(None, description="An earlier answer's id, for “And in 2021?”")
    stream: bool = Field(False, description=f"The same as `Accept: {EVENTS}`")


class EvidenceOut(BaseModel):
    evidence: list[CitationOut]


@router.post("/ask", response_model=AnswerOut, responses={200: {"content": {EVENTS: {}}}})
async def ask(exhibit: App, visible: Sees, body: AskIn, request: Request) -> AnswerOut | Response:
    """A stream has an `evidence` event, then a `step` for each tool that a model uses, then
    `answer` once it is checked, or else `error`."""
    retrieved = await asyncio.to_thread(_retrieve, exhibit, body, visible)
    if body.stream or request.headers.get("accept", "").startswith(EVENTS):
        return StreamingResponse(_events(exhibit, retrieved, request), media_type=EVENTS)
    answer = await _unless_left(request, asking.conclude(exhibit, retrieved))
    return AnswerOut.of(answer) if answer else Response(status_code=CLIENT_LEFT)


def _retrieve(exhibit: Exhibit, body: AskIn, visible: Visible) -> asking.Retrieved:
    earlier = stored_answers.get_answer(exhibit, body.follows, visible) if body.follows else None
    return asking.retrieve(exhibit, body.question, body.scope(exhibit, visible, earlier), earlier)


async def _events(
    exhibit: Exhibit, retrieved: asking.Retrieved, request: Request
) -> AsyncIterator[str]:
    def event(name: str, data: object) -> str:
        return f"event: {name}\ndata: {to_json(data).decode()}\n\n"

    shown = [CitationOut.of(each.citation()) for each in retrieved.evidence[:EVIDENCE_SHOWN]]
    yield event("evidence", EvidenceOut(evidence=shown))
    steps: asyncio.Queue[Step | None] = asyncio.Queue()
    concluding = asking.conclude(exhibit, retrieved, on_step=steps.put_nowait)
    work = asyncio.ensure_future(_unless_left(request, concluding))
    work.add_done_callback(lambda _: steps.put_nowait(None))
    try:
        while step := await steps.get():
            yield event("step", step)
        if answer := work.result():
            yield event("answer", AnswerOut.of(answer))
    except ExhibitError as error:
        yield event("error", Problem.of(error))
    finally:
        work.cancel()


async def _unless_left(request: Request, answering: Awaitable[Answer]) -> Answer | None:
    """A caller who hangs up cancels the model's call."""
    work, left = asyncio.ensure_future(answering), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([work, left], return_when=asyncio.FIRST_COMPLETED)
        return work.result() if work.done() else None
    finally:
        work.cancel()
        left.cancel()


@router.get("/answers")
def earlier(exhibit: App, visible: Sees, limit: Limit = 50, offset: Offset = 0) -> Items[Asked]:
    """Newest first."""
    return Items(items=stored_answers.earlier_questions(exhibit, visible, limit, offset))


@router.get("/answers/{answer_id}")
def stored(exhibit: App, visible: Sees, answer_id: str) -> AnswerRecord:
    return AnswerRecord.of(stored_answers.get_answer(exhibit, answer_id, visible))
