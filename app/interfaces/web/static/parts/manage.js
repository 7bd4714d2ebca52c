// Changing and deleting a document.

import { patch } from "../api.js";
import { h } from "../dom.js";
import { confirmDeletion, dialog } from "./controls.js";

const USUAL_TAGS = ["title", "company", "year"];

/** Resolves to the changed document, or to undefined. */
export function editMetadata({ id, name, metadata }) {
  const known = [...new Set([...USUAL_TAGS, ...Object.keys(metadata)])];
  const line = (key) => [
    h("input", { name: "key", value: key, readonly: Boolean(key), placeholder: "Name", "aria-label": "Tag name", tabindex: key && -1 }),
    h("input", { name: "value", value: metadata[key], "aria-label": key || "Tag value", dir: "auto", autofocus: key === known[0] }),
  ];
  const tags = h("div.tags", known.map(line), line(""));
  const more = h("button.tool.more", { type: "button", onclick: () => tags.append(...line("")) }, "Add another tag");

  // Only what was changed is sent, so that the rest can still be inferred anew.
  function submit(form) {
    const values = form.getAll("value");
    const pairs = form.getAll("key").map((key, at) => [key, values[at]]);
    const changed = pairs.filter(([key, value]) => value !== (metadata[key] ?? ""));
    return patch(`/v1/documents/${id}`, { metadata: Object.fromEntries(changed) });
  }

  const hint = h("p.muted", "Questions that name a company or a year use these. An empty value removes a tag.");
  return dialog({ title: name, body: [hint, tags, more], confirm: "Save", submit });
}

export function deleteDocument({ id, name }) {
  const consequence = "Its pages go, with every answer that read it. This cannot be undone.";
  return confirmDeletion(name, consequence, `/v1/documents/${id}`);
}
