// Prompts: editing one, trying it on samples, and its history.

import { get, may, post, put, remove } from "../api.js";
import { fill, h } from "../dom.js";
import { action } from "../parts/controls.js";
import { crop } from "../parts/element.js";
import { badge, empty, load, notice, setTitle, toast } from "../parts/states.js";
import { when } from "../parts/words.js";
import { modelPanel } from "./model.js";
import { IndexPanel } from "./reindex.js";

const PURPOSES = {
  answer: "The question, as it is put to the model after the sources.",
  answer_rules: "The rules that the model is told to answer by.",
  answer_source: "How each piece of evidence is laid before the model.",
  answer_tools: "Tells a model that has tools when to use them.",
  describe_figure: "Asks the model to describe a figure for search.",
  describe_table: "Asks the model to describe a table for search.",
  document_profile: "Asks the model what a document is, from its first pages.",
  figure_relevance: "Asks the model whether a picture is content or decoration.",
  figure_summary: "What search sees of a figure, with no model.",
  judge: "Asks the model to mark an answer during an evaluation.",
  table_rows: "What search sees of a table's rows.",
  table_summary: "What search sees of a table as a whole, with no model.",
  text_passage: "What search sees of a passage of text.",
};

export async function render(name = "table_summary") {
  const [{ items }, prompt] = await Promise.all([get("/v1/prompts"), get(`/v1/prompts/${name}`)]);
  setTitle(`Prompt ${prompt.name}`);
  const index = may("admin") && new IndexPanel();
  const list = h("nav.prompt-list", { "aria-label": "Prompts" });
  const drawList = (current) => fill(list, promptList(items.map((each) => (each.name === current.name ? current : each)), current));
  const onSaved = (saved) => {
    drawList(saved);
    index.refresh();
  };
  drawList(prompt);
  // On a narrow window the list is a strip that scrolls sideways.
  new ResizeObserver(() => (list.scrollLeft = list.querySelector("[aria-current]").offsetLeft - list.clientWidth / 3)).observe(list);
  return h(
    "div.screen.stack.loose",
    h("div.stack.tight", h("h1", "Prompts"), h("p.muted", "How elements are described for search, and what the model is told.")),
    h("div.prompts", list, h("div.stack.loose", editor(prompt, onSaved), index && index.node, may("admin") && modelPanel())),
  );
}

function promptList(prompts, current) {
  const link = ({ name, edited }) =>
    h("a", { href: `/prompts/${name}`, "aria-current": name === current.name && "page" }, h("span.clip.grow", name), edited && badge("Edited", "info"));
  return [
    h("h3", "Shape the index"),
    prompts.filter((each) => each.reindexes).map(link),
    h("h3", "Take effect at once"),
    prompts.filter((each) => !each.reindexes).map(link),
  ];
}

function editor(prompt, onSaved) {
  const path = `/v1/prompts/${prompt.name}`;
  const text = h("textarea.code", { spellcheck: "false", readonly: !may("admin"), "aria-label": "Prompt text", oninput: update }, prompt.text);
  const [state, fault, trials, history] = [h("span.row"), h("div"), h("section.stack"), h("div.stack")];
  const isDirty = () => text.value !== prompt.text.replaceAll("\r\n", "\n");

  // A refusal names the line, so it stays beside the text rather than in a passing message.
  const attempt = (work) => async () => {
    fill(fault);
    await work().catch((error) => fill(fault, notice(error.message, "bad")));
  };
  const keep = (request) =>
    attempt(async () => {
      const typed = text.value;
      prompt = await request();
      if (text.value === typed) text.value = prompt.text; // else the person has typed on
      fill(trials); // so that the plan, which is the next step, comes into view
      update();
      load(history, () => revisions(path, edit));
      toast(prompt.reindexes ? "Saved. Re-index to bring it into search." : "Saved");
      onSaved(prompt);
    });
  const tryOut = attempt(async () => fill(trials, trialsView((await post(`${path}/try`, { text: text.value })).items)));
  const save = action("button.primary", "Save", keep(() => put(path, { text: text.value })));
  const reset = action("tool", "Reset to the shipped text", keep(() => remove(path)));

  function update() {
    save.disabled = !isDirty();
    reset.hidden = !prompt.edited;
    fill(state, isDirty() ? badge("Unsaved", "warn") : h("code.muted", prompt.version));
  }

  function edit(inserted, start = 0, end = text.value.length) {
    text.setRangeText(inserted, start, end, "end");
    text.focus();
    update();
  }

  const variable = (name) =>
    h("button.chip", { disabled: !may("admin"), onclick: () => edit(`{{ ${name} }}`, text.selectionStart, text.selectionEnd) }, h("code", name));
  addEventListener("beforeunload", (event) => isDirty() && event.preventDefault());
  update();
  load(history, () => revisions(path, edit));
  return [
    h(
      "section.card.stack",
      h("div.row", h("div.stack.tight.grow", h("h2", prompt.name), h("p.muted", PURPOSES[prompt.name])), state),
      text,
      prompt.variables.length > 0 && h("div.row.chips", h("span.muted.small", "Variables"), prompt.variables.map(variable)),
      fault,
      may("admin")
        ? h("div.row", save, prompt.reindexes && action("button", "Try on samples", tryOut), h("span.grow"), reset)
        : notice("Changing prompts needs an admin key."),
      history,
    ),
    trials,
  ];
}

function trialsView(trials) {
  if (trials.length === 0) {
    return h("div.card", empty("There is nothing to try it on", "Add a document that has elements of this kind.", h("a.button", { href: "/library" }, "Open the library")));
  }
  const side = (heading, text, note) => h("div.stack", h("h3", heading), h("pre", { dir: "auto" }, text), note && h("p.muted.small", note));
  return trials.map((trial) =>
    h(
      "div.card.trial",
      crop(trial.crop_url, "The element"),
      side("In search now", marked(trial.old, trial.new, "removed")),
      side(trial.new === trial.old ? "With this text: the same" : "With this text", marked(trial.new, trial.old, "added"), trial.note),
    ),
  );
}

/** The text, with the words marked that `other` lacks. */
function marked(text, other, kind) {
  if (!text) return "(not in search)";
  const known = new Set(other?.split(/\s+/));
  return text.split(/(\s+)/).map((word) => (known.has(word) || !word.trim() ? word : h("span", { class: kind }, word)));
}

async function revisions(path, edit) {
  const { items } = await get(`${path}/history`);
  const line = (text) => h("span", { class: { "+": "added", "-": "removed" }[text[0]] }, `${text}\n`);
  const revision = ({ version, text, saved_at, diff }) =>
    h(
      "div.stack.tight",
      h("div.row", h("code", version), h("span.muted.small.grow", saved_at ? when(saved_at) : "as shipped"), may("admin") && h("button.tool", { onclick: () => edit(text) }, "Put in the editor")),
      diff && h("pre", diff.split("\n").slice(2).map(line)),
    );
  return items.length > 1 && h("details", h("summary", "History"), h("div.stack", items.map(revision)));
}
