// Changing and deleting a document.

import { allDocuments, get, patch, post } from "../api.js";
import { h } from "../dom.js";
import { action, confirmDeletion, dialog, field } from "./controls.js";
import { badge } from "./states.js";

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
    const pairs = form.getAll("key").map((key, at) => [key.trim().toLowerCase(), values[at].trim()]);
    checkTags(pairs.slice(known.length), pairs);
    const changed = pairs.filter(([key, value]) => value !== (metadata[key] ?? ""));
    return patch(`/v1/documents/${id}`, { metadata: Object.fromEntries(changed) });
  }

  const hint = h("p.muted", "Questions that name a company or a year use these. An empty value removes a tag.");
  return dialog({ title: name, body: [hint, tags, more], confirm: "Save", submit });
}

function checkTags(added, all) {
  for (const [key, value] of added) {
    if (key && !value) throw new Error(`The tag “${key}” has no value. Give it one, or clear its name.`);
    if (value && !key) throw new Error(`“${value}” has no tag name. Give it one, or clear it.`);
    if (key && all.filter(([other]) => other === key).length > 1) throw new Error(`There are two tags called “${key}”. Keep one.`);
  }
}

/** Asks whose report it is, where the reader was unsure. */
export function companyQuestion(found, onChanged) {
  if (found.possible_companies.length === 0) return null;
  const say = (company) => () => patch(`/v1/documents/${found.id}`, { metadata: { company } }).then(onChanged);
  const other = async () => {
    const changed = await editMetadata(found);
    if (changed) onChanged(changed);
  };
  const names = found.possible_companies.map((name) => action("chip", name, say(name)));
  return h("div.row.small.whose", badge("Whose report is it?", "warn"), names, action("tool", "Another", other), action("tool", "Nobody's", say("")));
}

/** The collections that the key covers, or else those in use. */
export const collectionNames = (me, documents) => me.collections ?? [...new Set(["default", ...documents.map((each) => each.collection)])];

export async function moveDocument({ id, name, collection }) {
  const names = collectionNames(...(await Promise.all([get("/v1/me"), allDocuments()])));
  const body = [
    field("Collection", h("input", { name: "collection", value: collection, list: "move-to", required: true })),
    h("datalist", { id: "move-to" }, names.map((value) => h("option", { value }))),
    h("p.muted", "It keeps its links, repairs and reviews. Only keys for that collection will see it."),
  ];
  const submit = (form) => post(`/v1/documents/${id}/move`, { collection: form.get("collection").trim() });
  return dialog({ title: `Move ${name}`, body, confirm: "Move", submit });
}

export function deleteDocument({ id, name }) {
  const consequence = "Its pages go, with every answer that cites it. This cannot be undone.";
  return confirmDeletion(name, consequence, `/v1/documents/${id}`);
}
