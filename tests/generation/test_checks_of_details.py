"""A reply is held to the company, unit and wording that its source has."""

import pytest

from generation.checks.reply import Unsupported
from store.documents import Document
from tests.generation.elements import chart, passage, table
from tests.generation.test_checks import check


def of_company(company, unit, amount):
    document = Document(company, f"{company}.pdf", metadata={"company": company})
    return table(" | 2023", f"Scope 1 ({unit}) | {amount}", document=document)


COMPANIES = [of_company("Lark", "Mt", "2.5"), of_company("Wren", "t", "400,000")]
ACROSS = "What were the Scope 1 emissions of Lark and Wren in 2023?"


@pytest.mark.parametrize(
    "reply",
    [
        "Lark emitted 2.5 Mt [1]. Wren emitted 400,000 t [2].",
        "They were 2.5 Mt for Lark and 400,000 t for Wren [1][2].",
    ],
)
def test_each_company_has_its_item(reply):
    items = check(ACROSS, reply, COMPANIES).result
    assert [(item.entity, item.value) for item in items] == [("Lark", 2.5), ("Wren", 400_000)]


@pytest.mark.parametrize("working", ["2.5 Mt + 400,000 t", "2.5 + 400,000 / 1,000,000"])
def test_the_executor_converts_units(working):
    assert check(ACROSS, f"{working} = 2.9 Mt [1][2]", COMPANIES).result[0].value == 2.9


@pytest.mark.parametrize(
    "reply",
    [
        "Wren emitted 2.5 Mt [1].",
        "They were 2.5 Mt for Wren and 400,000 t for Lark [1][2].",
        "Lark emitted 2.5 Mt [1]. Wren emitted 500,000 t [2].",
        "Heron's emissions were 2.5 Mt [1].",
        "2.5 + 400,000 = 400,002.5 [1][2]",
    ],
)
def test_companies_and_their_units_are_not_mixed_up(reply):
    with pytest.raises(Unsupported):
        check(ACROSS, reply, COMPANIES)


EVENTS = [
    passage(
        "Output in FY22 was 174 kt, up 10% from FY21.",
        "Our fuel use increased 15% because of new vessels.",
    ),
    passage(
        "In 2023, the board adopted a written travel policy.",
        "In adopting it, the board set a cap of 30 flights.",
        "The audit of 2022 found no breach.",
    ),
    passage("We aim at a 39% absolute reduction by 2030."),
    passage("We do not report a total for freight."),
    table(
        " | Year ended 30 June 2020 | Year ended 30 June 2019",
        "Rail (kt) | 17.0 | 16.3",
        "Road (kt) | 20.5-30.5 | 22.5-32.5",
    ),
    chart({"2019": 9.32, "2020": 9.52}, "Mt", "Coal mined", printed=False, axis=(0, 50)),
    passage(
        "In March 2021 the board approved buybacks of up to $5 billion.",
        "As of December 31, 2022, $4.4 billion remains available.",
    ),
    passage("The airline posted in both English (10) and German (14) that day."),
    passage("In 2013, 41% of seniors did not go online."),
    passage("Seniors are those ages 65 and older.", "They were first asked in 2008."),
    passage("Dated: September 6, 2018.", "First printed July 2009."),
    table("(in millions) | 2022", "Notes due May | $800", "Notes due June | $503", "Coupon | 5.9%"),
]


@pytest.mark.parametrize(
    ("question", "reply", "right", "wrong"),
    [
        ("Why did fuel use rise?", "Fuel use increased 15% in {} [1].", "FY22", "FY21"),
        (
            "Is there a cap?",
            'In adopting a written travel policy in {}, it "set a cap of 30 flights" [2].',
            *("2023", "2022"),
        ),
        ("What is the aim?", 'It is "a {} absolute reduction by 2030" [3].', "39%", "-39%"),
        (
            "What was total freight in FY2020?",
            'None is given for {}: "We do not report a total" [4]. Rail was 17.0 kt in 2020 [5].',
            *("FY2020", "FY2019"),
        ),
        (
            "When did rail peak?",
            "In {} (year ended 30 June 2020), at 17.0 kt [5].",
            *("FY2020", "FY2019"),
        ),
        ("How much went by road?", "It was 20.5-30.5 kt in {} [5].", "2020", "2019"),
        ("How much coal was mined?", "About 9.5 Mt in {} [6].", "2020", "2019"),
        (
            "How much is left?",
            "As of December 31, 2022, $4.4 billion was left of the {} plan [7].",
            *("$5 billion", "$6 billion"),
        ),
        ("What share was in English?", "{} [8].", "10 / (10 + 14) = 41.7%", "11 / 25 = 44%"),
        ("Who is offline?", "In 2013, 41% of seniors (ages {} and older) [9][10].", "65", "70"),
        ("When was it printed?", 'In "July 2009" [11].\nResult: {}', "2009-07", "2009-08"),
        ("When was it signed?", "On {} [11].", "2018-09-06", "2018-09-07"),
        ("What is the day of the date?", "The day is {} [11 seen].", "6", "8"),
        (
            "How much falls due?",
            "$800 million (5.9% notes) + $503 million (5.9% notes) = {} [12].",
            *("$1,303 million", "$1,313 million"),
        ),
    ],
)
def test_one_detail_tells_a_right_reply_from_a_wrong_one(question, reply, right, wrong):
    assert not check(question, reply.format(right), EVENTS).unverified
    with pytest.raises(Unsupported):
        check(question, reply.format(wrong), EVENTS)


def test_the_mark_of_a_footnote_is_no_value():
    noted = [passage("Posts in English (10) were rare.", notes=["(10) On the first day."])]
    with pytest.raises(Unsupported):
        check("How often did it post in English?", "It posted 10 [1].", noted)
