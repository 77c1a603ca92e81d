// The summaries: sorted by cost, with their main columns, and tied to the timeline.
import { eventFinder } from "../data/events.js";
import { isQuantity } from "../data/table.js";
import { button, fill, make } from "../dom.js";
import { counted, figure, heading, inWords, matcherOf } from "../format.js";
import { sampleOf, summedUpBy, unplottedSampleOf } from "../timeline/evidence.js";
import { tableOf } from "./table_view.js";

/** @typedef {import("../data/summary.js").Summary} Summary */
/** @typedef {import("./run_view.js").Context} Context */

const FIRST_ROWS = 100;
const ROWS_TRIED = 20;
/** @type {Record<string, Axis>} */
const AXIS_OF_UNIT = { s: "time", packets: "packets", cycles: "cycles" };

/** A column such as `max_net_packets` is an extreme of `net_packets`. @param {Column | undefined} column */
function extremeOf(column) {
  const [, end, subject] = /^(min|max)(?:_(.*))?$/.exec(column?.name ?? "") ?? [];
  return { end, subject };
}

/**
 * A row leads to its event's longest span: by the clicked column's unit, or else on the axis. An extreme leads to the span that has it.
 * @param {Summary} summary @param {Context} context
 */
function leadToSpan(summary, { run, timeline, events }) {
  const finders = [...events].map(([table, ofTable]) => eventFinder(summary, table, ofTable, run.inputNames)).filter((finder) => typeof finder === "function");
  if (!timeline || finders.length !== 1) return undefined;
  return async (/** @type {string[]} */ row, /** @type {Column | undefined} */ column) => {
    const own = finders[0](row);
    const axis = [AXIS_OF_UNIT[column?.unit ?? ""], timeline.axis, ...run.axes].find((each) => own.some((event) => event.buckets[each]?.length));
    if (!axis) return false;
    const { table } = own[0].line;
    const { end, subject } = extremeOf(column);
    const buckets = own.flatMap((event) => event.buckets[axis]).filter((bucket) => bucket.count).sort((a, b) => a.longest - b.longest);
    let span = await table.row(end === "min" ? buckets[0].rowOfShortest : buckets[buckets.length - 1].row);
    // The histograms know only the lengths on the axes, so a figure such as net packets may have to be searched for.
    const [sought, value] = [table.columns.find(({ name, role }) => name === subject && role !== "start"), summary.cell(row, column)];
    if (sought && value && span?.cell(sought) !== value) {
      span = await table.firstRow((each) => own.some(({ line }) => line.data.event === each.strip.line.data.event) && each.cell(sought) === value);
    }
    timeline.reveal(span, axis);
    return Boolean(span);
  };
}

/** A row leads to the lines and series that it sums up, and a least or greatest value to its sample. @param {Summary} summary @param {Context} context */
function leadToLines(summary, { timeline, events, summaries }) {
  if (!timeline || !summary.rows.slice(0, ROWS_TRIED).some((row) => summedUpBy(timeline.groups, summary, row, summaries).length)) return undefined;
  return async (/** @type {string[]} */ row, /** @type {Column | undefined} */ column) => {
    const items = summedUpBy(timeline.groups, summary, row, summaries);
    if (!items.length) return false;
    const { end, subject } = extremeOf(column);
    const series = end && items.find((item) => item.column && (!subject || item.column.name === subject));
    const value = end && summary.cell(row, column);
    const [longest] = value && column?.type === "seconds" ? items.flatMap(({ lines: [{ table, data }] }) =>
      (events.get(table)?.[data.event ?? -1]?.buckets.time ?? []).filter((bucket) => bucket.count && Math.abs(bucket.longest - Number(value) * 1e9) < 1000)
        .map((bucket) => () => table.row(bucket.row))) : [];
    const found = !value ? undefined : series ? await timeline.run.store.settle(() => sampleOf(series, Number(value), column?.decimals ?? 0))
      : await unplottedSampleOf(items, subject, value) ?? await longest?.();
    const main = items.filter((item) => !item.column || item.column.isHeadline || row.includes(item.column.name));
    timeline.bringUp(series ? [series] : main.length ? main : items, found?.extent("time"), found);
    return true;
  };
}

