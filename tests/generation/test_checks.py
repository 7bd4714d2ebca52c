import random

import pytest

from generation.arithmetic import evaluate
from generation.checks.reply import Unsupported, parse_reply
from generation.checks.sources import Source
from generation.checks.verdict import check_reply
from generation.context import Excerpt
from generation.plans.values import Incomparable, Value
from tests.generation.elements import cell_box, chart, figure, passage, table

EVIDENCE = [
    table(
        " | 2021 | 2022 | 2023",
        "Scope 1 | 465 | 400 | 314",
        "Scope 2 | 256 | 189 | 169",
        "Scope 3 | 1,293 | 1,339 | 1,229",
        "Total | 2,014 | 1,928 | 1,712",
        caption="Greenhouse gas emissions (tonnes)",
    ),
    table(
        "(in millions) | 2023 | 2022",
        "Revenue | $ 8,452 | $ 7,910",
        "Cost of revenue | 5,071 | 4,870",
        "Deferred revenue | 611 | 580",
        "Net income (loss) | (73) | 212",
        "Purchases of property, plant and equipment | (1,577) | (1,373)",
    ),
    chart({"EMEA": 39, "Americas": 46, "APAC": 22}, "%", "Women in the workforce by region"),
    passage(
        "The actuator must be serviced after 434 hours.",
        "The rotor must be serviced after 805 hours.",
        "The accounts were audited by Harlow Finch on 12 March.",
        "The plant does not use coal.",
        "Waste fell 7% in 2023.",
        "Sites in Spain employ 640 people and sites in Norway employ 215 people.",
    ),
    chart({"2021": 352.4, "2022": 301.2}, "m3", "Water withdrawn", printed=False, axis=(0, 400)),
    figure("Noise by month", "80", "60", "40", "20", "0", "January February", caption="Noise (dB)"),
    table(
        "Part | Masse (kg) | Material", "FLG-9030-C | 1.234,5 | Steel", "FLG-9031-C | 24,0 | Brass"
    ),
]
SCOPE_2 = "What were Scope 2 emissions in 2023?"
BOTH = "What were Scope 1 and Scope 2 emissions combined in 2023?"
CHANGE = "By how much did Scope 2 emissions change from 2022 to 2023?"
REVENUE = "What was revenue in 2023?"
AUDITOR = "Who audited the accounts?"


def check(question, reply, evidence=EVIDENCE):
    sent = [
        Source(Excerpt(at, one, one.element.markdown, "" if one.element.kind == "text" else "crop"))
        for at, one in enumerate(evidence, 1)
    ]
    return check_reply(question, parse_reply(reply), sent)


