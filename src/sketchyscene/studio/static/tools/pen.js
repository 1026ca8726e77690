// Drawing by hand. Strokes go to the model to be named, or into one object of a chosen category.

/** @import { Editor } from "../editor/editor.js" */
/** @import { Point } from "../model/geometry.js" */

import { between } from "../model/geometry.js";
import { drawnAs, pagePaths } from "../model/outline.js";
import { added, isPenWork, nextId, penWidth, updated } from "../model/scene.js";
import { button, html, menu } from "../ui/dom.js";
import { tracing } from "./tool.js";

/** In place of a category: the model names the strokes. */
export const GUESS = "";
const JITTER_PIXELS = 6;

/** Takes out the steps of a mouse's whole pixels. Long steps are meant, and keep their corners.
 * @param {Point[]} trail @param {number} jitter */
function smoothed(trail, jitter) {
  return trail.map((point, index) => {
    const [before, after] = [trail[index - 1], trail[index + 1]];
    const isFine = before && after && Math.hypot(after[0] - before[0], after[1] - before[1]) < 2 * jitter;
    return isFine ? between(point, between(before, after, 0.5), 0.5) : point;
  });
}

/** @param {Editor} editor @param {string[]} categories The first is the default.
 * @returns {import("./tool.js").Tool} */
export function penTool({ store, stage }, categories) {
  let [category] = categories;
  let openId = 0;

  /** @param {Point[]} line */
  function draw(line) {
    const { scene } = store;
    const open = scene.items.find((item) => item.id === openId && item.category === category && isPenWork(item));
    if (open) {
      const lines = [...pagePaths(open, "lines"), line];
      return store.commit(updated(scene, [open.id], () => drawnAs(lines, penWidth(scene))));
    }
    const naming = category === GUESS ? { category: "others", score: 0, unsure: true } : { category, score: 1 };
    openId = nextId(scene);
    store.commit(added(scene, { id: openId, opaque: false, ...naming, ...drawnAs([line], penWidth(scene)) }), []);
  }

  return {
    icon: "pen",
    label: "Pen",
    key: "p",
    cursor: "crosshair",
    inks: true,
    begin: (start) =>
      tracing(stage, start, "ink", penWidth(store.scene), (trail) => draw(smoothed(trail, JITTER_PIXELS / stage.zoom))),
    options() {
      openId = 0;
      const next = button("Next object", () => (openId = 0), { class: "outlined", hidden: category === GUESS });
      const choices = categories.map((name) => /** @type {[string, string]} */ ([name, name || "Name it for me"]));
      const choose = (/** @type {string} */ name) => {
        category = name;
        next.hidden = name === GUESS;
        stage.element.focus();
      };
      return [html("span", {}, "Drawing"), menu("The pen's category", choices, category, choose), next];
    },
  };
}
