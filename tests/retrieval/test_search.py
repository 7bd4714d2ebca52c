"""Ranking and steering, on documents that differ only in what each test is about."""

import pymupdf
import pytest

from app.interfaces.commands.add import ingest
from app.use_cases import asking, library, searching
from retrieval.search import Search
from store.documents import Scope
from tests.running import open_home, prose_pdf

FILLER = "The yard is swept each morning, and the gate is locked at dusk by the last to leave."
REPORTS = {
    "lark-2022": {"company": "Lark & Finch Inc.", "year": "2022"},
    "lark-2023": {"company": "Lark & Finch Inc.", "year": "2023"},
    "lark-2023-q2": {"company": "Lark & Finch Inc.", "year": "2023", "title": "Form 10-Q"},
    "osprey-2023": {"company": "The Osprey Mills Company", "year": "2023", "ticker": "OSY"},
    **{
        f"tern-{name}": {
            "company": "Tern plc",
            "year": year,
            "title": title,
            "fiscal_year_end": "06-30",
        }
        for name, year, title in [
            ("2022", "2022", "Form 10-K 2022"),
            ("2023", "2023", "Form 10-K 2023"),
            ("q1", "2023", "Form 10-Q Q1 2023"),
            ("q2", "2023", "Form 10-Q Q2 2023"),
            ("event", "2023", "Form 8-K 5 May 2023"),
        ]
    },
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


def accounts():
    """Statements with no titles, between pages that speak of their lines."""
    pages = [
        "We manage cash, accounts receivable and current liabilities with care, at a quick pace.",
        "Cash; Accounts receivable; Inventories; Total assets; Accounts payable; "
        "Total current liabilities; Retained earnings",
        "Inventory is counted each spring, and its cost is that of the latest delivery.",
        "Net sales; Cost of sales; Income taxes; Net income; Basic per share; Diluted per share",
    ]
    with pymupdf.open() as pdf:
        for text in pages:
            rows = "".join(
                f"<tr><td>{line}</td><td>{n},410</td><td>{n},275</td></tr>"
                for n, line in enumerate(text.split("; "), 1)
            )
            table = f"<table><tr><td>$ million</td><td>2023</td><td>2022</td></tr>{rows}</table>"
            style = "td {border: 1px solid; padding: 4px 20px} table {border-collapse: collapse}"
            pdf.new_page().insert_htmlbox(
                (72, 72, 520, 700), table if ";" in text else text, css=style
            )
        return pdf.tobytes()


@pytest.fixture(scope="module")
def exhibit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    uploads = [library.Upload(folder / "manual", "manual")]
    uploads[0].path.write_bytes(prose_pdf(*MANUAL))
    for number, (name, tags) in enumerate(REPORTS.items()):
        text = f"Water withdrawal at the works came to {number}40 megalitres, against its target."
        (folder / name).write_bytes(prose_pdf(FILLER, text))
        uploads.append(library.Upload(folder / name, name, name[:4], tags))
    (folder / "accounts.pdf").write_bytes(accounts())
    uploads.append(library.Upload(folder / "accounts.pdf", "accounts.pdf", "accounts"))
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
        ("Water withdrawal at OSY", "osprey-2023"),
        ("Tern's water withdrawal in Q2 of FY2023", "tern-q2"),
        ("Tern's water withdrawal, FY2023Q1", "tern-q1"),
        ("Tern's water withdrawal in the quarter ended December 31, 2022", "tern-q2"),
        ("Tern's water withdrawal in H1 2023", "tern-q2"),
        ("Tern's water withdrawal in Q4'2023", "tern-2023"),
        ("Tern's water withdrawal from FY2022 to FY2023", "tern-2023"),
        ("Tern's water withdrawal in 2021", "tern-2022"),
        ("Tern's water withdrawal, as told on May 5, 2023", "tern-event"),
        ("What was Target's water withdrawal?", "target-2023"),
    ],
)
def test_company_and_period_pick_the_document(exhibit, question, name):
    assert places(exhibit, question)[0] == (name, 2)


def test_a_period_alone_picks_among_one_companys_reports(exhibit):
    assert places(exhibit, "Water withdrawal in Q12023", Scope(["tern"]))[0] == ("tern-q1", 2)


def test_a_question_may_give_a_ticker_that_is_in_its_scope(exhibit):
    def named(scope):
        gathered = asking.retrieve(exhibit, "What was OSY's water withdrawal?", scope).gathered
        return [each.company for each in gathered.question.companies]

    assert named(Scope()) == ["The Osprey Mills Company"]
    assert named(Scope(["lark"])) == []


@pytest.mark.parametrize(
    ("question", "pages"),
    [("What is the quick ratio?", {2}), ("Is its inventory turnover high?", {2, 4})],
)
def test_a_ratio_leads_to_the_statements_that_hold_its_operands(exhibit, question, pages):
    found = dict.fromkeys(page for _, page in places(exhibit, question, Scope(["accounts"])))
    assert set(list(found)[: len(pages)]) == pages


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


def test_the_page_after_the_first_hit_is_raised_but_stays_behind_it(exhibit):
    first, *rest = searching.search(exhibit, Search("standby generator", Scope(["default"])))
    (raised,) = (hit for hit in rest if hit.because.get("continues", 0) > 0)
    assert (first.locations[0].page, raised.locations[0].page) == (6, 7)


def test_a_score_is_the_sum_of_its_explanation(exhibit):
    hits = searching.search(exhibit, Search("Lark's water withdrawal in 2022"))
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert [sum(hit.because.values()) for hit in hits] == pytest.approx([h.score for h in hits])
