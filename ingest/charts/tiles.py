"""Headline numbers among a page's text: whether it has any, and which belong together."""

from ingest.charts.callouts import MIN_SIZE
from ingest.charts.headlines import Headline
from ingest.charts.scene import apart
from ingest.layout.parts import Line, type_size


def has_large_numbers(lines: list[Line]) -> bool:
    """A quick look that spares most pages the search for headlines."""
    small = min((line.size for line in lines if len(line.tokens) > 1), default=0)
    least = max(MIN_SIZE, 1.25 * min(type_size(lines), 1.2 * small))
    return any(
        (token.type.size if token.type else line.size) >= least
        and any(map(str.isdigit, token.text))
        for line in lines
        if len(line.tokens) <= 6
        for token in line.tokens
    )


def clusters_of(headlines: list[Headline]) -> list[list[Headline]]:
    clusters: list[list[Headline]] = []
    for headline in headlines:
        near = [c for c in clusters if any(_of_one_set(headline, other) for other in c)]
        clusters = [cluster for cluster in clusters if cluster not in near]
        clusters.append([*(each for cluster in near for each in cluster), headline])
    return [sorted(cluster, key=headlines.index) for cluster in clusters]


def _of_one_set(one: Headline, other: Headline) -> bool:
    """Close together; or further apart, but alike and in one row, as tiles are."""
    size = one.number.size
    in_row = one.number.styled_like(other.number) and abs(one.number.y - other.number.y) < size / 4
    return apart(one.values[0].box, other.values[0].box) < (7 if in_row else 3) * min(size, 24)
