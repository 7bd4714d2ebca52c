"""Other names for what a question asks about, and the formulas of named measures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

from language.text import clean
from language.words import stems_of

Phrase = tuple[str, ...]
_SEPARATORS = str.maketrans(";=:|", ",,,,")
_SIGNS = str.maketrans("−–—÷", "---/")
_OPERAND = re.compile(r"\[([^\[\]]+)\]")
_SUM = r"\[[^\[\]]+\](?: *[-+] *\[[^\[\]]+\])*"
_SIDE = rf"(?:\( *{_SUM} *\)|\[[^\[\]]+\])"
_FORMULA = re.compile(
    rf"(?P<sum>{_SUM})|(?P<above>{_SIDE}) */ *(?P<below>{_SIDE}) *(?P<percent>%)?"
)
_SIGNED = re.compile(r"([-+]?) *\[([^\[\]]+)\]")


@dataclass(frozen=True)
class Formula:
    """A sum of measures, each with its sign, or one such sum over another."""

    name: str
    above: tuple[tuple[int, str], ...]
    below: tuple[tuple[int, str], ...] = ()
    percent: bool = False

    def __str__(self) -> str:
        def side(terms: tuple[tuple[int, str], ...]) -> str:
            text = " ".join(f"{'+' if sign > 0 else '−'} {name}" for sign, name in terms)[2:]
            return f"({text})" if terms[1:] and self.below else text

        return " / ".join(map(side, filter(None, [self.above, self.below])))


@dataclass(frozen=True)
class Known:
    """A phrase of the glossary where it stands among a text's terms."""

    at: range
    names: dict[Phrase, str]  # the others, as terms and as written
    inputs: dict[Phrase, str]
    formulas: list[Formula]


class Glossary:
    def __init__(self, text: str) -> None:
        self._entries: dict[Phrase, Known] = {}
        for line in map(clean, text.replace("\t", ",").splitlines()):
            names, _, inputs = line.partition("#")[0].partition("->")
            names, formula = _formula(names)
            group = _phrases(names)
            operands = _phrases(",".join([*_OPERAND.findall(line) * bool(formula), inputs]))
            for phrase in group:
                entry = self._entries.setdefault(phrase, Known(range(0), {}, {}, []))
                entry.names.update(
                    (other, name) for other, name in group.items() if other != phrase
                )
                entry.inputs.update(operands)
                entry.formulas.extend([formula] if formula else [])
        self._longest = max(map(len, self._entries), default=0)

    def known(self, sequence: Sequence[str]) -> Iterator[Known]:
        """Every phrase that it has, the longer first at each place."""
        for start in range(len(sequence)):
            for stop in range(min(len(sequence), start + self._longest), start, -1):
                if entry := self._entries.get(tuple(sequence[start:stop])):
                    yield Known(range(start, stop), entry.names, entry.inputs, entry.formulas)

    def longest(self, sequence: Sequence[str]) -> Iterator[Known]:
        """The longest phrase at each place, with none inside another."""
        end = 0
        for known in self.known(sequence):
            if known.at.start >= end:
                yield known
                end = known.at.stop

    def formulas(self) -> list[Formula]:
        return list(dict.fromkeys(f for entry in self._entries.values() for f in entry.formulas))

    def names(self, phrase: Phrase) -> list[str]:
        """Its other names."""
        entry = self._entries.get(phrase)
        return list(entry.names.values()) if entry else []


@lru_cache(maxsize=2)
def glossary_with(own: str = "") -> Glossary:
    """The shipped glossary, after a user's lines."""
    return Glossary(own + "\n" + files("language").joinpath("glossary.txt").read_text("utf-8"))


def _phrases(listed: str) -> dict[Phrase, str]:
    names = listed.translate(_SEPARATORS).split(",")
    return {phrase: name.strip() for name in names if (phrase := stems_of(name))}


def _formula(line: str) -> tuple[str, Formula | None]:
    names, _, written = line.partition("=")
    if not _OPERAND.search(written):
        return line, None
    if not (found := _FORMULA.fullmatch(" ".join(written.translate(_SIGNS).split()))):
        raise ValueError(f"The formula in “{line.strip()}” cannot be read.")
    above, below = (
        tuple((-1 if sign == "-" else 1, name) for sign, name in _SIGNED.findall(side or ""))
        for side in (found["sum"] or found["above"], found["below"])
    )
    name = names.translate(_SEPARATORS).split(",")[0].strip()
    return names, Formula(name, above, below, bool(found["percent"]))
