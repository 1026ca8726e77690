// The window on to the page: its layers, and the camera that pans and zooms them.

/** @import { Point } from "../model/geometry.js" */

import { clamp } from "../model/geometry.js";
import { html, svg } from "../ui/dom.js";

const ZOOMS = { least: 0.05, most: 12 };
const MARGINS = { side: 24, top: 76, bottom: 76 };
const FAR = 1e5;

export class Stage {
  /** From back to front. All but `tags` are in page coordinates. */
  items = svg("g");
  pictures = html("div", { class: "pictures" });
  marks = svg("g");
  trail = svg("path");
  tags = html("div", { class: "tags" });

  zoom = 1;
  /** @type {Point} */ #corner = [0, 0];
  #size = { width: 1, height: 1 };
  #isFitted = true;
  #paper = svg("rect", { class: "paper" });
  #surround = svg("path", { class: "surround" });
  #below = svg("g", {}, this.#paper, this.items, this.#surround);
  #above = svg("g", {}, this.trail, this.marks);
  /** @type {(() => void)[]} */ #watchers = [];

  element = html(
    "div",
    { class: "stage", tabindex: 0, role: "application", "aria-label": "Canvas. Press ? for the shortcuts." },
    svg("svg", { class: "below" }, this.#below),
    this.pictures,
    this.tags,
    svg("svg", { class: "above" }, this.#above),
  );

  constructor() {
    new ResizeObserver(() => this.#isFitted && this.fit()).observe(this.element);
  }

  /** @param {() => void} watcher It is called whenever the camera moves. */
  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** @param {{width: number, height: number}} page */
  setPage({ width, height }) {
    if (width === this.#size.width && height === this.#size.height) return;
    this.#size = { width, height };
    this.#paper.setAttribute("width", String(width));
    this.#paper.setAttribute("height", String(height));
    this.#surround.setAttribute("d", `M${-FAR} ${-FAR}H${FAR}V${FAR}H${-FAR}zM0 0H${width}V${height}H0z`);
    Object.assign(this.pictures.style, { width: `${width}px`, height: `${height}px` });
    this.fit();
  }

  /** @param {{clientX: number, clientY: number}} pointer @returns {Point} */
  toPage({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [(clientX - left - this.#corner[0]) / this.zoom, (clientY - top - this.#corner[1]) / this.zoom];
  }

  /** The point of the page that is in the middle of the window. */
  get middle() {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return this.toPage({ clientX: left + width / 2, clientY: top + height / 2 });
  }

  fit() {
    const { clientWidth, clientHeight } = this.element;
    const { width, height } = this.#size;
    const room = [clientWidth - 2 * MARGINS.side, clientHeight - MARGINS.top - MARGINS.bottom];
    const zoom = clamp(Math.min(room[0] / width, room[1] / height), ZOOMS.least, ZOOMS.most);
    this.#look(zoom, [(clientWidth - zoom * width) / 2, MARGINS.top + (room[1] - zoom * height) / 2]);
    this.#isFitted = true;
  }

  /** In screen pixels. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.#look(this.zoom, [this.#corner[0] + dx, this.#corner[1] + dy]);
  }

  /** @param {number} factor @param {Point} [fixed] The point of the page that stays where it is. */
  zoomBy(factor, [x, y] = this.middle) {
    const zoom = clamp(this.zoom * factor, ZOOMS.least, ZOOMS.most);
    this.#look(zoom, [this.#corner[0] + x * (this.zoom - zoom), this.#corner[1] + y * (this.zoom - zoom)]);
  }

  /** @param {number} zoom @param {Point} corner */
  #look(zoom, corner) {
    this.zoom = zoom;
    this.#corner = corner;
    this.#isFitted = false;
    const matrix = `matrix(${zoom}, 0, 0, ${zoom}, ${corner[0]}, ${corner[1]})`;
    for (const layer of [this.#below, this.#above]) layer.setAttribute("transform", matrix);
    this.pictures.style.transform = matrix;
    this.tags.style.translate = `${corner[0]}px ${corner[1]}px`;
    this.element.style.setProperty("--zoom", String(zoom));
    for (const watcher of this.#watchers) watcher();
  }
}
