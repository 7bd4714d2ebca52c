// Zooming a sheet on its desk, and bringing its highlight into view.

import { h, onKeys } from "../dom.js";

const STEPS = [0.5, 0.75, 1, 1.5, 2, 3, 4];
const FIT = STEPS.indexOf(1);
const LEGIBLE_PIXELS_A_POINT = 1;
const MARGIN = 12;
const NARROW = "(max-width: 860px)";

export class Zoom {
  #desk;
  #sheet;
  #step = FIT;
  #isAutomatic;
  #level = h("button.tool", { title: "Fit the width (0)", onclick: () => this.#choose(FIT) }, "100%");

  /** While `isAutomatic`, which ends when the reader zooms, small print is enlarged to be read. */
  constructor(desk, sheet, isAutomatic = true) {
    [this.#desk, this.#sheet, this.#isAutomatic] = [desk, sheet, isAutomatic];
    const [closer, further] = [1, -1].map((by) => () => this.#choose(this.#step + by));
    onKeys(document, { "+": closer, "=": closer, "-": further, 0: () => this.#choose(FIT) });
    this.node = h(
      "span.viewer-group",
      h("button.tool", { "aria-label": "Zoom out", title: "Zoom out (-)", onclick: further }, "−"),
      this.#level,
      h("button.tool", { "aria-label": "Zoom in", title: "Zoom in (+)", onclick: closer }, "+"),
    );
    new ResizeObserver(() => this.frame()).observe(desk, { box: "border-box" });
  }

  /** Scrolls the desk alone. Of a box larger than the desk, the top left corner is shown. */
  frame() {
    if (this.#isAutomatic) this.#set(this.#legibleStep());
    const box = this.#highlight();
    if (!box) return;
    const view = this.#desk.getBoundingClientRect();
    const before = (room, size, share) => Math.max((room - size) * share, MARGIN);
    // As far right as it can be, to leave room for its row's label.
    this.#desk.scrollBy(
      box.left - view.left - before(this.#desk.clientWidth, box.width, 1) + MARGIN,
      box.top - view.top - before(this.#desk.clientHeight, box.height, 0.5),
    );
  }

  #highlight() {
    return this.#desk.querySelector(".highlight")?.getBoundingClientRect();
  }

  /** The least zoom at which print can be read, short of one at which the box would not fit. */
  #legibleStep() {
    const box = this.#highlight();
    if (!box?.width) return FIT;
    const points = this.#sheet.querySelector("img").getAttribute("width") / 10;
    const grown = (size, step) => (size * STEPS[step]) / STEPS[this.#step];
    const isLegible = (step) => grown(this.#sheet.offsetWidth, step) / points >= LEGIBLE_PIXELS_A_POINT;
    // A cell's row is named on its left. A phone has no room for both, so its bar names the row.
    const left = matchMedia(NARROW).matches ? box.left : this.#sheet.getBoundingClientRect().left;
    const fits = (step) =>
      grown(box.right - left, step) + 4 * MARGIN < this.#desk.offsetWidth && grown(box.height, step) + 4 * MARGIN < this.#desk.offsetHeight;
    let step = FIT;
    while (step < STEPS.length - 1 && !isLegible(step) && fits(step + 1)) step++;
    return step;
  }

  /** The highlight, or else the middle of the view, stays in view. */
  #choose(wanted) {
    const step = Math.min(Math.max(wanted, 0), STEPS.length - 1);
    const ratio = STEPS[step] / STEPS[this.#step];
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#desk;
    const kept = (scroll, room) => (scroll + room / 2) * ratio - room / 2;
    this.#isAutomatic = false;
    this.#set(step);
    this.#desk.scrollTo(kept(scrollLeft, clientWidth), kept(scrollTop, clientHeight));
    this.frame();
  }

  #set(step) {
    this.#step = step;
    this.#sheet.style.setProperty("--zoom", STEPS[step]);
    this.#level.textContent = `${100 * STEPS[step]}%`;
  }
}
