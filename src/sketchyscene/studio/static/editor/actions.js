// What can be done to the scene. Buttons, shortcuts and the help are all made from this one list.

/** @import { Affine, Point } from "../model/geometry.js" */
/** @import { Icon } from "../ui/dom.js" */

import { scaling, turning } from "../model/geometry.js";
import { pageBox } from "../model/outline.js";
import { added, copiesOf, removed, restacked, transformed } from "../model/scene.js";
import { SIDES } from "../tools/select.js";
import { iconButton } from "../ui/dom.js";
import { keyName, showShortcuts } from "./keys.js";

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {Icon} icon
 * @property {string[]} keys Such as "mod+shift+z", where mod is Ctrl or Command.
 * @property {() => unknown} run
 * @property {() => boolean} [enabled]
 */

const ZOOM_STEP = 1.25;
const SIZE_STEP = 1.1;
const TURN_DEGREES = 15;

/** @param {Action} action */
export function actionButton({ icon, label, keys, run, enabled }) {
  return iconButton(icon, label, run, { title: `${label} (${keyName(keys[0])})`, disabled: enabled?.() === false });
}

/** @param {import("./editor.js").Editor} editor @returns {Record<string, Action>} */
export function editingActions(editor) {
  const { store, stage } = editor;

  /** @type {(label: string, icon: Icon, keys: string, run: () => unknown, enabled?: () => boolean) => Action} */
  const action = (label, icon, keys, run, enabled) => ({ label, icon, keys: keys.split(" "), run, enabled });
  /** @type {typeof action} */
  const onSelection = (label, icon, keys, run) => action(label, icon, keys, run, () => store.selection.length > 0);

  const reshape = (/** @type {(middle: Point) => Affine} */ step) => () => {
    const [x0, y0, x1, y1] = pageBox(store.selected);
    store.commit(transformed(store.scene, store.selection, step([(x0 + x1) / 2, (y0 + y1) / 2])));
  };
  const resize = (/** @type {number} */ factor) => () => {
    const [x0, y0, x1, y1] = pageBox(store.selected);
    const side = factor * Math.max(x1 - x0, y1 - y0);
    if (factor > 1 ? side <= SIDES.most : side >= SIDES.least) reshape((middle) => scaling(factor, factor, middle))();
  };
  const restack =
    (/** @type {number} */ way, all = false) =>
    () =>
      store.commit(restacked(store.scene, store.selection, all ? way * store.scene.items.length : way));

  function duplicate() {
    const copies = copiesOf(store.scene, store.selected);
    store.commit(
      added(store.scene, ...copies),
      copies.map((copy) => copy.id),
    );
  }

  return {
    undo: action(
      "Undo",
      "undo",
      "mod+z",
      () => store.undo(),
      () => store.canUndo,
    ),
    redo: action(
      "Redo",
      "redo",
      "mod+shift+z mod+y",
      () => store.redo(),
      () => store.canRedo,
    ),
    selectAll: action("Select all", "select", "mod+a", () => store.select(store.scene.items.map((item) => item.id))),
    flipAcross: onSelection(
      "Flip left to right",
      "flipAcross",
      "shift+h",
      reshape((at) => scaling(-1, 1, at)),
    ),
    flipDown: onSelection(
      "Flip upside down",
      "flipDown",
      "shift+v",
      reshape((at) => scaling(1, -1, at)),
    ),
    turnLeft: onSelection(
      "Turn left",
      "turnLeft",
      "shift+r",
      reshape((at) => turning(-TURN_DEGREES, at)),
    ),
    turnRight: onSelection(
      "Turn right",
      "turnRight",
      "r",
      reshape((at) => turning(TURN_DEGREES, at)),
    ),
    smaller: onSelection("Smaller", "smaller", "<", resize(1 / SIZE_STEP)),
    larger: onSelection("Larger", "larger", ">", resize(SIZE_STEP)),
    back: onSelection("Send to the back", "back", "{", restack(-1, true)),
    backward: onSelection("Send backward", "backward", "[", restack(-1)),
    forward: onSelection("Bring forward", "forward", "]", restack(1)),
    front: onSelection("Bring to the front", "front", "}", restack(1, true)),
    duplicate: onSelection("Duplicate", "copy", "mod+d", duplicate),
    remove: onSelection("Delete", "trash", "delete backspace", () =>
      store.commit(removed(store.scene, store.selection)),
    ),
    zoomIn: action("Zoom in", "plus", "+ =", () => stage.zoomBy(ZOOM_STEP)),
    zoomOut: action("Zoom out", "minus", "-", () => stage.zoomBy(1 / ZOOM_STEP)),
    fit: action("Fit the page", "larger", "0", () => stage.fit()),
    help: action("Shortcuts", "help", "?", () => showShortcuts(editor)),
  };
}
