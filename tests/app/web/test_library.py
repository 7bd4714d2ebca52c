"""The Library, Inspect and links in real Chromium."""

import io
import re

import openpyxl
import pymupdf
import pytest

from app.use_cases.keys import create_key
from tests.app.web.browser import NARROW, tab
from tests.app.web.steps import BRENNOCK, ask, button, expect, highlighted, words_under
from tests.running import open_home, prose_pdf, served, upload


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_a_cell_is_repaired_in_inspect_and_undone(page, client):
    page.goto(f"/library/{client.sample}/2")
    page.locator(".region.table").click()
    heading = page.locator(".data th").nth(3)
    assert heading.evaluate("(it) => getComputedStyle(it).textAlign") == "right"
    button(page, "377").click()
    page.keyboard.type("378")
    page.keyboard.press("Enter")
    expect(page.locator(".repaired")).to_have_text("378")
    assert "378" in client.post("/v1/ask", json={"question": BRENNOCK}).json()["answer"]
    button(page.locator(".repairs"), "Undo").click()
    expect(button(page, "377")).to_be_visible()


def test_only_a_locked_pdf_gets_a_password_box_and_a_duplicate_stays_said(page, sample_pdf):
    with pymupdf.open(stream=prose_pdf("The vault holds 12 rotors.")) as pdf:
        locked = pdf.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="a", owner_pw="b")
    page.set_viewport_size(NARROW)
    page.goto("/library")
    expect(page.locator(".drop")).to_contain_text("Markdown")
    page.locator("input[type=file]").set_input_files(
        [
            file("old.doc", b"\xd0\xcf\x11\xe0" + bytes(600)),
            file("Password policy.pdf", b"%PDF-1.7 and no more"),
            file("locked.pdf", locked),
            file("again.pdf", sample_pdf.read_bytes()),
        ]
    )
    expect(page.locator(".uploads")).to_contain_text("again.pdf is in the library already")
    expect(page.get_by_role("alert").first).to_contain_text("Save it without a password")
    expect(page.locator("input[type=password]")).to_have_accessible_name("Password of locked.pdf")
    assert page.locator(".uploads .notice .grow").first.bounding_box()["width"] > 300
    assert button(page, "Dismiss").first.bounding_box()["height"] >= 40


def test_the_library_asks_whose_report_it_is_and_tags_are_not_lost(page, client):
    key = upload(client, b"# Lark Mills Sustainability Report 2020\n\nWe spin.", "1.md")["id"]
    client.patch(f"/v1/documents/{client.sample}", json={"metadata": {"base_year": "2020"}})
    page.goto("/library")
    page.get_by_label("Filter documents").fill("year=2020")
    expect(page.locator(".documents .name")).to_have_text(["1.md"])
    page.get_by_label("Status").select_option("unsure")
    button(page, "Edit").click()
    page.get_by_label("Tag name").last.fill("Year")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("has no value")
    page.get_by_label("Tag value").fill("2021")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("two tags")
    button(page, "Cancel").click()
    button(page, "Lark Mills").click()
    expect(page.get_by_text("No document matches")).to_be_visible()
    assert client.get(f"/v1/documents/{key}").json()["metadata"]["company"] == "Lark Mills"

    page.goto(f"/library/{key}")
    button(page, "Move").click()
    page.get_by_label("Collection").fill("mills")
    button(page.get_by_role("dialog"), "Move").click()
    expect(page.get_by_text("collection mills")).to_be_visible()
    page.goto(f"/?document={key}")
    expect(page.locator(".scope")).to_have_text("In 1.md")
    client.delete(f"/v1/documents/{key}").raise_for_status()
    ask(page, BRENNOCK)
    expect(page.locator("button.number.found")).to_contain_text("377")
    expect(page.locator(".scope")).to_have_text("In all documents")


def test_a_citations_link_survives_a_full_stop_and_a_turn_of_the_page(page, client, sample_pdf):
    url = client.post("/v1/ask", json={"question": BRENNOCK}).json()["citations"][0]["url"]
    page.goto(f"{url}.")
    page.get_by_label("Next page").click()
    expect(page.get_by_text("Page 3 of")).to_be_visible()
    expect(page.locator(".highlight")).to_have_count(0)
    page.get_by_label("Previous page").click()
    assert words_under(highlighted(page, 2), sample_pdf.read_bytes(), 2) == "377"
    page.goto(url[:-9])
    expect(page.get_by_text("cut short or mistyped")).to_be_visible()


def test_links_open_after_signing_in_and_signing_out_twice_is_no_error(browser, home):
    with open_home(home) as exhibit:
        _, secret = create_key(exhibit, "Auditor", "read", None)
        _, outsider = create_key(exhibit, "Outsider", "read", ["empty"])
    with served(home) as client, tab(browser, client.base_url) as page:
        client.headers["Authorization"] = f"Bearer {secret}"
        page.goto(client.post("/v1/ask", json={"question": BRENNOCK}).json()["citations"][0]["url"])
        page.get_by_label("Access key").fill(secret)
        page.keyboard.press("Enter")
        highlighted(page, 2)
        page.context.clear_cookies()
        button(page, "Sign out").click()
        expect(page).to_have_url(re.compile("/sign-in$"))
        page.get_by_label("Access key").fill(outsider)
        page.keyboard.press("Enter")
        expect(page.get_by_text("Your key can only read")).to_be_visible()
        expect(page.get_by_role("link", name="Add documents")).to_have_count(0)


def test_a_workbooks_answer_is_highlighted_and_named_by_its_cells(page, client):
    pytest.importorskip("docling")
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["Depot", "Spare rotors"], ["Fallow", 4180], ["Gorse", 77]]:
        book.active.append(row)
    book.save(saved)
    key = upload(client, saved.getvalue(), "rotors.xlsx")["id"]
    page.goto(f"/?document={key}")
    ask(page, "How many spare rotors does the Fallow depot have?")
    expect(page.locator(".citation").first).to_contain_text("Sheet!A1:B3")
    assert "4180" in words_under(
        highlighted(page, 1), client.get(f"/v1/documents/{key}/pdf").content, 1
    )
