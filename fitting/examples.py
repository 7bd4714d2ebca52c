"""Labelled questions, and whether a result is what their label says."""

import json
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from generation.plans.executor import Outcome
from generation.plans.values import Value
from language.text import fold
from language.words import stems_of

OWN_QUESTIONS = Path(__file__).parent / "questions"
FOLDS = 5
EXTRA_WORDS = 60  # that a quotation may have beyond its label's
WORDS_NEEDED = 0.7

_COMPUTED = ("difference", "percent_change", "sum", "mean", "share", "ratio")
_COMPARED = ("rank", "count", "compare")
OPERATIONS = ("get", "text", "list", *_COMPUTED, *_COMPARED)
# The public sets give a kind, which several operations may serve.
_SERVED_BY = {
    "cell": ("get", "rank", "count", "text"),
    "compute": _COMPUTED,
    "compare": _COMPARED,
    "count": ("count",),
    "list": ("get", "list", "text"),
    "text": ("text", "get"),
    "highest": ("rank",),
    "lowest": ("rank",),
    "formula": ("get",),
}
_SET_ASIDE = re.compile(
    r"CT REIT|NETFLIX|BHP Climate Transition|PEPSICO|VERIZON|ULTABEAUTY"
    r"|(?:Allianz|Continental|DHL|Eni|Mercedes-Benz|Talanx|LVMH|ProSiebenSat\.1) 2023"
)
_A_NUMBER = re.compile(
    r"(?i)[^\d]{0,4}(\d[\d,]*(?:\.(\d+))?)\W{0,3}(?:thousand|million|billion|bn|m|k|years?"
    r"|cents?|per ?cent)?\W?"
)


@dataclass(frozen=True)
class Example:
    source: str
    question: str
    documents: tuple[str, ...]
    operations: tuple[str, ...]
    answer: tuple[str, ...] | None  # None where the documents do not give one
    operands: tuple[str, ...] = ()
    pages: tuple[int, ...] = ()
    key_words: str = ""  # of the sentence behind a yes or a no

    @cached_property
    def owner(self) -> str:
        """Its company, as far as the file's name tells. One company's questions share a fold."""
        name = self.documents[0] if self.documents else self.question
        return name if name.startswith("note-") or not self.documents else fold(name)[:5]

    @cached_property
    def fold(self) -> int:
        return zlib.crc32(self.owner.encode()) % FOLDS

    def is_right(self, outcome: Outcome, rounded: bool = False) -> bool:
        """`rounded` admits a figure that is printed with fewer digits than the label has."""
        if not (label := self.answer):
            return False
        given: Sequence[str | Value] = outcome.words or outcome.values
        sentences = [value.facts[0].sentence for value in outcome.values]
        if self.key_words and not any(
            holds(self.key_words, s)
            or holds(" ".join(stems_of(self.question)[1:]), " ".join(stems_of(s)))
            for s in sentences
        ):
            return False
        if len(given) == len(label) and all(map(partial(same, rounded=rounded), given, label)):
            return True
        if "list" in self.operations and outcome.words and len(given) in (1, len(label)):
            words = all(any(same(each, wanted) for each in given) for wanted in label)
            return words and (len(given) == len(label) or not any(map(_A_NUMBER.fullmatch, label)))
        is_prose = "text" in self.operations and label and not all(map(_A_NUMBER.fullmatch, label))
        return (
            bool(is_prose)
            and len(given) == len(sentences) == 1
            and not self.key_words
            and holds(" ".join(label), sentences[0])
            # Any number of the right sentence would pass for its words.
            and (bool(outcome.words) or holds(outcome.facts[0].printed, " ".join(label)))
        )

    def has_operands_of(self, outcome: Outcome) -> bool:
        values = [Value.of(fact) for fact in outcome.facts]
        return all(any(same(value, each) for value in values) for each in self.operands)


def is_set_aside(document: str) -> bool:
    """These are never fitted on, so that the figures for them mean something."""
    note = re.fullmatch(r"note-(\d+)\.pdf", document)
    return int(note[1]) % 3 == 0 if note else bool(_SET_ASIDE.match(document))


def read_examples(files: Iterable[Path]) -> list[Example]:
    examples = [
        _example(json.loads(line), file.parent.name if file.stem == "questions" else file.stem)
        for file in files
        for line in file.read_text("utf-8").splitlines()
    ]
    return [each for each in examples if not any(map(is_set_aside, each.documents))]


def holds(label: str, text: str) -> bool:
    wanted, given = (
        re.findall(r"[a-z]+|\d+", fold(each).replace(",", "")) for each in (label, text)
    )
    found = sum(word in given for word in wanted)
    return (
        bool(wanted)
        and found >= WORDS_NEEDED * len(wanted)
        and len(given) <= len(wanted) + EXTRA_WORDS
    )


def _example(record: dict[str, list[str]], source: str) -> Example:
    kind, answer = str(record.get("operation") or record["kind"]), record.get("answer")
    operations = _SERVED_BY.get(kind, (kind,) if kind in OPERATIONS else OPERATIONS)
    return Example(
        source,
        str(record["question"]),
        tuple(record.get("documents", ())),
        (kind,) if "operation" in record and kind in OPERATIONS else operations,
        tuple(answer) if answer else None,
        tuple(record.get("operands", ())),
        tuple(map(int, record.get("pages") or ())),
        str(record.get("key_words", "")),
    )


def same(given: str | Value, label: str, rounded: bool = False) -> bool:
    """Labels are loose about sign and about powers of a thousand."""
    text = given if isinstance(given, str) else given.text
    if not (number := _A_NUMBER.fullmatch(label.strip())):
        return holds(label, text)
    first = re.search(r"\d[\d,]*(?:\.\d+)?", text)
    amount = given.amount if isinstance(given, Value) else None
    amount = float(first[0].replace(",", "")) if amount is None and first else amount
    wanted, places = float(number[1].replace(",", "")), len((number[2] or "").rstrip("0"))
    slack = (
        max(0.51 * 10.0**-places, 2e-3 * wanted)
        if places
        else 0.006 * (wanted >= 1) + 1e-9 * wanted
    )
    step = given.step if rounded and isinstance(given, Value) and given.facts[0].digits > 1 else 0
    return amount is not None and any(
        abs(abs(amount) * 1000.0**power - wanted) <= max(slack, step / 2 * 1000.0**power)
        for power in range(-4, 5)
    )
