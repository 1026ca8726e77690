// Seeing the scene as lines, with names, in colour or moving. It can be edited in each.

/** @import { Editor } from "../editor/editor.js" */
/** @import { Scene } from "../model/scene.js" */

import { form, requestPicture } from "../api.js";
import { chain, scaling } from "../model/geometry.js";
import { toBlob } from "../model/scene.js";
import { button, html, iconButton, lineForm, menu, refill } from "../ui/dom.js";
import { randomSeed } from "./details.js";
import { afterPause } from "./pause.js";

/** @typedef {"lines" | "colour" | "animate"} View */

const PAUSE_MS = 120;
const SHARPENED_UP_TO = 1000;
const VIEWS = {
  lines: { label: "Lines", action: "edit", example: "add two birds in the sky", route: "", fields: {} },
  colour: {
    label: "Colour",
    action: "edit",
    example: "it is night",
    route: "/api/colorize",
    fields: { format: "jpg" },
  },
  animate: {
    label: "Animate",
    action: "direct",
    example: "the house dances",
    route: "/api/animate",
    fields: { format: "webp", size: "800" },
  },
};

/** A small page of strokes is painted at twice its size, so that its lines come out smooth. @param {Scene} scene */
function sharpened(scene) {
  const isSmall = Math.max(scene.width, scene.height) <= SHARPENED_UP_TO;
  if (!isSmall || scene.items.some((item) => item.drawing.kind === "bitmap")) return scene;
  const items = scene.items.map((item) => ({
    ...item,
    transform: chain(item.transform, scaling(2, 2)),
    line_width: item.line_width && 2 * item.line_width - 1,
  }));
  return { ...scene, width: 2 * scene.width, height: 2 * scene.height, items };
}

export class Views {
  /** @type {View} */ current = "lines";
  /** The fields that `colorize` and `animate` share. */
  look = { style: "soft", palette: "bright", seed: "0" };
  switcher = html("div", { class: "segments", role: "group", "aria-label": "View" });
  #picture = html("img", { class: "painted", alt: "The scene in colour", hidden: true });
  #spinner = html("span", { class: "spinner", hidden: true });
  /** @type {Scene | undefined} What the picture shows. */ #painted;
  #requests = 0;
  #repaint = afterPause(PAUSE_MS, () => this.#paint());
  #editor;

  /** @param {Editor} editor @param {import("./helper.js").Helper} helper @param {import("./main.js").About} about */
  constructor(editor, helper, about) {
    this.#editor = editor;
    const { store, stage } = editor;
    const set = (/** @type {string} */ field) => (/** @type {string} */ value) => {
      this.look = { ...this.look, [field]: value };
      this.#outdate();
    };
    this.lookControls = html(
      "div",
      { class: "island look" },
      menu("Style", about.styles, this.look.style, set("style")),
      menu("Palette", about.palettes, this.look.palette, set("palette")),
      iconButton("shuffle", "Other colours", () => set("seed")(String(randomSeed()))),
      this.#spinner,
    );
    const send = iconButton("send", "Do it", () => {}, { type: "submit" });
    this.words = lineForm(
      { "aria-label": "Instruction", maxlength: 2000 },
      async (instructions) => {
        await helper.change({ action: VIEWS[this.current].action, instructions, seed: randomSeed() });
        this.words.input.value = "";
      },
      send,
    );
    this.words.element.classList.add("island", "words");
    stage.pictures.prepend(this.#picture);
    store.watch(["shown"], () => this.#reveal());
    store.watch(["change"], () => this.#outdate());
    this.show("lines");
  }

  /** @param {View} view */
  show(view) {
    if (view !== this.current) this.#painted = undefined;
    this.current = view;
    const segments = /** @type {View[]} */ (Object.keys(VIEWS)).map((name) =>
      button(VIEWS[name].label, () => this.show(name), { name, "aria-pressed": String(name === view) }),
    );
    refill(this.switcher, ...segments);
    this.lookControls.hidden = view === "lines";
    this.words.input.placeholder = `Try “${VIEWS[view].example}”`;
    this.#editor.stage.element.dataset.view = view;
    this.#outdate();
  }

  /** The scene and its look, as a route takes them. @param {string} route */
  fieldsFor(route) {
    const { scene } = this.#editor.store;
    if (route === "/api/export") return { file: toBlob(scene) };
    return { file: toBlob(route === "/api/colorize" ? sharpened(scene) : scene), ...this.look };
  }

  #outdate() {
    this.#requests += 1;
    this.#spinner.hidden = false;
    this.#reveal();
    this.#repaint();
  }

  /** The lines show through whenever the picture is behind the scene. */
  #reveal() {
    this.#picture.hidden = this.#painted !== this.#editor.store.shown;
  }

  async #paint() {
    const [{ route, fields }, { scene }, request] = [VIEWS[this.current], this.#editor.store, this.#requests];
    try {
      if (!route || !scene.items.length) return;
      const address = await requestPicture("POST", route, form({ ...this.fieldsFor(route), ...fields }));
      if (request !== this.#requests) return URL.revokeObjectURL(address);
      URL.revokeObjectURL(this.#picture.src);
      this.#picture.src = address;
      this.#picture.alt = this.current === "animate" ? "The scene, moving" : "The scene in colour";
      await this.#picture.decode();
      if (request === this.#requests) this.#painted = scene;
      this.#reveal();
    } finally {
      this.#spinner.hidden = request === this.#requests;
    }
  }
}
