"""Every route that the server has, or is given later, is walked here."""

import re
from types import SimpleNamespace

import pytest
from fastapi.routing import iter_route_contexts

from app.interfaces.rest.middleware.roles import role_needed
from app.sample.questions import QUESTIONS
from store.documents import Scope
from tests.app.access.serving import client_of, signed
from tests.running import copy_home, ended, open_home, upload

PUBLIC = {
    "GET /healthz",
    "GET /readyz",
    "GET /sign-in",
    "POST /sign-in",
    "POST /sign-out",
    "GET /static/{path:path}",
}
# They belong to no collection. Any other route must ask what its caller sees, or be an admin's.
SHARED = re.compile(r"GET (/openapi.json|/v1/formats|/v1/prompts.*)")
OWNED = {"document_id", "element_id", "job_id", "answer_id", "questionnaire_id"}
PLAIN = {
    "page": "2",
    "question": "1",
    "name": "table_summary",
    "path": "missing.css",
    "repair_id": "99",
    "key_id": "none",
    "version_id": "99",
}
BODIES = {
    "PATCH /v1/documents/{document_id}": {"metadata": {"year": "1999"}},
    "POST /v1/documents/{document_id}/move": {"collection": "elsewhere"},
    "POST /v1/elements/{element_id}/repairs": {"target": "title", "text": "Emissions"},
    "PUT /v1/questionnaires/{questionnaire_id}/questions": {"items": [{"text": "Why?"}]},
    "PUT /v1/elements/{element_id}/correction": {"hidden": True},
    "PUT /v1/questionnaires/{questionnaire_id}/cells/{document_id}/{question}": {"review": "open"},
}
QUESTION = QUESTIONS[0].question


def fill(client, content, collection):
    """The sample in this collection, and one of everything that can be made from it."""
    document = upload(client, content, f"{collection}.pdf", collection=collection)["id"]
    within = {"collection": collection}
    hits = client.post("/v1/search", json={"query": "emissions", "kinds": ["table"], **within})
    questions = {"file": ("q.csv", f"question\n{QUESTION}\n")}
    grid = client.post("/v1/questionnaires", files=questions, data=within).json()["id"]
    job = client.app.state.exhibit.store.jobs.latest("questionnaire", grid).id
    ended(client, f"/v1/jobs/{job}")
    return {
        "document_id": document,
        "element_id": hits.json()["hits"][0]["element_id"],
        "answer_id": client.post("/v1/ask", json={"question": QUESTION, **within}).json()["id"],
        "questionnaire_id": grid,
        "job_id": job,
    }


@pytest.fixture(scope="module")
def world(tmp_path_factory, sample_home, sample_pdf):
    """Two collections hold the same file. The keys `reader` and `writer` see only ours."""
    home = copy_home(sample_home, tmp_path_factory.mktemp("access") / "home")
    with open_home(home) as exhibit, client_of(exhibit) as client:
        theirs = fill(client, sample_pdf.read_bytes(), "default")
        ours = fill(client, sample_pdf.read_bytes(), "ours")
        routes = {
            f"{method} {route.path}": route
            for route in iter_route_contexts(client.app.routes)
            for method in route.methods - {"HEAD"}
        }
        yield SimpleNamespace(
            client=client,
            routes=routes,
            theirs=theirs,
            ours=ours,
            reader=signed(exhibit, "read", ["ours"]),
            writer=signed(exhibit, "write", ["ours"]),
            all_writer=signed(exhibit, "write"),
        )


def parameters(route):
    return re.findall(r"{(\w+)", route)


def call(world, route, ids, headers):
    method, template = route.split()
    path = re.sub(r"{(\w+)[^}]*}", lambda name: {**PLAIN, **ids}.get(name[1], "1"), template)
    return world.client.request(method, path, headers=headers, json=BODIES.get(route))


def is_shell(route):
    """The web app's screens, which are all one page that holds no data."""
    return route.endpoint.__name__ == "screen"


def holding_data(world):
    return {
        name: route
        for name, route in world.routes.items()
        if name not in PUBLIC
        and not (SHARED.fullmatch(name) or is_shell(route))
        and role_needed(*name.split()) != "admin"
    }


@pytest.mark.parametrize("headers", [{}, {"authorization": "Bearer exk_0123"}])
def test_without_a_key_every_route_is_a_401(world, headers):
    assert {"POST /mcp", "GET /openapi.json", "GET /metrics", *PUBLIC} <= world.routes.keys()
    statuses = {name: call(world, name, world.ours, headers).status_code for name in world.routes}
    assert {name for name, status in statuses.items() if status != 401} == PUBLIC


def test_a_reader_changes_nothing(world):
    changes = [name for name in world.routes if not name.startswith("GET")]
    allowed = {n for n in changes if call(world, n, world.ours, world.reader).status_code != 403}
    reading = {"/v1/search", "/v1/ask", "/mcp", "/sign-in", "/sign-out"}
    assert allowed == {f"POST {path}" for path in reading}


def test_what_bears_on_all_collections_is_for_admins(world):
    wide = re.compile(r"\w+ /(metrics|v1/(keys|model|reindex|versions))|(?!GET)\w+ /v1/prompts")
    names = [name for name in world.routes if wide.match(name)]
    assert len(names) >= 12
    assert {call(world, name, {}, world.all_writer).status_code for name in names} == {403}