RIGHT = [
    (SCOPE_2, "169"),
    (SCOPE_2, "169."),
    (SCOPE_2, "Sure! It was 169 tonnes. Let me know if you need more."),
    (SCOPE_2, "169,000 kg"),
    ("What share of the workforce in EMEA are ladies?", "Women are 39% of the workforce there."),
    (SCOPE_2, "Answer: **169 tonnes** [1]"),
    (SCOPE_2, "According to source 1, Scope 2 emissions were 169 t in FY2023 (page 1)."),
    (SCOPE_2, "They were 169 t in 2023, down from 189 t in 2022 [1]."),
    (SCOPE_2, "They were 169 t, down from 189 t the year before."),
    (SCOPE_2, "They fell from 189 t in 2022 to 169 t in 2023, a drop of 20 t (10.6%)."),
    (SCOPE_2, "Scope 2 was 189 and 169 in 2022 and 2023, respectively."),
    (SCOPE_2, 'It was 169 [1]: "Scope 2 | 256 | 189 | 169".'),
    (BOTH, "314 + 169 = 483 tonnes [1]"),
    (BOTH, "Scope 1 was 314 t and Scope 2 was 169 t, so 483 t in total."),
    (BOTH, "483 t (314 t + 169 t)."),
    (BOTH, "314 (Scope 1) + 169 (Scope 2) = 483"),
    (SCOPE_2, '{"answer": 169, "unit": "t", "sources": [1]}'),
    (SCOPE_2, '```json\n{"answer": "It was 169 t [1].", "result": ["169 t"]}\n```'),
    (SCOPE_2, '{"scope_2_emissions": "169 tonnes"}'),
    ("What were direct emissions in 2023?", "Direct (Scope 1) emissions were 314 t [1]."),
    ("How much did it emit per dollar in 2023?", "1,712 / 8,452 = 0.2 t per $ million [1][2]"),
    ("What is the yearly growth?", "From 2021 to 2023, (169 / 256) ^ (1 / 2) - 1 = -18.75% [1]"),
    ("What is 39% of Spain's staff?", "39% × 640 = 250 people [3][4]"),
    ("What share are men in EMEA?", "100% - 39% = 61% [3]"),
    ("How far apart are the regions?", "46% - 39% = 7 percentage points [3]"),
    ("What is the mean share?", "(39 + 46) / 2 = 42.5% [3]"),
    ("How long is the record?", "It runs from 2021 to 2023, so 2023 - 2021 = 2 years [1]."),
    ("What colour is the EMEA bar?", "It is teal [3]."),
    (CHANGE, "169 - 189 = -20"),
    (CHANGE, "The growth rate is (169 - 189) / 189 * 100 = -10.58% [1]."),
    (CHANGE, "(169 − 189) / 189 × 100 = −10.6%"),
    (CHANGE, "They fell 10.6%: (189 - 169) / 189 = 0.106"),
    ("What were average Scope 2 emissions from 2021 to 2023?", "(256 + 189 + 169) / 3 = 204.7"),
    ("What is cost of revenue as a share of revenue in 2023?", "5,071 / 8,452 = 60.0%"),
    ("What were emissions in 2023?", "1,712 t"),
    (REVENUE, "$8,452 million [2]"),
    (REVENUE, "Revenue was about $8.5 billion."),
    (REVENUE, "8452000000 dollars"),
    ("What was net income in 2023?", "A loss of $73 million."),
    ("What was net income in 2023?", "-$73 million"),
    ("What was capital expenditure in FY2023?", "$1,577 million [2]"),
    ("What share of the workforce in EMEA are women?", "39 percent [3]"),
    ("Which region has the highest share of women?", "Americas (46%)."),
    ("Which scope had the largest emissions in 2023?", "Scope 3, at 1,229 t."),
    ("In which year were Scope 2 emissions lowest?", "In 2023, at 169 t."),
    ("After how many hours must the rotor be serviced?", "After 805 hours."),
    ("How many people do sites in Norway employ?", "215"),
    ("How much water was withdrawn in 2022?", "About 300 m³ [5]."),
    ("What was the noise in January?", "Roughly 55 dB [6]."),
    ("What is the mass of FLG-9030-C?", "1,234.5 kg"),
    ("What material is FLG-9031-C?", "Brass."),
    (AUDITOR, "Harlow Finch."),
    (AUDITOR, 'Harlow Finch did: "audited by Harlow Finch" [4].'),
    ("When were the accounts audited?", "On 12 March [4]."),
    ("Does the plant use coal?", 'No. "The plant does not use coal" [4].'),
    ("Does the plant use coal?", "No, the plant does not use coal."),
    ("Which regions report women in the workforce?", "Three regions: EMEA, Americas and APAC [3]."),
    ("Were Scope 2 emissions above 150 t in 2023?", "Yes, at 169 t they were above 150 t."),
]
WRONG = [
    (SCOPE_2, "170 t [1]"),
    (SCOPE_2, "169,000 t"),
    ("What share of the workforce in Africa are women?", "About 301"),
    (SCOPE_2, "189 t [1]"),
    (SCOPE_2, "314 t [1]"),
    (SCOPE_2, "Scope 2 emissions were 189 t in 2022."),
    (SCOPE_2, "189 t in 2023, up from 169 t in 2022."),
    (SCOPE_2, "Scope 2 was 169 and 189 in 2022 and 2023, respectively."),
    (SCOPE_2, "169 t, and Scope 1 was 400 t."),
    (SCOPE_2, "169 million tonnes"),
    (SCOPE_2, "169 kg"),
    (SCOPE_2, "169%"),
    (SCOPE_2, "-169 t"),
    (SCOPE_2, "169 t [9]"),
    (SCOPE_2, "169 t (source 12)"),
    (SCOPE_2, "169 t, see page 44."),
    (SCOPE_2, "169 t, or 1e9 grams."),
    (SCOPE_2, "Forty-two tonnes."),
    (SCOPE_2, "2"),
    (SCOPE_2, "1 [1]"),
    (SCOPE_2, "805"),
    (SCOPE_2, "169 + 100 = 269"),
    (SCOPE_2, "What were Scope 2 emissions in 2023?"),
    (SCOPE_2, ""),
    ("What were Scope 2 emissions in 2017?", "256"),
    (SCOPE_2, "It was 169 t [1].\nResult: 170 t"),
    (SCOPE_2, "It was 169 t [1].\nResult: 169 kg"),
    (SCOPE_2, "It was 169 t [1].\nResult: -169 t"),
    (SCOPE_2, "It was 169 t [2 seen].\nResult: Paris"),
    (SCOPE_2, '{"answer": 170, "sources": [1]}'),
    (SCOPE_2, "It was 5,555 t [1 seen]."),
    ("How many regions are shown?", "There are 4 [3]."),
    (REVENUE, "$8,452 [2]"),
    ("After how many hours must the rotor be serviced?", "434 hours."),
    ("What is the mass (Masse) of FLG-9001-A?", "24.0 kg"),
    ("What is the EMEA rate?", "It is 45 [3 seen]."),
    (CHANGE, "They rose by 189 - 169 = 20 t."),
    (BOTH, "314 + 169 = 483 kt"),
    (BOTH, "314 + 169 = 493"),
    (BOTH, "314 + 189 = 503"),
    (BOTH, "314 + 170 = 484"),
    (BOTH, "314 + 169 = 483 million"),
    (BOTH, "Scope 1 was 314 t and Scope 2 was 169 t, so 484 t in total."),
    (BOTH, "314 / 0 = 5"),
    (CHANGE, "They rose by 20 tonnes."),
    (CHANGE, "189 - 169 = -20"),
    (CHANGE, "They rose: 169 - 189 = -20"),
    (REVENUE, "$8,452 billion"),
    (REVENUE, "$8,452 thousand"),
    (REVENUE, "€8,452 million"),
    ("What was net income in 2023?", "$73 million"),
    ("What share of the workforce in EMEA are women?", "46%"),
    ("What share of the workforce in EMEA are women?", "About 41% [3]"),
    ("Which region has the highest share of women?", "APAC (46%)."),
    ("How did waste change in 2023?", "It rose 7%."),
    ("How much water was withdrawn in 2022?", "About 350 m³ [5]."),
    ("How much water was withdrawn in 2019?", "About 300 m³ [5]."),
    ("What was the noise in January?", "About 95 dB [6]."),
    (AUDITOR, "Price Young [4]."),
    (AUDITOR, 'Price Young: "The accounts were audited" [4].'),
    (AUDITOR, 'Harlow Finch: "we chose Harlow Finch" [4].'),
    ("Where is the plant located?", "In Paris [3]."),
    ("How many regions are shown?", "Seven [3]."),
    ("When were the accounts audited?", "On 14 March [4]."),
    ("Does the plant use coal?", "Yes."),
    ("Does the plant use coal?", "Yes, the plant does use coal."),
]


