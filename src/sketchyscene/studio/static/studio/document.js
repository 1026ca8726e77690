// The saved scene that is open: its title, its autosave and its reference picture.

/** @import { Scene } from "../model/scene.js" */

import { ApiError, form, request, requestJson, requestPicture } from "../api.js";
import { Autosave } from "../editor/autosave.js";
import { Reference } from "../editor/reference.js";
import { fromFile, toFile } from "../model/scene.js";
import { ask } from "../ui/dialogs.js";
import { html, iconButton } from "../ui/dom.js";

/**
 * @typedef {object} Heading
 * @property {string} id
 * @property {string} title
 * @property {number} revision
 * @property {number} saved
 * @property {boolean} has_reference
 * @property {boolean} labelled
 */

/** @type {Scene} */
export const BLANK = { width: 1000, height: 750, items: [] };
export const UNTITLED = "Untitled";
const LONGEST_TITLE = 200;
const NOT_FOUND = 404;
const [THEIRS, BOTH] = ["Drop my changes", "Keep mine as a copy"];

function newId() {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((number) => number.toString(36)).join("");
}

export class OpenDocument {
  id = newId();
  #revision = 0;
  #store;
  titleField = html("input", {
    class: "title",
    "aria-label": "Title",
    placeholder: UNTITLED,
    maxlength: LONGEST_TITLE,
  });
  autosave = new Autosave(
    () => this.#prepareSave(),
    (why) => this.#resolveConflict(why),
  );

  /** @param {import("../editor/editor.js").Editor} editor */
  constructor({ store, stage }) {
    this.#store = store;
    this.reference = new Reference(
      stage,
      iconButton("close", "Remove the reference", () => this.setReference()),
    );
    store.watch(["change"], () => this.autosave.changed());
    this.titleField.addEventListener("input", () => this.autosave.changed());
    this.titleField.addEventListener("keydown", (event) => event.key === "Enter" && stage.element.focus());
    this.autosave.forget();
  }

  get title() {
    return this.titleField.value.trim() || UNTITLED;
  }

  get #route() {
    return `/api/scenes/${this.id}`;
  }

  /** Open the scene that the address names, or else the latest. */
  async openFromAddress() {
    /** @type {Heading[]} */
    const headings = await requestJson("GET", "/api/scenes");
    const wanted = location.hash.slice(1);
    const heading = wanted ? headings.find(({ id }) => id === wanted) : headings[0];
    await (heading ? this.open(heading.id) : this.create());
  }

  /** @param {string} id */
  async open(id) {
    await this.autosave.flush();
    const { heading, scene } = await requestJson("GET", `/api/scenes/${id}`);
    const picture = heading.has_reference ? await requestPicture("GET", `/api/scenes/${id}/reference`) : undefined;
    await this.#show(heading, await fromFile(scene), picture);
  }

  /** A blank scene is not saved until it changes. @param {Scene} [scene] */
  async create(scene = BLANK, title = "") {
    await this.#show({ id: newId(), title: title.slice(0, LONGEST_TITLE), revision: 0 }, scene);
    if (scene !== BLANK) this.autosave.changed();
  }

  /** @param {Pick<Heading, "id" | "title" | "revision">} heading @param {Scene} scene @param {string} [picture] */
  async #show({ id, title, revision }, scene, picture) {
    await this.autosave.flush();
    this.#become(id, revision);
    this.titleField.value = title;
    this.reference.show(picture);
    this.#store.reset(scene);
    this.autosave.forget();
  }

  /** @param {string} id @param {number} revision */
  #become(id, revision) {
    [this.id, this.#revision] = [id, revision];
    history.replaceState(null, "", `#${id}`);
  }

  /** Make sure that the server has the scene, even a blank one. */
  async saved() {
    if (!this.#revision) this.autosave.changed();
    await this.autosave.flush();
  }

  /** @param {Blob} [file] None takes the reference away. */
  async setReference(file) {
    await this.saved();
    const route = `${this.#route}/reference`;
    await (file ? request("PUT", route, form({ file })) : request("DELETE", route));
    this.reference.show(file && (await requestPicture("GET", route)));
  }

  #prepareSave() {
    const body = { title: this.titleField.value, revision: this.#revision, scene: toFile(this.#store.scene) };
    return async () => {
      this.#revision = (await requestJson("PUT", this.#route, body)).revision;
    };
  }

  /** @param {string} why */
  async #resolveConflict(why) {
    const answer = await ask(why, "Your latest changes here are not saved. Nothing was overwritten.", [THEIRS, BOTH]);
    if (answer === THEIRS) {
      this.autosave.forget();
      await this.openFromAddress();
    } else if (answer === BOTH) {
      const picture = this.reference.isSet ? await this.#storedReference() : undefined;
      this.#become(newId(), 0);
      this.titleField.value = `${this.title} (copy)`.slice(-LONGEST_TITLE);
      await this.setReference(picture);
    }
  }

  async #storedReference() {
    try {
      return await (await request("GET", `${this.#route}/reference`)).blob();
    } catch (error) {
      if (error instanceof ApiError && error.status === NOT_FOUND) return undefined;
      throw error;
    }
  }
}
