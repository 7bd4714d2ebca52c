"""What the browser tests do and look at."""

from contextlib import contextmanager

import pymupdf
import pytest

expect = pytest.importorskip("playwright.sync_api").expect

BRENNOCK = "What was the energy use of the Brennock plant?"


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def ask(page, question):
    page.get_by_label("Question", exact=True).fill(question)
    page.keyboard.press("Enter")


def opened(page, client, path, question=1):
    page.goto(f"{path.removeprefix('/v1')}?document={client.sample}&question={question}")
    expect(page.locator(".review h2")).to_be_visible()
    return page.locator(".review")


@contextmanager
def replies_held(page, pattern):
    """The requests that match get their replies only when the block ends."""
    held, is_holding = [], True
    page.route(pattern, lambda route: held.append(route) if is_holding else route.continue_())
    yield
    is_holding = False
    for route in held:
        route.continue_()


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path().read_bytes()


def highlighted(page, number):
    """The highlight as it is drawn, in fractions of the page's picture."""
    picture = page.locator(f".sheet img[src$='/pages/{number}/image']")
    expect(picture).to_be_visible()
    expect(page.locator(".highlight")).to_be_in_viewport(ratio=0.99)
    box, sheet = page.locator(".highlight").bounding_box(), picture.bounding_box()
    x, y = box["x"] - sheet["x"], box["y"] - sheet["y"]
    edges = (x, y, x + box["width"], y + box["height"])
    return pymupdf.Rect(edges) * pymupdf.Matrix(1 / sheet["width"], 1 / sheet["height"])


def words_under(box, content, number):
    """By the PDF's own text layer, which knows nothing of how Exhibit read it."""
    with pymupdf.open(stream=content) as pdf:
        sheet = pdf[number - 1]
        to_shares = sheet.rotation_matrix * pymupdf.Matrix(1 / sheet.rect.x1, 1 / sheet.rect.y1)
        places = [(pymupdf.Rect(word[:4]) * to_shares, word[4]) for word in sheet.get_text("words")]
    return " ".join(word for place, word in places if (place.tl + place.br) / 2 in box)
