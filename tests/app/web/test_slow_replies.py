"""A reply that comes late must not undo what a person has done meanwhile."""

from tests.app.questionnaires.test_grid import QUESTIONS, begun, cells, finished, made
from tests.app.web.steps import BRENNOCK, ask, button, expect, opened, replies_held


def test_a_page_number_being_typed_outlasts_the_boxes_to_pick(page, client):
    panel = opened(page, client, made(client, QUESTIONS[:1]))
    expect(page.locator(".highlight")).to_be_attached()
    with replies_held(page, "**/values"):
        button(panel, "Pick on the page").click()
        page.get_by_label("Page number").fill("4")
    expect(page.locator(".pickable").first).to_be_attached()
    assert page.get_by_label("Page number").input_value() == "4"
    page.keyboard.press("Enter")
    expect(page.get_by_alt_text("Page 4")).to_be_visible()


def test_a_page_that_loads_late_does_not_turn_a_note_into_a_correction(page, client):
    path = finished(client, begun(client, ["How thirsty is our zeppelin?"]))
    with replies_held(page, "**/pages"):
        panel = opened(page, client, path)
        panel.get_by_title("Correct, or add a note").click()
        panel.get_by_label("Note").fill("Ask the company")
    expect(page.locator(".sheet img")).to_be_visible()
    assert panel.get_by_label("Page", exact=True).input_value() == ""
    button(panel, "Save").click()
    expect(panel).to_contain_text("Note: Ask the company")
    assert [cell["review"] for cell in cells(client, path)] == ["open"]


def test_pages_do_not_turn_before_their_number_is_known(page, client):
    path = made(client, QUESTIONS[:1])
    with replies_held(page, "**/pages"):
        opened(page, client, path)
        page.keyboard.press("]")
    expect(page.get_by_role("link", name="Open PDF")).to_be_visible()
    assert page.get_by_label("Page number").input_value() == "2"


def test_the_next_question_outlasts_the_answer_to_the_last(page):
    page.goto("/")
    with replies_held(page, "**/v1/ask"):
        ask(page, BRENNOCK)
        page.get_by_label("Question", exact=True).fill("How many people work")
    expect(button(page, "377 GWh")).to_be_visible()
    assert page.get_by_label("Question", exact=True).input_value() == "How many people work"


def test_what_is_typed_while_a_prompt_is_saved_stays_unsaved(page):
    page.goto("/prompts/table_summary")
    editor = page.get_by_label("Prompt text")
    saved = f"{editor.input_value()}\nZeppelin."
    editor.fill(saved)
    with replies_held(page, "**/v1/prompts/table_summary"):
        button(page, "Save").click()
        editor.fill(f"{saved} Quokka.")
    expect(page.locator("#toasts")).to_contain_text("Saved")
    assert editor.input_value() == f"{saved} Quokka."
    expect(page.get_by_text("Unsaved")).to_be_visible()
