// The owner's page: progress, workers and their links, and the work to accept or return.

import { request, requestJson, useOwnerToken } from "../api.js";
import { ask, showPage, startPage } from "../ui/dialogs.js";
import { button, counted, html, lineForm, menu, refill, whenSeen } from "../ui/dom.js";
import { saveAs } from "../ui/files.js";
import { busy, notify } from "../ui/notices.js";

/**
 * @typedef {object} Worker
 * @property {string} name
 * @property {string} link
 * @property {number} submitted
 * @property {number} accepted
 * @property {number | null} median_seconds
 */
/**
 * @typedef {object} Submission
 * @property {number} task
 * @property {number} revision
 * @property {string} name
 * @property {string} split
 * @property {string} worker
 * @property {"submitted" | "accepted"} state
 * @property {number} seconds
 * @property {number} objects
 * @property {number} overlaps
 */
/**
 * @typedef {object} Overview
 * @property {string} name
 * @property {Record<string, number>} tasks
 * @property {number | null} median_seconds
 * @property {Worker[]} workers
 * @property {Submission[]} submissions
 */

const ROUTE = "/api/campaign";
const STATES = { accepted: "Accepted", submitted: "To review", returned: "Returned", working: "In hand", open: "Open" };
const REFRESH_MS = 10_000;
const CARDS_AT_ONCE = 30;

const [title, summary, workers, work] = [html("h1"), html("div"), html("tbody"), html("div", { class: "work" })];
const download = button("Download the dataset", downloadDataset, { class: "primary" }, "download");
/** @type {Map<string, HTMLElement>} Kept, so that a refresh loses no half-written note. */
const cards = new Map();
let [shownState, shownCount, shownWorkers] = ["submitted", CARDS_AT_ONCE, ""];

