"""The workbench in real Chromium. Any script error or breach of the policy fails a test."""

import csv
import io
import re
import threading

import openpyxl
import pymupdf
import pytest
from PIL import Image, ImageChops

from app.use_cases.keys import create_key
from tests.app.web.browser import NARROW, tab
from tests.app.web.steps import BRENNOCK, ask, button, downloaded, expect, highlighted, words_under
from tests.running import open_home, prose_pdf, served, upload
from tests.scripted_model import Fault, ScriptedModel, calls

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'


def test_a_new_user_uploads_a_turned_page_and_clicks_through(browser, tmp_path):
    sentence = "Tighten the flange bolts to 287 Nm."
    with pymupdf.open() as pdf:
        sheet = pdf.new_page()
        sheet.insert_text((90, 130), "Drain the pump before any work begins.")
        sheet.insert_text((90, 560), sentence)
        sheet.set_cropbox(pymupdf.Rect(30, 50, 560, 800))
        sheet.set_rotation(90)
        content = pdf.tobytes()
    files = [
        {"name": name, "mimeType": "application/pdf", "buffer": buffer}
        for name, buffer in [("broken.pdf", b"%PDF-1.7 and no more"), ("pump.pdf", content)]
    ]
    with served(tmp_path / "new") as client, tab(browser, client.base_url) as page:
        page.goto("/")
        page.get_by_role("link", name="Add documents").click()
        expect(page.get_by_text("No documents yet")).to_be_visible()
        page.locator("input[type=file]").set_input_files(files)
        expect(page.get_by_role("alert")).to_contain_text("broken.pdf")
        expect(page.locator(".documents .status")).to_have_text("Ready")
        page.get_by_role("link", name="pump.pdf").click()
        expect(page.get_by_text("Beyond the text layer")).to_be_visible()
        page.get_by_role("link", name="Ask about it").click()
        ask(page, "To what torque are the flange bolts tightened?")
        button(page, "287 Nm").click()
        box = highlighted(page, 1)
        assert "287" in words_under(box, content, 1) and words_under(box, content, 1) in sentence
        assert box.height > box.width
        served_picture = client.get(page.locator(".sheet img").get_attribute("src")).content
        picture = Image.open(io.BytesIO(served_picture)).convert("L")
        inside = picture.crop(tuple(box * pymupdf.Matrix(*map(float, picture.size))))
        assert ImageChops.invert(inside).getextrema()[1] > 150  # there is ink under it

        client.process.kill()
        ask(page, "And the lid bolts?")
        expect(page.get_by_role("alert")).to_contain_text("Check that it is running")


@pytest.mark.parametrize(
    ("question", "number", "words"),
    [
        (BRENNOCK, 2, "377"),
        ("What were Scope 1 emissions in 2024?", 2, "344"),
        ("How many lost-time injuries were there in 2025?", 4, "11"),
    ],
)
def test_the_highlight_sits_on_the_cell_or_point(page, sample_pdf, question, number, words):
    page.goto("/")
    ask(page, question)
    page.locator("button.number.found").click()
    assert words_under(highlighted(page, number), sample_pdf.read_bytes(), number) == words


def test_the_highlight_keeps_its_place_through_zoom_turning_and_links(page, sample_pdf):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/")
    ask(page, BRENNOCK)
    first = highlighted(page, 2)
    width = page.locator(".sheet").bounding_box()["width"]
    button(page, "Zoom in").click()
    assert page.locator(".sheet").bounding_box()["width"] > width
    assert list(highlighted(page, 2)) == pytest.approx(list(first), abs=0.002)
    page.keyboard.press("]")
    expect(page.get_by_role("link", name="Open PDF")).to_have_attribute("href", re.compile("=3$"))
    expect(page.locator(".highlight")).to_have_count(0)
    page.locator(".citation").click()
    assert list(highlighted(page, 2)) == pytest.approx(list(first), abs=0.002)
    assert downloaded(page, "Highlighted PDF").startswith(b"%PDF")

    links = []
    for card in (".answer", ".citation"):
        button(page.locator(card), "Copy link").click()
        page.wait_for_function(
            "async (old) => await navigator.clipboard.readText() != old",
            arg=links[-1] if links else "",
        )
        links.append(page.evaluate("navigator.clipboard.readText()"))
    page.set_viewport_size(NARROW)
    for link, part in zip(links, ("/answers/", "/view/"), strict=True):
        assert part in link
        page.goto(link)
        page.locator(".viewer").scroll_into_view_if_needed()
        assert words_under(highlighted(page, 2), sample_pdf.read_bytes(), 2) == "377"
        # Small print is enlarged until it can be read.
        assert page.locator(".sheet").bounding_box()["width"] > 1.5 * NARROW["width"]
    page.goto("/")
    expect(page.locator(".earlier a").first).to_contain_text(BRENNOCK)


