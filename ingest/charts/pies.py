"""Pies and rings: each slice with its name, and the number that agrees with its angle."""

import math
from dataclasses import dataclass, replace
from itertools import takewhile

from ingest.charts import panels as why
from ingest.charts.amounts import Amount, adds_up, name_and_amounts
from ingest.charts.callouts import with_unit
from ingest.charts.categories import lines_of
from ingest.charts.labels import Label, blocks, continues, joined
from ingest.charts.legends import Legend
from ingest.charts.panels import Panel, Value
from ingest.charts.scene import Scene, apart
from ingest.charts.wedges import Wedge
from store.geometry import Rect

HOLE = 0.5  # of the radius
NEAR_THE_SUM = 0.1  # a number in the hole that is further off is not meant as the total


@dataclass(frozen=True, eq=False)
class Figure:
    """A number that may be a slice's, with the name that shares its line."""

    label: Label
    amount: Amount
    name: str = ""
    place: Rect | None = None  # where its leader line ends

    @property
    def box(self) -> Rect:
        return self.place or self.label.box


def read_pies(scene: Scene, pies: list[list[Wedge]], legend: Legend) -> list[Panel]:
    panels = []
    for pie in pies:
        own = [t for t in scene.labels if min(pies, key=lambda p: _off_rim(p[0], t.box)) is pie]
        panels.append(_panel(pie, scene, own, legend))
    return panels


def _panel(pie: list[Wedge], scene: Scene, labels: list[Label], legend: Legend) -> Panel:
    box = Rect.around(wedge.mark.box for wedge in pie)
    keys = {wedge: legend.key_for(wedge.mark, near=box) for wedge in pie}
    keyed = {w: key.name for w, key in keys.items() if key}
    if len({name.text for name in keyed.values()}) < max(len(keyed), 0.6 * len(pie)):
        keyed = {}
    in_legend = legend.labels(keys.values()) if keyed else set()
    hole = [t for t in labels if _in_hole(pie, t, scene)]
    others = [label for label in labels if label not in in_legend and label not in hole]
    near = [t for t in _led_rows(pie, others, scene) if _is_near(pie, t, scene)]
    stated = [figure for label in near for figure in _as_figures(label, pie, scene)]
    offers = _offers(pie, stated, keyed, scene)
    figures = _fitting(pie, offers)
    if len(figures) < len(pie):
        figures = _drawn_by_eye(pie, stated, offers) or figures
    is_labelled = any(f.amount.unit or not (f.name or f.amount.is_year) for f in stated)
    if not figures and (
        is_labelled or any(scene.amounts.get(t, None) and "%" in t.text for t in hole)
    ):
        return Panel("pie", box, no_data=why.CONTRADICTED)
    # Many rings print both an amount and its share.
    kinds = {figure.amount.unit == "%" for figure in figures.values()}
    second = _fitting(pie, [o for o in offers if kinds and (o[2].amount.unit == "%") not in kinds])
    taken = {figure.label for figure in (*figures.values(), *second.values())}
    names = keyed or _direct_names(
        pie, figures, [t for t in near if t not in taken and scene.is_name(t)], scene
    )
    panel = Panel("pie", box, used=taken | lines_of(taken) | in_legend | lines_of(names.values()))
    for wedge in pie:
        own = [each[wedge] for each in (figures, second) if wedge in each]
        name = _name(names.get(wedge), own[0] if own else None).strip("-–— ")
        for figure in own if name else ():
            is_share = bool(second) and figure.amount.unit == "%"
            value = Value.of("Share" if is_share else "", name, figure.amount, wedge.mark.box)
            panel.values.append(replace(value, own_scale=is_share))
        if name and not figures and not scene.raster:
            share = round(100 * _share(wedge, pie), 2)
            panel.values.append(Value("", name, share, wedge.mark.box, "%", own_scale=True))
    named = {value.name for value in panel.values}
    if len(named) < max(2, len(panel.values), 0.7 * len(pie)):
        return Panel("pie", box, no_data=why.NO_CATEGORIES if figures else why.NO_SCALE)
    whole = [
        [f.amount for f in each.values()] for each in (figures, second) if len(each) == len(pie)
    ]
    _check_the_whole(panel, whole, hole, scene)
    return panel


