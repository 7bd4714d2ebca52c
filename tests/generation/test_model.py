import asyncio
import json
import logging
import random
from dataclasses import replace

import pytest

from generation.completions import Completion
from generation.dialect import PREFILL_FLAGS, REASONING_TOKENS
from generation.model import VisionModel
from generation.requests import CutOff, ModelError, Overflow, Refused, Request, TooManyImages
from generation.trials import PASSWORD, WEATHER, try_model
from store.errors import BadInput
from tests.scripted_model import Drop, Fault, Hang, Say, ScriptedModel, calls

ASK = Request(["What is shown?", b"\xff\xd8pixels"])
PREFILLED = replace(ASK, prefill="Type:")


def complete(model, request=ASK):
    return asyncio.run(model.complete(request))


def refusing(status, wording, *fields):
    def step(received):
        unknown = [name for name in fields if name in received.body]
        return Fault(status, wording.format(unknown[0])) if unknown else "Type: bar"

    return step


def test_text_images_and_key_reach_the_server():
    with ScriptedModel("A bar chart") as server:
        reply = complete(server.client(api_key=" sk-secret\n"))
    (request,) = server.requests
    assert (request.text, request.images) == ("What is shown?", [b"\xff\xd8pixels"])
    assert request.headers["authorization"] == "Bearer sk-secret"
    assert (reply.text, reply.prompt_tokens, reply.completion_tokens) == ("A bar chart", 3, 3)


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_the_address_is_taken_as_people_write_it(ending):
    with ScriptedModel("ok") as server:
        complete(VisionModel(server.url.removesuffix("/v1") + ending, "m"))
    assert server.requests[0].path == "/v1/chat/completions"


@pytest.mark.parametrize(("url", "key"), [("localhost:8000", ""), ("http://127.0.0.1", "sk-\nx")])
def test_unusable_settings_are_refused(url, key):
    with pytest.raises(BadInput, match="EXHIBIT_VLM"):
        VisionModel(url, "m", key)


def test_passing_faults_are_retried():
    with ScriptedModel(Fault(429, headers={"retry-after": "0"}), Drop(), Fault(503), "ok") as s:
        assert complete(s.client(attempts=4)).text == "ok"


@pytest.mark.parametrize(
    ("step", "timeout", "said"), [(Fault(500), 60, "500"), (Hang(), 3, "did not reply")]
)
def test_retries_are_bounded(step, timeout, said):
    with ScriptedModel(step) as server, pytest.raises(ModelError, match=said):
        complete(server.client(timeout=timeout, attempts=2))
    assert len(server.requests) == 2


@pytest.mark.parametrize("status", [400, 401, 500])
def test_the_key_is_in_no_error_or_log(status, caplog):
    caplog.set_level(logging.DEBUG)
    with ScriptedModel(Fault(status, "bad key sk-secret")) as s, pytest.raises(ModelError) as error:
        complete(s.client(api_key="sk-secret"))
    assert "sk-secret" not in str(error.value) + caplog.text


def test_proxies_and_redirects_are_not_followed(monkeypatch):
    with ScriptedModel("leaked") as other:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", other.url.removesuffix("/v1"))
        moved = Fault(307, headers={"location": f"{other.url}/chat/completions"})
        with ScriptedModel(moved) as server, pytest.raises(ModelError, match="307"):
            complete(server.client())
    assert not other.requests


@pytest.mark.parametrize(
    ("step", "error"),
    [
        (Fault(400, "max_tokens is too large: the maximum context length is 4096"), Overflow),
        (Fault(400, "longer than the maximum model length of 4096"), Overflow),
        (Fault(400, "exceed_context_size_error"), Overflow),
        (
            Say("?", extra={"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": 4096}}),
            Overflow,
        ),
        (Fault(400, "the prompt is longer than the context length"), Overflow),
        (Say("", extra={"choices": [{"finish_reason": "content_filter"}]}), CutOff),
        (Say("", extra={"choices": []}), CutOff),
        (Fault(400, "At most 1 image(s) may be provided"), TooManyImages),
        (Fault(500, "image input is not supported"), TooManyImages),
        (Say("It was 12", "length"), CutOff),
        (Say("a a a", "repetition"), CutOff),
        (Say(None, "content_filter"), CutOff),
        (Fault(200, "a page that is no completion"), ModelError),
    ],
)
def test_lasting_faults_are_typed_and_not_retried(step, error):
    with ScriptedModel(step) as server, pytest.raises(error):
        complete(server.client())
    assert len(server.requests) == 1


