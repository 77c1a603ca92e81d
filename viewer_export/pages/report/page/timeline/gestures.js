// What the mouse, a finger and the keyboard do in the timeline.
import { TrackPanel } from "./track_panel.js";

/** @typedef {import("./timeline.js").Timeline} Timeline */

/** A press that moves no further is a click. */
const CLICK_PIXELS = 4;

export const KEY_HELP = [
  ["+ −", "zoom"], ["← →", "pan"], ["0", "show all"], [", .", "move the crosshair (further with Shift)"],
  ["↑ ↓", "choose a line"], ["Enter", "select what is there"], ["N P", "next and previous in that line"],
  ["[ ]", "start and end a stretch"], ["Z", "zoom to the selection"], ["Esc", "clear it"],
];

/** @param {Timeline} timeline @param {MouseEvent} event */
function xOf(timeline, event) {
  return event.clientX - timeline.ruler.canvas.getBoundingClientRect().left;
}

/** @param {Timeline} timeline @param {MouseEvent} event */
function pointAt(timeline, event) {
  const x = xOf(timeline, event);
  const panel = timeline.panels.find((each) => each.canvas === event.target);
  const band = panel instanceof TrackPanel && panel.bandAt(event.clientY - panel.canvas.getBoundingClientRect().top);
  timeline.crosshair.moveTo(x < 0 ? undefined : x, band ? { panel, band } : undefined);
}

/** Dragging pans. With Shift, or on the ruler, it selects a stretch. @param {Timeline} timeline @param {PointerEvent} press */
function drag(timeline, press) {
  const canvas = /** @type {HTMLElement} */ (press.target);
  const { view } = timeline;
  const selects = press.shiftKey || canvas === timeline.ruler.canvas;
  const start = xOf(timeline, press);
  const ended = new AbortController();
  let hasMoved = false;
  pointAt(timeline, press);
  timeline.isHeld = true;
  canvas.setPointerCapture(press.pointerId);
  canvas.addEventListener("pointermove", (event) => {
    const x = xOf(timeline, event);
    hasMoved ||= Math.abs(x - start) > CLICK_PIXELS;
    if (!hasMoved) return;
    if (selects) timeline.selectStretch(view.positionAt(start), view.positionAt(Math.max(0, Math.min(view.width, x))));
    else timeline.show(view.from + (start - x) * view.perPixel, view.to + (start - x) * view.perPixel);
  }, { signal: ended.signal });
  canvas.addEventListener("pointerup", () => hasMoved || timeline.pickAtCrosshair(), { signal: ended.signal });
  canvas.addEventListener("lostpointercapture", () => {
    timeline.isHeld = false;
    ended.abort();
  }, { signal: ended.signal });
}

/** @param {Timeline} timeline @param {HTMLElement} area */
export function listenToPointer(timeline, area) {
  area.addEventListener("wheel", (event) => {
    const lines = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    // A pinch on a touchpad arrives as the wheel with Ctrl.
    const scrolls = !isSideways && !event.ctrlKey && !event.metaKey;
    if (!(event.target instanceof HTMLCanvasElement) || scrolls) return;
    event.preventDefault();
    if (isSideways) timeline.pan(lines * event.deltaX / timeline.view.width);
    else timeline.zoom(Math.exp(lines * event.deltaY / 300), xOf(timeline, event) / timeline.view.width);
  }, { passive: false });
  area.addEventListener("pointerdown", (event) => {
    if (event.target instanceof HTMLCanvasElement && event.button === 0) drag(timeline, event);
  });
  area.addEventListener("pointermove", (event) => pointAt(timeline, event));
  area.addEventListener("pointerleave", (event) => event.pointerType === "touch" || timeline.crosshair.moveTo(undefined));
}

/** @param {Timeline} timeline @param {HTMLElement} area that takes the focus */
export function listenToKeys(timeline, area) {
  const { crosshair } = timeline;
  const x = () => crosshair.x ?? timeline.view.width / 2;
  const position = () => timeline.view.positionAt(x());
  const move = (/** @type {number} */ pixels) => crosshair.moveTo(x() + pixels, crosshair.spot);
  const zoom = (/** @type {number} */ factor) => timeline.zoom(factor, x() / timeline.view.width);
  /** @param {number} step */
  function chooseBand(step) {
    const spots = timeline.spots();
    const index = spots.findIndex(({ band }) => band === crosshair.spot?.band);
    const spot = spots[Math.max(0, Math.min(spots.length - 1, index + step))];
    if (spot) timeline.scrollTo(spot);
    crosshair.moveTo(x(), spot);
    timeline.markSpot();
  }
  /** @type {Record<string, () => void>} */
  const actions = {
    "+": () => zoom(0.5), "=": () => zoom(0.5), "-": () => zoom(2), 0: () => timeline.showAll(),
    arrowleft: () => timeline.pan(-0.2), arrowright: () => timeline.pan(0.2),
    ",": () => move(-1), ".": () => move(1), "<": () => move(-25), ">": () => move(25), ";": () => move(-25), ":": () => move(25),
    arrowup: () => chooseBand(-1), arrowdown: () => chooseBand(1),
    enter: () => timeline.pickAtCrosshair(), n: () => timeline.step(1), p: () => timeline.step(-1),
    "[": () => timeline.selectStretch(position(), Math.max(timeline.stretch?.to ?? timeline.view.to, position() + 1)),
    "]": () => timeline.selectStretch(Math.min(timeline.stretch?.from ?? timeline.view.from, position() - 1), position()),
    z: () => timeline.zoomToSelection(), escape: () => timeline.clearSelection(),
  };
  area.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    // On some keyboards a bracket needs AltGr, which counts as Ctrl and Alt, or else Option.
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !"[]".includes(key);
    if (event.target !== area || !Object.hasOwn(actions, key) || isShortcut || event.metaKey) return;
    event.preventDefault();
    actions[key]();
  });
  area.addEventListener("blur", () => {
    crosshair.moveTo(undefined);
    timeline.markSpot();
  });
}
