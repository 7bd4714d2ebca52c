"""Category names: the text beside, under or over each place, and the headings that group it."""

import math
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from ingest.charts.labels import Label, blocks, continues, joined
from ingest.charts.marks import is_grey
from ingest.charts.scene import along, runs
from store.geometry import Rect

Names = list[Label | None]  # one for each place; a name's parts are its lines

_SUBTOTAL = re.compile(r"(?:net|total):? ?[\d.,]+%?|net", re.IGNORECASE)
_LEADING = 0.45  # ems between the lines of one name; an axis title stands further off


def is_subtotal(label: Label) -> bool:
    return bool(_SUBTOTAL.fullmatch(label.text))


def lines_of(names: Iterable[Label | None]) -> set[Label]:
    return {line for name in names if name for line in name.parts}


def named_share(names: Names) -> float:
    return sum(name is not None for name in names) / len(names)


def names_beside(slots: Sequence[Rect], labels: Sequence[Label]) -> Names:
    """The name to the left of each flat bar or group of bars."""
    middles = [slot.centre[1] for slot in slots]
    shares: list[list[Label]] = [[] for _ in slots]
    counts = Counter(label.text for label in labels)
    # What stands by every bar, as an icon's letters do, names none.
    for label in (label for label in labels if counts[label.text] < max(3, len(slots))):
        at = _nearest(middles, label.y)
        if not label.angle and label.box.x1 < slots[at].x0 + 0.3 * label.size:
            shares[at].append(label)
    names = [_beside(slot, lines) for slot, lines in zip(slots, shares, strict=True)]
    edge = median([name.box.x1 for name in names if name] or [0.0])
    return [name and _without_value(name, edge) for name in names]


def _without_value(name: Label, edge: float) -> Label:
    """A thin bar's value may run into its name, past the edge on which the names end."""
    *words, last = name.parts[0].parts or [name]
    if name.parts[1:] or not (words and last.text.isdigit() and abs(words[-1].box.x1 - edge) < 1):
        return name
    return replace(joined(words), parts=name.parts)


def _beside(slot: Rect, labels: list[Label]) -> Label | None:
    middle = slot.centre[1]
    level = [t for t in labels if abs(t.y - middle) < max(0.8 * t.size, 0.3 * slot.height)]
    if not level:
        return None
    anchor = max(level, key=lambda label: label.box.x1).box
    column = [t for t in labels if t.box.x1 > anchor.x0 and t.box.x0 < anchor.x1]
    column.sort(key=lambda label: label.y)
    stretches = [
        column[start:end]
        for start in range(len(column))
        for end in range(start + 1, min(len(column), start + 7) + 1)
        if all(continues(a, b) and a.size < 1.4 * b.size for a, b in pairwise(column[start:end]))
    ]

    def fit(lines: list[Label]) -> tuple[bool, int, float]:
        off = abs((lines[0].y + lines[-1].y) / 2 - middle) / lines[0].size
        alike = all(line.styled_like(lines[0]) for line in lines)
        return off < (0.75 if alike else 0.35), len(lines), -off

    best = max(stretches, key=fit)
    if not fit(best)[0]:
        best = max(stretches, key=lambda lines: fit(lines)[2])
    return joined(best)


def names_over(slots: Sequence[Rect], labels: Iterable[Label]) -> Names:
    """The name on top of each flat bar, starting where the bar starts."""
    texts = blocks(labels, gap=_LEADING)
    names: Names = []
    for slot, ceiling in zip(slots, [-math.inf, *(slot.y1 for slot in slots)], strict=False):
        over = [
            text
            for text in texts
            if abs(text.box.x0 - slot.x0) < text.size
            and ceiling < text.box.y0 + 1
            and -0.3 * text.size < slot.y0 - text.box.y1 < text.size
        ]
        names.append(over[0] if len(over) == 1 else None)
    return names


def names_along(slots: Sequence[Rect], labels: Sequence[Label], flat: bool) -> Names:
    """The name in each bar or just past its end; none unless each has one of its own."""
    texts = blocks((t for t in labels if not t.angle and len(t.text) > 2), gap=_LEADING)
    spans = {text: along(text.box, flat) for text in texts}
    names: Names = []
    for slot in slots:
        own = [
            text
            for text, span in spans.items()
            if slot.y0 < span.centre[1] < slot.y1
            and slot.x0 - 1 < span.x0 < slot.x1 + 4 * text.size
        ]
        names.append(own[0] if len(own) == 1 else None)
    are_distinct = len({name.text for name in names if name}) == len(slots) > 2
    return names if are_distinct else [None] * len(slots)


