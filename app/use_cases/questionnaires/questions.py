"""Question files, and the starter sets."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import PurePath
from typing import Literal

from language import units
from language.periods import find_periods
from language.text import clean
from store.errors import BadInput, TooLarge
from store.questionnaires import Question, typed_unit
from store.spreadsheets import reading
from store.spreadsheets.reading import Lines, Spreadsheet

MAX_FILE_BYTES = 20 * 2**20
MAX_QUESTIONS = 1000
MAX_CHARACTERS = 2000
MAX_YEARS = 100
QUESTION_WORDS = 3  # a cell with this many reads as a question, where no heading says so

Starter = Literal["esg", "financial"]
STARTER_NAMES: dict[Starter, str] = {"esg": "ESG starter", "financial": "Financial starter"}

COLUMNS = {
    "question": ["question text", "query", "text", "indicator", "metric", "kpi", "data point"],
    "reference": [
        *["ref", "id", "question id", "question no", "question number"],
        *["code", "gri", "disclosure", "no", "number"],
    ],
    "topic": ["section", "category", "theme", "group"],
    "unit": ["unit of measure", "uom"],
    "year": [],
}
_SPAN = re.compile(
    r"\b(?P<fiscal>FY ?)?(?P<first>\d{4}|\d\d) ?(?:[-–—]|to) ?"
    r"(?P<again>FY ?)?(?P<last>\d{4}|\d\d)\b(?!-)",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(r"(?:[-*•–]|(?P<number>Q?\d{1,3}(?:\.\d{1,3})*)[.):])\s+")


@dataclass(frozen=True)
class QuestionFile:
    questions: list[Question]
    skipped_tabs: list[str]  # in which no questions were found


def read_questions(name: str, data: bytes) -> list[Question]:
    return read_question_file(name, data).questions


def read_question_file(name: str, data: bytes) -> QuestionFile:
    """`name` tells the format."""
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge(f"{name} is over {MAX_FILE_BYTES // 2**20} MB.", "Save only the questions.")
    suffix = PurePath(name).suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return _workbook(name, data)
    if suffix in (".txt", ".md"):
        text = reading.text_of(name, data).strip()
        first = re.split(r"[\r\n]", text, maxsplit=1)[0]
        if not (_is_header(first) and "\t" in first):
            listed = _listed(text.removeprefix(first) if _is_header(first) else text)
            return QuestionFile(checked(name, listed), [])
    if suffix in (".csv", ".tsv"):
        text = reading.text_of(name, data)
        has_header = any(map(_is_header, text.splitlines()[: reading.HEADER_WITHIN_ROWS]))
        if not has_header and (bare := _unheaded(_separated(name, text))):
            return QuestionFile(checked(name, bare), [])
    sheet = reading.read_spreadsheet(name, data, COLUMNS, "question")
    return QuestionFile(checked(name, _tabled(sheet)), [])


def starter_file(which: Starter = "esg") -> bytes:
    return files("app.use_cases.questionnaires").joinpath(f"starter_{which}.csv").read_bytes()


def starter_questions(which: Starter = "esg") -> list[Question]:
    return read_questions("starter.csv", starter_file(which))


def checked(name: str, questions: list[Question]) -> list[Question]:
    """Cleaned, and with each unit in its one spelling."""
    if not questions:
        raise BadInput(f"{name} has no questions.", "Write one on each line or row.")
    if len(questions) > MAX_QUESTIONS:
        raise TooLarge(f"{name} has more than {MAX_QUESTIONS:,} questions.", "Split it.")
    cleaned = [Question(*map(clean, vars(question).values())) for question in questions]
    for number, question in enumerate(cleaned, 1):
        if not question.text:
            raise BadInput(f"Question {number} is empty.", "Write it, or remove it.")
        if len("".join(vars(question).values())) > MAX_CHARACTERS:
            raise TooLarge(
                f"Question {number} of {name} has more than {MAX_CHARACTERS:,} characters.",
                "Ask for one fact in each.",
            )
    return [replace(question, unit=_known_unit(question.unit)) for question in cleaned]


def _known_unit(text: str) -> str:
    """Values have their scale multiplied out, so it is dropped. "Number" or "Yes/no" is no unit."""
    unit = typed_unit(text)[1]
    return unit if units.is_known(unit) else ""


def _is_header(line: str) -> bool:
    return "question" in reading.field_positions(re.split(r"[\t,;|]", line), COLUMNS)


def _workbook(name: str, data: bytes) -> QuestionFile:
    """Of several tabs, each names the topic of its questions that have none."""
    tabs = reading.worksheets(name, data)
    headed = {t: reading.under_header(name, tabs[t], COLUMNS, "question") for t in tabs}
    found = {
        title: _tabled(sheet) if sheet else _unheaded(tabs[title])
        for title, sheet in headed.items()
    }
    asking = {title for title, some in found.items() if headed[title] or _mostly_asked(some)}
    # Beside tabs that plainly hold questions, one of plain sentences is the instructions.
    found = {
        title: some for title, some in found.items() if some and (title in asking or not asking)
    }
    questions = [
        replace(question, topic=question.topic or title) if len(found) > 1 else question
        for title, some in found.items()
        for question in some
    ]
    skipped = [title for title, lines in tabs.items() if lines and title not in found]
    return QuestionFile(checked(name, questions), skipped)


def _mostly_asked(questions: list[Question]) -> bool:
    return 2 * sum(question.text.endswith("?") for question in questions) > len(questions)


def _tabled(sheet: Spreadsheet) -> list[Question]:
    """A topic holds until the next, as under a merged cell or a row that is only a heading."""
    questions, topic = [], ""
    for row in sheet.rows:
        text, reference, named, unit, years = (clean(row.values.get(each, "")) for each in COLUMNS)
        topic = named or topic
        if text:
            questions += [Question(each, reference, topic, unit) for each in _by_year(text, years)]
    return questions


def _by_year(text: str, years: str) -> list[str]:
    """A question for "2022-2024" is asked once for each year."""
    spans = _SPAN.sub(_each_year, re.sub(r"(?<=\d{4})[.,]0+\b", "", years))
    periods = dict.fromkeys(str(m.period) for m in find_periods(spans) if m.period.year)
    if not periods and re.search(r"\d", years):
        raise BadInput(
            f"The years of “{text[:80]}” are {years[:40]!r}.", "Write them as 2024 or 2022-2024."
        )
    if list(periods) == [str(mention.period) for mention in find_periods(text)]:
        return [text]
    asked, mark = text.rstrip("?."), "?" * text.endswith("?")
    return [f"{asked} in {period}{mark}" for period in periods] or [text]


def _each_year(span: re.Match[str]) -> str:
    fiscal, first, last = span["fiscal"] or "", span["first"], span["last"]
    start, end = int(first), int((first[:2] + last)[-len(first) :])
    # "2022-23" is one fiscal year, and "2022-06" a month.
    is_one_period = len(last) == 2 and not span["again"] and end <= start + 1
    if is_one_period or abs(end - start) > MAX_YEARS or (len(first) == 2 and not fiscal):
        return span[0]
    years = range(min(start, end), max(start, end) + 1)
    return "; ".join(f"{fiscal}{year:0{len(first)}}" for year in years)


def _separated(name: str, text: str) -> Lines:
    """With no header to go by, a separator must part every line alike, and not as prose does."""
    for separator in [*reading.SEPARATORS, "\x1f"]:
        try:
            rows = list(filter(any, csv.reader(io.StringIO(text, newline=""), delimiter=separator)))
        except csv.Error as error:
            raise BadInput(f"{name}: {error}.", "Check its quotes.") from error
        is_prose = any(cell.startswith(" ") for row in rows for cell in row[1:])
        if len({len(row) for row in rows}) == 1 and len(rows[0]) > 1 and not is_prose:
            break
    return list(enumerate(rows, 1))


def _unheaded(lines: Lines) -> list[Question]:
    """The column that most often reads as a question, with a short one before it as references."""
    worded = Counter(
        column
        for _, cells in lines
        for column, cell in enumerate(cells)
        for _ in range(2 * cell.rstrip().endswith("?") + (len(cell.split()) >= QUESTION_WORDS))
    )
    if not worded:
        return []
    column = worded.most_common(1)[0][0]
    rows = [cells for _, cells in lines if "".join(cells[column : column + 1]).strip()]
    is_numbered = column > 0 and all(re.search(r"\d", cells[0]) for cells in rows)
    return [Question(clean(cells[column]), cells[0] if is_numbered else "") for cells in rows]


def _listed(text: str) -> list[Question]:
    """One question a line. A line that starts with # names the topic of those under it."""
    questions, topic = [], ""
    for line in filter(None, map(clean, text.splitlines())):
        if re.match(r"#+ ", line):
            topic = line.lstrip("# ")
        elif mark := _LIST_MARK.match(line):
            questions.append(Question(line[mark.end() :], mark["number"] or "", topic))
        else:
            questions.append(Question(line, "", topic))
    return questions
