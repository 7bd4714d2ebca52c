import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from language.decoding import decoded
from language.text import clean, terms
from retrieval.references import opening_marks, page_marks, references
from store.elements import Page


@pytest.mark.parametrize(
    ("asked", "printed"),
    [
        ("HX-4471-B", "Order HX‑4471‑B now"),
        ("hx4471b", "Order HX-4471-B now"),
        ("4471", "Order HX-4471-B now"),
        ("2018", "Sales in FY2018"),
        ("efficiency", "Eﬃciency of the pump"),
        ("maintenance", "main\xadtenance"),
        ("injury", "Injuries"),
        ("1234.5", "was 1,234.5 tonnes"),
        ("societe", "Société"),
        ("CO2", "CO₂ emissions"),
        ("排放", "温室气体排放量"),
        ("배출", "온실가스 배출량은"),
    ],
)
def test_spellings_meet(asked, printed):
    assert terms(asked)[0] in terms(printed)


def test_the_whole_part_number_tells_neighbours_apart():
    assert set(terms("FLG-9001-A")) - set(terms("FLG-9001-B FLG-9002-A")) == {"flg9001a"}


def test_stop_words_go_but_negation_stays():
    assert terms("What is not in the box?") == ["not", "box"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.characters(codec=None)))
def test_any_text_gives_storable_terms(text):
    assert "\x00" not in clean(text)
    assert all(term.encode() for term in terms(text))


@pytest.mark.parametrize(
    ("question", "pages"),
    [
        ("What is on page 12?", [12]),
        ("compare pages 3 and 5", [3, 5]),
        ("see slides 4-6", [4, 5, 6]),
        ("the photo on page fourteen", [14]),
        ("Who signs the second page?", [2]),
        ("the logo on the cover", [1]),
        ("the date on the last page", [20]),
        ("How many pages cover 3 topics?", []),
    ],
)
def test_pages_that_a_question_names(question, pages):
    named = references(question).keys()
    marks = {n: page_marks(Page(n, "text"), n == 20, []) for n in range(1, 21)}
    assert [n for n in marks if named & set(marks[n])] == pages


def test_a_printed_page_number_counts():
    assert references("page 12").keys() & set(page_marks(Page(15, "text", label="12"), False, []))


def test_a_caption_is_named_but_a_mention_is_not():
    named = references("What does Fig. 3 show?").keys()
    assert named & set(opening_marks("Figure 3: Flow by month"))
    assert not named & set(opening_marks("Figure 31: Flow\nAs in Figure 3\nTable 3"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["né €5", "Revenue (€m) rose in all of the regions. " * 9])
def test_bytes_are_read_as_they_were_saved(text, encoding):
    assert decoded(text.encode(encoding)) == text
