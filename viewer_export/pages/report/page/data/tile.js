// Unpacks a tile, column by column as they are asked for. tile.h describes the format.

const [ALL_PRESENT, SOME_PRESENT] = [1, 2];
const [BLOCK, MOST_DIGITS, AS_DOUBLES] = [64, 11, 16];
/** A step of up to so many digits from a number below 2^52 needs no BigInt. */
const SAFE_DIGITS = 8;

const bits = new DataView(new ArrayBuffer(8));

/**
 * An empty cell is NaN and has no text. An integer that is too large for a double has its digits.
 * @typedef {{numbers: Float64Array, texts: (string | undefined)[]}} Cells
 */

/** @param {string} digits @param {number} at */
function digitAt(digits, at) {
  const code = digits.charCodeAt(at);
  return code - (code > 92 ? 63 : 62);
}

/** @param {string} digits @param {number} at @param {number} width */
function numberAt(digits, at, width) {
  let number = 0;
  while (width--) number = 64 * number + digitAt(digits, at + width);
  return number;
}

/** @param {string} digits @param {number} at @param {number} width */
function bigStepAt(digits, at, width) {
  const low = Math.min(width, SAFE_DIGITS);
  const code = BigInt(numberAt(digits, at, low)) + (BigInt(numberAt(digits, at + low, width - low)) << 48n);
  return (code >> 1n) ^ -(code & 1n);
}

/** The rows that have a value. @param {string} digits @param {number} rowCount */
function presentRows(digits, rowCount) {
  const rows = new Uint32Array(rowCount);
  let count = 0;
  for (let first = 0, at = 0; first < rowCount; first += BLOCK) {
    const form = digitAt(digits, at++);
    for (let bit = 0; form && bit < BLOCK && first + bit < rowCount; bit++) {
      if (form === ALL_PRESENT || (digitAt(digits, at + Math.floor(bit / 6)) >> bit % 6) & 1) rows[count++] = first + bit;
    }
    if (form === SOME_PRESENT) at += MOST_DIGITS;
  }
  return rows.subarray(0, count);
}

/** @param {string[]} column @param {number} rowCount @param {number} scale @returns {Cells} */
function unpack(column, rowCount, scale) {
  const [validity, digits] = column;
  const rows = presentRows(validity, rowCount);
  const numbers = new Float64Array(rowCount).fill(NaN);
  /** @type {(string | undefined)[]} */
  const texts = [];
  // `exact` holds the latest value whenever `latest` is too large for that.
  for (let index = 0, at = 0, form = 0, latest = 0, exact = 0n; index < rows.length; index++) {
    if (index % BLOCK === 0) form = digitAt(digits, at++);
    const [row, width] = [rows[index], form % AS_DOUBLES];
    if (form <= SAFE_DIGITS && Math.abs(latest) < 2 ** 52) {
      const code = numberAt(digits, at, width);
      latest += code % 2 ? -(code + 1) / 2 : code / 2;
    } else {
      exact = BigInt.asIntN(64, (Number.isSafeInteger(latest) ? BigInt(latest) : exact) + bigStepAt(digits, at, width));
      latest = Number(exact);
    }
    at += width;
    if (form >= AS_DOUBLES) bits.setBigInt64(0, exact);
    numbers[row] = form >= AS_DOUBLES ? bits.getFloat64(0) : latest / scale;
    if (column.length > 2 || (form < AS_DOUBLES && !Number.isSafeInteger(latest))) {
      if (!texts.length) texts.length = rowCount;
      texts[row] = column.length > 2 ? column[1 + latest] : String(exact);
    }
  }
  return { numbers, texts };
}

export class Tile {
  /** @param {PackedTile} packed */
  constructor([rowCount, strips, ...columns]) {
    this.rowCount = rowCount;
    this.packed = columns;
    /** @type {Cells[]} */
    this.unpacked = [];
    this.strips = new Uint32Array(unpack(strips, rowCount, 1).numbers);
    this.stripCount = 1;
    for (const strip of this.strips) if (strip >= this.stripCount) this.stripCount = strip + 1;
    this.sortByStrip();
  }

  sortByStrip() {
    const { strips } = this;
    const firsts = new Uint32Array(this.stripCount + 2);
    for (let row = 0; row < strips.length; row++) firsts[strips[row] + 2]++;
    for (let strip = 2; strip < firsts.length; strip++) firsts[strip] += firsts[strip - 1];
    const rows = new Uint32Array(strips.length);
    for (let row = 0; row < strips.length; row++) rows[firsts[strips[row] + 1]++] = row;
    this.byStrip = { firsts, rows };
  }

  /** @param {number} strip */
  rowsOf(strip) {
    const { firsts, rows } = /** @type {{firsts: Uint32Array, rows: Uint32Array}} */ (this.byStrip);
    return strip < this.stripCount ? rows.subarray(firsts[strip], firsts[strip + 1]) : rows.subarray(0, 0);
  }

  /** @param {number} index not counting the column of strips @param {number} scale by which its integers were multiplied */
  column(index, scale = 1) {
    return this.unpacked[index] ??= unpack(this.packed[index], this.rowCount, scale);
  }
}