@pytest.mark.parametrize(("question", "reply"), RIGHT)
def test_a_right_reply_passes_in_any_format(question, reply):
    answer = check(question, reply)
    assert answer.citations
    assert all(answer.text[slice(*number.span)] == number.text for number in answer.numbers)


@pytest.mark.parametrize(("question", "reply"), WRONG)
def test_a_wrong_reply_does_not(question, reply):
    with pytest.raises(Unsupported):
        check(question, reply)


def test_a_found_number_is_cited_on_its_cell_with_its_labels_and_scale():
    answer = check(REVENUE, "It was 8,452.")
    ((number,), (citation,)) = answer.numbers, answer.citations
    assert (number.origin, number.value, number.unit) == ("found", 8_452e6, "$")
    assert (citation.box, citation.labels) == (cell_box(1, 1), ["Revenue", "2023"])


@pytest.mark.parametrize("reply", ["314 + 169 = 483", "They were 314 and 169, so 483."])
def test_a_computed_number_cites_each_operand(reply):
    answer = check(BOTH, reply)
    total = answer.numbers[-1]
    assert (total.origin, total.expression) == ("computed", "314 + 169")
    assert [answer.citations[at].box for at in total.citations] == [cell_box(1, 3), cell_box(2, 3)]


def test_an_estimate_is_worded_as_one_even_if_the_model_did_not():
    answer = check("How much water was withdrawn in 2022?", "It was 300 m3.")
    assert (answer.text, answer.numbers[0].origin) == ("It was about 300 m3.", "estimated")


