import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from language.text import term_ids
from retrieval.query import MAX_TERMS, parse_query
from retrieval.references import STATEMENT_MARKS, opening_marks
from retrieval.search import Searcher
from store.errors import BadInput


def parsed(question, own=None):
    return parse_query(question, Searcher(None, None, glossary_file=own).glossary())


@pytest.mark.parametrize(
    "added",
    [
        " Round the answer to two decimals.",
        " If that does not apply, say so.",
        " Explain why.",
    ],
)
def test_words_on_the_form_of_the_answer_are_not_searched(added):
    question = "How deep is the north well?"
    assert parsed(question + added) == parsed(question)


def test_a_second_question_is_searched():
    assert term_ids("pump")[0] in parsed("How deep is the well? If so, which pump fits?").terms


def test_a_fiscal_year_is_its_year():
    assert parsed("sales in FY22").terms == parsed("sales in 2022").terms


def test_apostrophes_are_not_quotation_marks():
    assert parsed("What is the firm's and the owners' share?").quotations == []
    assert parsed("Who wrote 'Deep Wells'?").quotations == [tuple(term_ids("Deep Wells"))]


def test_other_names_count_for_less_than_the_one_asked():
    terms = parsed("GHG").terms
    assert terms[term_ids("GHG")[0]] > terms[term_ids("greenhouse")[0]] > 0


def test_a_ratio_leads_to_its_inputs_but_not_back():
    assert term_ids("liabilities")[0] in parsed("quick ratio").terms
    assert term_ids("quick")[0] not in parsed("total current liabilities").terms


@pytest.mark.parametrize(
    ("printed", "found"),
    [
        ("Consolidated Balance Sheets", True),
        ("LARK & SONS AND SUBSIDIARIES CONSOLIDATED BALANCE SHEETS At May 31", True),
        ("Statement of Financial Position (unaudited)", True),
        ("Consolidated Statements of Cash Flows", False),
        ("It is shown in our Consolidated Balance Sheets", False),
        ("Balance sheet items are translated at closing rates.", False),
        ("| Consolidated Balance Sheets | 54 |", False),
    ],
)
def test_a_statement_is_found_by_its_title(printed, found):
    (named,) = parsed("What was the current ratio?").statements
    assert (STATEMENT_MARKS[named] in opening_marks(printed)) == found


def test_the_second_table_is_table_two():
    assert parsed("What is in the second table?").references == parsed("Table 2").references


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Net sales, 2023", True),
        ("Did inventories grow?", True),
        ("Is the quick ratio healthy?", True),
        ("Does the company have a plan for 2023?", False),
        ("Describe the board's role.", False),
    ],
)
def test_whether_a_number_is_wanted(question, wanted):
    assert parsed(question).wants_number == wanted


@pytest.mark.parametrize(
    "saved",
    [b"zorb, quoin", b"\xef\xbb\xbfZORB;Quoin\r\n", b"# ours\n\nzorb\tquoin\n", b"zorb = quoin"],
)
def test_a_users_glossary_adds_to_the_shipped_one(tmp_path, saved):
    (own := tmp_path / "glossary.txt").write_bytes(saved)
    assert parsed("zorb GHG", own).terms.keys() >= set(term_ids("quoin greenhouse"))


def test_a_glossary_may_be_utf_16_and_a_faulty_one_is_named(tmp_path):
    (own := tmp_path / "glossary.txt").write_bytes("zorb, quoin".encode("utf-16"))
    assert parsed("ZORB", own).text == "ZORB quoin"
    own.write_text("zorb = [quoin] * 2")
    with pytest.raises(BadInput, match=r"glossary\.txt: The formula"):
        parsed("zorb", own)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text() | st.sampled_from(["page", "9" * 30, "FY", "'", "capex", "to", "?"])))
def test_any_question_gives_a_bounded_query(words):
    query = parsed(" ".join(words))
    assert len(query.terms) <= MAX_TERMS
    assert all(set(pair) <= query.terms.keys() for pair in query.pairs)
