"""Fit the ranking's weights, and show what each feature earns on documents it was not fitted on.

    python -m benchmarks ranking HOME QUESTIONS [--ablate]

The documents are split in two. Weights are fitted on each half and scored on the other.
"""

import argparse
import zlib
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np

from app.use_cases.evaluating import Subject
from evaluation.questions import read_questions
from evaluation.recall import recall_table, retrieve
from retrieval import ranking
from retrieval.features import features
from store.documents import Scope
from tests.running import open_home

STEPS = 150
SHARPNESS = 3  # of the soft maximum over a page's parts
SCALE = 3  # from log-odds to the scale of the bonuses that are not fitted


@dataclass
class Example:
    columns: dict
    page_of: np.ndarray
    wanted: np.ndarray  # each candidate page's share of the question's evidence


def example(subject, question):
    seen = []

    def keep(query, found):
        seen.append(
            (features(query, found), [int(p["page"].split("/")[1]) for *_, p in found.parts])
        )
        return seen[-1][0]

    with patch.object(ranking, "features", keep):
        subject.search(question.text, question.document)
    columns, pages = seen[-1]
    pages, page_of = np.unique(pages, return_inverse=True)
    return Example(columns, page_of, np.isin(pages, question.pages) / len(question.pages))


def fit(examples, names):
    """Adam on the log-likelihood of the evidence pages among the candidates."""
    values = np.concatenate([np.column_stack([e.columns[n] for n in names]) for e in examples])
    starts = np.cumsum([0, *(len(e.wanted) for e in examples)])
    page_of = np.concatenate([e.page_of + at for e, at in zip(examples, starts, strict=False)])
    question_of = np.repeat(np.arange(len(examples)), np.diff(starts))
    wanted = np.concatenate([e.wanted for e in examples])
    weights, mean, square = np.ones(len(names)), 0, 0
    for _ in range(STEPS):
        parts = np.exp(SHARPNESS * values @ weights)
        pages = np.bincount(page_of, parts)
        odds = pages ** (1 / SHARPNESS)
        chance = (
            odds * (np.bincount(question_of, wanted) / np.bincount(question_of, odds))[question_of]
        )
        slope = ((chance - wanted) / pages)[page_of] * parts @ values / len(
            examples
        ) + 0.004 * weights
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        weights -= 0.05 * mean / (np.sqrt(square) + 1e-9)
    return dict(zip(names, (weights / SCALE).round(2).tolist(), strict=True))


def half(question):
    return zlib.crc32(question.document.encode()) % 2


def held_out(subject, examples, without=()):
    names = [name for name in ranking.WEIGHTS if name not in without]
    found = []
    for side in (0, 1):
        weights = fit([e for q, e in examples if half(q) != side], names)
        with patch.object(ranking, "WEIGHTS", weights):
            found += retrieve([q for q, _ in examples if half(q) == side], subject.search)
    return " | ".join(f"{each.mean:.1f}" for each in recall_table(found)["all"].values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--ablate", action="store_true")
    options = parser.parse_args()
    with open_home(options.home) as exhibit:
        subject = Subject(exhibit, Scope())
        examples = [(q, example(subject, q)) for q in read_questions(options.questions) if q.pages]
        print("fitted on all:", fit([each for _, each in examples], ranking.WEIGHTS))
        print(f"| all features | {held_out(subject, examples)} |")
        if options.ablate:
            for name in ranking.WEIGHTS:
                print(f"| without `{name}` | {held_out(subject, examples, [name])} |")
            with patch.object(ranking, "CROWDING", 0):
                print(f"| without `crowding` | {held_out(subject, examples)} |")


if __name__ == "__main__":
    main()