@pytest.mark.parametrize("returned", [" bar", "Type: bar"], ids=["vllm", "llama-server"])
def test_a_prefill_is_in_the_reply_once(returned):
    with ScriptedModel(returned) as server:
        assert complete(server.client(), PREFILLED).text == "Type: bar"
    body = server.requests[0].body
    assert body["messages"][-1] == {"role": "assistant", "content": "Type:"}
    assert body["continue_final_message"] and not body["add_generation_prompt"]
    assert body["chat_template_kwargs"] == {"enable_thinking": False}


@pytest.mark.parametrize(
    "step",
    [
        refusing(422, "Unexpected fields in the request: {}", "continue_final_message"),
        refusing(400, "Unknown parameter: '{}'", "add_generation_prompt", "chat_template_kwargs"),
        refusing(400, "This model does not support assistant message prefill", *PREFILL_FLAGS),
        refusing(400, "Invalid request", *PREFILL_FLAGS),
        refusing(400, "Extra inputs are not permitted", "continue_final_message"),
    ],
)
def test_refused_fields_are_dropped_and_stay_dropped(step):
    with ScriptedModel(step) as server:
        model = server.client()
        assert complete(model, PREFILLED).text == "Type: bar"
        learning = len(server.requests)
        complete(model, PREFILLED)
    assert len(server.requests) == learning + 1
    assert server.requests[-1].body["messages"][-1]["role"] == "user"


def test_the_token_limit_survives_a_server_that_renames_it():
    with ScriptedModel(refusing(400, "Unsupported parameter: '{}'", "max_tokens")) as server:
        complete(server.client())
    assert server.requests[-1].body["max_completion_tokens"] == ASK.max_tokens


def test_a_model_with_no_switch_has_its_reasoning_closed_by_the_prefill():
    steps = Say(None, "length", reasoning="Let me think"), Say(None, reasoning=" bar")
    with ScriptedModel(*steps) as server:
        assert complete(server.client(), PREFILLED).text == "Type: bar"
    assert server.requests[1].body["messages"][-1]["content"] == "</think>\nType:"


def test_reasoning_is_not_part_of_the_reply():
    with ScriptedModel("<think>Perhaps 7</think>\nIt is 9.") as server:
        assert complete(server.client()).text == "It is 9."


def test_a_schema_is_sent_in_place_of_a_prefill():
    with ScriptedModel("{}") as server:
        assert complete(server.client(), replace(PREFILLED, schema={"type": "object"})).text == "{}"
    body = server.requests[0].body
    assert body["response_format"]["json_schema"]["schema"] == {"type": "object"}


def test_the_fingerprint_follows_the_request_and_model_but_not_the_server():
    model = VisionModel("http://127.0.0.1:1", "m")
    changed = [
        replace(ASK, parts=["What is shown?", b"other"]),
        replace(ASK, system="s"),
        replace(ASK, max_tokens=9),
        replace(ASK, schema={"type": "object"}),
        replace(ASK, reasoning_off=False),
        PREFILLED,
    ]
    prints = {model.fingerprint(request) for request in [ASK, *changed]}
    assert len(prints | {VisionModel("http://127.0.0.1:1", "n").fingerprint(ASK)}) == 8
    assert VisionModel("http://127.0.0.1:2", "m", "key").fingerprint(ASK) in prints


def test_cancelling_hangs_up():
    async def cancel(server):
        call = asyncio.create_task(server.client().complete(ASK))
        await asyncio.to_thread(server.called.wait, 30)
        call.cancel()
        return await asyncio.to_thread(server.hung_up.wait, 30)

    with ScriptedModel(Hang()) as server:
        assert asyncio.run(cancel(server))
    assert len(server.requests) == 1


def test_a_model_that_must_reason_is_let_to_and_given_the_room():
    def gemini(received):
        if "reasoning_effort" in received.body:
            return Fault(400, "Budget 0 is invalid.")
        return "red" if received.body["max_tokens"] > REASONING_TOKENS else Say("", "length")

    with ScriptedModel(gemini) as server:
        model = server.client()
        assert complete(model).text == "red"
        learning = len(server.requests)
        assert complete(model).text == "red"
    assert len(server.requests) == learning + 1


