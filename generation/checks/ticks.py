"""The ticks on a chart's value axis. They are printed numbers, and the value of nothing."""

from collections.abc import Callable
from itertools import pairwise

from language.quantities import parse_number
from store.elements import Element, Word
from store.geometry import Box

ALIGNED = 0.006  # of the page
FEWEST_TICKS = 3


def axis_ticks(figure: Element) -> list[list[Word]]:
    numbers = {
        word: number.value
        for word in figure.words
        if (number := parse_number(word.text)) and not number.is_year
    }
    return [
        *_axes(numbers, lambda box: box.x1, lambda box: box.centre[1]),
        *_axes(numbers, lambda box: box.x0, lambda box: box.centre[1]),
        *_axes(numbers, lambda box: box.centre[1], lambda box: box.centre[0]),
    ]


def axis_ranges(figure: Element) -> list[tuple[float, float]]:
    if figure.chart and figure.chart.axis:
        return [(min(figure.chart.axis), max(figure.chart.axis))]
    axes = [
        [number.value for word in axis if (number := parse_number(word.text))]
        for axis in axis_ticks(figure)
    ]
    return [(min(axis), max(axis)) for axis in axes]


def _axes(
    numbers: dict[Word, float], across: Callable[[Box], float], along: Callable[[Box], float]
) -> list[list[Word]]:
    """Runs of numbers on one line, evenly spaced both on the page and in value."""
    lines: list[list[Word]] = []
    for word in sorted(numbers, key=lambda word: across(word.box)):
        if not lines or across(word.box) - across(lines[-1][-1].box) > ALIGNED:
            lines.append([])
        lines[-1].append(word)
    axes = []
    for line in lines:
        runs: list[list[Word]] = []
        last = (0.0, 0.0)
        for one, other in pairwise(sorted(line, key=lambda word: along(word.box))):
            step, gap = numbers[other] - numbers[one], along(other.box) - along(one.box)
            if not (step and abs(step - last[0]) < 1e-9 and abs(gap - last[1]) < ALIGNED):
                runs.append([one])
            runs[-1].append(other)
            last = step, gap
        axes += [run for run in runs if len(run) >= FEWEST_TICKS and _is_round(run, numbers)]
    return axes


def _is_round(run: list[Word], numbers: dict[Word, float]) -> bool:
    """Data may climb evenly too, as 41, 42, 43; ticks are multiples of a round step."""
    step = abs(numbers[run[1]] - numbers[run[0]])
    first = numbers[run[0]] / step
    has_zero = any(numbers[word] == 0 for word in run)
    return abs(first - round(first)) < 1e-6 and (has_zero or len(run) > FEWEST_TICKS or step >= 5)