def test_every_route_with_data_asks_what_its_caller_sees(world):
    def needs(dependant):
        return {dependant.call.__name__}.union(*map(needs, dependant.dependencies))

    for name, route in holding_data(world).items():
        assert needs(route.dependant) & {"_visible", "_caller"}, f"{name} must take `Sees`"
        assert set(parameters(name)) <= OWNED | PLAIN.keys(), f"add {name}'s ids to this test"


def test_a_foreign_id_gets_the_very_reply_that_an_unknown_one_gets(world):
    tried = 0
    for name in holding_data(world):
        for kind in OWNED.intersection(parameters(name)):
            foreign, unknown = world.theirs[kind], "f" * len(world.theirs[kind])
            reply = call(world, name, {**world.ours, kind: foreign}, world.writer)
            missing = call(world, name, {**world.ours, kind: unknown}, world.writer)
            assert reply.status_code == 404, f"{name}, with a foreign {kind}: {reply.text}"
            assert reply.text.replace(foreign, unknown) == missing.text
            tried += 1
    assert tried >= 25
    assert {
        "GET /view/{document_id}/{page}",
        "GET /answers/{answer_id}",
        "GET /v1/answers/{answer_id}/pdf",
        "GET /v1/elements/{element_id}/csv",
        "GET /v1/questionnaires/{questionnaire_id}/export",
        "POST /mcp",
    } <= holding_data(world).keys()


def test_a_foreign_document_in_a_query_or_body_is_as_unknown(world):
    grid = f"/v1/questionnaires/{world.ours['questionnaire_id']}"
    foreign, unknown = world.theirs["document_id"], "f" * len(world.theirs["document_id"])

    def replies(document):
        client, headers, named = world.client, world.writer, {"document": document}
        sent = [
            client.get(f"/v1/answers/{world.ours['answer_id']}/pdf", params=named, headers=headers),
            client.get(f"{grid}/cells", params=named, headers=headers),
            client.post(f"{grid}/run", json={"add": {"documents": [document]}}, headers=headers),
            client.post(
                "/v1/questionnaires", data={"starter": True, "documents": document}, headers=headers
            ),
        ]
        return [(each.status_code, each.text.replace(foreign, unknown)) for each in sent]

    assert replies(foreign) == replies(unknown)


def test_our_own_things_open_and_name_nothing_of_theirs(world):
    for name in holding_data(world):
        if name.startswith("GET"):
            reply = call(world, name, world.ours, world.reader)
            assert reply.status_code == 200, f"{name}: {reply.text}"
            assert not [each for each in world.theirs.values() if each in reply.text], name


@pytest.mark.parametrize(
    "path, field", [("/v1/search", "query"), ("/v1/ask", "question")], ids=["search", "ask"]
)
def test_no_filter_or_copy_of_a_figure_reaches_another_collection(world, path, field):
    theirs = world.theirs["document_id"]

    def reply(question, **filters):
        body = {field: question, **filters}
        return world.client.post(path, json=body, headers=world.reader).raise_for_status()

    for each in QUESTIONS:
        assert theirs not in reply(each.question).text
    assert world.ours["document_id"] in reply(QUESTION).text
    for filters in ({"collection": "default"}, {"documents": [theirs]}):
        found = reply(QUESTION, **filters).json()
        assert not found.get("hits") and not found.get("citations")


def test_mcp_tools_see_only_the_keys_collections(world):
    def rpc(method, **params):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        headers = {**world.reader, "accept": "application/json, text/event-stream"}
        return world.client.post("/mcp", json=body, headers=headers).json()["result"]

    def results(tool, ids):
        facts = world.client.app.state.exhibit.store.facts.listed(Scope(None, [ids["document_id"]]))
        fact = next(each for each in facts if each.value is not None)
        stock = {**ids, "query": QUESTION, "question": QUESTION, "page": 2}
        stock["expression"] = f"[{fact.id}] * 2"
        arguments = {name: stock[name] for name in tool["inputSchema"].get("required", [])}
        return arguments, rpc("tools/call", name=tool["name"], arguments=arguments)

    tools = rpc("tools/list")["tools"]
    assert len(tools) >= 3
    for tool in tools:
        arguments, result = results(tool, world.ours)
        assert not result.get("isError") and world.theirs["document_id"] not in str(result)
        if {*OWNED, "expression"} & arguments.keys():
            assert results(tool, world.theirs)[1]["isError"], tool["name"]


def test_an_upload_does_not_tell_what_other_collections_hold(world, sample_pdf):
    def add(collection, headers):
        files = {"file": ("mine.pdf", sample_pdf.read_bytes())}
        return world.client.post(
            "/v1/documents", files=files, data={"collection": collection}, headers=headers
        )

    held, empty = add("default", world.writer), add("nowhere", world.writer)
    assert held.status_code == 404
    assert held.text.replace("default", "nowhere") == empty.text
    new = add("third", signed(world.client.app.state.exhibit, "write", ["third"]))
    assert (new.status_code, new.json()["name"], new.json()["metadata"]) == (202, "mine.pdf", {})
