// Finds the rows of a stretch, or the bundles that stand for them. pyramid.h explains both.
// All of this is work for TileStore.attempt or TileStore.settle.
import { Row, scaleOf } from "./table.js";

/** @typedef {import("./table.js").Strip} Strip */
/** @typedef {import("./table.js").Line} Line */
/** @typedef {import("./table.js").Table} Table */
/** `from` belongs to it, and `to` does not. @typedef {{axis: Axis, from: number, to: number}} Stretch */

const [START, LENGTH, TILE_BELOW, COUNT, COVERED, FIRST_RANGE] = [0, 1, 2, 3, 4, 5];
const LEAST_SCALE_OF_A_MEAN = 1000;

/** A row or a bundle. The object is used again for the next one, so it must not be kept. */
export class Bundle {
  /** @param {Table} table @param {import("./tile.js").Tile} tile @param {number} number @param {number} level @param {Axis} axis */
  constructor(table, tile, number, level, axis) {
    this.table = table;
    this.tile = tile;
    this.number = number;
    this.isRow = level === 0;
    const first = this.isRow ? 2 * table.axes.indexOf(axis) : 0;
    this.starts = tile.column(first + START).numbers;
    this.lengths = tile.column(first + LENGTH).numbers;
    this.counts = this.isRow ? undefined : tile.column(COUNT).numbers;
    const busy = this.isRow && axis === "time" && table.busyColumn;
    this.covers = busy ? table.cellsOf(tile, busy).numbers : this.isRow ? this.lengths : tile.column(COVERED).numbers;
    this.place = this.start = this.end = this.count = 0;
  }

  /** @param {number} place @param {number} shift */
  moveTo(place, shift) {
    this.place = place;
    this.start = this.starts[place] + shift;
    this.end = this.start + this.lengths[place];
    this.count = this.counts ? this.counts[place] : 1;
  }

  /** @param {Stretch} stretch */
  touches({ from, to }) {
    // A bundle may end in a row of no length.
    return this.start < to && (this.end > from || (this.end === from && (this.count > 1 || this.start === from)));
  }

  /** A row that does not say how busy it was covers its whole length. */
  get covered() {
    const [covered, length] = [this.covers[this.place], this.lengths[this.place]];
    return covered >= 0 && covered < length || !this.isRow ? covered : length;
  }

  /** Fills in the range of a series, and returns whether it has one. @param {Column} column @param {Range} range */
  readRange(column, range) {
    const { tile, place } = this;
    if (this.isRow) {
      range.least = range.greatest = range.mean = this.table.cellsOf(tile, column).numbers[place];
      range.weight = this.lengths[place] || 1;
    } else {
      const first = FIRST_RANGE + 4 * this.table.series.indexOf(column);
      const scale = scaleOf(column);
      range.least = tile.column(first, scale).numbers[place];
      range.greatest = tile.column(first + 1, scale).numbers[place];
      range.mean = tile.column(first + 2, Math.max(scale, LEAST_SCALE_OF_A_MEAN)).numbers[place];
      range.weight = tile.column(first + 3).numbers[place];
    }
    return !Number.isNaN(range.least);
  }

  /** Only if `isRow`. */
  toRow() {
    return new Row(this.table, this.tile, this.place, (this.table.firstRows.get(this.number) ?? 0) + this.place);
  }
}

/** @typedef {{least: number, greatest: number, mean: number, weight: number}} Range */
/** @returns {Range} */
export const emptyRange = () => ({ least: Infinity, greatest: -Infinity, mean: 0, weight: 0 });

/**
 * Visits what a strip has in a stretch. A bundle that does not suffice is replaced by what it was
 * made of, if that tile is at hand. Returns whether all that was visited sufficed.
 * @param {Strip} strip @param {Stretch} stretch
 * @param {(bundle: Bundle) => boolean} suffices @param {(bundle: Bundle) => void} [visit]
 */
export function walk(strip, stretch, suffices, visit) {
  const { table, shifts } = strip.line;
  const shift = shifts[stretch.axis];
  const pyramid = table.data.pyramids[stretch.axis];
  let isExact = true;

  /** @param {Bundle} bundle @param {Uint32Array} places @param {number} first @param {number} end */
  function allSuffice(bundle, places, first, end) {
    for (let index = first; index < end; index++) {
      bundle.moveTo(places[index], shift);
      if (bundle.touches(stretch) && !suffices(bundle)) return false;
    }
    return true;
  }

  /** @param {Bundle} bundle @param {Uint32Array} places @param {number} first @param {number} end */
  function visitAll(bundle, places, first, end) {
    for (let index = first; visit && index < end; index++) {
      bundle.moveTo(places[index], shift);
      if (bundle.touches(stretch)) visit(bundle);
    }
  }

  /** Returns whether the tile was at hand. @param {number} number @param {number} level */
  function walkTile(number, level) {
    const tile = table.store.open(number);
    isExact &&= Boolean(tile);
    if (!tile) return false;
    const bundle = new Bundle(table, tile, number, level, stretch.axis);
    const places = tile.rowsOf(strip.number);
    if (bundle.isRow) {
      visitAll(bundle, places, 0, places.length);
      return true;
    }
    const below = tile.column(TILE_BELOW).numbers;
    for (let first = 0, end = 0; first < places.length; first = end) {
      const source = below[places[first]];
      while (end < places.length && below[places[end]] === source) end++;
      if (allSuffice(bundle, places, first, end) || !walkTile(source, level - 1)) visitAll(bundle, places, first, end);
    }
    return true;
  }

  if (pyramid?.count) walkTile(pyramid.root, pyramid.height);
  return isExact;
}

