// Dialogs full of pictures: the saved scenes, and what a search finds.

/** @import { Heading, OpenDocument } from "./document.js" */

import { form, request, requestJson, requestPicture } from "../api.js";
import { toBlob } from "../model/scene.js";
import { ask, openDialog } from "../ui/dialogs.js";
import { button, html, iconButton, refill, whenSeen } from "../ui/dom.js";
import { saveAs } from "../ui/files.js";
import { busy } from "../ui/notices.js";
import { UNTITLED } from "./document.js";

const HITS = "12";
/** @type {Record<string, string>} By the index's encoder. A triplet network takes no words. */
const WORDS_HINTS = { photos: "Add words, such as “at night”", drawings: "Add names of objects, such as “tree”" };

/** @param {OpenDocument} open */
export async function showGallery(open) {
  await open.autosave.flush();
  /** @type {Heading[]} */
  const headings = await requestJson("GET", "/api/scenes");

  /** @param {Heading} heading */
  function card({ id, title, saved, labelled }) {
    const [name, picture] = [title || UNTITLED, html("img", { alt: "" })];
    whenSeen(picture, async () => (picture.src = await requestPicture("GET", `/api/scenes/${id}/thumbnail`)));
    const when = new Date(1000 * saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const onclick = () => open.open(id).then(() => dialog.close());
    const labels = [html("strong", {}, name), html("small", {}, labelled ? `Labelled · ${when}` : when)];
    const remove = iconButton("trash", `Delete ${name}`, async () => {
      const warning = `This cannot be undone.${labelled ? " Its labelled copy goes too." : ""}`;
      if ((await ask(`Delete “${name}”?`, warning, ["Cancel", "Delete"])) !== "Delete") return;
      await request("DELETE", `/api/scenes/${id}`);
      element.remove();
      if (id === open.id) await open.create();
    });
    const element = html(
      "div",
      { class: "card" },
      html("button", { type: "button", onclick }, picture, ...labels),
      remove,
    );
    return element;
  }

  /** @param {string} label @param {string} format */
  const dataset = (label, format) => {
    const made = () => busy("Writing the dataset…", request("GET", `/api/labelled?format=${format}`));
    return button(label, async () => saveAs(await made(), `labelled-${format}.zip`), { class: "outlined" }, "download");
  };
  const labelled = headings.filter((heading) => heading.labelled).length;
  const count = html("p", { class: "hint" }, `${labelled} saved as labelled data`);
  const dialog = openDialog(
    "My scenes",
    html("div", { class: "cards" }, ...headings.map(card), !headings.length && "Whatever you draw is kept here."),
    labelled > 0 && html("footer", {}, count, dataset("SketchyScene layout", "sketchyscene"), dataset("COCO", "coco")),
  );
}

/** @param {import("../editor/editor.js").Editor} editor @param {import("./main.js").About} about */
export async function showSearch({ store }, about) {
  const placeholder = WORDS_HINTS[about.index_encoder ?? ""];
  const words = html("input", { "aria-label": "Words", placeholder, maxlength: 1000 });
  const cards = html("div", { class: "cards" });

  /** @param {Event} [event] */
  async function search(event) {
    event?.preventDefault();
    const fields = form({ file: toBlob(store.scene), words: words.value, top: HITS });
    /** @type {{name: string, page: number | null, thumbnail: string | null}[]} */
    const hits = await busy("Searching…", requestJson("POST", "/api/search", fields));
    const figures = hits.map(({ name, page, thumbnail }) => {
      const label = html("strong", { title: name }, page ? `${name}, page ${page}` : name);
      return html("figure", { class: "card" }, html("img", { src: thumbnail ?? undefined, alt: "" }), label);
    });
    refill(cards, ...figures);
  }

  const go = button("Search", () => {}, { type: "submit", class: "primary" });
  const line = placeholder && html("form", { class: "line", onsubmit: search }, words, go);
  openDialog("Pictures like this scene", line, cards);
  if (store.scene.items.length) await search();
}
