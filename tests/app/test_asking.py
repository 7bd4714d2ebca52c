"""Answers with a model, through a real server, and with real pixels."""

import asyncio
import io
import json
from dataclasses import replace

import httpx
import pytest
from PIL import Image

from app.use_cases import asking
from store.documents import Scope
from tests.running import copy_home, open_home, prose_pdf, run_exhibit, served, upload
from tests.scripted_model import Fault, Hang, ScriptedModel, calls

ENERGY = {"question": "What was the energy use of the Brennock plant?"}


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as server:
        yield server


@pytest.fixture(scope="module")
def client(tmp_path_factory, sample_home, model):
    home = copy_home(sample_home, tmp_path_factory.mktemp("asking") / "home")
    with served(home, vlm_url=model.url, vlm_model="scripted") as client:
        client.home = home
        yield client


def ask(client, model, *steps, **body):
    model.play(*steps)
    model.requests.clear()
    return client.post("/v1/ask", json=ENERGY | body)


def events(reply):
    pairs = (event.split("\n") for event in reply.text.strip().split("\n\n"))
    return {name.removeprefix("event: "): json.loads(data[6:]) for name, data in pairs}


def test_the_model_gets_pixels_and_markdown_and_not_the_description(client, model):
    answer = ask(client, model, "Brennock used 377 GWh.").json()
    [request], [citation] = model.requests, answer["citations"]
    element = client.get(f"/v1/elements/{citation['element_id']}").json()
    assert (answer["status"], citation["quote"]) == ("answered", "377")
    assert element["markdown"] in request.text
    assert element["description"].splitlines()[-1] not in request.text
    crop = Image.open(io.BytesIO(client.get(element["crop_url"]).content))
    assert crop.size in [Image.open(io.BytesIO(image)).size for image in request.images]


def test_the_stored_answer_has_what_was_sent_its_tokens_and_its_times(client, model):
    answer = ask(client, model, "377").json()
    stored = client.get(f"/v1/answers/{answer['id']}").json()
    [exchange] = stored["exchanges"]
    assert json.loads(exchange["request"]) == model.requests[0].body
    assert exchange["prompt_tokens"] == len(model.requests[0].text) // 4
    assert set(stored["seconds"]) == {"search", "context", "model", "checks"}
    assert stored["model"] == "scripted"


def test_a_wrong_reply_is_tried_again_with_the_page_and_then_kept_apart(client, model):
    answer = ask(client, model, "It was 9,731 GWh.").json()
    assert (answer["status"], answer["unverified"]) == ("evidence_only", "It was 9,731 GWh.")
    assert "9,731" in answer["reason"]
    assert "9,731" not in answer["answer"]
    first, second = ([Image.open(io.BytesIO(i)).height for i in r.images] for r in model.requests)
    assert max(second) > 2 * max(first)


def test_a_stream_gives_evidence_and_then_the_checked_answer_or_the_error(client, model):
    stream = events(ask(client, model, "377", stream=True))
    assert list(stream) == ["evidence", "answer"]
    assert stream["answer"]["citations"][0]["quote"] == "377"
    assert list(events(ask(client, model, Fault(401), stream=True))) == ["evidence", "error"]
    assert "EXHIBIT_VLM_API_KEY" in ask(client, model, Fault(401)).text


@pytest.mark.parametrize("stream", [True, False])
def test_a_disconnect_hangs_up_on_the_model(client, model, stream):
    model.play(Hang())
    model.called.clear()
    model.hung_up.clear()

    async def leave():
        async with httpx.AsyncClient(base_url=client.base_url, trust_env=False) as caller:
            body = ENERGY | {"stream": stream}
            call = asyncio.create_task(caller.post("/v1/ask", json=body, timeout=120))
            assert await asyncio.to_thread(model.called.wait, 120)
            call.cancel()

    asyncio.run(leave())
    assert model.hung_up.wait(60)


def test_the_steps_of_a_model_are_streamed_and_stored(client, model):
    steps = calls("view_page", page=2), calls("list_facts", query="Brennock energy use"), "377 GWh"
    streamed = ask(client, model, *steps, stream=True)
    assert list(events(streamed)) == ["evidence", "step", "answer"]
    stored = client.get(f"/v1/answers/{events(streamed)['answer']['id']}").json()
    assert [(step["tool"], step["error"]) for step in stored["steps"]] == [
        ("view_page", ""),
        ("list_facts", ""),
    ]
    assert stored["result"][0]["value"] == 377 and "] 377 GWh" in model.requests[-1].text


def test_the_tools_stay_within_the_scope_of_the_question(client, model):
    other = upload(client, prose_pdf("The vault code is 4471."), collection="other")["id"]
    steps = calls("view_page", page=1, document=other), calls("search", query="vault code"), "377"
    ask(client, model, *steps, collections=["default"])
    client.delete(f"/v1/documents/{other}").raise_for_status()
    assert "no document" in model.requests[-1].text and "4471" not in model.requests[-1].text


def test_not_found_says_what_was_searched(client, model):
    answer = ask(client, model, "NOT_FOUND").json()
    assert answer["status"] == "not_found"
    assert "6 pages of 1 document" in answer["answer"]
    assert "Every page could be read" in answer["answer"]


def test_a_number_that_the_first_reading_missed_is_read_from_the_scan(home, model):
    question = "How many meter readings were checked against invoices?"
    model.play("214 [1]")
    model.requests.clear()
    with open_home(home, vlm_url=model.url, vlm_model="scripted") as exhibit:
        retrieved = asking.retrieve(exhibit, question, Scope())
        scan = next(one for one in retrieved.evidence if "214" in one.element.markdown)
        scan.element.markdown = scan.element.markdown.replace("214", "")
        scan.element.words = [word for word in scan.element.words if word.text != "214"]
        answer = asyncio.run(
            asking.read(
                exhibit,
                replace(retrieved, gathered=replace(retrieved.gathered, by_entity={"": [scan]})),
            )
        )
    assert (answer.status, len(model.requests)) == ("answered", 1)
    assert "214 meter readings" in answer.citations[0].quote


def test_the_command_gives_each_value_where_documents_disagree(client):
    for name, hours in (("old.pdf", 434), ("new.pdf", 520)):
        upload(client, prose_pdf(f"The impeller must be serviced after {hours} hours."), name)
    printed = run_exhibit(client.home, "ask", "How often must the impeller be serviced?").stdout
    assert (
        "In old.pdf, page 1: 434 hours. “The impeller must be serviced after 434 hours.”" in printed
    )
    assert (
        "In new.pdf, page 1: 520 hours. “The impeller must be serviced after 520 hours.”" in printed
    )
