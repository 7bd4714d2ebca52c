"""The pass over a whole document that turns page readings into elements.

It drops running headers, follows sections, merges paragraphs into passages and joins tables
across pages, holding one page and one open table at a time.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations

from ingest.layout.captions import (
    corner_title,
    neighbours_of,
    with_captions,
    with_title_from,
    with_titles,
    with_unit_lines,
)
from ingest.layout.nearby import Nearby
from ingest.layout.notes import PageNotes
from ingest.layout.outline import CONTINUED, Outline
from ingest.layout.parts import shared_height
from ingest.layout.passages import continues, cut_to_length, passage_markdown
from ingest.layout.prose import join_broken_words, renumbered, standing
from ingest.layout.survey import Survey
from ingest.reading import Block, PageReading
from ingest.tables import continued
from store.elements import Element, Kind, Location, element_id
from store.geometry import Box
from store.grids import table_markdown

TOP = 0.15  # of the page


def join_pages(
    document_id: str, readings: Callable[[], Iterator[PageReading]]
) -> Iterator[Element]:
    survey = Survey.of(readings())
    outline = Outline(survey)
    pages = (_page_elements(reading, survey, outline) for reading in readings())
    used: set[str] = set()
    for element in _with_tables_joined(pages):
        if element.table:
            element.markdown = table_markdown(element.table)
        place = element.locations[0]
        while (identity := element_id(document_id, element.kind, place)) in used:
            place = replace(place, box=place.box.padded(0.0001))
        used.add(identity)
        element.id, element.document_id = identity, document_id
        yield element


def _with_tables_joined(pages: Iterator[list[Element]]) -> Iterator[Element]:
    held: list[Element] = []  # a table that ends its page, and the notes after it
    for elements in map(_with_columns_joined, pages):
        first = next((element for element in elements if not _is_slight(element)), None)
        if (
            held
            and first
            and _only_reminders(elements, first)
            and continued.runs_on(held[0], first)
        ):
            continued.extend(held[0], first)
            at = next(at for at, element in enumerate(elements) if element is first)
            elements = held + elements[:at] + elements[at + 1 :]
        else:
            yield from held
        last = max((at for at, e in enumerate(elements) if not _is_slight(e)), default=0)
        keep = last if elements and elements[last].table else len(elements)
        yield from elements[:keep]
        held = elements[keep:]
    yield from held


def _with_columns_joined(page: list[Element]) -> list[Element]:
    kept: list[Element] = []
    for element in page:
        if kept and continued.runs_on(kept[-1], element):
            continued.extend(kept[-1], element)
        else:
            kept.append(element)
    return kept


def _is_slight(element: Element) -> bool:
    """What may stand between the parts of a table: a logo, a short line, a footnote."""
    if element.kind == "figure":
        return element.locations[0].box.area < 0.02
    short = len(element.markdown.split()) <= 15
    return element.kind == "text" and (short or element.markdown.startswith(("[", "(", "*")))


def _only_reminders(elements: list[Element], table: Element) -> bool:
    """Words over a table announce a new one, unless they say that it continues."""
    for element in elements:
        if element is table:
            break
        box = element.locations[0].box.turned(table.turn)
        over = box.y1 < table.locations[0].box.turned(table.turn).centre[1]
        if element.kind == "text" and over and not CONTINUED.search(element.markdown):
            return False
    return True


def _page_elements(reading: PageReading, survey: Survey, outline: Outline) -> list[Element]:
    kept = _with_title([block for block in reading.blocks if not survey.is_running(block)])
    blocks = [
        replace(part, text=join_broken_words(part.text, survey.vocabulary))
        for block in kept or reading.blocks  # a page that holds nothing else keeps its header
        for part in cut_to_length(block)
    ]
    left_over = outline.turn_to(blocks)
    if not reading.linked:
        blocks = with_title_from(left_over, with_titles(with_captions(with_unit_lines(blocks))))
    page = reading.page.number
    notes = PageNotes(blocks, survey.later_notes.found.get(page, {}))
    elements: list[Element] = []
    for parts in _grouped(blocks, reading.linked):
        for part in parts:
            if part.role == "heading":
                outline.enter(part)
            elif part.role == "caption" and _kind(parts[-1]) != "text":
                outline.pass_title(part)
        if _kind(parts[-1]) != "text":
            parts = [replace(parts[-1], words=renumbered(part.words for part in parts))]
        element = _element(parts, page, blocks)
        element.section = outline.path_of(element.locations[0].box)
        if not reading.linked:
            notes.attach(element, parts)
            if element.table and not element.caption:
                element.caption = corner_title(element.table)
        elements.append(element)
    _leave_others_titles(elements)
    return elements


def _leave_others_titles(elements: list[Element]) -> None:
    """The title of a table is no heading of what stands beside it."""
    titled = [element for element in elements if element.caption]
    for element, other in permutations(titled, 2):
        beside = other.table and shared_height(element.locations[0].box, other.locations[0].box) > 0
        if beside and element.section[-1:] == [other.caption] != [element.caption]:
            element.section = element.section[:-1]


def _with_title(blocks: list[Block]) -> list[Block]:
    """A line in the top margin that does not repeat, and is not small print, heads the page."""
    body = max(blocks, key=lambda block: len(block.words), default=None)
    titles = [
        block
        for block in blocks
        if body
        and block.role == "margin"
        and block.box.turned(block.turn).y1 < min(TOP, body.box.turned(block.turn).y0)
        and block.size >= body.size
        and re.search(r"[^\W\d]{3}", block.text)
    ]
    titles.sort(key=lambda block: block.box.turned(block.turn).y0)
    rest = [block for block in blocks if not any(block is title for title in titles)]
    return [replace(title, role="heading") for title in titles] + rest


def _grouped(blocks: list[Block], linked: bool) -> list[list[Block]]:
    groups: list[list[Block]] = []
    page = Nearby(blocks)
    for block in blocks:
        prose = groups and _kind(groups[-1][-1]) == _kind(block) == "text"
        if prose and continues(groups[-1], block, page):
            groups[-1].append(block)
        elif _kind(block) != "text":
            headings = [] if linked or not block.caption else _last_headings(groups, block.caption)
            groups.append([*headings, block])
        elif block.text.strip():
            groups.append([block])
    return groups


def _last_headings(groups: list[list[Block]], caption: str) -> list[Block]:
    """Takes away those with only a table or figure under them, which would be a bare passage."""
    headings: list[Block] = []
    while groups and (groups[-1][-1].role == "heading" or groups[-1][-1].text == caption):
        headings.insert(0, groups[-1].pop())
        if not groups[-1]:
            groups.pop()
    return headings


def _kind(block: Block) -> Kind:
    return "table" if block.role == "table" else "figure" if block.role == "figure" else "text"


def _element(parts: list[Block], page: int, blocks: list[Block]) -> Element:
    first, kind = parts[0], _kind(parts[0])
    return Element(
        kind,
        [Location(page, Box.around(part.box for part in parts), first.label)],
        passage_markdown(parts) if kind == "text" else first.text,
        caption=first.caption,
        neighbours="" if kind == "text" else neighbours_of(first, blocks),
        notes=[note for part in parts for note in part.notes],
        words=standing(renumbered(part.words for part in parts)),
        table=first.table,
        chart=first.chart,
        raster=any(part.raster for part in parts),
        has_icons=any(part.has_icons for part in parts),
        turn=first.turn,
        no_data=first.no_data,
        doubt=first.doubt,
    )
