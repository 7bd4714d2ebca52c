// Testing the vision model: what works, and what to change.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { action } from "../parts/controls.js";
import { badge, notice } from "../parts/states.js";
import { capital } from "../parts/words.js";

export function modelPanel() {
  const outcome = h("div.stack", { "aria-live": "polite" });
  const test = async () => {
    fill(outcome);
    await post("/v1/model/test").then(
      ({ items }) => fill(outcome, items.map(trialLine)),
      (error) => fill(outcome, notice(error.message, "warn")),
    );
  };
  return h(
    "section.card.stack",
    h("div.row", h("h2.grow", "Model"), action("button", "Test the model", test)),
    h("p.muted", "Sends a small picture, a tool and a long prompt. No document goes with them."),
    outcome,
  );
}

function trialLine({ name, works, detail, advice }) {
  return h(
    "div.stack.tight",
    h("div.row", works ? badge("Works", "good") : badge("Failed", "bad"), h("strong", capital(name))),
    h("p", detail),
    advice && h("p.muted.small", advice),
  );
}
