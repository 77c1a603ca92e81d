// A track: a line for each label, with its spans or events.
import { walk } from "../data/pyramid.js";
import { make, swatch, themeColour, titled } from "../dom.js";
import { distinguish } from "../format.js";
import { busySamples, stripsOf } from "./contents.js";
import { Panel } from "./panel.js";
import { inkOf, Raster } from "./raster.js";

/** @typedef {import("./view.js").View} View */
/** @typedef {import("./contents.js").Item} Item */
/** @typedef {import("../data/table.js").Strip} Strip */
/**
 * Where one layer of a line is drawn. Only a line of states has several items.
 * @typedef {{name: string, items: Item[], itemOf: Map<Strip, Item>, layer: number, strips: Strip[], top: number, height: number}} Band
 */

const FIRST_LAYER = 16;
const FURTHER_LAYER = 6;
const GAP = 3;
/** A narrower span only adds to the occupancy of its pixels. */
const LEAST_BAR = 3;
const PRESENCE = 0.45;
/** What a span of no length covers, so that it shows. */
const NEXT_TO_NOTHING = 1e-9;
/** With more samples in view, each span is filled evenly. */
const MOST_BUSY_SAMPLES = 5000;
const LETTER_WIDTH = 7.5;

/** @param {{name: string, items: Item[]}[]} lines @returns {Band[]} */
function bandsOf(lines) {
  let bottom = 0;
  return lines.flatMap(({ name, items }) => {
    const itemOf = new Map(items.flatMap((item) => stripsOf(item).map((strip) => [strip, item])));
    const depth = items.reduce((most, item) => Math.max(most, item.lines[0].data.layers.length), 0);
    return Array.from({ length: depth }, (_, layer) => {
      const top = bottom + (layer ? 1 : GAP);
      const height = layer ? FURTHER_LAYER : FIRST_LAYER;
      bottom = top + height;
      return { name, items, itemOf, layer, strips: [...itemOf.keys()].filter((strip) => strip.layer === layer), top, height };
    });
  });
}

/** A pale and a solid one. Spans that are mostly idle are wide, and must not look full. @param {Band} band @param {string} colour */
const inksOf = ({ items }, colour) => [inkOf(colour, items[0].samples?.length ? PRESENCE / 2.5 : PRESENCE), inkOf(colour)];

/**
 * A pale column wherever there is anything, filled as high as its share of `full`.
 * @param {Raster} raster @param {Band} band @param {string} colour @param {Float64Array} amounts by pixel @param {number} full
 */
function drawColumns(raster, band, colour, amounts, full) {
  const { top, height } = band;
  const [pale, solid] = inksOf(band, colour);
  for (let pixel = 0; pixel < amounts.length; pixel++) {
    if (!amounts[pixel]) continue;
    const level = top + height * Math.max(0, 1 - amounts[pixel] / full);
    raster.fill(pixel, top, pixel + 1, level, pale);
    raster.fill(pixel, level, pixel + 1, top + height, solid);
  }
}

/** @param {Raster} raster @param {View} view @param {Band} band @param {Strip} strip @param {string} colour */
function drawSpans(raster, view, band, strip, colour) {
  const covered = new Float64Array(view.width);
  const [pale, solid] = inksOf(band, colour);
  const samples = band.layer ? undefined : busySamples(band.items[0], view.stretch, MOST_BUSY_SAMPLES);
  for (const sample of samples ?? []) view.spread(sample, sample.busy, covered);
  const isExact = Boolean(samples) || walk(strip, view.stretch, view.suffices, (bundle) => {
    if (bundle.count > 1 || bundle.end - bundle.start < LEAST_BAR * view.perPixel) {
      view.spread(bundle, bundle.covered || NEXT_TO_NOTHING, covered);
      return;
    }
    const left = Math.max(-1, view.xOf(bundle.start));
    const right = Math.min(view.width + 2, view.xOf(bundle.end));
    const bottom = band.top + band.height;
    // The pale end tells spans apart that touch.
    raster.fill(left, band.top, right, bottom, pale);
    if (strip.isTrusted) raster.fill(left, bottom - Math.max(1, band.height * bundle.covered / (bundle.end - bundle.start)), right - 1, bottom, solid);
    else raster.frame(left, band.top, right, bottom, 1, solid);
  });
  drawColumns(raster, band, colour, covered, strip.isTrusted ? view.perPixel : NEXT_TO_NOTHING);
  return isExact;
}

