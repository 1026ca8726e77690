// The tools that need the server.

/** @import { Editor } from "../editor/editor.js" */
/** @import { Point } from "../model/geometry.js" */
/** @import { Item } from "../model/scene.js" */
/** @import { Tool } from "../tools/tool.js" */
/** @import { Helper } from "./helper.js" */

import { itemAt } from "../canvas/items.js";
import { pageBox, pathData } from "../model/outline.js";
import { frameMark } from "../tools/select.js";
import { tracing } from "../tools/tool.js";
import { svg } from "../ui/dom.js";

const LEAST_POINTS = 4;
const MOST_STOPS = 40;

/** @param {Editor} editor @param {Helper} helper @returns {Tool} */
export function lassoTool(editor, helper) {
  const { store, stage } = editor;
  return {
    icon: "lasso",
    label: "Lasso",
    key: "l",
    cursor: "crosshair",
    inks: true,
    options: () => ["Loop some lines to make them one object. A selection limits it to those objects' lines."],
    marks: () => store.selected.map((item) => frameMark([item])),
    begin: (start) =>
      tracing(stage, start, "loop", 1, async (polygon) => {
        if (polygon.length < LEAST_POINTS) return store.select([]);
        const items = store.selection.length ? store.selected : store.scene.items.filter((item) => !item.provenance);
        await helper.change({ action: "lasso", ids: items.map((item) => item.id), polygon });
        editor.use(editor.tools[0]);
      }),
  };
}

/** @param {Item} item @returns {Point} */
function middleOf(item) {
  const [x0, y0, x1, y1] = pageBox([item]);
  return [(x0 + x1) / 2, (y0 + y1) / 2];
}

/** @param {Item} item */
function journeyMark(item) {
  const [x, y] = middleOf(item);
  const keyframes = item.motion?.keyframes ?? [];
  const stops = keyframes.map(({ dx = 0, dy = 0 }) => /** @type {Point} */ ([x + dx, y + dy]));
  // The way back would fill the gaps between the dashes of the way there.
  const there = stops.filter((stop, index) => stops.findIndex((other) => `${other}` === `${stop}`) === index);
  return there.length ? [svg("path", { class: "journey", d: pathData([there]) })] : [];
}

/** @param {Editor} editor @param {Helper} helper @param {() => void} play @returns {Tool} */
export function pathTool({ store, stage }, helper, play) {
  return {
    icon: "path",
    label: "Path",
    key: "m",
    cursor: "crosshair",
    inks: true,
    options: () => ["Drag from an object along the way that it should travel."],
    marks: () => [...store.shown.items.flatMap(journeyMark), ...store.selected.map((item) => frameMark([item]))],
    begin(start, event) {
      store.select([itemAt(event) ?? store.selection[0]]);
      const [item] = store.selected;
      if (!item) return undefined;
      const [x, y] = middleOf(item);
      return tracing(stage, start, "journey", 1, async (trail) => {
        if (trail.length < LEAST_POINTS) return;
        const every = Math.ceil(trail.length / MOST_STOPS);
        const stops = trail
          .filter((_, index) => index > 0 && (trail.length - 1 - index) % every === 0)
          .map((point) => [x + point[0] - start[0], y + point[1] - start[1]]);
        await helper.change({ action: "travel", id: item.id, stops });
        play();
      });
    },
  };
}
