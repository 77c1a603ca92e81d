// A table of the run: its lines, and its rows as page_table.h stores them.
import { seconds, timeOfDay } from "../format.js";

/** @typedef {import("./tile.js").Tile} Tile */
/** @typedef {{line: Line, number: number, layer: number, isTrusted: boolean}} Strip */
/** @typedef {{start: number, end: number}} Extent */

const MOST_TILES_SEARCHED = 64;

/** The rows of one label in one track, as lines.h explains. */
export class Line {
  /** @param {Table} table @param {LineData} data */
  constructor(table, data) {
    this.table = table;
    this.data = data;
    this.isRest = data.track < 0;
    /** What to add to its positions, so that they count from the same reading as its neighbours'. */
    this.shifts = { time: 0, packets: 0, cycles: 0 };
    /** @type {Strip[]} */
    this.strips = data.layers.flatMap((numbers, layer) => numbers
      .map((number, index) => ({ line: this, number, layer, isTrusted: index === 0 })))
      .filter((strip) => strip.number >= 0);
  }

  /** The cell of a key column, or "". @param {string | undefined} name */
  keyCell(name) {
    return this.data.key[this.table.data.keyColumns.indexOf(name ?? "")] ?? "";
  }

  /** @param {Role} role */
  cell(role) {
    return this.keyCell(this.table.columnOf(role)?.name);
  }
}

/** @param {Column} column */
export function scaleOf(column) {
  return column.type === "real" ? 10 ** column.decimals : 1;
}

/** @param {Column} column */
export function isQuantity(column) {
  return ["uint", "int", "real", "seconds"].includes(column.type);
}

/** @param {import("./tile.js").Cells} cells @param {number} row */
function integerAt({ numbers, texts }, row) {
  return Number.isNaN(numbers[row]) ? 0n : BigInt(texts[row] ?? numbers[row]);
}

export class Row {
  /** @param {Table} table @param {Tile} tile @param {number} place in the tile @param {number} number in the table */
  constructor(table, tile, place, number) {
    this.table = table;
    this.tile = tile;
    this.place = place;
    this.number = number;
    this.strip = table.strips[tile.strips[place]];
  }

  /** Where the timeline draws it, if at all. @param {Axis} axis @returns {Extent | undefined} */
  extent(axis) {
    const column = 2 * this.table.axes.indexOf(axis);
    const start = column < 0 ? NaN : this.tile.column(column).numbers[this.place] + this.strip.line.shifts[axis];
    return Number.isNaN(start) ? undefined : { start, end: start + this.tile.column(column + 1).numbers[this.place] };
  }

  /** What was taken off a start, an end or a length. @param {Column} column */
  implied({ role, axis }) {
    const column = 2 * this.table.axes.indexOf(axis);
    if (column < 0 || Number.isNaN(this.tile.column(column).numbers[this.place])) return 0n;
    const origin = BigInt(axis === "time" ? 0 : this.strip.line.data[axis] ?? 0);
    return (role === "start" || role === "end" ? origin + integerAt(this.tile.column(column), this.place) : 0n)
      + (role === "length" || role === "end" ? integerAt(this.tile.column(column + 1), this.place) : 0n);
  }

  /** A cell as the CSV file spells it. @param {Column} column */
  cell(column) {
    const cells = this.table.cellsOf(this.tile, column);
    const number = cells.numbers[this.place];
    if (Number.isNaN(number)) return this.strip.line.keyCell(column.name);
    if (column.type === "text" || column.type === "bytes") return cells.texts[this.place] ?? "";
    if (column.type === "real") return column.decimals && Math.abs(number) < 1e15 ? number.toFixed(column.decimals) : String(number);
    const bits = integerAt(cells, this.place) + this.implied(column);
    if (column.type === "seconds") return seconds(BigInt.asIntN(64, bits), column.decimals || 9);
    if (column.type === "utc") return timeOfDay(Number(bits));
    if (column.type === "int") return String(BigInt.asIntN(64, bits));
    const unsigned = BigInt.asUintN(64, bits);
    return column.type === "code" ? `0x${unsigned.toString(16).toUpperCase().padStart(4, "0")}` : String(unsigned);
  }

