"""Labelled questions, and the files that hold them."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from store.elements import Location
from store.errors import BadInput
from store.geometry import Box
from store.spreadsheets.reading import SpreadsheetRow, read_spreadsheet

COLUMNS = {
    "id": ["question id", "qid", "ref"],
    "document": ["file", "file name", "doc", "document name", "pdf", "documents"],
    "question": ["query", "question text"],
    "answer": ["expected", "expected answer", "correct answer"],
    "pages": ["evidence pages", "page numbers"],
    "kinds": ["types"],
    "regions": [],
    "wrong": [],
    "tolerance": [],
    "made_by": [],
    "unit": [],
    "scale": [],
}
NO_ANSWER = ("null", "n/a", "unanswerable", "not answerable", "no answer")
LAST_PAGE = 100_000


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    document: str = ""  # a file name; empty when any document may hold the answer
    answer: str | None = None  # None: the documents have no answer. Empty: nobody wrote it down
    pages: list[int] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    regions: list[Location] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)  # values that an answer must not give
    tolerance: float = 0.0  # the relative error allowed
    made_by: str = ""  # "machine" in a drafted set
    unit: str = ""  # of the answer, with its scale: "USD million"


def read_questions(path: Path) -> list[Question]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.", "Check the path.") from error
    return questions_in(path.name, data)


def questions_in(name: str, data: bytes) -> list[Question]:
    rows = read_spreadsheet(name, data, COLUMNS, "question").rows
    questions: list[Question] = []
    for row in rows:
        try:
            if question := _question(row, len(questions) + 1):
                questions.append(question)
        except ValueError as error:
            raise BadInput(f"{name}, row {row.number}: {error}") from error
    if repeated := [key for key, n in Counter(q.id for q in questions).items() if n > 1]:
        raise BadInput(f"{name} uses the id {repeated[0]!r} twice.", "Make each id unique.")
    if not questions:
        raise BadInput(f"{name} has no questions.", "Write one in each row.")
    return questions


def write_questions(questions: list[Question], path: Path) -> None:
    records = (
        {
            "id": q.id,
            "document": q.document,
            "question": q.text,
            "answer": q.answer,
            "pages": q.pages,
            "kinds": q.kinds,
            "regions": [{"page": region.page, "box": region.box} for region in q.regions],
            "wrong": q.wrong,
            "tolerance": q.tolerance,
            "made_by": q.made_by,
            "unit": q.unit,
        }
        for q in questions
    )
    path.write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records), "utf-8")


def _question(row: SpreadsheetRow, position: int) -> Question | None:
    typed = {key: normalize("NFC", " ".join(text.split())) for key, text in row.values.items()}
    values = dict.fromkeys(COLUMNS, "") | typed
    if not values["question"]:
        if values["answer"]:
            raise ValueError("it has an answer but no question. Write one, or delete the row.")
        return None  # a section heading or a note
    regions = _regions(values["regions"])
    pages = _pages(values["pages"]) or sorted({region.page for region in regions})
    left_blank = "answer" in row.values and not values["answer"] and not pages
    return Question(
        values["id"] or f"q{position}",
        values["question"],
        _only_document(row.values.get("document", "")),
        None if left_blank or values["answer"].casefold() in NO_ANSWER else values["answer"],
        pages,
        list(dict.fromkeys(re.findall(r"\w+", values["kinds"].casefold()))),
        regions,
        _listed(values["wrong"]),
        _tolerance(values["tolerance"]),
        values["made_by"],
        f"{values['unit']} {values['scale']}".strip(),
    )


def _only_document(listed: str) -> str:
    """A question on several is put to all the documents, and names its companies."""
    if not re.fullmatch(r"\[[\"'].*[\"']\]", listed):
        return listed
    names = re.split(r"[\"'], ?[\"']", listed[2:-2])
    return names[0] if len(names) == 1 else ""


def _pages(text: str) -> list[int]:
    """Reads "3", "[3, 5]", "3; 5", "3 and 5" and "pp. 3-5"."""
    bare = re.sub(r"(?i)pages?|pp?\.?|and|[\[\]\"',;&|]|\.0+\b", " ", text)
    pages: list[int] = []
    for part in re.sub(r"\s*(?:[-–—]|to)\s*", "-", bare).split():
        ends = re.fullmatch(r"(\d{1,6})(?:-(\d{1,6}))?", part)
        if not ends or not 1 <= int(ends[1]) <= int(ends[2] or ends[1]) <= LAST_PAGE:
            raise ValueError(f"the pages are {text!r}. Write page numbers from 1, as in '3, 5-7'.")
        pages += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return list(dict.fromkeys(pages))


def _regions(text: str) -> list[Location]:
    mend = 'Write [{"page": 1, "box": [x0, y0, x1, y1]}], in fractions of the page.'
    try:
        regions = [
            Location(int(region["page"]), Box(*map(float, region["box"])))
            for region in json.loads(text or "[]")
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"the regions are {text[:60]!r}. {mend}") from error
    for region in regions:
        if region.page < 1 or not all(-0.1 <= edge <= 1.1 for edge in region.box):
            raise ValueError(f"a region lies off the page. {mend}")
    return regions


def _listed(text: str) -> list[str]:
    """Commas also stand inside numbers, so only one that a space follows parts two items."""
    items = re.split(r"[;|]|,\s|(?<=[\"']),", text.strip("[]"))
    return [item for raw in items if (item := raw.strip(" \"'"))]


def _tolerance(text: str) -> float:
    if not text:
        return 0.0
    try:
        share = float(text.rstrip("% ").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share < 1:
        raise ValueError(f"the tolerance is {text!r}. Write a relative error, as in 0.01 or 1%.")
    return share
