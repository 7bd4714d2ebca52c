"""One element in its other forms: as data, and as a model sees it."""

from app.exhibit import Exhibit
from app.use_cases.asking import pixels
from app.use_cases.prompting import current_prompts
from generation.context import element_view
from generation.evidence import Evidence
from store.documents import Visible
from store.elements import Element
from store.errors import NotFound
from store.grids import body_rows, column_labels, row_texts
from store.spreadsheets.writing import Value


def sent_to_model(exhibit: Exhibit, element_id: str, visible: Visible) -> list[str | bytes]:
    element = exhibit.store.elements.get(element_id, visible)
    evidence = Evidence(element, exhibit.store.documents.get(element.document_id))
    return element_view(evidence, current_prompts(exhibit), pixels(exhibit))


def data_rows(element: Element) -> list[list[Value]]:
    """The header first."""
    if table := element.table:
        header = [column_labels(table)] if table.header_rows else []
        return [list(row) for row in (*header, *map(row_texts, body_rows(table)))]
    if not (element.chart and element.chart.points):
        raise NotFound("No data was read from this element.", "Only tables and charts have any.")
    rows: list[list[Value]] = [["Series", "Category", "Value", "Unit", "Printed", "Origin"]]
    for point in element.chart.points:
        origin = "estimated" if point.measured else "repaired" if point.repaired else "found"
        rows.append([point.series, point.category, point.value, point.unit, point.printed, origin])
    return rows
