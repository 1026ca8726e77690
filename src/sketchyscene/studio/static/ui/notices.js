// Short messages. Any error that nothing else handles is shown as one.

import { ApiError } from "../api.js";
import { html, iconButton } from "./dom.js";

const SECONDS = { info: 4, error: 12 };

// A popover, so that it shows above an open dialog too.
const shelf = html("div", { class: "notices", popover: "manual", "aria-live": "polite" });
document.body.append(shelf);

/** @param {HTMLElement} notice */
function post(notice) {
  shelf.append(notice);
  shelf.hidePopover();
  shelf.showPopover();
}

/** @param {string} text @param {"info" | "error"} [kind] */
export function notify(text, kind = "info") {
  shelf.querySelector(".info, .error")?.remove();
  const notice = html("div", { class: `notice ${kind}`, role: kind === "error" ? "alert" : undefined }, text);
  notice.append(iconButton("close", "Dismiss", () => notice.remove()));
  post(notice);
  setTimeout(() => notice.remove(), 1000 * SECONDS[kind]);
}

/** Show what is going on until it ends. @template Result @param {string} text @param {Promise<Result>} work */
export function busy(text, work) {
  const notice = html("div", { class: "notice busy" }, html("span", { class: "spinner" }), text);
  shelf.querySelector(".error")?.remove();
  post(notice);
  return work.finally(() => notice.remove());
}

addEventListener("unhandledrejection", (event) => {
  notify(event.reason?.message ?? "Something went wrong", "error");
  if (event.reason instanceof ApiError) event.preventDefault();
});