def _check_the_whole(
    panel: Panel, sets: list[list[Amount]], hole: list[Label], scene: Scene
) -> None:
    """Shares must make 100, and amounts the total in the hole, which is a value too."""
    text = joined(sorted(hole, key=lambda label: (round(label.y), label.x))) if hole else None
    number = max((t for t in hole if not scene.is_name(t)), key=lambda t: t.size, default=None)
    total = None
    if text and number and scene.amounts[number].unit != "%":
        before, _, after = text.text.partition(number.text)
        total, rest = with_unit(scene.amounts[number], after.strip())
        name = f"{before} {rest}".strip()
        name = name if "total" in name.lower() else f"Total {name}".strip()
        panel.values.append(
            replace(Value.of("", name, total, text.box), own_scale=bool(total.unit))
        )
        panel.used |= set(hole)
    for parts in sets:
        expected = Amount("100%", 100, 0) if parts[0].unit == "%" else total
        if expected and expected.scale != parts[0].scale and not parts[0].unit:
            expected = replace(expected, scale=1)
        actual = sum(part.full for part in parts)
        if (
            expected
            and not adds_up(parts, expected)
            and abs(actual - expected.full) < NEAR_THE_SUM * actual
        ):
            panel.doubt = f"Its slices add up to {actual:g}, and not to {expected.printed}."


def _led_rows(pie: list[Wedge], labels: list[Label], scene: Scene) -> list[Label]:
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
    is_level = abs(left.box.y1 - right.box.y1) < 0.3 * left.size and _off_rim(pie[0], left.box) > 0
    is_close = 0 < right.box.x0 - left.box.x1 < 0.8 * left.size
    return is_level and is_close and not scene.is_name(right) and not left.styled_like(right)


def _leader_end(pie: list[Wedge], label: Label, scene: Scene) -> Rect | None:
    ends = (Rect(x, y, x, y) for x, y in scene.led_to(label))
    return next((end for end in ends if _off_rim(pie[0], end) < 0.2 * pie[0].radius), None)


def _is_near(pie: list[Wedge], label: Label, scene: Scene) -> bool:
    is_in_reach = _off_rim(pie[0], label.box) < max(pie[0].radius, 4 * label.size)
    beside = (t for t in scene.labels if t is label or apart(t.box, label.box) < label.size)
    return is_in_reach or any(_leader_end(pie, text, scene) for text in (label, *beside))


def _name(label: Label | None, figure: Figure | None) -> str:
    if not figure or not figure.name:
        return label.text.rstrip(",:;") if label else ""
    if not label or label is figure.label:
        return figure.name
    return " ".join([label.text, figure.name][:: 1 if label.y < figure.label.y else -1])


def _share(wedge: Wedge, pie: list[Wedge]) -> float:
    """Gaps between slices take the same angle from each."""
    gap = (2 * math.pi - sum(other.sweep for other in pie)) / len(pie)
    return (wedge.sweep + gap) / (2 * math.pi)


def _off_rim(wedge: Wedge, box: Rect) -> float:
    return apart(Rect(*wedge.centre, *wedge.centre), box) - wedge.radius


def _as_figures(label: Label, pie: list[Wedge], scene: Scene) -> list[Figure]:
    place = _leader_end(pie, label, scene)
    if amount := scene.amounts.get(label):
        return [Figure(label, amount, "", place)]
    name, amounts = name_and_amounts(label.text, scene.decimal_mark)
    return [Figure(label, amount, name, place) for amount in amounts]


def _misplacement(wedge: Wedge, box: Rect) -> float:
    """Radians by which a box lies outside a slice, and a little for lying off its middle."""
    x, y = wedge.rim()
    nearest_x, nearest_y = min(max(x, box.x0), box.x1), min(max(y, box.y0), box.y1)
    corner = Rect(nearest_x, nearest_y, nearest_x, nearest_y)
    angle = wedge.angle_to(corner if _off_rim(wedge, box) > -1 else box)
    return max(angle - wedge.sweep / 2, 0.0) + 0.1 * angle


Offer = tuple[float, Wedge, Figure]  # with how badly the number is placed for the slice
MAX_MISPLACEMENT = 0.6  # radians


