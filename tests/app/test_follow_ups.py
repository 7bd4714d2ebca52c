"""Answers from facts, and their follow-ups, through a real server."""

import json

import pytest

from tests.running import upload


@pytest.fixture(scope="module")
def ask(client):
    for company, (old, new) in {"Wren Paper": (4210, 3990), "Tern Glass": (880, 915)}.items():
        rows = ["| Emissions (t CO2e) | 2022 | 2023 |", "|---|---|---|"]
        rows += [f"| Scope 1 | {old:,} | {new:,} |", "| Scope 2 | 130 | 120 |"]
        tags = json.dumps({"company": company, "year": 2023})
        upload(client, "\n".join(rows).encode(), f"{company}.md", collection="birds", metadata=tags)

    def ask(question, **more):
        body = {"question": question, "collections": ["birds"], **more}
        return client.post("/v1/ask", json=body)

    return ask


def test_follow_ups_keep_what_they_do_not_name(ask):
    first = ask("What were Wren Paper's Scope 1 emissions in 2023?").json()
    year = ask("And in 2022?", follows=first["id"]).json()
    other = ask("What about Tern Glass?", follows=year["id"]).json()
    assert [each["result"][0]["value"] for each in (first, year, other)] == [3990, 4210, 880]
    assert other["read_as"] == "What were Tern Glass's Scope 1 emissions in 2022?"


def test_a_follow_up_to_no_answer_is_refused(ask):
    assert ask("And in 2022?", follows="0" * 32).status_code == 404


def test_each_operand_is_cited_in_its_own_report(ask):
    answer = ask("What is the sum of Wren Paper's and Tern Glass's Scope 1 in 2023?").json()
    assert (answer["result"][0]["value"], answer["plan"]["operation"]) == (4905, "sum")
    assert [each["quote"] for each in answer["citations"]] == ["3,990", "915"]
    assert len({each["document_id"] for each in answer["citations"]}) == 2


@pytest.mark.parametrize(
    ("narrowed", "values"),
    [({"collection": "BIRDS"}, {4210, 880}), ({"metadata": {"company": "Tern Glass"}}, {880})],
)
def test_a_follow_up_keeps_the_collection_and_tags(ask, narrowed, values):
    first = ask("What were Scope 1 emissions in 2023?", collections=None, **narrowed).json()
    then = ask("And in 2022?", collections=None, follows=first["id"]).json()
    assert {each["value"] for each in then["result"]} == values
    other = ask("What about Wren Paper?", collections=None, follows=then["id"]).json()
    assert [each["value"] for each in other["result"]] == [4210]


def test_a_mistyped_filter_is_neither_ignored_nor_taken_for_silence(ask, client):
    assert "check the collection" in ask("Scope 1?", collections=["brids"]).json()["answer"]
    for path in ("/v1/facts", "/v1/documents"):
        assert client.get(f"{path}?collection=Birds").json()["items"]
        assert "`collection`" in client.get(f"{path}?collections=birds").json()["detail"]
