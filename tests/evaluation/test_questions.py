import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.questions import Question, questions_in, read_questions, write_questions
from store.elements import Location
from store.errors import BadInput
from store.geometry import Box
from store.spreadsheets.reading import read_spreadsheet

EXPECTED = [
    Question("a", "What was spent, in €; all told?", "r.pdf", "18.4%", [3, 4, 5], ["table"]),
    Question("b", "And on Mars?", "r.pdf", None),
]
FILES = {
    "plain.csv": "id,document,question,answer,pages,kinds\n"
    'a,r.pdf,"What was spent, in €; all told?",18.4%,"3, 4, 5",table\nb,r.pdf,And on Mars?,,,\n',
    "excel.csv": "\ufeffsep=;\r\nQuestions\r\n\r\nQuestion ;Page(s);ID;File name;ANSWER;Kind;\r\n"
    '"What was spent, in €; all told?";pp. 3–5;a;r.pdf;18.4%;Table;\r\n;;;;;;\r\n'
    "And on Mars?;;b;r.pdf;n/a\r\n",
    "tabs.tsv": "id\tdocument\tquery\texpected\tpages\tkinds\n"
    "a\tr.pdf\tWhat was spent, in €; all told?\t18.4%\t[3, 4, 5]\t['table']\n"
    "b\tr.pdf\tAnd on Mars?",
    "array.json": json.dumps(
        [
            {"id": q.id, "Document": "r.pdf", "question": q.text, "answer": q.answer}
            | {"pages": q.pages, "kinds": q.kinds}
            for q in EXPECTED
        ],
        indent=2,
    ),
}


def saved(folder, name, text):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


@pytest.mark.parametrize("name", FILES)
def test_every_way_of_saving_gives_the_same_questions(tmp_path, name):
    assert read_questions(saved(tmp_path, name, FILES[name])) == EXPECTED


def test_a_workbook_with_a_cover_sheet_a_title_and_typed_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me first"
    sheet = book.create_sheet("Set")
    for row in (
        ["Audit 2024"],
        [],
        [None, "Id", "Document", "Question", "Answer", "Pages", "Kinds"],
        [None, "a", "r.pdf", EXPECTED[0].text, 0.184, "3-5", "table"],
        [],
        [None, "b", "r.pdf", "And on Mars?"],
    ):
        sheet.append(row)
    sheet["E4"].number_format = "0.0%"
    book.save(tmp_path / "set.xlsx")
    assert read_questions(tmp_path / "set.xlsx") == EXPECTED


def test_what_is_written_is_read_back(tmp_path):
    regions = [Location(2, Box(0.1, 0.2, 0.3, 0.4))]
    questions = [Question("x", "Q é?", "d", "1,200", [2], [], regions, ["1,300", "7"], 0.01)]
    write_questions(questions, tmp_path / "set.jsonl")
    assert read_questions(tmp_path / "set.jsonl") == questions


def test_a_missing_answer_is_not_taken_for_an_unanswerable_question(tmp_path):
    [alone] = read_questions(saved(tmp_path, "a.csv", "Question\nHow much, in all?\n"))
    [paged] = read_questions(saved(tmp_path, "b.csv", "question,answer,pages\nHow much?,,4\n"))
    assert (alone.text, alone.answer, paged.answer) == ("How much, in all?", "", "")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "name,value\nx,1\n", "no rows under a 'question' column"),
        ("a.csv", "question,pages\nHow much, in all?,3\n", "line 2 has more cells"),
        ("a.csv", "question,pages\nQ,0\n", "row 2: the pages are '0'"),
        ("a.csv", "question,pages\nQ,3.5\n", "row 2: the pages are '3.5'"),
        ("a.csv", "id,question\n1,Q\n1,R\n", "uses the id '1' twice"),
        ("a.csv", "question,answer\n,12\n", "an answer but no question"),
        ("a.csv", 'question,answer\n"Q,1\nR,2\n', "Check its quotes"),
        ("a.csv", b"question\n\0\0", "is not text"),
        ("a.jsonl", '{"question": "Q"}\n{"question": \n', "line 2 is not JSON"),
        (
            "a.jsonl",
            '{"question": "Q", "regions": [{"page": 1, "box": [9, 9, 99, 99]}]}',
            "off the",
        ),
        ("a.jsonl", '{"question": "Q", "tolerance": 5}', "the tolerance is '5'"),
        ("a.xlsx", "not a zip", "not an XLSX file"),
        ("a.pdf", "%PDF", "not a JSONL, CSV or XLSX"),
    ],
)
def test_bad_files_are_refused_with_the_cause(tmp_path, name, text, cause):
    with pytest.raises(BadInput, match=cause):
        read_questions(saved(tmp_path, name, text))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.tuples(*[st.text('ab,;|"\n é', min_size=1).map("x{}y".format)] * 2), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_any_cells_survive_any_separator(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("Question", "Note"), *rows])
    sheet = read_spreadsheet("a.csv", text.getvalue().encode(), {"question": []}, "question")
    assert [tuple(row.cells) for row in sheet.rows] == rows


@pytest.mark.parametrize("tolerance", ["0.01", "1 %", "0,01", "1E-02"])
def test_spaces_accents_and_tolerances_as_spreadsheets_save_them(tolerance):
    data = f"question;tolerance\nHow\u00a0much  cafe\u0301?;{tolerance}".encode()
    [question] = questions_in("set.csv", data)
    assert (question.text, question.tolerance) == ("How much café?", 0.01)


def test_a_sound_file_with_other_headings_is_not_blamed_on_its_quotes():
    with pytest.raises(BadInput, match="'question' column"):
        questions_in("set.csv", b'Frage,Thema\n"a, b",c')
