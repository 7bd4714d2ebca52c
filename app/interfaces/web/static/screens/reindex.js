// The index half of Prompts: the plan and its cost, the run, and the versions.

import { get, isOpen, poll, post } from "../api.js";
import { fill, h } from "../dom.js";
import { action, choice, confirmDeletion, dialog, field } from "../parts/controls.js";
import { badge, load, notice, progress, toast } from "../parts/states.js";
import { capital, count, joined, number } from "../parts/words.js";

const STATES = { active: ["In use", "good"], building: ["Unfinished", "warn"], retired: ["Kept", ""] };

export class IndexPanel {
  #body = h("div.stack.loose");
  #outcome = h("div.stack");
  #following = null;
  node = h("section.card.stack", { "aria-label": "Search index" }, h("h2", "Search index"), this.#outcome, this.#body);

  constructor() {
    this.refresh();
  }

  refresh() {
    return load(this.#body, async () => {
      const [{ plan }, versions, jobs] = await Promise.all([post("/v1/reindex", { dry_run: true }), get("/v1/versions"), get("/v1/jobs")]);
      const running = jobs.items.find((job) => job.kind === "reindex");
      if (running) return this.#follow(running);
      if (versions.items.length === 0) return h("p.muted", "The index is made with the first document. ", h("a", { href: "/library" }, "Add one."));
      return [this.#plan(plan), this.#versions(versions.items)];
    });
  }

  async #start(path, body) {
    const { job_id } = await post(path, body);
    fill(this.#outcome);
    fill(this.#body, this.#follow(await get(`/v1/jobs/${job_id}`)));
  }

  #follow(job) {
    if (this.#following) return this.#following;
    const state = h("div.stack.grow");
    const show = () => fill(state, h("p", job.error ?? `Indexing ${job.done} of ${count(job.total, "document")}. Search goes on meanwhile.`), progress(job, "Documents indexed"));
    const step = async () => {
      job = await get(`/v1/jobs/${job.id}`);
      show();
      return isOpen(job);
    };
    poll(step).finally(() => {
      this.#following = null;
      fill(this.#outcome, outcomeOf(job));
      this.refresh();
    });
    this.#following = h("div.row", show(), action("button", "Cancel", () => post(`/v1/jobs/${job.id}/cancel`)));
    return this.#following;
  }

  #plan(plan) {
    if (plan.reasons.length === 0) return h("p.muted", "It is up to date with the saved prompts.");
    const stat = (label, value) => h("div", h("dt", label), h("dd", value));
    const guess = (value, spell) => (value === null ? "Not known yet" : spell(value));
    const hold = choice({ type: "checkbox" }, "Build it without switching, to compare first");
    const start = () => this.#start("/v1/reindex", { max_calls: plan.model_calls, switch: !hold.firstChild.checked });
    return h(
      "div.stack",
      plan.reasons.map((reason) => notice(capital(reason), "warn")),
      h(
        "dl.stats",
        stat("Descriptions", number(plan.descriptions)),
        stat("Embeddings, at most", number(plan.embeddings)),
        stat("Model calls", number(plan.model_calls)),
        plan.model_calls > 0 && stat("Tokens", guess(plan.tokens, number)),
        plan.model_calls > 0 && stat("Model time", guess(plan.seconds, (seconds) => `${Math.ceil(seconds / 60)} min`)),
        stat("Cost", plan.model_calls && plan.cost === 0 ? "No price set" : guess(plan.cost, number)),
      ),
      h("div.row", action("button.primary", plan.model_calls ? `Re-index with ${count(plan.model_calls, "model call")}` : "Re-index", start), hold),
    );
  }

  #versions(versions) {
    const active = versions.find((each) => each.state === "active");
    const row = (version) =>
      h(
        "div.row.version",
        h("strong", `Version ${version.id}`),
        badge(...STATES[version.state]),
        h("span.muted.small.grow", difference(version, active)),
        version.state === "retired" && [
          action("tool", "Compare", () => this.#compare(version)),
          action("tool", version.id < active?.id ? "Roll back to it" : "Switch to it", () => this.#start(`/v1/versions/${version.id}/activate`)),
        ],
        version.state !== "active" && action("tool", "Delete", () => this.#prune(version)),
      );
    return h("div.stack.tight", h("h3", "Versions"), versions.toSorted((a, b) => b.id - a.id).map(row));
  }

  async #compare({ id }) {
    const body = [
      h("p.muted", "Both versions are searched with your questions. Each row needs a question, its document, and the pages that answer it."),
      field("Question file (XLSX, CSV or JSONL)", h("input", { type: "file", name: "file", required: true })),
    ];
    const submit = (form) => post(`/v1/versions/${id}/compare`, form);
    const comparison = await dialog({ title: `Compare version ${id} with the one in use`, body, confirm: "Compare", submit });
    if (comparison) fill(this.#outcome, comparisonView(id, comparison));
  }

  async #prune({ id }) {
    if (!(await confirmDeletion(`version ${id}`, "You will no longer be able to switch to it.", `/v1/versions/${id}`))) return;
    toast(`Version ${id} is deleted.`);
    await this.refresh();
  }
}

function difference(version, active) {
  if (!active || version === active) return joined(version.embedder, version.model);
  const names = Object.keys(version.prompts).filter((name) => version.prompts[name] !== active.prompts[name]);
  names.push(...["embedder", "model"].filter((part) => version[part] !== active[part]));
  return names.length ? `Differs in ${names.join(", ")}` : "The same prompts";
}

function outcomeOf({ status, error, result }) {
  if (status === "cancelled") return notice("Cancelled. The version in use is as it was.");
  if (status !== "ready") return notice(error ?? "The job could not be followed. Load the page again.", "bad");
  if (!result.version) return null;
  return notice(`Version ${result.version} is ${result.switched ? "now in use" : "built. Compare it, then switch to it"}.`, "good");
}

function comparisonView(id, { measure, before, after, change, better, worse, unchanged }) {
  const stat = (label, value) => h("div", h("dt", label), h("dd", value));
  const signed = (value) => `${value > 0 ? "+" : ""}${value.toFixed(1)}`;
  const verdict = change.low > 0 || change.high < 0 ? "beyond noise" : "within noise";
  const questions = (label, ids) => ids.length > 0 && h("p.small", `${label}: ${ids.slice(0, 30).join(", ")}${ids.length > 30 ? ", …" : ""}`);
  return h(
    "div.notice.stack",
    h("h3", `Recall (${measure}) on ${count(change.n, "question")}`),
    h("dl.stats", stat("In use", before.mean.toFixed(1)), stat(`Version ${id}`, after.mean.toFixed(1)), stat("Change", signed(change.mean))),
    h("p.muted.small", `The change is ${verdict} (95% interval ${signed(change.low)} to ${signed(change.high)}). ${better.length} better, ${worse.length} worse, ${unchanged.length} the same.`),
    questions("Better", better),
    questions("Worse", worse),
  );
}
