// The answer half of Ask: the verdict, the citations, and the evidence that was read.

import { getOnce } from "../api.js";
import { fill, h } from "../dom.js";
import { documentName, legend, placeOf, showCitation, tracedText } from "../parts/answer.js";
import { action, copyLink, dialog, download } from "../parts/controls.js";
import { preview } from "../parts/element.js";
import { badge, notice } from "../parts/states.js";
import { ANSWER_STATUS, capital, joined } from "../parts/words.js";
import { alternativeList, howItWasRead, resultBars } from "./reading.js";

export function answerView(answer, viewer, first, followUp) {
  const isClaim = answer.status === "answered";
  const cards = answer.citations.map((citation, at) => citationCard(citation, at, isClaim, () => click(at)));

  function choose(at) {
    cards.forEach((card, index) => (card.ariaCurrent = index === at ? "true" : null));
    showCitation(viewer, answer.citations[at]);
  }

  function click(at) {
    const query = new URLSearchParams(location.search);
    query.set("citation", at + 1);
    history.replaceState(null, "", `${answer.url}?${query}`);
    choose(at);
    viewer.reveal();
  }

  function showOther(citation) {
    for (const card of cards) card.ariaCurrent = null;
    showCitation(viewer, citation);
    viewer.reveal();
  }

  if (cards.length) choose(first in cards ? first : 0);
  return [
    h(
      "article.card.stack.answer",
      h("div.row", badge(...ANSWER_STATUS[answer.status]), h("span.grow"), copyLink(), auditFiles(answer)),
      isClaim ? [tracedText(answer.answer, answer.numbers, click), resultBars(answer, click), legend(answer.numbers)] : h("p", answer.answer),
      !answer.answer.includes(answer.reason) && h("p.muted.small", answer.reason),
      answer.unverified && h("details", h("summary", "What the model wrote, which failed the checks"), notice(answer.unverified, "warn")),
      howItWasRead(answer),
    ),
    followUp,
    cards.length > 0 && h("h3.spaced", isClaim ? "Citations" : "Where to look"),
    cards,
    alternativeList(answer.alternatives, isClaim, showOther),
  ];
}

/** There is one PDF for each cited document. */
function auditFiles({ id, citations }) {
  const documents = [...new Set(citations.map((each) => each.document_id))];
  const file = (selector, label, document) => download(selector, label, `/v1/answers/${id}/pdf?document=${document}`);
  if (documents.length < 2) return documents.map((only) => file("tool", "Highlighted PDF", only));
  const line = (document) => h("div.row", h("span.stack.grow", documentName(document)), file("button.small", "Download", document));
  return action("tool", "Highlighted PDFs", () => dialog({ title: "The cited documents, with highlights", body: documents.map(line) }));
}

function citationCard(citation, at, isClaim, onclick) {
  const said = [citation.labels.join(" › "), citation.quote].filter(Boolean).join(": ");
  const details = joined(capital(citation.kind), placeOf(citation), citation.from_picture && "seen only in the picture");
  const source = h(
    "button.source",
    { onclick },
    h("span.ordinal", String(at + 1)),
    h("span.stack.tight.grow", documentName(citation.document_id), h("span.muted.small", details)),
  );
  const body = h("div.stack", said && h("p.passage.quote", { dir: "auto" }, said));
  const addWhole = (element) => {
    if (!element || (said && element.kind === "text")) return;
    if (element.table && citation.labels.length === 0) fill(body); // its quote is that table, run together
    body.append(h("div.stack", content(element)));
  };
  if (!isClaim) elementOf(citation.element_id).then(addWhole);
  return card("citation", onclick, h("div.row", source, copyLink(citation.url)), body);
}

export function evidenceList(ids, viewer) {
  if (ids.length === 0) return null;
  const cards = ids.map((id) => {
    const slot = h("div");
    elementOf(id).then((element) => element && fill(slot, evidenceCard(element, viewer)));
    return slot;
  });
  return h("details", { open: true }, h("summary", h("h3", "What was read")), h("div.stack.evidence", cards));
}

function evidenceCard(element, viewer) {
  const [place] = element.locations;
  const onclick = () => {
    for (const other of document.querySelectorAll(".citation[aria-current]")) other.ariaCurrent = null;
    showCitation(viewer, { ...place, element_id: element.id });
    viewer.reveal();
  };
  const where = h("span.muted", joined(capital(element.kind), placeOf(place)));
  const source = h("button.source.small", { onclick }, documentName(place.document_id), where);
  return card("exhibit", onclick, h("div.row", source), content(element));
}

/** The whole card takes a click. Its first button does the same for the keyboard. */
function card(kind, onclick, ...contents) {
  const clicked = (event) => !event.target.closest("button") && getSelection().isCollapsed && onclick();
  return h("div.card.stack.clickable", { class: kind, onclick: clicked }, contents);
}

const content = (element) => [element.caption && h("p.small.caption", { dir: "auto" }, element.caption), preview(element)];

// An earlier answer may name elements that a newer parser has replaced.
const elementOf = (id) => getOnce(`/v1/elements/${id}`).catch(() => null);
