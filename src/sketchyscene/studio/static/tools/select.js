// Selecting, and moving, scaling and turning what is selected.

/** @import { Gesture } from "../canvas/pointers.js" */
/** @import { Editor } from "../editor/editor.js" */
/** @import { Affine, Point } from "../model/geometry.js" */
/** @import { Item } from "../model/scene.js" */

import { itemAt } from "../canvas/items.js";
import {
  apply,
  between,
  bounds,
  chain,
  clamp,
  corners,
  distance,
  IDENTITY,
  inverse,
  moving,
  scaleOf,
  scaling,
  turning,
} from "../model/geometry.js";
import { ownBox, pageBox, pathData } from "../model/outline.js";
import { transformed } from "../model/scene.js";
import { svg } from "../ui/dom.js";
import { handle, handleAt } from "./tool.js";

export const SIDES = { least: 8, most: 6000 };
const DRAG_PIXELS = 3;
const TURN_HANDLE_PIXELS = 26;
const EDGE_HANDLES_FROM_PIXELS = 56;
const SNAP_DEGREES = 15;
const RESIZE_CURSORS = ["ew-resize", "nwse-resize", "ns-resize", "nesw-resize"];
/** @type {Point[]} */
const HANDLES = [
  [0.5, 0],
  [1, 0.5],
  [0.5, 1],
  [0, 0.5],
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/** From the unit square to the frame round some items. One item's frame turns with it.
 * @param {Item[]} items @returns {Affine} */
function frameOf(items) {
  const [[x0, y0, x1, y1], toPage] =
    items.length === 1 ? [ownBox(items[0]), items[0].transform] : [pageBox(items), IDENTITY];
  const [width, height] = [x1 - x0, y1 - y0].map((side) => Math.max(side, SIDES.least / scaleOf(toPage)));
  return chain([width, 0, 0, height, (x0 + x1 - width) / 2, (y0 + y1 - height) / 2], toPage);
}

/** @param {Affine} frame */
function sidesOf([a, b, c, d]) {
  return [Math.hypot(a, b), Math.hypot(c, d)];
}

/** @param {Point} from @param {Point} to */
function degreesTowards(from, to) {
  return (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
}

/** @param {Item[]} items @param {string} [look] */
export function frameMark(items, look = "frame") {
  const frame = frameOf(items);
  const outline = corners([0, 0, 1, 1]).map((corner) => apply(frame, corner));
  return svg("path", { class: look, d: pathData([outline], true) });
}

/** @param {Editor} editor */
function marks({ store, stage }) {
  const items = store.selected;
  if (!items.length) return [];
  const frame = frameOf(items);
  const [middle, foot] = [apply(frame, [0.5, 0.5]), apply(frame, [0.5, 1])];
  const knob = between(middle, foot, 1 + TURN_HANDLE_PIXELS / stage.zoom / distance(middle, foot));
  const isSmall = Math.min(...sidesOf(frame)) * stage.zoom < EDGE_HANDLES_FROM_PIXELS;
  const handles = HANDLES.filter((spot) => !(isSmall && spot.includes(0.5))).map((spot) => {
    const at = apply(frame, spot);
    const eighths = Math.round(degreesTowards(middle, at) / 45) + 8;
    return handle(stage, at, spot.join(), RESIZE_CURSORS[eighths % RESIZE_CURSORS.length]);
  });
  return [
    ...(items.length > 1 ? items.map((item) => frameMark([item], "frame faint")) : []),
    frameMark(items),
    svg("path", { class: "frame", d: pathData([[foot, knob]]) }),
    handle(stage, knob, "turn", "grab"),
    ...handles,
  ];
}

/** @typedef {(point: Point, event: PointerEvent) => Affine} StepTo */

/** @param {Point} start @returns {StepTo} */
function move(start) {
  return (point, { shiftKey }) => {
    // Whole pixels, so that a bitmap keeps its ink exactly.
    const [dx, dy] = [Math.round(point[0] - start[0]), Math.round(point[1] - start[1])];
    if (!shiftKey) return moving(dx, dy);
    return Math.abs(dx) > Math.abs(dy) ? moving(dx, 0) : moving(0, dy);
  };
}

/** @param {Affine} frame @param {Point} start @returns {StepTo} */
function turn(frame, start) {
  const middle = apply(frame, [0.5, 0.5]);
  return (point, { shiftKey }) => {
    const degrees = degreesTowards(middle, point) - degreesTowards(middle, start);
    return turning(shiftKey ? Math.round(degrees / SNAP_DEGREES) * SNAP_DEGREES : degrees, middle);
  };
}

/** A corner keeps the proportions, unless Shift is held. @param {Affine} frame @param {Point} start
 * @param {number[]} spot The handle, in the unit square. @returns {StepTo} */
function resize(frame, start, spot) {
  const [toUnit, sides] = [inverse(frame), sidesOf(frame)];
  const from = apply(toUnit, start);
  return (point, { shiftKey }) => {
    const to = apply(toUnit, point);
    let factors = [0, 1].map((axis) => 1 + (to[axis] - from[axis]) * (2 * spot[axis] - 1));
    const limits = sides.map((side) => [Math.min(SIDES.least / side, 1), Math.max(SIDES.most / side, 1)]);
    factors = factors.map((factor, axis) => clamp(factor, limits[axis][0], limits[axis][1]));
    if (!spot.includes(0.5) && !shiftKey) {
      factors.fill((factors[0] * sides[0] + factors[1] * sides[1]) / (sides[0] + sides[1]));
    }
    return chain(toUnit, scaling(factors[0], factors[1], [1 - spot[0], 1 - spot[1]]), frame);
  };
}

/** @param {Editor} editor @param {Point} start @param {StepTo} stepTo @param {() => void} [onClick]
 * @returns {Gesture} */
function transforming({ store, stage }, start, stepTo, onClick) {
  let isDrag = false;
  return {
    move(point, event) {
      isDrag ||= distance(start, point) * stage.zoom >= DRAG_PIXELS;
      if (isDrag) store.preview(transformed(store.scene, store.selection, stepTo(point, event)));
    },
    end: () => (isDrag ? store.commit(store.shown) : onClick?.()),
  };
}

/** @param {Editor} editor @param {Point} start @param {number[]} kept @returns {Gesture} */
function marquee({ store, stage }, start, kept) {
  store.select(kept);
  stage.trail.setAttribute("class", "trail loop");
  return {
    move(point) {
      const box = bounds([start, point]);
      stage.trail.setAttribute("d", pathData([corners(box)], true));
      const inside = store.scene.items.filter((item) => {
        const [x0, y0, x1, y1] = pageBox([item]);
        return x0 >= box[0] && y0 >= box[1] && x1 <= box[2] && y1 <= box[3];
      });
      store.select([...kept, ...inside.map((item) => item.id)]);
    },
  };
}

/** @param {Editor} editor @param {Point} point @param {PointerEvent} event */
function begin(editor, point, event) {
  const { store } = editor;
  const [grip, id] = [handleAt(event), itemAt(event)];
  if (grip) {
    const frame = frameOf(store.selected);
    const step = grip === "turn" ? turn(frame, point) : resize(frame, point, grip.split(",").map(Number));
    return transforming(editor, point, step);
  }
  if (id === undefined) {
    const isInFrame =
      store.selection.length && apply(inverse(frameOf(store.selected)), point).every((at) => at >= 0 && at <= 1);
    if (isInFrame && !event.shiftKey) return transforming(editor, point, move(point), () => store.select([]));
    return marquee(editor, point, event.shiftKey ? store.selection : []);
  }
  if (store.selection.includes(id)) {
    return transforming(editor, point, move(point), () => (event.shiftKey ? store.toggle(id) : store.select([id])));
  }
  store.select(event.shiftKey ? [...store.selection, id] : [id]);
  return transforming(editor, point, move(point));
}

/** @param {Editor} editor @returns {import("./tool.js").Tool} */
export function selectTool(editor) {
  return {
    icon: "select",
    label: "Select",
    key: "v",
    cursor: "default",
    begin: (point, event) => begin(editor, point, event),
    marks: () => marks(editor),
  };
}