/** @param {Summary} summary @param {Context} context */
function summaryView(summary, context) {
  const toSpan = leadToSpan(summary, context);
  const lead = toSpan ?? leadToLines(summary, context);
  const all = summary.filled.filter((column) => column.role !== "input" || summary.inputs.length > 1);
  const tellsRuns = (/** @type {Column} */ column) => column.name === "run" && new Set(summary.rows.map((row) => summary.cell(row, column))).size > 1;
  const main = summary.headlines.length ? all.filter((column) => summary.keys.includes(column) || column.isHeadline || tellsRuns(column)) : all;
  const order = { column: summary.cost, isRising: false, onSort };
  let [showsAll, rowCount] = [false, FIRST_ROWS];
  const status = Object.assign(make("p", "soft"), { role: "status" });
  const scroller = make("div", "scroll");
  scroller.dataset.table = summary.table.name;

  /** @param {Column} column */
  function onSort(column) {
    order.isRising = order.column === column ? !order.isRising : !isQuantity(column);
    order.column = column;
    draw();
    /** @type {HTMLElement | null} */ (scroller.querySelector("th[aria-sort] button"))?.focus();
  }

  function draw() {
    const matches = matcherOf(summary.ownKeys.length ? context.address.get("filter") : "");
    const rows = summary.sorted(order.column, order.isRising).filter((row) => matches(summary.keys.map((key) => `${summary.cell(row, key)} ${inWords(key, summary.cell(row, key))}`).join(" ")));
    const lacking = summary.table.data.count - summary.rows.length;
    fill(scroller,
      tableOf({ columns: summary.columns, shown: showsAll ? all : main, rows: rows.slice(0, rowCount), order,
        onPick: lead && (async (index, column) => fill(status, !await lead(rows[index], column) && "The timeline has nothing to show for that row.")) }),
      !rows.length && !lacking && make("p", "soft", "No row matches the timeline's filter."),
      rows.length > rowCount && button(`More of the ${figure(rows.length)} rows`, () => {
        rowCount *= 5;
        draw();
      }),
      lacking > 0 && make("p", "bad", `${counted(lacking, "further row")} of this table can be found only in its CSV file.`));
  }

  const toggle = main.length < all.length && button("All columns", () => {
    showsAll = !showsAll;
    if (toggle) toggle.ariaPressed = String(showsAll);
    draw();
  });
  context.address.watch(["filter"], draw, context.signal);
  const hint = [summary.table.data.description, toSpan ? "A row leads to its longest span." : lead && "A row leads to its place in the timeline."].filter(Boolean).join(" ");
  return { toggle, leads: Boolean(toSpan), content: [hint && make("p", "soft", hint), scroller, status] };
}

/**
 * A summary is folded, and drawn when it is opened, if it has no figures to speak of or is shown in another way.
 * @param {Summary} summary @param {Context} context @returns {{element: HTMLElement, kind: "leading" | "open" | "folded"}}
 */
export function summarySection(summary, context) {
  const title = heading(summary.table.title);
  const source = summary.inputs.length === 1 && context.run.inputNames.get(summary.inputs[0]);
  const note = source && make("span", "soft note", source);
  if ((summary.headlines.length || summary.cost) && !summary.isSettings && !summary.table.columnOf("path")) {
    const { toggle, leads, content } = summaryView(summary, context);
    return { kind: leads ? "leading" : "open", element: make("section", "", make("div", "tools", make("h2", "", title, note), toggle), ...content) };
  }
  const folded = make("details", "", make("summary", "", make("h2", "", title, note), make("span", "soft", counted(summary.table.data.count, "row"))));
  folded.addEventListener("toggle", () => {
    const { toggle, content } = summaryView(summary, context);
    folded.append(make("div", "", toggle, ...content));
  }, { once: true });
  return { kind: "folded", element: make("section", "folded", folded) };
}
