// Files coming from the user, and going to them.

import { html } from "./dom.js";

const DOWNLOAD_SECONDS = 60;

/** @param {import("./dom.js").Attributes} attributes Of the file input. @returns {Promise<File[]>} */
export function chooseFiles(attributes) {
  const input = html("input", { type: "file", ...attributes });
  return new Promise((resolve) => {
    input.addEventListener("change", () => resolve(visible([...(input.files ?? [])])));
    input.addEventListener("cancel", () => resolve([]));
    input.click();
  });
}

/** What was dropped, with the contents of any folders. @param {DataTransfer} transfer */
export async function droppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? filesIn(entry) : [item.getAsFile() ?? []].flat();
  });
  return visible((await Promise.all(found)).flat());
}

/** @param {FileSystemEntry} entry @returns {Promise<File[]>} */
async function filesIn(entry) {
  if (entry.isFile) {
    return [await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

/** In order of name, without the files that a system keeps for itself. @param {File[]} files */
function visible(files) {
  return files
    .filter((file) => !/^(\.|thumbs\.db$|desktop\.ini$)/i.test(file.name))
    .sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
}

/** @param {Response} response @param {string} name */
export async function saveAs(response, name) {
  const href = URL.createObjectURL(await response.blob());
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 1000 * DOWNLOAD_SECONDS);
}
