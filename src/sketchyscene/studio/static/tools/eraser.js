// Rubbing out parts of what was drawn by hand. Drawings from the library stay whole.

/** @import { Editor } from "../editor/editor.js" */
/** @import { Point } from "../model/geometry.js" */
/** @import { Item } from "../model/scene.js" */

import { bounds, distanceToSegment, subdivided } from "../model/geometry.js";
import { drawnAs, lineWidth, pageBox, pagePaths } from "../model/outline.js";
import { isPenWork } from "../model/scene.js";
import { tracing } from "./tool.js";

const RADIUS_PIXELS = 10;
const CUTS_PER_RADIUS = 4;

/** What is left of a line. @param {Point[]} line @param {Point[]} trail @param {number} radius */
function remains(line, trail, radius) {
  const isRubbed = (/** @type {Point} */ point) =>
    trail.some((start, index) => distanceToSegment(point, start, trail[index + 1] ?? start) <= radius);
  /** @type {Point[][]} */
  const pieces = [[]];
  for (const point of subdivided(line, radius / CUTS_PER_RADIUS)) {
    if (isRubbed(point)) pieces.push([]);
    else pieces[pieces.length - 1].push(point);
  }
  return pieces.length === 1 ? [line] : pieces.filter((piece) => piece.length > 1);
}

/** @param {Item} item @param {Point[]} trail @param {number} radius */
function isNear(item, trail, radius) {
  const [[x0, y0, x1, y1], [left, top, right, bottom]] = [pageBox([item]), bounds(trail)];
  return x0 <= right + radius && left - radius <= x1 && y0 <= bottom + radius && top - radius <= y1;
}

/** @param {Item} item @param {Point[]} trail @param {number} radius @returns {Item[]} */
function erased(item, trail, radius) {
  if (!isPenWork(item) || !isNear(item, trail, radius)) return [item];
  const lines = pagePaths(item, "lines");
  const left = lines.flatMap((line) => remains(line, trail, radius));
  if (left.length === lines.length && left.every((line, index) => line === lines[index])) return [item];
  return left.length ? [{ ...item, ...drawnAs(left, lineWidth(item)), opaque: false }] : [];
}

/** @param {Editor} editor @param {(trail: Point[], width: number) => unknown} [eraseBitmaps]
 * @returns {import("./tool.js").Tool} */
export function eraserTool({ store, stage }, eraseBitmaps) {
  return {
    icon: "eraser",
    label: "Eraser",
    key: "e",
    cursor: "cell",
    inks: true,
    options: () => ["Rubs out lines drawn by hand."],
    begin(start) {
      const radius = RADIUS_PIXELS / stage.zoom;
      return tracing(stage, start, "rubber", 2 * radius, (trail) => {
        const { scene } = store;
        const items = scene.items.flatMap((item) => erased(item, trail, radius));
        if (scene.items.some((item, index) => item !== items[index])) store.commit({ ...scene, items });
        if (items.some((item) => item.drawing.kind === "bitmap" && isNear(item, trail, radius))) {
          eraseBitmaps?.(trail, 2 * radius);
        }
      });
    },
  };
}