def test_a_citation_opens_without_scripts(browser, client, sample_pdf):
    [citation] = client.post("/v1/ask", json={"question": BRENNOCK}).json()["citations"]
    with tab(browser, client.base_url, java_script_enabled=False) as page:
        page.goto(citation["url"])
        assert words_under(highlighted(page, 2), sample_pdf.read_bytes(), 2) == "377"


def test_a_repeated_figure_is_stepped_through(page):
    page.goto("/")
    ask(page, "Explain the heat recovery loop at the Dunmarrow plant")
    page.locator(".citation", has_text="Heat recovery loop").filter(has_text="Figure ·").click()
    expect(page.locator(".places")).to_contain_text("Place 1 of 2")
    first = highlighted(page, 4)
    button(page, "Next place").click()
    assert highlighted(page, 6).y0 > first.y0


def test_evidence_comes_first_and_a_model_fault_can_be_retried(browser, home):
    release = threading.Event()

    def sums(request):
        release.wait(120)
        sources = request.text.split("<source ")
        [at] = [at for at, source in enumerate(sources) if "231,500" in source]
        return f"Together they used 468 + 377 = 845 GWh [{at}]."

    with (
        ScriptedModel(Fault(401, "the key is wrong"), calls("view_page", page=3), sums) as model,
        served(home, vlm_url=model.url, vlm_model="scripted") as client,
        tab(browser, client.base_url) as page,
    ):
        page.goto("/")
        ask(page, "What was the combined energy use of the Aldmoor and Brennock plants?")
        button(page, "Try again").click()
        expect(page.locator(".exhibit table", has_text="231,500")).to_be_visible()
        expect(page.locator(".exhibit img.crop").first).to_be_attached()
        expect(page.get_by_text("The model is using view page: 3")).to_be_visible()
        release.set()
        expect(page.locator("button.number.computed")).to_contain_text("845")
        page.get_by_text("The model's steps").click()
        expect(page.locator(".plan li")).to_have_text("View page · 3")


def test_found_computed_and_estimated_numbers_differ_in_more_than_colour(page, client):
    key = client.post("/v1/ask", json={"question": BRENNOCK}).json()["id"]
    answer = client.get(f"/v1/answers/{key}").json()
    answer["answer"] = "1 2 3"
    answer["numbers"] = [
        {**answer["numbers"][0], "origin": origin, "span": [2 * at, 2 * at + 1]}
        for at, origin in enumerate(["found", "computed", "estimated"])
    ]
    page.route(f"**/v1/answers/{key}", lambda route: route.fulfill(json=answer))
    page.goto(answer["url"])
    expect(numbers := page.locator("button.number")).to_have_count(3)
    lines = numbers.evaluate_all("(all) => all.map((it) => getComputedStyle(it).borderBottomStyle)")
    assert len(set(lines)) == 3


def test_inspect_shows_an_element_in_each_form(page, client):
    page.goto(f"/library/{client.sample}/2")
    page.locator(".region.table").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Table 1")
    expect(page.get_by_alt_text("The element as it is printed")).to_be_visible()
    expect(page.locator("section", has_text="What search sees").locator("pre")).to_contain_text(
        "Brennock"
    )
    expect(page.locator("pre.sent")).to_contain_text("231,500")
    rows = list(csv.reader(io.StringIO(downloaded(page, "Download CSV").decode("utf-8-sig"))))
    assert rows[2] == ["Brennock", "231,500", "104,900", "377", "498"]


