"""Ranking and steering, on documents that differ only in what each test is about."""

import pytest

from app.interfaces.commands.add import ingest
from app.use_cases import library, searching
from retrieval.search import Search
from store.documents import Scope
from tests.running import open_home, prose_pdf

FILLER = "The yard is swept each morning, and the gate is locked at dusk by the last to leave."
REPORTS = {
    "lark-2022": {"company": "Lark & Finch Inc.", "year": "2022"},
    "lark-2023": {"company": "Lark & Finch Inc.", "year": "2023"},
    "lark-2023-q2": {"company": "Lark & Finch Inc.", "year": "2023", "title": "Form 10-Q"},
    "osprey-2023": {"company": "The Osprey Mills Company", "year": "2023"},
    "target-2023": {"company": "Target", "year": "2023"},
}
MANUAL = [
    FILLER,
    "The relief valve is checked for pressure, and the pressure is noted on the relief card.",
    "The pressure relief valve sits behind the cover, next to the hose and the spare gasket.",
    "Torque the flange bolts to the value in the list, working crosswise in three passes.",
    "Torque the flange bolts to 45 Nm, then 90 Nm, then 135 Nm, in 3 passes of 8 bolts.",
    "Greenhouse gas from the standby generator is reckoned from the fuel that it burns.",
    FILLER,
]


@pytest.fixture(scope="module")
def exhibit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    uploads = [library.Upload(folder / "manual", "manual")]
    uploads[0].path.write_bytes(prose_pdf(*MANUAL))
    for number, (name, tags) in enumerate(REPORTS.items()):
        text = f"Water withdrawal at the works came to {number}40 megalitres, against its target."
        (folder / name).write_bytes(prose_pdf(FILLER, text))
        uploads.append(library.Upload(folder / name, name, name[:4], tags))
    with open_home(folder / "home") as opened:
        ingest(opened, uploads)
        yield opened


def places(exhibit, question, scope=None):
    hits = searching.search(exhibit, Search(question, scope or Scope()))
    firsts = [hit.locations[0] for hit in hits]
    return [(exhibit.store.documents.get(at.document_id).name, at.page) for at in firsts]


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("What was Lark & Finch's water withdrawal in 2022?", "lark-2022"),
        ("Water withdrawal at Lark and Finch in FY23", "lark-2023"),
        ("Water withdrawal at L&F in Q2 of 2023", "lark-2023-q2"),
        ("How much water did Osprey withdraw?", "osprey-2023"),
        ("What was Target's water withdrawal?", "target-2023"),
    ],
)
def test_company_and_period_pick_the_document(exhibit, question, name):
    assert places(exhibit, question)[0] == (name, 2)


def test_steering_stays_inside_the_scope(exhibit):
    found = places(exhibit, "Osprey's water withdrawal", Scope(collections=["lark"]))
    assert {name[:4] for name, _ in found} == {"lark"}


def test_other_documents_are_still_searched(exhibit):
    assert ("manual", 5) in places(exhibit, "What torque value does Osprey use on flange bolts?")


@pytest.mark.parametrize(
    ("question", "page"),
    [
        ('Where is the "pressure relief valve"?', 3),
        ("How much torque do the flange bolts take?", 5),
        ("GHG", 6),
        ("What does page 7 say of the yard?", 7),
        ("What does the first page say of the yard?", 1),
    ],
)
def test_the_right_page_comes_first(exhibit, question, page):
    assert places(exhibit, question, Scope(collections=["default"]))[0] == ("manual", page)


def test_a_score_is_the_sum_of_its_explanation(exhibit):
    hits = searching.search(exhibit, Search("Lark's water withdrawal in 2022"))
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert [sum(hit.because.values()) for hit in hits] == pytest.approx([h.score for h in hits])
