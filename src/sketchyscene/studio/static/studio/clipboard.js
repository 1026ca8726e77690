// Copying objects, within a scene or between tabs. They travel as the text of a scene file.

import { isElsewhere } from "../editor/keys.js";
import { added, copiesOf, FORMAT, fromFile, removed, toFile } from "../model/scene.js";

/** @param {import("../editor/editor.js").Editor} editor */
export function listenForClipboard({ store }) {
  /** @param {ClipboardEvent} event */
  function copy(event) {
    if (isElsewhere(event) || !store.selection.length || getSelection()?.toString()) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", JSON.stringify(toFile({ ...store.scene, items: store.selected })));
    if (event.type === "cut") store.commit(removed(store.scene, store.selection));
  }

  document.addEventListener("copy", copy);
  document.addEventListener("cut", copy);
  document.addEventListener("paste", async (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (isElsewhere(event) || !text.startsWith(`{"format":"${FORMAT}"`)) return;
    const { items } = await fromFile(JSON.parse(text));
    const copies = copiesOf(store.scene, items);
    store.commit(
      added(store.scene, ...copies),
      copies.map((item) => item.id),
    );
  });
}
