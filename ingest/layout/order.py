"""Reading order, by cutting the page along its blank channels."""

from collections.abc import Sequence

from ingest.layout.parts import Region
from ingest.layout.prose import RIGHT_TO_LEFT
from store.geometry import Rect

SLACK = 2.0  # points by which boxes may overlap and still be cut apart


def reading_order(regions: Sequence[Region]) -> list[Region]:
    text = "".join(line.text for region in regions for line in region.lines)
    mirrored = len(RIGHT_TO_LEFT.findall(text)) > 0.4 * len(text)
    # A picture behind the text would leave no channel anywhere.
    behind = [
        figure
        for figure in regions
        if figure.role == "figure"
        and any(r is not figure and figure.box.holds_centre_of(r.box) for r in regions)
    ]
    margins = [region for region in regions if region.role == "margin"]
    body = [region for region in regions if region not in behind and region not in margins]
    return _ordered(body, mirrored) + behind + margins


def _ordered(regions: list[Region], mirrored: bool) -> list[Region]:
    if len(regions) < 2:
        return regions
    parts = _cut(regions, 0)[:: -1 if mirrored else 1]
    if len(parts) == 1 or _are_rows(parts):
        bands = _cut(regions, 1)
        parts = bands if len(parts) > 1 else _sections(bands)
        parts = parts if len(parts) > 1 else bands
    if len(parts) == 1:
        columns = _cut(regions, 0)
        if len(columns) > 1:
            return [region for column in columns for region in _ordered(column, mirrored)]
        widest = max(regions, key=lambda region: region.box.width)
        rest = _ordered([region for region in regions if region is not widest], mirrored)
        at = next((i for i, r in enumerate(rest) if r.box.y0 >= widest.box.y0), len(rest))
        return [*rest[:at], widest, *rest[at:]]
    return [region for part in parts for region in _ordered(part, mirrored)]


def _cut(regions: list[Region], axis: int) -> list[list[Region]]:
    parts: list[list[Region]] = []
    reach = float("-inf")
    for region in sorted(regions, key=lambda region: region.box[axis]):
        if region.box[axis] >= reach - SLACK:
            parts.append([])
        parts[-1].append(region)
        reach = max(reach, region.box[axis + 2])
    return parts


def _sections(bands: list[list[Region]]) -> list[list[Region]]:
    """Paragraphs that happen to end level in two columns do not end the columns."""
    sections: list[list[Region]] = []
    columns: list[Region] = []  # of the last section
    for band in bands:
        if len(columns) > 1 and len(longer := _columns(columns + band)) > 1:
            sections[-1] += band
            columns = longer
        else:
            sections.append(list(band))
            columns = _columns(band)
    return sections


def _columns(regions: list[Region]) -> list[Region]:
    """The outline of each, which cuts as all its regions would."""
    return [Region("text", Rect.around(r.box for r in column)) for column in _cut(regions, 0)]


def _are_rows(columns: list[list[Region]]) -> bool:
    """Numbers or terms at the left, each level with its text, are read across."""
    first, second = columns[:2]
    return all(
        label.word_count <= 4
        and label.role != "figure"
        and any(abs(label.box.y0 - text.box.y0) < label.size for text in second)
        for label in first
    )
