"""An element becomes the texts that it is found by."""

import re
from collections.abc import Iterator
from itertools import groupby

from language.text import clean
from prompts.loader import Prompts
from retrieval.points import Part
from store.elements import Element, Kind, Table
from store.grids import Row, body_rows, column_labels, markdown_table, row_texts
from store.versions import Description

TEMPLATES: dict[Kind, tuple[str, ...]] = {
    "text": ("text_passage",),
    "table": ("table_summary", "table_rows"),
    "figure": ("figure_summary",),
}
# Rows are taken in runs that fit the embedder's 256 tokens with their caption and headers.
RUN_WORDS = 110
RUN_ROWS = 20


def parts_of(element: Element, prompts: Prompts) -> list[Part]:
    """The first describes the whole element. A long table has one more for each run of rows."""
    if element.table:
        return _table_parts(element, element.table, prompts)
    if element.kind == "text":
        text = prompts.render(
            "text_passage", section=element.section, caption=element.caption, text=element.markdown
        )
        return [_part(element, 0, text, _printed(element, element.markdown))]
    chart = element.chart
    names = (
        (name for point in chart.points for name in (point.series, point.category)) if chart else ()
    )
    words = " ".join(word.text for word in element.words) or element.markdown
    if chart and any(point.repaired for point in chart.points):
        words = element.markdown  # the page's own words lack what the analyst wrote
    text = prompts.render(
        "figure_summary",
        **_surroundings(element),
        form=chart.form if chart and chart.points else "",
        title=chart.title if chart else "",
        labels=[name for name in dict.fromkeys(names) if name],
        words=words,
    )
    return [_part(element, 0, text, _printed(element, words))]


def _table_parts(element: Element, table: Table, prompts: Prompts) -> list[Part]:
    headers, rows = column_labels(table), body_rows(table)
    named = [header for header in dict.fromkeys(headers) if header]
    summary = prompts.render(
        "table_summary",
        **_surroundings(element),
        headers=named,
        row_labels=_row_labels(rows),
        markdown=element.markdown,
    )
    runs = list(_runs(rows))
    if len(runs) <= 1:
        return [_part(element, 0, summary, _printed(element, element.markdown))]
    parts = [_part(element, 0, summary, _printed(element, ""))]
    for number, (page, run) in enumerate(runs, 1):
        markdown = markdown_table(headers, map(row_texts, run))
        text = prompts.render(
            "table_rows",
            section=element.section,
            caption=element.caption,
            headers=named,
            row_labels=_row_labels(run),
            markdown=markdown,
        )
        parts.append(_part(element, number, text, markdown, page))
    return parts


def _runs(rows: list[Row]) -> Iterator[tuple[int, list[Row]]]:
    for page, on_page in groupby(rows, lambda row: max(c.page for c in row.cells if c)):
        run: list[Row] = []
        words = 0
        for row in on_page:
            length = len(re.findall(r"[^\W\d]+", " ".join(row_texts(row))))
            if run and (words + length > RUN_WORDS or len(run) == RUN_ROWS):
                yield page, run
                run, words = [], 0
            run.append(row)
            words += length
        yield page, run


def _row_labels(rows: list[Row]) -> list[str]:
    """Each row's label and any other words in it. Bare figures mean nothing to an embedder."""
    labels = (
        " ".join(t for t in row_texts(row) if t == row.label or re.search(r"[^\W\d]{2}", t))
        for row in rows
    )
    return list(dict.fromkeys(labels))


def _surroundings(element: Element) -> dict[str, object]:
    return {
        "section": element.section,
        "caption": element.caption,
        "neighbours": element.neighbours,
        "notes": element.notes,
    }


def _printed(element: Element, body: str) -> str:
    return "\n".join([element.caption, body, *(note for note in element.notes if note not in body)])


def _part(element: Element, number: int, text: str, printed: str, page: int | None = None) -> Part:
    description = Description(element.id, number, clean(text))
    return Part(description, element.kind, page or element.locations[0].page, printed)
