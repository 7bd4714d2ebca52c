"""Where a question's words stand in the labels of what search found."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generation.fitted.models import Floats
from generation.matching.series import FIELDS, Series
from language.glossary import Glossary
from language.words import Word, acronym

OTHER_NAME = 0.95
SAME_INITIALS = 0.85
SAME_START = 0.7
START_LENGTH = 5
_TITLE = 0b1000
_IN_LABEL = 0b1111  # the fields from the row to the title


@dataclass(frozen=True)
class _Spelling:
    """Stems that, found together, stand for some of the question's words."""

    stems: frozenset[str]
    words: tuple[int, ...]
    strength: float


@dataclass
class Overlap:
    strength: Floats  # by series, field and word of the question
    rarity: Floats  # of each word among these series, from 0 to 1
    # For each series, its stems that the question has, and the words that have them.
    met: list[dict[str, set[int]]]


def overlap_of(words: Sequence[Word], series: Sequence[Series], glossary: Glossary) -> Overlap:
    vocabulary = frozenset[str]().union(*(each.fields_of for each in series))
    by_stem: dict[str, list[_Spelling]] = {}
    for spelling in (*_spellings(words, vocabulary, glossary), *_by_initials(words, series)):
        by_stem.setdefault(max(spelling.stems, key=len), []).append(spelling)
    all_met, marks = [], []
    for at, each in enumerate(series):
        met: dict[str, set[int]] = {}
        for stem in each.fields_of.keys() & by_stem.keys():
            for spelling in by_stem[stem]:
                if fields := _fields_with(each, spelling.stems):
                    marks += [(at, word, fields, spelling.strength) for word in spelling.words]
                    for one in spelling.stems:
                        met.setdefault(one, set()).update(spelling.words)
        all_met.append(met)
    strength = np.zeros((len(series), len(words), len(FIELDS)))
    if marks:
        rows, columns, bits, strengths = map(np.array, zip(*marks, strict=True))
        in_field = bits[:, None] >> np.arange(len(FIELDS)) & 1
        np.maximum.at(strength, (rows, columns), in_field * strengths[:, None])
    spread = (strength[:, :, :2].max(axis=2) > 0).sum(axis=0)
    rarity = np.log((len(series) + 2) / (spread + 1)) / np.log(len(series) + 2)
    return Overlap(np.ascontiguousarray(strength.transpose(0, 2, 1)), rarity, all_met)


def _fields_with(series: Series, stems: frozenset[str]) -> int:
    """A name of several words may be spread over a row and its headings, but no further.

    It then counts as the nearest of those fields, unless it needs the title, which all rows share.
    """
    shared, spread = -1, 0
    for stem in stems:
        fields = series.fields_of.get(stem, 0)
        shared &= fields
        spread = spread | fields if fields & _IN_LABEL and spread >= 0 else -1
    return shared or (spread > 0 and (spread & _TITLE or spread & -spread))


def _spellings(
    words: Sequence[Word], vocabulary: frozenset[str], glossary: Glossary
) -> list[_Spelling]:
    stems = [word.stem for word in words]
    spellings = [_Spelling(frozenset([stem]), (at,), 1.0) for at, stem in enumerate(stems)]
    for known in glossary.known(stems):
        spellings += [
            _Spelling(frozenset(name), tuple(known.at), OTHER_NAME) for name in known.names
        ]
    starts: dict[str, list[int]] = {}
    for at, stem in enumerate(stems):
        if len(stem) >= START_LENGTH and stem.isalpha():
            starts.setdefault(stem[:START_LENGTH], []).append(at)
        if at:  # "wastewater" and "waste water"
            spellings.append(
                _Spelling(frozenset([words[at - 1].text.lower() + stem]), (at - 1, at), 1.0)
            )
    for other in vocabulary:
        for at in starts.get(other[:START_LENGTH], ()):
            if other.startswith(stems[at][:-1]) or stems[at].startswith(other[:-1]):
                spellings.append(_Spelling(frozenset([other]), (at,), SAME_START))
    return [spelling for spelling in spellings if spelling.stems <= vocabulary]


def _by_initials(words: Sequence[Word], series: Sequence[Series]) -> set[_Spelling]:
    """An acronym on one side, and its words on the other."""
    initials = "".join(word.stem[0] for word in words)
    acronyms = [(at, letters) for at, word in enumerate(words) if (letters := acronym(word))]
    found = set()
    for each in series:
        for at, letters in acronyms:
            if (start := each.initials.find(letters)) >= 0:
                stems = frozenset(w.stem for w in each.name_words[start : start + len(letters)])
                found.add(_Spelling(stems, (at,), SAME_INITIALS))
        for word in each.acronyms:
            if (start := initials.find(letters := acronym(word))) >= 0:
                spelt_out = tuple(range(start, start + len(letters)))
                found.add(_Spelling(frozenset([word.stem]), spelt_out, SAME_INITIALS))
    return found
