// Finds what in the timeline shows a finding, or the row of a summary.
import { allOf, emptyRange, rowsIn, walk } from "../data/pyramid.js";
import { seriesOf, stripsOf } from "./contents.js";

/** @typedef {import("./contents.js").Group} Group */
/** @typedef {import("./contents.js").Item} Item */
/** @typedef {import("../data/summary.js").Summary} Summary */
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

/** The lines and series that have a row's keys, or that its keys name. @param {Item[]} items @param {Summary} summary @param {string[]} row */
function itemsWithKeys(items, summary, row) {
  const keys = summary.ownKeys.length ? summary.ownKeys : summary.columns.filter((column) => !column.unit && column.role !== "input");
  const cells = keys.map((key) => summary.cell(row, key));
  const names = [keys.at(-1)?.role === "path" ? cells.at(-1)?.split(";").at(-1) : cells.at(-1), summary.cellNamed(row, "name")].filter(Boolean);
  // A label may go on after the name, with an outcome as in "attach rejected", or with another key as in "audio (64)".
  const isNamed = (/** @type {string} */ label, /** @type {boolean} */ hasKeywords) => names.some((name) => label === name
    || (label.startsWith(`${name} `) && (hasKeywords || cells.includes(label.slice(`${name} `.length).replace(/[()]/g, "")))));
  // The first keys together may spell a name, as "lte", 1300 and 101 spell the cell "lte 1300/101".
  const spelling = `${cells.join(" ")} `;
  return items.filter(({ lines: [line], column }) => {
    const shared = keys.filter((key) => line.table.data.keyColumns.includes(key.name));
    const hasKeys = shared.some((key) => key.name !== line.table.columnOf("group")?.name) && shared.every((key) => line.keyCell(key.name) === summary.cell(row, key));
    const isLabelled = isNamed(line.cell("label"), line.table.columnOf("label")?.form === "keywords");
    const isSpelled = [line.cell("label"), line.cell("lane")].some((name) => /\d/.test(name) && /\p{L}/u.test(name) && spelling.startsWith(`${name.replace("/", " ")} `));
    return hasKeys || isSpelled || (column ? cells.includes(column.name) : line.table.columnOf("label")?.type === "text" && isLabelled);
  });
}

/** A process has no line, but another summary gives each thread its process. @param {Item[]} items @param {Summary} summary @param {string[]} row @param {Summary[]} summaries */
function itemsOfMembers(items, summary, row, summaries) {
  const [key] = summary.ownKeys;
  return summaries.filter((other) => other.ownKeys.length && other.columns.some((column) => column.name === key?.name && !column.isKey))
    .flatMap((other) => other.rows.filter((member) => other.inputOf(member) === summary.inputOf(row) && other.cellNamed(member, key.name) === summary.cell(row, key))
      .flatMap((member) => itemsWithKeys(items, other, member)));
}

/**
 * The tracks, lines and series that a summary's row sums up. A row that has no lines of its own leads
 * to those of its members, or to the table that it names, as "event report" names "DIAG events". One
 * with a scope sums up samples, and so it leads to their main plots too.
 * @param {Group[]} groups @param {Summary} summary @param {string[]} row @param {Summary[]} summaries @returns {Item[]}
 */
export function summedUpBy(groups, summary, row, summaries) {
  const items = groups.flatMap((group) => group.items).filter(({ lines: [line] }) => line.cell("input") === summary.inputOf(row));
  const own = itemsWithKeys(items, summary, row);
  if (summary.cellNamed(row, "scope") && !own.some((item) => item.column)) return [...own, ...items.filter((item) => item.column?.isHeadline && item.isUsual)];
  if (own.length) return own;
  const members = itemsOfMembers(items, summary, row, summaries);
  const said = plain(summary.cellNamed(row, "name"));
  return members.length || summary.ownKeys.some((key) => key.name === "name") ? members
    : items.filter(({ isUsual, lines: [{ table }] }) => isUsual && table.kind === "events" && said.includes(plain(table.title.replace(/.* /, ""))));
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

/** The first sample of some series that has a value in a column that is not plotted. @param {Item[]} items @param {string} name @param {string} value */
export function unplottedSampleOf(items, name, value) {
  const lines = items.flatMap((item) => (item.column ? item.lines : []));
  const table = lines[0]?.table;
  const column = table?.columns.find((each) => each.name === name);
  return column && table.firstRow((row) => lines.includes(row.strip.line) && row.cell(column) === value);
}
