// All that the page shows of one run.
import { eventsOf } from "../data/events.js";
import { Summary } from "../data/summary.js";
import { button, fill, make } from "../dom.js";
import { counted, heading } from "../format.js";
import { contentsOf } from "../timeline/contents.js";
import { Timeline } from "../timeline/timeline.js";
import { isConversation } from "./conversation.js";
import { followLinkedFinding } from "./findings.js";
import { flameSection } from "./flame.js";
import { histogramSection } from "./histograms.js";
import { overviewSections } from "./overview.js";
import { RowList } from "./row_list.js";
import { summarySection } from "./summaries.js";

/**
 * @typedef {object} Context what the sections of a run share
 * @property {import("../data/run.js").Run} run
 * @property {import("../address.js").Address} address
 * @property {AbortSignal} signal that tells when another run takes its place
 * @property {Timeline | undefined} timeline
 * @property {Summary[]} summaries
 * @property {Map<import("../data/table.js").Table, import("../data/events.js").SpanEvent[]>} events
 */

/** A longer summary, such as a deep call tree, is read when the user comes near it. */
const MOST_ROWS_READ_AT_ONCE = 2000;

/** @param {import("../data/table.js").Table} table @param {Context} context */
function lateSummary(table, context) {
  const placeholder = make("section", "", make("h2", "", heading(table.title)), make("p", "soft", `Reading ${counted(table.data.count, "row")}…`));
  const observer = new IntersectionObserver(async (entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    const summary = await Summary.of(table);
    placeholder.replaceWith(make("div", "", flameSection(summary), summarySection(summary, context).element));
  }, { rootMargin: "200px" });
  observer.observe(placeholder);
  return placeholder;
}

/** @param {RunData} run */
function filesSection({ files }) {
  const row = (/** @type {string[]} */ ...cells) => make("tr", "", ...cells.map((cell, index) => make("td", index === 1 ? "number" : "", cell)));
  return files && make("section", "files", make("h2", "", "Files"),
    make("p", "soft", "By default, these stand beside this page. --to chooses other formats."),
    make("div", "scroll", make("table", "", make("tbody", "",
      ...files.map(({ table, count, description }) => row(`${table}.csv`, counted(count, "row"), description)),
      row("gantt.svg, .csv, .xml", "", "The chart of the spans, and its data, if there are spans."),
      row("manifest.json", "", "What was converted, with its tables, its damage and all its files.")))));
}

/** @param {Context} context */
function sectionsBelowTimeline(context) {
  const { run: { tables }, events, summaries } = context;
  const listed = tables.filter((table) => table.kind === "events" || table.kind === "spans");
  const list = listed.length > 0 ? new RowList(listed, context) : undefined;
  const conversations = listed.filter(isConversation).map((table) => new RowList([table], context, true).element);
  if (conversations.length) context.timeline?.details.links.append(button("Messages", () => conversations[0].scrollIntoView()));
  // A summary that can tell good from bad stands before those that only count.
  const judges = (/** @type {Summary} */ summary) => Number(summary.headlines.some((column) => column.worse));
  const tabulated = summaries.filter((summary) => !summary.isAdvice).sort((a, b) => judges(b) - judges(a)).map((summary) => summarySection(summary, context));
  const ofKind = (/** @type {string} */ kind) => tabulated.filter((section) => section.kind === kind).map(({ element }) => element);
  return make("div", "",
    ...ofKind("leading"),
    ...summaries.map(flameSection),
    ...ofKind("open"),
    ...conversations,
    ...[...events].map(([table, ofTable]) => histogramSection(table, ofTable, context)),
    ...tables.filter((table) => table.kind === "summary" && table.data.count > MOST_ROWS_READ_AT_ONCE).map((table) => lateSummary(table, context)),
    ...ofKind("folded"),
    list?.element,
    filesSection(context.run.data));
}

/**
 * The timeline is drawn before the rest is built.
 * @param {HTMLElement} parent @param {import("../data/run.js").Run} run @param {import("../address.js").Address} address
 * @param {AbortSignal} signal @param {boolean} isAlone
 */
export async function showRun(parent, run, address, signal, isAlone) {
  await run.open();
  const groups = await run.store.settle(() => contentsOf(run));
  const summaries = await Promise.all(run.tables.filter((table) => table.kind === "summary" && table.data.count <= MOST_ROWS_READ_AT_ONCE).map(Summary.of));
  const timeline = groups.length ? new Timeline(run, groups, address, signal) : undefined;
  await timeline?.findLandmarks();
  if (signal.aborted) return;
  // The page keeps its height meanwhile, and so its place when one run follows another.
  parent.style.minHeight = `${parent.offsetHeight}px`;
  fill(parent, ...overviewSections(run, summaries, timeline, isAlone),
    timeline?.element ?? make("section", "", make("h2", "", "Timeline"), make("p", "soft", "Nothing in this input has a position in time.")));
  await timeline?.start();
  await new Promise((resolve) => { setTimeout(resolve); });
  document.body.dataset.drawn ??= String(performance.now());

  const events = new Map(await Promise.all(run.tables.filter((table) => table.kind === "spans")
    .map(async (table) => /** @type {const} */ ([table, await eventsOf(table)]))));
  if (signal.aborted) return;
  parent.append(sectionsBelowTimeline({ run, address, signal, timeline, events, summaries }));
  parent.style.minHeight = "";
  followLinkedFinding(parent, address);
}
