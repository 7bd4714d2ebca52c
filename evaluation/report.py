"""One HTML file: the scores, and each miss with its labelled evidence beside what was retrieved."""

import base64
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from PIL import Image

from evaluation.generators import MEASURES
from evaluation.questions import Question
from evaluation.results import Outcome, Results
from store.geometry import Box
from store.pictures import jpeg

# A file name and a page give its render, or None if there is no such page.
Render = Callable[[str, int], Image.Image | None]

PICTURE_WIDTH = 520
MOST_PICTURES = 600  # keeps the file under about 30 MB; later misses give page numbers only
LABELLED_SHOWN = 2
RETRIEVED_SHOWN = 3


@dataclass(frozen=True)
class View:
    document: str
    page: int
    boxes: list[Box]
    caption: str


@dataclass(frozen=True)
class Miss:
    outcome: Outcome
    fault: str
    labelled: list[View]
    retrieved: list[View]


def html_report(results: Results, questions: Sequence[Question], render: Render) -> str:
    misses = sorted(_misses(results, questions), key=lambda miss: FAULTS.index(miss.fault))
    views = (view for miss in misses for view in miss.labelled + miss.retrieved)
    pages = list(dict.fromkeys((view.document, view.page) for view in views))[:MOST_PICTURES]
    pictures = {
        page: _picture(at, image) for at, page in enumerate(pages) if (image := render(*page))
    }
    template = files("evaluation").joinpath("templates/report.html").read_text("utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string(template).render(
        results=results,
        misses=misses,
        faults=FAULTS,
        pictures=pictures,
        generator_measures=MEASURES,
    )


FAULTS = [
    "Answered, but there is no answer",
    "Wrong answer",
    "Evidence not retrieved",
    "Evidence retrieved, but no answer",
]


def _fault(outcome: Outcome) -> str | None:
    scores = outcome.scores
    wrong = not scores.get("right, by the judge", scores.get("right", 1))
    found = [
        scores.get("answered, of unanswerable"),
        wrong and outcome.status == "answered",
        min(scores.get("page@5", 1), scores.get("region@5", 1)) < 1 and not scores.get("right"),
        wrong,
    ]
    return next((fault for fault, holds in zip(FAULTS, found, strict=True) if holds), None)


def _misses(results: Results, questions: Sequence[Question]) -> Iterator[Miss]:
    for outcome, question in zip(results.questions, questions, strict=True):
        if not (fault := _fault(outcome)):
            continue
        labelled = [
            View(question.document, page, [r.box for r in question.regions if r.page == page], "")
            for page in question.pages[:LABELLED_SHOWN]
        ]
        retrieved = [
            View(hit.document, hit.locations[0].page, [hit.locations[0].box], f"{rank}. {hit.kind}")
            for rank, hit in enumerate(outcome.hits[:RETRIEVED_SHOWN], 1)
        ]
        yield Miss(outcome, fault, labelled, retrieved)


@dataclass(frozen=True)
class Picture:
    """Kept once in the style sheet, however many misses show its page."""

    name: str
    data: str
    aspect: float


def _picture(number: int, page: Image.Image) -> Picture:
    small = page.copy()
    small.thumbnail((PICTURE_WIDTH, 2 * PICTURE_WIDTH))
    return Picture(
        f"p{number}", base64.b64encode(jpeg(small, 55)).decode(), page.width / page.height
    )
