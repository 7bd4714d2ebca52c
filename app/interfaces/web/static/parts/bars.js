// Values as a small table whose rows are bars. A click on one shows where it is printed.

import { h } from "../dom.js";

/** Each item is {name, text, value, unit, onclick}. Values in different units get no bars. */
export function barTable(items, label) {
  const values = items.map((each) => each.value ?? 0);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const isComparable = high > low && new Set(items.map((each) => each.unit)).size === 1;
  const share = (amount) => `${(100 * amount) / (high - low)}%`;
  const line = ({ name, text, value, onclick }) =>
    h(
      "button.bar-line",
      { type: "button", onclick, title: name },
      h("span.clip", { dir: "auto" }, name),
      h("svg", { "aria-hidden": true }, isComparable && h("rect", { x: share(Math.min(value, 0) - low), width: share(Math.abs(value)), height: "100%" })),
      h("span.figure", text),
    );
  return h("div.bars", { role: "group", "aria-label": label }, items.map(line));
}
