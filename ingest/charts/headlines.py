"""Infographics: each headline number in a tile or call-out, paired with its label."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from ingest.charts.callouts import (
    Callout,
    find_callouts,
    is_comparison,
    prominence,
    with_unit,
    without_comparisons,
)
from ingest.charts.labels import Label, blocks, continues, is_note, joined
from ingest.charts.panels import Value
from ingest.charts.scene import Scene, apart, runs
from ingest.charts.units import is_unit
from language.periods import YEAR, find_periods
from store.geometry import Rect

MAX_HEADING_WORDS = 16
MAX_LABEL_WORDS = 30
MAX_CALLOUTS = 60  # more are the cells of a table


@dataclass(frozen=True)
class Headline:
    number: Label
    values: tuple[Value, ...]  # its own, and any that it gives for earlier years
    texts: tuple[Label, ...]


@dataclass(frozen=True)
class _Claim:
    """A text that stands where a number's label might."""

    callout: Callout
    text: Label
    side: str

    @property
    def gap(self) -> float:
        gap = apart(self.callout.label.box, self.text.box) + 0.3 * self.text.size
        return (
            gap / 2 if self.side in ("left", "right") else gap
        )  # a line is read on before it is left


def read_headlines(scene: Scene) -> list[Headline]:
    level = [label for label in scene.labels if not label.angle]
    callouts = find_callouts(level)
    if not callouts or len(callouts) > MAX_CALLOUTS:
        return []
    taken = {part for callout in callouts for part in callout.label.parts}
    texts = _texts([label for label in level if label not in taken])
    tiles = tiles_of(scene)
    claims = [
        _Claim(callout, text, side)
        for callout in callouts
        for text in texts
        if (side := _side(callout.label, text)) and not _parted(callout.label, text, tiles)
        if side != "right" or not _ruled_off(callout.label, text, scene)
    ]
    bands = {callout: _band(callout.label, texts, tiles) for callout in callouts}
    shared = {band for band, count in Counter(bands.values()).items() if count > 1}
    claims = [claim for claim in claims if claim.text not in bands.values()]
    owned = {callout: _uncontested(callout, claims) for callout in callouts}
    spoken_for = {text for own in owned.values() for text in own.values()}
    free = [text for text in texts if text not in spoken_for]
    headings = _column_headings(callouts, free, scene.rules)
    headlines = []
    for callout, band in bands.items():
        own = owned[callout]
        if band and band not in shared:
            own["heading"] = band
        elif callout in headings and all(
            _says_little(own[side]) for side in own.keys() - {"above"}
        ):
            own["heading"] = headings[callout]
        if headline := _headline(callout, own, band if band in shared else None):
            headlines.append(headline)
    return in_reading_order(headlines)


def _says_little(text: Label) -> bool:
    """One small word by a number is more often its unit than its name."""
    is_word = len(text.text.split()) == 1 and not text.text.istitle()
    return is_word or is_unit(text.text) or is_comparison(text.text)


def _texts(lines: list[Label]) -> list[Label]:
    """Blocks of text. A bold line and the plain ones tight under it are one."""
    found: list[Label] = []
    for block in blocks(lines, gap=0.75):
        for at, upper in enumerate(found):
            if (
                0.9 < upper.size / block.size < 1.15
                and continues(upper, block, 0.4)
                and _is_name(block)
            ):
                found[at] = replace(joined([upper, block]), parts=upper.parts + block.parts)
                break
        else:
            found.append(block)
    return list(filter(_is_name, found))


def _is_name(text: Label) -> bool:
    is_worded = re.search(r"[^\W\d_]{2}", text.text) and not is_note(text)
    return bool(is_worded or re.fullmatch(YEAR, text.text) or is_comparison(text.text))


def tiles_of(scene: Scene) -> list[Rect]:
    boxes = (mark.box for mark in scene.marks if mark.is_block or mark.box.height > 20)
    return [box for box in boxes if box.width > 20 and box.height > 8]


def _side(number: Label, text: Label) -> str:
    """Where a text lies if it could be the number's label; else empty."""
    n, t = number.box, text.box
    if number.size < prominence(number) * text.size:
        return ""
    if t.x0 > n.x1 - 2 and t.y0 < n.y1 and t.y1 > n.y0:
        return "right" if t.x0 - n.x1 < number.size else ""
    if t.x1 < n.x0 + 2 and n.y0 < text.y < n.y1 and len(text.parts) == 1:
        return "left" if n.x0 - t.x1 < text.size else ""
    aligned = min(abs(n.x0 - t.x0), abs(number.x - text.x), abs(n.x1 - t.x1)) < text.size
    if not aligned or apart(n, t) > min(max(0.9 * number.size, 1.8 * text.size), 2.8 * text.size):
        return ""
    return "below" if t.y0 > number.y else "above" if t.y1 < number.y else ""


def _parted(number: Label, text: Label, tiles: list[Rect]) -> bool:
    """Whether each lies in a tile that the other is outside."""
    holders = [(tile.holds_centre_of(number.box), tile.holds_centre_of(text.box)) for tile in tiles]
    return (True, False) in holders and (False, True) in holders


def _ruled_off(number: Label, text: Label, scene: Scene) -> bool:
    """Whether an upright rule, much taller than the number, runs between it and the text."""
    return any(
        number.box.x1 < mark.box.x0 <= mark.box.x1 < text.box.x0
        and mark.box.y0 < number.y < mark.box.y1
        and mark.box.height > 2 * number.size
        for mark in scene.marks
    )


