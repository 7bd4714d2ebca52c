"""What the model is sent: Markdown within a budget, and pixels for the best tables and figures."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from PIL import Image

from generation.evidence import Evidence, Pixels
from generation.requests import BYTES_PER_TOKEN, tokens
from language.text import terms
from prompts.loader import Prompts
from store.elements import Element, Location
from store.pictures import crop, jpeg

Picture = Literal["crop", "page", ""]

CONTEXT_TOKENS = 6000
PICTURES = 3
SMALL_FIGURE = 0.03  # of the page; one this small leans on what stands round it
CONTEXT_CHARACTERS = 400  # of the neighbouring text, and of each note
_ABOUT_THE_PAGE = re.compile(
    r"(?i)\b(?:(?:of|on) the (?:\w+ )?(?:page|slide)|(?:page|slide)s? \d+|(?:cover|title) page"
    r"|on the cover|next to|beside|layout|(?:left|right) of)\b"
)


@dataclass(frozen=True)
class Budget:
    tokens: int = CONTEXT_TOKENS
    pictures: int = PICTURES


@dataclass(frozen=True)
class Excerpt:
    """One element as it is sent. The model cites it by its number."""

    number: int
    evidence: Evidence
    markdown: str
    picture: Picture = ""
    place: int = 0  # which of its locations is pictured
    reread: bool = False  # its words are those of a second pass of OCR


def choose_excerpts(
    question: str, evidence: list[Evidence], prompts: Prompts, budget: Budget
) -> list[Excerpt]:
    excerpts: list[Excerpt] = []
    room, pictures = budget.tokens, budget.pictures
    shown: set[tuple[str, int]] = set()  # whole pages
    for item in evidence:
        element, place = item.element, best_place(item.element, question)
        # No one table may crowd out the rest.
        markdown = cut_to_fit(element.markdown, question, budget.tokens // min(3, len(evidence)))
        page = item.document.id, element.locations[place].page
        picture = _picture_for(element, question, page in shown) if pictures else ""
        excerpt = Excerpt(len(excerpts) + 1, item, markdown, picture, place)
        cost = tokens(_text(excerpt, prompts))
        if cost <= room or not excerpts:
            excerpts.append(excerpt)
            room -= cost
            pictures -= bool(picture)
            shown |= {page} if picture == "page" else set()
    return excerpts


def excerpt_parts(excerpt: Excerpt, prompts: Prompts, pixels: Pixels) -> list[str | bytes]:
    text = _text(excerpt, prompts) + "\n"
    return [text, jpeg(picture_of(excerpt, pixels))] if excerpt.picture else [text]


def picture_of(excerpt: Excerpt, pixels: Pixels) -> Image.Image:
    element = excerpt.evidence.element
    place = element.locations[excerpt.place]
    page = pixels.page(excerpt.evidence.document.id, place.page)
    if excerpt.picture == "page":
        return page.rotate(-element.turn, expand=True)
    return crop(page, place.box, element.turn)


def element_view(evidence: Evidence, prompts: Prompts, pixels: Pixels) -> list[str | bytes]:
    """The text, and the JPEG if any, that a model is sent for this element as the only hit."""
    (excerpt,) = choose_excerpts("", [evidence], prompts, Budget())
    return excerpt_parts(excerpt, prompts, pixels)


def cut_to_fit(markdown: str, question: str, room: int) -> str:
    """Keeps the header, then the lines that share the rarest terms with the question."""
    if tokens(markdown) <= room:
        return markdown
    lines = markdown.splitlines()
    header = next((at + 1 for at, line in enumerate(lines) if line.startswith("| ---")), 0)
    asked = _terms(question)
    shared = [asked & _terms(line) for line in lines]
    spread = Counter(term for each in shared for term in each)
    weights = [sum(1 / spread[term] for term in each) for each in shared]
    headings = _headings(lines)
    kept = set(range(header))
    left = room - sum(tokens(line) for line in lines[:header])
    for at in sorted(range(header, len(lines)), key=lambda at: -weights[at]):
        wanted = {at, headings[at]} - kept
        left -= sum(tokens(lines[line]) for line in wanted)
        if left < 0 and len(kept) > header:
            break
        kept |= wanted
    return "\n".join(lines[at] for at in sorted(kept))[: 2 * room * BYTES_PER_TOKEN]


def as_data(text: str) -> str:
    """Text that can neither close its source tag nor pass for one of the model's own tokens."""
    return re.sub(r"<(?=[/|｜A-Za-z])", "‹", text)


def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _headings(lines: list[str]) -> list[int]:
    """For each row, the row with a first cell alone that it stands under, or else itself."""
    headings: list[int] = []
    heading = None
    for at, line in enumerate(lines):
        if re.fullmatch(r"\|[^|]+\|(?:\s*\|)+", line):
            heading = at
        headings.append(at if heading is None else heading)
    return headings


def best_place(element: Element, question: str) -> int:
    """Of a table that runs on, the part with the cells that the question names."""
    if not element.table or len(element.locations) == 1:
        return 0
    asked = _terms(question)
    body = [cell for cell in element.table.cells if cell.row >= element.table.header_rows]
    named = [(cell, found) for cell in body if (found := asked & _terms(cell.text))]

    def score(place: Location) -> int:
        here = (f for c, f in named if c.page == place.page and place.box.holds_centre_of(c.box))
        return len(frozenset().union(*here))

    return element.locations.index(max(element.locations, key=score))


def _picture_for(element: Element, question: str, page_is_shown: bool) -> Picture:
    unexplained = not element.caption and element.locations[0].box.area < SMALL_FIGURE
    needs_page = (element.kind == "figure" and unexplained) or _ABOUT_THE_PAGE.search(question)
    if needs_page and not page_is_shown:
        return "page"
    return "crop" if element.kind != "text" or element.has_icons else ""


def _text(excerpt: Excerpt, prompts: Prompts) -> str:
    element, document = excerpt.evidence.element, excerpt.evidence.document
    about = [document.metadata[key] for key in ("company", "year") if document.metadata.get(key)]
    neighbours = "" if element.kind == "text" else element.neighbours
    return prompts.render(
        "answer_source",
        number=excerpt.number,
        kind=element.kind,
        document=as_data(document.name + (f" ({', '.join(about)})" if about else "")),
        pages=", ".join(dict.fromkeys(str(place.page) for place in element.locations)),
        section=as_data(" > ".join(element.section)),
        caption=as_data(element.caption),
        neighbours=as_data(neighbours[:CONTEXT_CHARACTERS]),
        markdown=as_data(excerpt.markdown),
        notes=[as_data(note[:CONTEXT_CHARACTERS]) for note in element.notes],
        rows_left_out=excerpt.markdown != element.markdown,
        picture=excerpt.picture,
    )
