// The open scene, its history and its selection.

/** @import { Scene } from "./scene.js" */

const MOST_STEPS = 200;

/** @typedef {"shown" | "change" | "selection"} Topic "shown" also comes for each step of a drag. */

export class Store {
  /** @type {Scene[]} */ #past = [];
  /** @type {Scene[]} */ #future = [];
  /** @type {number[]} */ selection = [];
  /** Rises when another document is opened. */
  epoch = 0;
  #events = new EventTarget();

  /** @param {Scene} scene */
  constructor(scene) {
    /** What is saved, and what undo goes back from. */
    this.scene = scene;
    /** What is on the screen. It runs ahead of `scene` during a drag. */
    this.shown = scene;
  }

  /** @param {Topic[]} topics @param {() => unknown} listener It is also called at once. */
  watch(topics, listener) {
    for (const topic of topics) this.#events.addEventListener(topic, listener);
    listener();
  }

  get selected() {
    return this.shown.items.filter((item) => this.selection.includes(item.id));
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** @param {number[]} ids */
  select(ids) {
    const selection = this.shown.items.map((item) => item.id).filter((id) => ids.includes(id));
    if (`${selection}` === `${this.selection}`) return;
    this.selection = selection;
    this.#announce("selection");
  }

  /** Add an item to the selection, or take it out. @param {number} id */
  toggle(id) {
    this.select(this.selection.includes(id) ? this.selection.filter((other) => other !== id) : [...this.selection, id]);
  }

  /** @param {Scene} scene */
  preview(scene) {
    this.shown = scene;
    this.#announce("shown");
  }

  /** One step of undo. @param {Scene} scene @param {number[]} [selection] */
  commit(scene, selection) {
    if (scene === this.scene) return;
    this.#past = [...this.#past.slice(1 - MOST_STEPS), this.scene];
    this.#future = [];
    this.amend(scene, selection);
  }

  /** Change the scene without a step of undo. @param {Scene} scene @param {number[]} [selection] */
  amend(scene, selection = this.selection) {
    this.scene = this.shown = scene;
    this.select(selection);
    this.#announce("shown");
    this.#announce("change");
  }

  /** Another document. @param {Scene} scene */
  reset(scene) {
    this.epoch += 1;
    this.#past = [];
    this.#future = [];
    this.amend(scene, []);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  /** @param {Scene[]} from @param {Scene[]} to */
  #travel(from, to) {
    const scene = from.pop();
    if (!scene) return;
    to.push(this.scene);
    this.amend(scene);
  }

  /** @param {Topic} topic */
  #announce(topic) {
    this.#events.dispatchEvent(new Event(topic));
  }
}
