import pytest

from language.companies import companies_named, same_company
from language.glossary import Formula, Glossary
from language.marks import mark_of_note, split_marks
from language.words import stems_of


@pytest.mark.parametrize(
    ("text", "bare", "marks"),
    [
        ("Scope 1 [2]", "Scope 1", ("2",)),
        ("Gas(b) (%)", "Gas (%)", ("b",)),
        ("2018 (4)", "2018", ("4",)),
        ("adjusted⁴ intensity", "adjusted intensity", ("4",)),
        ("400*", "400", ("*",)),
        ("(12)", "(12)", ()),
        ("Mass (g)", "Mass (g)", ()),
        ("53 (12)", "53 (12)", ()),
        ("Section 12(b)", "Section 12(b)", ()),
        ("R²", "R²", ()),
        ("$ (12)", "$ (12)", ()),
        ("Water (m³)", "Water (m³)", ()),
    ],
)
def test_marks(text, bare, marks):
    assert split_marks(text) == (bare, marks)


def test_a_note_opens_with_its_mark():
    notes = ["(1) Restated.", "2. Audited.", "*Estimate", "Source: survey"]
    assert list(map(mark_of_note, notes)) == ["1", "2", "*", ""]


def test_companies_come_in_the_order_named():
    companies = ["Lark & Finch Inc.", "Norvale Steel AG", "Heron plc"]
    question = "Is Norvale's output above L&F's?"
    named = companies_named(question, companies)
    assert [(n.company, question[slice(*n.span)]) for n in named] == [
        ("Norvale Steel AG", "Norvale's"),
        ("Lark & Finch Inc.", "L&F's"),
    ]
    assert same_company("The Heron Group", "HERON PLC")


@pytest.mark.parametrize(
    ("question", "is_named"),
    [
        ("What were Norvale's Scope 1 emissions?", True),
        ("Norvale Scope 1 emissions", True),
        ("Rank Norvale, Heron and Lark", True),
        ("What is Norvale's Climate Plan?", True),
        ("How long is the Norvale River?", False),
    ],
)
def test_a_first_word_names_its_company_unless_it_opens_another_name(question, is_named):
    assert bool(companies_named(question, ["Norvale Steel AG"])) == is_named


def test_a_formula_in_the_glossary():
    glossary = Glossary("quick ratio, acid test = ([cash] + [receivables]) / [current liabilities]")
    (known,) = glossary.known(stems_of("acid test"))
    above = ((1, "cash"), (1, "receivables"))
    assert known.formulas == [Formula("quick ratio", above, ((1, "current liabilities"),))]
    assert "current liabilities" in glossary.related(stems_of("the quick ratio")).values()


def test_a_bracketed_unit_is_no_mark():
    assert split_marks("Waste (t)") == ("Waste (t)", ())


def test_a_formula_may_have_typeset_signs_and_a_faulty_one_is_named():
    (known,) = Glossary("yield = ([good] – [scrap]) ÷ [input] %").known(["yield"])
    assert str(known.formulas[0]) == "(good − scrap) / input"
    with pytest.raises(ValueError, match=r"yield = \[good\] \* 2"):
        Glossary("yield = [good] * 2")
