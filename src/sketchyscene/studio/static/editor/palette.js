// Components to tap, or to drag on to the page.

/** @import { Point } from "../model/geometry.js" */
/** @import { Item, Provenance, Scene, Strokes } from "../model/scene.js" */
/** @import { Editor } from "./editor.js" */

import { requestJson } from "../api.js";
import { itemPaths } from "../canvas/items.js";
import { chain, clamp, distance, IDENTITY, moving, scaling } from "../model/geometry.js";
import { pageBox } from "../model/outline.js";
import { added, nextId, penWidth } from "../model/scene.js";
import { html, icon, iconButton, menu, refill, svg } from "../ui/dom.js";

/** @typedef {{category: string, drawing: Strokes, provenance: Provenance, size: number}} Offer */

const FAVOURITES = (
  "house,tree,people,sun,cloud,flower,dog,cat,bird,car,mountain,grass,fence,cow,sheep,horse,pig,rabbit,chicken,duck," +
  "butterfly,bee,bus,truck,bicycle,airplane,balloon,moon,star,bench,street lamp,table,chair,sofa,umbrella,basket"
).split(",");
/** @type {Record<string, string>} */
const OTHER_WORDS = { people: "person man woman child boy girl", airplane: "plane", sofa: "couch", chicken: "hen" };
const TILES = 36;
const MOST_EACH = 12;
const TILE_SIDE = 64;
const TYPING_MS = 150;
const DRAG_PIXELS = 6;
const LEAST_SIZE = 0.1;
const STAGGER = 0.07;

/** @param {Offer} offer @returns {Item} */
function itemOf({ category, drawing, provenance }) {
  return { id: 1, category, drawing, shape: drawing, provenance, transform: IDENTITY, opaque: true, score: 1 };
}

/** @param {Scene} scene @param {Offer} offer @param {Point} middle @returns {Item} */
function placed(scene, offer, [x, y]) {
  const { width, height } = offer.drawing;
  const side = Math.min(scene.width, scene.height);
  const usual = (Math.max(offer.size, LEAST_SIZE) * side) / Math.sqrt(width * height);
  const scale = Math.min(usual, side / Math.max(width, height));
  const transform = chain(moving(-width / 2, -height / 2), scaling(scale, scale), moving(x, y));
  return { ...itemOf(offer), id: nextId(scene), transform, line_width: penWidth(scene) };
}

