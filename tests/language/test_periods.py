import pytest

from language.periods import FiscalYear, find_periods, meets


def period(text):
    (mention,) = find_periods(text)
    return mention.period


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("in 2023", "2023"),
        ("FY22", "FY22"),
        ("F19", "FY19"),
        ("fiscal year 2019", "FY2019"),
        ("CY20", "2020"),
        ("2022/23", "FY2023"),
        ("2022-23", "FY2023"),
        ("by the mid-2020s", "2020 to 2029"),
        ("in the 1990s", "1990 to 1999"),
        ("2020's sales", "2020"),
        ("Q2 FY24", "Q2 FY24"),
        ("2019 Q4", "Q4 2019"),
        ("the second quarter of 2023", "Q2 2023"),
        ("fiscal 2023 second quarter", "Q2 FY2023"),
        ("first half of fiscal 2024", "H1 FY2024"),
        ("Year ended 30 June 2020", "the year ended 30 June 2020"),
        ("Twelve months ended December 31, 2020", "2020"),
        ("Dec. 29, 2018", "29 December 2018"),
        ("31.12.2023", "31 December 2023"),
        ("13 Weeks Ended January 28, 2023", "the 3 months ended 28 January 2023"),
        ("Twenty-six weeks ended July 29, 2023", "the 6 months ended 29 July 2023"),
        ("53 weeks ended 3 February 2024", "the year ended 3 February 2024"),
        ("Six Months Ended June 30, 2024", "the 6 months ended 30 June 2024"),
    ],
)
def test_spellings(text, written):
    assert str(period(text)) == written


@pytest.mark.parametrize("text", ["ISO 14001", "$2019", "2,019", "it may rise", "of 20", "H2O"])
def test_not_periods(text):
    assert find_periods(text) == []


@pytest.mark.parametrize(
    ("asked", "given", "last_month", "met"),
    [
        ("2023", "FY23", 12, True),
        ("2023", "Q2 2023", 12, False),
        ("Q2 2023", "Three months ended June 30, 2023", 12, True),
        ("Q2 2023", "Six months ended June 30, 2023", 12, False),
        ("Q2 FY2023", "Three months ended December 31, 2022", 6, True),
        ("Q3 2023", "12 Weeks Ended September 9, 2023", 12, True),
        ("Q3 2023", "36 Weeks Ended September 9, 2023", 12, False),
        ("FY2023", "13 Weeks Ended January 28, 2023", 1, False),
        ("FY2023", "52-week period ended January 28, 2023", 1, True),
        ("Q2 FY24", "Three months ended July 29, 2023", 1, True),
        ("the latest quarter", "Three months ended July 29, 2023", 1, True),
        ("the latest quarter", "Six months ended July 29, 2023", 1, False),
        ("2022", "January 1, 2023", 12, True),
        ("2023", "January 1, 2023", 12, False),
        ("December 31, 2019", "2019", 12, True),
        ("December 31, 2019", "June 30, 2019", 12, False),
    ],
)
def test_meeting(asked, given, last_month, met):
    assert meets(period(asked), period(given), FiscalYear(last_month)) is met