def names_under(places: Sequence[float], floor: float, labels: Iterable[Label]) -> Names:
    """The name under each place: the highest row of text below `floor` that names most."""
    pitch = min((b - a for a, b in pairwise(places)), default=120.0)
    below = [
        label
        for label in labels
        if label.box.y0 > floor - 0.3 * label.size
        and places[0] - 0.6 * pitch < label.box.x1
        and label.box.x0 < places[-1] + 0.6 * pitch
    ]
    level = [label for label in below if not label.angle]
    options = [_slanted(places, pitch, [label for label in below if label.angle])]
    # OCR tells the slant of long names only, and not which way it goes.
    scanned = [label for label in below if label.colour is None]
    if slanted := next((label for label in scanned if 0 < label.angle < 90), None):
        first = (label for label in scanned if abs(label.box.y0 - slanted.box.y0) < slanted.size)
        alike = [replace(label, angle=slanted.angle, size=slanted.size) for label in first]
        options.append(_slanted(places, pitch, alike))
    for row in runs(level, lambda label: label.box.y0, 0.35 * _em(level))[:4]:
        options.append(_level(places, pitch, row, level))
    good = [names for names in options if named_share(names) >= 0.75]
    best = max(options, key=named_share)
    return min(good, key=lambda names: min(n.box.y0 for n in names if n), default=best)


def _em(labels: list[Label]) -> float:
    return median(label.size for label in labels) if labels else 1.0


def _level(places: Sequence[float], pitch: float, row: list[Label], below: list[Label]) -> Names:
    columns: list[list[Label]] = [[] for _ in places]
    for at, line in _dealt(places, pitch, row).items():
        columns[at].append(line)
    for lower in runs(below, lambda label: label.box.y0, 0.35 * _em(below)):
        for at, line in _dealt(places, pitch, lower).items():
            last = columns[at][-1] if columns[at] else None
            is_central = len(lower) == 1 and abs(2 * line.x - places[0] - places[-1]) < line.size
            if (
                last
                and not (is_central and last.text.isdigit())  # the title of the axis
                and continues(last, line, _LEADING if is_central else 0.7)
                and line.styled_like(last)
            ):
                columns[at].append(line)
    return [_from_pieces(lines) if lines else None for lines in columns]


def _from_pieces(pieces: list[Label]) -> Label:
    """A name whose parts are the phrases that its pieces came from."""
    return replace(joined(pieces), parts=tuple(part for piece in pieces for part in piece.parts))


def _dealt(places: Sequence[float], pitch: float, row: list[Label]) -> dict[int, Label]:
    """A row's text, by the place that it is centred on. Crowded names run into one phrase."""
    shares: dict[int, list[tuple[Label, Label]]] = {}
    for phrase in sorted(row, key=lambda label: label.x):
        crowded = phrase.box.width > 1.25 * pitch and _parts_fit(places, pitch, phrase)
        for piece in phrase.parts if crowded else [phrase]:
            shares.setdefault(_nearest(places, piece.x), []).append((piece, phrase))
    lines = {}
    for at, share in shares.items():
        if all(piece.text.isdigit() for piece, _ in share):  # neighbours, not one name
            share = [min(share, key=lambda entry: abs(entry[0].x - places[at]))]
        line = joined([piece for piece, _ in share])
        if abs(line.x - places[at]) < min(0.3 * pitch, 1.5 * line.size):
            lines[at] = replace(line, parts=tuple(phrase for _, phrase in share))
    return lines


def _parts_fit(places: Sequence[float], pitch: float, phrase: Label) -> bool:
    shares: dict[int, list[Rect]] = {}
    for word in phrase.parts:
        shares.setdefault(_nearest(places, word.x), []).append(word.box)
    offsets = [abs(Rect.around(boxes).centre[0] - places[at]) for at, boxes in shares.items()]
    return max(offsets) < min(0.1 * pitch, 0.3 * phrase.size)


def slant_anchors(label: Label) -> tuple[float, float]:
    """Where a slanted name may be pinned: by its middle, or by its upper end."""
    inset = 0.46 * label.size * abs(math.sin(math.radians(label.angle)))
    return label.x, label.box.x1 - inset if label.angle > 0 else label.box.x0 + inset


def _slanted_blocks(labels: list[Label], pitch: float) -> list[Label]:
    """Slanted lines that lie closer to each other than the places do are one name."""
    if not labels:
        return []
    sine, cosine = (f(math.radians(labels[0].angle)) for f in (math.sin, math.cos))
    leading = min(1.85 * _em(labels), 0.6 * pitch * abs(sine))
    return [joined(lines) for lines in runs(labels, lambda t: t.x * sine + t.y * cosine, leading)]


