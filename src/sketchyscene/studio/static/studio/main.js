// The studio's page: the editor, with all that the server can do for it.

/** @import { Icon } from "../ui/dom.js" */

import { requestJson, useOwnerToken } from "../api.js";
import { actionButton } from "../editor/actions.js";
import { Editor } from "../editor/editor.js";
import { selectionSection } from "../editor/inspector.js";
import { palette } from "../editor/palette.js";
import { deformTool } from "../tools/deform.js";
import { eraserTool } from "../tools/eraser.js";
import { GUESS, penTool } from "../tools/pen.js";
import { selectTool } from "../tools/select.js";
import { showPage, startPage } from "../ui/dialogs.js";
import { button, html, iconButton, refill } from "../ui/dom.js";
import { showGallery, showSearch } from "./browsing.js";
import { listenForClipboard } from "./clipboard.js";
import { captionSection, NAMES_LIST, selectionExtras } from "./details.js";
import { BLANK, OpenDocument } from "./document.js";
import { showExports } from "./exporting.js";
import { Helper } from "./helper.js";
import { Importer } from "./importing.js";
import { lassoTool, pathTool } from "./tools.js";
import { Views } from "./views.js";

/**
 * @typedef {object} About
 * @property {string[]} names
 * @property {string[]} categories
 * @property {string[]} styles
 * @property {string[]} palettes
 * @property {string[]} gaits
 * @property {boolean} has_index
 * @property {string | null} index_encoder
 * @property {boolean} has_campaign
 */
/** @typedef {[label: string, icon: Icon, run: () => unknown]} Entry */

const PAGE_SIZES = { Wide: [BLANK.width, BLANK.height], Square: [750, 750], Tall: [BLANK.height, BLANK.width] };

/** @param {(Entry | false)[]} entries */
function mainMenu(entries) {
  const list = html("div", { id: "menu", class: "island menu", popover: "auto" });
  for (const [label, icon, run] of entries.filter((entry) => entry !== false)) {
    list.append(button(label, () => (list.hidePopover(), run()), {}, icon));
  }
  return [iconButton("menu", "Menu", () => {}, { popovertarget: list.id }), list];
}

/** Shown on a blank page. @param {Editor} editor @param {Entry[]} entries */
function welcome({ store, stage }, entries) {
  const ways = entries.map(([label, icon, run]) => button(label, run, {}, icon));
  const shapes = html("div", { class: "segments", role: "group", "aria-label": "The page's shape" });
  const hint = html("p", { class: "hint" }, "Or drag something in from the palette.");
  const element = html("div", { class: "welcome" }, html("h1", {}, "What shall we draw?"), ...ways, hint, shapes);
  store.watch(["change"], () => {
    const choices = Object.entries(PAGE_SIZES).map(([name, [width, height]]) => {
      const isChosen = width === store.scene.width && height === store.scene.height;
      const choose = () => store.commit({ ...store.scene, width, height });
      return button(name, choose, { name, "aria-pressed": String(isChosen) });
    });
    refill(shapes, ...choices);
  });
  store.watch(["shown"], () => (element.hidden = store.shown.items.length > 0));
  stage.element.after(element);
}

startPage(async () => {
  useOwnerToken();
  /** @type {About} */
  const about = await requestJson("GET", "/api/about");
  const editor = new Editor(BLANK);
  const { store, actions } = editor;
  const [open, helper] = [new OpenDocument(editor), new Helper(editor)];
  const views = new Views(editor, helper, about);
  const importer = new Importer(open, views);
  listenForClipboard(editor);

  const pen = penTool(editor, [GUESS, ...about.names]);
  const eraser = eraserTool(editor, (trail, width) => helper.change({ action: "erase", trail, width }));
  const [lasso, path] = [lassoTool(editor, helper), pathTool(editor, helper, () => views.show("animate"))];
  editor.setTools([selectTool(editor), editor.hand, pen, eraser, deformTool(editor), lasso, path]);
  actions.merge = {
    label: "Merge",
    icon: "merge",
    keys: ["g"],
    run: () => helper.change({ action: "merge", ids: store.selection }),
    enabled: () => store.selection.length > 1,
  };
  actions.rename = {
    label: "Rename",
    icon: "pen",
    keys: ["f2"],
    run: () => editor.details.querySelector(/** @type {"input"} */ (`input[list=${NAMES_LIST}]`))?.select(),
  };
  editor.stage.element.addEventListener("dblclick", () => editor.tool === editor.tools[0] && actions.rename.run());
  actions.names = {
    label: "Show or hide the names",
    icon: "tag",
    keys: ["n"],
    run: () => editor.stage.element.classList.toggle("nameless"),
  };

  /** @type {Entry[]} */
  const waysIn = [
    ["Open, drop or paste a drawing", "open", () => importer.choose()],
    ["Photograph a drawing", "camera", () => importer.photograph()],
    ["Make a booklet of a folder", "book", () => importer.chooseFolder()],
  ];
  welcome(editor, [["Draw, and see it named", "pen", () => editor.use(pen)], ...waysIn]);
  editor.header.append(
    ...mainMenu([
      ["New scene", "plus", () => open.create().then(() => views.show("lines"))],
      ["My scenes", "folder", () => showGallery(open)],
      ...waysIn,
      ["Add a reference picture", "picture", () => importer.chooseReference()],
      about.has_campaign && ["Review the campaign", "people", () => window.open("/review")],
      ["HTTP API", "code", () => window.open("/docs")],
    ]),
    open.titleField,
    open.autosave.status,
    views.switcher,
    html(
      "div",
      { class: "row end" },
      actionButton(actions.names),
      actionButton(actions.help),
      about.has_index && button("Find pictures", () => showSearch(editor, about), { class: "outlined" }, "search"),
      button("Export", () => showExports(open, views), { class: "primary" }, "download"),
    ),
  );
  editor.left.append(...palette(editor, "/api/components", about.categories));
  editor.details.append(
    open.reference.section,
    selectionSection(editor, open.reference, selectionExtras(editor, helper, views, about)),
    captionSection(editor),
    html("p", { class: "hint" }, "Select an object to rename, swap, colour or move it."),
    html("datalist", { id: NAMES_LIST }, ...about.names.map((name) => new Option(name))),
  );
  editor.dock.append(views.words.element, views.lookControls);

  await open.openFromAddress();
  addEventListener("hashchange", () => open.openFromAddress());
  showPage(editor.element);
});
