// Puts the page together.
import { Address } from "./address.js";
import { Run } from "./data/run.js";
import { choice, fill, make } from "./dom.js";
import { shortPaths } from "./format.js";
import { comparisonSections } from "./sections/comparison.js";
import { folderOf, nameOf } from "./sections/overview.js";
import { showRun } from "./sections/run_view.js";

/** @type {ReportData} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");
const runs = report.runs.map((data) => new Run(data));
/** The same file given twice still needs two names. @param {string[]} paths */
const namesOf = (paths) => shortPaths(paths).map((name, index) => (paths[0] === paths[1] && index ? `${name} again` : name));
const names = report.comparison ? namesOf(report.comparison.sides.map((side) => side.name)) : runs.map(nameOf);
const address = new Address();
const view = make("div");
const runNames = runs.some((run) => run.isMerged) ? names : namesOf(report.runs.map((run) => run.input));
const runChoice = choice(runNames.map((name, index) => `${"AB"[index]}: ${name}`), (index) =>
  address.set({ run: index ? String(index) : undefined, row: undefined }));

document.title = [names.join(" and "), !report.comparison && runs[0] && folderOf(runs[0]), "diagconv"].filter(Boolean).join(" · ");
fill(/** @type {HTMLElement} */ (document.querySelector("main")),
  ...(report.comparison ? [...comparisonSections(report.comparison, names), make("p", "runs", runChoice.element)] : []), view);

let shown = new AbortController();
address.watch(["run"], async () => {
  const run = runs[Number(address.get("run"))] ?? runs[0];
  shown.abort();
  shown = new AbortController();
  runChoice.press(runs.indexOf(run));
  view.ariaBusy = "true";
  if (run) await showRun(view, run, address, shown.signal, !report.comparison);
  view.ariaBusy = "false";
});