def _slanted(places: Sequence[float], pitch: float, lines: list[Label]) -> Names:
    labels = _slanted_blocks(lines, pitch)
    options = []
    for way in (0, 1):
        shares: list[list[Label]] = [[] for _ in places]
        offsets = []
        for label in labels:
            anchor = slant_anchors(label)[way]
            at = _nearest(places, anchor)
            if abs(anchor - places[at]) < min(0.45 * pitch, 2.2 * label.size):
                shares[at].append(label)
                offsets.append(anchor - places[at])
        names: Names = [share[0] if len(share) == 1 else None for share in shares]
        spread = max(offsets, default=0) - min(offsets, default=0)
        options.append((named_share(names), -spread, names))
    return max(options, key=lambda option: option[:2])[2]


def _nearest(places: Sequence[float], place: float) -> int:
    return min(range(len(places)), key=lambda at: abs(places[at] - place))


def centred_headings(places: Sequence[float], texts: list[tuple[float, Label]]) -> Names:
    """For each place, the text that is centred on its group; none unless they account for all."""
    pitch = min((b - a for a, b in pairwise(places)), default=0.0)
    headings: Names = []
    for middle, text in sorted(texts, key=lambda entry: entry[0]):
        start = len(headings)
        if start == len(places):
            return [None] * len(places)
        end = start + _nearest(places[start:], 2 * middle - places[start])
        if abs((places[start] + places[end]) / 2 - middle) > 0.45 * pitch:
            return [None] * len(places)
        headings += [text] * (end + 1 - start)
    complete = len(headings) == len(places) and 1 < len(texts) < len(places)
    return headings if complete else [None] * len(places)


def headings_of_repeats(places: Sequence[float], names: Names, under: list[Label]) -> Names:
    """Where the names start again, so does a group. Its heading may be some rows further down."""
    starts = [
        at for at, name in enumerate(names) if name and names[0] and name.text == names[0].text
    ]
    for row in runs(under, lambda label: label.y, 0.5 * _em(under)) if starts[1:] else ():
        row = sorted(row, key=lambda label: label.x)
        groups = [bisect([places[at] for at in starts], label.x) for label in row]
        if groups == list(range(1, len(starts) + 1)):
            return [row[bisect(starts, at) - 1] for at in range(len(places))]
    return [None] * len(places)


def row_headings(slots: Sequence[Rect], names: Names, texts: list[Label]) -> Names:
    """For each flat bar, the heading in the gap over its group of rows."""
    rows = [Rect.around([s, n.box]) if n else s for s, n in zip(slots, names, strict=True)]
    own: Names = [None] * len(rows)
    for at, (upper, lower) in enumerate(pairwise(rows), 1):
        between = [t for t in texts if upper.y1 - 1 < t.box.y0 and t.box.y1 < lower.y0 + 2]
        between = [text for text in between if not _is_barless_row(text, names[at])]
        own[at] = min(between, key=lambda text: text.box.x0, default=None)
    repeats = Counter(name.text for name in names if name)
    model = next((heading for heading in own if heading), None)
    over = [t for t in texts if -2 < rows[0].y0 - t.box.y1 < 4.5 * t.size]
    if model:
        alike = [t for t in over if replace(t, colour=model.colour).styled_like(model)]
        alike = [text for text in alike if _in_line(text, model)]
        if not (names[0] and repeats[names[0].text] > 1):  # further off is the subtitle
            alike = [text for text in alike if rows[0].y0 - text.box.y1 < 1.5 * text.size]
        own[0] = max(alike, key=lambda text: text.y, default=None)
    gaps = [lower.y0 - upper.y1 for upper, lower in pairwise(slots)]
    for at, gap in enumerate(gaps, 1):
        name = names[at]
        # A space ends a group, unless the rows after it would be ambiguous on their own.
        goes_on = gap < min(gaps) + slots[at].height / 2 or (name and repeats[name.text] > 1)
        if goes_on and not own[at]:
            own[at] = own[at - 1]
    return own


def parent_rows(names: Names) -> Names:
    """Names in pale grey, under one in black, are its parts."""
    parents: Names = []
    parent = None
    for name in names:
        shade = name.colour if name and name.colour and is_grey(name.colour) else None
        is_pale = bool(shade and min(shade) > 0.4)
        parents.append(parent if is_pale else None)
        if not is_pale:
            parent = name if shade and max(shade) < 0.2 else None
    return [parent if parents.count(parent) > 1 else None for parent in parents]


def _is_barless_row(text: Label, name: Label | None) -> bool:
    """Set just as the names are: a category whose value is zero or missing."""
    if not name or not text.styled_like(name) or re.search(r"[:…]$|\.\.\.$", text.text):
        return False
    return min(abs(text.box.x1 - name.box.x1), abs(text.box.x0 - name.box.x0)) < 1


def _in_line(one: Label, other: Label) -> bool:
    edges = (one.box.x0 - other.box.x0, one.x - other.x, one.box.x1 - other.box.x1)
    return min(map(abs, edges)) < 1.5 * one.size
