// Discrepancies: where reports disagree with themselves, with the two places side by side.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { documentName } from "../parts/answer.js";
import { chips, inBatches } from "../parts/controls.js";
import { factTabs, qualifiers } from "../parts/facts.js";
import { badge, empty, setTitle } from "../parts/states.js";
import { joined, quantity } from "../parts/words.js";
import { Viewer } from "../viewer/viewer.js";

const KINDS = { restated: "Restated", disagrees: "Two places disagree", does_not_add_up: "Does not add up" };
const MOST = 1000;
const SHOWN_AT_ONCE = 100;

export async function render() {
  setTitle("Discrepancies");
  const query = new URLSearchParams(location.search);
  query.set("limit", MOST);
  const { items } = await get(`/v1/discrepancies?${query}`);
  const viewers = [0, 1].map(() => new Viewer(empty("A page appears here", "Choose a discrepancy to see its places side by side.")));
  const [list, more] = [h("div.stack"), h("div.stack")];

  function card({ kind, facts }) {
    const [first] = facts;
    const look = (at) => viewers[Math.min(at, 1)].show({ ...facts[at], labels: [facts[at].row] });
    const onclick = ({ target }) => {
      for (const other of list.children) other.ariaCurrent = other === node ? "true" : null;
      look(0);
      look(Math.max(Number(target.closest("[data-at]")?.dataset.at ?? 1), 1));
      for (const viewer of viewers.toReversed()) viewer.reveal();
    };
    const place = (fact, at) =>
      h(
        "button.stack.tight.small.place",
        { "data-at": at },
        h("span", h("strong", quantity(fact.value, fact.unit)), " ", joined(fact.row !== first.row && fact.row, !fact.row.includes(qualifiers(fact)) && qualifiers(fact))),
        h("span.row.muted", documentName(fact.document_id), `page ${fact.page}`),
      );
    const node = h("div.card.stack.clickable", { onclick }, h("div.row", badge(KINDS[kind], "warn")), h("p", { dir: "auto" }, joined(first.entity, first.row, first.period)), facts.map(place));
    return node;
  }

  const ofKind = (kind) => items.filter((each) => !kind || each.kind === kind);
  const draw = (kind) => fill(more, inBatches(list, ofKind(kind), card, SHOWN_AT_ONCE));
  const kinds = Object.entries({ "": "All", ...KINDS }).map(([kind, name]) => [kind, `${name} ${ofKind(kind).length}`]);
  const none = empty("No discrepancy was found", "A figure that a later report restates, two places that disagree, or a total that does not add up would show here.");
  draw("");
  const pane = h("div.pane.stack.loose", factTabs(), items.length ? [chips("Kind", kinds, "", draw), list, more] : none);
  return h("div.split.discrepancies", pane, viewers.map((each) => each.node));
}
