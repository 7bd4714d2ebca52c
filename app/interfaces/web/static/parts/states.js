// Empty, loading and error states, and short messages.

import { fill, h } from "../dom.js";

const TOAST_MS = { "": 3000, bad: 9000 };

export const waiting = (text = "Loading…") => h("p.waiting", { role: "status" }, text);
export const badge = (text, tone) => h("span.badge", { class: tone }, text);

export function notice(text, tone) {
  return h("p.notice", { class: tone, role: tone === "bad" && "alert" }, text);
}

export function empty(title, text, ...actions) {
  return h("div.empty", h("h2", title), h("p", text), h("div.row", actions));
}

export function failure(error, retry) {
  const isGone = error.status === 404;
  const action = isGone
    ? h("a.button", { href: document.querySelector("nav [aria-current]").href }, "Go back")
    : h("button.button", { onclick: retry }, "Try again");
  const state = empty(isGone ? "Not found" : "That did not work", isGone ? error.cause : error.message, action);
  state.setAttribute("role", "alert");
  return state;
}

const latest = new WeakMap();

/** Fills `slot` with what `make` gives, or with its failure. Only the latest call shows. */
export async function load(slot, make, text) {
  const turn = Symbol();
  latest.set(slot, turn);
  if (text || !slot.firstChild) fill(slot, waiting(text));
  let content;
  try {
    content = await make();
  } catch (error) {
    if (error.status === undefined) console.error(error);
    content = failure(error, () => load(slot, make, text ?? "Loading…"));
  }
  if (latest.get(slot) === turn) fill(slot, content);
}

/** A slot that fills itself. */
export function lazily(make, text) {
  const slot = h("div.stack");
  load(slot, make, text);
  return slot;
}

export function toast(text, tone = "") {
  const message = h("p", { class: tone }, text);
  fill(document.querySelector("#toasts"), message);
  setTimeout(() => message.remove(), TOAST_MS[tone]);
}

export function progress({ done, total }, label) {
  return h("progress", { max: total || 1, value: done, "aria-label": label });
}

export function setTitle(text) {
  document.title = `${text} · Exhibit`;
}
