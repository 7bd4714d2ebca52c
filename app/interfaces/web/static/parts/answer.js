// An answer's text, with each number traced, and its citations.

import { getOnce } from "../api.js";
import { h } from "../dom.js";
import { capital, joined } from "./words.js";

const ORIGINS = {
  found: "printed in the source",
  computed: "computed from cited figures",
  estimated: "estimated from a picture",
  counted: "counted by the model, and not checked",
};

/** `choose(index)` shows a citation. A computed number steps through its operands. */
export function tracedText(text, numbers, choose) {
  const characters = Array.from(text); // spans count code points
  const parts = [];
  let at = 0;
  for (const traced of numbers.toSorted((a, b) => a.span[0] - b.span[0])) {
    const [start, end] = traced.span;
    if (start < at) continue;
    let clicks = 0;
    const onclick = () => choose(traced.citations[clicks++ % traced.citations.length]);
    const title = joined(capital(ORIGINS[traced.origin]), traced.expression);
    const shown = characters.slice(start, end).join("");
    parts.push(characters.slice(at, start).join(""));
    parts.push(h("button.number", { class: traced.origin, title, onclick }, shown));
    at = end;
  }
  return h("p.answer-text", { dir: "auto" }, parts, characters.slice(at).join(""));
}

/** Says what the styles in use mean, and shows each sum. */
export function legend(numbers) {
  const origins = [...new Set(numbers.map((each) => each.origin))];
  const sums = numbers.filter((each) => each.expression);
  return [
    sums.map((each) => h("p.small", h("code", `${each.text} = ${each.expression}`))),
    h(
      "div.row.small.muted",
      origins.map((origin) => h("span", h("span.number", { class: origin }, origin), ` ${ORIGINS[origin].replace(`${origin} `, "")}`)),
    ),
  ];
}

export const placeOf = (citation) => citation.place || citation.label || `page ${citation.page}`;

export function documentName(id) {
  const name = h("span.clip", "…");
  getOnce(`/v1/documents/${id}`).then(
    (found) => (name.textContent = name.title = found.name),
    () => (name.textContent = "A deleted document"),
  );
  return name;
}

/** Shows the citation at once, and then lets the viewer step through its element's other places. */
export async function showCitation(viewer, citation) {
  const turn = viewer.show(citation);
  // A newer parser may have given the element another id. The citation stands without it.
  const element = await getOnce(`/v1/elements/${citation.element_id}`).catch(() => null);
  if (!element) return;
  const holds = ({ document_id, page, box: [x0, y0, x1, y1] }) => {
    const [x, y] = [0, 1].map((axis) => (citation.box[axis] + citation.box[axis + 2]) / 2);
    return document_id === citation.document_id && page === citation.page && x0 <= x && x <= x1 && y0 <= y && y <= y1;
  };
  const at = Math.max(element.locations.findIndex(holds), 0);
  viewer.offerPlaces(turn, element.locations.with(at, citation), at);
}
