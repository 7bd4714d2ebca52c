// A questionnaire's grid: a row for each question and a column for each document.

import { fill, h, onKeys } from "../dom.js";
import { about, count, DOCUMENT_STATUS, joined, quantity } from "../parts/words.js";
import { badge, empty } from "../parts/states.js";

export const FILTERS = {
  all: ["All", () => true],
  review: ["To review", (cell) => cell?.status === "answered" && cell.review === "open"],
  unanswered: ["Unanswered", (cell) => cell?.status !== "answered" && (cell?.review ?? "open") === "open"],
  unlike: ["Unlike the others", (cell) => cell?.unlike.length > 0],
  changed: ["Changed", (cell) => Boolean(cell?.changed)],
  reviewed: ["Reviewed", (cell) => Boolean(cell) && cell.review !== "open"],
};
const NO_ANSWER = { not_found: "Not found", failed: "Failed", evidence_only: "No answer" };

/** A place is {row, column, question, document, cell, button}; `cell` comes when a run fills it. */
export class Grid {
  norms = []; // for each question, the unit, year and basis that most of its values have
  #rows;
  #columnOf;
  #sections = [];
  #current;
  #stop;
  #passes = FILTERS.all[1];
  #onOpen;
  #nothing = empty("No cell is in this state", "Choose All to see the whole grid.");

