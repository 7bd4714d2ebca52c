// Library: adding documents, watching them being read, and finding them again.

import { allDocuments, get, isOpen, may, poll } from "../api.js";
import { fill, h } from "../dom.js";
import { action, inBatches } from "../parts/controls.js";
import { gapReport } from "../parts/gap.js";
import { collectionNames, companyQuestion, deleteDocument, editMetadata } from "../parts/manage.js";
import { filterBox, matching } from "../parts/picker.js";
import { badge, empty, load, progress, setTitle, toast } from "../parts/states.js";
import { uploader } from "../parts/uploader.js";
import { about, count, DOCUMENT_STATUS, joined, number, when } from "../parts/words.js";

const ROWS_AT_ONCE = 100;

export async function render() {
  setTitle("Library");
  const [found, me, formats] = await Promise.all([allDocuments(), get("/v1/me"), get("/v1/formats")]);
  const shelf = new Shelf(found);
  return h(
    "div.screen.stack.loose",
    h("div.heading", h("div.stack.tight", h("h1", "Library"), shelf.summary)),
    may("write") && uploader(collectionNames(me, found), formats.items, (added) => shelf.put(added)),
    shelf.node,
    found.length > 0 && libraryReport(),
  );
}

/** It reads every element, so it is made only when asked for. */
function libraryReport() {
  const slot = h("div");
  const make = async () => gapReport(await get("/v1/report"));
  const ontoggle = (event) => event.target.open && load(slot, make, "Counting…");
  return h("details", { ontoggle }, h("summary", "What a text-only search would miss in this library"), slot);
}

class Shelf {
  summary = h("p.muted");
  #documents;
  #rows = new Map();
  #table = h("div.stack");
  #filter = filterBox(() => this.#draw());
  #collection = h("select", { "aria-label": "Collection", onchange: () => this.#draw() });
  #state = h(
    "select",
    { "aria-label": "Status", onchange: () => this.#draw() },
    h("option", { value: "" }, "Any status"),
    h("option", { value: "ready" }, "Ready"),
    h("option", { value: "open" }, "Being read"),
    h("option", { value: "trouble" }, "With failures"),
    h("option", { value: "unsure" }, "Company unsure"),
  );
  #filters = h("div.row.filters", this.#filter, this.#collection, this.#state);
  #watching = false;

  constructor(documents) {
    this.#documents = documents;
    this.node = h("section.stack", this.#filters, this.#table);
    this.#draw();
    this.#watch();
  }

  put(changed) {
    const at = this.#documents.findIndex((each) => each.id === changed.id);
    const wasShown = at >= 0 && this.#isShown(this.#documents[at]);
    if (at < 0) this.#documents.unshift(changed);
    else this.#documents[at] = changed;
    if (at < 0 || wasShown !== this.#isShown(changed)) this.#draw();
    else this.#rows.get(changed.id)?.replaceWith(this.#row(changed));
    this.#watch();
  }

  #drop(id) {
    this.#documents = this.#documents.filter((each) => each.id !== id);
    this.#draw();
  }

  #draw() {
    const all = this.#documents;
    const pages = all.reduce((sum, each) => sum + each.page_count, 0);
    fill(this.summary, all.length ? `${count(all.length, "document")}, ${count(pages, "page")}` : "The documents that questions are put to");
    this.#offerCollections();
    this.#filters.hidden = all.length === 0;
    this.#rows.clear();
    const shown = all.filter((each) => this.#isShown(each));
    if (shown.length === 0) return fill(this.#table, h("div.card", this.#nothing()));
    const body = h("tbody");
    const more = inBatches(body, shown, (each) => this.#row(each), ROWS_AT_ONCE);
    const head = h("tr", h("th", "Document"), h("th.wide-only", "Collection"), h("th.wide-only.figure", "Pages"), h("th", "Status"), h("th.wide-only", "Added"), h("td.wide-only"));
    fill(this.#table, h("div.card.flush", h("table.documents", h("thead", head), body)), more);
  }

  #nothing() {
    if (this.#documents.length) return empty("No document matches", "Shorten the filter, or choose another collection or status.");
    return empty("No documents yet", may("write") ? "Drop a report above. It can be searched as soon as it has been read." : "Your key can only read. Ask whoever runs this server to add some.");
  }

  #offerCollections() {
    const names = [...new Set(this.#documents.map((each) => each.collection))].sort();
    const chosen = this.#collection.value;
    const options = names.map((name) => h("option", { value: name, selected: name === chosen }, name));
    fill(this.#collection, h("option", { value: "" }, "Any collection"), options).hidden = names.length < 2;
  }

  #isShown(each) {
    const states = { "": true, ready: each.status === "ready", open: isOpen(each), trouble: each.error, unsure: each.possible_companies.length };
    const inCollection = ["", each.collection].includes(this.#collection.value);
    return Boolean(inCollection && states[this.#state.value] && matching([each], this.#filter.value).length);
  }

  #row(each) {
    const edit = async () => {
      const changed = await editMetadata(each);
      if (changed) this.put(changed);
    };
    const remove = async () => (await deleteDocument(each)) && this.#drop(each.id);
    const row = h(
      "tr",
      h(
        "td",
        h("a.name", { href: `/library/${each.id}`, dir: "auto" }, each.name),
        h("p.muted.small.clip", joined(about(each), each.metadata.title)),
        each.error && h("p.small.fault", each.error),
        may("write") && companyQuestion(each, (changed) => this.put(changed)),
      ),
      h("td.wide-only.muted", each.collection),
      h("td.wide-only.figure", number(each.page_count)),
      h("td.status", badge(...DOCUMENT_STATUS[each.status])),
      h("td.wide-only.muted", when(each.added_at)),
      h("td.wide-only.figure", may("write") && [action("tool", "Edit", edit), action("tool", "Delete", remove)]),
    );
    this.#rows.set(each.id, row);
    return row;
  }

  async #watch() {
    if (this.#watching || !this.#documents.some(isOpen)) return;
    this.#watching = true;
    await poll(() => this.#follow(), (error) => toast(error.message, "bad")).finally(() => (this.#watching = false));
  }

  async #follow() {
    const { items } = await get("/v1/jobs");
    const jobs = new Map(items.filter((job) => job.kind === "ingest").map((job) => [job.subject, job]));
    for (const { id } of this.#documents.filter(isOpen)) {
      const job = jobs.get(id);
      const cell = this.#rows.get(id)?.querySelector(".status");
      if (job?.status === "processing" && cell) fill(cell, readingState(job));
      if (!job) await this.#refresh(id);
    }
    return this.#documents.some(isOpen);
  }

  async #refresh(id) {
    try {
      this.put(await get(`/v1/documents/${id}`));
    } catch (error) {
      if (error.status !== 404) throw error;
      this.#drop(id);
    }
  }
}

function readingState(job) {
  const text = job.done < job.total ? `Read ${job.done} of ${job.total}` : "Indexing";
  return h("div.stack.tight", h("span.small.muted", job.error ?? text), progress(job, "Pages read"));
}
