// Finds what in the timeline shows a finding, or the row of a summary.
import { allOf, emptyRange, rowsIn, walk } from "../data/pyramid.js";
import { seriesOf, stripsOf } from "./contents.js";

/** @typedef {import("./contents.js").Group} Group */
/** @typedef {import("./contents.js").Item} Item */
/** @typedef {import("../data/table.js").Row} Row */
/** @typedef {import("../data/table.js").Extent} Extent */

/** Some tables keep only microseconds. */
const SAME_TIME = 1000;

/** Its words in lower case, without the s of a plural. @param {string} text */
const plain = (text) => ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => word.replace(/s$/, "")).join(" ")} `;

/** The tracks, plots, lines and series that a text names. @param {Group[]} groups @param {string} text @returns {(Group | Item)[]} */
export function namedIn(groups, text) {
  const said = plain(text);
  const isNamed = (/** @type {string} */ name = "") => /\p{L}/u.test(name) && said.includes(plain(name.replace(/ \(\d+\)$/, "")));
  return groups.flatMap((group) => {
    const items = group.items.filter(({ lines: [line], column }) => {
      if (!column) return isNamed(line.cell("label"));
      const source = line.cell("laneName") || line.cell("lane") || line.cell("label");
      return source ? isNamed(source) && (column.isHeadline || isNamed(column.title)) : isNamed(column.title);
    });
    const isWhollyNamed = group.items.some(({ lines: [line], column }) => (column ? isNamed(column.plotGroup) || isNamed(column.title)
      : isNamed(line.table.columnOf("lane") ? line.cell("laneName") || line.cell("lane") : line.table.name)));
    return [...(isWhollyNamed ? [group] : []), ...items];
  });
}

/**
 * The span or event that a finding is about, with its item. It begins with the finding, and is as
 * long if that has a length. Of several, it shares the most words with the finding. This is work for TileStore.settle.
 * @param {Group[]} groups @param {string} finding @param {Extent} extent
 */
export function caseAt(groups, finding, { start, end }) {
  const said = plain(finding);
  const fitOf = (/** @type {Row} */ row) => {
    const label = row.table.columnOf("label");
    if (label?.type !== "text") return -1;
    return plain(`${row.table.name} ${row.cell(label)}`).split(" ").filter((word) => word && said.includes(` ${word}`)).length;
  };
  const cases = groups.filter((group) => !group.isPlot).flatMap((group) => group.items.flatMap((item) =>
    rowsIn(stripsOf(item), { axis: "time", from: start - SAME_TIME, to: start + SAME_TIME }).filter((row) => {
      const own = /** @type {Extent} */ (row.extent("time"));
      return Math.abs(own.start - start) < SAME_TIME && (end === start || Math.abs(own.end - end) < 2 * SAME_TIME);
    }).map((row) => ({ row, item, fit: fitOf(row) }))));
  return cases.sort((a, b) => b.fit - a.fit).at(0);
}

/**
 * The lines and series that a summary's row sums up: those with its keys, and those that it names.
 * @param {Group[]} groups @param {import("../data/summary.js").Summary} summary @param {string[]} row
 */
export function summedUpBy(groups, summary, row) {
  const cells = summary.ownKeys.map((key) => summary.cell(row, key));
  const input = summary.cell(row, summary.table.columnOf("input"));
  return groups.flatMap((group) => group.items).filter(({ lines: [line], column }) => {
    const shared = summary.ownKeys.filter((key) => line.table.data.keyColumns.includes(key.name));
    const hasKeys = shared.length > 0 && shared.every((key) => line.keyCell(key.name) === summary.cell(row, key));
    const isLabelled = Boolean(cells.at(-1)) && line.table.columnOf("label")?.type === "text" && `${line.cell("label")} `.startsWith(`${cells.at(-1)} `);
    // The first keys together may spell a name, as "lte", 1300 and 101 spell the cell "lte 1300/101".
    const isSpelled = [line.cell("label"), line.cell("lane")].some((name) => name.includes("/") && `${cells.join(" ")} `.startsWith(`${name.replace("/", " ")} `));
    return line.cell("input") === input && (hasKeys || isSpelled || (column ? cells.includes(column.name) : isLabelled));
  });
}

/** The first sample of a series that has a value, to so many decimals. This is work for TileStore.settle. @param {Item} item @param {number} value @param {number} decimals */
export function sampleOf(item, value, decimals) {
  const slack = 0.51 * 10 ** -Math.min(decimals || 9, item.column?.decimals || 9);
  const range = emptyRange();
  /** @type {Row[]} */
  const found = [];
  for (const strip of stripsOf(item, true)) {
    const column = /** @type {Column} */ (seriesOf(item)(strip.line.table));
    const holds = (/** @type {import("../data/pyramid.js").Bundle} */ bundle) =>
      !found.length && bundle.readRange(column, range) && range.least - slack <= value && value <= range.greatest + slack;
    walk(strip, allOf("time"), (bundle) => !holds(bundle), (bundle) => bundle.isRow && holds(bundle) && found.push(bundle.toRow()));
  }
  return found.at(0);
}