/** The middle of the window, or the nearest spot round it that no other object has. @param {Editor} editor */
function freeSpot({ store: { scene }, stage }) {
  const taken = scene.items.map((item) => pageBox([item]));
  const [[x, y], step] = [stage.middle, STAGGER * Math.min(scene.width, scene.height)];
  const spots = Array.from({ length: TILES }, (_, turn) => {
    const [radius, angle] = [step * Math.sqrt(turn), 2.4 * turn]; // a sunflower's spiral
    const [across, down] = [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
    return /** @type {Point} */ ([clamp(across, 0, scene.width), clamp(down, 0, scene.height)]);
  });
  const isFree = (/** @type {Point} */ spot) =>
    taken.every(([x0, y0, x1, y1]) => distance(spot, [(x0 + x1) / 2, (y0 + y1) / 2]) > 2 * step);
  return spots.find(isFree) ?? spots[0];
}

/** @param {Offer} offer */
function picture(offer) {
  const { width, height } = offer.drawing;
  const scale = TILE_SIDE / Math.max(width, height);
  const viewBox = `-2 -2 ${scale * width + 4} ${scale * height + 4}`;
  const paths = itemPaths({ ...itemOf(offer), transform: scaling(scale, scale), line_width: 1 });
  return svg("svg", { viewBox, "aria-hidden": "true" }, ...paths);
}

/** While it is dragged over the canvas, a component is already in the scene.
 * @param {Editor} editor @param {Offer} offer */
function tile(editor, offer) {
  const { store, stage } = editor;
  const naming = { "aria-label": `Add ${offer.category}`, title: `${offer.category}, from ${offer.provenance.source}` };
  const element = html("button", { type: "button", class: "tile", ...naming }, picture(offer));
  element.append(html("span", {}, offer.category));
  /** @type {PointerEvent | undefined} */
  let press;
  let wasDragged = false;

  /** @param {Point} point */
  function drop(point) {
    const item = placed(store.scene, offer, point);
    store.commit(added(store.scene, item), [item.id]);
    editor.use(editor.tools[0]);
  }
  const isOverStage = (/** @type {PointerEvent} */ event) =>
    stage.element.contains(document.elementFromPoint(event.clientX, event.clientY));

  element.addEventListener("pointerdown", (event) => {
    [press, wasDragged] = [event, false];
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (!press) return;
    wasDragged ||= distance([press.clientX, press.clientY], [event.clientX, event.clientY]) > DRAG_PIXELS;
    const { scene } = store;
    if (wasDragged) store.preview(isOverStage(event) ? added(scene, placed(scene, offer, stage.toPage(event))) : scene);
  });
  element.addEventListener("pointerup", (event) => wasDragged && isOverStage(event) && drop(stage.toPage(event)));
  element.addEventListener("lostpointercapture", () => {
    press = undefined;
    store.preview(store.scene);
  });
  element.addEventListener("click", (event) => (!wasDragged || !event.detail) && drop(freeSpot(editor)));
  return element;
}

/** @param {string} query @param {string[]} categories */
function matches(query, categories) {
  const wordsOf = (/** @type {string} */ name) => ` ${name} ${OTHER_WORDS[name] ?? ""}`.toLowerCase();
  const exact = categories.filter((name) => [query, query.replace(/e?s$/, ""), query.replace(/s$/, "")].includes(name));
  return [...new Set([...exact, ...categories.filter((name) => wordsOf(name).includes(` ${query}`))])];
}

/** @param {Editor} editor @param {string} route Gives Offers. @param {string[]} categories
 * @param {string[]} [keywords] Shown first. */
export function palette(editor, route, categories, keywords = []) {
  const grid = html("div", { class: "tiles" });
  const search = html("input", { type: "search", placeholder: "Search", "aria-label": "Search drawings" });
  let [page, latest, timer] = [0, 0, 0];

  /** @param {string[]} names @param {number} count @returns {Promise<Offer[]>} */
  async function fetchOffers(names, count) {
    const known = names.filter((name) => categories.includes(name)).slice(0, TILES);
    const query = [...known.map((name) => ["category", name]), ["count", `${count}`], ["page", `${page}`]];
    return known.length ? requestJson("GET", `${route}?${new URLSearchParams(query)}`) : [];
  }

  async function show() {
    const [query, turn] = [search.value.trim().toLowerCase(), ++latest];
    const found = matches(query, categories);
    const others = [...new Set([...FAVOURITES, ...categories])].filter((name) => !keywords.includes(name));
    const requests = query
      ? [fetchOffers(found, clamp(Math.floor(TILES / found.length), 1, MOST_EACH))]
      : [fetchOffers(keywords, MOST_EACH / 2), fetchOffers(others, 1)];
    const offers = (await Promise.all(requests)).flat();
    if (turn !== latest) return;
    const nothing = html("p", { class: "hint" }, "No drawing has that name. Try the list above, or use the pen.");
    refill(grid, ...offers.map((offer) => tile(editor, offer)), !offers.length && nothing);
    grid.scrollTop = 0;
  }

  const list = menu("Category", [["", "All kinds"], ...categories], "", (name) => ((search.value = name), show()));
  search.addEventListener("input", () => {
    list.value = "";
    clearTimeout(timer);
    timer = setTimeout(show, TYPING_MS);
  });
  show();
  const shuffle = iconButton("shuffle", "Other drawings", () => ((page += 1), show()));
  return [
    html("label", { class: "search" }, icon("search"), search),
    html("div", { class: "row" }, list, shuffle),
    grid,
  ];
}
