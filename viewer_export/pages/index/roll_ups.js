// The summaries over all logs. What is shown of each follows from the descriptions of its columns.
import { isQuantity } from "../report/page/data/table.js";
import { button, make, searchBox, titled } from "../report/page/dom.js";
import { columnTexts, counted, figure, heading, inWords, matcherOf, titleOf } from "../report/page/format.js";
import { link, numberIn, PagedTable, pathLink, rowsOf } from "./table.js";

/** @typedef {import("../report/page/address.js").Address} Address */

const PAGE_ROWS = 10;
/** The batch adds these columns to a summary. A log's name and its report are shown as one link. */
const LOGS = "logs";
const REPORT_OF_INPUT = new Map([["worst_input", "worst_report"], ["longest_input", "longest_report"], ["input", "report"]]);

/** @param {Column} column @param {Cells[]} rows @returns {Field} */
function fieldOf(column, rows) {
  const { name, description } = column;
  const report = REPORT_OF_INPUT.get(name);
  if (report) {
    return { name, description, title: column.title,
      show: (row) => row[name] && pathLink(row[name], row[report]), rank: (row) => row[name] || undefined };
  }
  if (name === "finding") {
    return { name, description, title: column.title, rank: (row) => row[name],
      show: (row) => (row.report ? Object.assign(link(row.report, row[name]), { hash: new URLSearchParams({ finding: row[name] }) }) : row[name]) };
  }
  const isNumber = isQuantity(column);
  const texts = new Map(columnTexts(column, rows.map((row) => row[name])).map((text, index) => [rows[index], text]));
  return { name, description, isNumber, title: titleOf(column),
    show: (row) => titled(make("span", "", texts.get(row)), row[name]),
    rank: (row) => (isNumber ? numberIn(row[name]) : row[name] || undefined) };
}

/**
 * The batch places a row by its first extreme on the bad side.
 * One with neither a unit nor a bad side may be of another quantity in each row, and ranks nothing.
 * @param {Column} column
 */
const isBadExtreme = (column) => !column.isKey && column.rollUp === (column.worse === "lower" ? "least" : "greatest") && Boolean(column.unit || column.worse);

/** An id says nothing more where each row has the name that goes with it. @param {Column} id @param {Column[]} columns @param {Cells[]} rows */
function isNeedlessId(id, columns, rows) {
  const name = columns.find((column) => column.isKey && column.type === "text" && (id.name === `${column.name}_id` || (id.name === "id" && column.name === "name")));
  return Boolean(name && rows.every((row) => row[name.name] || !row[id.name]));
}

/** @param {BatchTable} data @param {string} file @param {Address} address */
function contentOf(data, file, address) {
  const rows = rowsOf(data);
  const reports = [...REPORT_OF_INPUT].filter(([input]) => data.columns.some(({ name }) => name === input)).map(([, report]) => report);
  const all = data.columns.filter((column) => !reports.includes(column.name) && rows.some((row) => row[column.name]));
  const extremes = all.filter(isBadExtreme);
  const worstBy = extremes.filter((column) => rows.some((row) => column === extremes.find((each) => row[each.name])));
  const isMain = (/** @type {Column} */ column) => (column.isKey ? !isNeedlessId(column, all, rows)
    : column.isHeadline || worstBy.includes(column) || [LOGS, "worst_input"].includes(column.name));
  const main = all.some((column) => column.isHeadline && !column.isKey) ? all.filter(isMain) : all;
  const keys = all.filter((column) => column.isKey || REPORT_OF_INPUT.has(column.name));

  const table = new PagedTable(data.name, PAGE_ROWS, address);
  const [filterKey, columnsKey] = [`${data.name}.filter`, `${data.name}.columns`];
  const search = searchBox("Filter the rows", (text) => address.set({ [filterKey]: text, [table.pageKey]: undefined }, true));
  const toggle = button("All columns", () => address.set({ [columnsKey]: address.get(columnsKey) ? undefined : "all" }));
  address.watch([filterKey, columnsKey], () => {
    const matches = matcherOf(address.get(filterKey));
    if (search.value !== address.get(filterKey)) search.value = address.get(filterKey);
    toggle.ariaPressed = String(Boolean(address.get(columnsKey)));
    table.setFields((address.get(columnsKey) ? all : main).map((column) => fieldOf(column, rows)));
    table.show(rows.filter((row) => matches(keys.map((key) => `${row[key.name]} ${inWords(key, row[key.name])}`).join(" "))));
  });

  const hint = [worstBy.length && `The worst case is first, by ${worstBy.map(titleOf).join(", or else by ")}.`,
    data.count > rows.length && `The page has the first ${figure(rows.length)} rows, and the CSV file all.`].filter(Boolean).join(" ");
  return [make("div", "tools", make("p", "soft", hint), rows.length > PAGE_ROWS && search, main.length < all.length && toggle, link(file, file)), table.element];
}

/** It is drawn when it is first opened. @param {BatchTable} table @param {string} file @param {boolean} startsOpen @param {Address} address */
function sectionOf(table, file, startsOpen, address) {
  const details = make("details", "", make("summary", "", make("h2", "", heading(table.title)), make("span", "soft", counted(table.count, "row"))));
  const openKey = `${table.name}.open`;
  const isOpen = () => (address.get(openKey) ? address.get(openKey) === "yes" : startsOpen);
  address.watch([openKey], () => {
    details.open = isOpen();
    if (details.open && details.children.length === 1) details.append(...contentOf(table, file, address));
  });
  details.addEventListener("toggle", () => {
    if (details.open !== isOpen()) address.set({ [openKey]: details.open ? "yes" : "no" });
  });
  return Object.assign(make("section", "roll-up", details), { id: `roll-up-${table.name}` });
}

/** The findings, and a table with a worst case among its headlines, lead to a log. So they come first and start open. @param {BatchTable} table */
const leadsToLog = (table) => table.name === "findings" || table.columns.some((column) => isBadExtreme(column) && column.isHeadline);

/** @param {BatchTable[]} tables @param {Address} address */
export function rollUpSections(tables, address) {
  // The first table's file is the only one with no prefix.
  const fileOf = (/** @type {BatchTable} */ table) => `${table === tables[0] ? "" : "index."}${table.name}.csv`;
  const rankOf = (/** @type {BatchTable} */ table) => Number(leadsToLog(table)) + Number(table.name === "findings");
  const filled = tables.filter((table) => table.count).sort((a, b) => rankOf(b) - rankOf(a));
  return [filled.length > 0 && make("h2", "part", "Over all logs"),
    ...filled.map((table, index) => sectionOf(table, fileOf(table), leadsToLog(table) || index === 0, address))];
}
