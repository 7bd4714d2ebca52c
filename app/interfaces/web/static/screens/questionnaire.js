// One questionnaire: its run, its grid, and the cell that is being reviewed.

import { allDocuments, get, isOpen, may, poll, post } from "../api.js";
import { fill, h } from "../dom.js";
import { action, chips, confirmDeletion, dialog, download } from "../parts/controls.js";
import { documentPicker } from "../parts/picker.js";
import { empty, notice, progress, setTitle, toast } from "../parts/states.js";
import { count, joined, number } from "../parts/words.js";
import { CellPanel } from "./cell.js";
import { FILTERS, Grid } from "./grid.js";
import { editQuestions } from "./questions.js";

const DOCUMENTS_AT_ONCE = 100;
const CELLS_AT_ONCE = 1000;

export async function render(id) {
  const path = `/v1/questionnaires/${id}`;
  const query = new URLSearchParams(location.search);
  let state = await get(path);
  setTitle(state.name);

  const linked = state.documents.findIndex((each) => each.id === query.get("document"));
  const first = Math.floor(Math.max(linked, 0) / DOCUMENTS_AT_ONCE) * DOCUMENTS_AT_ONCE;
  const documents = state.documents.slice(first, first + DOCUMENTS_AT_ONCE);
  const grid = new Grid(state.questions, documents, (place) => panel.open(place));
  const panel = new CellPanel(path, grid, refresh);
  const [tally, run, running] = [h("p.muted"), h("span.row"), h("div.stack")];
  const counts = Object.keys(FILTERS).map((key) => [key, h("span.count")]);
  let revision = 0;
  let buttonsFor = null; // they are drawn again only for another run or state, to keep the focus

  async function refresh() {
    const asked = JSON.stringify(state.questions);
    state = await get(path);
    if (JSON.stringify(state.questions) !== asked) return location.reload();
    if (grid.setNorms(state.norms)) revision = 0;
    const only = documents.map((each) => `&document=${each.id}`).join("");
    for (let more = true; more; ) {
      const { items } = await get(`${path}/cells?brief=true&limit=${CELLS_AT_ONCE}&since=${revision}${only}`);
      for (const cell of items) grid.put(cell);
      revision = Math.max(revision, items.at(-1)?.revision ?? 0);
      more = items.length === CELLS_AT_ONCE;
    }
    panel.update();
    fill(tally, summary(state));
    fill(running, runState(state));
    for (const [key, slot] of counts) fill(slot, number(grid.count(key)));
    const now = [state.run?.job_id, isOpen(state.run)].join();
    if (may("write") && now !== buttonsFor) fill(run, runButtons(state, path, start, refresh));
    buttonsFor = now;
    return isOpen(state.run);
  }

  async function follow() {
    await poll(refresh, (error) => toast(error.message, "bad"));
    const changes = state.cells.changed > 0 ? ` ${count(state.cells.changed, "cell")} changed.` : "";
    if (state.run.status === "ready") toast(`The run is done.${changes}`);
  }

  async function start(cells) {
    await post(`${path}/run`, { cells });
    await refresh();
    follow();
  }

  if (await refresh()) follow();
  if (linked >= 0 && query.has("question")) grid.open(query.get("document"), Number(query.get("question")));

  const edit = async () => (await editQuestions(state.questions, path)) && location.assign(state.url);
  const remove = async () => (await confirmDeletion(state.name, "Its cells go. The documents stay.", path)) && location.assign("/questionnaires");
  const top = h(
    "div.stack.grid-top",
    h(
      "div.heading",
      h("div.stack.tight", h("a.small", { href: "/questionnaires" }, "‹ Questionnaires"), h("h1", { dir: "auto" }, state.name), tally),
      h("div.row", run, download("button", "CSV", `${path}/export?format=csv`), download("button.primary", "Export XLSX", `${path}/export?format=xlsx`)),
    ),
    running,
    h(
      "div.row",
      chips("Cells to show", counts.map(([key, slot]) => [key, [FILTERS[key][0], " ", slot]]), "all", (key) => grid.filter(key)),
      h("span.grow"),
      pager(state, first),
      may("write") && [action("tool", "Edit questions", edit), action("tool", "Add documents", () => addDocuments(state, path)), action("tool", "Delete", remove)],
    ),
  );
  const none = empty("It has no documents", "They have all been deleted. Add others to use its questions again.");
  return h("div.questionnaire", h("div.grid-side", top, documents.length ? grid.node : none), panel.node);
}

function summary({ question_count, document_count, cells }) {
  const part = (amount, label) => amount > 0 && `${number(amount)} ${label}`;
  return joined(
    `${count(question_count, "question")} × ${count(document_count, "document")}`,
    part(cells.answered, "answered"),
    part(cells.accepted, "accepted"),
    part(cells.corrected, "corrected"),
    part(cells.changed, "changed"),
  );
}

function runState({ run, question_count, document_count }) {
  if (run?.status === "failed") return notice(`The run failed. ${run.error}`, "bad");
  if (!isOpen(run)) return null;
  const text = run.status === "queued" ? "Waiting for its turn" : `Answering ${number(run.done)} of ${number(question_count * document_count)}`;
  return [h("div.row.small.muted.run", h("span", text), progress(run, "Cells answered")), run.error && notice(run.error, "warn")];
}

function runButtons({ run, cells, question_count, document_count }, path, start, refresh) {
  if (isOpen(run)) return action("button", "Stop", () => post(`${path}/stop`).then(refresh));
  return [
    cells.filled - cells.failed < question_count * document_count && action("button", "Fill the rest", () => start("empty")),
    action("button", "Run again", () => start("all"), { title: "Reviews are kept, and changes are marked" }),
  ];
}

function pager({ url, documents }, first) {
  if (documents.length <= DOCUMENTS_AT_ONCE) return null;
  const link = (at, label) => h("a.tool", { href: documents[at] && `${url}?document=${documents[at].id}` }, label);
  const last = Math.min(first + DOCUMENTS_AT_ONCE, documents.length);
  return h("span.row.small", link(first - DOCUMENTS_AT_ONCE, "‹ Previous"), `Documents ${first + 1}–${last}`, link(last, "Next ›"));
}

async function addDocuments(state, path) {
  const present = new Set(state.documents.map((each) => each.id));
  const others = (await allDocuments()).filter((each) => !present.has(each.id));
  if (others.length === 0) return toast("It has every document in the library already.");
  const chosen = new Set();
  const submit = () => post(`${path}/run`, { cells: "empty", add: { documents: [...chosen] } });
  if (await dialog({ title: "Add documents", body: documentPicker(others, chosen), confirm: "Add and answer", submit })) location.reload();
}
