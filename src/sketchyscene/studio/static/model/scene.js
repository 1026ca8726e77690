// The scene as the editor holds it. Nothing is changed in place: every edit makes a new scene.

/** @import { Affine, Warp } from "./geometry.js" */

import { requestJson } from "../api.js";
import { chain, IDENTITY, moving } from "./geometry.js";

/**
 * @typedef {object} Strokes Each path is [x0, y0, x1, y1, ...].
 * @property {"strokes"} kind
 * @property {number} width
 * @property {number} height
 * @property {number} pen
 * @property {number[][]} lines
 * @property {number[][]} [silhouette]
 * @property {number[][]} [solids]
 */
/** @typedef {Strokes | {kind: "bitmap", ink: string, silhouette: string}} Drawing */
/** @typedef {{component: string, source: string, licence: string, split?: string | null}} Provenance */
/** @typedef {{gait?: string, keyframes?: {time: number, dx?: number, dy?: number}[]}} Motion */
/**
 * @typedef {object} Item As in a scene file, but for `drawing`, `shape` and `loose`.
 * @property {number} id
 * @property {string} category
 * @property {Drawing} drawing
 * @property {Strokes} shape What is shown: the drawing itself, or paths that look like a bitmap.
 * @property {Affine} transform
 * @property {boolean} opaque
 * @property {number} score 0 for dust, and for strokes that have no name yet.
 * @property {boolean} [loose] The model may still regroup its strokes as more are drawn.
 * @property {Warp} [warp]
 * @property {number} [line_width]
 * @property {boolean} [unsure]
 * @property {[category: string, score: number][]} [alternatives]
 * @property {Provenance} [provenance]
 * @property {boolean} [aligned]
 * @property {Record<string, string>} [colours]
 * @property {Motion} [motion]
 */
/** @typedef {{width: number, height: number, items: Item[], colours?: Record<string, string>}} Scene */
/** @typedef {Omit<Scene, "items"> & {items: {id: number, drawing: number}[], drawings: Drawing[]}} SceneFile */

export const FORMAT = "sketchyscene.scene";
const SIDE_PER_PEN = 375;
const COPY_OFFSET = 24;
/** @type {Strokes} */
const BLANK = { kind: "strokes", width: 1, height: 1, pen: 1, lines: [] };

/** @param {Scene} scene */
export function toFile(scene) {
  const drawings = [...new Set(scene.items.map((item) => item.drawing))];
  const items = scene.items.map(({ shape: _shape, loose: _loose, ...item }) => ({
    ...item,
    drawing: drawings.indexOf(item.drawing),
  }));
  return { format: FORMAT, version: 1, ...scene, items, drawings };
}

/** For routes that take an uploaded file. @param {Scene} scene */
export function toBlob(scene) {
  return new Blob([JSON.stringify(toFile(scene))], { type: "application/json" });
}

/** @param {SceneFile} file @returns {Promise<Scene>} */
export async function fromFile(file) {
  const hasBitmaps = file.drawings.some((drawing) => drawing.kind === "bitmap");
  const shapes = hasBitmaps ? await requestJson("POST", "/api/shapes", { scene: file }) : {};
  const items = file.items.map((stored) => {
    const drawing = file.drawings[stored.drawing];
    const shape = drawing.kind === "strokes" ? drawing : (shapes[stored.id] ?? BLANK);
    return /** @type {Item} */ ({ transform: IDENTITY, opaque: true, score: 1, ...stored, drawing, shape });
  });
  return { width: file.width, height: file.height, colours: file.colours, items };
}

/** The line width that suits a page. @param {Scene} scene */
export function penWidth(scene) {
  return Math.max(Math.round(Math.max(scene.width, scene.height) / SIDE_PER_PEN), 1);
}

/** @param {Scene} scene */
export function nextId(scene) {
  return Math.max(0, ...scene.items.map((item) => item.id)) + 1;
}

/** @param {Scene} scene @param {Item[]} items In front. */
export function added(scene, ...items) {
  return { ...scene, items: [...scene.items, ...items] };
}

/** A little to one side, and with ids that are free in the scene. @param {Scene} scene @param {Item[]} items */
export function copiesOf(scene, items) {
  const [firstId, aside] = [nextId(scene), moving(COPY_OFFSET, COPY_OFFSET)];
  return items.map((item, at) => ({
    ...item,
    id: firstId + at,
    transform: chain(item.transform, aside),
    loose: false,
  }));
}

/** @param {Scene} scene @param {number[]} ids */
export function removed(scene, ids) {
  return { ...scene, items: scene.items.filter((item) => !ids.includes(item.id)) };
}

/** @param {Scene} scene @param {number[]} ids @param {(item: Item) => Partial<Item>} change @returns {Scene} */
export function updated(scene, ids, change) {
  return { ...scene, items: scene.items.map((item) => (ids.includes(item.id) ? { ...item, ...change(item) } : item)) };
}

/** @param {Scene} scene @param {number[]} ids @param {Affine} step In page coordinates. */
export function transformed(scene, ids, step) {
  return updated(scene, ids, (item) => ({ transform: chain(item.transform, step) }));
}

/** Move items by a number of layers; positive is towards the front.
 * @param {Scene} scene @param {number[]} ids @param {number} layers */
export function restacked(scene, ids, layers) {
  const beyond = Math.sign(layers) / 2;
  const places = new Map(scene.items.map((item, at) => [item, ids.includes(item.id) ? at + layers + beyond : at]));
  return { ...scene, items: [...places].sort((one, other) => one[1] - other[1]).map(([item]) => item) };
}

/** Drawn by hand, and not from the library or a picture. @param {Item} item */
export function isPenWork(item) {
  return item.drawing.kind === "strokes" && !item.provenance && !item.drawing.solids?.length;
}

/** @param {Item} item */
export function nameOf(item) {
  return item.score ? item.category + (item.unsure ? "?" : "") : "unnamed";
}
