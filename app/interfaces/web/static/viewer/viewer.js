// The page viewer: one page of one document, with a highlight or with boxes to click.

import { getOnce } from "../api.js";
import { fill, h, onKeys } from "../dom.js";
import { empty, failure } from "../parts/states.js";
import { Zoom } from "./zoom.js";

export function rectangle(selector, [x0, y0, x1, y1], attributes = {}) {
  const [x, y, width, height] = [x0, y0, x1 - x0, y1 - y0].map((share) => `${100 * share}%`);
  return h(`rect.${selector}`, { x, y, width, height, ...attributes });
}

export class Viewer {
  #bar = h("div.viewer-bar", { hidden: true });
  #desk = h("div.viewer-desk", { tabindex: 0 });
  #sheet = h("div.sheet");
  #overlay = h("svg");
  #name = h("a.viewer-name", { dir: "auto" });
  #number = h("input", { "aria-label": "Page number", inputmode: "numeric" });
  #total = h("span.muted");
  #inspect = h("a.tool", "Inspect");
  #original = h("a.tool", { target: "_blank" }, "Open PDF");
  #labels = h("span.viewer-labels.muted.clip", { dir: "auto" });
  #places = h("span.viewer-group.places", { hidden: true });
  #back = this.#stepper("Previous page", "‹", () => this.#turnBy(-1));
  #forward = this.#stepper("Next page", "›", () => this.#turnBy(1));
  #cited = null; // the place that is highlighted whenever its page is shown
  #shown = null;
  #pageCount = 0; // until the shown document's is known
  #turn = 0;
  #onTurn;
  #boxesOf = null;
  #zoom;

  /** `onTurn(page)` takes over turning the pages, for a screen that draws its own boxes. */
  constructor(placeholder, onTurn) {
    this.#onTurn = onTurn;
    this.#zoom = new Zoom(this.#desk, this.#sheet, !onTurn);
    this.node = h("section.viewer", { "aria-label": "Page" }, this.#bar, fill(this.#desk, placeholder));
    this.#number.addEventListener("change", () => this.#turnTo(parseInt(this.#number.value)));
    fill(
      this.#bar,
      this.#name,
      this.#places,
      h("span.viewer-group", this.#back, this.#number, this.#total, this.#forward),
      this.#zoom.node,
      h("span.viewer-group.viewer-links", !onTurn && this.#inspect, this.#original),
      this.#labels,
    );
    onKeys(document, { "[": () => this.#turnBy(-1), "]": () => this.#turnBy(1) });
  }

  /** The physical page in view, if any. */
  get page() {
    return this.#shown?.page;
  }

  /** `place` has document_id, page and perhaps box. Gives a number for `offerPlaces`. */
  show(place, boxes = []) {
    this.#places.hidden = true;
    this.#cited = place;
    this.#draw(place, boxes);
    return ++this.#turn;
  }

  /** On a narrow window the page lies below the rest, out of sight. */
  reveal() {
    this.#bar.hidden = false;
    this.node.scrollIntoView({ block: "nearest" });
  }

  clear(placeholder) {
    this.#turn++;
    this.#shown = this.#cited = null;
    this.#bar.hidden = true;
    fill(this.#desk, placeholder);
  }

  /** `boxesOf(page)` gives boxes to draw on each page that is shown, until it is null. */
  offerBoxes(boxesOf) {
    this.#boxesOf = boxesOf;
    if (boxesOf && this.#shown) this.#draw({ ...this.#shown });
  }

  /** The other places of what was shown at `turn`: a repeated figure, or a table's pages. */
  offerPlaces(turn, places, at) {
    if (turn !== this.#turn || places.length < 2) return;
    const label = h("span", { role: "status" });
    const step = (by) => {
      at = (at + by + places.length) % places.length;
      fill(label, `Place ${at + 1} of ${places.length}`);
      if (by) this.#goTo((this.#cited = places[at]));
    };
    const stepper = (name, sign, by) => this.#stepper(name, sign, () => step(by));
    fill(this.#places, stepper("Previous place", "‹", -1), label, stepper("Next place", "›", 1));
    this.#places.hidden = false;
    step(0);
  }

  #stepper(label, sign, onclick) {
    return h("button.tool", { "aria-label": label, title: label, onclick }, sign);
  }

  #turnBy(pages) {
    if (this.#shown) this.#turnTo(this.#shown.page + pages);
  }

  #turnTo(wanted) {
    const page = wanted && this.#pageCount ? Math.min(Math.max(wanted, 1), this.#pageCount) : this.#shown.page;
    this.#number.value = page;
    if (page === this.#shown.page) return;
    if (this.#onTurn) this.#onTurn(page);
    else this.#goTo(page === this.#cited.page ? this.#cited : { document_id: this.#shown.document_id, page });
  }

  /** A turn that the person made. It is told at once, since they may not wait for the picture. */
  #goTo(place) {
    this.#draw(place);
    this.node.dispatchEvent(new Event("turned"));
  }

  async #draw(place, boxes = []) {
    const isOtherDocument = place.document_id !== this.#shown?.document_id;
    if (isOtherDocument) this.#pageCount = 0;
    // Not after the replies, nor for the same page: a number may be being typed.
    if (isOtherDocument || place.page !== this.#shown.page) this.#number.value = place.page;
    this.#shown = place;
    const path = `/v1/documents/${place.document_id}`;
    const fail = (error) => this.#shown === place && fill(this.#desk, failure(error, () => this.#draw(place, boxes)));
    // The last highlight must not linger, as if it were this one's, while the next page loads.
    fill(this.#overlay);
    try {
      const [found, pages] = await Promise.all([getOnce(path), getOnce(`${path}/pages`)]);
      if (this.#boxesOf) boxes = await this.#boxesOf(place.page);
      if (this.#shown !== place) return;
      const page = pages.items.find((each) => each.page === place.page);
      this.#label(found, place);
      if (page && page.outcome !== "failed") this.#picture(page, place, boxes, fail);
      else fill(this.#desk, empty("This page has no picture", `${page?.reason ?? "It has not been read."} Open the PDF to see it.`));
    } catch (error) {
      fail(error);
    }
  }

  #label({ id, name, page_count }, { page, element_id, labels = [] }) {
    this.#labels.textContent = labels.join(" › ");
    this.#pageCount = page_count;
    this.#bar.hidden = false;
    this.#name.textContent = this.#name.title = name;
    this.#name.href = `/library/${id}`;
    this.#total.textContent = `of ${page_count}`;
    this.#back.disabled = page <= 1;
    this.#forward.disabled = page >= page_count;
    this.#inspect.href = `/library/${id}/${page}${element_id ? `?element=${element_id}` : ""}`;
    this.#original.href = `/v1/documents/${id}/pdf#page=${page}`;
  }

  #picture({ page, width, height }, place, boxes, fail) {
    const src = `/v1/documents/${place.document_id}/pages/${page}/image`;
    const image = this.#sheet.firstChild;
    const isShown = this.#sheet.isConnected && image.getAttribute("src") === src && image.naturalWidth;
    if (!isShown) {
      // Its size is given so that the highlight is in place before the picture arrives.
      const size = { width: Math.round(10 * width), height: Math.round(10 * height) };
      const onerror = () => fail(new Error("The page's picture could not be loaded."));
      fill(this.#sheet, h("img", { src, ...size, alt: `Page ${page}`, onerror }), this.#overlay);
      fill(this.#desk, this.#sheet).scrollTo(0, 0);
    }
    fill(this.#overlay, boxes, place.box && rectangle("highlight", place.box));
    this.#zoom.frame();
  }
}
