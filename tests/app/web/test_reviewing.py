"""Reviewing a grid in real Chromium: nothing that a person did is lost."""

import csv
import io
import re

import pytest

from tests.app.questionnaires.test_grid import QUESTIONS, begun, cells, finished, made, review
from tests.app.web.browser import NARROW, WIDE
from tests.app.web.steps import button, downloaded, expect, highlighted, opened, words_under
from tests.running import upload


def correct(page, **fields):
    page.locator(".review").get_by_title("Correct, or add a note").click()
    for label, text in fields.items():
        page.locator(".review").get_by_label(label).fill(text)
    button(page, "Save").click()
    expect(page.locator(".review form")).to_have_count(0)


def test_an_older_tab_meets_a_conflict_and_a_double_click_accepts_one_cell(page, client):
    path = made(client, QUESTIONS[:3])
    panel = opened(page, client, path)
    expect(button(panel, "Accept")).to_be_visible()
    review(client, path, 1, "corrected", value=345, unit="kt", note="Restated")
    button(panel, "Accept").click()
    expect(page.locator("#toasts")).to_contain_text("changed this cell meanwhile")
    expect(panel).to_contain_text("Restated")

    button(panel, "Next ›").click()
    expect(panel.locator("h2")).to_contain_text("Brennock")
    button(panel, "Accept").hover()
    page.mouse.down(), page.mouse.up()
    expect(panel.locator("h2")).to_contain_text("injuries")
    button(panel, "Accept").hover()
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    correct(page, Note="Seen")
    assert [cell["review"] for cell in cells(client, path)] == ["corrected", "accepted", "open"]


def test_a_new_questionnaire_can_be_started_without_scrolling(page):
    page.set_viewport_size({**NARROW, "height": 500})
    page.goto("/questionnaires")
    button(page, "New questionnaire").click()
    expect(button(page, "Start")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("size", [WIDE, NARROW], ids=["desk", "phone"])
def test_corrections_notes_and_undo(page, client, sample_pdf, size):
    page.set_viewport_size(size)
    path = made(client, QUESTIONS[:1])
    panel, cell = opened(page, client, path), page.locator(".cell")
    correct(page, Note="Checked")
    expect(cell).to_contain_text("2024")
    assert words_under(highlighted(page, 2), sample_pdf.read_bytes(), 2) == "344"
    correct(page, Value="1,405,640")
    correct(page, **{"Answer in words": "Not disclosed"})
    expect(cell).to_have_text("Not disclosednotecorrected")
    button(panel, "Undo").click()
    expect(cell).to_contain_text("1,405,640 t CO2e")
    expect(panel).to_contain_text("History (4)")
    button(panel, "Close").click()
    [row] = csv.DictReader(io.StringIO(downloaded(page, "CSV").decode("utf-8-sig")))
    assert (row["Value"], row["Period"], row["Note"]) == ("1405640", "2024", "Checked")


def test_a_question_file_is_previewed_and_its_questions_are_edited(page):
    page.goto("/questionnaires")
    button(page, "New questionnaire").click()
    button(page, "Upload a file").click()
    content = f"Question #,Question\n7,{QUESTIONS[0]}\n".encode()
    file = {"name": "q.csv", "mimeType": "text/csv", "buffer": content}
    page.get_by_label("Question file").set_input_files(file)
    expect(page.locator(".preview")).to_have_text(f"{QUESTIONS[0]} 7")
    button(page, "Start").click()
    expect(button(page, "Run again")).to_be_visible()
    button(page, "Edit questions").click()
    page.get_by_label("Unit").fill("Mt")
    button(page, "Save").click()
    expect(page.locator(".cell")).to_contain_text("0.344 Mtprinted as 344")


def test_a_value_picked_on_the_page_is_proposed_in_the_collection_alone(page, client, sample_pdf):
    table = "| Site | Energy 2024 (MWh) |\n|---|---|\n| Aldmoor | 9,000 |\n| Brennock | {} |"
    near = upload(client, table.format("401,000").encode(), "near.md")["id"]
    far = upload(client, table.format("7").encode(), "far.md", collection="other")["id"]
    documents = [client.sample, near, far]
    path = finished(client, begun(client, ["How thirsty is our zeppelin?"], documents=documents))
    panel = opened(page, client, path)
    button(panel, "Pick on the page").click()
    page.get_by_label("Page number").fill("2")
    page.keyboard.press("Enter")
    page.get_by_role("button", name=re.compile("^Brennock.*377 GWh")).click()
    expect(panel).to_contain_text("Picked: 377 GWh")
    assert words_under(highlighted(page, 2), sample_pdf.read_bytes(), 2) == "377"

    page.goto(f"{path.removeprefix('/v1')}?document={near}&question=1")
    expect(panel.locator(".candidate").first).to_contain_text("As picked elsewhere")
    page.keyboard.press("1")
    expect(page.locator(".cell.corrected")).to_have_count(2)
    values = [
        c["value"] / (1000 if c["unit"] == "MWh" else 1) for c in cells(client, path) if c["value"]
    ]
    assert (
        sorted(values) == [377, 401] and len({c["unit"] for c in cells(client, path)} - {""}) == 1
    )
    assert not any(c["proposed"] for c in client.get(f"{path}/cells/{far}/1").json()["candidates"])


def test_each_figure_of_a_sentence_can_be_picked_and_so_can_a_sentence(page, client):
    text = b"We emitted 16 Mt CO2e and our buyers 402 Mt CO2e.\n\nQuill and Partners assured it."
    documents = [upload(client, text, "two.txt")["id"]]
    path = finished(client, begun(client, ["How thirsty is our zeppelin?"], documents=documents))
    page.goto(f"{path.removeprefix('/v1')}?document={documents[0]}&question=1")
    button(panel := page.locator(".review"), "Pick on the page").click()
    page.get_by_role("button", name="We emitted").last.click()
    page.get_by_role("radio", name=re.compile("^402 Mt")).check()
    page.keyboard.press("Enter")
    expect(panel).to_contain_text("Picked: 402 Mt CO2e")
    button(panel, "Pick on the page").click()
    page.get_by_role("button", name="Quill").last.click()
    expect(panel).to_contain_text("Picked: Quill and Partners assured it.")
