// Bending one object by a grid of handles.

/** @import { Editor } from "../editor/editor.js" */
/** @import { Point, Warp } from "../model/geometry.js" */
/** @import { Item } from "../model/scene.js" */

import { itemAt } from "../canvas/items.js";
import { apply, bernstein, clamp, inverse, warped } from "../model/geometry.js";
import { pathData } from "../model/outline.js";
import { updated } from "../model/scene.js";
import { svg } from "../ui/dom.js";
import { handle, handleAt } from "./tool.js";

const MOST_OFFSET = 2;
const MESH_STEPS = 16;
/** @type {Warp} */
const FLAT = Array(3).fill(Array(3).fill([0, 0]));

/** Evenly from 0 to 1. @param {number} count */
function shares(count) {
  return Array.from({ length: count }, (_, index) => index / (count - 1));
}

/** @param {Editor} editor */
function marks({ store, stage }) {
  if (store.selected.length !== 1) return [];
  const [{ shape, transform, warp = FLAT }] = store.selected;
  const at = (/** @type {number} */ u, /** @type {number} */ v) =>
    apply(transform, warped(warp, [u * shape.width, v * shape.height], shape));
  const [columns, rows, steps] = [warp[0].length, warp.length, MESH_STEPS + 1].map(shares);
  const mesh = [...rows.map((v) => steps.map((u) => at(u, v))), ...columns.map((u) => steps.map((v) => at(u, v)))];
  return [
    svg("path", { class: "frame", d: pathData(mesh) }),
    ...rows.flatMap((v, row) => columns.map((u, column) => handle(stage, at(u, v), `${row},${column}`, "move"))),
  ];
}

/** The warp under which one handle has followed the pointer.
 * @param {Item} item @param {number} row @param {number} column @param {Point} start @param {Point} point */
function pulled({ shape, transform, warp = FLAT }, row, column, start, point) {
  const [from, to] = [start, point].map((place) => apply(inverse(transform), place));
  const weightOf = (/** @type {number} */ index, /** @type {number} */ count) =>
    bernstein(index / (count - 1), count)[index];
  const weight = weightOf(row, warp.length) * weightOf(column, warp[0].length);
  const [dx, dy] = [shape.width, shape.height].map((side, axis) =>
    clamp(warp[row][column][axis] + (to[axis] - from[axis]) / side / weight, -MOST_OFFSET, MOST_OFFSET),
  );
  return warp.with(row, warp[row].with(column, [dx, dy]));
}

/** @param {Editor} editor @returns {import("./tool.js").Tool} */
export function deformTool(editor) {
  const { store } = editor;
  return {
    icon: "deform",
    label: "Deform",
    key: "d",
    cursor: "default",
    options: () => ["Pick an object, then pull its grid."],
    marks: () => marks(editor),
    begin(start, event) {
      const grip = handleAt(event);
      if (!grip) return void store.select([itemAt(event) ?? 0]);
      const [row, column] = grip.split(",").map(Number);
      return {
        move(point) {
          const bend = (/** @type {Item} */ item) => ({ warp: pulled(item, row, column, start, point), loose: false });
          store.preview(updated(store.scene, store.selection, bend));
        },
        end: () => store.commit(store.shown),
      };
    },
  };
}
