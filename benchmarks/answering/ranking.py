"""Fit the ranking's weights, and measure them on documents that they were not fitted on.

    python -m benchmarks ranking SET/questions.jsonl... --home HOME [--ablate]

The fit takes these sets, the questions of `fitting`, and questions made from stored facts.
Documents that are set aside are only measured. Each other is measured by a fit without its fold.
"""

import argparse
import zlib
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy import optimize

from app.use_cases.evaluating import Subject
from benchmarks.answering.fact_questions import fact_questions
from evaluation.questions import Question, read_questions
from evaluation.recall import recall_table, retrieve
from fitting.examples import FOLDS, OWN_QUESTIONS, is_set_aside, read_examples
from retrieval import ranking
from retrieval.features import features
from store.documents import Scope
from tests.running import open_home

ACROSS_ALL = "filings"  # the set whose files are searched together
SHARPNESS = 3  # of the soft maximum over a page's parts
SCALE = 3  # from log-odds to the scale of the bonuses that are not fitted
RIDGE = 0.002
MADE_WEIGHT = 0.12  # of questions that a model or a template made, against a public set's
LONG_REPORT = 25  # pages


@dataclass
class Case:
    source: str
    question: Question
    subject: Subject
    is_public: bool
    any_page: bool = False  # one of its pages is enough

    @property
    def fold(self):
        """None if it is set aside. One company's files share a fold."""
        name = self.question.document
        if is_set_aside(name) or (self.source == "longdocs" and zlib.crc32(name.encode()) % 2 == 0):
            return None
        return zlib.crc32(name[:5].casefold().encode()) % FOLDS

    def gather(self):
        seen = []

        def keep(query, found):
            pages = [int(payload["page"].split("/")[1]) for *_, payload in found.parts]
            seen.append((features(query, found), pages))
            return seen[-1][0]

        with patch.object(ranking, "features", keep):
            self.subject.search(self.question.text, self.question.document)
        self.columns, pages = seen[0]
        pages, self.page_of = np.unique(pages, return_inverse=True)
        self.right = np.isin(pages, self.question.pages)


def read_cases(exhibits, sets):
    subjects = [Subject(exhibit, Scope()) for exhibit in exhibits]
    homes = {d.name: (each, d) for each in reversed(subjects) for d in each.documents.values()}
    cases = []
    for file in sets:
        for question in filter(lambda question: question.pages, read_questions(file)):
            subject = homes[question.document][0]
            cases.append(Case(file.parent.name, question, subject, True))
    for each in read_examples(sorted(OWN_QUESTIONS.glob("*.jsonl"))):
        if each.pages and len(each.documents) == 1 and each.documents[0] in homes:
            question = Question("", each.question, each.documents[0], pages=list(each.pages))
            cases.append(
                Case(f"own {each.source}", question, homes[question.document][0], False, True)
            )
    for name in sorted({case.question.document for case in cases if case.fold is not None}):
        subject, document = homes[name]
        if document.page_count > LONG_REPORT and {"company", "year"} <= document.metadata.keys():
            for question, any_page in fact_questions(subject.exhibit.store, document):
                source = "stored rows" if any_page else "stored ratios"
                cases.append(Case(source, question, subject, False, any_page))
    return cases


def fit(cases, names):
    """Raises the likelihood of the evidence pages among the candidates."""
    cases = [case for case in cases if case.right.any()]
    sizes = Counter(case.source for case in cases)
    weight = np.array([(1 if c.is_public else MADE_WEIGHT) / sizes[c.source] ** 0.5 for c in cases])
    weight /= weight.sum()
    values = np.concatenate([np.column_stack([c.columns[n] for n in names]) for c in cases])
    starts = np.cumsum([0, *(len(case.right) for case in cases)])
    page_of = np.concatenate([c.page_of + at for c, at in zip(cases, starts, strict=False)])
    case_of = np.repeat(np.arange(len(cases)), np.diff(starts))
    right = np.concatenate([case.right for case in cases])
    any_page = np.array([case.any_page for case in cases])
    count = np.bincount(case_of, right)

    def loss(weights):
        parts = np.exp(SHARPNESS * values @ weights)
        pages = np.bincount(page_of, parts)
        odds = pages ** (1 / SHARPNESS)
        all_odds, right_odds = np.bincount(case_of, odds), np.bincount(case_of, odds * right)
        each_right = np.bincount(case_of, right * np.log(odds)) / count
        likelihood = np.where(any_page, np.log(right_odds), each_right) - np.log(all_odds)
        wanted = right * np.where(any_page[case_of], odds / right_odds[case_of], 1 / count[case_of])
        error = weight[case_of] * (odds / all_odds[case_of] - wanted)
        slope = (error / pages)[page_of] * parts @ values + RIDGE * weights
        return RIDGE / 2 * weights @ weights - weight @ likelihood, slope

    best = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-5).x
    return dict(zip(names, (best / SCALE).round(2).tolist(), strict=True))


def searched(case, cases):
    if case.source != ACROSS_ALL:
        return retrieve([case.question], case.subject.search)
    names = {each.question.document for each in cases if each.source == ACROSS_ALL}
    ids = [each.id for each in case.subject.documents.values() if each.name in names]
    subject = Subject(case.subject.exhibit, Scope(documents=ids))
    return retrieve([case.question], subject.search, across_all=True)


def report(title, cases, names):
    public, found = [case for case in cases if case.is_public], {}
    for fold in (*range(FOLDS), None):
        weights = fit([case for case in cases if case.fold not in (fold, None)], names)
        with patch.object(ranking, "WEIGHTS", weights):
            for case in filter(lambda case: case.fold == fold, public):
                retrievals = searched(case, public)
                for part in ("all", "by folds" if fold is not None else "set aside"):
                    found.setdefault((case.source, part), []).extend(retrievals)
    print(f"{title}: {weights}")
    for (source, part), some in sorted(found.items()):
        means = " | ".join(f"{each.mean:.1f}" for each in recall_table(some)["all"].values())
        print(f"| {source} | {part} | {len(some)} | {means} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--home", type=Path, action="append", required=True, help="one or more")
    parser.add_argument("--ablate", action="store_true")
    options = parser.parse_args()
    with ExitStack() as stack:
        cases = read_cases([stack.enter_context(open_home(h)) for h in options.home], options.sets)
        for case in filter(lambda case: case.fold is not None, cases):
            case.gather()
        names = list(ranking.WEIGHTS)
        report("all features", cases, names)
        for name in names * options.ablate:
            report(f"without {name}", cases, [other for other in names if other != name])


if __name__ == "__main__":
    main()
