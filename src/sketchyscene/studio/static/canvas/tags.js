// Names beside the objects that were drawn by hand, each in a colour that sets its object apart from its neighbours.

/** @import { Box } from "../model/geometry.js" */
/** @import { Item } from "../model/scene.js" */

import { pageBox } from "../model/outline.js";
import { nameOf } from "../model/scene.js";
import { html } from "../ui/dom.js";

const TINTS = ["#1967d2", "#d93025", "#188038", "#b85c00", "#8430ce", "#00838f", "#d01884", "#795534", "#5f7500"];
const MOST_TAGS = 300;
/** In screen pixels. The width is a guess from the name, which spares a layout for each tag. */
const TAG = { height: 21, lift: 27, padding: 20, letter: 7, widest: 160 };

/** @type {Map<number, string>} By id. An object keeps its tint while it exists. */
const tints = new Map();

/** @param {Item} item */
export function tintOf(item) {
  return tints.get(item.id) ?? "";
}

/** @param {Box} one @param {Box} other */
function gap(one, other) {
  return Math.max(one[0] - other[2], other[0] - one[2], one[1] - other[3], other[1] - one[3], 0);
}

/** A newcomer gets the tint whose other users are furthest away. @param {Map<number, Box>} boxes */
function assignTints(boxes) {
  for (const id of tints.keys()) if (!boxes.has(id)) tints.delete(id);
  for (const [id, box] of boxes) {
    if (tints.has(id)) continue;
    const nearness = TINTS.map(() => 0);
    for (const [other, tint] of tints) nearness[TINTS.indexOf(tint)] += 1 / (10 + gap(box, boxes.get(other) ?? box));
    tints.set(id, TINTS[nearness.indexOf(Math.min(...nearness))]);
  }
}

/** Above its object, or as little lower as keeps it clear of those placed before.
 * @param {Item} item @param {number} zoom @param {Box[]} taken */
function tag(item, zoom, taken) {
  const name = nameOf(item);
  const [x0, y0, x1] = pageBox([item]).map((edge) => edge * zoom);
  const [middle, reach] = [(x0 + x1) / 2, Math.min(TAG.padding + TAG.letter * name.length, TAG.widest) / 2];
  const boxAt = (/** @type {number} */ y) => /** @type {Box} */ ([middle - reach, y, middle + reach, y + TAG.height]);
  let top = Math.max(y0 - TAG.lift, Math.min(y0, 0));
  for (let other; (other = taken.find((box) => !gap(box, boxAt(top))));) top = other[3] + 1;
  taken.push(boxAt(top));
  const element = html("span", { class: item.unsure ? "tag unsure" : "tag", "data-id": item.id }, name);
  element.style.cssText = `left: ${middle}px; top: ${top}px; --tint: ${tintOf(item)}`;
  return element;
}

/** @param {import("../model/store.js").Store} store @param {import("./stage.js").Stage} stage */
export function showTags(store, stage) {
  /** @type {Item[]} */
  let named = [];
  let [epoch, zoom] = [store.epoch, stage.zoom];

  function place() {
    /** @type {Box[]} */
    const taken = [];
    zoom = stage.zoom;
    stage.tags.replaceChildren(...named.slice(-MOST_TAGS).map((item) => tag(item, zoom, taken)));
  }

  store.watch(["change"], () => {
    if (epoch !== store.epoch) tints.clear();
    epoch = store.epoch;
    named = store.scene.items.filter((item) => !item.provenance && item.score > 0);
    assignTints(new Map(named.map((item) => [item.id, pageBox([item])])));
    for (const group of stage.items.querySelectorAll("g")) {
      group.style.setProperty("--tint", tints.get(Number(group.dataset.id)) ?? "");
    }
    place();
  });
  // In a drawing whose objects are tangled, a frame does not show which lines are meant.
  store.watch(["selection", "change"], () => {
    const ids = new Set(store.selected.filter((item) => !item.provenance).map((item) => String(item.id)));
    for (const group of stage.items.querySelectorAll("g")) {
      group.classList.toggle("highlighted", ids.has(group.dataset.id ?? ""));
    }
  });
  // Tags would lag behind a drag, so they wait until it ends.
  store.watch(["shown"], () => (stage.tags.hidden = store.shown !== store.scene));
  stage.watch(() => zoom !== stage.zoom && place());
}
