import json
import random

import pytest

from generation.conversation import MOST_PICTURES, NO_MORE_TOOLS, ROUNDS
from generation.requests import ToolCall
from generation.toolbox import NAMES, Toolbox
from generation.tools import Tools
from language.text import terms
from prompts.loader import Prompts
from store.elements import Location
from store.errors import BadInput
from store.geometry import Box
from tests.generation.elements import DOCUMENT, Shelved, ask, chart, figure, passage, pixels, table
from tests.scripted_model import Fault, Say, ScriptedModel, calls

INTRODUCTION = passage("This report covers our sites.")
WASTE = table(" | 2022 | 2023", "Landfill | 400 | 314", "Recycled | 189 | 169", caption="Waste (t)")
CHARTS = [chart({"A": at, "B": 9}, "%", f"Shares {at}") for at in range(3)]
QUESTION = "How much waste was there in 2023?"


class Library(Shelved):
    def documents(self):
        return [DOCUMENT]

    def search(self, words, documents, limit, kinds=None):
        text = "{0.caption} {0.markdown}".format
        return [each for each in self.evidence if {*terms(words)} & {*terms(text(each.element))}]

    def elements(self, document, pages, kinds, limit):
        on_pages = [each for each in self.evidence if each.element.locations[0].page in pages]
        return [each for each in on_pages if not kinds or each.element.kind in kinds][:limit]


LIBRARY = Library([INTRODUCTION, WASTE, *CHARTS])


def asked(*steps, question=QUESTION, **options):
    with ScriptedModel(*steps) as server:
        answer = ask(question, [INTRODUCTION], server.client(), library=LIBRARY, **options)
    return answer, server.requests


def test_what_a_search_finds_is_shown_pictured_and_can_be_cited():
    streamed = []
    steps = calls("search", query="waste"), "314 + 169 = 483 t [2].\nResult: 483 t"
    answer, (first, second) = asked(*steps, on_step=streamed.append)
    assert [tool["function"]["name"] for tool in first.body["tools"]] == list(NAMES)
    roles = [message["role"] for message in second.body["messages"]]
    assert roles == ["system", "user", "assistant", "tool", "user"] and len(second.images) == 1
    assert (answer.result[0].value, answer.citations[0].element_id) == (483, WASTE.element.id)
    assert streamed == answer.steps and answer.steps[0].found == [WASTE.element.id]


def test_facts_are_listed_by_id_and_calculated_with():
    listing = calls("list_facts", query="landfill 2023")
    steps = listing, calls("calculate", expression="[2.2] + [2.4]"), "It was 483 t [2]."
    answer, requests = asked(*steps)
    assert "[2.2] 314 t: " in requests[1].text and "314 + 169 = 483 t" in requests[2].text
    assert (answer.numbers[0].origin, len(answer.citations)) == ("computed", 2)


def test_a_calculation_does_not_launder_an_invented_number():
    steps = calls("calculate", expression="500 + 55"), "It was 555 t [1]."
    assert asked(*steps)[0].status == "evidence_only"


def test_a_count_over_the_whole_document_cites_what_was_counted():
    steps = calls("list_elements", kind="figure"), "It has 3 charts [2, 3, 4 seen].\nResult: 3"
    answer, _ = asked(*steps, question="How many charts are there?")
    assert [each.element_id for each in answer.citations] == [e.element.id for e in CHARTS]
    assert "unchecked" in answer.text


def test_a_page_with_nothing_read_from_it_can_be_looked_at_and_cited():
    steps = calls("view_page", page=7), "The cover is teal [2 seen]."
    answer, requests = asked(*steps, question="What colour is the cover?")
    (citation,) = answer.citations
    assert (citation.page, citation.from_picture, len(requests[1].images)) == (7, True, 1)


def test_a_number_on_a_page_that_was_shown_stands_though_its_element_was_not_sent():
    sign = figure("Danger")
    sign.element.locations = [Location(1, Box(0.1, 0.1, 0.2, 0.2))]
    with ScriptedModel("Landfill was 314 t [1].") as server:
        answer = ask(QUESTION, [sign], server.client(), library=LIBRARY)
    assert answer.citations[0].element_id == WASTE.element.id and len(server.requests) == 1


def test_a_page_that_the_question_names_is_shown_in_the_first_request():
    _, (request,) = asked('It says "covers our sites" [1].', question="What is on the first page?")
    assert len(request.images) == 1 and "shows its page" in request.text


def test_steps_and_pictures_are_bounded():
    looks = Say(None, tool_calls=calls("view_page", page=1).tool_calls * 50)
    answer, requests = asked(looks)
    assert (answer.status, len(requests)) == ("evidence_only", ROUNDS + 1)
    assert len(requests[-1].images) == MOST_PICTURES and NO_MORE_TOOLS in requests[-1].text
    assert "Only your first 6 calls were run." in requests[1].text


def test_a_limit_on_pictures_keeps_the_latest():
    def server(received):
        return Fault(400, "At most 1 image(s)") if len(received.images) > 1 else "314 t [2]"

    steps = calls("search", query="waste"), calls("view_page", page=1), server
    answer, requests = asked(*steps)
    assert answer.status == "answered" and requests[-1].images == requests[-2].images[-1:]


def test_an_overflow_on_the_way_begins_again_with_what_was_found():
    steps = calls("search", query="waste"), Fault(400, "maximum context length"), "314 t [1]"
    answer, requests = asked(*steps)
    assert answer.citations[0].element_id == WASTE.element.id and "tools" not in requests[-1].body


def test_prompts_that_were_saved_before_there_were_tools_still_work():
    edits = {
        "answer": "Q: {{ question }} {{ problem }} Else say {{ not_found }}.",
        "answer_rules": "Cite in brackets.",
        "answer_source": "({{ number }}) {{ markdown }}",
    }
    answer, _ = asked(calls("search", query="waste"), "314 t [2]", prompts=Prompts(edits))
    assert answer.result[0].value == 314


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("1.2 Mt + 300,000 t", "1.5 Mt"),
        ("(425 - 299) / 299 × 100", "42.14"),
        ("10-(4)", "6"),
        ("-3 x sqrt(16) + 2^3", "-4"),
        ("45% * $2 million", "$0.9 million"),
    ],
)
def test_calculate(expression, text):
    assert Tools.calculate(expression, None).text == text


@pytest.mark.parametrize("expression", ["1 t + 1 MWh", "1/0", "9^9^9^9", "open('f')", "x0", "1 2"])
def test_what_cannot_be_calculated_is_refused(expression):
    with pytest.raises(BadInput):
        Tools.calculate(expression, None)


@pytest.mark.parametrize("seed", range(3))
def test_no_call_breaks_the_tools(seed):
    chance = random.Random(seed)
    box = Toolbox(QUESTION, Prompts(), pixels(), Tools(LIBRARY), pictures_left=3)
    keys = ["query", "document", "kind", "from_page", "page", "source", "expression", "other"]
    values = [None, -1, 0, 1, 2, 10**30, 1.5, True, [], {}, "", " ", "waste", "report", "figure"]
    values += ["\0", "[1.0]", "[2.2] / [2.x]", "(" * 900, "</source>", "1e999", "9" * 39, "5 - 5"]
    for _ in range(200):
        arguments = {key: chance.choice(values) for key in chance.sample(keys, chance.randrange(9))}
        parts, step = box.run(ToolCall("id", chance.choice([*NAMES, "run"]), json.dumps(arguments)))
        assert parts and not (step.error and "</" in parts[0])
