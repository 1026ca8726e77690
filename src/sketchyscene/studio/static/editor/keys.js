// The keyboard.

/** @import { Editor } from "./editor.js" */

import { moving } from "../model/geometry.js";
import { transformed } from "../model/scene.js";
import { openDialog } from "../ui/dialogs.js";
import { html } from "../ui/dom.js";

const MODIFIER = /Mac|iPad|iPhone/.test(navigator.userAgent) ? "⌘" : "Ctrl";
const LONG_NUDGE = 10;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} keys */
export function keyName(keys) {
  return keys.replace("mod", MODIFIER).replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

/** Shift counts only with letters, since keyboards differ in which symbols need it. @param {KeyboardEvent} event */
function keysOf(event) {
  const isShifted = event.shiftKey && /^[a-z]$/i.test(event.key);
  const hasModifier = (event.ctrlKey && !event.altKey) || event.metaKey; // AltGr arrives as Ctrl with Alt
  return (hasModifier ? "mod+" : "") + (isShifted ? "shift+" : "") + event.key.toLowerCase();
}

/** Whether an event belongs to a text field, a menu or a dialog. @param {Event} event */
export function isElsewhere(event) {
  const fields = "input:not([type=checkbox]), select, textarea";
  if (document.querySelector("dialog[open], .menu:popover-open")) return true;
  return event.target instanceof Element && event.target.closest(fields) !== null;
}

/** What a key does now, if anything. @param {Editor} editor @param {KeyboardEvent} event */
function commandFor(editor, event) {
  const { store, pointers, tools } = editor;
  if (event.key === "Escape") {
    return pointers.isBusy ? () => pointers.cancel() : () => (store.select([]), editor.use(tools[0]));
  }
  if (pointers.isBusy) return undefined;
  if (event.key === " " && !(/** @type {Element} */ (event.target).closest("button, input, a"))) {
    return () => (editor.isSpaceHeld = true);
  }
  if (event.key in ARROWS && store.selection.length && !event.altKey) {
    const [dx, dy] = ARROWS[event.key].map((step) => step * (event.shiftKey ? LONG_NUDGE : 1));
    const nudged = transformed(store.scene, store.selection, moving(dx, dy));
    return () => (event.repeat ? store.amend(nudged) : store.commit(nudged));
  }
  const keys = keysOf(event);
  const tool = tools.find((one) => one.key === keys);
  if (tool) return () => editor.use(tool);
  return Object.values(editor.actions).find((action) => action.keys.includes(keys) && action.enabled?.() !== false)
    ?.run;
}

/** @param {Editor} editor */
export function listenForKeys(editor) {
  addEventListener("keydown", (event) => {
    const command = editor.element.isConnected && !isElsewhere(event) && commandFor(editor, event);
    if (!command) return;
    event.preventDefault();
    command();
  });
  addEventListener("keyup", (event) => event.key === " " && (editor.isSpaceHeld = false));
  addEventListener("blur", () => (editor.isSpaceHeld = false));
}

/** @param {Editor} editor */
export function showShortcuts({ tools, actions }) {
  const rows = [
    ...tools.map((tool) => [tool.label, keyName(tool.key)]),
    ...Object.values(actions).map((action) => [action.label, keyName(action.keys[0])]),
    ["Move by 1 pixel, or by 10", "Arrows, Shift+Arrows"],
    ["Add to the selection", "Shift+Click"],
    ["Pan", "Space+Drag, Wheel"],
    ["Zoom", `${MODIFIER}+Wheel, Pinch`],
    ["Call off, or select nothing", "Esc"],
  ];
  const entries = rows.map(([label, keys]) => html("div", {}, html("dt", {}, label), html("dd", {}, keys)));
  openDialog("Shortcuts", html("dl", { class: "shortcuts" }, ...entries));
}
