"""Which rows of a table are the sums of others."""

from collections.abc import Sequence
from dataclasses import dataclass

MAX_PARTS = 30
# A sum of few units holds by chance, so it must be this large, over all its columns together.
LEAST_STEPS = 40
LEAST_STEPS_IF_ROUNDED = 300


@dataclass(frozen=True)
class Amount:
    value: float
    step: float


Amounts = Sequence[Amount | None]  # a row's, one for each column


def sums_in(rows: Sequence[Amounts], order: Sequence[int]) -> dict[int, list[int]]:
    """Each row that is the sum of those just before it in this order, with those rows."""
    sums: dict[int, list[int]] = {}
    open_rows: list[int] = []
    for at in order:
        if not any(rows[at]):
            continue
        if count := _parts_of(rows[at], [rows[part] for part in open_rows[-MAX_PARTS:]]):
            sums[at] = open_rows[-count:]
            del open_rows[-count:]
        open_rows.append(at)
    return sums


def _parts_of(total: Amounts, before: Sequence[Amounts]) -> int:
    columns = [(at, amount) for at, amount in enumerate(total) if amount]
    steps = sum(abs(amount.value) / amount.step for _, amount in columns)
    if all(not round(a.value / a.step) % 10 for row in (total, *before) for a in row if a):
        steps /= 10  # round numbers add up by chance more often
    if steps < LEAST_STEPS:
        return 0
    slack = 0.75 if steps * len(columns) ** 2 >= LEAST_STEPS_IF_ROUNDED else 0.01
    left = [amount.value for _, amount in columns]
    for count, row in enumerate(reversed(before), 1):
        for index, (at, _) in enumerate(columns):
            left[index] -= part.value if (part := row[at]) else 0
        rounding = count**0.5 * slack
        adds_up = (abs(gap) <= rounding * a.step for gap, (_, a) in zip(left, columns, strict=True))
        if count > 1 and all(adds_up):
            return count
    return 0