def test_failed_pages_come_first(page, client):
    path = f"/v1/documents/{client.sample}/pages"
    pages = client.get(path).json()
    pages["items"][3].update(outcome="failed", reason="Its content is damaged.")
    page.route(f"**{path}", lambda route: route.fulfill(json=pages))
    page.goto(f"/library/{client.sample}")
    expect(page.locator("a.page").first).to_have_text("Its content is damaged.Page 4Failed")
    button(page, "Scanned 1").click()
    expect(page.locator("a.page")).to_have_text(["Page 5Scanned"])


def test_metadata_is_edited_and_filtered_on(page):
    page.goto("/library")
    button(page.get_by_role("row", name="tarnwick"), "Edit").click()
    page.get_by_label("Tag name").last.fill("sector")
    page.get_by_label("Tag value").fill("Packaging")
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_label("Filter documents").fill("sector=steel")
    expect(page.get_by_text("No document matches")).to_be_visible()
    page.get_by_label("Filter documents").fill("sector=packaging")
    expect(page.locator(".documents .name")).to_have_count(1)


def test_a_prompt_is_tried_saved_indexed_compared_and_rolled_back(page, client):
    def descriptions():
        elements = client.get(f"/v1/documents/{client.sample}/pages/2/elements").json()["items"]
        return " ".join(element["description"] for element in elements)

    page.goto("/prompts/table_summary")
    editor = page.get_by_label("Prompt text")
    shipped = editor.input_value()
    editor.fill("{{ no_such_variable }}")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("no_such_variable")
    editor.fill(f"{shipped}\nZeppelin.")
    button(page, "Try on samples").click()
    expect(page.locator(".trial .added").first).to_contain_text("Zeppelin")
    button(page, "Save").click()
    expect(page.locator(".stats")).to_contain_text("Model calls0")
    assert "Zeppelin" not in descriptions()
    button(page, "Re-index").click()
    expect(page.get_by_text("Version 2 is now in use")).to_be_visible()
    assert "Zeppelin" in descriptions()

    button(page, "Compare").click()
    questions = f"question,document,pages\n{BRENNOCK},{client.sample},2\n".encode()
    file = {"name": "q.csv", "mimeType": "text/csv", "buffer": questions}
    page.locator("dialog input[type=file]").set_input_files(file)
    button(page.get_by_role("dialog"), "Compare").click()
    expect(page.get_by_text("0 better, 0 worse, 1 the same")).to_be_visible()
    button(page, "Roll back to it").click()
    expect(page.locator(".version", has_text="Version 1")).to_contain_text("In use")
    assert "Zeppelin" not in descriptions()
    expect(button(page, "Re-index")).to_be_visible()  # the edit is still saved


def test_a_questionnaire_is_reviewed_by_keyboard_and_exported(page, sample_pdf):
    page.goto("/questionnaires")
    button(page, "New questionnaire").click()
    button(page, "Type them").click()
    page.locator("textarea").fill(f"{BRENNOCK}\nWhat were Scope 3 emissions in 2025?")
    button(page, "Clear these").click()
    page.get_by_label("tarnwick").check()
    button(page, "Start").click()
    expect(button(page, "Run again")).to_be_visible()
    page.locator(".cell", has_text="377 GWh").click()
    assert words_under(highlighted(page, 2), sample_pdf.read_bytes(), 2) == "377"
    page.keyboard.press("a")
    expect(page.locator(".review h2")).to_contain_text("Scope 3")
    page.keyboard.press("c")
    page.keyboard.type("1,250.5")
    page.keyboard.press("Tab")
    page.keyboard.type("kt")
    page.get_by_label("Page number").fill("6")
    page.get_by_label("Note").press("Enter")
    expect(page.locator(".cell.corrected")).to_contain_text("1,250.5 kt")
    expect(button(page, "Reviewed 2")).to_be_visible()
    page.reload()
    expect(page.locator(".review")).to_contain_text(re.compile("Corrected: 1,250.5 kt.*page 6"))

    sheet = openpyxl.load_workbook(io.BytesIO(downloaded(page, "Export XLSX")))["Answers"]
    columns = {column[0].value: column[1:] for column in sheet.columns}
    assert [cell.value for cell in columns["Value"]] == [377, 1250.5]
    assert [cell.value for cell in columns["Review"]] == ["accepted", "corrected"]
    page.goto(columns["Link"][0].hyperlink.target)
    assert words_under(highlighted(page, 2), sample_pdf.read_bytes(), 2) == "377"


