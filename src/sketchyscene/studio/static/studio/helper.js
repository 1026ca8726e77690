// The changes that the server makes: naming strokes as they are drawn, and corrections.

/** @import { Editor } from "../editor/editor.js" */
/** @import { Drawing, Item, Scene } from "../model/scene.js" */

import { requestJson } from "../api.js";
import { fromFile, isPenWork, toFile, updated } from "../model/scene.js";
import { afterPause } from "./pause.js";

const PAUSE_MS = 600;

export class Helper {
  /** @type {WeakSet<Drawing>} What the model has seen already. */
  #seen = new WeakSet();
  #corrections = 0;
  #editor;

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    editor.store.watch(
      ["change"],
      afterPause(PAUSE_MS, () => this.#recognise()),
    );
  }

  /** One step of undo. After it, the model no longer regroups what is there. @param {object} change */
  async change(change) {
    const { store, stage } = this.#editor;
    const { epoch, selection } = store;
    this.#corrections += 1;
    stage.element.ariaBusy = "true";
    try {
      // If the scene moved on meanwhile, the change is made again on what is there now.
      while (store.epoch === epoch) {
        const result = await this.#ask(change);
        if (!result) continue;
        const hasMovedOn = store.selection !== selection;
        return store.commit(result.scene, result.ids.length && !hasMovedOn ? result.ids : undefined);
      }
    } finally {
      this.#corrections -= 1;
      stage.element.ariaBusy = String(this.#corrections > 0);
    }
  }

  async #recognise() {
    const { store } = this.#editor;
    const isNew = (/** @type {Item} */ item) =>
      isPenWork(item) && !item.shape.silhouette?.length && !this.#seen.has(item.drawing);
    if (!store.scene.items.some(isNew)) return;
    const ids = store.scene.items.filter((item) => item.loose || (isPenWork(item) && !item.score)).map(({ id }) => id);
    const result = await this.#ask({ action: "recognise", ids });
    if (!result || this.#corrections) return; // ids must not change under a correction
    for (const item of result.scene.items) this.#seen.add(item.drawing);
    const selection = store.selection.filter((id) => !ids.includes(id));
    store.amend(
      updated(result.scene, result.ids, () => ({ loose: true })),
      selection,
    );
  }

  /** Nothing, if the scene is no longer the one that was sent.
   * @param {object} change @returns {Promise<{scene: Scene, ids: number[]} | undefined>} */
  async #ask(change) {
    const { store, pointers } = this.#editor;
    const sent = store.scene;
    const reply = await requestJson("POST", "/api/change", { scene: toFile(sent), change });
    const scene = await fromFile(reply.scene);
    await pointers.idle();
    return store.scene === sent ? { scene, ids: reply.ids } : undefined;
  }
}