/** @param {Axis} axis @returns {Stretch} */
export const allOf = (axis) => ({ axis, from: -Infinity, to: Infinity });

/**
 * What some strips hold in a stretch. `covered` is the part of their lengths that lies within it,
 * `longest` is of the rows that were met one by one, and `range` is of one series, if one is asked
 * for. Unless `isExact`, bundles reached past the stretch, and are counted in full. With `isProRata`, an end of
 * the stretch cut a span that was only partly busy.
 * @param {Strip[]} strips @param {Stretch} stretch @param {(table: Table) => Column | undefined} [seriesIn]
 */
export function summarise(strips, stretch, seriesIn) {
  const { from, to } = stretch;
  const sum = { count: 0, covered: 0, longest: 0, start: Infinity, end: -Infinity, range: emptyRange(), isExact: true, isProRata: false };
  const part = emptyRange();
  for (const strip of strips) {
    const series = seriesIn?.(strip.line.table);
    const isExact = walk(strip, stretch, ({ count, start, end }) => count === 1 || (start >= from && end < to), (bundle) => {
      const length = bundle.end - bundle.start;
      const share = length ? (Math.min(bundle.end, to) - Math.max(bundle.start, from)) / length : 1;
      sum.count += bundle.count;
      sum.covered += bundle.covered * share;
      sum.isProRata ||= share < 1 && bundle.covered < length;
      sum.start = Math.min(sum.start, bundle.start);
      sum.end = Math.max(sum.end, bundle.end);
      if (bundle.count === 1) sum.longest = Math.max(sum.longest, length);
      if (!series || !bundle.readRange(series, part)) return;
      sum.range.least = Math.min(sum.range.least, part.least);
      sum.range.greatest = Math.max(sum.range.greatest, part.greatest);
      sum.range.mean += part.mean * part.weight * share;
      sum.range.weight += part.weight * share;
    });
    sum.isExact &&= isExact;
  }
  sum.range.mean /= sum.range.weight;
  return sum;
}

/**
 * The parts of a stretch in which some strips have rows. Parts no further apart than `gap` are one.
 * @param {Strip[]} strips @param {Stretch} stretch
 */
export function occupied(strips, stretch, gap = 0) {
  /** @type {[number, number][]} */
  const parts = [];
  const isExact = strips.map((strip) => walk(strip, stretch, ({ count, start, end }) => count === 1 || end - start <= gap,
    ({ start, end }) => parts.push([Math.max(start, stretch.from), Math.min(end, stretch.to)]))).every(Boolean);
  /** @type {[number, number][]} */
  const joined = [];
  for (const part of parts.sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && part[0] <= last[1] + gap) last[1] = Math.max(last[1], part[1]);
    else joined.push(part);
  }
  return { parts: joined, length: joined.reduce((sum, [start, end]) => sum + end - start, 0), isExact };
}

/** The rows of some strips in a stretch, as far as their tiles are at hand. @param {Strip[]} strips @param {Stretch} stretch */
export function rowsIn(strips, stretch) {
  /** @type {Row[]} */
  const rows = [];
  for (const strip of strips) walk(strip, stretch, () => false, (bundle) => bundle.isRow && rows.push(bundle.toRow()));
  return rows;
}

/**
 * The nearest start of a row after a position (`direction` 1) or before it (-1), or an infinity.
 * @param {Strip[]} strips @param {Axis} axis @param {number} position @param {number} direction
 */
export function nextStart(strips, axis, position, direction) {
  let nearest = Infinity * direction;
  const consider = (/** @type {Bundle} */ { start }) => {
    if ((start - position) * direction > 0 && (start - nearest) * direction < 0) nearest = start;
  };
  const holds = (/** @type {number} */ point) => (/** @type {Bundle} */ { count, start, end }) =>
    count === 1 || point < start || point > end;
  for (const strip of strips) {
    // A bundle tells where its first row starts, but only where its last row ends.
    let lastEnd = -Infinity;
    walk(strip, allOf(axis), holds(position), (bundle) => {
      consider(bundle);
      if (bundle.count > 1 && bundle.end < position) lastEnd = Math.max(lastEnd, bundle.end);
    });
    if (direction < 0 && lastEnd > nearest) walk(strip, allOf(axis), holds(lastEnd), consider);
  }
  return nearest;
}