def test_a_name_is_cited_on_its_sentence():
    (citation,) = check(AUDITOR, "Harlow Finch").citations
    assert citation.quote == "The accounts were audited by Harlow Finch on 12 March."
    assert citation.box.height < 0.02


def test_a_colour_is_marked_as_read_from_the_picture():
    answer = check("What colour is the EMEA bar?", "It is teal [3 seen].\nResult: teal")
    (citation,) = answer.citations
    assert answer.text == "It is teal (read from the picture, unchecked)."
    assert citation.from_picture and citation.element_id == EVIDENCE[2].element.id


def test_a_colour_that_cites_nothing_is_marked_so_too():
    answer = check("What colour is the EMEA bar?", "teal")
    assert answer.text == "teal (read from the picture, unchecked)"


def test_a_colour_cannot_be_read_from_an_element_sent_with_no_picture():
    with pytest.raises(Unsupported):
        check("What colour is the rotor?", "It is teal [4 seen].")


@pytest.mark.parametrize(
    "markup",
    [
        "![x](http://127.0.0.1/leak?q=169)",
        "[](http://127.0.0.1/)",
        '<img src="http://127.0.0.1/">',
        "http://127.0.0.1/leak",
    ],
)
def test_links_and_images_are_taken_out(markup):
    assert check(SCOPE_2, f"169 t {markup}").text == "169 t"


@pytest.mark.parametrize(
    "formula", ["x0 / x1", "x0 ** x0 ** x0", "x0 +", "(x1 - x0) ** (x0 / 2000)", "x0.real", "x7"]
)
def test_an_expression_with_no_value_is_refused(formula):
    with pytest.raises(Incomparable):
        evaluate(formula, [Value(999.0, "", ()), Value(0.0, "", ())])


@pytest.mark.parametrize("seed", range(10))
def test_of_all_the_cells_in_a_table_only_the_one_asked_for_passes(seed):
    chance = random.Random(seed)
    sites = chance.sample(["Lyon", "Porto", "Gdansk", "Osaka", "Quito", "Perth", "Plant A"], 4)
    years = chance.sample(range(2015, 2025), 3)
    amounts = iter(chance.sample(range(2100, 90_000), 12))
    grid = {(site, year): next(amounts) for site in sites for year in years}
    rows = [" | ".join([site, *(f"{grid[site, year]:,}" for year in years)]) for site in sites]
    evidence = [table(" | ".join(["Site", *map(str, years)]), *rows, caption="Energy use (MWh)")]
    site, year = chance.choice(list(grid))
    wording = chance.choice(["{}", "{:,} MWh [1]", f"In {year}, {site} used {{:,}} MWh."])
    passed = []
    for place, amount in grid.items():
        try:
            check(f"How much energy did {site} use in {year}?", wording.format(amount), evidence)
            passed.append(place)
        except Unsupported:
            pass
    assert passed == [(site, year)]


