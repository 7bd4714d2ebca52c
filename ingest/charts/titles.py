"""What a chart is of, and in what unit: its title, its panels' titles and its axis title."""

import re

from ingest.charts.axes import Axis
from ingest.charts.labels import Label, blocks, is_note, joined
from ingest.charts.scene import Scene, along, apart
from language.units import SCALE_WORDS, UNIT
from store.geometry import Box

MAX_TITLE_WORDS = 40
_SCALE = rf"(?i:{'|'.join(SCALE_WORDS)})s?"
_MONEY = r"[$€£¥₩₹]|USD|EUR|GBP|KRW|JPY|INR|CHF|CNY"
_UNIT_WORD = re.compile(
    rf"%|{_MONEY}|(?<![\w'’])(?:{_SCALE}|{UNIT}|\w*(?:lit(?:re|er)|tonne|joule|watt)s?)(?![\w'’])"
)
_ASIDE = re.compile(
    r"[(\[](?:[Uu]nits? ?: ?|in )?([^()\[\]]{1,30})[)\]]|[Uu]nits? ?: ?((?:[^,;()]|,(?=\d))+)"
)
_PERCENT = re.compile(r"(?<![\d.] )(?<!\d)%|^(?:percent(?:age)?|per cent)\b", re.IGNORECASE)
_IN_SCALE = re.compile(rf"\b[Ii]n ((?:(?:{_MONEY}) ?)?{_SCALE}(?: of \w+)?)")


def unit_in(text: str) -> str:
    """The unit that a title states: "Water (megalitres)", "% who agree", "Sales, in millions"."""
    for found in reversed(list(_ASIDE.finditer(text))):
        aside = (found[1] or found[2]).strip()
        is_labelled = found[0].lower().lstrip("([").startswith("unit")
        if is_labelled or (len(aside) > 1 and _UNIT_WORD.search(aside)) or aside in "%$€£t":
            return "%" if _PERCENT.search(aside) else aside
    if _PERCENT.search(text):
        return "%"
    if scale := _IN_SCALE.search(text):
        return scale[1]
    return text if _UNIT_WORD.search(text) and not _UNIT_WORD.sub("", text).strip(" /") else ""


def figure_title(scene: Scene, plots: Box, top: float, free: list[Label]) -> list[Label]:
    """The title and subtitle over the plots, from the top down. `top` is where they begin."""
    lines = _whole_lines([label for label in free if label.y < top] + scene.above)
    texts = [t for t in blocks(lines) if not t.angle and _has_words(t) and not is_note(t)]
    texts = [t for t in texts if t.box.x1 > scene.box.x0 and t.box.x0 < plots.x1 + 4 * t.size]
    texts = [t for t in texts if t.box.x1 > plots.x0 or t.box.x0 > scene.box.x0 - 2 * t.size]
    found: list[Label] = []
    for text in sorted(texts, key=lambda text: (-round(text.box.y1 / 4), -text.x)):
        outside = text.y < scene.box.y0
        if text.box.x0 > plots.x0 + 0.8 * plots.width and not unit_in(text.text):
            continue  # it heads a column of extra figures
        edge = top if found else scene.box.y0
        is_prose = len(text.text.split()) > MAX_TITLE_WORDS or (outside and text.text[-1] == ".")
        # OCR does not tell which text is bold, so only the gap says where a title ends.
        is_unbounded = outside or (bool(found) and text.colour is None)
        if is_prose or (is_unbounded and edge - text.box.y1 > 2.5 * text.size) or found[3:]:
            break
        if found and _is_heading(found[0], scene) and (outside or not _outranks(text, found[0])):
            break
        found.insert(0, text)
        top = text.box.y0
    first = min((t for t in texts if t.y > scene.box.y0), key=lambda text: text.y, default=None)
    if first and found[2:] and all(first.size > text.size for text in found):
        return [first]  # what lies between belongs to another part of the figure
    return found


def _whole_lines(labels: list[Label]) -> list[Label]:
    """A title may change size in mid-line."""
    lines: list[Label] = []
    for label in sorted(set(labels), key=lambda label: label.box.x0):
        for at, line in enumerate(lines):
            em = min(line.size, label.size)
            if abs(line.box.y1 - label.box.y1) < 0.3 * em and apart(line.box, label.box) < 0.6 * em:
                lines[at] = joined([line, label])
                break
        else:
            lines.append(label)
    return lines


def title_below(plots: Box, used: set[Label], free: list[Label]) -> list[Label]:
    """Slides often centre a chart's title under it."""
    floor = max([plots.y1, *(label.box.y1 for label in used)])
    return [
        text
        for text in blocks(free)
        if 0 < text.box.y0 - floor < 2 * text.size
        and abs(text.x - plots.centre[0]) < 0.2 * plots.width
        and 2 < len(text.text.split()) < MAX_TITLE_WORDS / 2
        and not is_note(text)
    ][:1]


def _is_heading(text: Label, scene: Scene) -> bool:
    stands_out = text.bold or text.size > 1.12 * scene.em
    return stands_out and not text.italic and unit_in(text.text) != text.text


def _outranks(text: Label, other: Label) -> bool:
    return text.size > 1.1 * other.size or (text.italic and other.bold and not other.italic)


def panel_title(plot: Box, others: list[Box], free: list[Label]) -> Label | None:
    """The text that stands over one of several plots, and over no other."""
    level = [other for other in others if other.y0 < plot.y1 and plot.y0 < other.y1]
    over = [o.y1 for o in others if o.y1 <= plot.y0 and o.x0 < plot.x1 and plot.x0 < o.x1]
    texts = [
        text
        for text in blocks(free, gap=0.5)
        if not text.angle
        and text.text[0] not in "+−"  # a change or a difference, printed over the plot
        and max(over, default=-1e9) < text.y < plot.y0 + 0.2 * text.size
        and min(box.y0 for box in [plot, *level]) - text.box.y1 < 6 * text.size
        and text.box.x0 < plot.x1
        and plot.x0 < text.box.x1
        and not any(
            text.box.x0 < o.x1 - text.size and o.x0 + text.size < text.box.x1 for o in level
        )
    ]
    return max(texts, key=lambda text: text.box.y1, default=None)


def axis_title(axis: Axis, free: list[Label]) -> Label | None:
    """The text that runs along a value axis, on the side away from the plot."""
    span = along(axis.box, axis.flat)
    texts = [
        text
        for text in (blocks(free) if axis.flat else free)
        if bool(text.angle) != axis.flat
        and _has_words(text)
        and apart(text.box, axis.box) < 2.2 * text.size
        and span.x0 < along(text.box, axis.flat).centre[0] < span.x1
        and (text.y > axis.box.y1 or not axis.flat)
    ]
    return min(texts, key=lambda text: apart(text.box, axis.box), default=None)


def _has_words(text: Label) -> bool:
    return bool(re.search(r"[^\W\d_]{2}|^\(?[%$€£]\)?$", text.text))
