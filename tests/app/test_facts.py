"""Facts as a data set, and discrepancies, over REST and on the command line."""

import csv
import io
import json

import openpyxl
import pytest

from app.use_cases.keys import create_key
from tests.running import open_home, run_exhibit, served, upload


def report(client, year, rows, collection="lark"):
    lines = [f"| Emissions (t CO2e) | {year - 1} | {year} |", "|---|---|---|"]
    lines += [f"| {name} | {old:,} | {new:,} |" for name, (old, new) in rows.items()]
    metadata = json.dumps({"company": "Lark Mills", "year": year})
    content = "\n".join(["# Climate", "", *lines]).encode()
    return upload(client, content, f"lark-{year}.md", collection=collection, metadata=metadata)[
        "id"
    ]


@pytest.fixture(scope="module")
def larks(client):
    old = {"Scope 1": (4210, 4105), "Scope 2": (1880, 1732), "Total": (6090, 5837)}
    new = {"Scope 1": (4250, 3990), "Scope 2": (1732, 1611), "Total": (5982, 5701)}
    return report(client, 2023, old), report(client, 2024, new)


def items(client, path="/v1/facts", **query):
    return client.get(path, params=query).raise_for_status().json()["items"]


def test_a_measure_is_listed_across_reports_in_the_unit_asked_for(client, larks):
    found = items(client, q="Scope 1 emissions", collection="lark", period="2023", unit="kt")
    ours = [each for each in found if each["label"].endswith("Scope 1")]
    assert {(f["entity"], f["value"], f["unit"], f["printed"], f["document_id"]) for f in ours} == {
        ("Lark Mills", 4.105, "kt CO2e", "4,105", larks[0]),
        ("Lark Mills", 4.25, "kt CO2e", "4,250", larks[1]),
    }
    assert 'class="highlight"' in client.get(ours[0]["url"]).text
    assert items(client, collection="lark", unit="MWh") == []


@pytest.mark.parametrize("query", [{}, {"period": "2023-2024"}, {"unit": "t"}])
def test_pages_give_each_fact_once(client, larks, query):
    whole, paged, offset = items(client, collection="lark", **query), [], 0
    while offset is not None:
        asked = {"collection": "lark", "limit": 4, "offset": offset, **query}
        page = client.get("/v1/facts", params=asked).json()
        paged, offset = paged + page["items"], page["next_offset"]
    assert paged == whole and len(whole) == (9 if "period" in query else 12)


def test_exports_hold_numbers_and_links(client, larks, tmp_path):
    text = client.get("/v1/facts", params={"document": larks[1], "format": "csv"}).content
    rows = list(csv.DictReader(io.StringIO(text.decode("utf-8-sig"))))
    assert [row["Value"] for row in rows] == ["4250", "3990", "1732", "1611", "5982", "5701"]
    run_exhibit(client.home, "facts", "-d", "lark-2024.md", "-o", tmp_path / "facts.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "facts.xlsx").active
    assert (sheet["D2"].value, sheet["L2"].hyperlink.target) == (4250, rows[0]["Link"])


@pytest.mark.parametrize(
    "query", [{"period": "soon"}, {"unit": "wombats"}, {"unit": "USD million"}]
)
def test_a_filter_that_is_not_understood_is_refused(client, query):
    assert client.get("/v1/facts", params=query).status_code == 422


def test_a_restatement_and_a_broken_total_are_found(client, larks):
    found = items(client, "/v1/discrepancies", collection="lark")
    assert [(each["kind"], [fact["value"] for fact in each["facts"]]) for each in found] == [
        ("restated", [4105, 4250]),
        ("restated", [5837, 5982]),
        ("does_not_add_up", [5701, 3990, 1611]),
    ]
    assert items(client, "/v1/discrepancies", q="scope 1", period="2023") == found[:1]
    assert items(client, "/v1/discrepancies", document=larks[0]) == []
    assert items(client, "/v1/discrepancies", document=client.sample) == []
    assert "does not add up" in run_exhibit(client.home, "discrepancies").stdout


def test_a_key_sees_only_its_own_collections(home):
    with served(home) as client:
        ours = report(client, 2023, {"Scope 1": (4210, 4105)})
        report(client, 2024, {"Scope 1": (4250, 3990)}, "other")
        assert len(items(client, "/v1/discrepancies")) == 1
        with open_home(home) as exhibit:
            _, secret = create_key(exhibit, "lark", "read", ["lark"])
        client.headers["Authorization"] = f"Bearer {secret}"
        for query in ({}, {"q": "Scope 1 emissions"}):
            assert {fact["document_id"] for fact in items(client, **query)} == {ours}
        assert items(client, collection="other") == items(client, "/v1/discrepancies") == []


def test_a_fiscal_year_end_that_would_be_ignored_is_refused(client, larks):
    body = {"metadata": {"fiscal_year_end": "June 30"}}
    assert "MM-DD" in client.patch(f"/v1/documents/{larks[0]}", json=body).json()["detail"]
