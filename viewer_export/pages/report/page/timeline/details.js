// The sheet at the foot of the window, with the figures of the selected row or stretch.
import { occupied, summarise } from "../data/pyramid.js";
import { button, fill, lineUp, make, swatch, titled } from "../dom.js";
import { amount, cellText, exactAmount, figure, heading, percent, place, plainPosition, titleOf } from "../format.js";
import { busySamples, seriesOf, stripsOf } from "./contents.js";
import { valueText } from "./readings.js";

/** @typedef {import("./timeline.js").Timeline} Timeline */
/** @typedef {import("../data/pyramid.js").Stretch} Stretch */
/** @typedef {import("./contents.js").Item} Item */

/** Past so many spans or samples, a length is not worked out from each. */
const MOST_JOINED = 300_000;

/**
 * How long a line was busy in a stretch, and a word that says how exact that is. Spans that overlap others of their name count once.
 * @param {Item} item @param {Stretch} stretch @param {ReturnType<typeof summarise>} sum of all its trusted spans
 * @returns {[number, string]}
 */
function busyIn(item, stretch, sum) {
  const strips = stripsOf(item, true);
  const ofLayers = strips.map((strip) => summarise([strip], stretch).covered).filter(Boolean);
  if (!sum.isExact) return [Math.max(0, ...ofLayers), "about "];
  const samples = sum.isProRata && busySamples(item, stretch, MOST_JOINED);
  if (samples) {
    const shares = samples.map(({ start, end }) => (Math.min(end, stretch.to) - Math.max(start, stretch.from)) / (end - start));
    return [samples.reduce((all, { busy }, index) => all + busy * shares[index], 0), shares.some((share) => share < 1) ? "about " : ""];
  }
  if (ofLayers.length < 2) return [sum.covered, sum.isProRata ? "on average " : ""];
  const union = sum.count <= MOST_JOINED && !item.lines[0].table.busyColumn && occupied(strips, stretch);
  return union && union.isExact ? [union.length, ""] : [Math.max(...ofLayers), "at least "];
}

/** A line's figures in a stretch, and how many of its rows they leave out. @param {Item} item @param {Stretch} stretch @param {ReturnType<typeof summarise>} sum */
function lineFigures(item, stretch, sum) {
  const isSpans = item.lines[0].table.kind === "spans";
  const [busy, word] = isSpans ? busyIn(item, stretch, sum) : [0, ""];
  const untrusted = summarise(stripsOf(item, false), stretch);
  const countOf = (/** @type {typeof sum} */ { count, isExact }) => (count && !isExact ? "at most " : "") + figure(count);
  const lengths = isSpans && sum.count ? [word + amount(stretch.axis, busy), word + percent(busy / (stretch.to - stretch.from))] : ["", ""];
  return { busy, leftOut: untrusted.count ? countOf(untrusted) : "", cells: [countOf(sum), ...lengths] };
}