def _column_headings(
    callouts: list[Callout], texts: list[Label], rules: list[Rect]
) -> dict[Callout, Label]:
    """For a row of like numbers, the row of distinct headings over it, past any icons."""
    found: dict[Callout, Label] = {}
    levels = runs(callouts, lambda callout: callout.label.y, 3)
    for row in (row for level in levels for row in runs(level, lambda c: c.label.size, 2)):
        xs = sorted(callout.label.x for callout in row)
        pitch = min((b - a for a, b in pairwise(xs)), default=0.0)
        size, top = row[0].label.size, row[0].label.box.y0
        ceiling = max(
            (
                c.label.y
                for c in callouts
                if c.label.y < top and xs[0] - pitch / 2 < c.label.x < xs[-1] + pitch / 2
            ),
            default=0.0,
        )
        # A heading is not found across a paragraph, or a rule that spans the row.
        walls = [t.box for t in texts if len(t.text.split()) > MAX_HEADING_WORDS]
        walls = [box for box in walls if box.x0 < xs[-1] and xs[0] < box.x1]
        walls += [rule for rule in rules if rule.x0 < xs[0] - pitch and xs[-1] < rule.x1]
        ceiling = max([ceiling, *(wall.y1 for wall in walls if wall.y1 < top)])
        over = [
            t
            for t in texts
            if max(top - 5 * size, ceiling) < t.box.y1 < top and t.box.width < 1.2 * pitch
        ]
        for tier in reversed(runs(over, lambda text: text.box.y0, size / 6)):
            own = [[t for t in tier if abs(t.x - c.label.x) < 0.3 * pitch] for c in row]
            if all(len(one) == 1 for one in own) and len({one[0].text for one in own}) == len(row):
                found |= {callout: one[0] for callout, one in zip(row, own, strict=True)}
                break
    return found


def _band(number: Label, texts: list[Label], tiles: list[Rect]) -> Label | None:
    """The text in a strip along the top of the number's tile."""
    homes = [tile for tile in tiles if tile.holds_centre_of(number.box)]
    home = min(homes, key=lambda tile: tile.area, default=None)
    strips = [
        strip
        for strip in tiles
        if home
        and strip.x0 < number.x < strip.x1
        and home.y0 - 3 < strip.y1 < number.y
        and strip.width < 1.1 * home.width
    ]
    for strip in sorted(strips, key=lambda strip: -strip.y1)[:1]:
        inside = [text for text in texts if strip.holds_centre_of(text.box)]
        if len(inside) == 1 and strip.height < inside[0].box.height + 2.5 * inside[0].size:
            return inside[0]
    return None


def _uncontested(callout: Callout, claims: list[_Claim]) -> dict[str, Label]:
    """By side, the texts that are clearly nearer to this number than to any other."""
    own = [
        claim
        for claim in sorted(claims, key=lambda claim: claim.gap)
        if claim.callout is callout
        and not any(
            rival.text is claim.text and rival is not claim and rival.gap < 1.4 * claim.gap
            for rival in claims
        )
    ]
    found: dict[str, Label] = {}
    for claim in own:
        says_no_name = _says_little(own[0].text)
        if says_no_name or claim.gap < max(2 * own[0].gap, 1.1 * claim.text.size):
            found.setdefault(claim.side, claim.text)
    return found


def _headline(callout: Callout, own: dict[str, Label], group: Label | None) -> Headline | None:
    """A heading over the number and the words after it make one name."""
    amount = callout.amount
    texts, earlier = {}, []
    for side, text in own.items():
        lines = [without_comparisons(line.text) for line in text.parts]
        kept = [replace(text, text=words) for words, _ in lines if words]
        texts[side], stated = without_comparisons(joined(kept).text) if kept else ("", [])
        earlier += [each for _, found in lines for each in found] + stated
    after = [callout.slogan] * bool(callout.slogan)
    after += [texts[side] for side in ("right", "below") if texts.get(side)]
    if (
        own.keys() >= {"right", "below"}
        and after[1:]
        and after[1][0].islower()
        and own["right"].styled_like(own["below"])
    ):
        after = [" ".join(after)]  # one phrase, which wraps under the number
    if after:
        amount, rest = with_unit(amount, after[0])
        after[0] = after[0] if rest[:1].islower() else rest  # "hours of work" keeps its unit
    parts = [texts.get(side, "") for side in ("heading", "above", "left")] + after
    name = " – ".join(part.rstrip(",:;") for part in parts if part)
    if not re.sub(r"\(.*\)", "", name) or len(name.split()) > MAX_LABEL_WORDS:
        return None
    box = Rect.around(label.box for label in (callout.label, *own.values()))
    value = Value.of(group.text if group else "", name, amount, box)
    values = [value]
    for period, then in earlier:
        dated = Value.of(
            value.series,
            f"{_undated(name.partition(' – ')[0] if 'above' in own else name)} – {period}",
            then,
            box,
        )
        if then.unit or amount.scale == 1:
            values.append(replace(dated, unit=then.unit or value.unit))
    return Headline(callout.label, tuple(values), (*own.values(), *filter(None, [group])))


def _undated(name: str) -> str:
    for mention in reversed(find_periods(name)):
        start, end = mention.span
        name = re.sub(r" (?:in|for|of) $", " ", name[:start]) + name[end:]
    return " ".join(name.split())


def in_reading_order(headlines: list[Headline]) -> list[Headline]:
    """Less those that share a name. A lone digit or two is a page or a rank."""
    names = Counter(each.values[0].name for each in headlines)
    endings = {each.values[0].category.partition(" – ")[2] for each in headlines}
    found = [each for each in headlines if names[each.values[0].name] == 1]
    found = [each for each in found if each.values[0].category not in endings]  # lacks its heading
    if len(found) == 1 and re.fullmatch(r"\d\d?", found[0].number.text):
        return found if found[0].values[0].category[0].islower() else []
    return sorted(found, key=lambda each: (round(each.number.y / 20), each.number.x))
