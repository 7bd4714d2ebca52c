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

/** With a `repairer`, each cell and point is a button that repairs it. */
export function dataTable({ table, chart }, mostRows, repairer) {
  const rows = table ? tableRows(table, repairer) : pointRows(chart?.points ?? [], repairer);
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
function tableRows({ cells, header_rows }, repairer) {
  const grid = [];
  let width = 0;
  for (const cell of cells) {
    width = Math.max(width, cell.column + cell.column_span);
    for (let row = cell.row; row < cell.row + cell.row_span; row++) {
      for (let span = 0; span < cell.column_span; span++) (grid[row] ??= [])[cell.column + span] = cell;
    }
  }
  const figures = new Set(cells.filter((cell) => cell.column > 0 && cell.row >= header_rows && NUMERIC.test(cell.text)).map((cell) => cell.column));
  return Array.from(grid, (line = [], row) => {
    const tag = row < header_rows ? "th" : "td";
    const shown = Array.from({ length: width }, (_, column) => {
      const cell = line[column] ?? { row, column, text: "" };
      if (cell.row !== row || cell.column !== column) return null;
      const align = figures.has(column) && (cell.column_span > 1 ? "spanning" : "figure");
      const text = ["\u2003".repeat(cell.level ?? 0), cell.struck ? h("del", cell.text) : cell.text, cell.marks?.length > 0 && h("sup", cell.marks.join())];
      const content = editable(text, cell, repairer && (() => repairer.cell(cell)), `Row ${row + 1}, column ${column + 1}`);
      return h(tag, { rowspan: cell.row_span, colspan: cell.column_span, class: align }, content);
    });
    return h("tr", shown);
  });
}

function editable(content, { repaired, text }, onclick, place) {
  const shown = repaired ? h("span.repaired", { title: "Set by an analyst" }, content) : content;
  return onclick ? h("button.editable", { onclick, title: "Repair", "aria-label": text === "" && place }, shown) : shown;
}

function pointRows(points, repairer) {
  if (points.length === 0) return [];
  const hasSeries = points.some((point) => point.series);
  const hasUnits = points.some((point) => point.unit && !point.printed.includes(point.unit));
  const value = (point) =>
    point.printed || h("span.number.estimated", { title: "Estimated from the axis" }, number(point.value));
  return [
    h("tr", hasSeries && h("th", "Series"), h("th", "Category"), h("th.figure", "Value"), hasUnits && h("th", "Unit")),
    ...points.map((point, at) => {
      const shown = editable(value(point), point, repairer && (() => repairer.point(at)));
      return h("tr", hasSeries && h("td", point.series), h("td", point.category), h("td.figure", shown), hasUnits && h("td", point.unit));
    }),
  ];
}
