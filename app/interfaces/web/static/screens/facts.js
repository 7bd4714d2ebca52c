// Facts: one measure across reports, by company and year, with the page beside it.

import { get } from "../api.js";
import { fill, h, onKeys } from "../dom.js";
import { documentName } from "../parts/answer.js";
import { barTable } from "../parts/bars.js";
import { download } from "../parts/controls.js";
import { factTabs, qualifiers } from "../parts/facts.js";
import { empty, load, notice, setTitle } from "../parts/states.js";
import { count, joined, number, quantity } from "../parts/words.js";
import { Viewer } from "../viewer/viewer.js";

const FACTS_AT_ONCE = 400;
const FIELDS = { q: "A measure, such as Scope 1 emissions", period: "Year", unit: "Unit" };

export async function render() {
  setTitle("Facts");
  const query = new URLSearchParams(location.search);
  const viewer = new Viewer(empty("The page appears here", "Click a value to see where it is printed."));
  const found = h("section.stack.loose", { "aria-live": "polite" });
  const input = ([name, label]) => h("input", { name, value: query.get(name), placeholder: label, "aria-label": label, required: name === "q", autofocus: name === "q", dir: "auto" });
  const form = h("form.fact-search", Object.entries(FIELDS).map(input), h("button.button.primary", "Search"));

  function show(fact) {
    viewer.show({ ...fact, labels: [fact.row, fact.period].filter(Boolean) });
    viewer.reveal();
  }

  function search() {
    for (const [name, value] of new FormData(form)) value.trim() ? query.set(name, value.trim()) : query.delete(name);
    history.replaceState(null, "", `?${query}`);
    load(found, async () => results(await inOneUnit(query), query, show), "Searching…");
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  onKeys(document, { "/": () => form.elements.q.select() });
  if (query.get("q")) search();
  else fill(found, empty("Every figure in the library, as data", "Search for a measure to see it by company and year. Give a unit to convert to it."));
  return h("div.split.facts", h("div.pane.stack.loose", factTabs(), form, found), viewer.node);
}

/** With no unit asked for, all that can be are given in the best match's. */
async function inOneUnit(query) {
  const listed = (asked) => get(`/v1/facts?${new URLSearchParams([...query, ...asked])}&limit=${FACTS_AT_ONCE}`);
  const found = await listed([]);
  const [unit, other] = new Set(found.items.map((fact) => fact.unit).filter(Boolean));
  if (!other || query.has("unit")) return found;
  // A unit that is not known converts to nothing, and is refused.
  const { items } = await listed([["unit", unit]]).catch(() => found);
  const converted = new Map(items.map((fact) => [fact.id, fact]));
  return { ...found, items: found.items.map((fact) => converted.get(fact.id) ?? fact) };
}

function results({ items, next_offset }, query, show) {
  const series = seriesOf(items.filter((fact) => fact.value !== null));
  if (series.length === 0) return empty("No figure matches", "Use the words that reports put on their rows, or leave out the year and the unit.");
  const chart = h("div");
  const charted = firstOfEachCompany(series);
  const draw = () => fill(chart, charted.size > 0 && h("div.card", bars([...charted], show)));
  const toggle = (each) => (charted.delete(each) || charted.add(each), draw());
  const file = (selector, label, format) => download(selector, label, `/v1/facts?${query}&format=${format}`, `facts.${format}`);
  draw();
  return [
    h("div.row", h("span.muted.grow", count(items.length, "fact")), file("button.small", "CSV", "csv"), file("button.small", "XLSX", "xlsx")),
    next_offset !== null && notice(`These are the best ${number(items.length)} matches. The export has them all.`),
    table(series, charted, toggle, show),
    chart,
  ];
}

/** One for each row of a report. Two reports are never merged, since one may restate the other. */
function seriesOf(facts) {
  const groups = Map.groupBy(facts, (fact) => JSON.stringify([fact.document_id, fact.label, fact.unit, qualifiers(fact)]));
  return [...groups.values()].map((same) => ({ first: same[0], byYear: Map.groupBy(same, (fact) => fact.year ?? 0) }));
}

function firstOfEachCompany(series) {
  const inUnit = series.filter(({ first }) => first.unit === series[0].first.unit);
  return new Set([...Map.groupBy(inUnit, ({ first }) => first.entity || first.document_id).values()].map(([best]) => best));
}

function table(series, charted, toggle, show) {
  const yearsOf = (some) => some.flatMap(({ byYear }) => [...byYear.keys()]).sort((a, b) => b - a);
  // Reported years come first, so that a far-off target does not push them out of sight.
  const best = yearsOf(series.filter(({ first }) => !["target", "forecast"].includes(first.standing)));
  const years = [...new Set([...yearsOf(series).filter((year) => year && year <= best[0]), ...yearsOf(series)])];
  const value = (fact, _, same) =>
    h("button.number.found", { title: joined(fact.period, `printed as ${fact.printed}`), onclick: () => show(fact) }, same.length > 1 && h("span.muted.small", `${fact.period} `), number(fact.value));
  const row = (each) => {
    const { first, byYear } = each;
    const tick = h("input", { type: "checkbox", checked: charted.has(each), "aria-label": "Show in the chart", onchange: () => toggle(each) });
    const name = h("span.stack.tight", { title: first.label, dir: "auto" }, h("span.measure", h("strong", first.entity), " ", first.row), h("span.muted.small", joined(first.unit, qualifiers(first))), h("span.row.muted.small", documentName(first.document_id)));
    return h("tr", h("th", { scope: "row" }, h("label.choice", tick, name)), years.map((year) => h("td.figure", h("div.stack.tight", byYear.get(year)?.map(value)))));
  };
  const head = h("tr", h("th", "Measure"), years.map((year) => h("th.figure", year || "No year")));
  return h("div.card.flush.fact-table", { tabindex: 0 }, h("table", h("thead", head), h("tbody", series.map(row))));
}

function bars(series, show) {
  const facts = series.flatMap(({ byYear }) => [...byYear].sort(([a], [b]) => a - b).flatMap(([, same]) => same));
  const item = (fact) => ({ ...fact, name: joined(fact.entity, fact.period, fact.row, qualifiers(fact)), text: quantity(fact.value, fact.unit), onclick: () => show(fact) });
  return barTable(facts.map(item), "Chart");
}
