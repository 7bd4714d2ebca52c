// Buttons, fields and dialogs.

import { remove, send } from "../api.js";
import { fill, h } from "../dom.js";
import { notice, toast } from "./states.js";

/** A button that cannot be pressed twice while its work is under way, and reports a failure. */
export function action(selector, label, work, attributes = {}) {
  const button = h(`button.${selector}`, { type: "button", ...attributes }, label);
  // The second click of a double one may land on another button that has come in this one's place.
  button.addEventListener("click", ({ detail }) => detail < 2 && busy(button, work, (error) => toast(error.message, "bad")));
  return button;
}

async function busy(button, work, onFailure) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    onFailure(error);
  } finally {
    button.ariaBusy = null;
  }
}

export const field = (label, control) => h("label.field", h("span", label), control);
export const choice = (attributes, ...label) => h("label.choice", h("input", attributes), label);

/**
 * Resolves to what `submit` gives, or to undefined if dismissed. A failure keeps it open.
 * With no `confirm`, it can only be closed.
 */
export function dialog({ title, body, confirm, submit = () => true, danger = false }) {
  return new Promise((resolve) => {
    const fault = h("div");
    const button = h("button.button", { class: danger ? "danger" : "primary" }, confirm);
    const cancel = h("button.button", { type: "button", autofocus: danger }, confirm ? "Cancel" : "Close");
    const form = h("form.stack", h("h2", title), body, fault, h("footer", confirm && button, cancel));
    const box = h("dialog", { "aria-label": title }, form);
    let result;
    const finish = async () => {
      result = await submit(new FormData(form));
      box.close();
    };
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      busy(button, finish, (error) => fill(fault, notice(error.message, "bad")));
    });
    cancel.addEventListener("click", () => box.close());
    box.addEventListener("close", () => {
      box.remove();
      resolve(result);
    });
    document.body.append(box);
    box.showModal();
  });
}

/** Loads the screen again, once nobody is typing in a dialog. */
export function reloadWhenIdle() {
  const open = document.querySelector("dialog[open]");
  if (open) open.addEventListener("close", () => location.reload());
  else location.reload();
}

/** Asks, deletes, and asks again if the server says that people's work would go too. */
export async function confirmDeletion(name, consequence, path) {
  const ask = (text, confirm, submit) =>
    dialog({ title: `Delete ${name}?`, body: h("p", text), confirm, danger: true, submit });
  const outcome = await ask(consequence, "Delete", () =>
    remove(path).then(
      () => true,
      (error) => (error.status === 409 ? error : Promise.reject(error)),
    ),
  );
  if (!(outcome instanceof Error)) return outcome;
  return ask(outcome.cause, "Delete anyway", () => remove(`${path}?confirm=true`).then(() => true));
}

/** With no path, the address as it is at the click. */
export function copyLink(path = "") {
  return action("tool", "Copy link", async () => {
    const url = new URL(path, location.href).href;
    try {
      await navigator.clipboard.writeText(url);
      toast("Link copied");
    } catch {
      // There is no clipboard over plain HTTP.
      const input = h("input", { value: url, readonly: true, onfocus: () => input.select() });
      await dialog({ title: "Copy this link", body: input });
    }
  });
}

/** Fetched rather than linked, so that a refusal shows as a message and not as a page of JSON. */
export function download(selector, label, path, name) {
  return action(selector, label, async () => {
    const response = await send("GET", path);
    const given = response.headers.get("Content-Disposition")?.match(/filename\*=UTF-8''(.*)/i);
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: name ?? decodeURIComponent(given[1]) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

/** Buttons of which one is pressed. `options` holds [value, label] pairs. */
export function chips(label, options, chosen, onChoose) {
  const buttons = options.map(([value, text]) => {
    const button = h("button.chip", { type: "button", "aria-pressed": String(value === chosen) }, text);
    button.addEventListener("click", () => {
      for (const each of buttons) each.ariaPressed = String(each === button);
      onChoose(value);
    });
    return button;
  });
  return h("div.row.chips", { role: "group", "aria-label": label }, buttons);
}

export function keyHints(meanings) {
  const hint = ([keys, meaning]) => h("span", keys.split(" ").map((key) => [h("kbd", key), " "]), meaning);
  return h("div.row.keys.wide-only", Object.entries(meanings).map(hint));
}

/** Shows a long list some at a time. Gives the button that shows more. */
export function inBatches(slot, items, show, size) {
  const more = h("button.button.more", { type: "button", onclick: next });
  let shown = 0;
  function next() {
    slot.append(...items.slice(shown, (shown += size)).map(show));
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
  }
  fill(slot);
  next();
  return more;
}
