// The panel's sections for the selection and for the list of objects.

/** @import { Item } from "../model/scene.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Reference } from "./reference.js" */

import { tintOf } from "../canvas/tags.js";
import { nameOf, updated } from "../model/scene.js";
import { button, checkbox, counted, html, icon, percent, refill } from "../ui/dom.js";
import { actionButton } from "./actions.js";

const BUTTONS = "flipAcross flipDown turnLeft turnRight smaller larger back backward forward front duplicate remove";

/** @param {Editor} editor @param {Reference} reference
 * @param {(items: Item[]) => {above?: Child[], below?: Child[]}} [extras] */
export function selectionSection({ store, actions }, reference, extras) {
  const section = html("section", { class: "selection", "aria-label": "Selection" });
  const set = (/** @type {Partial<Item>} */ fields) =>
    store.commit(updated(store.scene, store.selection, () => fields));

  function show() {
    const items = store.selected;
    section.hidden = !items.length;
    if (!items.length) return refill(section);
    const { above = [], below = [] } = extras?.(items) ?? {};
    const isAligned = items.every((item) => item.aligned);
    refill(
      section,
      html("h2", {}, items.length > 1 ? counted(items.length, "object") : above.length ? "Name" : nameOf(items[0])),
      ...above,
      html("div", { class: "actions" }, ...BUTTONS.split(" ").map((name) => actionButton(actions[name]))),
      items.some((item) => item.warp) && button("Straighten", () => set({ warp: undefined }), { class: "outlined" }),
      reference.isSet && checkbox("Aligned with the reference", isAligned, (aligned) => set({ aligned, loose: false })),
      ...below,
    );
  }
  store.watch(["selection", "change"], show);
  reference.watch(show);
  return section;
}

/** From front to back. It is also the keyboard's way to select. @param {Editor} editor */
export function objectsSection({ store }) {
  const list = html("div", { class: "objects" });
  const heading = html("h2");

  /** @param {Item} item */
  function row(item) {
    const dot = html("span", { class: "dot" });
    dot.style.background = tintOf(item);
    const isGuess = item.score > 0 && item.score < 1;
    const onclick = (/** @type {MouseEvent} */ event) =>
      event.shiftKey || event.ctrlKey || event.metaKey ? store.toggle(item.id) : store.select([item.id]);
    return html(
      "button",
      { type: "button", name: item.id, onclick },
      dot,
      html("span", { class: "name" }, nameOf(item)),
      isGuess && html("small", {}, percent(item.score)),
      item.motion && html("small", { title: "It has its own movement" }, icon("path")),
      item.aligned && html("small", { title: "Aligned with the reference" }, icon("check")),
    );
  }

  function markSelected() {
    for (const one of list.querySelectorAll("button")) {
      one.ariaPressed = String(store.selection.includes(Number(one.name)));
    }
  }
  store.watch(["change"], () => {
    const { items } = store.scene;
    heading.textContent = items.length ? counted(items.length, "object") : "Objects";
    refill(list, ...items.toReversed().map(row), !items.length && html("p", { class: "hint" }, "None yet."));
    markSelected();
  });
  store.watch(["selection"], markSelected);
  return html("section", { "aria-label": "Objects" }, heading, list);
}
