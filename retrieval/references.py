"""References such as "page 12" and "Figure 3", as terms that no printed word can equal."""

import re

from language.text import fold, term_id
from retrieval.statements import LINES, statement_titled
from store.elements import Page

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_CARDINALS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_NUMBER_WORDS = {
    word: str(number)
    for words in (_ORDINALS, _CARDINALS + " fifteen sixteen seventeen eighteen nineteen twenty")
    for number, word in enumerate(words.split(), 1)
}
_SPELLED = re.compile(rf"\b(?:{'|'.join(_NUMBER_WORDS)})\b")
_LIST = r"\d+(?:\s*(?:,\s*and|,|and|&|-|–|to)\s*(?:page\s*)?\d+)*"
_PAGES = re.compile(rf"\b(?:pages?|slides?|pp?\.)\s*\(?({_LIST})")
_NTH_PAGE = re.compile(rf"\b({'|'.join(_ORDINALS.split())}|\d+(?=st|nd|rd|th))\w* (?:page|slide)\b")
_NTH_NAMED = re.compile(rf"\bthe ({'|'.join(_ORDINALS.split())}) (fig|tab|chart)(?:ure|le)?\b")
_COVER = re.compile(r"\b(?:on the (?:front )?cover|cover (?:page|slide)|title (?:page|slide))\b")
_LAST = re.compile(r"\b(?:(?:last|final) (?:page|slide)|back cover)\b")
_NAMED = r"(fig|tab|chart|exhibit|appendix|note|item|chapter|section)(?:ure|le)?\.?\s*"
_NAMED += r"([a-z]?\d+(?:[.-]\d+)*|\b[ivx]+\b|\b[b-h]\b)"
_MENTION = re.compile(rf"\b{_NAMED}")
_LINE_OPENING = re.compile(rf"^\W*{_NAMED}")
MAX_PAGE_SPAN = 10


def _mark(kind: str, name: object) -> int:
    return term_id(f"§{kind} {name}")


STATEMENT_MARKS = {name: _mark("statement", name) for name in LINES}


def page_marks(page: Page, is_last: bool, printed: list[str]) -> list[int]:
    """What the page can be called, and the figures, tables and notes that open on it."""
    marks = [_mark("page", page.number), _mark("label", fold(page.label) or page.number)]
    marks += [_mark("page", "last")] * is_last
    return marks + [mark for text in printed for mark in opening_marks(text)]


def opening_marks(printed: str) -> list[int]:
    lines = printed.splitlines()
    openings = (_LINE_OPENING.match(fold(line[:40])) for line in lines)
    return [
        *(_mark(*opening.groups()) for opening in openings if opening),
        *(STATEMENT_MARKS[name] for name in map(statement_titled, lines) if name),
    ]


def references(query: str) -> dict[int, float]:
    """Each mark that the query names, with its weight. A reader may mean the page's printed
    number or its place in the file."""
    text = fold(query)
    in_digits = _SPELLED.sub(lambda word: _NUMBER_WORDS[word[0]], text)
    numbers = [number for listed in _PAGES.findall(in_digits) for number in _page_list(listed)]
    places = [_NUMBER_WORDS.get(nth, nth) for nth in _NTH_PAGE.findall(text)]
    places += ["1"] * bool(_COVER.search(text)) + ["last"] * bool(_LAST.search(text))
    named = _MENTION.findall(text)
    named += [(kind, _NUMBER_WORDS[nth]) for nth, kind in _NTH_NAMED.findall(text)]
    return {
        **{_mark(kind, number): 0.6 for number in numbers for kind in ("page", "label")},
        **{_mark("page", place): 1.0 for place in places},
        **{_mark(*each): 1.0 for each in named},
    }


def without_page_references(query: str) -> str:
    """The 12 of "page 12" is not a number to look for on the page."""
    return _PAGES.sub(" ", fold(query))


def _page_list(listed: str) -> list[int]:
    numbers = [int(number[:6]) for number in re.findall(r"\d+", listed)]
    if len(numbers) == 2 and re.search("-|–|to", listed):
        return list(range(numbers[0], min(numbers[1], numbers[0] + MAX_PAGE_SPAN) + 1))
    return numbers
