// A table of the kind summary, read whole, and what its column descriptions say about it.
import { isQuantity } from "./table.js";

/** @typedef {import("./table.js").Table} Table */

/** A browser would grow slow with more. The CSV file has them all. */
const MOST_ROWS = 200_000;

export class Summary {
  /** @param {Table} table @param {string[][]} rows */
  constructor(table, rows) {
    this.table = table;
    this.rows = rows;
    this.columns = table.columns;
    this.filled = table.columns.filter((_, index) => rows.some((row) => row[index]));
    this.keys = table.columns.filter((column) => column.isKey || ["input", "label", "path"].includes(column.role ?? ""));
    this.headlines = this.filled.filter((column) => column.isHeadline && !this.keys.includes(column));
    const totals = this.filled.filter((column) => column.rollUp === "sum" && rows.some((row) => Number(this.cell(row, column))));
    /** What its rows cost: a total with a unit if there is one, else a mere count. @type {Column | undefined} */
    this.cost = totals.find((column) => column.isHeadline && column.unit) ?? totals.find((column) => column.isHeadline)
      ?? this.headlines.find((column) => column.worse === "higher" && isQuantity(column))
      ?? totals.find((column) => column.unit) ?? totals[0];
    this.inputs = [...new Set(rows.map((row) => this.inputOf(row)))];
    this.ownKeys = this.keys.filter((column) => column.role !== "input");
  }

  /** @param {Table} table */
  static async of(table) {
    /** @type {string[][]} */
    const rows = [];
    for (let index = 0; index < table.data.rowTiles.length && rows.length < MOST_ROWS; index++) {
      for (const row of await table.rowsOfTile(index) ?? []) rows.push(row.cells());
    }
    return new Summary(table, rows);
  }

  /** @param {string[]} row @param {Column | undefined} column */
  cell(row, column) {
    return (column && row[this.table.places.get(column) ?? -1]) ?? "";
  }

  /** @param {string[]} row @param {string} name */
  cellNamed(row, name) {
    return this.cell(row, this.columns.find((column) => column.name === name));
  }

  /** Its log in a merged run, or else "". @param {string[]} row */
  inputOf(row) {
    return this.cell(row, this.table.columnOf("input"));
  }

  /** True if its rows are sentences for a person, each with a title. Further columns are details. */
  get isAdvice() {
    const own = this.columns.filter((column) => column.role !== "input");
    return own.length >= 2 && own.every((column, index) => !column.isKey
      && (index < 2 ? column.type === "text" && column.isHeadline : !column.isHeadline));
  }

  /** True if it only says how the input was made, in one row of text. */
  get isSettings() {
    return this.rows.length === 1 && !this.ownKeys.length && !this.isAdvice && this.headlines.every((column) => !isQuantity(column));
  }

  /** Its rows by a column. Empty cells go last either way. @param {Column | undefined} column @param {boolean} isRising */
  sorted(column, isRising) {
    if (!column) return this.rows;
    const index = this.columns.indexOf(column);
    const { compare } = new Intl.Collator("en", { numeric: true });
    const byNumber = (/** @type {string} */ a, /** @type {string} */ b) => Number(a) - Number(b);
    const ascending = isQuantity(column) ? byNumber : compare;
    return [...this.rows].sort(({ [index]: a }, { [index]: b }) => Number(!a) - Number(!b) || (isRising ? 1 : -1) * ascending(a, b));
  }
}