/** The fullest column in view is full. @param {Raster} raster @param {View} view @param {Band} band @param {Strip} strip @param {string} colour */
function drawEvents(raster, view, band, strip, colour) {
  const counts = new Float64Array(view.width);
  const isExact = walk(strip, view.stretch, view.suffices, (bundle) => view.spread(bundle, bundle.count, counts));
  drawColumns(raster, band, colour, counts, counts.reduce((most, count) => Math.max(most, count), 0));
  return isExact;
}

export class TrackPanel extends Panel {
  /** @param {ConstructorParameters<typeof Panel>[0]} shown @param {import("./panel.js").Chooser} chooser @param {number} gutterWidth */
  constructor(shown, chooser, gutterWidth) {
    const lines = shown.isOneLine ? [{ name: shown.group.title.split(": ").at(-1) ?? "", items: shown.items }]
      : shown.items.map((item) => ({ name: item.name, items: [item] }));
    const bands = bandsOf(lines);
    super(shown, chooser, bands[bands.length - 1].top + bands[bands.length - 1].height + GAP);
    this.bands = bands;
    this.isOneLine = shown.isOneLine;
    const names = distinguish(lines.map((line) => line.name), Math.floor((gutterWidth - 20) / LETTER_WIDTH));
    this.gutter.append(...bands.filter((band) => !band.layer).map(({ name, items, top }, index) => {
      const label = titled(make("div", "line-name", make("span", "", names[index]), !this.isOneLine && swatch(items[0].colour)), name);
      label.style.top = `${top}px`;
      return label;
    }));
  }

  /** @param {View} view */
  prepare(view) {
    super.prepare(view);
    for (const item of this.items) busySamples(item, view.stretch, MOST_BUSY_SAMPLES);
  }

  /** @param {number} y in the canvas */
  bandAt(y) {
    return y < 0 ? undefined : this.bands.find((band) => y < band.top + band.height + 1);
  }

  /** Returns whether it had all the tiles that it needs. @param {View} view @param {number[]} ticks @param {import("../data/table.js").Row} [picked] */
  draw(view, ticks, picked) {
    const raster = new Raster(view.width, this.height);
    const [bad, stripe, grid] = [themeColour("bad"), inkOf(themeColour("band")), inkOf(themeColour("grid"))];
    for (const { top, height } of this.bands) raster.fill(0, top, view.width, top + height, stripe);
    for (const x of ticks.map((tick) => Math.floor(view.xOf(tick)))) raster.fill(x, 0, x + 1, this.height, grid);
    const isExact = this.bands.flatMap((band) => band.strips.map((strip) => (strip.line.table.kind === "spans" ? drawSpans : drawEvents)(
      raster, view, band, strip, strip.isTrusted || !strip.line.data.hasFaults ? band.itemOf.get(strip)?.colour ?? bad : bad))).every(Boolean);
    const band = this.bands.find((each) => picked && each.strips.includes(picked.strip));
    const extent = picked?.extent(view.axis);
    if (band && extent) {
      const [left, right] = [extent.start, extent.end].map((end) => Math.max(-9, Math.min(view.width + 9, view.xOf(end))));
      raster.frame(left - 2, band.top - 2, Math.max(right, left + 1) + 2, band.top + band.height + 2, 2, inkOf(themeColour("text")));
    }
    raster.showIn(this.canvas);
    if (this.isOneLine) this.nameStates(view, raster.scale);
    return isExact;
  }

  /** Writes its name into each span that has the room. @param {View} view @param {number} scale */
  nameStates(view, scale) {
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const [{ strips, itemOf, top }] = this.bands;
    pen.setTransform(scale, 0, 0, scale, 0, 0);
    pen.font = "600 11px system-ui, sans-serif";
    for (const strip of strips) {
      const { name = "", colour = "" } = itemOf.get(strip) ?? {};
      const { width } = pen.measureText(name);
      pen.fillStyle = parseInt(colour.slice(3, 5), 16) < 0x80 ? "#fff" : "#000";
      walk(strip, view.stretch, view.suffices, ({ count, start, end }) => {
        const left = Math.max(0, view.xOf(start));
        if (count === 1 && Math.min(view.width, view.xOf(end)) - left > width + 8) pen.fillText(name, left + 4, top + 12);
      });
    }
  }
}
