/** @import { Child } from "./dom.js" */

import { button, html, iconButton, refill } from "./dom.js";

/** A modal dialog, which leaves the page when it closes. @param {string} title @param {Child[]} content */
export function openDialog(title, ...content) {
  const dialog = html("dialog", { "aria-label": title });
  const close = iconButton("close", "Close", () => dialog.close());
  refill(dialog, html("header", {}, html("h2", {}, title), close), ...content);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** The answer that is chosen, or "" if the dialog is closed. The last answer is the suggested one.
 * @param {string} title @param {string} text @param {string[]} answers @param {Child} [control]
 * @returns {Promise<string>} */
export function ask(title, text, answers, control) {
  const choices = answers.map((answer) =>
    button(answer, () => dialog.close(answer), { class: answer === answers.at(-1) ? "primary" : "outlined" }),
  );
  const dialog = openDialog(title, html("p", { class: "question" }, text), html("footer", {}, control, ...choices));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue)));
}

/** Fill the page with one message. @param {string} title @param {string} text @param {Child[]} more */
export function showOnly(title, text, ...more) {
  const logo = html("img", { src: "/static/icon.svg", alt: "", width: 56 });
  showPage(html("main", { class: "message" }, logo, html("h1", {}, title), html("p", {}, text), ...more));
}

/** @param {HTMLElement} page */
export function showPage(page) {
  document.querySelector(".page")?.remove();
  page.classList.add("page");
  document.body.prepend(page);
}

/** Start a page, or say why it cannot start. @param {() => Promise<void>} start */
export function startPage(start) {
  start().catch((error) => showOnly("This page cannot open", error.message));
}
