import asyncio
import json

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.interfaces.rest.middleware import limits
from app.interfaces.rest.middleware.valid_text import check_json
from store.errors import BadInput
from store.sql.jobs import new_job
from tests.app.access.serving import HERE, client_of, signed

JSON = {"content-type": "application/json"}
MULTIPART = {"content-type": "multipart/form-data; boundary=x"}


def send(app, path, headers, chunks):
    """The reply to a body that comes in pieces, and how many of them were read."""
    read = []

    async def body():
        for chunk in chunks:
            read.append(chunk)
            yield chunk

    async def post():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url=HERE) as client:
            return await client.post(path, headers=headers, content=body())

    return asyncio.run(post()).status_code, len(read)


def test_no_byte_of_a_body_is_read_until_the_caller_is_known(exhibit, client):
    reader = signed(exhibit)
    assert send(client.app, "/v1/documents", MULTIPART, [b"x"]) == (401, 0)
    assert send(client.app, "/v1/documents", MULTIPART | reader, [b"x"]) == (403, 0)
    assert send(client.app, "/v1/search", JSON, [b"{}"]) == (401, 0)
    assert send(client.app, "/v1/search", JSON | reader, [b'{"query"', b': "a"}']) == (200, 2)


@pytest.mark.parametrize(
    "path, headers, most",
    [
        ("/v1/search", JSON, limits.MAX_BODY_BYTES),
        ("/v1/search", MULTIPART, limits.MAX_FORM_BYTES),
        ("/v1/documents", MULTIPART, limits.MAX_UPLOAD_BYTES),
        ("/sign-in", MULTIPART, limits.MAX_UNSIGNED_BYTES),
    ],
)
def test_a_body_that_says_it_is_too_large_is_refused_unread(client, path, headers, most):
    assert send(client.app, path, {**headers, "content-length": str(most + 1)}, [b"x"]) == (413, 0)


def test_a_body_of_unstated_size_is_cut_off_at_the_limit(client, monkeypatch):
    assert send(client.app, "/v1/search", JSON, [b" " * 2**20] * 50) == (413, 5)
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", 3000)
    opening = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    assert send(client.app, "/v1/documents", MULTIPART, [opening, *[b"x" * 1000] * 9]) == (413, 4)


def test_the_longest_list_of_documents_fits_and_a_long_question_does_not(client):
    many = {"query": "water", "documents": [f"{n:020x}" for n in range(20_000)]}
    assert client.post("/v1/search", json=many).status_code == 200
    assert client.post("/v1/search", json={"query": "a" * 4001}).status_code == 413
    assert client.get("/v1/documents", params={"tag": "a" * 20_000}).status_code == 414


def test_a_full_queue_refuses_new_work_only(exhibit):
    client = client_of(exhibit, max_queued_jobs=2)
    jobs = [exhibit.store.jobs.add(new_job("ingest", "x", "default")) for _ in range(2)]
    assert send(client.app, "/v1/documents", MULTIPART, [b"x"]) == (429, 0)
    assert client.post("/v1/documents/x/retry").headers["retry-after"] == "5"
    assert client.post("/v1/search", json={"query": "water"}).status_code == 200
    assert client.post(f"/v1/jobs/{jobs[0].id}/cancel").status_code != 429
    exhibit.store.jobs.update(jobs[1].id, status="ready")
    assert client.post("/v1/documents/x/retry").status_code == 404


def test_stalled_requests_fill_the_limit_until_they_are_dropped(exhibit, monkeypatch):
    monkeypatch.setattr(limits, "STALLED_SECONDS", 2)
    transport = httpx.ASGITransport(client_of(exhibit, max_requests=1).app)

    async def run():
        begun = asyncio.Event()

        async def stalling():
            yield b"{"
            begun.set()
            await asyncio.Event().wait()

        async with httpx.AsyncClient(transport=transport, base_url=HERE) as client:
            stalled = asyncio.create_task(client.post("/v1/search", content=stalling()))
            await begun.wait()
            during = [await client.get("/v1/me"), await client.get("/healthz")]
            return [
                each.status_code for each in (*during, await stalled, await client.get("/v1/me"))
            ]

    assert asyncio.run(run()) == [429, 200, 408, 200]


def test_what_is_not_text_is_refused_wherever_it_comes(client):
    file = {"file": ("a.pdf", b"%PDF-\0")}
    replies = [
        client.get("/v1/documents/a%00b"),
        client.get("/v1/documents?collection=%00"),
        client.get("/v1/documents?tag=a=%ED%A0%80"),
        client.post("/sign-in", data={"key": "\0"}),
        client.post("/v1/documents", files=file, data={"password": "a\0"}),
        client.post("/v1/documents", files=file, data={"metadata": r'{"a": "\u0000"}'}),
    ]
    for body in (
        rb'{"query": "a\u0000"}',
        rb'{"query": "a", "collection": "\uD800"}',
        rb'{"query": "a", "metadata": {"\udc00": "b"}}',
        b'{"query": "\xed\xa0\x80"}',
        '{"query": "\\u0000"}'.encode("utf-16-le"),
    ):
        replies += [client.post(path, content=body, headers=JSON) for path in ("/v1/ask", "/mcp")]
    for reply in replies:
        assert reply.status_code == 422
        assert "NUL" in reply.text or "UTF-8" in reply.text, reply.request


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["\\", "u", "0000", "d800", "\0", "\ud83d", "\ude00", "😀", '"'])))
def test_json_is_refused_exactly_when_it_decodes_to_what_is_not_text(pieces):
    body = json.dumps("".join(pieces))
    if any(sign == "\0" or "\ud800" <= sign <= "\udfff" for sign in json.loads(body)):
        with pytest.raises(BadInput):
            check_json(body.encode())
    else:
        check_json(body.encode())
