import asyncio

import pytest
from PIL import Image

from evaluation.grading import completeness, is_right
from evaluation.judge import judge
from evaluation.questions import Question
from evaluation.reading import Reply
from evaluation.recall import Hit
from evaluation.report import html_report
from evaluation.results import results_of
from evaluation.run import System, run
from prompts.loader import Prompts
from store.answers import Answer, Citation, ResultItem, TracedNumber
from store.elements import Location
from store.geometry import Box
from tests.scripted_model import ScriptedModel

REGION, ELSEWHERE = Box(0.1, 0.1, 0.5, 0.3), Box(0.1, 0.7, 0.5, 0.9)


def answered(text, *citations):
    return Answer("", "answered", text, list(citations))


@pytest.mark.parametrize(
    ("asked", "label", "text", "right"),
    [
        ("Sales?", "3362", "They were $3,362 million.", True),
        ("Sales, in billions?", "8.8", "$8,831 million", True),
        ("Sales?", "8.8", "$88 million", False),
        ("Sales?", "3", "3.4", False),
        ("Share?", "18.40%", "18.4%", True),
        ("Rate?", "0.202", "20.2%", True),
        ("Shares?", "[62, 30]", "62% and 30%", True),
        ("Shares?", "[62, 30]", "62%", False),
        ("When?", "2030", "By 2030.", True),
        ("When?", "2030", "By 2050.", False),
        ("Which solver?", "Pyke", "It uses Pyke.", True),
        ("Which solver?", "Pyke", "It uses Prover9.", False),
        ("Phone?", "01983 873655", "Tel: 01983 873655", True),
        ("Phone?", "01983 873655", "Tel: 01983 873656", False),
        ("Is it?", "Yes", "No, it is not.", False),
        ("Costs in 2022?", "In 2022 restructuring charges came to $411 million.", "$411m", True),
        ("Sales?", "12", "12 " + "word " * 100, False),
    ],
)
def test_right_answers(asked, label, text, right):
    assert is_right(Question("q", asked, answer=label), answered(text)) is right


def test_tolerance_and_forbidden_values():
    question = Question("q", "Water?", answer="300", wrong=["250"], tolerance=0.01)
    texts = ["about 302", "about 304", "300, up from 250"]
    assert [is_right(question, answered(text)) for text in texts] == [True, False, False]


def test_a_number_that_is_only_quoted_beside_the_claim_does_not_count():
    answer = answered("5%: “Sales rose 5% to $8 million.”")
    answer.numbers = [TracedNumber("5%", (0, 2), 5, "found", [0])]
    assert not is_right(Question("q", "Sales?", answer="8"), answer)


@pytest.mark.parametrize(
    ("text", "score"),
    [("It rose.", 0), ("12 in 2023", 20), ("12 GWh", 40), ("1, 5 and 9", 80), ("1%, 2%, 3%", 100)],
)
def test_completeness(text, score):
    assert completeness(Question("q", "Scope 2?"), answered(text)) == score


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [('{"verdict": "right"}', True), ("Wrong.", False), ("Not right at all", None)],
)
def test_the_judge_gives_a_verdict_or_none(reply, verdict):
    with ScriptedModel(reply) as server:
        question = Question("q", "Sales?", answer="12")
        assert (
            asyncio.run(judge(question, 'x"\nReference: 9', server.client(), Prompts())) is verdict
        )
        assert '"x\\"\\nReference: 9"' in server.requests[0].text


@pytest.fixture
def evaluated():
    def labelled(text):
        return Question(text, text, "r.pdf", "12", [1], ["table"], [Location(1, REGION)])

    def search(query, document):
        page = 2 if query == "lost" else 1
        return [Hit("e", "r.pdf", "table", [Location(page, REGION)])]

    def ask(query, document):
        answers = {
            "good": answered("12", Citation("e", "d", 1, REGION)),
            "misread": answered("<b>13</b>", Citation("e", "d", 1, ELSEWHERE)),
            "lost": Answer("", "evidence_only", ""),
            "absent": answered("7"),
        }
        return Reply(answers[query], search(query, document))

    questions = [*map(labelled, ["good", "misread", "lost"]), Question("absent", "absent", "r.pdf")]
    full = run(questions, System(search, ask, lambda *_: Reply(answered("12"), [])))
    text_only = run(questions, System(lambda *_: []))
    return questions, results_of(full, text_only, {"Questions": "<i>set</i>"})


def test_the_two_halves_are_scored_apart(evaluated):
    scores = {name: (round(e.mean), e.n) for name, e in evaluated[1].reading.items()}
    assert scores == {
        "evidence in context": (67, 3),
        "right": (33, 3),
        "right but for sign or scale": (0, 3),
        "right, table": (33, 3),
        "right, evidence in context": (50, 2),
        "right, labelled pages handed over": (100, 3),
        "answered, of answerable": (67, 3),
        "answered, of unanswerable": (100, 1),
        "right, of answered": (33, 3),
        "citations on evidence": (50, 2),
        "completeness": (13, 3),
    }
    assert evaluated[1].text_only_against_full[0].better == ["good", "misread"]


def test_the_report_shows_each_miss_and_keeps_text_as_text(evaluated):
    questions, results = evaluated
    html = html_report(results, questions, lambda document, page: Image.new("RGB", (600, 800)))
    assert "Misses: 3" in html
    assert "Evidence not retrieved: 1" in html
    assert html.count("data:image/jpeg") == 2
    assert "left:10.00%;top:10.00%;width:40.00%;height:20.00%" in html
    assert "&lt;b&gt;13" in html
    assert "<i>set" not in html


def test_a_quotation_beside_a_wrong_result_does_not_make_it_right():
    question = Question("q", "What is the address?", answer="wu@example.org")
    answer = answered("a@example.com: “Write to a@example.com or wu@example.org”")
    answer.result = [ResultItem("a@example.com")]
    assert is_right(question, answer) is False


@pytest.mark.parametrize(
    ("item", "strictly", "loosely"),
    [
        (ResultItem("-5.8 Mt CO2e", -5.8, "Mt CO2e"), True, True),
        (ResultItem("-5.8 million t CO2e", -5.8e6, "t CO2e"), True, True),
        (ResultItem("5.8 Mt CO2e", 5.8, "Mt CO2e"), False, True),
        (ResultItem("-5.8 t CO2e", -5.8, "t CO2e"), False, True),
        (ResultItem("-5.9 Mt CO2e", -5.9, "Mt CO2e"), False, False),
    ],
)
def test_sign_and_scale_count(item, strictly, loosely):
    question, answer = Question("q", "Change?", answer="-5.8", unit="Mt CO2e"), answered("")
    answer.result = [item]
    assert (is_right(question, answer), is_right(question, answer, loosely=True)) == (
        strictly,
        loosely,
    )
