// The scale above the timeline, with the time of day where that is known.
import { make, penOf, themeColour } from "../dom.js";
import { timeOfDay, unitFor } from "../format.js";

const ROW_HEIGHT = 15;

/** @param {number} position @param {import("./view.js").View} view @param {number} step */
function tickText(position, view, step) {
  const [factor, unit] = unitFor(view.axis, Math.max(-view.from, view.to));
  const decimals = Math.min(9, Math.max(0, -Math.floor(Math.log10(step / factor) + 1e-9)));
  return position ? (position / factor).toFixed(decimals) + unit : "0";
}

/** Such as 16:53:20.25, with the digits that a step of this many nanoseconds needs. @param {number} microseconds @param {number} step */
export function clockText(microseconds, step) {
  const decimals = Math.min(6, Math.max(0, 9 - Math.floor(Math.log10(step) + 1e-9)));
  return timeOfDay(microseconds).slice(11, decimals ? 20 + decimals : 19);
}

/** @param {number} microseconds */
export const dateText = (microseconds) => timeOfDay(microseconds).slice(0, 10);

export class Ruler {
  /** @param {number | undefined} utcAtZero in microseconds */
  constructor(utcAtZero) {
    this.utcAtZero = utcAtZero;
    /** Those of the two ends of the view, or their one. @type {string[]} */
    this.dates = [];
    this.canvas = make("canvas");
    this.canvas.role = "img";
    // A blank canvas is half as high as it is wide, which would push the panels out of the first picture.
    this.canvas.style.height = `${ROW_HEIGHT}px`;
    this.caption = make("div", "gutter");
    this.element = make("div", "picture ruler", this.caption, this.canvas);
  }

  /** Returns the positions of its ticks. @param {import("./view.js").View} view */
  draw(view) {
    const utc = view.axis === "time" ? this.utcAtZero : undefined;
    const dates = utc === undefined ? [] : [...new Set([view.from, view.to].map((end) => dateText(utc + end / 1000)))];
    // Where the view holds more than one date, each tick has its own.
    const height = (1 + dates.length) * ROW_HEIGHT + 8;
    this.canvas.style.height = `${height}px`;
    this.caption.textContent = view.axis === "time" ? ["time", `time\n${dates[0]} UTC`, "time\nUTC\ndate"][dates.length]
      : `${view.axis} by lane`;
    this.dates = dates;
    const pen = penOf(this.canvas, view.width, height);
    const { step, positions } = view.ticks();
    pen.font = "11px system-ui, sans-serif";
    pen.fillStyle = themeColour("soft");
    let freeFrom = 0;
    for (const position of positions) {
      const x = Math.floor(view.xOf(position));
      const texts = [tickText(position, view, step), ...(utc === undefined ? [] : [clockText(utc + position / 1000, step / 10)])];
      if (utc !== undefined && dates.length > 1) texts.push(dateText(utc + position / 1000));
      const widths = texts.map((text) => pen.measureText(text).width);
      const lefts = widths.map((width) => Math.max(0, Math.min(x - width / 2, view.width - width)));
      pen.fillRect(x, height - 5, 1, 5);
      if (Math.min(...lefts) < freeFrom) continue;
      texts.forEach((text, row) => pen.fillText(text, lefts[row], (row + 1) * ROW_HEIGHT - 2));
      freeFrom = Math.min(...lefts) + Math.max(...widths) + 8;
    }
    this.canvas.ariaLabel = `From ${tickText(view.from, view, step / 100)} to ${tickText(view.to, view, step / 100)}`;
    return positions;
  }
}
