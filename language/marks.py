"""Footnote marks and ticks."""

import re

TICK = "✓"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_RAISED, "0123456789")
_ONE = r"(?:\d{1,2}|[a-z]|[ivx]{2,4}|[*†‡§]{1,3})"
_ROUND = r"(?:\d{1,2}|[a-f]|i{2,3}|iv|[*†‡§]{1,4})"  # "(t)", "(l)" and "(m)" are units
# A bracketed digit after a space may be a negative amount, so it needs words or digits before it.
_MARK = re.compile(
    rf" ?\[(?P<square>{_ONE}(?:, ?{_ONE}){{0,8}})\]"
    rf"|(?<=[\w%)\],.:]) ?(?!(?<=\d)\([a-z]|(?<=\d )\(\d\d|(?<=\d)\(\d\d)"
    rf"\((?P<round>{_ROUND}(?:, ?{_ROUND}){{0,8}})\)(?! ?%)"
    rf"|(?<=\S)(?<!\b[^\W\d])(?<![kcdmMNS\d]m)(?<!\bft)(?<!\b10)(?<![{_RAISED}⁻])"
    rf"(?P<raised>[{_RAISED}]{{1,2}})\)?"
    r"|(?<=[a-z)])\((?P<attached>[g-rt-z])\)"
    r"|(?<=[^\s*]) ?(?P<sign>[*†‡]{1,3})(?![\w*])"
)
_OPENING = re.compile(rf"\s*[(\[]?({_ONE}|[{_RAISED}]{{1,2}})(?:[.)\]:] ?| |(?<=[*†‡{_RAISED}]))")


def split_marks(text: str) -> tuple[str, tuple[str, ...]]:
    """The text without its marks, and the marks: "Scope 1 [2]" gives "Scope 1" and "2"."""
    marks = [
        mark.strip().translate(_LOWERED)
        for found in _MARK.finditer(text)
        for mark in found[found.lastindex or 0].split(",")
    ]
    bare = _MARK.sub(lambda found: " " * text[found.end() :][:1].isalpha(), text).strip()
    return (bare, tuple(marks)) if marks else (text, ())


def split_note(note: str) -> tuple[str, str]:
    """The mark that a footnote opens with, if any, and the rest of it."""
    found = _OPENING.match(note)
    return (found[1].translate(_LOWERED), note[found.end() :]) if found else ("", note)


def mark_of_note(note: str) -> str:
    return split_note(note)[0]
