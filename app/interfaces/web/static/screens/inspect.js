// Inspect: a page's elements as boxes, and each in all its forms.

import { get, getOnce, may, put } from "../api.js";
import { fill, h, onKeys } from "../dom.js";
import { placeOf } from "../parts/answer.js";
import { action, dialog, download } from "../parts/controls.js";
import { crop, dataTable } from "../parts/element.js";
import { Repairer, repairList } from "../parts/repair.js";
import { badge, empty, lazily, load, notice, setTitle } from "../parts/states.js";
import { capital, count, PAGE_OUTCOME } from "../parts/words.js";
import { rectangle, Viewer } from "../viewer/viewer.js";

const AUTHORS = { template: "From a template", model: "Written by the model", analyst: "Written by an analyst" };

export async function render(id, firstPage) {
  const path = `/v1/documents/${id}`;
  const [found, pages] = await Promise.all([getOnce(path), getOnce(`${path}/pages`)]);
  const pane = h("div.pane.stack.loose");
  const viewer = new Viewer(null, (page) => open(page));
  let here = { page: 0, elements: [] };

  function open(page, chosenId) {
    const opening = (here = { page, elements: [] });
    setTitle(`${found.name}, page ${page}`);
    viewer.show({ document_id: id, page });
    const make = async () => {
      opening.elements = (await get(`${path}/pages/${page}/elements`)).items;
      return opening === here && view(opening.elements.find((each) => each.id === chosenId));
    };
    return load(pane, make, "Loading…");
  }

  function choose(element) {
    fill(pane, view(element)).scrollTo(0, 0);
    pane.querySelector("h1").focus();
  }

  function view(chosen) {
    const { page, elements } = here;
    const placesOf = (element) => element.locations.filter((each) => each.document_id === id && each.page === page);
    const boxes = elements.flatMap((element) =>
      placesOf(element).map(({ box }) => [box, rectangle("region", box, { class: kindOf(element), onclick: () => choose(element) })]),
    );
    // Small boxes lie on top, so that each can be reached.
    const area = ([[x0, y0, x1, y1]]) => (x1 - x0) * (y1 - y0);
    const drawn = boxes.sort((a, b) => area(b) - area(a)).map(([, node]) => node);
    viewer.show({ document_id: id, page, box: chosen && placesOf(chosen)[0]?.box }, drawn);
    history.replaceState(null, "", `/library/${id}/${page}${chosen ? `?element=${chosen.id}` : ""}`);
    if (chosen) return detail(chosen, () => choose(null), () => open(page, chosen.id));
    return overview(found, pages.items.find((each) => each.page === page), page, elements, choose);
  }

  onKeys(document, { Escape: () => choose(null) });
  const first = Math.min(Math.max(parseInt(firstPage) || 1, 1), found.page_count);
  await open(first, new URLSearchParams(location.search).get("element"));
  return h("div.split.inspect", pane, viewer.node);
}

const kindOf = (element) => (element.triage?.verdict === "decoration" ? "decoration" : element.kind);
const title = (text) => h("h1", { tabindex: -1, dir: "auto" }, text);

function overview(found, read, page, elements, choose) {
  const line = (element) =>
    h(
      "button",
      { onclick: () => choose(element) },
      h("span.kind", { class: kindOf(element) }, capital(kindOf(element))),
      h("span.clip.grow", { dir: "auto" }, element.caption || element.markdown.replaceAll(/[|\s]+(---[|\s]+)*/g, " ").slice(0, 200) || h("span.muted", "No caption or words")),
      element.hidden && badge("Hidden", "warn"),
    );
  return [
    h(
      "div.stack",
      h("a.small.clip", { href: `/library/${found.id}` }, `‹ ${found.name}`),
      h("div.row", title(`Page ${page}`), read && badge(...PAGE_OUTCOME[read.outcome])),
      read?.reason && notice(read.reason, read.outcome === "failed" ? "bad" : ""),
    ),
    elements.length
      ? h("section.stack", h("h3", `${count(elements.length, "element")}, in reading order`), h("div.card.flush.elements", elements.map(line)))
      : empty("Nothing was found on this page", "Turn to another, or open the PDF to see whether something was missed."),
  ];
}

function detail(element, back, refresh) {
  const path = `/v1/elements/${element.id}`;
  const section = (heading, tools, ...body) => h("section.stack", h("div.row", h("h3.grow", heading), tools), body);
  const repairer = may("write") && kindOf(element) !== "decoration" && element.kind !== "text" && new Repairer(element, refresh);
  const data = dataTable(element, 500, repairer);
  const pages = [...Map.groupBy(element.locations, (each) => `${each.document_id}/${each.page}`).values()].map(([first]) => first);
  return [
    h(
      "div.stack",
      h("button.small.back", { onclick: back }, "‹ All elements"),
      title(element.caption || capital(element.kind)),
      element.section.length > 0 && h("p.muted.small", { dir: "auto" }, element.section.join(" › ")),
      element.triage && element.triage.verdict !== "content" && notice(`${capital(element.triage.verdict)}: ${element.triage.reason}`),
      pages.length > 1 && h("div.row.small", h("span.muted", "Stands on"), pages.slice(0, 30).map((place) => h("a", { href: place.url }, placeOf(place)))),
    ),
    h("div.card", crop(element.crop_url, "The element as it is printed")),
    (data || repairer || element.no_data) &&
      section(
        "Data read from it",
        [repairer && repairer.tools(), data && download("button.small", "Download CSV", `${path}/csv`)],
        element.doubt && notice(`In doubt: ${element.doubt}`, "warn"),
        element.table?.unit_line && h("p.small", { dir: "auto" }, element.table.unit_line),
        data ?? notice(element.no_data ? `No data was read: ${element.no_data}` : "It was not taken for a chart, so no data was read."),
        data && repairer && h("p.muted.small", "Click a heading or a value to repair it."),
      ),
    element.repairs.length > 0 && section("Repairs", null, repairList(element.document_id, element.repairs, refresh)),
    section("What search sees", may("write") && corrections(element, `${path}/correction`, refresh), searchView(element)),
    section("What the model would be sent", null, lazily(async () => modelView(await get(`${path}/model-view`)))),
  ];
}

function searchView({ description, described_by, description_note, hidden }) {
  if (hidden) return notice("An analyst has hidden it from search.", "warn");
  if (!description) return notice("It is not in search.");
  return [h("pre", { dir: "auto" }, description), h("p.muted.small", `${AUTHORS[described_by]}. ${description_note}`)];
}

function modelView({ text, images }) {
  return [h("pre.sent", { tabindex: 0 }, text.trim()), images.map((src) => h("div.card", crop(src, "The picture that is sent")))];
}

function corrections(element, path, refresh) {
  async function rewrite() {
    const body = [
      h("p.muted", "Write the words that someone would search for. Leave it empty to go back to the made one."),
      h("textarea", { name: "description", rows: 9, "aria-label": "Description" }, element.description),
    ];
    const submit = (form) => put(path, { description: form.get("description") });
    if (await dialog({ title: "What search sees", body, confirm: "Save", submit })) await refresh();
  }
  const toggle = () => put(path, { hidden: !element.hidden }).then(refresh);
  return [action("tool", "Edit", rewrite), action("tool", element.hidden ? "Put back in search" : "Hide from search", toggle)];
}
