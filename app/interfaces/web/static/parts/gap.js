// The gap report as a picture: what lies outside the text layer.

import { h } from "../dom.js";
import { capital, count, number, percent } from "./words.js";

const SOURCES = { text_only: "Text layer", figures: "Read from figures", ocr: "Read from scans", model: "Written by the model" };

export function gapReport({ words, numeric_tokens, figures, tables, topics, model }) {
  const decoration = Object.values(figures.decoration).reduce((sum, each) => sum + each, 0);
  const reasons = Object.entries(figures.decoration).map(([reason, amount]) => `${amount} ${reason}`);
  return h(
    "div.gap",
    h(
      "section.card.stack",
      h("h2", "Beyond the text layer"),
      gain("Numbers", numeric_tokens),
      gain("Words", words),
      key(Object.entries(SOURCES).filter(([source]) => words[source] || numeric_tokens[source])),
    ),
    h(
      "section.card.stack",
      h("h2", `${count(figures.found, "figure")}, ${count(tables.found, "table")}`),
      measure("Content", figures.relevant, figures.found, "figures"),
      measure("Read as data", figures.read, figures.found, "figures"),
      model.calls > 0 && measure("Described", figures.described, figures.found, "model"),
      measure("Decoration", decoration, figures.found, "text_only", reasons.join(", ")),
      model.calls > 0 && h("p.muted.small", `${count(model.calls, "model call")}; ${count(model.numbers_rejected, "number")} rejected by the checks.`),
    ),
    h(
      "section.card.stack",
      h("h2", "What the figures are about"),
      Object.entries(topics).slice(0, 5).map(([topic, share]) => measure(capital(topic), share, 1, "ocr", "", percent)),
      Object.keys(topics).length === 0 && h("p.muted", "No figure holds content."),
    ),
  );
}

function gain(label, counts) {
  const parts = Object.keys(SOURCES).map((source) => [source, counts[source], `${SOURCES[source]}: ${number(counts[source])}`]);
  const total = parts.reduce((sum, [, amount]) => sum + amount, 0);
  const gained = total - counts.text_only;
  return h(
    "div.stack.tight",
    h("div.row", h("span.grow", label), h("span.muted.small", `${number(gained)} of ${number(total)}`), h("strong", percent(total && gained / total))),
    bar(parts, total),
  );
}

function measure(label, amount, total, colour, title = "", spell = number) {
  return h("div.measure", { title }, h("span.clip", label), bar([[colour, amount, title]], total), h("span.figure", spell(amount)));
}

function bar(parts, total) {
  const segments = parts.map(([colour, amount, title]) => {
    const segment = h("span", { class: colour, title });
    segment.style.width = `${total && (100 * amount) / total}%`;
    return segment;
  });
  return h("div.bar", { role: "img", "aria-label": parts.map(([, amount, title]) => title || amount).join(", ") }, segments);
}

function key(sources) {
  return h("div.row.small.muted", sources.map(([source, label]) => h("span", h("span.swatch", { class: source }), label)));
}
