// A worker's page: one task after another.

/** @import { SceneFile } from "../model/scene.js" */

import { request, requestJson, requestPicture, useToken } from "../api.js";
import { actionButton } from "../editor/actions.js";
import { Autosave } from "../editor/autosave.js";
import { Editor } from "../editor/editor.js";
import { selectionSection } from "../editor/inspector.js";
import { palette } from "../editor/palette.js";
import { Reference } from "../editor/reference.js";
import { fromFile, toFile } from "../model/scene.js";
import { deformTool } from "../tools/deform.js";
import { eraserTool } from "../tools/eraser.js";
import { penTool } from "../tools/pen.js";
import { selectTool } from "../tools/select.js";
import { ask, showOnly, showPage, startPage } from "../ui/dialogs.js";
import { button, counted, html, icon, refill } from "../ui/dom.js";
import { busy } from "../ui/notices.js";
import { pickVariations } from "./variations.js";

/** @typedef {{revision: number, objects: number, overlaps: number}} Draft */
/** @typedef {Draft & {id: number, keywords: string[], categories: string[], note: string, scene: SceneFile}} Task */
/**
 * @typedef {object} Rules
 * @property {string} worker
 * @property {number} finished
 * @property {number} least_objects
 * @property {number} picks
 * @property {string[]} pen_categories
 */

const nextTask = () => location.reload();

/** @param {boolean} isMet @param {string} text @param {string} count */
function goal(isMet, text, count) {
  return html("li", { class: isMet ? "met" : undefined }, icon("check"), html("span", {}, text), html("b", {}, count));
}

/** @param {Task} task @param {Rules} rules */
async function compose(task, rules) {
  const route = `/api/work/tasks/${task.id}`;
  const editor = new Editor(await fromFile(task.scene));
  const { store } = editor;
  /** @type {Draft} */
  let draft = task;

  const goals = html("ul", { class: "island goals", "aria-label": "Goals" });
  function showGoals() {
    const aligned = store.scene.items.filter((item) => item.aligned).length;
    refill(
      goals,
      goal(draft.objects >= rules.least_objects, `${rules.least_objects} or more objects`, `${draft.objects}`),
      goal(draft.overlaps > 0, "Make overlaps", `${draft.overlaps}`),
      goal(aligned > 0, "Mark what is aligned", `${aligned}`),
    );
    done.disabled = draft.objects < rules.least_objects;
  }

  const autosave = new Autosave(
    () => {
      const body = { revision: draft.revision, scene: toFile(store.scene) };
      return async () => {
        draft = await requestJson("PUT", route, body);
        showGoals();
      };
    },
    async (why) => {
      if (await ask(why, "Your latest changes here are not saved.", ["Load my current task"])) leave();
    },
  );
  store.watch(["change"], () => autosave.changed());
  autosave.forget();

  function leave() {
    autosave.forget();
    nextTask();
  }

  async function finish() {
    await autosave.flush();
    const { revision } = draft;
    const pictures = await busy("Making variations…", requestJson("POST", `${route}/variations`, { revision }));
    pickVariations(pictures, rules.picks, (picks) =>
      request("POST", `${route}/submit`, { revision, picks }).then(leave),
    );
  }

  async function skip() {
    const text = "It goes to someone else, and you cannot come back to it.";
    if ((await ask("Skip this picture?", text, ["Cancel", "Skip"])) !== "Skip") return;
    await request("POST", `${route}/skip`);
    leave();
  }

  const done = button("Done", finish, { class: "primary" }, "check");
  const reference = new Reference(editor.stage);
  reference.show(await requestPicture("GET", `${route}/reference`));
  const pen = penTool(editor, rules.pen_categories);
  editor.setTools([selectTool(editor), editor.hand, pen, eraserTool(editor), deformTool(editor)]);
  editor.element.classList.add("working");
  editor.header.append(
    html("img", { src: "/static/icon.svg", alt: "", width: 28 }),
    html("h1", {}, "Make a scene like the picture"),
    autosave.status,
    html(
      "div",
      { class: "row end" },
      html("span", { class: "hint who" }, `${rules.worker} · ${rules.finished} handed in`),
      actionButton(editor.actions.help),
      button("Skip", skip, { class: "outlined" }),
      done,
    ),
  );
  const note = html("p", { class: "note", hidden: !task.note }, html("strong", {}, "Returned to you: "), task.note);
  editor.left.append(...palette(editor, `${route}/components`, task.categories, task.keywords));
  editor.details.append(note, reference.section, selectionSection(editor, reference));
  editor.dock.append(goals);
  showGoals();
  showPage(editor.element);
}

addEventListener("hashchange", nextTask);
startPage(async () => {
  useToken(location.hash.slice(1));
  const { task, ...rules } = await requestJson("POST", "/api/work/next");
  if (task) return compose(task, rules);
  const text = `You have handed in ${counted(rules.finished, "scene")}. Tasks can come back, so do look again later.`;
  showOnly("Nothing is left to do. Thank you!", text, button("Look again", nextTask, { class: "primary" }));
});
