// The paper's third step: the worker picks the variations that still make sense.

import { openDialog } from "../ui/dialogs.js";
import { button, html } from "../ui/dom.js";

/** @param {string[]} pictures @param {number} wanted @param {(picks: number[]) => Promise<unknown>} submit */
export function pickVariations(pictures, wanted, submit) {
  /** @type {Set<number>} */
  const picks = new Set();
  const count = html("p", { class: "hint", role: "status" });
  const handIn = button("Hand in", () => submit([...picks]), { class: "primary" });

  function show() {
    for (const [number, choice] of choices.entries()) choice.ariaPressed = String(picks.has(number));
    count.textContent = `${picks.size} of ${wanted} picked`;
    handIn.disabled = picks.size !== wanted;
  }

  const choices = pictures.map((src, number) => {
    const onclick = () => (picks.delete(number) || picks.add(number), show());
    return html("button", { type: "button", onclick }, html("img", { src, alt: `Variation ${number + 1}` }));
  });
  const back = button("Back to my scene", () => dialog.close(), { class: "outlined" });
  const title = `Pick the ${wanted} that make the most sense`;
  const dialog = openDialog(
    title,
    html("div", { class: "variations" }, ...choices),
    html("footer", {}, count, back, handIn),
  );
  show();
}
