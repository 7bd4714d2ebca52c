// Repairing a table or a chart in Inspect, and the list of repairs with their Undo.

import { may, post, remove } from "../api.js";
import { h } from "../dom.js";
import { action, choice, dialog, field } from "./controls.js";
import { badge } from "./states.js";
import { capital, joined, typedNumber, when } from "./words.js";

const input = (name, value, more) => h("input", { name, value, dir: "auto", ...more });

/** Each method asks in a dialog, saves, and then calls `onChanged`. */
export class Repairer {
  #element;
  #onChanged;

  constructor(element, onChanged) {
    [this.#element, this.#onChanged] = [element, onChanged];
  }

  /** For the data's heading. */
  tools() {
    const { table, chart, caption } = this.#element;
    const unit = table ? table.unit_line : chart?.points[0]?.unit;
    return [
      action("tool", "Title", () => this.#text("The title", caption, { target: "title" })),
      unit !== undefined && action("tool", "Unit", () => this.#text(table ? "The unit of values whose headings give none" : "The unit of every value", unit, { target: "unit" })),
      !table && action("tool", "Add a point", () => this.point(null)),
    ];
  }

  cell({ row, column, text = "" }) {
    const title = row < this.#element.table.header_rows ? "The heading as it is printed" : "The cell as it is printed";
    return this.#text(title, text, { target: "cell", row, column });
  }

  point(at) {
    const { points = [] } = this.#element.chart ?? {};
    const old = points[at] ?? { series: points.at(-1)?.series, unit: points.at(-1)?.unit };
    const body = [
      field("Series", input("series", old.series)),
      field("Category", input("category", old.category, { required: at === null })),
      field("Value", input("value", old.value, { required: true, inputmode: "decimal", autofocus: at !== null })),
      field("Unit, with any scale", input("unit", old.unit)),
      at !== null && choice({ type: "checkbox", name: "remove" }, "The chart has no such point"),
    ];
    return this.#ask(at === null ? "A new point" : "The point as it is drawn", body, (form) => {
      // An estimate stays one unless its value is changed.
      const value = form.get("value") === String(old.value) ? null : typedNumber(form.get("value"));
      return { ...Object.fromEntries(form), target: "point", point: at, value, remove: form.has("remove") };
    });
  }

  #text(title, text, edit) {
    const box = input("text", text, { "aria-label": title, onfocus: () => box.select() });
    return this.#ask(title, box, (form) => ({ ...edit, text: form.get("text") }));
  }

  async #ask(title, body, editOf) {
    const { id, repairs } = this.#element;
    const submit = (form) => post(`/v1/elements/${id}/repairs`, { ...editOf(form), seen: repairs.at(-1)?.id ?? 0 });
    const hint = h("p.muted.small", "It holds for every later question, and can be undone.");
    if (await dialog({ title, body: [body, hint], confirm: "Save", submit })) await this.#onChanged();
  }
}

export function repairList(documentId, repairs, onChanged) {
  const line = ({ id, target, was, now, by, at, page, element_id }) =>
    h(
      "div.row",
      h("div.stack.tight.grow", h("span", { dir: "auto" }, was && h("del.muted", was), " ", now), h("span.muted.small", joined(capital(target), `page ${page}`, by, when(at)))),
      !element_id && badge("No longer has a place", "warn"),
      may("write") && action("tool", "Undo", () => remove(`/v1/documents/${documentId}/repairs/${id}`).then(onChanged)),
    );
  return h("div.card.stack.repairs", repairs.toReversed().map(line));
}
