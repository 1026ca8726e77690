// Making elements. Text only ever becomes text nodes and attribute values, never markup.

import { ICONS } from "./icons.js";

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {Child[]} children */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @template {Element} Made @param {Made} element @param {Attributes} attributes @param {Child[]} children */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/** Replace an element's content. The keyboard's focus stays on the control that has the same name.
 * @param {Element} parent @param {Child[]} children */
export function refill(parent, ...children) {
  const nameOf = (/** @type {Element} */ control) => control.getAttribute("name") ?? control.ariaLabel;
  const focused = document.activeElement;
  const name = focused && parent.contains(focused) && nameOf(focused);
  parent.replaceChildren(...present(children));
  if (!name) return;
  const controls = /** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll("button, input, select"));
  [...controls].find((control) => nameOf(control) === name)?.focus({ preventScroll: true });
}

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

/** @param {string} label @param {() => unknown} onclick @param {Attributes} [attributes] @param {Icon} [picture] */
export function button(label, onclick, attributes = {}, picture) {
  return html("button", { type: "button", onclick, ...attributes }, picture && icon(picture), html("span", {}, label));
}

/** @param {Icon} picture @param {string} label @param {() => unknown} onclick @param {Attributes} [attributes] */
export function iconButton(picture, label, onclick, attributes = {}) {
  const naming = { "aria-label": label, title: label };
  return html("button", { type: "button", class: "square", onclick, ...naming, ...attributes }, icon(picture));
}

/** @param {string} label @param {(string | [value: string, text: string])[]} options
 * @param {string} chosen @param {(value: string) => unknown} choose */
export function menu(label, options, chosen, choose) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  const select = html("select", { "aria-label": label, title: label });
  select.append(...pairs.map(([value, text]) => new Option(text, value, false, value === chosen)));
  select.addEventListener("change", () => choose(select.value));
  return select;
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} set */
export function checkbox(label, checked, set) {
  const box = html("input", { type: "checkbox", name: label, checked });
  box.addEventListener("change", () => set(box.checked));
  return html("label", { class: "check" }, box, label);
}

/** A line of text that is sent with Enter.
 * @param {Attributes} attributes Of the input. @param {(text: string) => unknown} send @param {Child[]} after */
export function lineForm(attributes, send, ...after) {
  const input = html("input", { type: "text", autocomplete: "off", ...attributes });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (input.value.trim()) send(input.value.trim());
  };
  return { input, element: html("form", { class: "line", onsubmit }, input, ...after) };
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} share */
export function percent(share) {
  return share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** Call back once, when an element first scrolls into sight. @param {Element} element @param {() => unknown} load */
export function whenSeen(element, load) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    load();
  });
  observer.observe(element);
}
