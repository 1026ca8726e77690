// Where an item's lines lie on the page.

/** @import { Box, Point } from "./geometry.js" */
/** @import { Item, Strokes } from "./scene.js" */

import { apply, bounds, corners, moving, scaleOf, subdivided, warped } from "./geometry.js";

const WARP_STEPS = 16;

/** @param {number[]} path @returns {Point[]} */
function pointsOf(path) {
  return Array.from({ length: path.length / 2 }, (_, index) => [path[2 * index], path[2 * index + 1]]);
}

/** @typedef {"lines" | "silhouette" | "solids"} Part */

/** Bent by the warp, but still in the drawing's own frame. @param {Item} item @param {Part} part */
function bentPaths({ shape, warp }, part) {
  const paths = (shape[part] ?? []).map(pointsOf);
  if (!warp) return paths;
  const longest = Math.max(shape.width, shape.height) / WARP_STEPS;
  return paths.map((path) =>
    subdivided(part === "lines" ? path : [...path, path[0]], longest).map((point) => warped(warp, point, shape)),
  );
}

/** @param {Item} item @param {Part} part */
export function pagePaths(item, part) {
  return bentPaths(item, part).map((path) => path.map((point) => apply(item.transform, point)));
}

/** @type {WeakMap<object, {shape: Strokes, box: Box}>} */
const bentBoxes = new WeakMap();

/** The box round its ink, in the drawing's own frame. @param {Item} item @returns {Box} */
export function ownBox(item) {
  const key = item.warp ?? item.shape;
  let known = bentBoxes.get(key);
  if (known?.shape !== item.shape) {
    const points = [...bentPaths(item, "lines"), ...bentPaths(item, "solids")].flat();
    known = { shape: item.shape, box: points.length ? bounds(points) : [0, 0, 1, 1] };
    bentBoxes.set(key, known);
  }
  return known.box;
}

/** @param {Item[]} items */
export function pageBox(items) {
  return bounds(items.flatMap((item) => corners(ownBox(item)).map((corner) => apply(item.transform, corner))));
}

/** @param {Item} item */
export function lineWidth(item) {
  return Math.max(Math.round(item.line_width ?? item.shape.pen * scaleOf(item.transform)), 1);
}

/** SVG path data. A path of one point is a dot. @param {Point[][]} paths @param {boolean} [closed] */
export function pathData(paths, closed = false) {
  const steps = paths.map((path) => path.map(([x, y]) => `${x.toFixed(2)} ${y.toFixed(2)}`).join(" "));
  return steps.map((step) => `M${step}${closed ? "z" : "h0"}`).join("");
}

/** The fields of an item that shows just these lines of the page. @param {Point[][]} lines @param {number} pen */
export function drawnAs(lines, pen) {
  const [x0, y0, x1, y1] = bounds(lines.flat());
  const rounded = (/** @type {number} */ value) => Math.round(100 * value) / 100;
  /** @type {Strokes} */
  const drawing = {
    kind: "strokes",
    width: Math.max(rounded(x1 - x0), 1),
    height: Math.max(rounded(y1 - y0), 1),
    pen,
    lines: lines.map((line) => line.flatMap(([x, y]) => [rounded(x - x0), rounded(y - y0)])),
  };
  return { drawing, shape: drawing, transform: moving(x0, y0), line_width: pen, warp: undefined };
}
