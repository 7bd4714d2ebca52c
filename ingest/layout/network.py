"""PyMuPDF's layout networks, fed with our own lines: upright, visible, and from OCR if need be.

A graph network labels each line and joins lines into regions. It comes in two forms: one
reads typography alone, the other also a segmentation of the pixels. The segmentation is most of
the cost, so pages without graphics do without it.
"""

import math
import re
from collections.abc import Iterator
from functools import cache, cached_property
from importlib import import_module
from operator import attrgetter
from typing import Any

import cv2
import numpy as np
import pymupdf
import yaml
from pymupdf import mupdf
from pymupdf.features import fz_features_for_region

from ingest.layout.canvas import Canvas, Pixels
from ingest.layout.onnx_graph import Graph, node
from ingest.layout.parts import Line, Region, rows_of, type_size
from ingest.layout.sessions import packaged, session
from ingest.reading import Role
from store.geometry import Rect

MODELS = "layout/resources/onnx/"
SIDE = 300  # of the segmentation, in pixels
MAX_LINES = 1500  # the networks' cost grows with the square of this
MAX_SCATTERED = 500
ALIGNED = 3  # points
MAX_PLACES = 12_000  # left edges times baselines; dense tables and three columns have fewer
SEARCHES = pymupdf.TEXT_SEGMENT | pymupdf.TEXT_TABLE_HUNT
JOINED = 0.55
ROLES: dict[str, Role] = {
    "title": "heading",
    "section-header": "heading",
    "picture": "figure",
    "table": "table",
    "list-item": "item",
    "page-header": "margin",
    "page-footer": "margin",
    "footnote": "note",
    "caption": "caption",
}
PICTURE, TABLE = 3, 4  # classes of the segmentation
TYPOGRAPHY_FLAGS = (
    pymupdf.TEXT_PRESERVE_IMAGES
    | pymupdf.TEXT_PRESERVE_WHITESPACE
    | pymupdf.TEXT_PRESERVE_LIGATURES
    | pymupdf.TEXT_ACCURATE_BBOXES
    | pymupdf.TEXT_COLLECT_VECTORS
    | pymupdf.TEXT_SEGMENT
    | pymupdf.TEXT_PARAGRAPH_BREAK
    | pymupdf.TEXT_COLLECT_STRUCTURE
    | pymupdf.TEXT_TABLE_HUNT
    | pymupdf.TEXT_LAZY_VECTORS
    | pymupdf.TEXT_FUZZY_VECTORS
    | pymupdf.TEXT_CLIP
)


