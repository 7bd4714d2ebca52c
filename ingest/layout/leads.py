"""The sentence that announces a table, which is most often a filing's only title for it."""

import re
from typing import NamedTuple

from ingest.layout.prose import is_unit_line
from language.marks import split_marks

MAX_SUBJECT_WORDS = 35
_SENTENCE_END = re.compile(r"(?<=[a-z\d)%][.:]) (?=[A-Z])")
_BRACKET = re.compile(r" ?(\([^()]*\))$")
_TABLE = r"(?:following tables?|tables? (?:below|that follows))"
_SHOWN = r"(?:\w+ed|set (?:forth|out)|shown|given)"
_IS = r"(?:is|are|was|were)"
_OPENING = re.compile(
    rf"(?i)(?:\b{_TABLE}(?: \w+ly| also)? (?!does|do |based)(?:sets? (?:forth|out)|\w+)"
    rf"|(?:\bthe following|^(?:\w+ )?below) (?:{_IS}|sets forth"
    r"|(?:summari[sz]|provid|reconcil|illustrat)es"
    r"|(?:present|represent|show|reflect|detail)s))\b,? "
)
_CLOSING = re.compile(
    rf"(?i),? (?:(?:{_IS} )?(?:{_SHOWN} )?(?:as )?follows?|(?:due to|as a result of) the following"
    rf"|{_IS} {_SHOWN} (?:below|in the {_TABLE})"
    rf"|(?:(?:{_IS} )?(?:consist|compos|compris|includ)\w*(?: of)?|{_IS})"
    r"(?: the following(?: components| items)?|$))"
    r"(?P<date>,? (?:at|as of|as at|for) .*|;.*)?$"
)
_FILLER = re.compile(
    r"(?i)^(?:(?:a summary of|(?:\w+ )?(?:information|details) (?:about|on|regarding|related to)"
    r"|the company[’']s|the|our|an?) )+"
    r"| for (?:each of )?the "
    r"(?:\w+ (?:periods|years)|(?:periods|years|dates) (?:indicated|presented))$"
)
_CLAUSE = re.compile(r"(?<=[a-z]), (?!and )")
# An amount would be taken for the table's unit.
_NO_TITLE = re.compile(r"[$€£¥] ?\d|\d ?(%|million|billion)|\b(which|that|and|they)$")


class Lead(NamedTuple):
    subject: str
    unit_line: str = ""


def lead_in(paragraph: str) -> Lead | None:
    """ "Our debt consisted of the following (in millions):" gives "Debt" and "(in millions)"."""
    sentences = _SENTENCE_END.split(split_marks(paragraph)[0])
    return next(filter(None, map(_lead, reversed(sentences[-3:]))), None)


def _lead(sentence: str) -> Lead | None:
    text, unit = sentence.rstrip(" ,.:"), ""
    if (bracket := _BRACKET.search(text)) and is_unit_line(bracket[1]):
        text, unit = text[: bracket.start()].rstrip(" ,:"), bracket[1]
    if opening := _OPENING.search(text):
        text = text[opening.end() :]
    elif closing := _CLOSING.search(text):
        text = text[: closing.start()] + (closing["date"] or "").partition(";")[0]
    else:
        return None
    text = _FILLER.sub("", text).strip(" ,")
    if len(text.split()) > MAX_SUBJECT_WORDS:
        text = _CLAUSE.split(text)[0]
    named = 0 < len(text.split()) <= MAX_SUBJECT_WORDS and not _NO_TITLE.search(text)
    return Lead(text[0].upper() + text[1:], unit) if named else None
