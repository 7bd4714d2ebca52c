"""Which number of an answer becomes the cell's value, and what counts as a change."""

import pytest

from app.use_cases.questionnaires.cells import BriefCell
from app.use_cases.questionnaires.findings import finding_of, refilled
from store.answers import Answer, Citation, TracedNumber
from store.geometry import WHOLE_PAGE
from store.questionnaires import Entry

CITATIONS = [
    Citation("e", "d", page, WHOLE_PAGE, labels=["Scope 1", year])
    for page, year in [(1, "FY2023"), (2, "FY2024"), (3, "Total")]
]


def finding(text, *traced):
    """Each of `traced` is a number's text, with its citation, or with its operands' citations."""
    numbers = []
    for printed, *cited in traced:
        start = text.index(printed, numbers[-1].span[1] if numbers else 0)
        origin = "computed" if len(cited) > 1 else "found"
        span = (start, start + len(printed))
        numbers.append(TracedNumber(printed, span, float(printed), origin, cited))
    return finding_of(Answer("?", "answered", text, CITATIONS, numbers))


@pytest.mark.parametrize(
    ("text", "traced", "value"),
    [
        ("It was 344 kt.", [("344", 1)], 344),
        ("In 2024 it was 344 kt.", [("2024", 1), ("344", 1)], 344),
        ("The aim is 2045.", [("2045", 2)], 2045),
        ("It fell by 27, from 371 to 344.", [("27", 0, 1), ("371", 0), ("344", 1)], 27),
        ("371 - 344 = 27 kt.", [("371", 0), ("344", 1), ("27", 0, 1)], 27),
        ("It was 344 kt, which is 27 less.", [("344", 1), ("27", 0, 1)], None),
        ("344 kt. 371 - 344 = 27.", [("344", 1), ("371", 0), ("344", 1), ("27", 0, 1)], None),
        ("By market 371, by location 344.", [("371", 0), ("344", 1)], None),
    ],
)
def test_a_value_is_given_only_where_it_is_no_guess(text, traced, value):
    assert BriefCell.of(Entry("d", 1, finding(text, *traced))).value == value


def test_a_cell_has_the_page_and_period_of_its_figure():
    cell = BriefCell.of(Entry("d", 1, finding("It was 344 kt.", ("344", 1))))
    assert (cell.page, cell.period) == (2, "FY2024")


def test_a_cell_with_two_figures_shows_both():
    both = finding("By market 371, by location 344.", ("371", 0), ("344", 1))
    assert BriefCell.of(Entry("d", 1, both)).shown == "371; 344"


def test_other_wording_is_no_change_and_another_figure_is():
    old = Entry("d", 1, finding("It was 344.", ("344", 1)))
    reworded = Entry("d", 1, finding("344 it is.", ("344", 2)))
    other = Entry("d", 1, finding("It was 371.", ("371", 0)))
    assert refilled(old, reworded).changed_from is None
    assert refilled(old, other).changed_from == old.finding
