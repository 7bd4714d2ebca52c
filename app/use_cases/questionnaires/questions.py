"""Question files, and the starter set."""

import re
from importlib.resources import files
from pathlib import PurePath

from language.text import clean
from store.errors import BadInput, TooLarge
from store.questionnaires import Question
from store.spreadsheets.reading import field_positions, read_spreadsheet, utf8_text

MAX_FILE_BYTES = 20 * 2**20
MAX_QUESTIONS = 1000
MAX_CHARACTERS = 2000
STARTER_NAME = "ESG starter"

COLUMNS = {
    "question": ["question text", "query", "text", "indicator", "metric", "kpi", "data point"],
    "reference": ["ref", "id", "question id", "code", "gri", "disclosure", "no", "number"],
    "topic": ["section", "category", "theme", "group"],
}
_LIST_MARK = re.compile(r"(?:[-*•–]|(?P<number>Q?\d{1,3}(?:\.\d{1,3})*)[.):])\s+")


def read_questions(name: str, data: bytes) -> list[Question]:
    """`name` tells the format."""
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge(f"{name} is over {MAX_FILE_BYTES // 2**20} MB.", "Save only the questions.")
    suffix = PurePath(name).suffix.lower()
    if suffix in (".txt", ".md", ".csv"):
        text = utf8_text(name, data).strip()
        first = re.split(r"[\r\n]", text, maxsplit=1)[0]
        if suffix == ".csv" and first.rstrip('" ').endswith("?") and not _is_header(first):
            data = f"question\n{text}".encode()  # a bare column of questions
        elif suffix != ".csv" and not (_is_header(first) and "\t" in first):
            return _checked(name, _listed(text.removeprefix(first) if _is_header(first) else text))
    return _checked(name, _tabled(name, data))


def starter_file() -> bytes:
    return files("app.use_cases.questionnaires").joinpath("starter.csv").read_bytes()


def starter_questions() -> list[Question]:
    return read_questions("starter.csv", starter_file())


def _is_header(line: str) -> bool:
    return "question" in field_positions(re.split(r"[\t,;]", line), COLUMNS)


def _tabled(name: str, data: bytes) -> list[Question]:
    """A topic holds until the next, as under a merged cell or a row that is only a heading."""
    questions, topic = [], ""
    for row in read_spreadsheet(name, data, COLUMNS, "question").rows:
        text, reference, named = (clean(row.values.get(field, "")) for field in COLUMNS)
        topic = named or topic
        if text:
            questions.append(Question(text, reference, topic))
    return questions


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


def _checked(name: str, questions: list[Question]) -> list[Question]:
    if not questions:
        raise BadInput(f"{name} has no questions.", "Write one on each line or row.")
    if len(questions) > MAX_QUESTIONS:
        raise TooLarge(f"{name} has more than {MAX_QUESTIONS:,} questions.", "Split it.")
    for number, question in enumerate(questions, 1):
        if len(question.text + question.reference + question.topic) > MAX_CHARACTERS:
            raise TooLarge(
                f"Question {number} of {name} has more than {MAX_CHARACTERS:,} characters.",
                "Ask for one fact in each.",
            )
    return questions
