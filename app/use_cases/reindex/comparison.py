"""Two versions of the index, scored on the same questions."""

from collections.abc import Sequence

from app.exhibit import Exhibit
from app.use_cases.evaluating import Subject
from evaluation.comparison import Comparison, compare
from evaluation.questions import Question
from evaluation.recall import retrieve
from store.documents import Scope
from store.errors import BadInput
from store.versions import Version


def check_questions(exhibit: Exhibit, questions: Sequence[Question]) -> list[Question]:
    """The questions, with their documents named as this data folder names them."""
    if not any(question.pages for question in questions):
        raise BadInput("No question lists its evidence pages.", "Add a `pages` column.")
    return Subject(exhibit, Scope()).with_known_names(questions)


def compare_versions(
    exhibit: Exhibit, questions: Sequence[Question], before: Version, after: Version
) -> Comparison:
    known = check_questions(exhibit, questions)
    old, new = (
        retrieve(known, Subject(exhibit, Scope(), version=v).search) for v in (before, after)
    )
    comparison = compare(old, new)
    assert comparison is not None
    return comparison


def compare_with_active(
    exhibit: Exhibit, version_id: int, questions: Sequence[Question]
) -> Comparison:
    other = exhibit.store.versions.get(version_id)
    return compare_versions(exhibit, questions, exhibit.store.versions.active() or other, other)
