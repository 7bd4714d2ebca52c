"""A document as Markdown, with each figure's data in its place, for use in other pipelines."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping

from ingest.report.gap import why_decoration
from store.described import Described
from store.documents import Document
from store.elements import Element, Page
from store.grids import markdown_table

DEEPEST_HEADING = 6


def enriched_markdown(
    document: Document,
    pages: Iterable[Page],
    elements: Iterable[Element],
    described: Mapping[str, Described],
) -> Iterator[str]:
    """The text in pieces, in reading order."""
    unread = [page.number for page in pages if page.outcome in ("failed", "partial")]
    yield _front_matter(document, unread)
    section: list[str] = []
    for element in elements:
        by_model = described.get(element.id)
        if why_decoration(element, by_model):
            continue
        blocks = [*_headings(section, element.section), _place(element), *_body(element, by_model)]
        yield "".join(f"\n{block}\n" for block in blocks if block)
        section = element.section


def _front_matter(document: Document, unread_pages: list[int]) -> str:
    """Each value is JSON, which is also YAML, so no title can break out of its line."""
    fields = {
        "id": document.id,
        "name": document.name,
        "pages": document.page_count,
        "unread_pages": unread_pages,
        "metadata": document.metadata,
    }
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items()]
    return "\n".join(["---", *lines, "---", ""]).replace("<", r"\u003c").replace("](", r"]\u0028")


def _headings(before: list[str], section: list[str]) -> Iterator[str]:
    for depth, heading in enumerate(section, 1):
        if before[:depth] != section[:depth]:
            yield f"{'#' * min(depth, DEEPEST_HEADING)} {_inert(' '.join(heading.split()))}"


def _place(element: Element) -> str:
    locations = [{"page": place.page, "box": place.box.on_page()} for place in element.locations]
    return (
        f"<!-- {json.dumps({'kind': element.kind, 'id': element.id, 'locations': locations})} -->"
    )


def _body(element: Element, by_model: Described | None) -> Iterator[str]:
    if element.kind != "text":
        title = f"**{element.kind.title()}, page {element.locations[0].page}.** {element.caption}"
        yield _inert(title.strip())
    yield _inert(element.markdown)
    if by_model and by_model.summary:
        yield _inert(f"> Described by a model: {by_model.summary}")
    # A chart that was read exactly already has its table.
    if by_model and by_model.data and not (element.chart and element.chart.points):
        yield "Read by a model. Each value was found in the figure; its label is the model's."
        yield _inert(
            markdown_table(["Label", "Value"], [(d.label, d.value) for d in by_model.data])
        )
    yield from (_inert(note) for note in element.notes if note not in element.markdown)


def _inert(text: str) -> str:
    """Printed text must not turn into HTML, a link, a remote image, a heading or a code block."""
    text = re.sub(r"<(?=[A-Za-z/!?])", "&lt;", text)
    text = re.sub(r"\](?=[(:])", r"]\\", text)
    return re.sub(r"(?m)^( *)(?=```|~~~|#+(?: |$)|[-=]+ *$)", r"\1\\", text)
