"""Labels for the numbers in a figure that was not read as a chart, from where they stand."""

from dataclasses import dataclass

from generation.lookup.terms import years_in
from language.quantities import parse_number
from store.elements import Word

WORD_GAP = 1.2  # line heights; words further apart are not one label
LONGEST_LABEL = 12  # words
MOST_WORDS = 1500  # a figure with more is a page of print, and no chart


@dataclass(frozen=True)
class Placed:
    word: Word
    row: str  # the words that open its line
    year: str  # the year straight above or below it, in a row of years


def place_numbers(words: list[Word]) -> list[Placed]:
    """Those that stand apart from any sentence, and have a label of either kind."""
    if len(words) > MOST_WORDS:
        return []
    years = [word for word in words if years_in(word.text) and len(word.text) < 8]
    years = [year for year in years if sum(_level(year, other) for other in years) > 1]
    placed = []
    for word in words:
        number = parse_number(word.text)
        if number and not number.is_year and number.text == word.text:
            line = sorted((w for w in words if _level(w, word)), key=lambda w: w.box.x0)
            at = line.index(word)
            if not any(_is_text(w) and _touch(word, w) for w in line[at + 1 : at + 2]):
                placed.append(Placed(word, _row_label(line[:at]), _year_of(word, years)))
    rows = len({one.row for one in placed if one.row})
    return [one for one in placed if one.year or (one.row and rows > 1)]


def _row_label(before: list[Word]) -> str:
    """The nearest run of words to the left, past any other values."""
    label: list[Word] = []
    for word in reversed(before):
        if label and not _touch(word, label[0]):
            break
        if label or _is_text(word):
            label.insert(0, word)
    return " ".join(word.text for word in label) if len(label) <= LONGEST_LABEL else ""


def _year_of(word: Word, years: list[Word]) -> str:
    x, y = word.box.centre
    over = [year for year in years if year.box.x0 <= x <= year.box.x1]
    return min(over, key=lambda year: abs(year.box.centre[1] - y)).text if over else ""


def _is_text(word: Word) -> bool:
    number = parse_number(word.text)
    return sum(map(str.isalnum, word.text)) > 1 and (not number or number.is_year)


def _level(one: Word, other: Word) -> bool:
    return abs(one.box.centre[1] - other.box.centre[1]) < min(one.box.height, other.box.height) / 2


def _touch(left: Word, right: Word) -> bool:
    return right.box.x0 - left.box.x1 < WORD_GAP * left.box.height
