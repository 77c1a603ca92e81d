// What lies under the crosshair, in words. All of this is work for TileStore.attempt.
import { rowsIn, summarise } from "../data/pyramid.js";
import { cellText, counted, exactAmount, figure, percent, place, titleOf } from "../format.js";
import { seriesOf, stripsOf } from "./contents.js";

/** @typedef {import("./view.js").View} View */
/** @typedef {import("./contents.js").Item} Item */
/** @typedef {import("../data/table.js").Row} Row */
/** @typedef {import("./track_panel.js").Band} Band */

/** What has no width can be pointed at from this many pixels around it. */
export const REACH = 7;
const MOST_TOLD_CELLS = 9;

/** A value of a series. @param {Item} item @param {number} value */
export function valueText(item, value) {
  return figure(item.column?.type === "seconds" ? value / 1e9 : value);
}

/**
 * The value of the sample at a position. Where samples are narrower than a pixel, it is the least
 * and the greatest of those in the pixel.
 * @param {Item} item @param {View} view @param {number} position
 */
export function readSeries(item, view, position) {
  const strips = stripsOf(item, true);
  const hasPeriods = item.lines.some((line) => line.table.columnOf("length"));
  const pixel = view.around(position, 1);
  let stretch = { axis: view.axis, from: position, to: position + 1 };
  let sum = summarise(strips, stretch, seriesOf(item));
  if (!sum.isExact || sum.longest < view.perPixel) sum = summarise(strips, stretch = pixel, seriesOf(item));
  if (!sum.count && !hasPeriods) sum = summarise(strips, stretch = view.around(position, REACH), seriesOf(item));
  const { least, greatest } = sum.range;
  if (least > greatest) {
    if (sum.count) return "not measured";
    return summarise(stripsOf(item, false), stretch).count ? "not trusted" : "no sample";
  }
  const ends = [...new Set([valueText(item, least), valueText(item, greatest)])].join(" to ");
  return sum.isExact ? ends : `about ${ends}`;
}

/** The row of a band that is nearest to a position, and of those the shortest. @param {Band} band @param {View} view @param {number} position */
export function rowAt(band, view, position) {
  const ranked = rowsIn(band.strips, view.around(position, REACH)).map((row) => {
    const { start, end } = row.extent(view.axis) ?? { start: 0, end: 0 };
    // A mark of one end lies on top of the spans around it.
    const slack = start === end ? 2 * view.perPixel : 0;
    return { row, distance: Math.max(0, start - position - slack, position - end + Number(end > start) - slack), length: end - start };
  });
  return ranked.sort((a, b) => a.distance - b.distance || a.length - b.length)[0]?.row;
}

/** The cells that matter most, as lines of text. @param {Row} row */
function describeRow(row) {
  const { table } = row;
  const isWorthTelling = (/** @type {Column} */ column) => !table.data.keyColumns.includes(column.name)
    && column.role !== "end" && column.role !== "phase" && column.type !== "bytes"
    && (column.role !== "start" || column.axis === "time") && (column.role !== "status" || !row.strip.isTrusted)
    && (table.kind !== "spans" || column.role || column.isHeadline);
  return table.columns.filter((column) => isWorthTelling(column) && row.cell(column)).slice(0, MOST_TOLD_CELLS)
    .map((column) => `${titleOf(column)}: ${cellText(column, row.cell(column), true).slice(0, 300)}`);
}

/** Lines of text on the span or event at a position, or on all in its pixel. @param {Band} band @param {View} view @param {number} position */
export function readBand(band, view, position) {
  const { name, items, strips } = band;
  const isSpan = items[0].lines[0].table.kind === "spans";
  const noun = isSpan ? "span" : "event";
  const pixel = view.around(position, 1);
  const here = summarise(strips, { axis: view.axis, from: position, to: position + 1 });
  const sum = summarise(strips, pixel);
  const isCrowd = sum.count > 1 && !(here.isExact && here.longest >= view.perPixel);
  const row = isCrowd ? undefined : rowAt(band, view, position);
  if (row) return [band.itemOf.get(row.strip)?.name ?? name, ...describeRow(row)];
  if (!sum.count) return [];
  if (!isCrowd) return [name, `one ${noun} at ${place(view.axis, sum.start)}`, isSpan ? exactAmount(view.axis, sum.end - sum.start) : ""];
  const depth = band.layer ? `, ${figure(band.layer)} deep` : "";
  const where = sum.isExact ? place(view.axis, pixel.from, pixel.to) : `about ${place(view.axis, sum.start, sum.end)}`;
  const busy = percent(Math.min(1, sum.covered / (pixel.to - pixel.from)));
  return [name + depth, `${counted(sum.count, noun)} from ${where}`, isSpan ? `busy ${sum.isExact ? "" : "about "}${busy}` : ""];
}