def _offers(
    pie: list[Wedge], stated: list[Figure], keyed: dict[Wedge, Label], scene: Scene
) -> list[Offer]:
    offers = [(_misplacement(w, f.box), w, f) for w in pie for f in stated]
    for wedge, name in keyed.items():
        first = name.parts[0]
        level = [t for t in scene.labels if name.box.y0 < t.y < name.box.y1 and t.x > first.x]
        after = takewhile(scene.amounts.__contains__, sorted(level, key=lambda label: label.x))
        under = [t for t in scene.amounts if continues(name, t) or continues(t, name, 0.3)][:1]
        for label in [name, *(list(after)[:2] or under)]:
            offers += [(0.4, wedge, figure) for figure in _as_figures(label, pie, scene)]
    return sorted((o for o in offers if o[0] < MAX_MISPLACEMENT), key=lambda offer: offer[0])


def _fitting(pie: list[Wedge], offers: list[Offer]) -> dict[Wedge, Figure]:
    """The most numbers that are in proportion to the slices that they stand by."""

    def fitting(total: float) -> dict[Wedge, Figure]:
        chosen: dict[Wedge, Figure] = {}
        for _, wedge, figure in offers:
            gap = abs(figure.amount.full / total - _share(wedge, pie))
            fits = gap < 0.012 + min(0.02, figure.amount.step / total / 2)
            if fits and wedge not in chosen and figure not in chosen.values():
                chosen[wedge] = figure
        return chosen

    totals = [f.amount.full / _share(w, pie) for _, w, f in offers[:24] if f.amount.full > 0]
    best = max(map(fitting, [100.0, *totals]), key=len)
    # The digits in "Scope 1" are part of a name unless nearly all such digits fit.
    enough = len(pie) if any(f.name and not f.amount.unit for f in best.values()) else 2
    return best if len(best) >= max(enough, 0.7 * len(pie)) else {}


def _drawn_by_eye(
    pie: list[Wedge], figures: list[Figure], offers: list[Offer]
) -> dict[Wedge, Figure]:
    """Slices that are a little off will do, if each has one share and the shares make a whole."""
    shares = [figure for figure in figures if figure.amount.unit == "%"]
    own = {w: [f for f in shares if w.angle_to(f.box) < w.sweep / 2] for w in pie}
    if not shares:  # they may stand in the legend
        own = {w: [f for _, to, f in offers if to is w and f.amount.unit == "%"] for w in pie}
    chosen = {wedge: found[0] for wedge, found in own.items() if len(found) == 1}
    values = [figure.amount.value for figure in chosen.values()]
    is_near = all(abs(f.amount.value - 100 * _share(w, pie)) < 5 for w, f in chosen.items())
    return chosen if len(chosen) == len(pie) and abs(sum(values) - 100) < 1.5 and is_near else {}


def _direct_names(
    pie: list[Wedge], figures: dict[Wedge, Figure], texts: list[Label], scene: Scene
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
            off_rim = max(_off_rim(wedge, place), 0) / wedge.radius
            if figure and figure.name and not (text.colour and text.styled_like(figure.label)):
                continue
            if figure and _set_together(figure.label, text):
                offers.append(
                    (apart(figure.label.box, text.box) / 100 + cost / 10 - 1, wedge, text)
                )
            elif cost < 0.45 and not (figure and figure.name):
                offers.append((cost + 0.3 * off_rim, wedge, text))
    names: dict[Wedge, Label] = {}
    for _, wedge, text in sorted(offers, key=lambda offer: offer[0]):
        if wedge not in names and text not in names.values():
            names[wedge] = text
    return names


def _set_together(number: Label, text: Label) -> bool:
    in_row = abs(number.y - text.y) < text.size / 2 and apart(number.box, text.box) < text.size
    return in_row or continues(number, text, 0.7) or continues(text, number, 0.7)


def _in_hole(pie: list[Wedge], text: Label, scene: Scene) -> bool:
    """Text in the middle of a pie with no hole belongs to a slice, and does not span the centre."""
    x, y = pie[0].centre
    is_central = text.box.x0 - text.size / 2 < x < text.box.x1 + text.size / 2
    return is_central and abs(text.y - y) < HOLE * pie[0].radius * (
        1 if _is_ring(pie, scene) else 0.3
    )


def _is_ring(pie: list[Wedge], scene: Scene) -> bool:
    centre, radius = pie[0].centre, pie[0].radius
    is_hollow = all(math.dist(node, centre) > radius / 4 for node in pie[0].mark.nodes)
    discs = (mark.box for mark in scene.marks if mark.is_round and mark.fill)
    is_covered = any(
        math.dist(d.centre, centre) < radius / 5 < d.width / 2 < 0.95 * radius for d in discs
    )
    return (is_hollow and not scene.raster) or is_covered