  cells() {
    return this.table.columns.map((column) => this.cell(column));
  }
}

export class Table {
  /** @param {TableData} data @param {import("./tile_store.js").TileStore} store */
  constructor(data, store) {
    this.data = data;
    this.store = store;
    this.name = data.name;
    this.title = data.title;
    this.kind = data.kind;
    this.columns = data.columns;
    this.places = new Map(data.columns.map((column, place) => [column, place]));
    this.axes = /** @type {Axis[]} */ (Object.keys(data.pyramids));
    /** The columns whose ranges its bundles hold. */
    this.series = data.kind === "samples" ? data.columns.filter((column) => column.role === "counter" && isQuantity(column)) : [];
    this.lines = data.lines.map((line) => new Line(this, line));
    /** @type {Strip[]} */
    this.strips = [];
    for (const strip of this.lines.flatMap((line) => line.strips)) this.strips[strip.number] = strip;
    this.busyColumn = data.kind === "spans" ? this.columnOf("busy") : undefined;
    this.firstRows = new Map(data.rowTiles);
  }

  /** @param {Role} role @param {Axis} axis */
  columnOf(role, axis = "time") {
    return this.columns.find((column) => column.role === role && column.axis === axis);
  }

  /** How many of its rows have a position on the axis. @param {Axis} axis */
  countOn(axis) {
    return this.data.pyramids[axis]?.count ?? 0;
  }

  /** @param {Tile} tile of rows @param {Column} column */
  cellsOf(tile, column) {
    return tile.column(2 * this.axes.length + (this.places.get(column) ?? 0), scaleOf(column));
  }

  /** Which of `rowTiles` has the row. @param {number} row */
  tileIndexOf(row) {
    const after = this.data.rowTiles.findIndex(([, first]) => first > row);
    return (after < 0 ? this.data.rowTiles.length : after) - 1;
  }

  /** Nothing if the tile is lost. @param {number} index in `rowTiles` */
  async rowsOfTile(index) {
    const [number, first] = this.data.rowTiles[index];
    const tile = await this.store.load(number);
    return tile && Array.from({ length: tile.rowCount }, (_, place) => new Row(this, tile, place, first + place));
  }

  /**
   * The rows with a time that lie just before and after an offset of one log. The rows of other logs
   * may stand between them. Nothing if a tile is lost, or if the search would read too many.
   * @param {string} input @param {number} offset
   */
  async rowsAround(input, offset) {
    const column = /** @type {Column} */ (this.columnOf("offset"));
    /** @type {{before?: Row, after?: Row}} */
    const found = {};
    let [low, high, searched] = [0, this.data.rowTiles.length - 1, 0];
    while (low <= high) {
      const middle = Math.floor((low + high) / 2);
      /** @type {Row[]} */
      let own = [];
      let index = middle + 1;
      while (!own.length && index > low) {
        const rows = ++searched <= MOST_TILES_SEARCHED && await this.rowsOfTile(--index);
        if (!rows) return {};
        own = rows.filter((row) => row.extent("time") && row.strip.line.cell("input") === input);
      }
      const before = own.filter((row) => Number(row.cell(column)) < offset);
      found.before = before.at(-1) ?? found.before;
      found.after = own[before.length] ?? found.after;
      if (before.length < own.length) high = index - 1;
      if (before.length || !own.length) low = middle + 1;
    }
    return found;
  }

  /** The first trusted row that passes a test, of those whose tiles are at hand. @param {(row: Row) => boolean} test */
  async firstRow(test) {
    for (let index = 0; index < this.data.rowTiles.length; index++) {
      const found = (await this.rowsOfTile(index))?.find((row) => row.strip.isTrusted && test(row));
      if (found) return found;
    }
    return undefined;
  }

  /** @param {number} number */
  async row(number) {
    if (!(Number.isInteger(number) && number >= 0 && number < this.data.count)) return undefined;
    const [tileNumber, first] = this.data.rowTiles[this.tileIndexOf(number)];
    const tile = await this.store.load(tileNumber);
    return tile && new Row(this, tile, number - first, number);
  }
}
