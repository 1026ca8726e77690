// The editor that the studio and the workers' page share: its parts, and where they go on the screen.

/** @import { Tool } from "../tools/tool.js" */
/** @import { Action } from "./actions.js" */

import { showItems } from "../canvas/items.js";
import { Pointers } from "../canvas/pointers.js";
import { Stage } from "../canvas/stage.js";
import { showTags } from "../canvas/tags.js";
import { Store } from "../model/store.js";
import { handTool } from "../tools/tool.js";
import { html, iconButton, percent, refill } from "../ui/dom.js";
import { actionButton, editingActions } from "./actions.js";
import { objectsSection } from "./inspector.js";
import { keyName, listenForKeys } from "./keys.js";

const MIDDLE_BUTTON = 1;
const STYLUS_ERASER_BUTTON = 5;

export class Editor {
  stage = new Stage();
  header = html("header", { class: "bar" });
  left = html("aside", { class: "panel left", "aria-label": "Palette" });
  /** The right panel's sections, above the list of objects. */
  details = html("div", { class: "details" });
  #right = html("aside", { class: "panel right", "aria-label": "Details" }, this.details);
  /** Floats at the foot of the canvas. */
  dock = html("div", { class: "dock" });
  centre = html("main", { class: "centre" }, this.stage.element);
  element = html("div", { class: "editor" }, this.header, this.left, this.centre, this.#right);

  /** @type {Tool[]} */ tools = [];
  hand = handTool(this.stage);
  tool = this.hand;
  isSpaceHeld = false;
  #toolbar = html("div", { class: "island toolbar", role: "toolbar", "aria-label": "Tools" });
  #options = html("div", { class: "options" });

  /** @param {import("../model/scene.js").Scene} scene */
  constructor(scene) {
    this.store = new Store(scene);
    /** @type {Pointers} */
    this.pointers = new Pointers(
      this.stage,
      (point, event, fingerMayInk) => {
        const tool = this.#toolFor(event);
        return tool.inks && event.pointerType === "touch" && !fingerMayInk ? undefined : tool.begin(point, event);
      },
      () => {
        this.stage.trail.removeAttribute("d");
        if (this.store.shown !== this.store.scene) this.store.preview(this.store.scene);
      },
    );
    /** @type {Record<string, Action>} */
    this.actions = editingActions(this);
    showItems(this.store, this.stage);
    showTags(this.store, this.stage);
    this.store.watch(["shown", "selection"], () => this.#showMarks());
    this.stage.watch(() => this.#showMarks());
    this.centre.append(html("div", { class: "top" }, this.#toolbar, this.#options), this.dock);
    this.dock.append(this.#viewControls());
    this.#right.append(objectsSection(this));
    listenForKeys(this);
  }

  /** @param {Tool[]} tools The first is taken up. */
  setTools(tools) {
    this.tools = tools;
    this.use(tools[0]);
  }

  /** @param {Tool} tool */
  use(tool) {
    this.tool = tool;
    this.stage.element.style.cursor = tool.cursor;
    this.stage.element.dataset.tool = tool.icon;
    const buttons = this.tools.map((one) => {
      const state = { "aria-pressed": String(one === tool), title: `${one.label} (${keyName(one.key)})` };
      return iconButton(one.icon, one.label, () => this.use(one), { ...state, "data-key": keyName(one.key) });
    });
    refill(this.#toolbar, ...buttons);
    refill(this.#options, ...(tool.options?.() ?? []));
    this.#showMarks();
  }

  /** @param {PointerEvent} event */
  #toolFor(event) {
    if (this.isSpaceHeld || event.button === MIDDLE_BUTTON) return this.hand;
    return (event.button === STYLUS_ERASER_BUTTON && this.tools.find((tool) => tool.icon === "eraser")) || this.tool;
  }

  #showMarks() {
    this.stage.marks.replaceChildren(...(this.tool.marks?.() ?? []));
  }

  #viewControls() {
    const { undo, redo, zoomOut, zoomIn, fit } = this.actions;
    const zoom = html("button", { type: "button", class: "zoom", title: fit.label, onclick: fit.run });
    this.stage.watch(() => (zoom.textContent = percent(this.stage.zoom)));
    const history = html("div", { class: "island" });
    this.store.watch(["change"], () => refill(history, actionButton(undo), actionButton(redo)));
    const zooming = html("div", { class: "island zooming" }, actionButton(zoomOut), zoom, actionButton(zoomIn));
    return html("div", { class: "view-controls" }, zooming, history);
  }
}
