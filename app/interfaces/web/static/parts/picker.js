// Choosing documents.

import { fill, h } from "../dom.js";
import { choice, inBatches } from "./controls.js";
import { about, count, joined, number } from "./words.js";

/** Each word must be in the name, the collection or a tag. `year=2024` is that tag, whole. */
export function matching(documents, filter) {
  const words = filter.toLowerCase().match(/(?:"[^"]*"?|[^\s"])+/g)?.map((word) => word.replaceAll('"', "")) ?? [];
  return documents.filter(({ name, collection, metadata }) => {
    const tags = Object.entries(metadata).map(([key, value]) => `${key}=${value}`.toLowerCase());
    const text = [name, collection, ...tags].join(" ").toLowerCase();
    const isTag = (word) => tags.some((tag) => (word.endsWith("=") ? tag.startsWith(word) : `${tag} `.startsWith(`${word} `)));
    return words.every((word) => (word.includes("=") ? isTag(word) : text.includes(word)));
  });
}

export function filterBox(oninput) {
  const placeholder = "Filter by name, company, year or tag";
  return h("input.grow", { type: "search", placeholder, "aria-label": "Filter documents", oninput });
}

/** Keeps the set `chosen` of ids up to date. */
export function documentPicker(documents, chosen) {
  const [list, more, tally] = [h("div"), h("div"), h("span.muted.small.grow")];
  const filter = filterBox(draw);
  const shown = () => matching(documents, filter.value);
  const mark = (id, isChosen) => (isChosen ? chosen.add(id) : chosen.delete(id));
  const recount = () => fill(tally, `${number(chosen.size)} of ${count(documents.length, "document")} chosen`);
  const all = (label, isChosen) => {
    const onclick = () => {
      for (const each of shown()) mark(each.id, isChosen);
      draw();
    };
    return h("button.tool", { type: "button", onclick }, label);
  };

  function line(each) {
    const onchange = (event) => {
      mark(each.id, event.target.checked);
      recount();
    };
    return choice(
      { type: "checkbox", checked: chosen.has(each.id), onchange },
      h("span.clip.grow", { title: each.name }, each.name),
      h("span.muted.small.clip", joined(about(each), each.collection !== "default" && each.collection)),
    );
  }

  function draw() {
    fill(more, inBatches(list, shown().toSorted((a, b) => chosen.has(b.id) - chosen.has(a.id)), line, 200), !list.firstChild && h("p.muted", "None match."));
    recount();
  }

  // Enter in the filter would otherwise send the form with everything still chosen.
  filter.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  draw();
  return h(
    "div.stack",
    h("div.row", filter),
    h("div.picker", list, more),
    h("div.row", tally, all("Choose these", true), all("Clear these", false)),
  );
}