  constructor(questions, documents, onOpen) {
    this.#onOpen = onOpen;
    this.#columnOf = new Map(documents.map((each, column) => [each.id, column]));
    this.#rows = questions.map((question, row) => this.#row(question, row, documents));
    for (const { question, node } of this.#rows) {
      if (this.#sections.length === 0 || (question.topic && question.topic !== this.#sections.at(-1).dataset.topic)) {
        const heading = question.topic && h("tr.topic", h("th", { colspan: documents.length + 1, scope: "rowgroup" }, h("span", question.topic)));
        this.#sections.push(h("tbody", { "data-topic": question.topic }, heading));
      }
      this.#sections.at(-1).append(node);
    }
    this.#nothing.hidden = true;
    const head = h("thead", h("tr", h("th", { scope: "col" }, "Question"), documents.map(columnHead)));
    this.node = h("div.grid", h("table", head, this.#sections), this.#nothing);
    if (documents.length) this.#rove(this.#rows[0].places[0]);
    const move = (rows, columns) => () => this.step(rows, columns);
    onKeys(this.node, { ArrowUp: move(-1, 0), ArrowDown: move(1, 0), ArrowLeft: move(0, -1), ArrowRight: move(0, 1) });
  }

  /** True if they have changed, and with them perhaps every cell's unit. */
  setNorms(norms) {
    const isChanged = JSON.stringify(norms) !== JSON.stringify(this.norms);
    this.norms = norms;
    this.#rows.forEach(({ question, summary }, row) => fill(summary, joined(question.reference, norms[row]?.unit, norms[row]?.year, norms[row]?.basis)));
    return isChanged;
  }

  put(cell) {
    const place = this.#rows[cell.question - 1]?.places[this.#columnOf.get(cell.document_id)];
    const isSame = (old) => old?.revision === cell.revision && old.unit === cell.unit && old.unlike.join() === cell.unlike.join();
    if (!place || place.cell?.revision > cell.revision || isSame(place.cell)) return;
    place.cell = cell;
    place.button.className = `cell ${cell.status} ${cell.review}`;
    fill(place.button, cellContents(cell));
    place.button.parentNode.classList.toggle("dimmed", !this.#passes(cell));
    if (this.#passes(cell)) this.#showRow(this.#rows[place.row]);
  }

  /** A row that stops passing stays until the next choice, so that nothing moves under the hand. */
  filter(key) {
    this.#passes = FILTERS[key][1];
    for (const each of [...this.#sections, ...this.#rows.map((row) => row.node)]) each.hidden = true;
    this.#nothing.hidden = false;
    for (const row of this.#rows) {
      for (const { cell, button } of row.places) button.parentNode.classList.toggle("dimmed", !this.#passes(cell));
      if (row.places.some(({ cell }) => this.#passes(cell))) this.#showRow(row);
    }
    const first = this.#rows.find((row) => !row.node.hidden)?.places[0];
    if (first && this.#rows[this.#stop.row].node.hidden) this.#rove(first);
  }

  count(key) {
    const passes = FILTERS[key][1];
    return this.#rows.reduce((sum, row) => sum + row.places.filter(({ cell }) => passes(cell)).length, 0);
  }

  open(documentId, question) {
    const place = this.#rows[question - 1]?.places[this.#columnOf.get(documentId)];
    if (!place) return;
    this.#choose(place);
    requestAnimationFrame(() => this.focus());
  }

  /** Moves to the next cell that the filter lets through. */
  step(rows, columns) {
    for (let { row, column } = this.#stop, place; (place = this.#rows[(row += rows)]?.places[(column += columns)]); ) {
      if (this.#passes(place.cell)) return this.#current ? this.#choose(place) : this.#rove(place).focus();
    }
  }

  /** Down the column, and then on to the top of the next. */
  next() {
    const height = this.#rows.length;
    for (let at = this.#current.column * height + this.#current.row + 1; at < height * this.#columnOf.size; at++) {
      const place = this.#rows[at % height].places[Math.floor(at / height)];
      if (place.cell && this.#passes(place.cell)) return this.#choose(place);
    }
    this.focus();
  }

  focus() {
    this.#current?.button.focus();
  }

  close() {
    this.focus();
    if (this.#current) this.#current.button.ariaCurrent = null;
    this.#current = null;
  }

  #choose(place) {
    if (this.#current) this.#current.button.ariaCurrent = null;
    this.#current = place;
    place.button.ariaCurrent = "true";
    this.#onOpen(place);
    this.#rove(place).focus();
    place.button.scrollIntoView({ block: "nearest", inline: "nearest" }); // the panel may have covered it
  }

  /** The grid is one stop for the Tab key. */
  #rove(place) {
    if (this.#stop) this.#stop.button.tabIndex = -1;
    this.#stop = place;
    place.button.tabIndex = 0;
    return place.button;
  }

  #showRow({ node }) {
    node.hidden = node.parentNode.hidden = false;
    this.#nothing.hidden = true;
  }

  #row(question, row, documents) {
    const places = documents.map((document, column) => {
      const place = { row, column, question, document };
      place.button = h("button.cell", { tabindex: -1, onclick: () => this.#choose(place) }, h("span.muted", { title: "Not filled yet" }, "·"));
      return place;
    });
    const summary = h("span.reference");
    const head = h("th", { scope: "row", dir: "auto" }, question.text, summary);
    return { question, summary, places, node: h("tr", head, places.map((place) => h("td", place.button))) };
  }
}

function columnHead(each) {
  return h(
    "th",
    { scope: "col", title: each.name },
    h("a.clip", { href: `/library/${each.id}` }, each.metadata.company ? about(each) : each.name),
    h("span.clip.small.muted", each.status !== "ready" ? badge(...DOCUMENT_STATUS[each.status]) : each.metadata.company ? each.name : about(each)),
  );
}

function cellContents({ status, shown, value, unit, converted, origin, period, basis, unlike, page, candidate_count, note, review, changed }) {
  const text = value === null ? shown : quantity(value, unit);
  const otherwise = candidate_count > 0 && review === "open" ? count(candidate_count, "candidate") : NO_ANSWER[status];
  const where = page && `${status === "answered" ? "" : "see "}p. ${page}`;
  return [
    h("span.value", { class: origin, dir: "auto" }, text || otherwise),
    converted && h("span.marks", `printed as ${shown}`),
    h(
      "span.marks",
      joined(period, basis, where, ["computed", "estimated"].includes(origin) && origin, note && "note"),
      review !== "open" && h("span.verdict", review),
      unlike.length > 0 && badge(unlike.map((part) => `${{ unit, period, basis }[part] ? "other" : "no"} ${part}`).join(", "), "warn"),
      changed && badge("changed", "warn"),
    ),
  ];
}