def test_markup_stays_text_on_every_screen(page, client):
    name = "<img src=x onerror=window.ran=1>.pdf"
    key = upload(client, prose_pdf(f"The quokka valve {MARKUP} opens at 73 bar."), name)["id"]
    client.patch(f"/v1/documents/{key}", json={"metadata": {"company": MARKUP}})
    question = f"Explain the quokka valve {MARKUP}"
    answer = client.post("/v1/ask", json={"question": question, "documents": [key]}).json()
    form = {"files": {"file": ("q.txt", question)}, "data": {"name": MARKUP, "documents": key}}
    grid = client.post("/v1/questionnaires", **form).json()
    citation = answer["citations"][0]
    for url, place in {
        "/": ".earlier",
        "/library": ".documents",
        f"/library/{key}": ".screen",
        f"/library/{key}/1?element={citation['element_id']}": "pre.sent",
        answer["url"]: ".passage",
        citation["url"]: ".viewer-name",
        "/questionnaires": "table",
        f"{grid['url']}?document={key}&question=1": ".review h2",
        f"/answers/{name}": ".empty",
    }.items():
        policy = page.goto(url).headers["content-security-policy"]
        expect(page.locator(place).first).to_contain_text("img src=x onerror=")
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert page.locator("img[src=x], main script").count() == 0
        assert page.evaluate("window.ran") is None


def test_each_screen_loads_fails_and_recovers_on_a_narrow_window(page, client):
    page.set_viewport_size(NARROW)
    document, held = f"/library/{client.sample}", []
    for url in ("/", "/library", document, f"{document}/2", "/questionnaires", "/prompts"):
        page.route("**/v1/**", lambda route: held.append(route))
        with page.expect_request("**/v1/**"):
            page.goto(url)
        expect(page.get_by_text("Loading…")).to_be_visible()
        page.route("**/v1/**", lambda route: route.abort())
        while held:
            held.pop().abort()
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        page.unroute_all()
        button(page, "Try again").click()
        expect(page.locator("main :is(h1, textarea)").first).to_be_visible()
        assert page.locator("main").evaluate("(main) => main.scrollWidth <= main.clientWidth")
    page.goto("/library/absent")
    expect(page.get_by_role("alert")).to_contain_text("There is no document 'absent'")


def test_a_reader_signs_in_and_is_offered_no_changes(browser, home):
    with open_home(home) as exhibit:
        _, secret = create_key(exhibit, "Auditor", "read", None)
    with served(home) as client, tab(browser, client.base_url) as page:
        page.goto("/library")
        page.get_by_label("Access key").fill(secret)
        page.keyboard.press("Enter")
        expect(page.locator(".documents .name")).to_be_visible()
        expect(page.get_by_role("button", name=re.compile("Choose files|Delete"))).to_have_count(0)
        page.get_by_role("link", name="Ask").click()
        ask(page, BRENNOCK)
        expect(button(page, "377 GWh")).to_be_visible()


def test_the_model_test_says_what_to_set_when_there_is_no_model(page):
    page.goto("/prompts")
    button(page, "Test the model").click()
    expect(page.get_by_text("Set EXHIBIT_VLM_URL")).to_be_visible()