def test_nothing_is_learnt_from_a_request_that_is_refused_whatever_it_leaves_out():
    with ScriptedModel(Fault(400, "Could not decode")) as server:
        model = server.client()
        with pytest.raises(Refused, match="Could not decode"):
            complete(model, PREFILLED)
        server.play("bar")
        complete(model, PREFILLED)
    assert server.requests[-1].body["continue_final_message"]


@pytest.mark.parametrize(
    "refusal",
    [
        Fault(400, '"auto" tool choice requires --enable-auto-tool-choice'),
        Fault(400, "registry/library/smol:latest does not support tools"),
        Fault(500, "tools param requires --jinja flag"),
    ],
)
def test_a_server_with_no_tools_is_asked_without_them(refusal):
    with ScriptedModel(lambda received: refusal if "tools" in received.body else "9") as server:
        model = server.client()
        assert complete(model, replace(ASK, tools=[WEATHER])).text == "9"
    assert not model.takes_tools and len(server.requests) == 2


@pytest.mark.parametrize(("context", "fits"), [(4096, False), (8192, True)])
def test_a_prompt_whose_first_part_ollama_dropped_is_an_overflow(context, fits):
    said = Say("9", extra={"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": 3900}})
    with ScriptedModel(said) as server:
        server.loaded = {"models": [{"name": "scripted:latest", "context_length": context}]}
        try:
            complete(server.client(), Request(["word " * 2000, b"pixels", "word " * 1000]))
        except Overflow:
            assert not fits
        else:
            assert fits


def calls_in(message):
    body = json.dumps({"choices": [{"message": message}]})
    return Completion.model_validate_json(body).choice.message.calls(0)


@pytest.mark.parametrize(
    "message",
    [
        {"tool_calls": [{"id": "a", "function": {"name": "search", "arguments": '{"q": 1}'}}]},
        {"tool_calls": [{"function": {"name": "search", "arguments": {"q": 1}}}]},
        {"tool_calls": [{"name": "search", "parameters": {"q": 1}}]},
        {"content": '<tool_call>{"name": "search", "arguments": {"q": 1}}</tool_call>'},
    ],
)
def test_a_tool_call_is_read_as_servers_write_it(message):
    (call,) = calls_in(message)
    assert (call.name, json.loads(call.arguments)) == ("search", {"q": 1}) and call.id


@pytest.mark.parametrize("seed", range(3))
def test_any_tool_call_can_be_sent_back(seed):
    chance = random.Random(seed)
    leaves = [None, 7, True, "", "search", "{", '{"a": NaN}', "[" * 5000, "<tool_call>", "é\0"]
    keys = ["id", "function", "name", "arguments", "parameters", "extra_content"]

    def anything(depth):
        if not depth or chance.random() < 0.25:
            return chance.choice(leaves)
        if chance.random() < 0.2:
            return [anything(depth - 1) for _ in range(2)]
        return {key: anything(depth - 1) for key in chance.sample(keys, 3)}

    for _ in range(300):
        in_text = f"<tool_call>{json.dumps(anything(3))[: chance.choice([30, 9999])]}"
        for call in calls_in(
            {"content": in_text, "tool_calls": [anything(3)][: chance.randrange(2)]}
        ):
            assert call.id and call.name.isascii() and isinstance(json.loads(call.arguments), dict)


def test_the_trials_say_what_works_and_what_to_change():
    with ScriptedModel("ready", "Red.", calls("get_weather", city="Oslo"), PASSWORD) as server:
        assert [trial.works for trial in asyncio.run(try_model(server.client()))] == [True] * 4
        no_images = Fault(400, "not a multimodal model")
        server.play("ready", no_images, "It is sunny.", Fault(400, "maximum context length"))
        _, picture, tool, long = asyncio.run(try_model(server.client()))
        assert "vision" in picture.advice and "--jinja" in tool.advice and "--ctx" in long.advice
        server.play(Fault(401))
        (connection,) = asyncio.run(try_model(server.client()))
    assert not connection.works and "EXHIBIT_VLM_API_KEY" in connection.advice
