// What the tools have in common.

/** @import { Gesture } from "../canvas/pointers.js" */
/** @import { Stage } from "../canvas/stage.js" */
/** @import { Point } from "../model/geometry.js" */

import { distance } from "../model/geometry.js";
import { pathData } from "../model/outline.js";
import { svg } from "../ui/dom.js";

/**
 * @typedef {object} Tool
 * @property {import("../ui/dom.js").Icon} icon
 * @property {string} label
 * @property {string} key
 * @property {string} cursor
 * @property {boolean} [inks] Once a stylus is in use, a finger does not work it.
 * @property {(point: Point, event: PointerEvent) => Gesture | undefined} begin
 * @property {() => SVGElement[]} [marks] What it shows over the scene.
 * @property {() => import("../ui/dom.js").Child[]} [options] What it shows under the toolbar, each time it is taken up.
 */

const TRAIL_STEP = 1.5;
const HANDLE_RADIUS = 4.5;
const HANDLE_REACH = matchMedia("(any-pointer: coarse)").matches ? 16 : 9;

/** A gesture that shows the pointer's way, and hands it over at the end.
 * @param {Stage} stage @param {Point} start @param {string} look A class of the style sheet.
 * @param {number} width In page pixels. @param {(trail: Point[]) => unknown} finish @returns {Gesture} */
export function tracing(stage, start, look, width, finish) {
  const trail = [start];
  const show = () => stage.trail.setAttribute("d", pathData([trail]));
  stage.trail.setAttribute("class", `trail ${look}`);
  stage.trail.setAttribute("stroke-width", String(width));
  show();
  return {
    move(_point, event) {
      for (const sample of [...(event.getCoalescedEvents?.() ?? []), event]) {
        const point = stage.toPage(sample);
        if (distance(point, trail[trail.length - 1]) * stage.zoom >= TRAIL_STEP) trail.push(point);
      }
      show();
    },
    end: () => finish(trail),
  };
}

/** Something to drag, of one size at any zoom. @param {Stage} stage @param {Point} at
 * @param {string} name `handleAt` gives it back. @param {string} cursor */
export function handle(stage, [cx, cy], name, cursor) {
  return svg(
    "g",
    { class: "handle", "data-handle": name, cursor },
    svg("circle", { cx, cy, r: HANDLE_REACH / stage.zoom, class: "grip" }),
    svg("circle", { cx, cy, r: HANDLE_RADIUS / stage.zoom }),
  );
}

/** @param {Event} event */
export function handleAt(event) {
  return /** @type {Element} */ (event.target).closest("[data-handle]")?.getAttribute("data-handle");
}

/** @param {Stage} stage @returns {Tool} */
export function handTool(stage) {
  return {
    icon: "hand",
    label: "Pan",
    key: "h",
    cursor: "grab",
    begin(_point, press) {
      let last = press;
      return {
        move(_to, event) {
          stage.pan(event.clientX - last.clientX, event.clientY - last.clientY);
          last = event;
        },
      };
    },
  };
}
