// Values that a person may pick for a cell: the run's candidates, and any fact on the page.

import { get } from "../api.js";
import { h } from "../dom.js";
import { placeOf } from "../parts/answer.js";
import { action, choice, dialog } from "../parts/controls.js";
import { badge } from "../parts/states.js";
import { joined } from "../parts/words.js";
import { rectangle } from "../viewer/viewer.js";

/** The review that makes this value the cell's. */
function picked({ text, value, unit, period, basis, citation: { page, box, labels } }, note) {
  const worded = value == null ? { answer: text } : { value, unit: unit ?? "" };
  return { review: "corrected", ...worded, printed: text, period: period ?? "", basis: basis ?? "", page, box, row: labels[0] ?? "", note };
}

/** Gives the list, and its buttons by the digit that presses each. */
export function candidateList({ candidates, note }, show, save) {
  const keys = {};
  const line = (each, at) => {
    const { citation } = each;
    const sentence = citation.labels.length === 0 && citation.quote !== each.text && citation.quote;
    keys[at + 1] = action("button.small", ["Pick ", h("kbd.wide-only", at + 1)], () => save(picked(each, note)), { "aria-label": `Pick ${each.text}` });
    const said = h("span.stack.tight", h("strong.clip", each.text), h("span.muted.small.clip", joined(citation.labels[0], each.period, each.basis, placeOf(citation), sentence && `“${sentence}”`)));
    return h("div.row.candidate", h("button.source", { onclick: () => show(citation), title: sentence || null, dir: "auto" }, said), each.proposed && badge("As picked elsewhere", "info"), keys[at + 1]);
  };
  const lines = candidates.slice(0, 9).map(line);
  return [lines.length > 0 && h("div.stack.tight", h("h3", "Candidates"), lines), keys];
}

/** A box to click over each cell, chart point and sentence. */
export async function factBoxes(documentId, page, note, save) {
  const { items } = await get(`/v1/documents/${documentId}/pages/${page}/values`);
  const area = ([{ citation: { box: [x0, y0, x1, y1] } }]) => (x1 - x0) * (y1 - y0);
  const labelOf = (each) => joined(each.citation.labels[0], each.period, each.text);
  // A sentence shares its box with each figure in it.
  const choose = (some) =>
    dialog({
      title: "Which is the answer?",
      body: some.map((each, at) => choice({ type: "radio", name: "at", value: at, checked: at === 0 }, labelOf(each))),
      confirm: "Pick",
      submit: (form) => save(picked(some[form.get("at")], note)),
    });
  const boxOf = (some) => {
    const onclick = () => (some.length > 1 ? choose(some) : save(picked(some[0], note)));
    return rectangle("region.pickable", some[0].citation.box, { role: "button", "aria-label": labelOf(some.at(-1)), onclick });
  };
  // Small boxes lie on top, so that each can be reached.
  return [...Map.groupBy(items, (each) => String(each.citation.box)).values()].sort((a, b) => area(b) - area(a)).map(boxOf);
}
