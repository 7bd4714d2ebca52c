"""Seeded drawings and charts on real PDF pages, with copies and revisions of them."""

import io
import random

import pymupdf
from PIL import Image

from store import pictures
from store.elements import Element, Location, Word
from store.geometry import Box

WIDTH, HEIGHT = 360, 240
PROSE = "Drain the line and let it cool before any cover is taken off. Refit every seal dry. " * 2


def drawing(seed, digit="8", extra_line=False):
    """A symmetric part or a bar chart, by the seed, with one labelled dimension."""
    rng = random.Random(seed)
    document = pymupdf.open()
    page = document.new_page(width=WIDTH, height=HEIGHT)
    if rng.random() < 0.5:
        page.draw_rect((2, 2, WIDTH - 2, HEIGHT - 2), width=0.8)
    (_bars if seed % 2 else _part)(page, rng)
    page.insert_text((rng.uniform(30, 250), 24), f"Bore 5{digit} mm", fontsize=rng.choice([8, 10]))
    if extra_line:
        x, y = rng.uniform(80, 260), rng.uniform(60, 170)
        page.draw_line((x, y), (x + 18, y + 12), width=0.6)
    return document


def _part(page, rng):
    for _ in range(rng.randint(2, 4)):
        page.draw_circle((180, 130), rng.uniform(10, 90), width=rng.choice([0.3, 0.8, 1.5]))
    x, y = rng.uniform(60, 160), rng.uniform(15, 70)
    page.draw_rect((180 - x, 130 - y, 180 + x, 130 + y), width=1)
    for at in range(rng.randint(0, 9)):
        page.draw_line((150 + at * 7, 120), (146 + at * 7, 140), width=0.3)


def _bars(page, rng):
    count, colour = rng.randint(3, 8), (rng.random(), rng.random() * 0.7, rng.random())
    page.draw_line((25, 205), (340, 205), width=0.6)
    for at in range(count):
        x = 35 + at * 300 / count
        page.draw_rect((x, rng.uniform(40, 190), x + 200 / count, 205), fill=colour, color=None)
        page.insert_text((x, 218), f"Site {'ABCDEFGH'[at]}", fontsize=8)


def _paste(page, source, scale=1.0, at=(60.0, 200.0), dpi=None, quality=75):
    rect = pymupdf.Rect(*at, at[0] + WIDTH * scale, at[1] + HEIGHT * scale)
    if dpi:
        page.insert_image(rect, stream=pictures.jpeg(_render(source[0], dpi), quality))
    else:
        page.show_pdf_page(rect, source)
    return rect


def manual(pages):
    """The bytes of a PDF with a heading, a paragraph and a drawing on each page."""
    document = pymupdf.open()
    for letter, (source, how) in zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", pages, strict=False):
        page = document.new_page()
        page.insert_text((60, 80), f"Appendix {letter}", fontsize=18, fontname="hebo")
        page.insert_textbox((60, 100, 540, 160), PROSE, fontsize=11)
        _paste(page, source, **how)
    return document.tobytes(no_new_id=True)


def placed(source, scale=1.0, margin=4, caption="", **how):
    """The figure as ingest meets it, and its crop. With `dpi` it is a JPEG, with no words."""
    page = pymupdf.open().new_page()
    rect = _paste(page, source, scale, **how)
    if caption:
        page.insert_text((rect.x0, rect.y1 + 14), caption, fontsize=9)
        rect.y1 += 18
    box = _fractions(page, rect + (-margin, -margin, margin, margin))  # noqa: RUF005
    words = [
        Word(word[4], _fractions(page, word[:4]), 1, word[5] * 100 + word[6])
        for word in page.get_text("words")
    ]
    element = Element("figure", [Location(1, box)], "", words=words, raster=bool(how.get("dpi")))
    render = pictures.open_render(pictures.jpeg(_render(page, pictures.RENDER_DPI)))
    return element, pictures.crop(render, box)


def _render(page, dpi):
    return Image.open(io.BytesIO(page.get_pixmap(dpi=dpi).tobytes("ppm")))


def _fractions(page, rect):
    x0, y0, x1, y1 = rect
    width, height = page.rect.width, page.rect.height
    return Box(x0 / width, y0 / height, x1 / width, y1 / height)


def brochure():
    """A labelled drawing, a logo, and a photograph with no caption."""
    document = pymupdf.open(stream=manual([(drawing(4), {})]))
    noise = Image.frombytes("RGB", (6, 4), random.Random(0).randbytes(72))
    noise.resize((600, 400), Image.Resampling.BICUBIC).save(photograph := io.BytesIO(), "JPEG")
    page = document.new_page()
    page.insert_textbox((60, 300, 540, 360), "We report our results under GRI. " * 6, fontsize=11)
    page.insert_image((150, 450, 450, 650), stream=photograph.getvalue())
    page.insert_image((480, 100, 540, 140), stream=photograph.getvalue(), rotate=180)
    return document.tobytes(no_new_id=True)