/** @param {number | null} seconds */
function duration(seconds) {
  if (seconds === null) return "–";
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

async function downloadDataset() {
  await saveAs(await busy("Writing the dataset…", request("GET", `${ROUTE}/dataset`)), "dataset.zip");
}

/** @param {Overview} overview */
function showSummary({ tasks, median_seconds }) {
  const figure = (/** @type {string} */ label, /** @type {string} */ value, state = "") =>
    html("div", { class: state }, html("dt", {}, label), html("dd", {}, value));
  const shares = Object.keys(STATES).map((state) => {
    const share = html("span", { class: state });
    share.style.flex = `${tasks[state]}`;
    return share;
  });
  const figures = Object.entries(STATES).map(([state, label]) => figure(label, `${tasks[state]}`, state));
  refill(
    summary,
    html("div", { class: "meter" }, ...shares),
    html("dl", { class: "figures" }, ...figures, figure("Median time for a scene", duration(median_seconds))),
  );
  download.disabled = !tasks.accepted;
}

/** @param {Worker} worker */
function workerRow({ name, link: path, submitted, accepted, median_seconds }) {
  const link = location.origin + path;
  const field = html("input", { readonly: true, value: link, "aria-label": `Link for ${name}` });
  async function copy() {
    field.select();
    await navigator.clipboard?.writeText(link); // there is none on a page without encryption
    notify(navigator.clipboard ? `Copied the link for ${name}.` : "The link is selected: copy it now.");
  }
  async function renew() {
    const answer = await ask(`A new link for ${name}?`, "The old link stops working. Their work stays.", [
      "Cancel",
      "Renew",
    ]);
    if (answer === "Renew") await act("workers", { name, renew: true });
  }
  const controls = html(
    "div",
    { class: "row" },
    field,
    button("Copy", copy, { class: "outlined" }),
    button("Renew", renew),
  );
  const cells = [`${accepted}`, `${submitted}`, duration(median_seconds), controls];
  return html("tr", {}, html("th", { scope: "row" }, name), ...cells.map((cell) => html("td", {}, cell)));
}

/** @param {Submission} submission */
function card({ task, name, split, worker, state, seconds, objects, overlaps }) {
  const pictures = html("div", { class: "strip" });
  whenSeen(pictures, async () => {
    const { reference, scenes } = await requestJson("GET", `${ROUTE}/tasks/${task}`);
    const figures = [reference, ...scenes].map((src, place) => {
      const label = ["Reference", "Scene"][place] ?? `Variation ${place - 1}`;
      return html("figure", {}, html("img", { src, alt: "" }), html("figcaption", {}, label));
    });
    refill(pictures, ...figures);
  });
  const facts = [worker, counted(objects, "object"), `${overlaps} overlapped`, duration(seconds), split, name];
  const note = lineForm(
    { "aria-label": "What should change?", placeholder: "What should change?", required: true, maxlength: 1000 },
    (text) => act(`tasks/${task}/return`, { note: text }),
    button("Return", () => {}, { type: "submit", class: "outlined" }),
    state === "submitted" && button("Accept", () => act(`tasks/${task}/accept`), { class: "primary" }, "check"),
  );
  const heading = html(
    "div",
    { class: "row" },
    html("h3", {}, `Task ${task}`),
    html("p", { class: "hint" }, facts.join(" · ")),
  );
  return html("article", { "aria-label": `Task ${task}` }, heading, pictures, note.element);
}

/** @param {Submission[]} submissions */
function showWork(submissions) {
  const wanted = submissions.filter(({ state }) => state === shownState);
  const elements = wanted.slice(0, shownCount).map((submission) => {
    const key = `${submission.task} ${submission.worker} ${submission.revision} ${submission.state}`;
    const element = cards.get(key) ?? card(submission);
    cards.set(key, element);
    return element;
  });
  const more = () => ((shownCount += CARDS_AT_ONCE), refresh());
  refill(
    work,
    ...elements,
    !wanted.length && html("p", { class: "hint" }, "Nothing here yet."),
    wanted.length > shownCount && button(`Show more of ${wanted.length}`, more, { class: "outlined" }),
  );
}

/** @param {string} path @param {object} [body] */
async function act(path, body) {
  await request("POST", `${ROUTE}/${path}`, body);
  await refresh();
}

async function refresh() {
  /** @type {Overview} */
  const overview = await requestJson("GET", ROUTE);
  title.textContent = document.title = overview.name;
  showSummary(overview);
  if (shownWorkers !== JSON.stringify(overview.workers)) refill(workers, ...overview.workers.map(workerRow));
  shownWorkers = JSON.stringify(overview.workers);
  showWork(overview.submissions);
}

function workersSection() {
  const field = { "aria-label": "A worker's name", placeholder: "A worker's name", maxlength: 80 };
  const send = button("Invite", () => {}, { type: "submit", class: "outlined" }, "plus");
  const invite = lineForm(field, (name) => act("workers", { name }).then(() => (invite.input.value = "")), send);
  const columns = ["Worker", "Accepted", "To review", "Median time", "Private link"].map((text) =>
    html("th", {}, text),
  );
  const table = html("table", {}, html("thead", {}, html("tr", {}, ...columns)), workers);
  const isLocal = ["127.0.0.1", "localhost"].includes(location.hostname);
  return html(
    "section",
    {},
    html("header", {}, html("h2", {}, "Workers"), invite.element),
    html("div", { class: "scrolls" }, table),
    isLocal &&
      html(
        "p",
        { class: "hint" },
        "These links work on this computer only. For others, start the studio with --share.",
      ),
  );
}

startPage(async () => {
  useOwnerToken();
  await refresh();
  const filter = menu(
    "Show",
    [
      ["submitted", STATES.submitted],
      ["accepted", STATES.accepted],
    ],
    shownState,
    (state) => {
      shownState = state;
      refresh();
    },
  );
  showPage(
    html(
      "main",
      { class: "sheet" },
      html(
        "header",
        {},
        html("a", { href: "/" }, html("img", { src: "/static/icon.svg", alt: "The studio" })),
        title,
        download,
      ),
      html("section", { "aria-label": "Progress" }, summary),
      workersSection(),
      html("section", {}, html("header", {}, html("h2", {}, "Work handed in"), filter), work),
    ),
  );
  setInterval(() => document.hidden || work.contains(document.activeElement) || refresh(), REFRESH_MS);
});
