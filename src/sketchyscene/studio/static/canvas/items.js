// Keeping the canvas in step with the scene. Only items that changed are touched, and a move sets one attribute.

/** @import { Item } from "../model/scene.js" */
/** @import { Stage } from "./stage.js" */

import { scaleOf } from "../model/geometry.js";
import { lineWidth, pagePaths, pathData } from "../model/outline.js";
import { svg } from "../ui/dom.js";

/** An item's paths, without its move. An opaque body is painted in the paper's colour, and so hides what is behind.
 * @param {Item} item */
export function itemPaths(item) {
  const [a, b, c, d] = item.transform;
  /** @type {Item} */
  const unmoved = { ...item, transform: [a, b, c, d, 0, 0] };
  const lines = pathData(pagePaths(unmoved, "lines"));
  const solids = pathData(pagePaths(unmoved, "solids"), true);
  // A bitmap's outline runs through the middles of its edge pixels.
  const edge = item.drawing.kind === "bitmap" && !item.line_width ? Math.max(scaleOf(item.transform), 1) : 0.5;
  return [
    svg("path", { class: item.opaque ? "body opaque" : "body", d: pathData(pagePaths(unmoved, "silhouette"), true) }),
    svg("path", { class: "lines", d: lines, "stroke-width": lineWidth(item) }),
    svg("path", { class: "solids", d: solids, "stroke-width": edge }),
    svg("path", { class: "reach", d: lines + solids }),
  ];
}

/** @param {Item} one @param {Item} other */
function onlyMoved(one, other) {
  const isTurnedAlike = [0, 1, 2, 3].every((index) => one.transform[index] === other.transform[index]);
  const fields = /** @type {const} */ (["shape", "warp", "line_width", "opaque"]);
  return isTurnedAlike && fields.every((field) => one[field] === other[field]);
}

class ItemView {
  /** @type {Item | undefined} */ #item;
  group = svg("g", { class: "item" });

  /** @param {Item} item */
  show(item) {
    const before = this.#item;
    if (item === before) return;
    this.#item = item;
    if (!before || !onlyMoved(before, item)) this.group.replaceChildren(...itemPaths(item));
    this.group.setAttribute("transform", `translate(${item.transform[4]} ${item.transform[5]})`);
    this.group.dataset.id = String(item.id);
  }
}

/** @param {import("../model/store.js").Store} store @param {Stage} stage */
export function showItems(store, stage) {
  /** @type {Map<number, ItemView>} */
  const views = new Map();
  store.watch(["shown"], () => {
    const { items } = store.shown;
    stage.setPage(store.shown);
    const ids = new Set(items.map((item) => item.id));
    for (const [id, view] of views) {
      if (ids.has(id)) continue;
      view.group.remove();
      views.delete(id);
    }
    let next = stage.items.firstChild;
    for (const item of items) {
      const view = views.get(item.id) ?? new ItemView();
      views.set(item.id, view);
      view.show(item);
      if (view.group === next) next = next.nextSibling;
      else stage.items.insertBefore(view.group, next);
    }
  });
}

/** The id of the item that an event landed on. @param {Event} event */
export function itemAt(event) {
  const id = /** @type {Element} */ (event.target).closest("[data-id]")?.getAttribute("data-id");
  return id ? Number(id) : undefined;
}
