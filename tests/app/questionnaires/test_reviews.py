"""No review is lost, and a row can be compared."""

import pytest
import typer

from app.interfaces.commands.common import typed_number
from app.use_cases.questionnaires.cells import BriefCell
from app.use_cases.questionnaires.findings import refilled
from store.answers import Alternative, Citation, ResultItem
from store.geometry import WHOLE_PAGE
from store.questionnaires import Amendment, Entry, Finding, Question, norm_of
from tests.app.questionnaires.test_grid import (
    QUESTIONS,
    begun,
    cells,
    csv_rows,
    finished,
    made,
    review,
    run_again,
)
from tests.running import prose_pdf, upload


def test_undo_steps_back_through_the_history_and_an_older_view_conflicts(client):
    path = made(client, QUESTIONS[:1])
    [seen] = cells(client, path)
    review(client, path, 1, "corrected", value=1, note="First")
    assert review(client, path, 1, "accepted", revision=seen["revision"]).status_code == 409
    assert review(client, path, 1, "accepted").status_code == 409
    review(client, path, 1, "corrected", value=2)
    first = review(client, path, 1, "undo").json()
    assert (first["value"], first["note"]) == (1, "First")
    again = review(client, path, 1, "undo").json()
    assert (again["review"], again["value"], again["can_undo"]) == ("open", 344_000, False)
    assert [(step["action"], step["shown"]) for step in again["history"]] == [
        ("corrected", "1"),
        ("corrected", "2"),
        ("undone", "1"),
        ("undone", ""),
    ]
    assert review(client, path, 1, "undo").status_code == 409


@pytest.mark.parametrize("more", [{}, {"value": 344_000, "unit": "t CO2e", "page": 2}])
def test_a_note_keeps_the_period_and_the_highlight(client, more):
    path = made(client, QUESTIONS[:1])
    [before] = cells(client, path)
    after = review(client, path, 1, "corrected", note="Checked", **more).json()
    assert (after["note"], after["period"], after["url"]) == ("Checked", "2024", before["url"])
    gone = review(client, path, 1, "corrected", answer="Not disclosed", **more).json()
    assert (gone["shown"], gone["value"], gone["page"], gone["url"]) == (
        "Not disclosed",
        None,
        None,
        "",
    )


def test_a_change_stays_marked_and_its_answers_stay_until_someone_looks():
    def run(entry, text):
        return refilled(
            entry, Entry("d", 1, Finding("answered", text, answer_id=f"{text}{entry.revision}"))
        )

    first = Entry("d", 1, Finding("answered", "a", answer_id="a"))
    assert run(first, "a") == first
    assert run(run(first, "b"), "b").changed_from == first.finding
    assert run(run(first, "b"), "c").answer_ids == {"a", "b0", "c0"}
    assert run(run(first, "b"), "a").changed_from is None


def test_a_row_has_one_unit_and_what_cannot_be_compared_is_flagged():
    typed = [
        (2, "Mt", "2024"),
        (300, "thousand tonnes", "FY2024"),
        (5, "t", "2023"),
        (9, "GWh", "2024"),
    ]
    entries = [
        Entry("d", 1, Finding("not_found", ""), amendment=Amendment("", value, unit, period=period))
        for value, unit, period in typed
    ]
    norm = norm_of(Question("?"), [(e.measure.unit, e.measure.year, "", 1) for e in entries])
    assert [(c.value, c.unit, c.unlike) for c in (BriefCell.of(e, norm) for e in entries)] == [
        (2_000_000, "t", []),
        (300_000, "t", []),
        (5, "t", ["period"]),
        (9, "GWh", ["unit"]),
    ]


def test_questions_are_edited_and_take_their_reviews_along(client):
    other = upload(client, prose_pdf("Scope 1 emissions in 2024 were 1.5 Mt CO2e."))["id"]
    path = finished(client, begun(client, QUESTIONS[1::-1], documents=[client.sample, other]))
    review(client, path, 1, "corrected", value=380, unit="GWh")
    review(client, path, 2, "accepted")
    items = [{"number": 2, "text": QUESTIONS[0], "unit": "kilotonnes"}, {"text": QUESTIONS[2]}]
    assert client.put(f"{path}/questions", json={"items": items}).status_code == 409
    client.put(f"{path}/questions?confirm=true", json={"items": items}).raise_for_status()
    finished(client, path)
    ours = cells(client, path, document=client.sample)
    assert [(c["review"], c["value"]) for c in ours] == [("accepted", 344), ("open", 11)]
    run_again(client, path)
    assert client.get(f"/answers/{ours[1]['finding']['answer_id']}").status_code == 200
    rows = csv_rows(client.get(f"{path}/export?format=csv").content)
    first = {(row["Value"], row["Unit"], row["Period"]) for row in rows if row["Number"] == "1"}
    assert first == {("344", "kt", "2024"), ("1500", "kt", "2024")}
    assert any("1.5 Mt" in row["As printed"] for row in rows)


def test_a_question_about_another_year_reopens_its_review(client):
    path = made(client, QUESTIONS[:1])
    review(client, path, 1, "corrected", value=345, unit="kt", note="Checked")

    def reworded(text):
        client.put(f"{path}/questions", json={"items": [{"number": 1, "text": text}]})
        [cell] = cells(client, finished(client, path))
        return cell["review"], cell["note"]

    assert reworded(QUESTIONS[0].replace("What were", "How high were")) == ("corrected", "Checked")
    assert reworded(QUESTIONS[0].replace("2024", "2023")) == ("open", "Checked")
    assert review(client, path, 1, "undo").json()["value"] == 345


def test_a_value_on_the_command_line_may_have_separators_but_no_decimal_comma():
    assert [*map(typed_number, ["1,405,640.5", "1 405", "−.5"])] == [1405640.5, 1405, -0.5]
    for text in ("1,5", "0,500", "", "nan"):
        with pytest.raises(typer.BadParameter):
            typed_number(text)


def test_two_figures_of_one_sentence_are_two_candidates():
    cited = Citation("e", "d", 1, WHOLE_PAGE)
    items = [ResultItem("16", 16), ResultItem("402", 402), ResultItem("16", 16), ResultItem("It…")]
    finding = Finding("evidence_only", "", candidates=[Alternative(i, cited) for i in items])
    assert BriefCell.of(Entry("d", 1, finding)).candidate_count == 2
