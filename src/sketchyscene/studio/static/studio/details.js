// What the studio adds to the panel: names, swaps, colours and movement for the selection, and the caption.

/** @import { Editor } from "../editor/editor.js" */
/** @import { Item } from "../model/scene.js" */
/** @import { Helper } from "./helper.js" */
/** @import { About } from "./main.js" */
/** @import { Views } from "./views.js" */

import { form, requestJson } from "../api.js";
import { toBlob, updated } from "../model/scene.js";
import { button, checkbox, html, iconButton, lineForm, menu, percent } from "../ui/dom.js";
import { afterPause } from "./pause.js";

export const NAMES_LIST = "names";
const LIKELY_NAMES = 5;
const CAPTION_PAUSE_MS = 900;
const SEEDS = 1e6;
const PAINTS = {
  red: "#e5484d",
  orange: "#f5903d",
  yellow: "#f7d74a",
  green: "#56b356",
  blue: "#4a8fe0",
  purple: "#9b6bd3",
  pink: "#f49ac1",
  brown: "#9a6b45",
  white: "#ffffff",
};

export const randomSeed = () => Math.floor(Math.random() * SEEDS);

/** @param {Item[]} items @param {(category: string) => unknown} rename */
function naming(items, rename) {
  const [first] = items;
  const value = items.every((item) => item.score && item.category === first.category) ? first.category : "";
  const field = { "aria-label": "Name", placeholder: "What is it?", list: NAMES_LIST, maxlength: 200, value };
  const confirm = iconButton("check", "Use this name", () => {}, { type: "submit" });
  const isGuess = items.length === 1 && first.score > 0 && first.score < 1;
  const guesses = isGuess ? [/** @type {const} */ ([first.category, first.score]), ...(first.alternatives ?? [])] : [];
  const chips = guesses.slice(0, LIKELY_NAMES).map(([name, score]) => {
    const chip = button(name, () => rename(name), { class: "chip", name });
    chip.append(html("small", {}, percent(score)));
    return chip;
  });
  return [
    lineForm(field, rename, confirm).element,
    isGuess && html("div", { class: "chips", role: "group", "aria-label": "Likely names" }, ...chips),
  ];
}

/** @param {(colour: string) => unknown} paint */
function swatches(paint) {
  const buttons = Object.entries(PAINTS).map(([name, colour]) => {
    const swatch = html("button", { type: "button", "aria-label": `Paint it ${name}`, onclick: () => paint(colour) });
    swatch.style.background = colour;
    return swatch;
  });
  return html("div", { class: "swatches" }, ...buttons);
}

/** @param {Editor} editor @param {Helper} helper @param {Views} views @param {About} about */
export function selectionExtras({ store, actions }, helper, views, about) {
  /** @param {object} change */
  const onSelection = (change) => helper.change({ ...change, ids: store.selection });
  /** @param {(item: Item) => Partial<Item>} change */
  const set = (change) =>
    store.commit(updated(store.scene, store.selection, (item) => ({ ...change(item), loose: false })));

  /** @param {string} colour */
  async function paint(colour) {
    await helper.change({ action: "paint", ids: store.selection, colour });
    if (views.current === "lines") views.show("colour");
  }

  /** @param {string} gait */
  function move(gait) {
    set(({ motion }) => ({ motion: gait ? { ...(gait === "still" ? {} : motion), gait } : undefined }));
    views.show("animate");
  }

  return (/** @type {Item[]} */ items) => {
    const [{ category, motion }] = items;
    const swap = (/** @type {string} */ name) => onSelection({ action: "swap", category: name, seed: randomSeed() });
    const canRedraw = about.categories.includes(category) && items.every((item) => item.category === category);
    const gaits = /** @type {[string, string][]} */ ([["", "Moves by itself"]]);
    return {
      above: [
        ...naming(items, (name) => onSelection({ action: "rename", category: name })),
        items.length > 1 && button("Merge into one", actions.merge.run, { class: "outlined" }, "merge"),
      ],
      below: [
        html(
          "div",
          { class: "row" },
          menu("Swap for", [["", "Swap for…"], ...about.categories], "", swap),
          iconButton("shuffle", "Another drawing of it", () => swap(category), { disabled: !canRedraw }),
        ),
        menu("Movement", [...gaits, ...about.gaits], motion?.gait ?? "", move),
        swatches(paint),
        checkbox(
          "Hides what is behind it",
          items.every((item) => item.opaque),
          (opaque) => set(() => ({ opaque })),
        ),
      ],
    };
  };
}

/** @param {Editor} editor */
export function captionSection({ store }) {
  const text = html("p", { class: "caption" });
  const section = html("section", { "aria-label": "Caption", hidden: true }, html("h2", {}, "Caption"), text);
  const update = afterPause(CAPTION_PAUSE_MS, async () => {
    const { scene } = store;
    if (!scene.items.length) return;
    const { caption } = await requestJson("POST", "/api/caption", form({ file: toBlob(scene) }));
    if (scene !== store.scene) return;
    text.textContent = caption;
    section.hidden = false;
    section.ariaBusy = "false";
  });
  let { epoch } = store;
  store.watch(["change"], () => {
    section.hidden ||= !store.scene.items.length || epoch !== store.epoch;
    epoch = store.epoch;
    section.ariaBusy = "true";
    update();
  });
  return section;
}
