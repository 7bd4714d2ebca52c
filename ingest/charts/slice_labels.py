"""The numbers and names that stand round a pie, and the slice that each belongs to."""

import math
from dataclasses import dataclass
from itertools import takewhile

from ingest.charts.amounts import Amount, name_and_amounts
from ingest.charts.labels import Label, blocks, continues, joined
from ingest.charts.scene import Scene, apart
from ingest.charts.wedges import Wedge
from store.geometry import Rect

MAX_MISPLACEMENT = 0.6  # radians


@dataclass(frozen=True, eq=False)
class SliceNumber:
    """A number that may be a slice's, with the name that shares its line."""

    label: Label
    amount: Amount
    name: str = ""
    place: Rect | None = None  # where its leader line ends

    @property
    def box(self) -> Rect:
        return self.place or self.label.box


Offer = tuple[float, Wedge, SliceNumber]  # with how badly the number is placed for the slice


def whole_rows(pie: list[Wedge], labels: list[Label], scene: Scene) -> list[Label]:
    """A name and its numbers may be set in different styles along one line."""
    rows: list[list[Label]] = []
    for label in sorted(labels, key=lambda label: label.box.x0):
        row = next((r for r in rows if _goes_on(r[-1], label, pie, scene)), None)
        if row:
            row.append(label)
        else:
            rows.append([label])
    return [joined(row) if row[1:] else row[0] for row in rows]


def _goes_on(left: Label, right: Label, pie: list[Wedge], scene: Scene) -> bool:
    is_level = abs(left.box.y1 - right.box.y1) < 0.3 * left.size and off_rim(pie[0], left.box) > 0
    is_close = 0 < right.box.x0 - left.box.x1 < 0.8 * left.size
    return is_level and is_close and not scene.is_name(right) and not left.styled_like(right)


def _leader_end(pie: list[Wedge], label: Label, scene: Scene) -> Rect | None:
    ends = (Rect(x, y, x, y) for x, y in scene.led_to(label))
    return next((end for end in ends if off_rim(pie[0], end) < 0.2 * pie[0].radius), None)


def is_near(pie: list[Wedge], label: Label, scene: Scene) -> bool:
    is_in_reach = off_rim(pie[0], label.box) < max(pie[0].radius, 4 * label.size)
    beside = (t for t in scene.labels if t is label or apart(t.box, label.box) < label.size)
    return is_in_reach or any(_leader_end(pie, text, scene) for text in (label, *beside))


def share_of(wedge: Wedge, pie: list[Wedge]) -> float:
    """Gaps between slices take the same angle from each."""
    gap = (2 * math.pi - sum(other.sweep for other in pie)) / len(pie)
    return (wedge.sweep + gap) / (2 * math.pi)


def off_rim(wedge: Wedge, box: Rect) -> float:
    return apart(Rect(*wedge.centre, *wedge.centre), box) - wedge.radius


def numbers_in(label: Label, pie: list[Wedge], scene: Scene) -> list[SliceNumber]:
    place = _leader_end(pie, label, scene)
    if amount := scene.amounts.get(label):
        return [SliceNumber(label, amount, "", place)]
    name, amounts = name_and_amounts(label.text, scene.decimal_mark)
    return [SliceNumber(label, amount, name, place) for amount in amounts]


def _misplacement(wedge: Wedge, box: Rect) -> float:
    """Radians by which a box lies outside a slice, and a little for lying off its middle."""
    x, y = wedge.rim()
    nearest_x, nearest_y = min(max(x, box.x0), box.x1), min(max(y, box.y0), box.y1)
    corner = Rect(nearest_x, nearest_y, nearest_x, nearest_y)
    angle = wedge.angle_to(corner if off_rim(wedge, box) > -1 else box)
    return max(angle - wedge.sweep / 2, 0.0) + 0.1 * angle


