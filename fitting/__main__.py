"""Refits the weights in generation/fitted, on a library that holds the questions' documents."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from app.exhibit import Exhibit
from app.settings import Settings
from app.use_cases.index_versions import active_version
from app.use_cases.scoped_library import ScopedLibrary
from fitting import stages
from fitting.alignment import word_weights
from fitting.contests import Contest
from fitting.examples import OPERATIONS, OWN_QUESTIONS, Example, read_examples
from fitting.learning import fit_classifier
from fitting.stages import Asked, Case, Trial
from generation.fitted.models import Claims, Models, shipped_models
from generation.gathering import gather
from generation.plans.question import read_question
from store.documents import Scope

# The phrasings name made-up companies, whose names are no cue.
MADE_UP = (OWN_QUESTIONS / "companies.txt").read_text("utf-8").splitlines()


def main() -> None:
    parser = argparse.ArgumentParser("python -m fitting", description=__doc__)
    parser.add_argument("home", type=Path, help="the data folder")
    parser.add_argument("sets", type=Path, nargs="*", help="more questions, as JSON Lines")
    parser.add_argument("--verifier", action="store_true", help="fine-tune it again too")
    arguments = parser.parse_args()
    examples = read_examples([*sorted(OWN_QUESTIONS.glob("*.jsonl")), *arguments.sets])
    with Exhibit(Settings(home=arguments.home)) as exhibit:
        cases = cases_of(examples, exhibit)
        models, trials, contests = fit(cases, [each for each in examples if not each.documents])
    if arguments.verifier:
        from fitting.verifier import fit_verifier

        models = replace(models, blend=fit_verifier(contests, trials))
    models.save()
    report(trials, models.claims)


def cases_of(examples: Sequence[Example], exhibit: Exhibit) -> list[Case]:
    ids = {document.name: document.id for document in exhibit.store.documents.find(Scope())}
    if lacking := {name for each in examples for name in each.documents} - ids.keys():
        raise SystemExit(f"Add these documents first: {', '.join(sorted(lacking))}")
    version, cases = active_version(exhibit), []
    for example in filter(lambda each: each.documents, examples):
        scope = Scope(documents=[ids[name] for name in example.documents])
        library = ScopedLibrary(exhibit, scope, version)
        gathered = gather(example.question, library, shipped_models())
        cases += [] if gathered.apart else [Case(example, library, gathered)]
    return cases


def fit(
    cases: Sequence[Case], phrasings: Sequence[Example]
) -> tuple[Models, list[Trial], list[Contest]]:
    even = word_weights([])
    labelled = [
        Asked(read_question(e.question, MADE_UP, ()).cues, e.operations, e.fold) for e in phrasings
    ]
    known = [case.asked for case in cases if len(case.example.operations) == 1]
    first = fit_classifier(
        [a.cues for a in labelled + known], [a.right for a in labelled + known], OPERATIONS
    )
    start = replace(shipped_models(), asked=even, computed=even, quoted=even, operations=first)
    by_fold, cases = stages.fit_words(cases, start)
    labelled += [c.asked for c in cases if c.served or len(c.example.operations) == 1]
    by_fold = [
        replace(each, operations=operations)
        for each, operations in zip(by_fold, stages.fit_operations(labelled), strict=True)
    ]
    *trees, contests = stages.fit_matchers(cases, by_fold)
    *by_fold, models = (
        replace(each, facts=facts, sentences=sentences)
        for each, facts, sentences in zip(by_fold, *trees, strict=True)
    )
    answers, trials = stages.fit_answers(cases, by_fold)
    claims = stages.thresholds_for(trials)
    return replace(models, answers=answers, claims=claims), trials, contests


def report(trials: Sequence[Trial], claims: Claims) -> None:
    print(f"Each company is scored by trees fitted without it, and no verifier. {claims}")
    for source in dict.fromkeys(each.case.example.source for each in trials):
        own = [each for each in trials if each.case.example.source == source]
        claimed = [
            each.right
            for each in own
            if each.confidence >= claims.threshold(each.case.gathered.is_all_there_is)
        ]
        answerable = sum(bool(each.case.example.answer) for each in own)
        print(
            f"{source}: {sum(claimed) / answerable:.1%} of {answerable} right, "
            f"{sum(claimed) / max(1, len(claimed)):.1%} of {len(claimed)} answers"
        )


if __name__ == "__main__":
    main()
