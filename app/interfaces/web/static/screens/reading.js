// What goes with an answer: its values as bars, other facts that fit, and how the question was read.

import { h } from "../dom.js";
import { documentName, placeOf } from "../parts/answer.js";
import { barTable } from "../parts/bars.js";
import { capital, joined } from "../parts/words.js";

/** For an answer over several years or companies. `choose(index)` shows a citation. */
export function resultBars({ result, numbers }, choose) {
  const items = result.map((item) => {
    const cited = numbers.find((each) => each.value === item.value)?.citations[0] ?? 0;
    return { ...item, name: joined(item.entity, item.period, item.basis), onclick: () => choose(cited) };
  });
  const isSeries = items.length > 1 && items.every((each) => each.value !== null) && new Set(items.map((each) => each.name)).size === items.length;
  return isSeries && barTable(items, "The values");
}

export function alternativeList(alternatives, isClaim, show) {
  const line = ({ text, entity, period, basis, citation }) =>
    h(
      "button.card.stack.tight.clickable.alternative",
      { onclick: () => show(citation), dir: "auto" },
      h("span", h("strong", text), " ", joined(entity, period, basis)),
      h("span.muted.small.passage", citation.labels.join(" › ") || citation.quote),
      h("span.row.muted.small", documentName(citation.document_id), placeOf(citation)),
    );
  return alternatives.length > 0 && [h("h3.spaced", isClaim ? "Other figures that fit" : "Figures that may fit"), alternatives.map(line)];
}

export function howItWasRead({ plan, read_as, question, steps, collections, metadata }) {
  const filters = [...(collections ?? []), ...Object.entries(metadata).map((tag) => tag.join("="))];
  const isReworded = read_as && read_as !== question;
  return [
    filters.length > 0 && h("p.muted.small", { dir: "auto" }, `Asked in: ${joined(...filters)}`),
    isReworded && h("p.muted.small", { dir: "auto" }, `Read as: ${read_as}`),
    plan && h("details.small.plan", h("summary", "How the question was read"), h("ul", planStep(plan))),
    steps.length > 0 && h("details.small.plan", h("summary", "The model's steps"), h("ul", steps.map(modelStep))),
  ];
}

const modelStep = ({ tool, asked, error }) => h("li", { dir: "auto" }, joined(capital(tool.replaceAll("_", " ")), asked, error));

function planStep({ operation, operands, words, entity, period, unit }) {
  const name = operation === "select" ? `Find “${words}”` : joined(capital(operation.replaceAll("_", " ")), words);
  return h("li", { dir: "auto" }, joined(name, entity, period, unit && `in ${unit}`), operands.length > 0 && h("ul", operands.map(planStep)));
}
