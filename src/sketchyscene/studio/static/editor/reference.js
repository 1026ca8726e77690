// The picture that a scene is composed from: beside the canvas, and faintly under it.

import { checkbox, html } from "../ui/dom.js";

export class Reference {
  #beside = html("img", { alt: "The reference picture" });
  #under = html("img", { class: "under", alt: "", hidden: true });
  #isUnder = false;
  /** @type {(() => void)[]} */ #watchers = [];

  /** @param {import("../canvas/stage.js").Stage} stage @param {import("../ui/dom.js").Child} [control] */
  constructor(stage, control) {
    const toggle = checkbox("Show under the canvas", false, (isUnder) => {
      this.#isUnder = isUnder;
      this.#under.hidden = !isUnder;
    });
    const heading = html("div", { class: "row" }, html("h2", {}, "Reference"), control);
    this.section = html("section", { class: "reference", hidden: true }, heading, this.#beside, toggle);
    stage.pictures.append(this.#under);
  }

  get isSet() {
    return !this.section.hidden;
  }

  /** @param {() => void} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** @param {string} [address] None takes the picture away. */
  show(address) {
    URL.revokeObjectURL(this.#beside.src);
    if (address) this.#beside.src = this.#under.src = address;
    this.section.hidden = !address;
    this.#under.hidden = !(address && this.#isUnder);
    for (const watcher of this.#watchers) watcher();
  }
}
