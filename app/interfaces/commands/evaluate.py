"""`exhibit eval`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.interfaces.commands.common import (
    AsJson,
    InCollections,
    InDocuments,
    WithTags,
    complain,
    open_exhibit,
    say,
    say_json,
    scope_of,
)
from store.errors import BadInput

if TYPE_CHECKING:
    from app.use_cases.evaluating import Subject
    from evaluation.questions import Question
    from evaluation.results import Results

commands = typer.Typer()


@commands.command("eval")
def evaluate(
    file: Annotated[Path, typer.Argument(help="Questions, as JSONL, CSV or XLSX.")],
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="A folder for the report, JSON and TREC runs."),
    ] = None,
    answers: Annotated[bool, typer.Option(help="Score the answers as well as search.")] = True,
    across_all: Annotated[
        bool, typer.Option("--across-all", help="Search all documents, not the question's own.")
    ] = False,
    ab: Annotated[bool, typer.Option("--ab", help="Compare with text passages alone.")] = False,
    generator: Annotated[
        list[str] | None,
        typer.Option(help="Compare this one: none, MODEL, MODEL@URL or MODEL@URL#KEY_VARIABLE."),
    ] = None,
    draft: Annotated[
        int | None,
        typer.Option(min=1, max=10_000, help="Write FILE: so many questions on your own data."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Another seed drafts other questions.")] = 0,
    document: InDocuments = None,
    collection: InCollections = None,
    tag: WithTags = None,
    as_json: AsJson = False,
) -> None:
    """Score search and answers on labelled questions, or draft such questions."""
    from app.use_cases.evaluating import Subject, write_files
    from evaluation.generators import generator_scores
    from evaluation.questions import read_questions
    from evaluation.results import results_of
    from evaluation.run import run

    with open_exhibit() as exhibit:
        subject = Subject(exhibit, scope_of(exhibit, document, collection, tag))
        if draft:
            _draft(subject, file, draft, seed, as_json)
            return
        questions = subject.with_known_names(read_questions(file))
        rivals = {name: subject.answering_with(name) for name in generator or ()}
        if out:
            with _writing(out):
                out.mkdir(parents=True, exist_ok=True)
        sides = {"full": subject} | ({"text-only": replace(subject, kinds=["text"])} if ab else {})
        runs = {
            name: run(_with_progress(questions, name), side.system(answers), across_all)
            for name, side in sides.items()
        }
        settings = {
            "questions": f"{len(questions)} in {file.name}",
            "searched": "all documents" if across_all else "each question's document",
            "model": exhibit.model.name if exhibit.model else "none",
        }
        results = results_of(runs["full"], runs.get("text-only"), settings)
        for name, system in rivals.items():
            is_run = answers and name == settings["model"]
            own = (
                runs["full"] if is_run else run(_with_progress(questions, name), system, across_all)
            )
            results.generators[name] = generator_scores(own.readings)
        if as_json:
            say_json(results)
        else:
            _say_results(results)
        if out:
            with _writing(out):
                write_files(out, subject, results, runs)
            complain(f"Report: {out / 'report.html'}")


def _draft(subject: Subject, file: Path, count: int, seed: int, as_json: bool) -> None:
    from evaluation.questions import write_questions

    if file.exists() or file.suffix.lower() != ".jsonl":
        raise BadInput(f"A draft is not written to {file}.", "Name a new file that ends in .jsonl.")
    questions = subject.draft(count, seed)
    with _writing(file):
        write_questions(questions, file)
    without = sum(question.answer is None for question in questions)
    if as_json:
        say_json({"file": file, "questions": len(questions), "unanswerable": without})
    else:
        say(f"Wrote {len(questions)} machine-made questions to {file}, {without} with no answer.")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(
            f"Cannot write {path}: {error.strerror}.", "Choose another place."
        ) from error


def _with_progress(questions: list[Question], what: str) -> Iterable[Question]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(questions, what, console=console, transient=True, disable=not console.is_terminal)


def _say_results(results: Results) -> None:
    say("; ".join(f"{name}: {value}" for name, value in results.settings.items()))
    if results.machine_made:
        say(f"{results.machine_made} are machine-made, and easier than people's questions.")
    if not (results.recall["all"] or results.reading):
        say("Nothing to score: give the questions pages, regions or answers.")
    if overall := results.recall["all"]:
        say(f"\n{'Recall':<10}{'n':>5}" + "".join(f"  {name:<17}" for name in overall).rstrip())
    for kind, row in results.recall.items():
        cells = (f"  {e.mean:5.1f} {f'({e.low:.0f}-{e.high:.0f})':<11}" for e in row.values())
        if row:
            say(f"{kind:<10}{row['page@5'].n:>5}{''.join(cells)}".rstrip())
    if results.reading:
        say("\nReading")
    for name, estimate in results.reading.items():
        say(f"  {name:<35}{estimate}")
    for name, scored in results.generators.items():
        say(f"\nGenerator {name}")
        for measure, estimate in scored.scores.items():
            say(f"  {measure:<35}{estimate}")
        costs = ", ".join(f"{mean:,.1f} {cost}" for cost, mean in scored.costs.items())
        say(f"  {'a question':<35}{costs}")
    if results.text_only_against_full:
        say("\nText only, then the full index")
    for one in results.text_only_against_full:
        counts = f"{len(one.better)} better, {len(one.worse)} worse, {len(one.unchanged)} unchanged"
        say(
            f"  {one.measure:<10}{one.before.mean:.1f} to {one.after.mean:.1f}; "
            f"change {one.change}; {counts}"
        )
    say("\nOut of 100, with 95% confidence intervals.")
