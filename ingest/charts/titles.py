"""What a chart is of: its title, and the titles of its panels."""

from ingest.charts.amounts import read_amount
from ingest.charts.callouts import is_comparison
from ingest.charts.labels import Label, blocks, continues, has_words, is_note, joined
from ingest.charts.scene import Scene, apart
from ingest.charts.units import is_unit, unit_in
from language.quantities import find_numbers
from store.geometry import Rect

MAX_TITLE_WORDS = 40
SHORT_TITLE_WORDS = 12


def figure_title(scene: Scene, plots: Rect, top: float, free: list[Label]) -> list[Label]:
    """The title and subtitle over the plots, from the top down. `top` is where they begin."""
    lines = _whole_lines([label for label in free if label.y < top] + scene.above)
    texts = [text for text in blocks(lines) if _may_head(text)]
    asides = [line for line in lines if read_amount(line.text) or is_comparison(line.text)]
    heads = [t for t in texts if t.box.x1 > scene.box.x0 and t.box.x0 < plots.x1 + 4 * t.size]
    heads = [t for t in heads if t.box.x1 > plots.x0 or t.box.x0 > scene.box.x0 - 2 * t.size]
    # A short unit line under a title may end before the plot begins.
    left = [text for text in texts if text.x < plots.x0 and text not in heads]
    texts = heads + [text for text in left if any(continues(head, text, 1) for head in heads)]
    found: list[Label] = []
    for text in sorted(texts, key=lambda text: (-round(text.box.y1 / 4), -text.x)):
        outside = text.y < scene.box.y0
        if text.box.x0 > plots.x0 + 0.8 * plots.width and not unit_in(text.text):
            continue  # it heads a column of extra figures
        edge = min(top if found else scene.box.y0, top)
        edge = min(
            [edge, *(t.box.y0 for t in asides if t.y > text.y and apart(t.box, text.box) < t.size)]
        )
        is_prose = len(text.text.split()) > MAX_TITLE_WORDS or (outside and text.text[-1] == ".")
        # OCR does not tell which text is bold, so only the gap says where a title ends.
        is_unbounded = outside or (bool(found) and text.colour is None)
        if not found and scene.above and _heads_from_afar(text, scene.box, plots):
            is_unbounded = False
        if is_prose or (is_unbounded and edge - text.box.y1 > 2.5 * text.size) or found[3:]:
            break
        is_astray = (
            text.y > scene.box.y0 + scene.box.height / 3 and top - text.box.y1 > 5 * text.size
        )
        if is_astray:  # far from the plot, and not at the head of the figure
            break
        if found and any(_rules_off(rule, text, found[0]) for rule in scene.rules):
            break
        if found and _is_heading(found[0], scene) and (outside or not _outranks(text, found[0])):
            break
        found.insert(0, text)
        top = text.box.y0
    first = min((t for t in texts if t.y > scene.box.y0), key=lambda text: text.y, default=None)
    if first and found[2:] and all(first.size > text.size for text in found):
        return [first]  # what lies between belongs to another part of the figure
    return found


def _rules_off(rule: Rect, upper: Label, lower: Label) -> bool:
    """A rule that sits on a title parts it from what is above. One under a title underlines it."""
    is_between = upper.box.y1 < rule.y0 < lower.box.y0 and rule.x0 <= lower.x <= rule.x1
    return is_between and lower.box.y0 - rule.y1 < rule.y0 - upper.box.y1


def is_sentence(text: Label) -> bool:
    return text.text.endswith(".") or len(text.text.split()) > MAX_TITLE_WORDS / 2


def _may_head(text: Label) -> bool:
    is_value = len(text.text.split()) < 5 and any(
        n.unit and n.span[0] < 2 for n in find_numbers(text.text)
    )
    is_aside = is_note(text) or is_value or read_amount(text.text) or is_comparison(text.text)
    return not text.angle and has_words(text) and not is_aside


def _heads_from_afar(text: Label, figure: Rect, plots: Rect) -> bool:
    """Short bars leave a wide space under their title, which is still set in line with them."""
    offset = min(abs(text.box.x0 - figure.x0), abs(text.x - plots.centre[0]))
    is_short = len(text.text.split()) <= SHORT_TITLE_WORDS and text.box.width < 1.2 * figure.width
    is_title = text.text[0].isupper() and (text.bold or offset < 1.5 * text.size)
    return is_short and (is_title or bool(unit_in(text.text)))


def title_aside(scene: Scene, plot: Rect, free: list[Label]) -> list[Label]:
    """A ring leaves room at its left for its title, and for the line under that."""
    texts = [text for text in blocks(_whole_lines(free)) if _may_head(text)]
    left = [text for text in texts if text.box.x1 < plot.x0 and text.y < plot.y1]
    if not left or any(text.y < plot.y0 and text not in left for text in texts):
        return []
    title = max(left, key=lambda text: (round(text.size), -text.y))
    if not (_is_heading(title, scene) or title.text.isupper()) or title.y < plot.y0 - title.size:
        return []
    under = [t for t in left if t.box.y0 - title.y > 0 and apart(t.box, title.box) < t.size]
    return [title, *under[:1]]


def _whole_lines(labels: list[Label]) -> list[Label]:
    """A title may change size in mid-line."""
    lines: list[Label] = []
    for label in sorted(set(labels), key=lambda label: label.box.x0):
        for at, line in enumerate(lines):
            em = min(line.size, label.size)
            reach = 1.3 if line.sources[-1] is label.sources[0] else 0.6  # past a footnote mark
            if (
                abs(line.box.y1 - label.box.y1) < 0.3 * em
                and apart(line.box, label.box) < reach * em
            ):
                lines[at] = joined([line, label])
                break
        else:
            lines.append(label)
    return lines


def title_below(plots: Rect, used: set[Label], free: list[Label]) -> list[Label]:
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
    return stands_out and not text.italic and not is_unit(text.text) and text.text[0] != "("


def _outranks(text: Label, other: Label) -> bool:
    return text.size > 1.1 * other.size or (text.italic and other.bold and not other.italic)


def panel_title(plot: Rect, others: list[Rect], free: list[Label]) -> Label | None:
    """The text that stands over one of several plots, and over no other."""
    level = [other for other in others if other.y0 < plot.y1 and plot.y0 < other.y1]
    over = [o.y1 for o in others if o.y1 <= plot.y0 and o.x0 < plot.x1 and plot.x0 < o.x1]
    texts = [
        text
        for text in blocks(free, gap=0.5)
        if not text.angle
        and text.text[0] not in "+−"  # a change or a difference, printed over the plot
        and not is_comparison(text.text)
        and max(over, default=-1e9) < text.y < plot.y0 + 0.2 * text.size
        and min(box.y0 for box in [plot, *level]) - text.box.y1 < 6 * text.size
        and text.box.x0 < plot.x1
        and plot.x0 < text.box.x1
        and not any(
            text.box.x0 < o.x1 - text.size and o.x0 + text.size < text.box.x1 for o in level
        )
    ]
    return max(texts, key=lambda text: text.box.y1, default=None)
