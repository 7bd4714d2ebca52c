"""A cited document with an answer's citations as highlight annotations, for the audit file."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from app.exhibit import Exhibit
from app.use_cases.library import scratch_folder
from app.workers import WorkerLost
from store.answers import Answer
from store.documents import Visible
from store.errors import BadInput, NotFound
from store.geometry import Box

if TYPE_CHECKING:
    import pymupdf

WRITING_SECONDS = 120
LINE_POINTS = 12
AMBER = (1.0, 0.85, 0.3)


@dataclass(frozen=True)
class Mark:
    page: int
    box: Box
    comment: str


def annotated_pdf(
    exhibit: Exhibit, answer_id: str, document_id: str | None, visible: Visible
) -> tuple[str, bytes]:
    """A name for the file, and its bytes."""
    store = exhibit.store
    answer = store.answers.get(answer_id, visible)
    document = store.documents.get(_cited(answer, document_id), visible)
    marks = [
        Mark(citation.page, Box(*citation.box), _comment(answer, number))
        for number, citation in enumerate(answer.citations, 1)
        if citation.document_id == document.id
    ]
    source = store.blobs.path(store.documents.source(document.id).pdf)
    with scratch_folder(exhibit) as folder:
        target = Path(folder, "annotated.pdf")
        try:
            exhibit.interactive_workers.run(
                write_marks, source, marks, target, seconds=WRITING_SECONDS
            )
        except WorkerLost as lost:
            raise BadInput(
                f"{document.name} could not be annotated: {lost}.", "Use the citations' pictures."
            ) from lost
        return f"{PurePath(document.name).stem} (cited).pdf", target.read_bytes()


def write_marks(source: Path, marks: list[Mark], target: Path) -> None:
    """Runs in a worker."""
    import pymupdf

    with pymupdf.open(source, filetype="pdf") as pdf:
        for mark in marks:
            page = pdf[mark.page - 1]
            shown = pymupdf.Rect(mark.box) * pymupdf.Matrix(page.rect.width, page.rect.height)
            # Boxes are in the viewer's frame, and annotations in that of the page before /Rotate.
            highlight = page.add_highlight_annot(
                [strip.quad * page.derotation_matrix for strip in _strips(shown)]
            )
            highlight.set_info(title="Exhibit", content=mark.comment)
            highlight.set_colors(stroke=AMBER)
            highlight.update()
        pdf.save(target)


def _strips(shown: "pymupdf.Rect") -> Iterator["pymupdf.Rect"]:
    """A highlight's ends bulge in proportion to its height, so a tall one is made of lines."""
    count = max(1, round(shown.height / LINE_POINTS))
    for at in range(count):
        above, below = (shown.height * rows / count for rows in (at, count - at - 1))
        yield shown + (0, above, 0, -below)  # noqa: RUF005


def _cited(answer: Answer, wanted: str | None) -> str:
    cited = list(dict.fromkeys(citation.document_id for citation in answer.citations))
    if wanted is None and len(cited) > 1:
        raise BadInput(
            f"The answer cites {len(cited)} documents.",
            f"Give one as `document`: {', '.join(cited)}.",
        )
    if not cited or wanted not in (None, *cited):
        raise NotFound(f"The answer cites nothing{' in that document' if cited else ''}.")
    return wanted or cited[0]


def _comment(answer: Answer, number: int) -> str:
    return f"[{number}] {answer.question}\n{answer.text}\n(Answer {answer.id})"
