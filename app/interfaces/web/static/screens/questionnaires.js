// The list of questionnaires, and the form for a new one.

import { allDocuments, get, isOpen, may, poll, post } from "../api.js";
import { fill, h } from "../dom.js";
import { action, chips, dialog, field } from "../parts/controls.js";
import { documentPicker } from "../parts/picker.js";
import { badge, empty, load, setTitle } from "../parts/states.js";
import { count, number, when } from "../parts/words.js";
import { filePreview } from "./questions.js";

export async function render() {
  setTitle("Questionnaires");
  const slot = h("div.card.flush");
  const newButton = () => may("write") && action("button.primary", "New questionnaire", create);
  let shown = "";

  async function refresh() {
    const { items } = await get("/v1/questionnaires");
    const pitch = "Start from the ESG set, mapped to GRI disclosures, or bring your own questions. Every cell gets an answer with its page.";
    if (shown !== JSON.stringify(items)) fill(slot, items.length ? table(items) : empty("Put the same questions to every report", pitch));
    shown = JSON.stringify(items);
    return items.some((each) => isOpen(each.run));
  }

  if (await refresh()) poll(refresh);
  const heading = h("div.stack.tight", h("h1", "Questionnaires"), h("p.muted", "Many questions, many documents, one grid to review and export."));
  return h("div.screen.stack.loose", h("div.heading", heading, newButton()), slot);
}

function table(items) {
  const row = ({ name, url, question_count, document_count, cells, run, created_at }) =>
    h(
      "tr",
      h("td", h("a.name", { href: url, dir: "auto" }, name), h("p.muted.small", `${count(question_count, "question")} × ${count(document_count, "document")}`)),
      h("td", stateOf(run, cells, question_count * document_count)),
      h("td.figure", number(cells.answered)),
      h("td.figure.wide-only", number(cells.accepted + cells.corrected)),
      h("td.muted.wide-only", when(created_at)),
    );
  const head = h("tr", h("th", "Name"), h("th", "Status"), h("th.figure", "Answered"), h("th.figure.wide-only", "Reviewed"), h("th.wide-only", "Made"));
  return h("table", h("thead", head), h("tbody", items.map(row)));
}

function stateOf(run, cells, size) {
  if (isOpen(run)) return badge(`Running, ${run.done} of ${size}`, "info");
  if (run?.status === "failed") return badge("Failed", "bad");
  if (cells.filled < size) return badge(`${size - cells.filled} not filled`, "warn");
  return cells.changed ? badge(`${cells.changed} changed`, "warn") : badge("Filled", "good");
}

async function create() {
  const documents = await allDocuments();
  if (documents.length === 0) {
    const body = h("p", "A questionnaire needs documents to read.");
    return dialog({ title: "The library is empty", body, confirm: "Add documents", submit: () => location.assign("/library") });
  }
  const chosen = new Set(documents.map((each) => each.id));
  const starter = (set, text) =>
    h("p.muted", text, " ", h("a", { href: `/v1/questionnaires/starter.csv?set=${set}` }, "Download it to edit."), h("input", { type: "hidden", name: "starter", value: set }));
  const preview = h("div.stack", h("p.muted.small", "XLSX or CSV with a Question column, and perhaps Reference, Topic, Unit and Years. Or text, with one on each line."));
  const onchange = ({ target }) => target.files[0] && load(preview, () => filePreview(target.files[0]), "Reading…");
  const sources = {
    esg: starter("esg", "Emissions, climate plans, energy, water, waste, workforce, safety, board and tax, mapped to GRI disclosures."),
    financial: starter("financial", "Results, balance sheet and cash flow."),
    file: h("div.stack", h("input", { type: "file", name: "file", required: true, accept: ".xlsx,.xlsm,.csv,.tsv,.txt,.md,.jsonl,.json", "aria-label": "Question file", onchange }), preview),
    typed: h("textarea", { name: "typed", rows: 5, required: true, "aria-label": "Questions", placeholder: "One question on each line" }),
  };
  const source = h("div", sources.esg);
  const body = [
    field("Name", h("input", { name: "name", maxlength: 200, placeholder: "Optional" })),
    h("div.field", h("span", "Questions"), chips("Questions", [["esg", "ESG starter set"], ["financial", "Financial set"], ["file", "Upload a file"], ["typed", "Type them"]], "esg", (kind) => fill(source, sources[kind]))),
    source,
    h("div.field", h("span", "Documents"), documentPicker(documents, chosen)),
  ];

  function submit(form) {
    if (chosen.size === 0) throw new Error("Choose at least one document.");
    if (form.has("typed")) form.set("file", new File([form.get("typed")], "Questions.txt"));
    form.delete("typed");
    form.set("documents", [...chosen].join());
    return post("/v1/questionnaires", form);
  }

  const made = await dialog({ title: "New questionnaire", body, confirm: "Start", submit });
  if (made) location.assign(made.url);
}
