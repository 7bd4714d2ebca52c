// Ask: the answer on one side, and the page on the other.

import { allDocuments, events, get, getOnce, may, Problem } from "../api.js";
import { fill, h, onKeys } from "../dom.js";
import { dialog, keyHints } from "../parts/controls.js";
import { documentPicker } from "../parts/picker.js";
import { badge, empty, failure, load, setTitle, toast, waiting } from "../parts/states.js";
import { ANSWER_STATUS, count, when } from "../parts/words.js";
import { Viewer } from "../viewer/viewer.js";
import { answerView, evidenceList } from "./answer.js";

const EARLIER_AT_ONCE = 15;
const EVIDENCE_SHOWN = 8;
const TURNS_SHOWN = 6;

const noPage = () =>
  empty(
    "The page appears here",
    "Each answer cites the cell, chart point or lines that it rests on. Click a number to see it on the page.",
    keyHints({ "/": "ask", "[ ]": "turn pages", "+ -": "zoom" }),
  );

export async function render(answerId) {
  setTitle("Ask");
  const query = new URLSearchParams(location.search);
  const [library, stored] = await Promise.all([
    get("/v1/documents?limit=1"),
    answerId && get(`/v1/answers/${answerId}`),
  ]);
  if (library.total === 0 && !stored) {
    if (!may("write")) return empty("There is nothing to ask yet", "Your key can only read. Ask whoever runs this server to add documents.");
    const add = h("a.button.primary", { href: "/library" }, "Add documents");
    return empty("There is nothing to ask yet", "Add a report, filing or manual. You can ask about it as soon as it has been read.", add);
  }

  const viewer = new Viewer(noPage());
  const chosen = new Set(stored?.documents ?? query.getAll("document"));
  const [thread, result, evidence, earlier] = [h("section.thread"), h("section.stack", { "aria-live": "polite" }), h("section.stack"), h("section.stack")];
  const scope = scopePicker(chosen);
  const input = h("textarea", { rows: 1, required: true, maxlength: 4000, autofocus: !stored, dir: "auto", "aria-label": "Question", placeholder: "Ask about a figure, a table or a chart" });
  let asking = new AbortController();

  function showAnswer(answer, first) {
    setTitle(answer.question);
    fill(result, answerView(answer, viewer, first, followUpForm((question) => ask(question, answer.id))));
    threadOf(answer).then((turns) => fill(thread, turns));
    // With no claim made, the citations are the evidence.
    if (answer.status === "evidence_only") fill(evidence);
    if (answer.status === "not_found") evidence.querySelector("details")?.removeAttribute("open");
    if (answer.citations.length === 0) viewer.clear(noPage());
  }

  async function ask(question, follows) {
    asking.abort();
    const typed = input.value;
    const { signal } = (asking = new AbortController());
    await scope.refresh().catch(() => {}); // the question itself will meet any fault
    const body = { question, follows, stream: true, documents: chosen.size ? [...chosen] : null };
    fill(result, waiting("Searching…"));
    fill(evidence);
    if (!follows) fill(thread);
    viewer.clear(noPage());
    try {
      for await (const [name, data] of events("/v1/ask", body, signal)) {
        if (name === "evidence") {
          fill(result, waiting("Reading the evidence…"));
          fill(evidence, evidenceList(data.evidence.map((each) => each.element_id), viewer));
        } else if (name === "step") {
          fill(result, waiting(`The model is using ${data.tool.replace("_", " ")}: ${data.asked}`));
        } else if (name === "answer") {
          history.pushState(null, "", data.url);
          if (input.value === typed) input.value = data.question; // else the next is being typed
          showAnswer(data, 0);
          return load(earlier, earlierQuestions);
        }
      }
      throw new Problem({ detail: "The connection closed before the answer came." });
    } catch (error) {
      if (!signal.aborted) fill(result, failure(error, () => ask(question, follows)));
    }
  }

  const form = h("form.question", input, h("div.row", scope.button, h("button.button.primary", "Ask")));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    ask(input.value);
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  onKeys(document, { "/": () => input.select() });

  if (stored) {
    input.value = stored.question;
    fill(evidence, evidenceList(stored.context.slice(0, EVIDENCE_SHOWN), viewer));
    showAnswer(stored, Number(query.get("citation") ?? 1) - 1);
  }
  load(earlier, earlierQuestions);
  return h(
    "div.split.ask",
    h("div.pane.stack.loose", h("div.ask-top.stack.loose", thread, form, result), h("div.ask-rest.stack.loose", evidence, earlier)),
    viewer.node,
  );
}

function followUpForm(ask) {
  const input = h("input.grow", { required: true, maxlength: 4000, dir: "auto", "aria-label": "Follow-up", placeholder: "Follow up, as in “And the year before?”" });
  const onsubmit = (event) => {
    event.preventDefault();
    ask(input.value);
  };
  return h("form.row", { onsubmit }, input, h("button.button", "Follow up"));
}

/** The turns that led to this answer, oldest first. */
async function threadOf({ follows }) {
  const turns = [];
  while (follows && turns.length < TURNS_SHOWN) {
    const turn = await getOnce(`/v1/answers/${follows}`).catch(() => null); // it may have gone with its document
    if (turn) turns.unshift(h("a.stack.tight", { href: turn.url, dir: "auto" }, h("strong.clip", turn.question), h("span.passage", turn.answer)));
    follows = turn?.follows;
  }
  return turns;
}

function scopePicker(chosen) {
  const button = h("button.tool.scope", { type: "button", title: "Choose the documents to search" });

  /** A chosen document that has been deleted goes. */
  async function refresh() {
    const kept = chosen.size ? (await allDocuments()).filter((each) => chosen.has(each.id)) : [];
    if (kept.length < chosen.size) toast(`${count(chosen.size - kept.length, "chosen document")} no longer in the library.`);
    chosen.clear();
    for (const { id } of kept) chosen.add(id);
    const label = chosen.size === 1 ? kept[0].name : count(chosen.size, "document");
    fill(button, h("span.clip", `In ${chosen.size ? label : "all documents"}`));
  }

  button.addEventListener("click", async () => {
    await refresh();
    const draft = new Set(chosen);
    const body = [h("p.muted", "With none chosen, all are searched."), documentPicker(await allDocuments(), draft)];
    if (!(await dialog({ title: "Documents to search", body, confirm: "Done" }))) return;
    chosen.clear();
    for (const id of draft) chosen.add(id);
    await refresh();
  });
  fill(button, "In…");
  refresh();
  return { button, refresh };
}

async function earlierQuestions() {
  const list = h("div.earlier");
  const more = h("button.tool.more", { onclick: next }, "Show more");

  async function next() {
    const { items } = await get(`/v1/answers?limit=${EARLIER_AT_ONCE}&offset=${list.children.length}`);
    list.append(...items.map(earlierQuestion));
    more.hidden = items.length < EARLIER_AT_ONCE;
  }

  await next();
  const hint = h("p.muted", "None yet. Name the figure and its year, as in “What were Scope 1 emissions in 2024?”");
  return [h("h3", "Earlier questions"), list.firstChild ? [list, more] : hint];
}

function earlierQuestion({ id, question, status, asked_at }) {
  return h(
    "a",
    { href: `/answers/${id}`, title: question },
    h("span.clip.grow", { dir: "auto" }, question),
    status !== "answered" && badge(...ANSWER_STATUS[status]),
    h("span.muted.small", when(asked_at)),
  );
}
