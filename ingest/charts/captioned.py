"""Numbers of no special size that are set with their names: in boxes, on maps and in gauges."""

import math
import re
from collections import Counter

from ingest.charts.amounts import name_and_amounts
from ingest.charts.headlines import Headline, in_reading_order, tiles_of
from ingest.charts.labels import Label, blocks, has_words, is_note, joined
from ingest.charts.panels import Panel, Value
from ingest.charts.scene import Scene, apart
from ingest.layout.clusters import touching
from store.geometry import Rect

MAX_NAME_WORDS = 12
MIN_ALIKE = 3  # numbers in one unit, where no box sets each apart
MIN_CAPTIONED = 0.6  # of the figure's numbers


def read_captioned_numbers(scene: Scene) -> list[Headline]:
    """Clusters of text, each of which is a name and one amount."""
    labels = [label for label in scene.labels if not label.angle]
    reaches = [label.box.padded(0.35 * label.size) for label in labels]
    groups = touching(reaches, 0, Rect(0, 0, scene.box.x1, scene.box.y1)) if labels else []
    clusters = [[labels[at] for at in group] for group in groups]
    found = [each for cluster in clusters if (each := _captioned(cluster, scene))]
    units = Counter(each.values[0].unit for each in found)
    numbered = [c for c in clusters if any(t in scene.amounts and not scene.is_name(t) for t in c)]
    alike = [each for each in found if (unit := each.values[0].unit) and units[unit] >= MIN_ALIKE]
    if len(alike) >= max(1, MIN_CAPTIONED * len(numbered)):
        return in_reading_order(alike)
    boxed = [each for each in found if _is_boxed(each, labels, scene)]
    # Small whole numbers in boxes count steps or parts.
    are_amounts = sum(not re.fullmatch(r"\d\d?", each.values[0].printed) for each in boxed) > 1
    return in_reading_order(boxed) if are_amounts else []


def _captioned(cluster: list[Label], scene: Scene) -> Headline | None:
    cluster.sort(key=lambda label: (round(label.box.y1 / label.size), label.x))
    text = joined(cluster)
    name, amounts = name_and_amounts(text.text, scene.decimal_mark)
    if len(amounts) != 1 or not 0 < len(name.split()) <= MAX_NAME_WORDS or is_note(text):
        return None
    # A bare number that ends a line of words is part of a name, as in "Building 12".
    is_apart = amounts[0].unit or (cluster[-1] in scene.amounts and cluster[1:])
    if not is_apart or not re.search(r"[^\W\d_]{2}", name):
        return None
    return Headline(text, (Value.of("", name, amounts[0], text.box),), ())


def _is_boxed(headline: Headline, labels: list[Label], scene: Scene) -> bool:
    own = set(headline.number.parts)
    tiles = (tile for tile in tiles_of(scene) if tile.holds_centre_of(headline.number.box))
    return any({t for t in labels if tile.holds_centre_of(t.box)} == own for tile in tiles)


def read_gauges(scene: Scene) -> list[Panel]:
    """Rings that each hold one percentage, and are named inside, under, over or beside it."""
    rings = {
        label: ring
        for label, amount in scene.amounts.items()
        if amount.unit == "%" and (ring := _ring_round(label, scene))
    }
    texts = blocks(t for t in scene.labels if scene.is_name(t) and not t.angle and not is_note(t))
    texts = [text for text in texts if has_words(text) or text.parts[0] in scene.amounts]
    for side in ("inside", "under", "over", "beside"):
        names = {label: _name(ring, side, texts) for label, ring in rings.items()}
        named = {label: name for label, name in names.items() if name}
        if rings and len({name.text for name in named.values()}) == len(rings):
            values = [Value.of("", n.text, scene.amounts[t], rings[t]) for t, n in named.items()]
            used = {*named, *(line for name in named.values() for line in name.parts)}
            return [Panel("pie", Rect.around(rings.values()), values, used)]
    return []


def _ring_round(number: Label, scene: Scene) -> Rect | None:
    """A disc behind a number is a badge. A gauge has an arc that goes part of the way round."""
    curved = [m for m in scene.marks if len(m.outline) > len(m.nodes) and not m.is_block]
    around = [
        m for m in curved if m.box.holds_centre_of(number.box) and m.box.area > number.box.area
    ]
    if not around:
        return None
    core = min((mark.box for mark in around), key=lambda box: box.area)
    arcs = [
        m
        for m in curved
        if m.box.overlap(core) and m.box.width < 2.5 * max(core[2] - core[0], core.height)
    ]
    ring = Rect.around(mark.box for mark in arcs)
    is_centred = math.dist(ring.centre, number.box.centre) < ring.width / 5
    is_gauge = any(not mark.is_round for mark in arcs) and 0.8 < ring.width / ring.height < 1.25
    return ring if is_centred and is_gauge else None


def _name(ring: Rect, side: str, texts: list[Label]) -> Label | None:
    def stands(text: Label) -> bool:
        if side == "inside":
            return ring.holds_centre_of(text.box)
        if side == "beside":
            return text.box.x0 > ring.x1 - 1 and abs(text.y - ring.centre[1]) < ring.height / 4
        is_centred = abs(text.x - ring.centre[0]) < text.size
        return is_centred and (text.y > ring.y1 if side == "under" else text.y < ring.y0)

    near = [text for text in texts if stands(text) and apart(text.box, ring) < 2 * text.size]
    return near[0] if len(near) == 1 else None
