// The findings, the worst first. Each leads to its moment, and to the tracks and plots that it names.
import { linkButton, make } from "../dom.js";
import { figure, heading } from "../format.js";
import { caseAt, namedIn } from "../timeline/evidence.js";

/** @typedef {import("../data/summary.js").Summary} Summary */
/** @typedef {import("../timeline/timeline.js").Timeline} Timeline */

const MOST_SHOWN = 20;
const SEVERITIES = ["note", "warning", "failure"];

/** Findings give times to a tenth of a second, or finer. */
const ROUNDING_S = 0.051;

/**
 * The title leads to the first case, and each time in the evidence to its moment, which may be that of the worst case.
 * @param {Summary} summary @param {string[]} row @param {string} title @param {string} evidence @param {Timeline} timeline
 */
function linked(summary, row, title, evidence, timeline) {
  const input = summary.inputOf(row);
  const groups = timeline.groups.filter(({ items }) => !timeline.run.inputNames.has(input) || items[0].lines[0].cell("input") === input);
  const named = namedIn(groups, `${title} ${evidence}`);
  const first = summary.cellNamed(row, "start_s");
  if (!first) return [make("b", "", named.length ? linkButton(title, () => timeline.bringUp(named)) : title), ` ${evidence}`];
  const [start, length] = [first, summary.cellNamed(row, "duration_s")].map((cell) => Math.round(Number(cell) * 1e9));
  const extent = { start, end: start + length };
  const showFirst = async () => {
    const found = await timeline.run.store.settle(() => caseAt(groups, title, extent));
    timeline.bringUp(found ? [found.item, ...named] : named, extent, found?.row);
  };
  const isFirst = (/** @type {string} */ time) => Math.abs(parseFloat(time) - Number(first)) < ROUNDING_S;
  const show = (/** @type {string} */ time) => timeline.bringUp(named, { start: parseFloat(time) * 1e9, end: parseFloat(time) * 1e9 });
  const tellsFirst = `${title} ${evidence}`.match(/-?[\d.]+(?= s\b)/g)?.some(isFirst);
  const parts = `${evidence}${tellsFirst ? "" : ` The earliest of all is at ${Number(first).toFixed(1)} s.`}`.split(/(?<= (?:at|from|to) )(-?\d+\.\d+ s)\b/);
  return [make("b", "", linkButton(title, showFirst)), " ",
    ...parts.map((part, index) => (index % 2 ? linkButton(part, isFirst(part) ? showFirst : () => show(part)) : part))];
}

/** A link from the index names a finding, which is followed as if clicked. @param {HTMLElement} parent @param {import("../address.js").Address} address */
export function followLinkedFinding(parent, address) {
  const finding = address.take("finding");
  if (finding) /** @type {HTMLElement | null} */ (parent.querySelector(`[data-finding="${CSS.escape(finding)}"] button`))?.click();
}

/** @param {Summary} summary @param {Timeline | undefined} timeline */
export function findingsSection(summary, timeline) {
  const columns = summary.columns.filter((column) => column.role !== "input").slice(0, 2);
  const severityOf = (/** @type {string[]} */ row) => summary.cellNamed(row, "severity");
  const rows = [...summary.rows].sort((a, b) => SEVERITIES.indexOf(severityOf(b)) - SEVERITIES.indexOf(severityOf(a)));
  return make("section", "conclusions", make("h2", "", heading(summary.table.title)), ...rows.slice(0, MOST_SHOWN).map((row) => {
    const [finding, evidence] = columns.map((column) => summary.cell(row, column));
    const title = heading(finding).replace(/\.?$/, ".");
    const sentence = make("p", "", SEVERITIES.includes(severityOf(row)) && make("span", `severity ${severityOf(row)}`, severityOf(row)),
      ...(timeline ? linked(summary, row, title, evidence, timeline) : [make("b", "", title), ` ${evidence}`]));
    sentence.dataset.finding = finding;
    return sentence;
  }), rows.length > MOST_SHOWN && make("p", "soft", `The CSV file has ${figure(rows.length - MOST_SHOWN)} more.`));
}
