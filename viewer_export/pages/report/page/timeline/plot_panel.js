// A plot. Each pixel shows the least and the greatest of its samples as a band, and their mean over
// time as a line. Time that no sample covers is grey, and no line crosses it.
import { lookAlike } from "../colours.js";
import { emptyRange, walk } from "../data/pyramid.js";
import { fill, make, penOf, swatch, themeColour, titled } from "../dom.js";
import { distinguish, figure, roundStep } from "../format.js";
import { seriesOf, stripsOf } from "./contents.js";
import { Panel } from "./panel.js";
import { readSeries } from "./readings.js";

/** @typedef {import("./view.js").View} View */
/** @typedef {import("./contents.js").Item} Item */

const HEIGHT = 84;
const MARGIN = 7;
/** A series keeps its colour. If an earlier one of the plot looks alike, it gets other dashes and dots. */
const MARKS = [{ dashes: [], dot: "■" }, { dashes: [5, 3], dot: "□" }, { dashes: [1.5, 2.5], dot: "✕" }];

/** @param {Path2D} path @param {string} dot @param {number} x @param {number} y @param {number} size */
function addDot(path, dot, x, y, size) {
  if (dot !== "✕") return path.rect(x - size / 2, y - size / 2, size, size);
  for (const slope of [size / 2, -size / 2]) {
    path.moveTo(x - size / 2, y - slope);
    path.lineTo(x + size / 2, y + slope);
  }
}

/** What one series has in each pixel. */
class Trace {
  /** @param {Item} item @param {View} view */
  constructor(item, view) {
    this.item = item;
    this.hasPeriods = item.lines.some((line) => line.table.columnOf("length"));
    const perPixel = (/** @type {number} */ value) => new Float64Array(view.width).fill(value);
    this.least = perPixel(Infinity);
    this.greatest = perPixel(-Infinity);
    this.sums = perPixel(0);
    this.weights = perPixel(0);
    this.covered = perPixel(0);
    this.isExact = stripsOf(item, true).map((strip) => this.add(strip, view)).every(Boolean);
  }

  /** @param {import("../data/table.js").Strip} strip @param {View} view */
  add(strip, view) {
    const column = /** @type {Column} */ (seriesOf(this.item)(strip.line.table));
    const range = emptyRange();
    return walk(strip, view.stretch, view.suffices, (bundle) => {
      view.spread(bundle, bundle.covered, this.covered);
      if (!bundle.readRange(column, range)) return;
      view.spread(bundle, range.mean * range.weight, this.sums);
      view.spread(bundle, range.weight, this.weights);
      const first = view.pixelOf(bundle.start);
      const end = Math.min(view.width, Math.max(first + 1, view.xOf(bundle.end)));
      for (let pixel = first; pixel < end; pixel++) {
        this.least[pixel] = Math.min(this.least[pixel], range.least);
        this.greatest[pixel] = Math.max(this.greatest[pixel], range.greatest);
      }
    });
  }

  /** @param {CanvasRenderingContext2D} pen @param {(value: number) => number} yOf @param {typeof MARKS[0]} mark */
  draw(pen, yOf, { dashes, dot }) {
    const { weights, least, greatest } = this;
    const [line, band, dots] = [new Path2D(), new Path2D(), new Path2D()];
    for (let pixel = 0; pixel < weights.length; pixel++) {
      if (!weights[pixel]) continue;
      const [top, bottom, y] = [yOf(greatest[pixel]), yOf(least[pixel]), yOf(this.sums[pixel] / weights[pixel])];
      const isAlone = !weights[pixel - 1] && !weights[pixel + 1];
      if (bottom - top > 0.5) band.rect(pixel, top, 1, bottom - top);
      if (isAlone || !this.hasPeriods) {
        addDot(dots, dot, pixel + 0.5, y, dot !== "■" ? 4.5 : isAlone && !this.hasPeriods ? 3.5 : 2.5);
        continue;
      }
      if (weights[pixel - 1]) line.lineTo(pixel + 0.5, y);
      else line.moveTo(pixel, y);
      if (!weights[pixel + 1]) line.lineTo(pixel + 1, y);
    }
    pen.fillStyle = pen.strokeStyle = this.item.colour;
    pen.globalAlpha = 0.35;
    pen.fill(band);
    pen.globalAlpha = 1;
    pen.lineWidth = 1.25;
    if (dot === "■") pen.fill(dots);
    else pen.stroke(dots);
    pen.lineJoin = "bevel";
    pen.setLineDash(dashes);
    pen.stroke(line);
    pen.setLineDash([]);
  }
}

