"""Names by colour: swatches with text beside them, or text set in the colour of its series."""

from collections.abc import Iterable
from dataclasses import dataclass

from ingest.charts.labels import Label, blocks, continues, joined
from ingest.charts.marks import Colour, Mark, colour_gap, is_grey, is_white
from ingest.charts.scene import Scene, apart, runs
from store.geometry import Rect

SHADE = 0.12  # how far a traced colour may be from the true one


@dataclass(frozen=True, eq=False)
class Key:
    swatch: Mark
    name: Label

    @property
    def box(self) -> Rect:
        return Rect.around([self.swatch.box, self.name.box])

    @property
    def is_line(self) -> bool:
        return self.swatch.box.height < 0.3 * self.name.size


@dataclass
class Legend:
    keys: list[Key]
    slack: float  # how far apart two colours may be and still be one

    def key_for(self, mark: Mark, *, line: bool = False, near: Rect | None = None) -> Key | None:
        """The key in a mark's colour: of several legends, the nearest to its plot."""
        colour = mark.stroke if line and mark.stroke else mark.colour
        gaps = {key: colour_gap(_colour(key), colour) for key in self.keys}
        least = min(gaps.values(), default=1.0)
        keys = [key for key, gap in gaps.items() if gap < min(self.slack, least + 0.01)]
        keys = [key for key in keys if key.is_line == line] or keys
        if line and len({key.swatch.dashes for key in keys}) > 1:
            keys = [key for key in keys if key.swatch.dashes == mark.dashes]
        keys.sort(key=lambda key: apart(key.box, near or mark.box))
        # One legend that gives a colour two names tells them apart by hatching or by markers.
        rivals = [key for key in keys if key.name.text != keys[0].name.text]
        if any(_same_legend(keys[0], rival) for rival in rivals):
            return None
        return keys[0] if keys else None

    def fellows(self, keys: Iterable[Key | None]) -> list[Key]:
        """These keys, and the others in their legends."""
        found = {key for key in keys if key}
        return [key for key in self.keys if any(_same_legend(key, one) for one in found)]

    def labels(self, keys: Iterable[Key | None]) -> set[Label]:
        return {line for key in self.fellows(keys) for line in key.name.parts}


def find_legend(scene: Scene) -> Legend:
    em = scene.em
    small = [
        mark
        for mark in scene.marks
        if mark.box.height < 2.2 * em and 0.25 * em < mark.box.width < 4.5 * em
        if (mark.fill and mark.box.height > 0.2 * em)
        or mark.box.width > (0.4 if mark.weight > 0.8 else 0.9) * em
        if not is_white(mark.colour)
    ]
    names = [t for t in scene.labels if not t.angle and _may_name(scene, t)]
    keys = [Key(swatch, name) for name in names if (swatch := _swatch(name, small, scene))]
    keys = [key for key in keys if _is_key(key, keys, scene)]
    keys = [key for key in keys if not _is_icon(key, keys, scene)]
    keys += _keys_on_the_right(names, [m for m in small if all(m is not k.swatch for k in keys)])
    rest = [label for label in names if all(label is not key.name for key in keys)]
    keys = [Key(key.swatch, _whole_name(key, rest)) for key in keys]
    return Legend(keys, SHADE if scene.raster else 0.05)


def outside_legend(figure: Scene, around: Scene) -> Rect | None:
    """Where a legend lies that layout left out: its colours are used in this figure alone."""
    keys = find_legend(around).keys
    inside = {m.colour for m in around.marks if figure.box.holds_centre_of(m.box)}
    swatches = [key.swatch.box.padded(1) for key in keys]
    elsewhere = {
        mark.colour
        for mark in around.marks
        if not any(box.holds_centre_of(mark.box) for box in [figure.box, *swatches])
    }
    own = [key for key in keys if key.swatch.colour in inside - elsewhere]
    if len({key.swatch.colour for key in own}) < 2:
        return None
    return Rect.around(key.box for key in own)


def text_in_colour(colour: Colour, others: list[Colour], labels: Iterable[Label]) -> list[Label]:
    """Blocks of text set in a series' colour, or in a shade nearer to it than to the others."""
    found = []
    for label in labels:
        if label.colour is None or max(label.colour) < 0.2 or label.angle:
            continue
        gap = colour_gap(label.colour, colour)
        limit = 0.03 if is_grey(colour) or is_grey(label.colour) else 0.2
        if gap < limit and all(colour_gap(label.colour, other) > 2 * gap for other in others):
            found.append(label)
    return blocks(found, any_style=True)


