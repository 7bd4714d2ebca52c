import pytest

from language.companies import ShortName, companies_named, in_full, same_company
from language.glossary import Formula, Glossary, glossary_with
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


@pytest.mark.parametrize(
    ("said", "company"),
    [
        ("JP Heron", "JPHeron Bank & Co."),
        ("Shoelocker", "Shoe Locker, Inc."),
        ("Wal-Tern", "Waltern"),
    ],
)
def test_a_name_may_be_spaced_otherwise(said, company):
    question = f"What did {said} earn?"
    (named,) = companies_named(question, [company, "Shoe Barn"])
    assert (named.company, question[slice(*named.span)]) == (company, said)


@pytest.mark.parametrize(
    ("question", "read_as"),
    [
        ("What did LRK earn?", "What did Lark Mills earn?"),
        ("Is LRK's debt above $PM's?", "Is Lark Mills's debt above Plover's?"),
        ("Net debt for MT", "Net debt for Merlin"),
        ("Finch's sales", "Walter Finch's sales"),
        ("Walter Finch's sales", None),
        ("Finch Paper's sales", None),
        ("Emissions of PM in MT", None),
        ("Is Lrk a word?", None),
        ("LIST ALL SITES", None),
        ("Part LRK-40", None),
    ],
)
def test_a_short_name_gives_way_to_the_companys(question, read_as):
    tickers = {"lrk": "lark mills inc.", "pm": "plover", "mt": "merlin", "all": "auk"}
    known = [ShortName(word, company, True) for word, company in tickers.items()]
    known.append(ShortName("finch", "the walter finch company", False))
    found = in_full(question, known, ["finch paper"] * ("Paper" in question), glossary_with())
    assert found == (read_as or question)


def test_a_formula_in_the_glossary():
    glossary = Glossary("quick ratio, acid test = ([cash] + [receivables]) / [current liabilities]")
    (known,) = glossary.known(stems_of("acid test"))
    above = ((1, "cash"), (1, "receivables"))
    assert known.formulas == [Formula("quick ratio", above, ((1, "current liabilities"),))]
    (known,) = glossary.longest(stems_of("the quick ratio"))
    assert "current liabilities" in known.inputs.values()


def test_a_bracketed_unit_is_no_mark():
    assert split_marks("Waste (t)") == ("Waste (t)", ())


def test_a_formula_may_have_typeset_signs_and_a_faulty_one_is_named():
    (known,) = Glossary("yield = ([good] – [scrap]) ÷ [input] %").known(["yield"])
    assert str(known.formulas[0]) == "(good − scrap) / input"
    with pytest.raises(ValueError, match=r"yield = \[good\] \* 2"):
        Glossary("yield = [good] * 2")
