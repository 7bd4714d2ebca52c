import random

import pytest

from ingest.figures.number_check import NumberCheck
from ingest.figures.replies import loops, read_draft
from store.described import Datum
from store.elements import Chart, Element, Location, Point, Word
from store.geometry import Box

BOX = Box(0.1, 0.1, 0.9, 0.5)


def figure(*texts, ticks=(), **fields):
    def word(text, x, line):
        return Word(text, Box(x, line / 50, x + 0.02, (line + 0.5) / 50), 1, line)

    words = [word(text, 0.2 + at / 20, at) for at, text in enumerate(texts)]
    words += [word(text, 0.1, 20 + at) for at, text in enumerate(ticks)]
    return Element("figure", [Location(1, BOX)], "", words=words, **fields)


@pytest.mark.parametrize(
    ("printed", "written", "kept"),
    [
        ("1,577", "1577", True),
        ("1.234,5", "1,234.5", True),
        ("45%", "45", True),
        ("(12)", "-12", True),
        ("12", "-12", False),
        ("45%", "$45", False),
        ("41.5", "42", False),
        ("415", "41.5", False),
        ("3.2 million", "3.2 billion", False),
        ("HX-4471", "4471", False),
        ("12", "12 to 15", False),
        ("12", "twelve", False),
    ],
)
def test_a_value_is_kept_only_as_printed(printed, written, kept):
    assert NumberCheck(figure(printed)).datum(Datum("Site", written)) is kept


def test_the_text_around_a_figure_supports_prose_but_not_data():
    check = NumberCheck(figure("41", "FY2018", neighbours="Use fell by 12%."))
    assert check.prose("Down 12% to 41 in 2018, from 55.") == "Down 12% to 41 in 2018, from …."
    assert not check.datum(Datum("Fall", "12%"))
    assert check.datum(Datum("2018", "41"))
    assert not check.datum(Datum("2019", "41"))


def test_a_tick_on_the_axis_does_not_bear_out_a_guess():
    check = NumberCheck(figure("37", "60", ticks=["0", "20", "40", "60"]))
    assert not check.datum(Datum("Leeds", "40"))
    assert check.datum(Datum("Leeds", "60"))  # a bar carries that label too
    assert NumberCheck(figure(ticks=["10", "25", "30", "70"])).datum(Datum("Leeds", "25"))


def test_a_read_chart_checks_measured_values_and_their_names():
    points = [Point("Use", "Leeds", 41.3, BOX), Point("Use", "Porto", 17, BOX, printed="17")]
    check = NumberCheck(figure("17", chart=Chart("bar", points)))
    assert check.datum(Datum("Leeds", "41"))
    assert not check.datum(Datum("Leeds", "45"))
    assert not check.datum(Datum("Leeds", "17"))
    assert not check.datum(Datum("Porto", "17.2"))


def test_no_invented_number_survives():
    rng = random.Random(0)
    for _ in range(100):
        *printed, invented = (f"{n / 10:,}" for n in rng.sample(range(1, 10**5), 6))
        check = NumberCheck(figure(*printed))
        assert check.prose(f"From {printed[0]} to {invented} now") == f"From {printed[0]} to … now"
        assert (check.kept, check.rejected) == (1, 1)


@pytest.mark.parametrize("header", ["{}: ", "**{}:** ", "**{}**: ", "## {}\n", "- {}: "])
def test_headers_are_read_as_models_write_them(header):
    table = "\n```markdown\n| Site | 2022 | 2023 |\n|:--|--:|--:|\n| Leeds | 4 | n/a |\n```"
    parts = {"Type": "bars", "Title": "Use", "Units": "None", "Summary": "It\nfell.", "Data": table}
    reply = "Type:\n" + "\r\n".join(header.format(name) + text for name, text in parts.items())
    draft = read_draft(reply, with_data=True)
    assert (draft.figure_type, draft.units, draft.summary) == ("bars", "", "It fell.")
    assert draft.data == [Datum("Leeds, 2022", "4")]


def test_a_regular_table_is_not_a_loop():
    assert not loops("\n".join(f"| Site {n} | 0 | 0 | 0 |" for n in range(60)))
    assert loops("It shows " + "the bar of the chart of " * 12)
