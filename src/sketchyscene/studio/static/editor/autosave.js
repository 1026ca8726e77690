// Saving soon after each change, one request at a time, and trying again while the server is away.

import { ApiError, UNREACHABLE } from "../api.js";
import { html } from "../ui/dom.js";

const DELAY_MS = 400;
const RETRY_MS = 3000;
const CONFLICT = 409;
const BUSY = 429;

export class Autosave {
  status = html("span", { class: "status", role: "status" });
  #changes = 0;
  #savedChanges = 0;
  #timer = 0;
  #turn = Promise.resolve();
  /** @type {{changes: number, send: () => Promise<void>} | undefined} */ #unanswered;
  #prepare;
  #onConflict;

  /** @param {() => () => Promise<void>} prepare Gives a request that saves things as they are now.
   * @param {(why: string) => unknown} onConflict */
  constructor(prepare, onConflict) {
    this.#prepare = prepare;
    this.#onConflict = onConflict;
    addEventListener("beforeunload", (event) => {
      if (!this.isDirty) return;
      this.#soon(0);
      event.preventDefault();
    });
    document.addEventListener("visibilitychange", () => this.#soon(0));
  }

  get isDirty() {
    return this.#savedChanges < this.#changes;
  }

  changed() {
    this.#changes += 1;
    this.#show("Saving…");
    this.#soon(DELAY_MS);
  }

  /** What is open now is what the server has. */
  forget() {
    this.#savedChanges = this.#changes;
    this.#unanswered = undefined;
    this.#show("");
  }

  /** Resolves once all is saved, and rejects if it cannot be. */
  flush() {
    this.#turn = this.#turn.catch(() => {}).then(() => this.#save());
    return this.#turn;
  }

  async #save() {
    try {
      while (this.isDirty) {
        // A save whose reply was lost may have landed. Only the very same one is sure not to conflict with it.
        const { changes, send } = (this.#unanswered ??= { changes: this.#changes, send: this.#prepare() });
        await send();
        this.#unanswered = undefined;
        this.#savedChanges = Math.max(this.#savedChanges, changes);
        if (!this.isDirty) this.#show("Saved");
      }
    } catch (error) {
      const { status, message } = error instanceof ApiError ? error : new ApiError(String(error), UNREACHABLE);
      this.#show(`Not saved. ${message}`, true);
      if (status === CONFLICT && !document.querySelector("dialog[open]")) this.#onConflict(message);
      if (status === UNREACHABLE || status === BUSY || status >= 500) this.#soon(RETRY_MS);
      else this.#unanswered = undefined;
      throw error;
    }
  }

  /** @param {number} delay */
  #soon(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush().catch(() => {}), delay); // the status shows a failure
  }

  /** @param {string} text */
  #show(text, failed = false) {
    this.status.textContent = this.status.title = text;
    this.status.classList.toggle("failed", failed);
  }
}
