"""Struck-out words: those with a line drawn through their middle."""

from dataclasses import replace

import numpy as np

from ingest.layout.parts import Line, Mark, Token

MIDDLE = (0.14, 0.55)  # ems over the baseline
CROSSED = 0.8  # of a word's width
ON_WORDS = 0.65  # of the stroke's length; a grid line or a rule runs on beyond the words


def with_strikes(lines: list[Line], marks: list[Mark]) -> tuple[list[Line], list[Mark]]:
    """The lines with their struck words flagged, and the marks without those strokes."""
    strokes = [mark for mark in marks if mark.thin and mark.box.width > 3 * mark.box.height]
    words = [(t, t.type) for ln in lines if not ln.angle for t in ln.tokens if t.type and t.painted]
    if not strokes or not words:
        return lines, marks
    left, _, right, _ = np.array([token.box for token, _ in words]).T
    size, baseline = np.array([(kind.size, kind.baseline) for _, kind in words]).T
    top, bottom = baseline - MIDDLE[1] * size, baseline - MIDDLE[0] * size
    worded = np.array([any(map(str.isalnum, token.text)) for token, _ in words])
    struck: set[Token] = set()
    spent = set()
    for stroke in strokes:
        x0, _, x1, _ = stroke.box
        level = np.flatnonzero((top < stroke.box.centre[1]) & (stroke.box.centre[1] < bottom))
        shared = np.minimum(right[level], x1) - np.maximum(left[level], x0)
        hit = level[shared > CROSSED * (right[level] - left[level])]
        if worded[hit].any() and (right - left)[hit].sum() > ON_WORDS * stroke.box.width:
            struck.update(words[at][0] for at in hit)
            spent.add(stroke)
    flagged = [
        replace(line, tokens=[token._replace(struck=token in struck) for token in line.tokens])
        if struck and not struck.isdisjoint(line.tokens)
        else line
        for line in lines
    ]
    return flagged, [mark for mark in marks if mark not in spent]
