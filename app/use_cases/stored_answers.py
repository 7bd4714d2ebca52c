"""Answers that were given earlier."""

from app.exhibit import Exhibit
from store.answers import Answer
from store.documents import Visible
from store.sql.answers import Asked


def get_answer(exhibit: Exhibit, answer_id: str, visible: Visible = None) -> Answer:
    return exhibit.store.answers.get(answer_id, visible)


def earlier_questions(exhibit: Exhibit, visible: Visible, limit: int, offset: int) -> list[Asked]:
    """Newest first."""
    return exhibit.store.answers.recent(visible, limit, offset)
