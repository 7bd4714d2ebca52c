"""Running text from lines of words, and what a region's wording says about its role."""

import re
from collections.abc import Container, Iterable, Sequence
from itertools import groupby

from ingest.layout.parts import Region, rows_of
from language.marks import mark_of_note, split_marks
from language.periods import YEAR
from language.units import unit_stated
from store.elements import Word

# Stands for a hyphen at the end of a line until the whole document can say what it is.
BREAK = "\u00ad"
STRIKE = "~~"  # round each struck word of a block, until the join leaves those out
BROKEN = re.compile(rf"([^\W\d_]+){BREAK}([^\W\d_]+)")
# Parts that are written with a hyphen far more often than they are cut from a longer word.
HEADS = frozenset(
    {"self", "non", "well", "long", "short", "high", "low", "full", "half", "third", "cross"}
)
TAILS = frozenset(
    {"based", "related", "term", "time", "year", "end", "free", "level", "party", "scale", "to"}
)
CAPTION = re.compile(
    r"(?P<kind>fig(ure)?|chart|exhibit|graph|diagram|map|plate|photo|abb(ildung)?|figura"
    r"|tab(le|elle|leau|la)?)\.?\s*([A-Z]?[-.]?(\d+|[IVX]+\b)|(?<= )[A-Z](?=[:.] ))"
    r"[\d.\-–]*[a-z]?\b\s*(?P<rest>.?)",
    re.IGNORECASE,
)
PAGE_NUMBER = re.compile(
    rf"[-–—|\[ ]*((?:[A-Z]{{1,2}}-)?(?!{YEAR})\d{{1,4}}|[ivx]{{1,6}})[-–—|\] ]*"
)
SOURCE = re.compile(r"\W{0,3}(notes?|sources?|data source|base)\s?[:.]|[*†‡]", re.IGNORECASE)
UNIT_LABEL = re.compile(r"(?i)\W?units?\s?:")
UNIT_OPENING = re.compile(
    r"(?i)unit \S+$|((all )?(amounts|figures|dollars|values|\W)( are)?( stated| expressed)? )?in "
    r"|(thousands|millions|billions)\b|(\W|dollars|shares) and \S+( \S+)? in "
)
MAX_UNIT_WORDS = 20
BULLET = re.compile(r"^[•◦▪■□●○‣·‧»►▶➢✓❖–-]\s+|^[•◦▪■●‣►➢]")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")


def flow(words: Sequence[Word]) -> str:
    """Lines run together, with BREAK where a word may have been cut in two."""
    text = ""
    for _, line in groupby(words, key=lambda word: word.line):
        more = " ".join(word.text for word in line)
        if re.search(r"[^\W\d_][-‐]$", text[-2:]) and more[0].islower():
            suspended = re.match(r"(and|or)\b", more)
            text = f"{text} {more}" if suspended else f"{text[:-1]}{BREAK}{more}"
        elif re.search(r"\w[-‐]$", text[-2:]) or not text:
            text += more
        else:
            text += " " + more
    return text.replace(f"{STRIKE} {STRIKE}", " ")


def standing(words: Iterable[Word]) -> list[Word]:
    return [word for word in words if not word.text.startswith(STRIKE)]


def join_broken_words(text: str, known: Container[str] = ()) -> str:
    """Close up cut words and keep the hyphen of compounds, by the words `known` to be in use."""

    def mend(found: re.Match[str]) -> str:
        head, tail = found[1].lower(), found[2].lower()
        chained = "-" in (text[found.start() - 1 : found.start()], text[found.end() :][:1])
        apart = head in known and tail in known and min(len(head), len(tail)) > 2
        compound = f"{head}-{tail}" in known or chained or apart or head in HEADS or tail in TAILS
        return found[1] + ("-" if compound and head + tail not in known else "") + found[2]

    return BROKEN.sub(mend, text).replace(BREAK, "")


def by_line(words: Sequence[Word]) -> str:
    lines = groupby(words, key=lambda word: word.line)
    return "\n".join(" ".join(word.text for word in line) for _, line in lines)


def is_prose(region: Region) -> bool:
    """Sentences, as against the labels of a figure."""
    rows = len(rows_of(region.lines))
    spelt = sum(token.text[:2].isalpha() for line in region.lines for token in line.tokens)
    return region.role not in ("figure", "table") and spelt >= 12 and spelt >= 3 * rows


def opens_note(text: str) -> bool:
    """With a mark. A bare letter is more often a word."""
    return bool(mark_of_note(text)) and not text[0].isalpha()


def is_unit_line(text: str) -> bool:
    """Such as "(dollars in millions, except per share)" or "Unit: kt", and nothing besides."""
    text = split_marks(text)[0]
    stated = unit_stated(text)
    if UNIT_LABEL.match(text):
        return len(text.split()) <= MAX_UNIT_WORDS
    if not (stated.unit or stated.scale > 1) or len(text.split()) > MAX_UNIT_WORDS:
        return False
    return bool(UNIT_OPENING.match(text)) or (text[0] in "([" and text[-1] in ")]")


def is_bare_unit(text: str) -> bool:
    """Such as "US$ million" or "Megalitres": a unit line only where it stands over a table."""
    stated = unit_stated(bracketed := f"({text})")
    rest = bracketed[: stated.span[0]] + bracketed[stated.span[1] :]
    return bool(stated.unit or stated.scale > 1) and not any(map(str.isalnum, rest))


def caption_kind(text: str) -> str:
    """What a text such as "Table 3: Fittings" is the caption of; "Table 3 shows" is of nothing."""
    found = CAPTION.match(text)
    if not found or found["rest"].islower() or found["rest"] in (",", ")"):
        return ""
    return "table" if found["kind"].lower().startswith("tab") else "figure"


def renumbered(runs: Iterable[Sequence[Word]]) -> list[Word]:
    """The words of several blocks as those of one, with lines counted through."""
    lines = (line for run in runs for _, line in groupby(run, key=lambda word: word.line))
    return [Word(w.text, w.box, w.page, at) for at, line in enumerate(lines) for w in line]
