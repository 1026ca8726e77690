// Taking a scene out of the studio: as a file, or as labelled data.

/** @import { OpenDocument } from "./document.js" */

import { form, request } from "../api.js";
import { openDialog } from "../ui/dialogs.js";
import { button, html } from "../ui/dom.js";
import { saveAs } from "../ui/files.js";
import { busy, notify } from "../ui/notices.js";

/** @typedef {[label: string, route: string, format: string, background?: string]} Choice */

/** @type {Record<string, Choice[]>} */
const GROUPS = {
  Lines: [
    ["PNG", "export", "lines.png"],
    ["PDF", "export", "lines.pdf"],
    ["With names", "export", "overlay.png"],
  ],
  Coloured: [
    ["PNG", "colorize", "png"],
    ["JPEG", "colorize", "jpg"],
    ["PDF", "colorize", "pdf"],
    ["Clear background", "colorize", "png", "none"],
  ],
  Animated: [
    ["GIF", "animate", "gif"],
    ["WebP", "animate", "webp"],
    ["APNG", "animate", "apng"],
    ["MP4", "animate", "mp4"],
  ],
  Layers: [
    ["SVG", "export", "layers.svg"],
    ["Photoshop", "export", "layers.psd"],
    ["Cut-outs", "export", "cutouts.zip"],
  ],
  Data: [
    ["Scene file", "export", "scene.json"],
    ["Masks", "export", "labels.zip"],
    ["COCO", "export", "coco.json"],
    ["Caption", "export", "caption.txt"],
  ],
};

/** @param {OpenDocument} open @param {import("./views.js").Views} views */
export function showExports(open, views) {
  /** @param {Choice} choice */
  async function exportAs([, route, format, background]) {
    const name = `${open.title}.${format}`;
    dialog.close();
    const fields = form({ ...views.fieldsFor(`/api/${route}`), format, ...(background && { background }) });
    await saveAs(await busy(`Making ${name}…`, request("POST", `/api/${route}`, fields)), name);
  }

  async function label() {
    await open.saved();
    await request("PUT", `/api/labelled/${open.id}`);
    dialog.close();
    notify("Saved as labelled data. Download the set from My scenes.");
  }

  const rows = Object.entries(GROUPS).map(([group, choices]) => {
    const buttons = choices.map((choice) => button(choice[0], () => exportAs(choice), { class: "outlined" }));
    return html("div", { class: "choices", role: "group", "aria-label": group }, html("h3", {}, group), ...buttons);
  });
  const why = html("p", { class: "hint" }, "Are all the names right? Keep it for training.");
  const footer = html("footer", {}, why, button("Save as labelled data", label, { class: "outlined" }, "tag"));
  const dialog = openDialog("Export", ...rows, footer);
}
