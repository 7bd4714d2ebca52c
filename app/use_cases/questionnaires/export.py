"""A questionnaire as a spreadsheet."""

from collections.abc import Iterator
from typing import Literal

from app.exhibit import Exhibit
from app.use_cases.questionnaires.cells import BriefCell, answer_of, in_brief, url_of
from app.use_cases.questionnaires.grid import Grid
from store.documents import Document
from store.questionnaires import Entry, Norm
from store.spreadsheets.writing import Linked, Value, Worksheet, to_csv, to_xlsx

Format = Literal["xlsx", "csv"]

WIDTHS = {
    "Document": 34, "Company": 20, "Report year": 8, "Number": 10, "Reference": 13, "Topic": 14,
    "Question": 48, "Value": 20, "Unit": 12, "Period": 10, "Answer": 60, "Status": 14,
    "Review": 11, "Origin": 11, "Page": 8, "Link": 30, "Note": 30, "Latest run": 30,
    "Changed from": 30, "As printed": 24, "Basis": 18, "Unlike the others in": 18,
}  # fmt: skip
HEADER = list(WIDTHS)


def export(exhibit: Exhibit, grid: Grid, form: Format, base_url: str) -> bytes:
    """Every cell has a row, filled or not. XLSX has a second sheet with a row for each document."""
    rows = _answers(exhibit, grid, base_url)
    if form == "csv":
        return to_csv([HEADER, *rows])
    questions = grid.questionnaire.questions
    names = [
        name for each in questions for name in (f"{each.reference} {each.text}", "Unit", "Period")
    ]
    header = [*HEADER[:3], *(name.strip() for name in names)]
    widths = [34, 20, 8, *[24, 10, 18] * len(questions)]
    return to_xlsx(
        [
            Worksheet("Answers", HEADER, list(WIDTHS.values()), rows),
            Worksheet("Grid", header, widths, _values(exhibit, grid, base_url)),
        ]
    )


def _by_document(exhibit: Exhibit, grid: Grid) -> Iterator[tuple[Document, list[Entry | None]]]:
    numbers = range(1, len(grid.questionnaire.questions) + 1)
    for document in grid.documents:
        entries = exhibit.store.questionnaires.entries(grid.questionnaire.id, [document.id])
        by_number = {entry.question: entry for entry in entries}
        yield document, [by_number.get(number) for number in numbers]


def _answers(exhibit: Exhibit, grid: Grid, base_url: str) -> Iterator[list[Value]]:
    for document, entries in _by_document(exhibit, grid):
        for number, question in enumerate(grid.questionnaire.questions, 1):
            entry = entries[number - 1]
            known = (
                _columns(entry, grid.norms[number - 1], base_url)
                if entry
                else {"Status": "not_run"}
            )
            asked: list[Value] = [number, question.reference, question.topic, question.text]
            start = [*_about(document), *asked]
            yield [*start, *map(known.get, HEADER[len(start) :])]


def _columns(entry: Entry, norm: Norm, base_url: str) -> dict[str, Value]:
    cell, url, old = BriefCell.of(entry, norm), url_of(entry), entry.changed_from
    overruled = entry.amendment or (entry.accepted and old)
    return {
        "Value": cell.value,
        "Unit": cell.unit,
        "Period": cell.period,
        "Answer": answer_of(entry),
        "Status": cell.status,
        "Review": cell.review,
        "Origin": cell.origin,
        "Page": cell.page,
        "Link": Linked(base_url + url, base_url + url) if url else None,
        "Note": cell.note or _why_none(entry),
        "Latest run": in_brief(entry.finding) if overruled else None,
        "Changed from": in_brief(old) if old else None,
        "As printed": cell.shown if cell.value is not None else None,
        "Basis": cell.basis,
        "Unlike the others in": ", ".join(cell.unlike),
    }


def _why_none(entry: Entry) -> str:
    """For "not found", what was searched and whether all of it could be read."""
    if entry.amendment:
        return ""
    finding = entry.standing
    return {"answered": "", "not_found": finding.answer}.get(finding.status, finding.reason)


def _values(exhibit: Exhibit, grid: Grid, base_url: str) -> Iterator[list[Value]]:
    for document, entries in _by_document(exhibit, grid):
        cells = (_in_grid(*each, base_url) for each in zip(entries, grid.norms, strict=True))
        yield [*_about(document), *(part for cell in cells for part in cell)]


def _in_grid(entry: Entry | None, norm: Norm, base_url: str) -> tuple[Value, Value, Value]:
    """The value, linked to its page; its unit; and its period with its basis."""
    if entry is None or (cell := BriefCell.of(entry, norm)).status != "answered":
        return None, None, None
    shown, url = answer_of(entry) if cell.value is None else cell.value, url_of(entry)
    unit = f"{cell.unit} (estimated)".strip() if cell.origin == "estimated" else cell.unit
    unlike = f"unlike the others in {' and '.join(cell.unlike)}" if cell.unlike else ""
    period = ", ".join(filter(None, [cell.period, cell.basis, unlike]))
    return Linked(shown, base_url + url) if url else shown, unit, period


def _about(document: Document) -> list[Value]:
    year = document.metadata.get("year", "")
    return [
        document.name,
        document.metadata.get("company"),
        int(year) if year.isdecimal() else year,
    ]
