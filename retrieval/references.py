"""References such as "page 12" and "Figure 3", as terms that no printed word can equal."""

import re

from language.text import clean, fold, term_id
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
_COVER = re.compile(r"\b(?:on the (?:front )?cover|cover (?:page|slide)|title (?:page|slide))\b")
_LAST = re.compile(r"\b(?:(?:last|final) (?:page|slide)|back cover)\b")
_NAMED = r"(fig|tab|chart|exhibit|appendix|note|item|chapter|section)(?:ure|le)?\.?\s*"
_NAMED += r"([a-z]?\d+(?:[.-]\d+)*|\b[ivx]+\b|\b[b-h]\b)"
_MENTION = re.compile(rf"\b{_NAMED}")
_LINE_OPENING = re.compile(rf"^\W*{_NAMED}")
_STATEMENTS = {
    "position": r"balance sheets?|statements? of financial (?:position|condition)",
    "income": r"(?:income|profit (?:and|&) loss) (?:statements?|account)|p&l"
    r"|statements? of (?:consolidated )?(?:income|earnings|operations|profit (?:and|or) loss)",
    "cash": r"cash ?flows? statements?|statements? of (?:consolidated )?cash ?flows?",
}
_STATEMENT = "|".join(f"(?P<{name}>{titles})" for name, titles in _STATEMENTS.items())
_NAMED_STATEMENT = re.compile(rf"\b(?:{_STATEMENT})\b")
# A title may open with the company's name, but not with the words of a sentence or a table's row.
_STATEMENT_TITLE = re.compile(
    rf"#* ?(?:(?:(?:[A-Z\d&]\S*|and) ){{0,7}}(?i:consolidated|group) )?(?=[A-Z])(?i:{_STATEMENT})"
    r"(?! [a-z]{2})(?! (?i:data|information|items|location|classification))\b"
)
MAX_PAGE_SPAN = 10


def _mark(kind: str, name: object) -> int:
    return term_id(f"§{kind} {name}")


def page_marks(page: Page, is_last: bool, printed: list[str]) -> list[int]:
    """What the page can be called, and the figures, tables and notes that open on it."""
    marks = [_mark("page", page.number), _mark("label", fold(page.label) or page.number)]
    marks += [_mark("page", "last")] * is_last
    return marks + [mark for text in printed for mark in opening_marks(text)]


def opening_marks(printed: str) -> list[int]:
    lines = printed.splitlines()
    openings = (_LINE_OPENING.match(fold(line[:40])) for line in lines)
    titles = (_STATEMENT_TITLE.match(clean(line[:160])) for line in lines)
    return [
        *(_mark(*opening.groups()) for opening in openings if opening),
        *(_mark("statement", title.lastgroup) for title in titles if title),
    ]


def statements(text: str) -> dict[int, float]:
    """The financial statements that the text names."""
    return {
        _mark("statement", each.lastgroup): 0.7 for each in _NAMED_STATEMENT.finditer(fold(text))
    }


def references(query: str) -> dict[int, float]:
    """Each mark that the query names, with its weight. A reader may mean the page's printed
    number or its place in the file."""
    text = fold(query)
    in_digits = _SPELLED.sub(lambda word: _NUMBER_WORDS[word[0]], text)
    numbers = [number for listed in _PAGES.findall(in_digits) for number in _page_list(listed)]
    places = [_NUMBER_WORDS.get(nth, nth) for nth in _NTH_PAGE.findall(text)]
    places += ["1"] * bool(_COVER.search(text)) + ["last"] * bool(_LAST.search(text))
    return {
        **{_mark(kind, number): 0.6 for number in numbers for kind in ("page", "label")},
        **{_mark("page", place): 1.0 for place in places},
        **{_mark(*named): 1.0 for named in _MENTION.findall(text)},
    }


def without_page_references(query: str) -> str:
    """The 12 of "page 12" is not a number to look for on the page."""
    return _PAGES.sub(" ", fold(query))


def _page_list(listed: str) -> list[int]:
    numbers = [int(number[:6]) for number in re.findall(r"\d+", listed)]
    if len(numbers) == 2 and re.search("-|–|to", listed):
        return list(range(numbers[0], min(numbers[1], numbers[0] + MAX_PAGE_SPAN) + 1))
    return numbers
