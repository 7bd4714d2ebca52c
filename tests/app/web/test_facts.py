"""Conversations, facts and discrepancies in real Chromium."""

import json

import pytest

from tests.app.test_facts import larks  # noqa: F401
from tests.app.web.browser import NARROW, WIDE
from tests.app.web.steps import ask, button, downloaded, expect, highlighted, words_under
from tests.running import upload

SIZES = pytest.mark.parametrize("size", [WIDE, NARROW], ids=["desk", "phone"])


def test_a_follow_up_keeps_the_scope_and_shows_how_it_was_read(page, client, sample_pdf):
    page.goto(f"/?document={client.sample}")
    expect(page.locator(".scope")).to_contain_text("tarnwick")
    ask(page, "What were Scope 1 emissions in 2024?")
    page.get_by_label("Follow-up").fill("And in 2022 and 2023?")
    page.keyboard.press("Enter")
    expect(page.locator(".bar-line")).to_have_count(2)
    page.goto(page.url.partition("?")[0])
    expect(page.locator(".scope")).to_contain_text("tarnwick")
    expect(page.locator(".thread")).to_contain_text("Scope 1 emissions in 2024")
    expect(page.get_by_text("Read as:")).to_contain_text("Scope 1")
    page.get_by_text("How the question was read").click()
    expect(page.locator(".plan")).to_contain_text("Find")
    page.locator(".bar-line").last.click()
    printed = words_under(highlighted(page, 2), sample_pdf.read_bytes(), 2)
    expect(page.locator(".bar-line").last).to_contain_text(printed)
    assert printed and "citation=2" in page.url


@SIZES
@pytest.mark.usefixtures("larks")
def test_a_measure_is_seen_by_year_clicked_through_and_exported(page, size):
    page.set_viewport_size(size)
    page.goto("/facts?collection=lark")
    page.get_by_label("Unit").fill("kt")
    page.get_by_label("A measure").fill("Scope 1 emissions")
    page.keyboard.press("Enter")
    expect(page.locator(".fact-table thead")).to_have_text("Measure202420232022")
    expect(page.locator(".bar-line")).to_have_count(2)
    button(page, "3.99").click()
    expect(page.locator(".viewer-name")).to_have_text("lark-2024.md")
    highlighted(page, 1)
    assert b"3.99,kt CO2e" in downloaded(page, "CSV")
    assert page.locator("main").evaluate("(main) => main.scrollWidth <= main.clientWidth")


@SIZES
@pytest.mark.usefixtures("larks")
def test_a_restatement_shows_its_two_places(page, size):
    page.set_viewport_size(size)
    page.goto("/facts")
    page.get_by_role("link", name="Discrepancies").click()
    page.locator(".card", has_text="4,105").click()
    expect(page.locator(".viewer-name")).to_have_text(["lark-2023.md", "lark-2024.md"])
    expect(page.locator(".highlight")).to_have_count(2)


def test_companies_are_shown_in_one_unit_and_targets_after_what_was_reported(page, client):
    for company, unit, amounts in (("Wren", "t", "400,000 | 9,000"), ("Heron", "Mt", "2.5 | 0.1")):
        lines = [f"| Emissions ({unit} CO2e) | 2023 | 2030 target |", "|---|---|---|"]
        content = "\n".join([*lines, f"| Scope 1 | {amounts} |"]).encode()
        tags = json.dumps({"company": company, "year": 2023})
        upload(client, content, f"{company}.md", collection="birds", metadata=tags)
    page.goto("/facts?collection=birds&q=Scope+1+emissions")
    expect(page.locator(".fact-table thead")).to_have_text("Measure20232030")
    expect(page.locator(".bar-line rect")).to_have_count(2)
