"""Question files as people save them."""

import io

import openpyxl
import pytest

from app.use_cases.questionnaires.questions import (
    MAX_QUESTIONS,
    read_question_file,
    read_questions,
    starter_questions,
)
from store.errors import BadInput, TooLarge
from store.questionnaires import Question

FIRST, SECOND = "What were Scope 2 emissions, by market?", "How many work in Côte d'Ivoire?"


def workbook(*rows, merged=None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    if merged:
        book.active.merge_cells(merged)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.csv", f'Reference,Topic,Question\n1,ESG,"{FIRST}"\n2,ESG,{SECOND}\n'),
        (
            "Q.CSV",
            f"\ufeffOur survey\r\n\r\nQUESTION;Theme;No.\r\n{FIRST};ESG;1\r\n{SECOND};;2\r\n",
        ),
        ("q.csv", f'ID,Section,Question\n,ESG,\n1,,"{FIRST}"\n2,,{SECOND}\n'),
        ("q.txt", f"Ref\tTopic\tQuestion\n1\tESG\t{FIRST}\n2\tESG\t{SECOND}\n"),
        ("q.csv", f'Question #,Topic,Question\n1,ESG,"{FIRST}"\n2,,{SECOND}\n'.encode("cp1252")),
        ("q.txt", f"Questions\n# ESG\n\n1. {FIRST}\r\n2)  {SECOND}"),
        (
            "q.xlsx",
            workbook(
                ["No", "Topic", "Questions"], [1, "ESG", FIRST], [2, None, SECOND], merged="B2:B3"
            ),
        ),
    ],
    ids=["plain", "european", "heading-row", "tab-delimited", "excel-ansi", "list", "merged-topic"],
)
def test_each_way_of_saving_gives_the_same_questions(name, content):
    data = content.encode() if isinstance(content, str) else content
    assert read_questions(name, data) == [Question(FIRST, "1", "ESG"), Question(SECOND, "2", "ESG")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.csv", f'\ufeff"{FIRST}"\r\n{SECOND}\r\n'),
        ("q.csv", f"{FIRST}\n{SECOND}\n"),
        ("q.csv", f"Question\n{FIRST}\n{SECOND}\n"),
        ("q.md", f"- {FIRST}\n- {SECOND}\n"),
    ],
)
def test_a_bare_list_loses_no_question(name, content):
    assert read_questions(name, content.encode()) == [Question(FIRST), Question(SECOND)]


@pytest.mark.parametrize(
    ("name", "data", "error", "cause"),
    [
        ("q.txt", b"\n\n", BadInput, "has no questions"),
        ("q.csv", b"Name,Year\nAcme,2024\n", BadInput, "'question' column"),
        ("q.csv", b"Question\n\0\0", BadInput, "is not text"),
        ("q.xlsx", b"not a workbook", BadInput, "damaged"),
        ("q.txt", b"Why?\n" * (MAX_QUESTIONS + 1), TooLarge, "more than 1,000 questions"),
        ("q.txt", b"Why?\n" + b"long " * 500, TooLarge, "Question 2 of q.txt"),
    ],
    ids=["empty", "no-column", "not-text", "damaged", "too-many", "too-long"],
)
def test_a_refusal_names_the_cause(name, data, error, cause):
    with pytest.raises(error, match=cause):
        read_questions(name, data)


def test_every_starter_question_is_mapped_to_a_disclosure():
    questions = starter_questions()
    assert len({each.text for each in questions}) == len(questions) > 50
    assert all(each.reference.startswith(("GRI ", "EU Taxonomy")) for each in questions)
    topics = {"Emissions", "Energy", "Water", "Waste", "Workforce", "Diversity", "Safety", "Board"}
    assert topics < {each.topic for each in questions}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("q.csv", f'1,"{FIRST}"\n2,{SECOND}\n'.encode()),
        ("q.csv", f"1;{FIRST}\n2;{SECOND}\n".encode()),
        ("q.xlsx", workbook([1, FIRST], [2, SECOND])),
    ],
    ids=["commas", "semicolons", "workbook"],
)
def test_a_sheet_needs_no_header(name, data):
    assert read_questions(name, data) == [Question(FIRST, "1"), Question(SECOND, "2")]


def test_every_tab_with_questions_is_read_and_the_others_are_named():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Fill in each tab and send it back."])
    for title, rows in {"Climate": ["Question", FIRST], "People": [SECOND]}.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append([row])
    book.save(file)
    read = read_question_file("q.xlsx", file.getvalue())
    assert read.questions == [Question(FIRST, "", "Climate"), Question(SECOND, "", "People")]
    assert read.skipped_tabs == ["Sheet"]


def test_a_question_has_its_unit_and_is_asked_for_each_of_its_years():
    data = "Question,Unit,Years\nWater used?,m³,2022-2024\nHow many work there?,Number,\n"
    assert read_questions("q.csv", data.encode("cp1252")) == [
        *(Question(f"Water used in {year}?", unit="m3") for year in (2022, 2023, 2024)),
        Question("How many work there?"),
    ]


@pytest.mark.parametrize(
    ("years", "asked"),
    [
        *((each, "2022 2023 2024") for each in ("2022–2024", "2022-24", "2024-2022")),
        *((each, "FY22 FY23 FY24") for each in ("FY22-FY24", "FY22 to FY2024")),
        ("FY2023-FY24", "FY2023 FY2024"),
        ("2022-23", "FY2023"),
        ("2022.0", "2022"),
    ],
)
def test_years_are_read_as_people_write_them(years, asked):
    read = read_questions("q.csv", f"Question,Years\nWater?,{years}".encode())
    assert [each.text for each in read] == [f"Water in {year}?" for year in asked.split()]


def test_a_year_is_not_asked_twice_nor_dropped_unread():
    assert read_questions("q.csv", b"Question,Year\nWater in 2023?,2023\nWaste?,latest") == [
        Question("Water in 2023?"),
        Question("Waste?"),
    ]
    with pytest.raises(BadInput, match="'last 3 years'"):
        read_questions("q.csv", b"Question,Years\nWater?,last 3 years")