/** It writes into a folder of its own, so that the full output stays. @param {import("../data/run.js").Run} run @param {Stretch} stretch */
function windowCommand(run, { from, to }) {
  const [first, last] = [plainPosition("time", from), plainPosition("time", to)];
  const options = `--window ${first}:${last} -o window_${first}_${last}`;
  if (run.isMerged || run.data.input === "-") return make("p", "soft", "For tables of this stretch alone, convert again with", make("code", "", options));
  const path = run.data.input.replace(/^-/, "./-");
  const word = /^[\w./+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
  return make("p", "soft", "For tables of this stretch alone, with your other options:", make("code", "", `diagconv convert ${word} ${options}`));
}

/** @param {string[]} titles @param {{item: Item, title: string, cells: string[]}[]} rows */
function summaryTable(titles, rows) {
  const figures = rows.map(({ cells }) => cells.map((cell) => make("td", "number", cell)));
  figures[0]?.forEach((_, column) => lineUp(figures.map((row) => row[column])));
  return rows.length > 0 && make("table", "",
    make("thead", "", make("tr", "", ...titles.map((title, index) => make("th", index % (titles.length - 1) ? "number" : "", title)))),
    make("tbody", "", ...rows.map(({ item, title }, index) => make("tr", "",
      titled(make("td", "", swatch(item.colour), item.name), item.name),
      ...figures[index], titled(make("td", "soft", title), title)))));
}

/** @param {Timeline} timeline @param {Stretch} stretch */
async function stretchSummary(timeline, stretch) {
  const sums = await timeline.run.store.settle(() => timeline.panels.flatMap(({ group, items }) => items.map((item) => {
    const sum = summarise(stripsOf(item, true), stretch, seriesOf(item));
    return { item, title: [group.title, group.note].filter(Boolean).join(" · "), sum, ...lineFigures(item, stretch, sum) };
  })));
  const counted = sums.filter(({ item, sum, leftOut }) => !item.column && (sum.count || leftOut)).sort((a, b) => b.busy - a.busy || b.sum.count - a.sum.count);
  const leavesOut = counted.some(({ leftOut }) => leftOut);
  const lines = counted.map(({ item, title, cells, leftOut }) => ({ item, title, cells: leavesOut ? [...cells, leftOut] : cells }));
  const series = sums.filter(({ sum }) => sum.range.weight).map(({ item, title, sum: { range } }) =>
    ({ item, title, cells: [range.least, range.mean, range.greatest].map((value) => valueText(item, value)) }));
  // Readings with no length count alike.
  const mean = series.every(({ item }) => item.lines[0].table.columnOf("length")) ? "mean over time" : "mean";
  return [
    !sums.every(({ sum }) => sum.isExact) && make("p", "bad", "The detail of this stretch is not at hand, so these figures are rough: they reach past its ends."),
    make("div", "beside", summaryTable(["series", "least", mean, "greatest", "plot"], series),
      summaryTable(["line", "count", "busy", "share", ...(leavesOut ? ["left out"] : []), "track"], lines)),
    make("p", "soft", lines.length || series.length ? "This counts what is shown. It leaves out what failed, is not trusted or has no known length, and a mean leaves out what is grey in its plot, such as sleep." : "Nothing that is shown lies here."),
    stretch.axis === "time" && windowCommand(timeline.run, stretch),
  ];
}

/** @param {import("../data/table.js").Row} row */
function rowFigures(row) {
  const start = row.table.columnOf("start");
  // The heading has the label, and time_s may only say the start again.
  const isRepeat = (/** @type {Column} */ column) => (column.name === "label" && column.role === "label" && row.table.kind === "spans")
    || (column.name === "time_s" && start && column !== start && row.cell(column) === row.cell(start));
  return make("dl", "row-cells", ...row.table.columns.filter((column) => row.cell(column) && !isRepeat(column)).map((column) =>
    titled(make("div", row.cell(column).length > 40 ? "wide" : "", make("dt", "", titleOf(column)),
      make("dd", column.role === "status" && row.cell(column) !== "ok" ? "bad" : "", cellText(column, row.cell(column), true))), column.description)));
}

export class Details {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.title = make("h2");
    this.content = make("div", "content");
    this.content.tabIndex = 0;
    this.steps = make("span", "choice", button("Previous", () => timeline.step(-1)), button("Next", () => timeline.step(1)));
    this.links = make("span", "choice");
    this.element = make("aside", "details", make("div", "tools", this.title, this.links, this.steps,
      button("Zoom to it", () => timeline.zoomToSelection()), button("Close", () => timeline.clearSelection())), this.content);
    this.element.ariaLabel = "Selection";
    this.element.hidden = true;
    this.element.addEventListener("keydown", (event) => event.key === "Escape" && timeline.clearSelection());
    this.turn = 0;
  }

  async update() {
    const turn = ++this.turn;
    const { picked, stretch } = this.timeline;
    this.element.ariaBusy = "true";
    const content = stretch ? await stretchSummary(this.timeline, stretch) : [picked && rowFigures(picked)];
    if (turn !== this.turn) return;
    const shown = picked && picked.table.kind !== "samples" ? this.timeline.find(picked.strip.line) : undefined;
    const label = picked?.table.columnOf("label");
    // The events of a table may share one line, which then does not name them.
    const name = picked && label && !picked.strip.line.cell("label") && picked.cell(label).slice(0, 80);
    if (stretch) fill(this.title, `${place(stretch.axis, stretch.from, stretch.to)} `, make("span", "soft", exactAmount(stretch.axis, stretch.to - stretch.from)));
    else fill(this.title, shown && swatch(shown.item.colour), `${name || (shown?.item.name ?? heading(picked?.table.title ?? ""))} `, shown && make("span", "soft", shown.group.title));
    fill(this.content, ...content);
    this.steps.hidden = Boolean(stretch);
    this.element.hidden = !stretch && !picked;
    this.element.ariaBusy = "false";
  }
}
