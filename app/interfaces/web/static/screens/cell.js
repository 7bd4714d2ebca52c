// Reviewing one cell of a questionnaire, with its page beside it.

import { get, may, put } from "../api.js";
import { fill, h, onKeys } from "../dom.js";
import { placeOf, showCitation, tracedText } from "../parts/answer.js";
import { action, chips, copyLink, field, keyHints } from "../parts/controls.js";
import { badge, failure, notice } from "../parts/states.js";
import { ANSWER_STATUS, joined, number } from "../parts/words.js";
import { Viewer } from "../viewer/viewer.js";

export class CellPanel {
  #viewer = new Viewer();
  #body = h("div.stack.review");
  node = h("aside.cell-panel", { hidden: true, "aria-label": "Cell" }, this.#body, this.#viewer.node);
  #path;
  #grid;
  #onReviewed;
  #place = null;
  #drawn = null; // the grid's brief form of the cell that the panel shows
  #keys = {};

  constructor(path, grid, onReviewed) {
    [this.#path, this.#grid, this.#onReviewed] = [path, grid, onReviewed];
    const press = (key) => () => this.#place && this.#keys[key]?.click();
    onKeys(document, { Escape: () => this.#close(), a: press("a"), c: press("c"), n: () => this.#place && grid.next() });
    // Whoever turns the page while correcting is looking for the value, and finds it there.
    this.#viewer.node.addEventListener("turned", () => {
      const page = this.#body.querySelector("input[name=page]");
      if (page) page.value = this.#viewer.page;
    });
  }

  open(place) {
    this.#place = place;
    this.node.hidden = false;
    history.replaceState(null, "", `?document=${place.document.id}&question=${place.row + 1}`);
    this.#draw();
  }

  /** A run may fill the open cell. What is being typed is left alone. */
  update() {
    if (this.#place && this.#place.cell !== this.#drawn && !this.#body.querySelector("form")) this.#draw();
  }

  #close() {
    this.#place = null;
    this.node.hidden = true;
    this.#grid.close();
  }

  /** The keys do nothing until the cell is shown, so that none is accepted unseen. */
  async #draw() {
    const place = this.#place;
    const brief = (this.#drawn = place.cell);
    const isCurrent = () => place === this.#place && brief === this.#drawn;
    this.#keys = {};
    this.#body.inert = true;
    try {
      // A review's reply is the whole cell already.
      const cell = !brief || brief.finding ? brief : await get(this.#pathOf(place));
      if (isCurrent()) this.#show(cell, place.document);
    } catch (error) {
      if (!isCurrent()) return;
      fill(this.#body, this.#heading(), failure(error, () => this.#draw()));
      this.#viewer.clear();
    }
    if (isCurrent()) this.#body.inert = false;
  }

  #pathOf({ document, row }) {
    return `${this.#path}/cells/${document.id}/${row + 1}`;
  }

  #show(cell, document) {
    if (!cell) {
      this.#viewer.show({ document_id: document.id, page: 1 });
      const why = document.status === "ready" ? "No run has filled this cell yet." : `The document is ${document.status}, so it cannot be searched.`;
      return fill(this.#body, this.#heading(), notice(why));
    }
    const { finding, correction } = cell;
    const show = (at) => showCitation(this.#viewer, finding.citations[at]);
    const first = finding.figure?.citations[0] ?? 0;
    if (correction?.page || finding.citations.length === 0) this.#viewer.show({ document_id: document.id, page: correction?.page ?? 1 });
    else show(first);
    const places = finding.citations.map((each, at) => [at, joined(placeOf(each), each.kind)]);
    fill(
      this.#body,
      this.#heading(),
      correction && correctionView(correction),
      cell.changed_from && this.#change(cell),
      findingView(finding, show, Boolean(correction)),
      places.length > 1 && chips("Citations", places, correction?.page ? null : first, show),
      this.#actions(cell),
      may("write") && keyHints({ A: "accept", C: "correct", N: "next", "↑ ↓ ← →": "move", Esc: "close" }),
    );
  }

  #heading() {
    const { question, document } = this.#place;
    return h(
      "div.review-heading",
      h("div.stack.tight", h("span.muted.small.clip", joined(question.reference, document.name)), h("h2", { dir: "auto" }, question.text)),
      h("button.tool", { "aria-label": "Close", title: "Close (Esc)", onclick: () => this.#close() }, "✕"),
    );
  }

  #change({ changed_from: old, review }) {
    const was = old.status === "answered" ? old.answer : ANSWER_STATUS[old.status][0];
    const lead = review === "accepted" ? "You accepted this, and it still stands: " : "The run before found: ";
    const look = old.citations.length > 0 && h("button.tool", { onclick: () => showCitation(this.#viewer, old.citations[0]) }, placeOf(old.citations[0]));
    return notice([h("strong", lead), was, look], "warn");
  }

  #actions(cell) {
    const { finding, review, changed_from } = cell;
    const isSettled = review === "accepted" && !changed_from;
    const label = finding.status === "not_found" ? "Accept as not found" : review === "open" ? "Accept" : "Accept the run's answer";
    const canAccept = may("write") && !isSettled && ["answered", "not_found"].includes(finding.status);
    const accept = () => this.#review({ review: "accepted", answer_id: finding.answer_id }, true);
    this.#keys = {
      a: canAccept ? action(`button.small${review === "open" ? ".primary" : ""}`, label, accept, { title: "Accept and go to the next (A)" }) : null,
      c: may("write") ? action("button.small", review === "corrected" ? "Edit correction" : "Correct", () => this.#correct(cell), { title: "Correct (C)" }) : null,
    };
    const { a: acceptButton, c: correctButton } = this.#keys;
    // A stray key must not throw away what a person has typed or accepted.
    if (review !== "open") this.#keys.a = null;
    return h(
      "div.row",
      isSettled && badge("Accepted", "good"),
      acceptButton,
      correctButton,
      may("write") && review !== "open" && action("tool", "Undo", () => this.#review({ review: "open" })),
      h("span.grow"),
      copyLink(location.href),
      finding.answer_id && h("a.tool", { href: `/answers/${finding.answer_id}` }, "Evidence"),
      h("button.tool", { title: "Next cell (N)", onclick: () => this.#grid.next() }, "Next ›"),
    );
  }

  #correct({ correction, finding }) {
    const { value, unit, answer, page, note } = correction ?? { value: finding.figure?.value, unit: finding.figure?.unit, page: this.#viewer.page };
    const fault = h("div");
    const cancel = () => {
      this.#draw();
      this.#grid.focus();
    };
    const form = h(
      "form.stack",
      h(
        "div.correction",
        field("Value", h("input", { name: "value", inputmode: "decimal", value, pattern: "-?\\d+(\\.\\d+)?", title: "Digits, with a point for decimals and no thousands separators" })),
        field("Unit", h("input", { name: "unit", value: unit, maxlength: 100 })),
        field("Page", h("input", { name: "page", type: "number", min: 1, max: this.#place.document.page_count, value: page })),
      ),
      field("Answer in words", h("input", { name: "answer", value: answer, placeholder: "Where it is not a number, such as “Not disclosed”" })),
      field("Note", h("input", { name: "note", value: note })),
      fault,
      h("div.row", h("button.button.small.primary", "Save"), h("button.button.small", { type: "button", onclick: cancel }, "Cancel")),
    );
    form.addEventListener("keydown", (event) => event.key === "Escape" && (event.stopPropagation(), cancel()));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const typed = Object.fromEntries(new FormData(form));
      const [value, page] = [typed.value, typed.page].map((text) => (text === "" ? null : Number(text)));
      this.#review({ review: "corrected", ...typed, value, page }).catch((error) => fill(fault, notice(error.message, "bad")));
    });
    this.#keys = {};
    fill(this.#body, this.#heading(), form);
    form.elements.value.select();
  }

  async #review(body, goOn = false) {
    const place = this.#place;
    try {
      this.#grid.put(await put(this.#pathOf(place), body));
      if (place !== this.#place) return;
      this.#draw();
      if (goOn) this.#grid.next();
      else this.#grid.focus();
    } finally {
      this.#onReviewed();
    }
  }
}

function correctionView({ value, unit, answer, page, note }) {
  const said = joined(value !== null && `${number(value)} ${unit}`, answer, page && `page ${page}`);
  return notice([h("strong", "Corrected: "), said, note && h("span.small.line", note)], "info");
}

function findingView({ status, answer, numbers, reason }, show, isOverruled) {
  const said = status === "answered" ? tracedText(answer, numbers, show) : h("p", badge(...ANSWER_STATUS[status]), " ", status === "not_found" ? answer : reason);
  return h("div.stack.tight", isOverruled && h("h3", "The run found"), said);
}
