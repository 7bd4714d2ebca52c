"""Boxes that touch, gathered in time that grows with their number and not with its square."""

from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np

from store.geometry import Rect

GRID = 600  # cells along the longer side of the page


def touching(boxes: Sequence[Rect], reach: float, page: Rect) -> list[list[int]]:
    """The indices of each group of boxes that lie within `reach` of one another."""
    if len(boxes) < 2:
        return [[0]] if boxes else []
    scale = GRID / max(page.width, page.height)
    grown = (np.array(boxes) + np.array([-1, -1, 1, 1]) * reach / 2) * scale
    cells = grown.astype(int).clip(0, GRID).tolist()
    canvas = np.zeros((GRID + 1, GRID + 1), np.uint8)
    for x0, y0, x1, y1 in cells:
        canvas[y0 : max(y0, y1) + 1, x0 : max(x0, x1) + 1] = 1
    labels = cv2.connectedComponents(canvas, connectivity=4)[1]
    groups = defaultdict(list)
    for index, (x0, y0, _, _) in enumerate(cells):
        groups[labels[y0, x0]].append(index)
    return list(groups.values())


def clusters(boxes: Sequence[Rect], reach: float, page: Rect) -> list[Rect]:
    """The box round each group. Groups whose boxes then touch are merged in turn."""
    merged = [Rect.around(boxes[i] for i in group) for group in touching(boxes, reach, page)]
    return merged if len(merged) == len(boxes) else clusters(merged, reach, page)
