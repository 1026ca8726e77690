// Drawings coming in: chosen, dropped, pasted or photographed. Several at once make a booklet.

/** @import { OpenDocument } from "./document.js" */
/** @import { Views } from "./views.js" */

import { form, request } from "../api.js";
import { isElsewhere } from "../editor/keys.js";
import { fromFile } from "../model/scene.js";
import { ask, openDialog } from "../ui/dialogs.js";
import { button, counted, html } from "../ui/dom.js";
import { chooseFiles, droppedFiles, saveAs } from "../ui/files.js";
import { busy, notify } from "../ui/notices.js";

const DRAWINGS = "image/*,.heic,.pdf,.svg,.json,.ndjson";
const [OPEN, MAKE] = ["Open this page", "Make the PDF"];

export class Importer {
  #open;
  #views;

  /** @param {OpenDocument} open @param {Views} views */
  constructor(open, views) {
    this.#open = open;
    this.#views = views;
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", async (event) => {
      event.preventDefault();
      if (event.dataTransfer) await this.#take(await droppedFiles(event.dataTransfer));
    });
    addEventListener("paste", (event) => isElsewhere(event) || this.#take([...(event.clipboardData?.files ?? [])]));
  }

  async choose() {
    await this.#take(await chooseFiles({ accept: DRAWINGS, multiple: true }));
  }

  async chooseFolder() {
    const files = await chooseFiles({ webkitdirectory: true, multiple: true });
    if (files.length) await this.#makeBooklet(files);
  }

  async chooseReference() {
    const [file] = await chooseFiles({ accept: "image/*" });
    if (file) await this.#open.setReference(file);
  }

  /** A phone or tablet has its own camera app. A computer shows its camera here. */
  async photograph() {
    if (matchMedia("(pointer: coarse)").matches || !navigator.mediaDevices) {
      return this.#take(await chooseFiles({ accept: "image/*", capture: "environment" }));
    }
    const stream = await navigator.mediaDevices.getUserMedia({ video: { width: 1920 } }).catch(() => undefined);
    if (!stream) return notify("No camera can be used. Open a photo instead.", "error");
    const video = html("video", { autoplay: true, playsinline: true });
    video.srcObject = stream;
    const shoot = () => {
      const canvas = html("canvas", { width: video.videoWidth, height: video.videoHeight });
      canvas.getContext("2d")?.drawImage(video, 0, 0);
      canvas.toBlob((blob) => blob && this.#take([new File([blob], "Photo.png")]));
      dialog.close();
    };
    const footer = html("footer", {}, button("Take the photo", shoot, { class: "primary" }, "camera"));
    const dialog = openDialog("Hold the drawing up to the camera", video, footer);
    dialog.addEventListener("close", () => stream.getTracks().forEach((track) => track.stop()));
  }

  /** @param {File[]} files */
  async #take(files) {
    if (files.length > 1) return this.#makeBooklet(files);
    const [file] = files;
    if (!file) return;
    const look = (/** @type {string} */ page) =>
      busy(`Looking at ${file.name}…`, request("POST", "/api/to-scene", form({ file, page })));
    let response = await look("1");
    const pages = Number(response.headers.get("Pages"));
    if (pages > 1) {
      const page = html("input", { type: "number", "aria-label": "Page", min: 1, max: pages, value: 1 });
      const text = "Open one of them, or make a booklet of them all, coloured and captioned.";
      const answer = await ask(`${file.name} holds ${pages} drawings`, text, [OPEN, MAKE], page);
      if (answer !== OPEN) return answer === MAKE ? this.#downloadBooklet(files) : undefined;
      response = await look(page.value);
    }
    await this.#open.create(await fromFile(await response.json()), file.name.replace(/(\.scene)?\.\w+$/, ""));
    this.#views.show("lines");
  }

  /** @param {File[]} files */
  async #makeBooklet(files) {
    const text = "Each drawing gets a page, coloured and captioned, with its file's name as the title.";
    if ((await ask(`A booklet of ${counted(files.length, "file")}`, text, ["Cancel", MAKE])) !== MAKE) return;
    await this.#downloadBooklet(files);
  }

  /** @param {File[]} files */
  async #downloadBooklet(files) {
    const made = request("POST", "/api/booklet", form({ files, ...this.#views.look }));
    const response = await busy("Colouring the drawings…", made);
    await saveAs(response, "Our drawings.pdf");
    const leftOut = Number(response.headers.get("Left-Out"));
    if (leftOut) notify(`${counted(leftOut, "file")} could not be read. The last page says why.`, "error");
  }
}
