"""A model's reply, in prose or JSON, as statements with the sources that each cites."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

NOT_FOUND = "NOT_FOUND"
LONGEST_REPLY = 6000  # characters
QUOTATION = re.compile(r"\"([^\"\n]+)\"|“([^”\n]+)”")

_IMAGE = re.compile(r"!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])?")
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>|<(?=[/!A-Za-z])")
_ADDRESS = re.compile(r"(?i)\b[a-z][a-z+]{1,9}://\S*[\w/]")
_DRESSING = re.compile(
    r"(?im)\*\*|__|`+|^[ \t]*(?:#+|[-*•>](?! ?\d)|\d\d?[.)](?= +[^\W\d])) +|^(?:final )?answer: *"
    r"|\A\s*(?:sure|certainly|of course|okay)[!,.]\s*|\b(?:sources?|citations?):(?= *\[)"
)
_ID = r"(?:sources? *)?\d+(?:\.\d+)?(?:,? *seen)?"
_MARK = re.compile(
    rf"(?i) *(?:[\[【]\^?({_ID}(?: *[,;–-] *{_ID})*)(?:[,:] *(?:p|pp|page)\.? *\d+)?[\]】]"
    r"(?:\([^)]*\))?|\(sources? *(\d+(?:(?:, ?| and )\d+)*)\)"
    r"|\b(?:(?:according to|in|from|see) )?source (\d+)\b(?![.,]\d|%),?)"
)
_RESULT = re.compile(r"(?im)(?:^|(?<=[.\]] ))\W{0,2}Result\W{0,2}:\**(.*)\Z")
# While the text is split, a private character holds the place of each mark.
_FIRST_HOLDER, _HOLDER = 0xE000, "[\ue000-\uf8ff]"
_STATEMENT = re.compile(
    rf".+?(?:(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\b(?:Inc|Fig|Ltd|Mrs))[.!?]{_HOLDER}* +(?=[A-Z“\"])"
    rf"|$\n*(?:{_HOLDER}+$\n*)?)",
    re.M,
)
_DECLINES = re.compile(
    rf"(?i){NOT_FOUND}|^not (?:found|answerable)|\bunanswerable|\bI (?:do not|don['’]t) know"
    r"|\b(?:cannot|can['’]t|unable to|not possible to) (?:be )?(?:answer|determin|f[io]u?nd)"
    r"|\b(?:sources?|documents?|excerpts?|images?|tables?|charts?) (?:\w+ )?(?:do(?:es)? ?n[o'’]t)"
    r" (?:\w+ly )?(?:contain|provide|include|mention|say|state|show|give|hold|specify)"
    r"|\bno (?:information|mention)\b|\bnot (?:mentioned|provided|given|stated) in the"
)


class Unsupported(Exception):
    """The reply says something that the evidence does not bear out. Its text says what."""


@dataclass(frozen=True)
class Statement:
    text: str  # with no marks, links or markup, and with the space or line break that follows it
    marks: tuple[str, ...] = ()  # "3" is a source, and "3.12" one of its facts
    seen: bool = False  # the model says that it saw or counted this itself


@dataclass(frozen=True)
class ParsedReply:
    statements: list[Statement]
    result: list[str]  # the answer proper, where the model set it apart

    @property
    def marks(self) -> tuple[str, ...]:
        return tuple(mark for statement in self.statements for mark in statement.marks)

    @property
    def declines(self) -> bool:
        if self.result:
            return any(map(_DECLINES.match, self.result))
        said = [QUOTATION.sub("", statement.text) for statement in self.statements]
        return any(NOT_FOUND in text for text in said) or any(map(_DECLINES.search, said[:1]))


def parse_reply(reply: str, known: str = "") -> ParsedReply:
    """`known` is the text that the model was sent."""
    reply = re.sub(_HOLDER, "", _as_prose(reply.strip()[:LONGEST_REPLY]))
    result = []
    if line := _RESULT.search(reply):
        reply, bare = reply[: line.start()].strip() or line[1], _MARK.sub("", line[1]).strip()
        items = _DRESSING.sub("", bare or re.sub(r", ", "|", line[1].strip(" []"))).split("|")
        result = [item for each in items if (item := without_links(each, known).strip(' "“”'))]
    quoted = [quote.span() for quote in QUOTATION.finditer(reply)]
    marks: list[str] = []

    def hold(mark: re.Match[str]) -> str:
        # A paper's own "[12]" may stand inside a quotation from it.
        if any(start < mark.start() and mark.end() < end for start, end in quoted):
            return mark[0]
        marks.append(mark[1] or mark[2] or mark[3])
        return chr(_FIRST_HOLDER + len(marks) - 1)

    text = without_links(_MARK.sub(hold, _DRESSING.sub("", reply)), known)
    statements = []
    for found in _STATEMENT.finditer(QUOTATION.sub(lambda quote: '"' * len(quote[0]), text)):
        whole = text[slice(*found.span())]
        cited = " ".join(marks[ord(each) - _FIRST_HOLDER] for each in re.findall(_HOLDER, whole))
        words = without_links(" ".join(re.sub(_HOLDER, "", whole).split()), known)
        if re.search(r"\w", words):
            ids = tuple(dict.fromkeys(re.findall(r"\d+(?:\.\d+)?", cited)))
            words += "\n" if "\n" in whole else " "
            statements.append(Statement(words, ids, "seen" in cited.lower()))
    return ParsedReply(statements, result)


def without_links(text: str, known: str = "") -> str:
    """An address stays only if the evidence prints it, and then as bare text."""
    text = _ADDRESS.sub(
        lambda address: address[0] if address[0] in known else "",
        _TAG.sub("", _LINK.sub(r"\1", _IMAGE.sub("", text))),
    )
    # Taking one piece of markup out may have joined the halves of another.
    return re.sub(r"<(?=[/!A-Za-z])", "‹", re.sub(r"\](?=[(:])", "] ", text)).strip()


def _as_prose(reply: str) -> str:
    try:
        data = json.loads(re.sub(r"\A```\w*|```\Z", "", reply), parse_float=str, parse_int=str)
        if not isinstance(data, dict):
            return reply
        fields = {key.lower(): list(_leaves(value)) for key, value in data.items()}
    except (ValueError, RecursionError):
        return reply

    def field(*names: str) -> list[str]:
        return next((fields[name] for name in names if fields.get(name)), [])

    cited = field("sources", "source", "citations", "citation")
    marks = "".join(f"[{mark.strip('[]')}]" for mark in cited if re.fullmatch(rf"\[?{_ID}]?", mark))
    result = field("result")
    said = field("answer", "text", "response", "value") or result
    if not said and not fields.keys() & {"answer", "result"}:
        said = [leaf for leaves in fields.values() if leaves != cited for leaf in leaves]
    quotes = [f'"{quote}"' for quote in field("quote", "quotes")]
    text = " ".join([", ".join(said), *field("unit"), *quotes]) if said else NOT_FOUND
    return f"{text} {marks}" + f"\nResult: {' | '.join(result)}" * bool(result)


def _leaves(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        if words := " ".join(leaf for each in value.values() for leaf in _leaves(each)):
            yield words
    elif isinstance(value, list):
        yield from (leaf for each in value for leaf in _leaves(each))
    elif value not in (None, ""):
        yield ("Yes" if value else "No") if isinstance(value, bool) else str(value)
