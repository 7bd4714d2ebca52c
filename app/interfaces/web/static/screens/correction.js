// A cell's correction: its form, how it is shown, and the history of its review.

import { fill, h } from "../dom.js";
import { field } from "../parts/controls.js";
import { notice } from "../parts/states.js";
import { capital, joined, number, typedNumber, when } from "../parts/words.js";

/** `save(body)` sends the review. With nothing but the note changed, the cell stays as it is. */
export function correctionForm(cell, pageCount, save, cancel) {
  const found = cell.accepted ?? cell.finding;
  const hasPage = cell.status === "answered";
  const start = cell.correction ?? { ...found.figure, period: found.period, basis: found.basis, page: hasPage ? cell.page : null };
  const input = (name, more) => h("input", { name, value: start[name], dir: "auto", ...more });
  const fault = h("div");
  const form = h(
    "form.stack",
    h(
      "div.correction",
      field("Value", input("value", { inputmode: "decimal" })),
      field("Unit", input("unit", { maxlength: 100 })),
      field("Page", input("page", { type: "number", min: 1, max: pageCount })),
      field("Period", input("period", { maxlength: 100 })),
      field("Basis", input("basis", { maxlength: 400, placeholder: "Such as market-based" })),
    ),
    field("Answer in words", input("answer", { placeholder: "Where it is not a number, such as “Not disclosed”" })),
    field("Note", input("note", { value: cell.note })),
    fault,
    h("div.row", h("button.button.small.primary", "Save"), h("button.button.small", { type: "button", onclick: cancel }, "Cancel")),
  );
  const isUntouched = (name) => form.elements[name].value === form.elements[name].defaultValue;

  // Words take the place of the number that was there, unless the person has typed one too.
  form.elements.answer.addEventListener("input", () => {
    if (!isUntouched("value") || start.answer) return;
    for (const name of ["value", "unit", "page", "period", "basis"]) if (isUntouched(name)) form.elements[name].value = "";
  });
  form.addEventListener("keydown", (event) => event.key === "Escape" && (event.stopPropagation(), cancel()));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const { note, ...typed } = Object.fromEntries(new FormData(form));
    try {
      const [value, page] = [typed.value, typed.page].map(typedNumber);
      await save(Object.keys(typed).every(isUntouched) ? { review: "noted", note } : { review: "corrected", ...typed, value, page, note });
    } catch (error) {
      fill(fault, notice(error.status === 409 ? `${error.cause} Cancel to see it, or save again to replace it.` : error.message, "bad"));
    }
  });
  return form;
}

export function correctionView({ value, unit, answer, page, period, basis, printed }) {
  const said = joined(printed || (value !== null && `${number(value)} ${unit}`), answer !== printed && answer, period, basis, page && `page ${page}`);
  return notice([h("strong", printed ? "Picked: " : "Corrected: "), said], "info");
}

export function historyView(history) {
  const line = ({ action, by, at, shown, note }) =>
    h("p.small", { dir: "auto" }, h("strong", capital(action)), " ", joined(shown, note && `“${note}”`), " ", h("span.muted", joined(by, at && when(at))));
  return history.length > 0 && h("details.history", h("summary", `History (${history.length})`), history.toReversed().map(line));
}
