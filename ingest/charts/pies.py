"""Pies and rings: each slice with its name, and the number that agrees with its angle."""

import math
from dataclasses import replace

from ingest.charts import panels as why
from ingest.charts import slice_labels
from ingest.charts.amounts import Amount, adds_up
from ingest.charts.callouts import with_unit
from ingest.charts.categories import lines_of
from ingest.charts.labels import Label, joined
from ingest.charts.legends import Legend
from ingest.charts.panels import Panel, Value
from ingest.charts.scene import Scene
from ingest.charts.slice_labels import SliceNumber, off_rim, share_of
from ingest.charts.wedges import Wedge
from store.geometry import Rect

HOLE = 0.5  # of the radius
NEAR_THE_SUM = 0.1  # a number in the hole that is further off is not meant as the total


Numbers = dict[Wedge, SliceNumber]


def read_pies(scene: Scene, pies: list[list[Wedge]], legend: Legend) -> list[Panel]:
    panels = []
    for pie in pies:
        own = [t for t in scene.labels if min(pies, key=lambda p: off_rim(p[0], t.box)) is pie]
        panels.append(_panel(pie, scene, own, legend))
    return panels


def _panel(pie: list[Wedge], scene: Scene, labels: list[Label], legend: Legend) -> Panel:
    box = Rect.around(wedge.mark.box for wedge in pie)
    keys = {wedge: legend.key_for(wedge.mark, near=box) for wedge in pie}
    keyed = {wedge: key.name for wedge, key in keys.items() if key}
    if len({name.text for name in keyed.values()}) < max(len(keyed), 0.6 * len(pie)):
        keyed = {}
    in_legend = legend.labels(keys.values()) if keyed else set()
    hole = [label for label in labels if _in_hole(pie, label, scene)]
    others = [label for label in labels if label not in in_legend and label not in hole]
    rows = slice_labels.whole_rows(pie, others, scene)
    near = [row for row in rows if slice_labels.is_near(pie, row, scene)]
    sets = _numbers(pie, near, keyed, scene)
    if sets is None or (not sets and any("%" in label.text for label in hole)):
        return Panel("pie", box, no_data=why.CONTRADICTED)
    if scene.raster and not sets:  # OCR may have missed its numbers, or a part of a name
        return Panel("pie", box, no_data=why.NO_SCALE)
    taken = {number.label for numbers in sets for number in numbers.values()}
    texts = [label for label in near if label not in taken and scene.is_name(label)]
    names = keyed or slice_labels.direct_names(pie, sets[0] if sets else {}, texts, scene)
    values = [value for wedge in pie for value in _values(wedge, pie, names.get(wedge), sets)]
    if len({value.name for value in values}) < max(2, len(values), 0.7 * len(pie)):
        return Panel("pie", box, no_data=why.NO_CATEGORIES if sets else why.NO_SCALE)
    panel = Panel(
        "pie", box, values, taken | lines_of(taken) | in_legend | lines_of(names.values())
    )
    wholes = [[n.amount for n in numbers.values()] for numbers in sets if len(numbers) == len(pie)]
    _check_the_whole(panel, wholes, hole, scene)
    return panel


def _numbers(
    pie: list[Wedge], near: list[Label], keyed: dict[Wedge, Label], scene: Scene
) -> list[Numbers] | None:
    """The slices' amounts, their shares, or both. None if the numbers do not fit the slices."""
    stated = [number for label in near for number in slice_labels.numbers_in(label, pie, scene)]
    offers = slice_labels.offers_for(pie, stated, keyed, scene)
    first = slice_labels.in_proportion(pie, offers)
    if len(first) < len(pie):
        first = slice_labels.drawn_by_eye(pie, stated, offers) or first
    if not first:
        is_labelled = any(n.amount.unit or not (n.name or n.amount.is_year) for n in stated)
        return None if is_labelled else []
    are_shares = {number.amount.unit == "%" for number in first.values()}
    rest = [offer for offer in offers if (offer[2].amount.unit == "%") not in are_shares]
    return list(filter(None, [first, slice_labels.in_proportion(pie, rest)]))


def _values(
    wedge: Wedge, pie: list[Wedge], label: Label | None, sets: list[Numbers]
) -> list[Value]:
    own = [numbers[wedge] for numbers in sets if wedge in numbers]
    name = _name(label, own[0] if own else None).strip("-–—. ")  # OCR reads leaders as dashes
    if name and not sets:
        share = round(100 * share_of(wedge, pie), 2)
        return [Value("", name, share, wedge.mark.box, "%", own_scale=True)]
    values = []
    for number in own if name else ():
        is_share = len(sets) > 1 and number.amount.unit == "%"
        value = Value.of("Share" if is_share else "", name, number.amount, wedge.mark.box)
        values.append(replace(value, own_scale=is_share))
    return values


def _check_the_whole(
    panel: Panel, wholes: list[list[Amount]], hole: list[Label], scene: Scene
) -> None:
    """Shares must make 100, and amounts the number in the hole, which is then a value too."""
    name, total = _in_the_hole(hole, scene)
    for parts in wholes:
        expected = Amount("100%", 100, 0) if parts[0].unit == "%" else total
        if expected and not parts[0].unit:
            expected = replace(expected, scale=1)
        if expected and not adds_up(parts, expected):
            actual = sum(part.full for part in parts)
            if abs(actual - expected.full) < NEAR_THE_SUM * actual:
                panel.doubt = f"Its slices add up to {actual:g}, and not to {expected.printed}."
            elif parts[0].unit != "%":
                total = None
    if total:
        value = Value.of("", name, total, Rect.around(label.box for label in hole))
        panel.values.append(replace(value, own_scale=bool(total.unit)))
        panel.used |= set(hole)


def _in_the_hole(hole: list[Label], scene: Scene) -> tuple[str, Amount | None]:
    number = max((t for t in hole if not scene.is_name(t)), key=lambda t: t.size, default=None)
    if not number or scene.amounts[number].unit == "%":
        return "", None
    text = joined(sorted(hole, key=lambda label: (round(label.y), label.x))).text
    before, _, after = text.partition(number.text)
    total, rest = with_unit(scene.amounts[number], after.strip())
    name = f"{before} {rest}".strip()
    return name if "total" in name.lower() else f"Total {name}".strip(), total


def _name(label: Label | None, figure: SliceNumber | None) -> str:
    if not figure or not figure.name:
        return label.text.rstrip(",:;") if label else ""
    if not label or label is figure.label:
        return figure.name
    return " ".join([label.text, figure.name][:: 1 if label.y < figure.label.y else -1])


def _in_hole(pie: list[Wedge], text: Label, scene: Scene) -> bool:
    """Text in the middle of a pie with no hole belongs to a slice, and does not span the centre."""
    x, y = pie[0].centre
    is_central = text.box.x0 - text.size / 2 < x < text.box.x1 + text.size / 2
    reach = HOLE if _is_ring(pie, scene) else HOLE / 3
    return is_central and abs(text.y - y) < reach * pie[0].radius


def _is_ring(pie: list[Wedge], scene: Scene) -> bool:
    centre, radius = pie[0].centre, pie[0].radius
    is_hollow = all(math.dist(node, centre) > radius / 4 for node in pie[0].mark.nodes)
    discs = (mark.box for mark in scene.marks if mark.is_round and mark.fill)
    is_covered = any(
        math.dist(d.centre, centre) < radius / 5 < d.width / 2 < 0.95 * radius for d in discs
    )
    return (is_hollow and not scene.raster) or is_covered
