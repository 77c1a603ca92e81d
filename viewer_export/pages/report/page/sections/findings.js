// The findings, the worst first. Each leads to its moment, and to the tracks and plots that it names.
import { linkButton, make } from "../dom.js";
import { figure, heading } from "../format.js";
import { caseAt, namedIn } from "../timeline/evidence.js";

/** @typedef {import("../data/summary.js").Summary} Summary */
/** @typedef {import("../timeline/timeline.js").Timeline} Timeline */

const MOST_SHOWN = 20;
const SEVERITIES = ["note", "warning", "failure"];

/** Nothing if the timeline has nothing to show for it. @param {Summary} summary @param {string[]} row @param {string} finding @param {string} evidence @param {Timeline} timeline */
function leadOf(summary, row, finding, evidence, timeline) {
  const input = summary.inputOf(row);
  const groups = timeline.groups.filter(({ items }) => !timeline.run.inputNames.has(input) || items[0].lines[0].cell("input") === input);
  const named = namedIn(groups, `${finding} ${evidence}`);
  const [start, length] = ["start_s", "duration_s"].map((name) => Math.round(Number(summary.cellNamed(row, name)) * 1e9));
  if (!summary.cellNamed(row, "start_s")) return named.length > 0 && (() => timeline.bringUp(named));
  return async () => {
    const extent = { start, end: start + length };
    const found = await timeline.run.store.settle(() => caseAt(groups, finding, extent));
    timeline.bringUp(found ? [found.item, ...named] : named, extent, found?.row);
  };
}

/** @param {Summary} summary @param {Timeline | undefined} timeline */
export function findingsSection(summary, timeline) {
  const columns = summary.columns.filter((column) => column.role !== "input").slice(0, 2);
  const severityOf = (/** @type {string[]} */ row) => summary.cellNamed(row, "severity");
  const rows = [...summary.rows].sort((a, b) => SEVERITIES.indexOf(severityOf(b)) - SEVERITIES.indexOf(severityOf(a)));
  return make("section", "conclusions", make("h2", "", heading(summary.table.title)), ...rows.slice(0, MOST_SHOWN).map((row) => {
    const [finding, evidence] = columns.map((column) => summary.cell(row, column));
    const title = heading(finding).replace(/\.?$/, ".");
    const lead = timeline && leadOf(summary, row, finding, evidence, timeline);
    return make("p", "", SEVERITIES.includes(severityOf(row)) && make("span", `severity ${severityOf(row)}`, severityOf(row)),
      make("b", "", lead ? linkButton(title, lead) : title), ` ${evidence}`);
  }), rows.length > MOST_SHOWN && make("p", "soft", `The CSV file has ${figure(rows.length - MOST_SHOWN)} more.`));
}
