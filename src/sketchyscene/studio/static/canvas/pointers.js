// Mouse, fingers and stylus, turned into gestures. A resting palm does nothing.

/** @import { Point } from "../model/geometry.js" */
/** @import { Stage } from "./stage.js" */

/**
 * @typedef {object} Gesture What one press does. It shows its progress by `Store.preview` or `Stage.trail`.
 * @property {(point: Point, event: PointerEvent) => void} move
 * @property {() => unknown} [end] Not called if the gesture is called off.
 */
/** @typedef {(point: Point, event: PointerEvent, fingerMayInk: boolean) => Gesture | undefined} Begin */

const PALM_PIXELS = 60;
const STYLUS_GRACE_MS = 500;
const WHEEL_PIXELS_PER_DOUBLING = 200;
const WHEEL_LINE_PIXELS = 16;

export class Pointers {
  /** @type {{id: number, isTouch: boolean, gesture: Gesture} | undefined} */ #active;
  /** @type {Map<number, PointerEvent>} */ #fingers = new Map();
  /** @type {(() => void)[]} */ #waiting = [];
  #stylusSeenAt = -Infinity;
  #stage;
  #begin;
  #tidy;

  /** @param {Stage} stage @param {Begin} begin @param {() => void} tidy Takes away what a gesture left on show. */
  constructor(stage, begin, tidy) {
    this.#stage = stage;
    this.#begin = begin;
    this.#tidy = tidy;
    const { element } = stage;
    element.addEventListener("pointerdown", (event) => this.#down(event));
    element.addEventListener("pointermove", (event) => this.#move(event));
    element.addEventListener("pointerup", (event) => this.#up(event));
    element.addEventListener("pointercancel", (event) => this.#up(event));
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  get isBusy() {
    return this.#active !== undefined;
  }

  /** Resolves when no gesture is under way. @returns {Promise<void>} */
  async idle() {
    while (this.#active) await new Promise((resolve) => this.#waiting.push(() => resolve(undefined)));
  }

  /** Call off the gesture under way. */
  cancel() {
    this.#active = undefined;
    this.#tidy();
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const isTouch = event.pointerType === "touch";
    this.#noteStylus(event);
    if (isTouch) {
      const isPalm = Math.max(event.width, event.height) > PALM_PIXELS;
      const isInUse = this.#active && !this.#active.isTouch;
      if (isPalm || isInUse || event.timeStamp - this.#stylusSeenAt < STYLUS_GRACE_MS) return;
      this.#fingers.set(event.pointerId, event);
      if (this.#fingers.size > 1) return this.cancel();
    }
    if (this.#active || event.button === 2) return;
    this.#stage.element.focus({ preventScroll: true });
    const gesture = this.#begin(this.#stage.toPage(event), event, this.#stylusSeenAt === -Infinity);
    if (gesture) this.#active = { id: event.pointerId, isTouch, gesture };
    if (event.isTrusted) this.#stage.element.setPointerCapture(event.pointerId);
  }

  /** A hand comes down before its stylus does, so what it began is called off. @param {PointerEvent} event */
  #noteStylus(event) {
    if (event.pointerType !== "pen") return;
    this.#stylusSeenAt = event.timeStamp;
    this.#fingers.clear();
    if (this.#active?.isTouch) this.cancel();
  }

  /** @param {PointerEvent} event */
  #move(event) {
    this.#noteStylus(event);
    const before = this.#fingers.get(event.pointerId);
    if (before) this.#fingers.set(event.pointerId, event);
    const other = [...this.#fingers.values()].find((finger) => finger !== event);
    if (before && other) this.#pinch(before, event, other);
    else if (event.pointerId === this.#active?.id) this.#active.gesture.move(this.#stage.toPage(event), event);
  }

  /** @param {PointerEvent} before @param {PointerEvent} after @param {PointerEvent} other */
  #pinch(before, after, other) {
    const span = (/** @type {PointerEvent} */ finger) =>
      Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) || 1;
    const middle = { clientX: (after.clientX + other.clientX) / 2, clientY: (after.clientY + other.clientY) / 2 };
    this.#stage.pan((after.clientX - before.clientX) / 2, (after.clientY - before.clientY) / 2);
    this.#stage.zoomBy(span(after) / span(before), this.#stage.toPage(middle));
  }

  /** @param {PointerEvent} event */
  #up(event) {
    this.#fingers.delete(event.pointerId);
    if (event.pointerId !== this.#active?.id) return;
    if (event.type === "pointerup") this.#active.gesture.end?.();
    this.cancel();
  }

  /** A trackpad's pinch arrives as the wheel with Ctrl. @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PIXELS;
    if (event.ctrlKey || event.metaKey) {
      this.#stage.zoomBy(2 ** ((-unit * event.deltaY) / WHEEL_PIXELS_PER_DOUBLING), this.#stage.toPage(event));
    } else this.#stage.pan(-unit * event.deltaX, -unit * event.deltaY);
  }
}
