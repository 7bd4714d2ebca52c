"""The three financial statements, known by their titles and by their lines."""

import re

from language.text import clean, fold, term_ids

Phrase = tuple[int, ...]

_TITLES = {
    "position": r"balance sheets?|statements? of financial (?:position|condition)",
    "income": r"(?:income|profit (?:and|&) loss) (?:statements?|account)|p&l"
    r"|statements? of (?:consolidated )?(?:income|earnings|operations|profit (?:and|or) loss)",
    "cash": r"cash ?flows? statements?|statements? of (?:consolidated )?cash ?flows?",
}
# A title may be missing, or head a commentary. Few other tables have all of these lines.
_LINES = {
    "position": """total assets; total liabilities, current liabilities; cash; payable, deposits;
        retained earnings, accumulated deficit, reserves, common stock""",
    "income": """revenue, sales; cost, expense; tax; net income, net earnings, net loss, profit;
        basic; diluted""",
    "cash": """operating activities; investing activities; financing activities;
        depreciation, amortization; proceeds""",
}
LINES: dict[str, list[list[Phrase]]] = {
    statement: [[tuple(term_ids(name)) for name in line.split(",")] for line in lines.split(";")]
    for statement, lines in _LINES.items()
}
_STATEMENT = "|".join(f"(?P<{name}>{titles})" for name, titles in _TITLES.items())
_NAMED = re.compile(rf"\b(?:{_STATEMENT})\b")
# A title may open with the company's name, but not with the words of a sentence or a table's row.
_TITLE = re.compile(
    rf"#* ?(?:(?:(?:[A-Z\d&]\S*|and) ){{0,7}}(?i:consolidated|group) )?(?=[A-Z])(?i:{_STATEMENT})"
    r"(?! [a-z]{2})(?! (?i:data|information|items|location|classification))\b"
)


def statements_named(text: str) -> list[str]:
    return list(dict.fromkeys(str(each.lastgroup) for each in _NAMED.finditer(fold(text))))


def statement_titled(line: str) -> str | None:
    title = _TITLE.match(clean(line[:160]))
    return title.lastgroup if title else None