def offers_for(
    pie: list[Wedge], stated: list[SliceNumber], keyed: dict[Wedge, Label], scene: Scene
) -> list[Offer]:
    offers = [(_misplacement(w, f.box), w, f) for w in pie for f in stated]
    for wedge, name in keyed.items():
        first = name.parts[0]
        level = [t for t in scene.labels if name.box.y0 < t.y < name.box.y1 and t.x > first.x]
        after = takewhile(scene.amounts.__contains__, sorted(level, key=lambda label: label.x))
        under = [t for t in scene.amounts if continues(name, t) or continues(t, name, 0.3)][:1]
        for label in [name, *(list(after)[:2] or under)]:
            offers += [(0.4, wedge, figure) for figure in numbers_in(label, pie, scene)]
    return sorted((o for o in offers if o[0] < MAX_MISPLACEMENT), key=lambda offer: offer[0])


def in_proportion(pie: list[Wedge], offers: list[Offer]) -> dict[Wedge, SliceNumber]:
    """The most numbers that are in proportion to the slices that they stand by."""

    def fitting(total: float) -> dict[Wedge, SliceNumber]:
        chosen: dict[Wedge, SliceNumber] = {}
        for _, wedge, figure in offers:
            gap = abs(figure.amount.full / total - share_of(wedge, pie))
            fits = gap < 0.012 + min(0.02, figure.amount.step / total / 2)
            if fits and wedge not in chosen and figure not in chosen.values():
                chosen[wedge] = figure
        return chosen

    totals = [f.amount.full / share_of(w, pie) for _, w, f in offers[:24] if f.amount.full > 0]
    best = max(map(fitting, [100.0, *totals]), key=len)
    # The digits in "Scope 1" are part of a name unless nearly all such digits fit.
    enough = len(pie) if any(f.name and not f.amount.unit for f in best.values()) else 2
    return best if len(best) >= max(enough, 0.7 * len(pie)) else {}


def drawn_by_eye(
    pie: list[Wedge], figures: list[SliceNumber], offers: list[Offer]
) -> dict[Wedge, SliceNumber]:
    """Slices that are a little off will do, if each has one share and the shares make a whole."""
    shares = [figure for figure in figures if figure.amount.unit == "%"]
    own = {w: [f for f in shares if w.angle_to(f.box) < w.sweep / 2] for w in pie}
    if not shares:  # they may stand in the legend
        own = {w: [f for _, to, f in offers if to is w and f.amount.unit == "%"] for w in pie}
    chosen = {wedge: found[0] for wedge, found in own.items() if len(found) == 1}
    values = [figure.amount.value for figure in chosen.values()]
    is_near = all(abs(f.amount.value - 100 * share_of(w, pie)) < 5 for w, f in chosen.items())
    return chosen if len(chosen) == len(pie) and abs(sum(values) - 100) < 1.5 and is_near else {}


def direct_names(
    pie: list[Wedge], figures: dict[Wedge, SliceNumber], texts: list[Label], scene: Scene
) -> dict[Wedge, Label]:
    """The text that is set with a slice's number, or else the text that faces the slice."""
    found = blocks(texts, any_weight=True, gap=0.65)
    top = min(found, key=lambda text: text.y, default=None)
    if top and found[1:] and all(top.size > 1.1 * text.size for text in found if text is not top):
        found.remove(top)  # the title
    offers = []
    for wedge in pie:
        figure = figures.get(wedge)
        for text in found:
            place = _leader_end(pie, text, scene) or text.box
            cost = _misplacement(wedge, place)
            distance = max(off_rim(wedge, place), 0) / wedge.radius
            if figure and figure.name and not (text.colour and text.styled_like(figure.label)):
                continue
            if figure and _set_together(figure.label, text):
                offers.append(
                    (apart(figure.label.box, text.box) / 100 + cost / 10 - 1, wedge, text)
                )
            elif cost < 0.45 and not (figure and figure.name):
                offers.append((cost + 0.3 * distance, wedge, text))
    names: dict[Wedge, Label] = {}
    for _, wedge, text in sorted(offers, key=lambda offer: offer[0]):
        if wedge not in names and text not in names.values():
            names[wedge] = text
    return names


def _set_together(number: Label, text: Label) -> bool:
    in_row = abs(number.y - text.y) < text.size / 2 and apart(number.box, text.box) < text.size
    return in_row or continues(number, text, 0.7) or continues(text, number, 0.7)
