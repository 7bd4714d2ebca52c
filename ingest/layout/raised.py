"""Small raised and lowered type: footnote marks, powers, and the 2 of CO2.

None may read as one more digit or letter. A mark becomes a word of its own, "[1]", and a power
is written raised, "m³".
"""

import re
from collections import defaultdict
from dataclasses import replace

from ingest.layout.parts import Line, Token, Type
from language.units import CURRENCY_SIGN

SMALL = 0.86  # of the size of the word that it goes with
LIFT = (0.14, 0.75)  # ems over that word's baseline
DROP = (-0.45, -0.05)
REACH = 0.6  # ems from that word
BAND = 20  # points of height within which a loose mark looks for its word
_ONE = r"\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)?"
MARKS = re.compile(rf",?{_ONE}(?:(?:, ?|(?<=\)) ?){_ONE})*,?")
WRITTEN_MARK = re.compile(r"\[[\w,]+\]")
LETTERS = re.compile(r"(?![KMBT])[A-Z]|a?b?c?d?e?f?")  # after a figure: "R" for restated, "bcd"
ORDINAL = re.compile(r"st|nd|rd|th|e|er|o")
MEASURE = re.compile(r"(?<![^\W\d])(?:[kcmdMNS]?m|ft|in|mi|yd|[^\W\dt])$")
POWERS = str.maketrans("0123456789-−–+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺")


def is_raised(small: Type | None, word: Type | None) -> bool:
    return _is_shifted(small, word, LIFT)


def _is_shifted(small: Type | None, word: Type | None, limits: tuple[float, float]) -> bool:
    if not small or not word or small.size >= SMALL * word.size:
        return False
    return limits[0] < (word.baseline - small.baseline) / word.size < limits[1]


def with_raised(before: list[Token], raised: Token, touching: bool) -> list[Token] | None:
    """The words of a line and one more that is raised; None if it is no mark and no power."""
    text, last = raised.text, before[-1].text if before else ""
    if before and touching and _is_power(text, before):
        return [*before[:-1], before[-1].joined(raised, text.translate(POWERS))]
    if before and touching and text == "TM":
        return [*before[:-1], before[-1].joined(raised, "™")]
    if re.search(r"\d[%)]?$", last) and LETTERS.fullmatch(text):
        text = ",".join(text.lower())
    if not MARKS.fullmatch(text) or (last[-1:].isdigit() and ORDINAL.fullmatch(text)):
        return None
    marks = ",".join(re.findall(r"\w+", text))
    # It takes the type of its word, against which any further mark is measured.
    return [*before, raised._replace(text=f"[{marks}]", type=before[-1].type if before else None)]


def _is_power(text: str, before: list[Token]) -> bool:
    base = before[-1].text
    if re.fullmatch(r"[-−–]\d{1,2}", text):
        return True
    if re.search(r"(?<![\d.,])10$", base) and text.isdigit():
        times = re.search(r"[×x*·(/] ?10$", " ".join(token.text for token in before[-2:]))
        return bool(times) or (text in ("3", "6", "9") and before[-2:][0].text in ("in", "of"))
    return text in ("2", "3") and bool(MEASURE.search(base)) and not re.match(CURRENCY_SIGN, base)


def with_loose_parts(lines: list[Line]) -> list[Line]:
    """What the file sets as a line of its own goes back to the word that it follows."""
    by_band: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        if not line.turn:
            by_band[int(line.box.y1 // BAND)].append(line)
    hosts: dict[Line, list[Token]] = {}
    loose = set()
    marks = (line for line in lines if MARKS.fullmatch(line.text) or LETTERS.fullmatch(line.text))
    for part in (line for line in marks if not line.turn):
        band = int(part.box.y1 // BAND)
        larger = (ln for ln in by_band[band] + by_band[band + 1] if part.size < SMALL * ln.size)
        for line in larger:
            if tokens := _attached(hosts.get(line, line.tokens), part, line.size):
                hosts[line] = tokens
                loose.add(part)
                break
    kept = (line for line in lines if line not in loose)
    return [replace(line, tokens=hosts[line]) if line in hosts else line for line in kept]


def _attached(tokens: list[Token], part: Line, em: float) -> list[Token] | None:
    before = [token for token in tokens if token.box.centre[0] < part.box.x0]
    if not before or not -REACH * em < (gap := part.box.x0 - before[-1].box.x1) < REACH * em:
        return None
    small, after = part.tokens[0]._replace(text=part.text, box=part.box), tokens[len(before) :]
    if is_raised(small.type, before[-1].type):
        joined = with_raised(before, small, touching=gap < REACH * em / 3)
        return joined and joined + after
    if _is_shifted(small.type, before[-1].type, DROP) and before[-1].text[-1].isalpha():
        return [*before[:-1], before[-1].joined(small, small.text), *after]
    return None
