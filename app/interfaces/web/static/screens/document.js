// One document: its pages with their outcomes, and what ingest found in it.

import { get, isOpen, may, poll, post } from "../api.js";
import { fill, h } from "../dom.js";
import { action, chips, download, inBatches, reloadWhenIdle } from "../parts/controls.js";
import { gapReport } from "../parts/gap.js";
import { companyQuestion, deleteDocument, editMetadata, moveDocument } from "../parts/manage.js";
import { repairList } from "../parts/repair.js";
import { badge, lazily, notice, progress, setTitle } from "../parts/states.js";
import { count, DOCUMENT_STATUS, joined, PAGE_OUTCOME, when } from "../parts/words.js";

const PAGES_AT_ONCE = 60;

export async function render(id) {
  const path = `/v1/documents/${id}`;
  const [found, pages, repairs, job] = await Promise.all([get(path), get(`${path}/pages`), get(`${path}/repairs`), ingestOf(id)]);
  setTitle(found.name);
  const isReady = found.status === "ready";
  return h(
    "div.screen.stack.loose",
    heading(found, path),
    job ? reading(job, id) : trouble(found, path),
    isReady && lazily(async () => gapReport(await get(`${path}/report`)), "Counting…"),
    repairs.items.length > 0 && h("section.stack", h("h2", "Repairs"), repairList(id, repairs.items, reloadWhenIdle)),
    pages.items.length > 0 && pageGrid(id, pages.items),
  );
}

async function ingestOf(id) {
  return (await get("/v1/jobs")).items.find((job) => job.kind === "ingest" && job.subject === id);
}

function heading(found, path) {
  const edit = async () => (await editMetadata(found)) && location.reload();
  const move = async () => (await moveDocument(found)) && location.reload();
  const remove = async () => (await deleteDocument(found)) && location.assign("/library");
  const tags = Object.entries(found.metadata).map(([key, value]) => h("span.tag", h("span.muted", key), ` ${value}`));
  const isReady = found.status === "ready";
  return h(
    "div.stack",
    h("a.small", { href: "/library" }, "‹ Library"),
    h(
      "div.heading",
      h(
        "div.stack",
        h("h1", { dir: "auto" }, found.name),
        h("div.row.muted", badge(...DOCUMENT_STATUS[found.status]), joined(count(found.page_count, "page"), `collection ${found.collection}`, `added ${when(found.added_at)}`)),
      ),
      h(
        "div.row",
        isReady && h("a.button.primary", { href: `/?document=${found.id}` }, "Ask about it"),
        h("a.button", { href: `${path}/pdf`, target: "_blank" }, "Open PDF"),
        isReady && download("button", "Markdown", `${path}/markdown`, `${found.name}.md`),
        may("write") && action("button", "Move", move),
        may("write") && action("button.danger", "Delete", remove),
      ),
    ),
    h("div.row", tags, may("write") && action("tool", "Edit metadata", edit)),
    may("write") && companyQuestion(found, () => location.reload()),
  );
}

function reading(job, id) {
  const slot = h("div.card.stack");
  const show = (now) => fill(slot, h("p", now.error ?? `Read ${now.done} of ${count(now.total, "page")}.`), progress(now, "Pages read"));
  poll(async () => {
    const now = await ingestOf(id);
    return now && show(now);
  }).then(reloadWhenIdle);
  return show(job);
}

function trouble(found, path) {
  if (isOpen(found) || (found.status === "ready" && !found.error)) return null;
  const retry = () => post(`${path}/retry`).then(() => location.reload());
  const text = h("span.grow", found.error ?? "Reading was cancelled.");
  const again = may("write") && action("button.small", found.status === "ready" ? "Read them again" : "Read it again", retry);
  return notice(h("span.row", text, again), found.status === "failed" ? "bad" : "warn");
}

function pageGrid(id, pages) {
  const ordered = pages.toSorted((a, b) => (b.outcome === "failed") - (a.outcome === "failed"));
  const [grid, more] = [h("div.pages"), h("div.stack")];
  const having = (outcome) => ordered.filter((page) => !outcome || page.outcome === outcome);
  const draw = (outcome) => fill(more, inBatches(grid, having(outcome), (page) => pageTile(id, page), PAGES_AT_ONCE));
  const options = Object.entries(PAGE_OUTCOME)
    .filter(([outcome]) => having(outcome).length)
    .map(([outcome, [label]]) => [outcome, `${label} ${having(outcome).length}`]);
  draw("");
  return h("section.stack", h("div.row", h("h2.grow", "Pages"), chips("Outcome", [["", `All ${pages.length}`], ...options], "", draw)), grid, more);
}

function pageTile(id, { page, outcome, reason, label }) {
  const picture =
    outcome === "failed"
      ? h("p.small.fault", reason)
      : h("img", { src: `/v1/documents/${id}/pages/${page}/image?width=360`, loading: "lazy", alt: "" });
  const name = label && label !== String(page) ? `${page} (${label})` : String(page);
  return h(
    "a.page",
    { href: `/library/${id}/${page}`, title: reason, class: outcome },
    h("div.thumbnail", picture),
    h("div.row", h("span.clip.grow.small", `Page ${name}`), badge(...PAGE_OUTCOME[outcome])),
  );
}
