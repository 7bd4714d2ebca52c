// An element as it is shown: its crop, its text, or the data read from it.

import { h } from "../dom.js";
import { number } from "./words.js";

const NUMERIC = /^[^\p{L}]*\d[^\p{L}]*$/u;

export function crop(url, alt = "") {
  return h("img.crop", { src: url, alt, loading: "lazy" });
}

/** A table is rendered, a figure is shown as printed, and a passage is quoted. */
export function preview(element) {
  if (element.table) return dataTable(element, 40);
  if (element.kind === "text") return h("p.passage", { dir: "auto" }, element.markdown);
  return crop(element.crop_url, element.caption);
}

export function dataTable({ table, chart }, mostRows) {
  const rows = table ? tableRows(table) : pointRows(chart?.points ?? []);
  if (rows.length === 0) return null;
  const left = rows.length - mostRows;
  return h(
    "div.data",
    { tabindex: 0, role: "region", "aria-label": "Data" },
    h("table", h("tbody", rows.slice(0, mostRows))),
    left > 0 && h("p.muted.more", `and ${number(left)} more rows`),
  );
}

/** Places that no cell covers get an empty one, or the cells after them would slide left. */
function tableRows({ cells, header_rows }) {
  const grid = [];
  let width = 0;
  for (const cell of cells) {
    width = Math.max(width, cell.column + cell.column_span);
    for (let row = cell.row; row < cell.row + cell.row_span; row++) {
      for (let span = 0; span < cell.column_span; span++) (grid[row] ??= [])[cell.column + span] = cell;
    }
  }
  return Array.from(grid, (line = [], row) => {
    const tag = row < header_rows ? "th" : "td";
    const shown = Array.from({ length: width }, (_, column) => {
      const cell = line[column];
      if (!cell) return h(tag);
      if (cell.row !== row || cell.column !== column) return null;
      const align = column > 0 && NUMERIC.test(cell.text) && "figure";
      return h(tag, { rowspan: cell.row_span, colspan: cell.column_span, class: align }, cell.text);
    });
    return h("tr", shown);
  });
}

function pointRows(points) {
  if (points.length === 0) return [];
  const hasSeries = points.some((point) => point.series);
  const hasUnits = points.some((point) => point.unit && !point.printed.includes(point.unit));
  const value = (point) =>
    point.printed || h("span.number.estimated", { title: "Estimated from the axis" }, number(point.value));
  return [
    h("tr", hasSeries && h("th", "Series"), h("th", "Category"), h("th.figure", "Value"), hasUnits && h("th", "Unit")),
    ...points.map((point) =>
      h("tr", hasSeries && h("td", point.series), h("td", point.category), h("td.figure", value(point)), hasUnits && h("td", point.unit)),
    ),
  ];
}
