"""Sort figures into content and decoration by cheap signs, leaving few for a model to judge."""

import re

import cv2
import numpy as np
from PIL import Image

from ingest.figures.ink import ink_mask
from language.quantities import find_numbers
from store.elements import Element, Page, Triage
from store.geometry import Box

ICON_SIDE = 200  # pixels at 150 DPI
ICON_AREA = 15_000
RULE_THICKNESS = 30
STRIP_THICKNESS, STRIP_ASPECT = 120, 7
REPEATED_PAGES = 3
MARGIN = 0.13  # of the page
LABEL_WORDS = 4  # a logo has fewer


def triage(element: Element, page: Page, crop: Image.Image, repeats: int) -> Triage:
    """`repeats` counts the pages of the document that show a near-equal picture."""
    text = " ".join(word.text for word in element.words)
    words = [word for word in text.split() if any(map(str.isalnum, word))]
    box, (short, long) = element.locations[0].box, sorted(crop.size)
    is_repeated = repeats >= REPEATED_PAGES
    if element.chart and element.chart.points:
        return Triage("content", "its data was read")
    if page.outcome == "image":
        return Triage("content", "it is all that its page holds")
    if any(number.unit or not number.text.strip("()-").isdigit() for number in find_numbers(text)):
        return Triage("content", "it holds quantities")
    is_strip = short < STRIP_THICKNESS and long > STRIP_ASPECT * short and not element.caption
    if (short < RULE_THICKNESS or is_strip) and not words:
        return Triage("decoration", "it is as thin as a rule")
    if (long < ICON_SIDE or short * long < ICON_AREA) and len(words) < LABEL_WORDS:
        # Leaving it out would take its words out of search too.
        if not is_repeated and (element.caption or len(re.findall(r"[^\W\d]{3,}", text)) > 1):
            return Triage("doubtful", "it is small, but has a name")
        # Manuals draw plugs and pin-outs this small.
        stands_alone = not (is_repeated or _in_margin(box) or short * long < ICON_AREA)
        if stands_alone and _is_in_black(crop) and _is_line_drawing(crop.convert("L")):
            return Triage("content", "it is a small line drawing")
        return Triage("decoration", "it is the size of an icon")
    if element.caption:
        return Triage("content", "it has a caption")
    # In the body of a page, a repeated picture is as likely to be a part or a warning.
    if is_repeated and _in_margin(box):
        return Triage("decoration", "it is repeated in the margins")
    if len(words) >= LABEL_WORDS:
        return Triage("content", "it has labels")
    grey = crop.convert("L")
    if not words and np.asarray(grey).std() < 3:
        return Triage("decoration", "it is a plain fill")
    if short >= ICON_SIDE and _is_line_drawing(grey):
        return Triage("content", "it is a line drawing")
    return Triage("doubtful", "it has no caption and few words")


def _in_margin(box: Box) -> bool:
    return min(box.x1, box.y1, 1 - box.x0, 1 - box.y0) < MARGIN


def _is_in_black(crop: Image.Image) -> bool:
    pixels = np.asarray(crop.convert("RGB"))
    return bool(np.ptp(pixels, axis=2).max() < 40 and pixels.min() < 80)


def _is_line_drawing(grey: Image.Image) -> bool:
    """Thin strokes on white paper. A logo's shapes are solid, and a photograph fills its box."""
    ink = ink_mask(grey)
    solid = cv2.erode(ink.view(np.uint8), np.ones((5, 5), np.uint8))
    is_on_paper = np.median(np.asarray(grey)) > 235
    return bool(is_on_paper and 0.005 < ink.mean() < 0.3 and solid.sum() < 0.15 * ink.sum())
