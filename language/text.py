"""The one path from text to what is embedded and matched, for queries and descriptions alike."""

import re
import threading
import unicodedata
import zlib
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

_STOP_WORDS = """a about after all also am an and any are as at be been before being between both
but by can could did do does doing each for from had has have having he her here hers him his how
i if in into is it its me my of on or our ours s she should so some such than that the their them
then there these they this those through to until was we were what when where which while who whom
whose why will with would you your"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
_DASHES = re.compile("[\u2010-\u2012\u2212]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, kana, Han, Hangul
_LETTER = rf"[^\W_{UNSPACED}]"
_TOKEN = re.compile(rf"[{UNSPACED}]+|{_LETTER}+(?:[-./&_]{_LETTER}+)*")
_PARTS = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_EMPTY_BRACKETS = re.compile(r"\((?:[ ,;/]|in){0,6}\)|(?<=\() |[ ,]{1,3}(?=\))")
_NOTHING = re.compile(
    r"(?i)(?:[^\w✓✔☑☒☐✗✘]|_)*(?:(?:n[/.]?[amrd]|nil|not (?:applicable|available|reported"
    r"|disclosed))\W*)?"
)
_stemmer = Stemmer.Stemmer("english")
_stemmer_lock = threading.Lock()


def clean(text: str) -> str:
    """Ligatures, invisible characters, odd hyphens and runs of space are made plain."""
    visible = _INVISIBLE.sub("", text)
    return " ".join(_DASHES.sub("-", unicodedata.normalize("NFKC", visible)).split())


def without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """A space takes the place of each span."""
    parts, at = [], 0
    for start, end in sorted(spans):
        parts.append(text[at:start])
        at = max(at, end)
    return " ".join([*parts, text[at:]])


def tidy(text: str) -> str:
    """A name that had parts cut out, without the brackets and stops that they leave."""
    spaced = " ".join(text.split())
    return " ".join(_EMPTY_BRACKETS.sub("", spaced).split()).strip(" ,;:–—-/|").lstrip(". )")


def says_nothing(text: str) -> bool:
    """A dash, "n/a" or "not reported", where a value would stand."""
    return bool(_NOTHING.fullmatch(text))


def fold(text: str) -> str:
    """Cleaned, without case or accents."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", clean(text).casefold()))
    return unicodedata.normalize("NFC", bare)


def terms(text: str) -> list[str]:
    """Stems in order. `HX-4471-B` and `FY2018` give the whole, then each part."""
    tokens = _TOKEN.findall(_THOUSANDS.sub("", fold(text)))
    return [term for token in tokens for term in _terms_of(token)]


def term_id(term: str) -> int:
    return zlib.crc32(term.encode())


def term_ids(text: str) -> list[int]:
    return [term_id(term) for term in terms(text)]


@lru_cache(maxsize=50_000)
def _terms_of(token: str) -> tuple[str, ...]:
    if re.match(f"[{UNSPACED}]", token):  # no spaces mark the words, so match pairs of signs
        return tuple(token[at : at + 2] for at in range(max(1, len(token) - 1)))
    parts = _PARTS.findall(token)
    is_code = any(part[0].isdigit() for part in parts)
    words = [part for part in parts if is_code or part not in STOP_WORDS]
    return tuple(map(stem, ["".join(parts), *words] if len(parts) > 1 else words))


def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))
