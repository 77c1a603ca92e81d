// The top of a run: what the input is, its headline figures, its damage, and advice.
import { EARLIEST_TRUE_UTC } from "../data/run.js";
import { isQuantity } from "../data/table.js";
import { fill, linkButton, make, titled } from "../dom.js";
import { amount, counted, figure, heading, inWords, place, shortPaths, timeOfDay, titleOf } from "../format.js";
import { findingsSection } from "./findings.js";

/** @typedef {import("../data/run.js").Run} Run */
/** @typedef {import("../data/summary.js").Summary} Summary */
/** @typedef {import("../timeline/timeline.js").Timeline} Timeline */
/** @typedef {{value: string, name: string, meaning?: string}} Headline */

const MOST_HEADLINES = 12;
const MOST_SERIES_HEADLINES = 4;

/** @param {Run} run @param {Summary[]} summaries */
function facts({ data: { format, bytes, utc, window, problems } }, summaries) {
  const date = (/** @type {number} */ microseconds) => timeOfDay(microseconds).replace("T", " ").slice(0, 19);
  const edge = (/** @type {number} */ end, /** @type {string} */ open) => (Math.abs(end) > 8e18 ? open : place("time", end));
  const settings = summaries.filter((summary) => summary.isSettings)
    .map((summary) => summary.headlines.map((column) => summary.cell(summary.rows[0], column)).join(" "));
  return [`${format}, ${figure(bytes)} bytes`, ...settings, utc && utc[0] > EARLIEST_TRUE_UTC && `${[...new Set(utc.map(date))].join(" to ")} UTC`,
    window && `window from ${edge(window[0], "the start")} to ${edge(window[1], "the end")}`,
    problems.every((problem) => problem.harmless) && "no damage"].filter(Boolean).join(" · ");
}

/**
 * Of a summary with a row for each series: the first row that names a headline series. A row right
 * after that one which names no series is another way to count the same, and is shown if it differs.
 * @param {Run} run @param {Summary} summary @returns {Headline[]}
 */
function seriesHeadlines(run, summary) {
  const [key, value] = [summary.ownKeys.at(-1), summary.headlines.find(isQuantity)];
  const all = run.tables.flatMap((table) => table.series);
  const series = new Set(all.map((column) => column.name));
  const columns = [...new Map(all.filter((column) => column.isHeadline).map((column) => [column.name, column])).values()].slice(0, MOST_SERIES_HEADLINES);
  return summary.inputs.length > 1 ? [] : columns.flatMap((column) => {
    const index = summary.rows.findIndex((row) => summary.cell(row, key) === column.name);
    const [own, next] = index < 0 ? [] : summary.rows.slice(index, index + 2);
    const isVariant = next && !series.has(summary.cell(next, key)) && summary.cell(next, value) !== summary.cell(own, value);
    return (isVariant ? [own, next] : [own]).filter((row) => row && summary.cell(row, value)).map((row) => {
      const name = summary.cell(row, key);
      return { value: figure(Number(summary.cell(row, value))) + (name.endsWith("_percent") ? "%" : ""),
        name: row === own && column.unit !== "%" ? titleOf(column) : inWords(key, name), meaning: row === own ? column.description : undefined };
    });
  });
}

/** Of a summary with a row for each label or lane of the timeline: the costliest. @param {Run} run @param {Summary} summary @returns {Headline[]} */
function costliest(run, summary) {
  const names = run.placed.filter((table) => table.columnOf("laneName"))
    .flatMap((table) => [table.columnOf("label")?.name, table.columnOf("laneName")?.name]);
  const [key, ...others] = summary.ownKeys.filter((column) => column.type === "text");
  const { cost } = summary;
  if (!key || others.length || !names.includes(key.name) || !cost?.unit || cost.worse !== "higher" || summary.rows.length < 2) return [];
  const name = summary.cell(summary.sorted(cost, false)[0], key);
  return name ? [{ value: name, name: `${key.title.replace(/ name$/, "")} with most ${titleOf(cost)}`, meaning: name }] : [];
}

/** The rows of the main table of a kind. @param {Run} run @param {string} kind @returns {Headline[]} */
function rowCount(run, kind) {
  const hasHeadlines = (/** @type {Run["placed"][0]} */ table) => Number(kind === "samples" && table.columns.some((column) => column.isHeadline));
  return run.placed.filter((table) => table.kind === kind && !table.columnOf("phase"))
    .sort((a, b) => hasHeadlines(b) - hasHeadlines(a) || b.data.count - a.data.count).slice(0, 1)
    .map(({ title, data }) => ({ value: figure(data.count), name: title.endsWith("s") ? title : `rows of ${title}`, meaning: data.description }));
}

