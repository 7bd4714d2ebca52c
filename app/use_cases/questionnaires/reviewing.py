"""What a person does with one cell. Each step is kept, and can be undone."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from app.exhibit import Exhibit
from language.text import clean
from store.documents import Visible
from store.errors import BadInput, Conflict, NotFound
from store.questionnaires import Amendment, Entry, Review, typed_unit

NOT_DISCLOSED = "not disclosed"
WORDED = ("answer", "unit", "note", "period", "basis", "printed", "row")


@dataclass(frozen=True)
class CellReview:
    exhibit: Exhibit
    key: str
    document_id: str
    question: int
    visible: Visible = None
    by: str = ""
    seen: int | None = None  # the cell's revision, as the person saw it

    def look(self) -> Entry:
        kept = self.exhibit.store.questionnaires
        kept.get(self.key, self.visible)
        return self._filled(kept.entry(self.key, self.document_id, self.question))

    def accept(self, answer_id: str | None = None) -> Entry:
        """`answer_id` is that of the answer which the person looked at."""

        def accepted(entry: Entry) -> Review:
            if answer_id not in (None, entry.finding.answer_id):
                raise Conflict("A run has answered this cell again meanwhile.", "Look at it again.")
            if entry.finding.status not in ("answered", "not_found"):
                raise Conflict(
                    "The cell has no answer to accept.", "Give your own as a correction."
                )
            if entry.amendment and self.seen is None:
                raise Conflict("The cell has been corrected.", "To drop that, reopen it first.")
            return Review("accepted", accepted=entry.finding, note=entry.note)

        return self._review(accepted)

    def correct(self, amendment: Amendment) -> Entry:
        """With a note alone, the cell stays as it is."""
        amendment = replace(amendment, **{name: clean(getattr(amendment, name)) for name in WORDED})  # type: ignore[arg-type]
        if amendment.note and amendment == Amendment(note=amendment.note):
            return self.note(amendment.note)
        if amendment.answer.casefold().rstrip(".") == NOT_DISCLOSED:
            amendment = Amendment(amendment.answer, note=amendment.note)
        self._check(amendment)
        return self._review(lambda entry: Review("corrected", amendment=_placed(amendment, entry)))

    def note(self, text: str) -> Entry:
        def noted(entry: Entry) -> Review:
            if entry.amendment:
                return Review("noted", amendment=replace(entry.amendment, note=clean(text)))
            return Review("noted", accepted=entry.accepted, note=clean(text))

        return self._review(noted)

    def reopen(self) -> Entry:
        return self._review(lambda entry: Review("reopened", note=entry.note))

    def undo(self) -> Entry:
        def undone(entry: Entry) -> Review:
            if not (steps := entry.steps):
                raise Conflict("The cell has no review to undo.")
            return replace(steps[-2], action="undone") if steps[1:] else Review("undone")

        return self._review(undone)

    def _check(self, amendment: Amendment) -> None:
        if not amendment.answer and amendment.value is None:
            raise BadInput(
                "The correction is empty.", "Give a value, an answer in words, or a note."
            )
        if not math.isfinite((amendment.value or 0) * typed_unit(amendment.unit)[0]):
            raise BadInput(f"{amendment.value} is not a value.", "Give a finite number.")
        document = self.exhibit.store.documents.get(self.document_id, self.visible)
        if amendment.page is not None and not 1 <= amendment.page <= document.page_count:
            raise BadInput(
                f"{document.name} has no page {amendment.page}.",
                f"Give the physical page, from 1 to {document.page_count}.",
            )
        if amendment.box and not (amendment.page and all(0 <= e <= 1 for e in amendment.box)):
            raise BadInput("A box needs its page, and edges from 0 to 1.")

    def _review(self, step: Callable[[Entry], Review]) -> Entry:
        def reviewed(stored: Entry | None) -> Entry:
            entry = self._filled(stored)
            if self.seen is not None and entry.reviewed > self.seen:
                raise Conflict("Someone has changed this cell meanwhile.", "Look at it again.")
            review = replace(step(entry), by=self.by, at=datetime.now(UTC))
            return replace(
                entry,
                before=entry.before if review.action == "noted" else None,
                accepted=review.accepted,
                amendment=review.amendment,
                note=review.note,
                history=[*entry.history, review],
                earlier_answers=sorted(entry.answer_ids),
            )

        kept = self.exhibit.store.questionnaires
        kept.get(self.key, self.visible)
        return kept.change(self.key, self.document_id, self.question, reviewed)

    def _filled(self, entry: Entry | None) -> Entry:
        if entry is None:
            raise NotFound(
                f"That document has no cell for question {self.question}.",
                "A cell can be reviewed once a run has filled it.",
            )
        return entry


def _placed(amendment: Amendment, entry: Entry) -> Amendment:
    """A correction that leaves the value as it stands keeps that value's place and period."""
    old, cited, measure = entry.amendment, entry.standing.cited, entry.measure
    if old is None and cited and (figure := entry.standing.figure):
        old = Amendment(page=cited.page, box=cited.box, printed=figure.text)
    scale, unit = typed_unit(amendment.unit)
    is_same = amendment.value is not None and amendment.value * scale == measure.value
    if not (old and is_same and unit in ("", measure.unit)) or amendment.box:
        return amendment
    if amendment.page not in (None, old.page):
        return amendment
    return replace(
        amendment,
        unit=amendment.unit or measure.unit,
        period=amendment.period or measure.period,
        basis=amendment.basis or measure.basis,
        page=old.page,
        box=old.box,
        printed=old.printed,
        row=old.row,
    )