class Segmentation:
    """What each pixel of a page seems to belong to."""

    def __init__(self, canvas: Canvas) -> None:
        self.page = canvas.box
        half = cv2.resize(canvas.grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        small = cv2.resize(half if min(half.shape) else canvas.grey, (SIDE, SIDE))
        image = cv2.normalize(small.astype(np.float32), small, 0, 1, cv2.NORM_MINMAX, cv2.CV_32F)
        model = session("pymupdf", MODELS + "feature_imf1.onnx", _leaner)
        self.logits, *self._levels = model.run(None, {"input": image[None, None]})

    def features(self, boxes: list[list[float]]) -> Pixels:
        """For each box, the mean of every channel within it, and then the greatest."""
        corners = _library().roi_pooling._grid_coords_vec(
            np.array(boxes), SIDE, SIDE, *self.page[2:]
        )
        windows = [np.s_[y0 : y1 + 1, x0 : x1 + 1] for x0, y0, x1, y1 in zip(*corners, strict=True)]
        pooled = np.empty((len(boxes), 2, len(self._levels), self._levels[0].shape[3]), np.float32)
        enlarged = None
        for at, level in enumerate(self._levels):
            enlarged = cv2.resize(level[0], (SIDE, SIDE), enlarged)
            for (mean, greatest), window in zip(pooled[:, :, at], windows, strict=True):
                part = enlarged[window]
                mean[:] = part.sum(axis=0).sum(axis=0) / part[:, :, 0].size
                greatest[:] = part.max(axis=0).max(axis=0)
        return pooled.reshape(len(boxes), -1)

    @cached_property
    def classes(self) -> Pixels:
        classes: Pixels = self.logits[0].argmax(axis=0)
        return classes

    def share(self, box: Rect, kind: int) -> float:
        x0, x1 = (max(0, int(x * SIDE / self.page.width)) for x in (box.x0, box.x1))
        y0, y1 = (max(0, int(y * SIDE / self.page.height)) for y in (box.y0, box.y1))
        part = self.classes[y0 : y1 + 1, x0 : x1 + 1]
        return float((part == kind).mean()) if part.size else 0.0

    def areas(self, kind: int) -> Iterator[Rect]:
        mask = (self.classes == kind).astype(np.uint8)
        across, down = self.page.width / SIDE, self.page.height / SIDE
        for x, y, width, height, area in cv2.connectedComponentsWithStats(mask)[2][1:].tolist():
            if area >= 0.004 * SIDE**2:
                yield Rect(x * across, y * down, (x + width) * across, (y + height) * down)


def _leaner(packed: bytes) -> bytes:
    """The same network, less the 58 MB that it spends on enlarging all its levels at once."""
    graph = Graph(packed)
    for (gate,) in graph.runs("PRelu"):  # each has one slope, and this form fuses with its layer
        slope = graph.weights(gate.input[1]).item()
        graph.replace([gate], node("LeakyRelu", gate.input[:1], gate.output[0], alpha=slope))
    makers = {each.output[0]: each for each in graph.nodes}
    levels = [makers[name].input[0] for name in makers["combined"].input]
    graph.nodes += [node("Transpose", [name], f"{name}.rows", perm=[0, 2, 3, 1]) for name in levels]
    return graph.packed(["logits", *(f"{name}.rows" for name in levels)])


def label_lines(
    canvas: Canvas, lines: list[Line], segmentation: Segmentation | None
) -> list[Region]:
    """Every line in exactly one region."""
    if not lines:
        return []
    scattered = _is_scattered(lines)
    if len(lines) <= MAX_LINES and not scattered:
        return _labelled(canvas, lines, segmentation, crowded=False)
    ordered = [line for row in rows_of(lines) for line in row]
    size = math.ceil(
        len(lines) / math.ceil(len(lines) / (MAX_SCATTERED if scattered else MAX_LINES))
    )
    parts = (ordered[at : at + size] for at in range(0, len(lines), size))
    return [r for part in parts for r in _labelled(canvas, part, segmentation, crowded=True)]


def _is_scattered(lines: list[Line]) -> bool:
    """MuPDF's search for blank channels takes time with the cube of labels that do not line up."""
    lefts = {round(line.box.x0 / ALIGNED) for line in lines}
    return len(lefts) * len({round(line.box.y1 / ALIGNED) for line in lines}) > MAX_PLACES


def _labelled(
    canvas: Canvas, lines: list[Line], segmentation: Segmentation | None, crowded: bool
) -> list[Region]:
    name = "rf2.4.1+imf1" if segmentation else "rf2.4.1"
    settings = _settings(name)["data"]
    model = session("pymupdf", f"{MODELS}layout_{name}.onnx")
    inputs = _inputs(canvas, lines, segmentation)
    inputs["rf_features"] = _typography(canvas, lines, settings["rf_names"], crowded)
    nodes, edges = model.run(None, {i.name: inputs[i.name] for i in model.get_inputs()})
    joined = edges[:, 1] - edges[:, 0] > np.log(JOINED / (1 - JOINED))
    regions = []
    for members in _components(len(lines), inputs["edge_index"].T[joined].tolist()):
        votes = np.bincount(
            nodes[members].argmax(axis=1), [len(lines[i].text) + 8 for i in members]
        )
        role = ROLES.get(settings["class_list"][votes.argmax()], "text")
        regions.append(Region.of(role, [lines[i] for i in members]))
    return regions


def _inputs(
    canvas: Canvas, lines: list[Line], segmentation: Segmentation | None
) -> dict[str, Pixels]:
    library = _library()
    # The features take the logarithm of each side, and a dash or a clipped letter may have none.
    boxes = [list(line.box if line.box.area else line.box.padded(0.1)) for line in lines]
    array = np.array(boxes, np.float32)
    edges = library.pymupdf_util_edge.build_edge_index(array) or [(0, 0)]
    patterns = [library.common_util.get_text_pattern(line.text[:80]) for line in lines]
    inputs = {
        "x": library.common_util.get_boxes_transform(boxes),
        "edge_index": np.array(edges, np.int64).T,
        "edge_attr": library.pymupdf_util_edge.get_edge_attr(array, edges, "SEO").astype("f"),
        "text_patterns": np.array(patterns, np.float32),
        "k": np.array(min(len(lines), 20), np.int64),
        "batch": np.zeros(len(lines), np.int64),
    }
    if segmentation:
        pooling, size = library.roi_pooling, (canvas.box.width, canvas.box.height)
        pool = pooling.extract_bbox_features_by_roi_pooling
        statistics = pooling.DEFAULT_CLASS_LOGITS_POOLING_OPS
        inputs["image_features"] = np.hstack(
            [
                segmentation.features(boxes),
                pool(segmentation.logits, boxes, *size, statistics, apply_softmax=True),
            ]
        )
    return inputs


def _typography(canvas: Canvas, lines: list[Line], names: list[str], crowded: bool) -> Pixels:
    """The first six features say that a node is text, and how much of it is digits."""
    flags = TYPOGRAPHY_FLAGS & ~(SEARCHES * crowded)
    own_page = crowded or any(line.scanned for line in lines)
    page = _typeset(canvas, lines, flags) if own_page else canvas.text_page(flags)
    rows, features = [], attrgetter(*names[6:])
    for line in lines:
        found = fz_features_for_region(page, mupdf.FzRect(*line.box), 0)
        digits = sum(map(str.isdigit, line.text)) / len(line.text)
        rows.append([digits, 1, 0, 0, 0, 0, *features(found)])
    return np.array(rows, np.float32)


def _typeset(canvas: Canvas, lines: list[Line], flags: int) -> pymupdf.TextPage:
    """Lines set in type where they stand, since the network measures a text page."""
    page = mupdf.FzStextPage(mupdf.FzRect(*canvas.box))
    device = mupdf.fz_new_stext_device(page, mupdf.FzStextOptions(flags))
    font, text, usual = pymupdf.Font("helv"), mupdf.FzText(), type_size(lines)
    for line in (line for row in rows_of(lines) for line in row if not line.turn):
        size = usual if 0.8 < line.size / usual < 1.25 else round(line.size)
        size, box = min(size, 1.1 * line.box.height), line.box
        letters = re.sub("[^ -~•]", "x", line.text)
        width = box.width / max(0.1, sum(map(_advance, letters)))
        place = mupdf.FzMatrix(width, 0, 0, -size, box.x0, box.centre[1] + 0.27 * size)
        mupdf.fz_show_string(text, font.this, place, letters, 0, 0, 0, 0)
    grey, colours = mupdf.fz_device_gray(), mupdf.FzColorParams()
    mupdf.fz_fill_text(device, text, mupdf.FzMatrix(), grey, (0,), 1, colours)
    mupdf.fz_close_device(device)
    return pymupdf.TextPage(page)


@cache
def _advance(letter: str) -> float:
    return float(pymupdf.Font("helv").text_length(letter, 1))


def _components(count: int, pairs: list[list[int]]) -> list[list[int]]:
    groups = [[index] for index in range(count)]
    for a, b in pairs:
        small, large = sorted((groups[a], groups[b]), key=len)
        if small is not large:
            large += small
            for index in small:
                groups[index] = large
    return [sorted(group) for index, group in enumerate(groups) if group[0] == index]


@cache
def _settings(name: str) -> Any:
    return yaml.safe_load(packaged("pymupdf", f"{MODELS}layout_{name}.yaml").read_bytes())


@cache
def _library() -> Any:
    """Importing the package loads its own multi-threaded sessions, unless it seems active."""
    active = pymupdf._get_layout
    pymupdf._get_layout = active or (lambda: None)
    try:
        layout = import_module("pymupdf.layout")
        import_module("pymupdf.layout.onnx.BoxRFDGNN")  # brings the modules that make features
    finally:
        pymupdf._get_layout = active
    return layout
