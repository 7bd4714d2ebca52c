// Reviewing one cell of a questionnaire, with its page beside it.

import { get, may, put } from "../api.js";
import { fill, h, onKeys } from "../dom.js";
import { placeOf, showCitation, tracedText } from "../parts/answer.js";
import { action, chips, copyLink, keyHints } from "../parts/controls.js";
import { badge, failure, notice } from "../parts/states.js";
import { ANSWER_STATUS, joined } from "../parts/words.js";
import { Viewer } from "../viewer/viewer.js";
import { candidateList, factBoxes } from "./candidates.js";
import { correctionForm, correctionView, historyView } from "./correction.js";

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
    // A key that is held down would go on to the next cell, unseen.
    const press = ({ key, repeat }) => this.#place && !repeat && this.#keys[key] && this.#keys[key].click();
    const pressing = Object.fromEntries([..."acdpu123456789"].map((key) => [key, press]));
    onKeys(document, { ...pressing, Escape: () => this.#close(), n: () => this.#place && grid.next() });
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
    this.#viewer.offerBoxes(null);
    this.#body.inert = true;
    try {
      const cell = brief && (await get(this.#pathOf(place)));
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
    const { correction } = cell;
    const standing = cell.accepted ?? cell.finding;
    const look = (citation) => showCitation(this.#viewer, citation);
    const show = (at) => look(standing.citations[at]);
    const first = standing.figure?.citations[0] ?? 0;
    if (correction?.page || standing.citations.length === 0) this.#viewer.show({ document_id: document.id, page: correction?.page ?? 1, box: correction?.box });
    else show(first);
    const places = standing.citations.map((each, at) => [at, joined(placeOf(each), each.kind)]);
    const [candidates, digits] = may("write") ? candidateList(cell, look, (body) => this.#review(cell, body, cell.review === "open")) : [];
    fill(
      this.#body,
      this.#heading(),
      correction && correctionView(correction),
      cell.note && h("p.small", { dir: "auto" }, h("strong", "Note: "), cell.note),
      cell.unlike.length > 0 && notice(unlikeness(cell, this.#grid.norms[cell.question - 1]), "warn"),
      cell.changed_from && this.#change(cell),
      findingView(standing, show, Boolean(correction)),
      cell.status !== "answered" && candidates,
      places.length > 1 && chips("Citations", places, correction?.page ? null : first, show),
      this.#actions(cell, standing, digits),
      cell.status === "answered" && candidates,
      historyView(cell.history),
      may("write") && keyHints({ A: "accept", C: "correct", D: "not disclosed", P: "pick on the page", U: "undo", N: "next", Esc: "close" }),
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

  #change({ changed_from, finding, review }) {
    const [lead, other] = review === "accepted" ? ["What you accepted stands. The latest run found: ", finding] : ["An earlier run found: ", changed_from];
    const said = other.status === "answered" ? other.answer : ANSWER_STATUS[other.status][0];
    const look = other.citations.length > 0 && h("button.tool", { onclick: () => showCitation(this.#viewer, other.citations[0]) }, placeOf(other.citations[0]));
    return notice([h("strong", lead), said, look], "warn");
  }

  #actions(cell, standing, digits) {
    const { finding, review, changed_from, note } = cell;
    const isOpen = review === "open";
    const isSettled = review === "accepted" && !changed_from;
    const label = finding.status === "not_found" ? "Accept as not found" : isOpen ? "Accept" : "Accept the run's answer";
    const canAccept = !isSettled && ["answered", "not_found"].includes(finding.status);
    const save = (body, goOn) => () => this.#review(cell, body, goOn);
    const buttons = may("write") && {
      a: canAccept && action(`button.small${isOpen ? ".primary" : ""}`, label, save({ review: "accepted", answer_id: finding.answer_id }, true), { title: "Accept and go to the next (A)" }),
      c: action("button.small", review === "corrected" ? "Edit correction" : "Correct", () => this.#correct(cell), { title: "Correct, or add a note (C)" }),
      d: action("tool", "Not disclosed", save({ review: "corrected", answer: "Not disclosed", note }, isOpen)),
      p: action("tool", "Pick on the page", () => this.#pick(cell)),
      u: cell.can_undo && action("tool", "Undo", save({ review: "undo" })),
    };
    // A stray key must not replace what a person has typed or accepted.
    this.#keys = isOpen ? { ...buttons, ...digits } : { c: buttons.c, p: buttons.p, u: buttons.u };
    return h(
      "div.row",
      isSettled && badge("Accepted", "good"),
      Object.values(buttons),
      h("span.grow"),
      copyLink(),
      standing.answer_id && h("a.tool", { href: `/answers/${standing.answer_id}` }, "Evidence"),
      h("button.tool", { title: "Next cell (N)", onclick: () => this.#grid.next() }, "Next ›"),
    );
  }

  #cancel() {
    this.#draw();
    this.#grid.focus();
  }

  #correct(cell) {
    // After a conflict, which the form reports, saving again is meant.
    const save = async (body) => {
      try {
        await this.#send(cell, body);
      } catch (error) {
        if (error.status === 409) cell = this.#place?.cell ?? cell;
        throw error;
      }
    };
    const form = correctionForm(cell, this.#place.document.page_count, save, () => this.#cancel());
    this.#keys = {};
    fill(this.#body, this.#heading(), form);
    form.elements.value.select();
  }

  #pick(cell) {
    const save = (body) => this.#review(cell, body);
    const cancel = h("button.button.small", { type: "button", onclick: () => this.#cancel() }, "Cancel");
    this.#keys = {};
    fill(this.#body, this.#heading(), h("form.row", h("span.grow", "Click a value or a sentence on the page. You can turn to another."), cancel));
    this.#viewer.offerBoxes((page) => factBoxes(cell.document_id, page, cell.note, save));
  }

  /** A conflict shows the cell as the other person left it. */
  async #review(cell, body, goOn) {
    try {
      await this.#send(cell, body, goOn);
    } catch (error) {
      if (error.status === 409 && this.#place) this.#draw();
      throw error;
    }
  }

  async #send({ revision }, body, goOn = false) {
    const place = this.#place;
    try {
      this.#grid.put(await put(this.#pathOf(place), { ...body, revision }));
    } catch (error) {
      await this.#onReviewed();
      throw error;
    }
    this.#onReviewed();
    if (place !== this.#place) return;
    this.#draw();
    if (goOn) this.#grid.next();
    else this.#grid.focus();
  }
}

function unlikeness({ unlike, unit, period, basis }, norm) {
  const parts = { unit: [unit, norm.unit], period: [period, norm.year], basis: [basis, norm.basis] };
  return unlike.map((part) => `Its ${part} is ${parts[part][0] || "not stated"}, and the others' is ${parts[part][1] || "not stated"}.`).join(" ");
}

function findingView({ status, answer, numbers, reason }, show, isOverruled) {
  const said = status === "answered" ? tracedText(answer, numbers, show) : h("p", badge(...ANSWER_STATUS[status]), " ", status === "not_found" ? answer : reason);
  return h("div.stack.tight", isOverruled && h("h3", "The run found"), said);
}
