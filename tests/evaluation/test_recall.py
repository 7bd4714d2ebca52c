import pytest

from evaluation.comparison import compare
from evaluation.intervals import estimate
from evaluation.questions import Question
from evaluation.recall import Hit, Retrieval, lands_on, recall_table, retrieve
from evaluation.results import trec_qrels, trec_run
from store.elements import Location
from store.geometry import WHOLE_PAGE, Box

LABEL = Box(0.1, 0.1, 0.3, 0.3)


def hit(*pages, box=LABEL, kind="text", document="a b.pdf"):
    return Hit("e", document, kind, [Location(page, box) for page in pages])


def question(name="q", pages=(), kinds=(), regions=()):
    places = [Location(page, LABEL) for page in regions]
    return Question(name, name, "a b.pdf", "1", list(pages), list(kinds), places)


def test_page_recall_counts_distinct_pages_in_rank_order():
    found = Retrieval(question(pages=[2, 7]), [hit(1), hit(1), hit(1, 2), hit(3), hit(7)])
    assert [found.page_recall(k) for k in (1, 2, 3, 4)] == [0, 0.5, 0.5, 1]


def test_the_same_page_of_another_document_takes_a_rank_and_scores_nothing():
    found = Retrieval(question(pages=[2], regions=[2]), [hit(2, document="other.pdf"), hit(2)])
    assert (found.page_recall(1), found.page_recall(2), found.region_recall(1)) == (0, 1, 0)


@pytest.mark.parametrize(
    ("box", "lands"),
    [
        (Box(0.12, 0.12, 0.14, 0.13), True),
        (Box(0.19, 0.1, 0.39, 0.3), True),
        (Box(0.21, 0.1, 0.41, 0.3), False),
        (Box(0, 0, 0.5, 0.5), True),
        (Box(0, 0, 0.5, 0.51), False),
    ],
)
def test_landing(box, lands):
    assert lands_on(box, LABEL) is lands


@pytest.mark.parametrize(
    ("hits", "recall"),
    [
        ([hit(1)], 0.5),
        ([hit(1, 2)], 1),
        ([hit(1, box=WHOLE_PAGE)], 0),
        ([hit(1, box=WHOLE_PAGE, kind="table")], 0.5),
        ([hit(1, box=Box(0.1, 0.1, 0.14, 0.14))], 0),
        ([hit(9)] * 5 + [hit(1)], 0),
    ],
)
def test_region_recall(hits, recall):
    assert Retrieval(question(regions=[1, 2]), hits).region_recall(5) == recall


def test_the_table_leaves_out_unlabelled_questions_and_splits_by_kind():
    questions = [question("a", [1], ["table"]), question("b", [2], ["table", "chart"]), question()]
    table = recall_table(retrieve(questions, lambda query, document: [hit(1)]))
    means = {kind: (row["page@5"].mean, row["page@5"].n) for kind, row in table.items()}
    assert means == {"all": (50, 2), "chart": (0, 1), "table": (50, 2)}


def test_search_keeps_to_the_document_unless_told_otherwise():
    scopes = []
    for across_all in (False, True):
        retrieve([question()], lambda query, document: scopes.append(document) or [], across_all)
    assert scopes == ["a b.pdf", None]


def test_intervals_match_the_textbook():
    half = estimate([0, 1] * 200)
    assert (half.low, half.high) == pytest.approx((45.1, 54.9), abs=0.6)
    assert estimate([1] * 20).low == pytest.approx(83.2, abs=0.1)  # Clopper and Pearson
    assert estimate([None]) is None


def test_comparison_pairs_questions():
    questions = [question(f"q{n}", [1]) for n in range(40)]
    before = [Retrieval(q, [hit(1 if n < 11 else 2)]) for n, q in enumerate(questions)]
    after = [Retrieval(q, [hit(1 if 0 < n < 30 else 2)]) for n, q in enumerate(questions)]
    found = compare(before, after[::-1])
    assert (len(found.better), found.worse, len(found.unchanged)) == (19, ["q0"], 20)
    assert found.change.mean == 45
    assert found.change.low > 0
    assert compare(before, before).change.mean == 0


def test_trec_lines_have_no_stray_spaces():
    found = [Retrieval(question("q 1", [2]), [hit(5), hit(5, 2)])]
    assert list(trec_run(found, "full")) == [
        "q%201 Q0 a%20b.pdf#5 1 2 full\n",
        "q%201 Q0 a%20b.pdf#2 2 1 full\n",
    ]
    assert list(trec_qrels(found)) == ["q%201 0 a%20b.pdf#2 1\n"]