/** Round ends that hold all values in view, and zero unless all are negative. @param {Trace[]} traces */
function scaleOf(traces) {
  const least = Math.min(0, ...traces.map((trace) => Math.min(...trace.least)));
  const greatest = Math.max(...traces.map((trace) => Math.max(...trace.greatest)));
  if (!Number.isFinite(greatest - least)) return { low: 0, high: 1, values: [] };
  const step = roundStep((greatest - least || Math.abs(least) || 1) / 4);
  const first = Math.floor(least / step);
  const count = Math.max(1, Math.ceil(greatest / step) - first);
  const values = Array.from({ length: Math.min(count, 6) + 1 }, (_, index) => (first + index) * step + 0);
  return { low: first * step, high: (first + count) * step, values };
}

export class PlotPanel extends Panel {
  /** @param {ConstructorParameters<typeof Panel>[0]} shown @param {import("./panel.js").Chooser} chooser */
  constructor(shown, chooser) {
    super(shown, chooser, HEIGHT);
    this.readings = this.items.map(() => make("output"));
    for (const reading of this.readings) reading.ariaLive = "off";
    this.marks = this.items.map((item, index) =>
      MARKS[this.items.slice(0, index).filter((other) => lookAlike(item.colourPlace, other.colourPlace)).length % MARKS.length]);
    const names = distinguish(this.items.map((item) => item.name), 22);
    const legend = make("div", "legend", ...this.items.map((item, index) => titled(
      make("span", "", swatch(item.colour, this.marks[index].dot), make("span", "", names[index]), this.readings[index]),
      [item.name, item.column?.description].filter(Boolean).join(": "))));
    this.head.append(legend);
    this.element.classList.add("plot");
  }

  /** Returns whether it had all the tiles that it needs. @param {View} view @param {number[]} ticks */
  draw(view, ticks) {
    const pen = penOf(this.canvas, view.width, HEIGHT);
    const traces = this.items.map((item) => new Trace(item, view));
    const periods = traces.filter((trace) => trace.hasPeriods);
    pen.fillStyle = themeColour("unsampled");
    for (let pixel = 0; periods.length && pixel < view.width; pixel++) {
      const covered = periods.reduce((most, trace) => Math.max(most, trace.covered[pixel]), 0);
      if (covered > 0.98 * view.perPixel) continue;
      pen.globalAlpha = 1 - covered / view.perPixel;
      pen.fillRect(pixel, 0, 1, HEIGHT);
    }
    pen.globalAlpha = 1;

    const { low, high, values } = scaleOf(traces);
    const yOf = (/** @type {number} */ value) => HEIGHT - MARGIN - (value - low) / (high - low) * (HEIGHT - 2 * MARGIN);
    const unit = this.items[0].column?.type === "seconds" ? 1e9 : 1;
    pen.fillStyle = themeColour("grid");
    for (const tick of ticks) pen.fillRect(Math.floor(view.xOf(tick)), 0, 1, HEIGHT);
    fill(this.gutter, ...values.map((value) => {
      pen.fillRect(0, Math.floor(yOf(value)), view.width, 1);
      const label = make("div", "level", figure(value / unit));
      label.style.top = `${yOf(value)}px`;
      return label;
    }));
    for (let index = traces.length - 1; index >= 0; index--) traces[index].draw(pen, yOf, this.marks[index]);
    return traces.every((trace) => trace.isExact);
  }

  /** The text of each series' reading. @param {View} view @param {number} position */
  read(view, position) {
    return this.items.map((item) => readSeries(item, view, position));
  }
}