def _colour(key: Key) -> Colour:
    return key.swatch.stroke if key.is_line and key.swatch.stroke else key.swatch.colour


def _may_name(scene: Scene, label: Label) -> bool:
    return scene.is_name(label) and label.text.lower() not in ("n/a", "na", "n.a.")


def _swatch(name: Label, small: list[Mark], scene: Scene) -> Mark | None:
    beside = [
        mark
        for mark in small
        if -0.15 * name.size
        < name.box.x0 - mark.box.x1
        < (3.2 if scene.raster else 2.2) * name.size
        and -0.85 * name.size < name.y - mark.box.centre[1] < 0.5 * name.size
    ]
    # An outline or a marker may be drawn over the swatch proper.
    swatch = max(reversed(beside), key=lambda m: (round(m.box.width), bool(m.fill)), default=None)
    if not swatch:
        return None
    between = Rect(swatch.box.x0, name.box.y0, name.box.x0, name.box.y1)
    blocked = any(between.holds_centre_of(label.box) for label in scene.labels)
    return None if blocked else swatch


def _keys_on_the_right(names: list[Label], marks: list[Mark]) -> list[Key]:
    """A column of equal squares in different colours, each after its name."""
    squares = [m for m in marks if m.is_block and abs(m.box.width - m.box.height) < 0.5]
    keys = []
    for column in runs(squares, lambda mark: mark.box.x0 + 10 * mark.box.width, 0.3):
        if 1 < len({mark.colour for mark in column}) == len(column):
            for mark in column:
                row = [t for t in names if abs(t.y - mark.box.centre[1]) < 0.75 * t.size]
                before = [t for t in row if 0 < mark.box.x0 - t.box.x1 < 9 * t.size]
                if before:
                    keys.append(Key(mark, max(before, key=lambda t: (round(t.box.x0), -t.y))))
    return keys


def _is_key(key: Key, keys: list[Key], scene: Scene) -> bool:
    """A swatch heads one name, and is neither the end of a stack nor one of a row of bullets."""
    box = key.swatch.box
    fellows = [other for other in keys if other is not key and _same_legend(key, other)]
    if any(other.swatch is key.swatch and other.name.y < key.name.y for other in keys):
        return False
    if fellows and all(o.swatch.colour == key.swatch.colour for o in fellows) and not key.is_line:
        return all(other.swatch is key.swatch for other in fellows)
    return key.is_line or not any(
        mark.is_block
        and abs(mark.box.x1 - box.x0) < 0.5 < mark.box.width
        and abs(mark.box.y0 - box.y0) + abs(mark.box.y1 - box.y1) < 0.5
        for mark in scene.marks
    )


def _is_icon(key: Key, keys: list[Key], scene: Scene) -> bool:
    """A lone sign in a colour that nothing else has, such as an auditor's tick by a year."""
    if any(other is not key and _same_legend(key, other) for other in keys):
        return False
    others = (m for m in scene.marks if not key.swatch.box.padded(1).holds_centre_of(m.box))
    return not any(colour_gap(mark.colour, key.swatch.colour) < SHADE for mark in others)


def _same_legend(one: Key, other: Key) -> bool:
    a, b = one.box, other.box
    em = one.name.size
    in_column = abs(a.x0 - b.x0) < 0.5 * em and apart(a, b) < 6 * em
    return in_column or (abs(a.y0 - b.y0) < 0.6 * em and apart(a, b) < 12 * em)


def _whole_name(key: Key, rest: list[Label]) -> Label:
    """A name with the lines that it wraps onto, which start where it starts."""
    lines = [key.name]
    column = [label for label in rest if abs(label.box.x0 - key.name.box.x0) < 0.3 * label.size]
    column = [label for label in column if label.styled_like(key.name)]
    for label in sorted(column, key=lambda label: label.y):
        if continues(lines[-1], label, 0.6):
            lines.append(label)
    # A swatch centred on three lines stands beside the second.
    if len(lines) > 1 and abs(key.name.y - key.swatch.box.centre[1]) < 0.3 * key.name.size:
        lines[:0] = [label for label in column if continues(label, key.name, 0.4)][:1]
    return joined(lines)