/** @param {Run} run @param {Summary[]} summaries */
function headlines(run, summaries) {
  const [first, last] = (!run.data.window && run.data.recorded) || (run.ranges.time ?? []);
  const hasLength = run.placed.some((table) => table.countOn("time") > 1 || table.kind !== "events");
  // The logs of a merged run may each know only some of the threads, so none of them names a leader.
  const leaders = run.isMerged ? [] : summaries.flatMap((summary) => costliest(run, summary));
  const leaderOf = (/** @type {Headline} */ { name }) => name.split(" with ")[0];
  /** @type {Headline[]} */
  const all = [
    ...(first === undefined || last === undefined || !hasLength ? [] : [{ value: amount("time", last - first), name: run.data.window ? "window" : "duration" }]),
    ...summaries.flatMap((summary) => seriesHeadlines(run, summary)),
    ...leaders.filter((leader) => leader === leaders.find((other) => leaderOf(other) === leaderOf(leader))),
  ];
  if (all.length < 4) all.push(...["spans", "samples", "events"].flatMap((kind) => rowCount(run, kind)));
  return make("dl", "figures", ...all.slice(0, MOST_HEADLINES).map(({ value, name, meaning }) =>
    titled(make("div", "", make("dt", "", name), make("dd", "", value)), meaning)));
}

/** The first offset in each log. @param {Run} run @param {Problem} problem */
function firstPlaces(run, { places }) {
  return places.filter(({ input }, index) => input !== places[index - 1]?.input).map(({ input, offset }) =>
    `at offset ${offset}${input && input !== run.data.input ? ` of ${run.inputNames.get(input) ?? input}` : ""}`).join(", and ");
}

/** @param {Run} run @param {Problem} problem @param {Timeline} [timeline] */
function problemLine(run, problem, timeline) {
  const { title, count, meaning, bytes, harmless } = problem;
  const marks = timeline?.damage.filter((mark) => mark.problem === problem) ?? [];
  const where = harmless ? "" : `First ${firstPlaces(run, problem)}${bytes ? `; ${counted(bytes, "byte")} in all` : ""}.`;
  return make("p", "", make("b", "", heading(title) + (count > 1 ? ` × ${figure(count)}` : "")), `: ${meaning.replace(/\.?$/, ".")} `, make("span", "soft", where),
    ...[...new Set(marks.map(({ position }) => position))].sort((a, b) => a - b).flatMap((position) => [" ", linkButton(`at ${place("time", Math.round(position / 1000) * 1000)}`, () => timeline?.bringUp([], { start: position, end: position }))]),
    marks.length > 0 && marks.length < count && " and elsewhere");
}

/** @param {Run} run @param {Timeline | undefined} timeline */
function damageSection(run, timeline) {
  const damage = run.data.problems.filter((problem) => !problem.harmless);
  return damage.length > 0 && make("section", "notice", make("h2", "", "Damage"), ...damage.map((problem) => problemLine(run, problem, timeline)));
}

/** Says that the page has only the overview, if so. A tile is asked for at once, to find that out. @param {Run} run */
function detailNotice({ data, store, tables }) {
  const notice = make("section", "notice");
  const tell = (/** @type {string} */ text) => {
    fill(notice, make("p", "", make("b", "", "Overview only. "), text, " What is drawn is true, but stays coarse when zoomed in."));
    notice.hidden = false;
  };
  notice.hidden = true;
  const outside = tables.flatMap((table) => table.data.rowTiles).find(([number]) => !(number in data.tiles));
  if (!data.isWhole && !data.tileFolder) tell("This page keeps to one file, and the run is too large for that. The report of \"diagconv convert\" has all its detail.");
  store.addEventListener("missing", () => tell(`The detail is in the folder ${data.tileFolder}, which is missing beside this page or is not whole.`));
  if (store.missing.size) store.dispatchEvent(new Event("missing"));
  else if (outside) store.load(outside[0]);
  return notice;
}

/** The folder that all its logs lie in, which tells them from others of the same names. @param {Run} run */
export function folderOf(run) {
  const [first, ...others] = (run.inputs.length ? run.inputs : [run.data.input]).map((path) => path.split("/").slice(0, -1));
  const differing = first.findIndex((part, index) => others.some((other) => other[index] !== part));
  return first.slice(0, differing < 0 ? undefined : differing).join("/").replace(/^\.(\/|$)/, "");
}

/** The input's file name, or the names of a merged run's logs. @param {Run} run */
export function nameOf(run) {
  const names = shortPaths(run.inputs.length ? run.inputs : [run.data.input]);
  return names.length > 4 ? `${names[0]} and ${figure(names.length - 1)} more` : names.join(" + ");
}

/**
 * @param {Run} run @param {Summary[]} summaries @param {Timeline | undefined} timeline
 * @param {boolean} isAlone unless it is one side of a comparison, which has the title and the damage
 */
export function overviewSections(run, summaries, timeline, isAlone) {
  const { indexLink, problems } = run.data;
  const notes = problems.filter((problem) => problem.harmless);
  return [
    make("header", "", indexLink && Object.assign(make("a", "back", "← All logs"), { href: indexLink }),
      isAlone && titled(make("h1", "", nameOf(run), folderOf(run) && make("span", "soft", ` in ${folderOf(run)}`)), run.data.input), make("p", "soft", facts(run, summaries)), headlines(run, summaries)),
    ...summaries.filter((summary) => summary.isAdvice).map((summary) => findingsSection(summary, timeline)),
    isAlone && damageSection(run, timeline),
    detailNotice(run),
    notes.length > 0 && make("section", "notes", ...notes.map((note) => problemLine(run, note))),
  ];
}