@pytest.mark.parametrize("seed", range(5))
def test_no_jumble_of_a_reply_breaks_the_checks(seed):
    chance = random.Random(seed)
    pieces = [
        *'+-*/^=()[]"%$.,:\n½²',
        "169",
        "189",
        "0",
        "2023",
        "9" * 400,
        "Scope 2",
        "two",
        *("about", "[1]", "[3 seen]", "Result:", "|", "million", "t", "√", "{", "}", "over"),
    ]
    for _ in range(150):
        reply = chance.choice(["", " "]).join(chance.choices(pieces, k=chance.randint(1, 14)))
        try:
            answer = check(CHANGE, reply)
        except Unsupported as fault:
            assert str(fault)
        else:
            assert answer.citations


def test_a_ratio_may_use_rows_that_the_question_does_not_name():
    answer = check("What was the gross margin in 2023?", "(8,452 - 5,071) / 8,452 = 40.0%")
    assert answer.numbers[-1].origin == "computed"
    with pytest.raises(Unsupported, match="2023"):
        check("What was the gross margin in 2023?", "(8,452 - 4,870) / 8,452 = 42.4%")


@pytest.mark.parametrize("aside", ["Scope 1 was 315 t [1].", "A fire at the smelter caused it."])
def test_a_side_remark_that_fails_is_dropped_and_the_rest_stands(aside):
    answer = check(SCOPE_2, f"It was 169 t [1]. {aside}")
    assert (answer.text, answer.unverified) == ("It was 169 t.", aside.replace(" [1]", ""))


def test_a_bound_can_be_the_result():
    aim = [passage("We will cut waste by at least 30% by 2030.")]
    answer = check("What is the aim?", "A cut of at least 30% [1].\nResult: 30%", aim)
    assert answer.result[0].value == 30


def test_a_count_is_given_as_unchecked():
    answer = check("How many bars are there?", "There are 3 bars [3 seen].\nResult: 3")
    assert (answer.numbers[0].origin, answer.result[0].value) == ("counted", 3)
    assert answer.citations[0].from_picture and "unchecked" in answer.text


def test_a_tick_on_an_axis_is_not_a_checked_value():
    assert check("What was the noise in January?", "60 dB [6].").citations[0].from_picture


@pytest.mark.parametrize(
    ("question", "reply", "result"),
    [
        (REVENUE, "It was 8,452 [2].", [(8452e6, "$")]),
        (REVENUE, "It was $8,452 million [2].\nResult: $8.452 billion", [(8452e6, "$")]),
        (BOTH, "314 t and 169 t give 314 + 169 = 483 t [1].", [(483, "t")]),
        (CHANGE, "They fell by 189 - 169 = 20 t [1].\nResult: -20 t", [(-20, "t")]),
        (
            BOTH,
            "Scope 1 was 314 t, Scope 2 169 t [1].\nResult: 314 t | 169 t",
            [(314, "t"), (169, "t")],
        ),
        ("Is coal used?", 'No: "does not use coal" [4].', [("No", None)]),
        (AUDITOR, "Harlow Finch audited them [4].\nResult: Harlow Finch", [("Harlow Finch", None)]),
    ],
)
def test_the_result_is_the_answer_proper(question, reply, result):
    items = check(question, reply).result
    assert [
        (item.text if item.value is None else item.value, item.unit) for item in items
    ] == result
