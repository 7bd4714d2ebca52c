"""Charts that stand together under titles of their own are separate charts."""

from dataclasses import replace

from ingest.charts.labels import Label, blocks, has_words
from ingest.charts.marks import same_colour
from ingest.charts.scene import RULE, Scene, along
from store.geometry import Rect

MIN_CHANNEL = 0.2  # ems of blank paper between two charts
TITLE_GAP = 3  # ems between a title and what it heads
MAX_CROSSING = 2  # rules that may run on from one chart to the next; more are a grid


def twins(scene: Scene) -> list[Scene]:
    """The two sides of the first cut that parts two titles; none if there is no such cut."""
    texts = [t for t in blocks(scene.labels + scene.above) if has_words(t) and not t.angle]
    inside = [text for text in texts if text.y > scene.box.y0]
    over = [text for text in texts if text.y < scene.box.y0 and _stands_out(text, scene)]
    lowest = max((text.box.y0 for text in over), default=0.0)
    if any(_stands_out(text, scene) for text in inside[:2]):
        lowest = scene.box.y0
    over = [text for text in over if lowest - text.box.y1 < _gap(text)]
    heads = [text for text in over + inside[:2] if _stands_out(text, scene)]
    if not heads:
        return []
    first = min(heads, key=lambda text: (round(text.box.y0 / 4), text.x))
    if any(text.box.y1 < first.box.y0 + 1 for text in inside):
        return []  # a title over them all, however small
    peers = [text for text in texts if text is not first and _set_alike(text, first)]
    peers = [text for text in peers if text.box.y0 > first.box.y0 - first.size / 2]
    for peer in sorted(peers, key=lambda text: (-round(text.box.y0 / 4), text.x)):
        beside = peer.box.y0 < first.box.y1
        if not (beside or peer.colour or peer.size > 1.25 * scene.em):
            continue  # to OCR, a title looks like any other line
        if cut := _channel(scene, first, peer, beside):
            sides = _sides(scene.box, cut, beside)
            # A blank strip over the figure parts nothing, and would be found again without end.
            if all(0 < box.area < scene.box.area for box in sides):
                return [_part(scene, box) for box in sides]
    return []


def _gap(title: Label) -> float:
    return TITLE_GAP * title.size


def _stands_out(text: Label, scene: Scene) -> bool:
    is_unknown = text.colour is None
    return len(text.text.split()) > 1 and (text.bold or text.size > 1.1 * scene.em or is_unknown)


def _set_alike(one: Label, other: Label) -> bool:
    if one.colour is None or other.colour is None:
        return abs(one.size - other.size) < 0.25 * one.size and len(one.text.split()) > 1
    is_same_type = abs(one.size - other.size) < 0.1 and one.bold == other.bold
    return is_same_type and same_colour(one.colour, other.colour)


def _channel(scene: Scene, first: Label, second: Label, beside: bool) -> tuple[float, float] | None:
    """The widest blank strip between the titles. Under a title, it lies just over the next."""

    def span(box: Rect) -> tuple[float, float]:
        return (box.x0, box.x1) if beside else (box.y0, box.y1)

    start = first.x if beside else second.box.y0 - _gap(second)
    end = second.x if beside else second.y
    drawn = [mark.box for mark in scene.marks if not _is_backdrop(mark.box, scene)]
    rules = [box for box in drawn if along(box, beside).height < RULE]
    spans = [span(box) for box in drawn if along(box, beside).height >= RULE]
    spans += [span(label.box) for label in (*scene.labels, first, second)]
    gaps, reached = [], min(low for low, _ in spans)
    for low, high in sorted(spans):
        crossing = sum(span(rule)[0] < reached and low < span(rule)[1] for rule in rules)
        if start < low <= end and crossing <= MAX_CROSSING:
            gaps.append((reached, low))
        reached = max(reached, high)
    gaps = [(low, high) for low, high in gaps if high - low > MIN_CHANNEL * scene.em]
    if not beside:
        return max(gaps, default=None)
    # A title that is set flush left marks where its chart starts.
    flush = [gap for gap in gaps if abs(gap[1] - second.box.x0) < second.size]
    is_flush = abs(first.box.x0 - min(low for low, _ in spans)) < first.size
    return max(flush if flush and is_flush else gaps, key=lambda gap: gap[1] - gap[0], default=None)


def _is_backdrop(box: Rect, scene: Scene) -> bool:
    return box.area > 0.6 * scene.box.area


def _sides(box: Rect, cut: tuple[float, float], beside: bool) -> tuple[Rect, Rect]:
    margin = min(4.0, (cut[1] - cut[0]) / 2)
    low, high = cut[0] + margin, cut[1] - margin
    if beside:
        return box._replace(x1=low), box._replace(x0=high)
    return box._replace(y1=low), box._replace(y0=high)


def _part(scene: Scene, box: Rect) -> Scene:
    is_at_top = box.y0 == scene.box.y0
    return replace(
        scene,
        box=box,
        labels=[label for label in scene.labels if box.holds_centre_of(label.box)],
        marks=[mark for mark in scene.marks if box.holds_centre_of(mark.box)],
        above=[t for t in scene.above if is_at_top and t.box.x1 > box.x0 and t.box.x0 < box.x1],
    )
