// What the timeline can show of a run, what it shows at first, and in which order.
import { colourAt, placeOf } from "../colours.js";
import { allOf, occupied, summarise, walk } from "../data/pyramid.js";
import { trackKeyOf } from "../data/run.js";
import { heading, inWords, matcherOf } from "../format.js";

/** @typedef {import("../data/table.js").Line} Line */
/** @typedef {import("../data/table.js").Table} Table */
/** @typedef {import("../data/run.js").Run} Run */

/**
 * A line of spans or events, or a series of a plot. A series may have lines of several tables,
 * such as the samples of two modes, which fill each other's gaps. The usual items of the
 * usual groups are shown until the user chooses others. `samples` tell when partly busy spans were busy.
 * An item has the colour of its `colourName` all over the page, or without one, that of its place in its plot.
 * @typedef {{id: string, name: string, colourName: string, colourPlace: number, colour: string, lines: Line[], column?: Column, cost: number, isUsual: boolean, samples?: Line[]}} Item
 */
/**
 * A track or a plot. The items of a track of states follow one another, so they share one line.
 * @typedef {{id: string, title: string, note: string, isPlot: boolean, rank: number, items: Item[], isUsual?: boolean, isStates?: boolean}} Group
 */

/** How many are shown before the user has chosen. */
const USUAL = { spans: 24, events: 8, series: 8, tracks: 32, plots: 11, plotsOfAStranger: 4 };
const MOST_FOUND = 300;
const MOST_STATE_SPANS = 100_000;
/** What an item gets once all are known. */
const UNRANKED = { colourPlace: 0, colour: "", cost: 0, isUsual: false };
/** The ranks of groups, from the top. */
const [HEADLINE_SPANS, HEADLINE_PLOT, LANE, OTHER_SPANS, PLOT, HEADLINE_EVENTS, EVENTS] = [0, 1, 2, 3, 4, 5, 6];

/** Such as "audio (64)". @param {Line} line @param {Role} role @param {Role} nameRole */
function laneName(line, role, nameRole) {
  const [lane, name, column] = [line.cell(role), line.cell(nameRole), line.table.columnOf("lane")];
  if (name && name !== lane) return lane ? `${name} (${lane})` : name;
  return lane && column?.type !== "text" ? `${column?.title} ${lane}` : inWords(column, lane);
}

/** The cell that goes with the label: its id, or its name. @param {Line} line */
function companionOf(line) {
  const { keyColumns, eventKeyCount } = line.table.data;
  const last = keyColumns[eventKeyCount - 1];
  const isLabel = line.table.columns.some((column) => column.name === last && column.role);
  return isLabel ? "" : line.keyCell(last);
}

/** The cells of the key that have no role, such as a carrier. @param {Line} line */
function furtherKeys(line) {
  const { keyColumns, eventKeyCount } = line.table.data;
  return keyColumns.slice(eventKeyCount).flatMap((name) => line.table.columns.filter((column) => column.name === name && !column.role && line.keyCell(name)))
    .map((column) => `${column.title} ${inWords(column, line.keyCell(column.name))}`);
}

/** Two events of one name get their ids. @param {Table} table @returns {(line: Line) => string} */
export function labelsOf(table) {
  /** @type {Map<string, Set<string>>} */
  const ids = new Map();
  for (const line of table.lines) ids.set(line.cell("label"), (ids.get(line.cell("label")) ?? new Set()).add(companionOf(line)));
  const column = table.columnOf("label");
  return (line) => {
    const [label, companion] = [line.cell("label"), companionOf(line)];
    if (line.isRest) return "(all others)";
    if (column?.type === "text") return (ids.get(label)?.size ?? 0) > 1 ? `${label} (${companion})` : inWords(column, label);
    if (companion || !label) return `${label} ${companion}`.trim();
    return column?.type === "code" ? label : `${column?.title.replace(/ id$/, "")} ${label}`;
  };
}

/** @template Value @param {Map<string, Value>} map @param {string} key @param {() => Value} create */
function entry(map, key, create) {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}

/** The series column of an item, in one of its tables. @param {Item} item */
export const seriesOf = (item) => (/** @type {Table} */ table) => table.series.find((column) => column.name === item.column?.name);
/** @param {Item} item @param {boolean} [isTrusted] */
export const stripsOf = (item, isTrusted) => item.lines.flatMap((line) => line.strips)
  .filter((strip) => isTrusted === undefined || strip.isTrusted === isTrusted);

/**
 * When a line of partly busy spans was busy, sample by sample. Nothing if that is unknown, or takes
 * more than `most` samples. This is work for TileStore.attempt.
 * @param {Item} item @param {import("../data/pyramid.js").Stretch} stretch @param {number} most
 */
export function busySamples({ samples = [] }, stretch, most) {
  const strips = samples.flatMap((line) => line.strips).filter((strip) => strip.isTrusted);
  if (!strips.length || stretch.axis !== "time" || summarise(strips, stretch).count > most) return undefined;
  /** @type {{start: number, end: number, busy: number}[]} */
  const parts = [];
  const isExact = strips.map((strip) => walk(strip, stretch, () => false, ({ isRow, table, tile, place, start, end }) => {
    const busy = isRow ? table.cellsOf(tile, /** @type {Column} */ (table.columnOf("busy"))).numbers[place] : 0;
    if (busy > 0 && start < end) parts.push({ start, end, busy: Math.min(busy, end - start) });
  })).every(Boolean);
  return isExact && parts.length ? parts : undefined;
}

/** Names the inputs and the groups of lanes, where there is more than one. @param {Run} run */
export function notesOf(run) {
  const lines = run.placed.flatMap((table) => table.lines);
  const hasGroups = new Set(lines.map((line) => line.cell("group")).filter(Boolean)).size > 1;
  return (/** @type {Line} */ line) => [run.inputNames.get(line.cell("input")),
    hasGroups && line.cell("group") && `${line.table.columnOf("group")?.title} ${inWords(line.table.columnOf("group"), line.cell("group"))}`].filter(Boolean).join(" · ");
}

/** A few lines of spans stand above the plots, which they explain. @param {Table} table with no lanes @param {Run} run */
function rankOf(table, run) {
  const isHeadline = table.columns.some((column) => column.isHeadline);
  if (table.kind === "events") return isHeadline ? HEADLINE_EVENTS : EVENTS;
  const isShort = !run.isMerged && table.lines.length <= USUAL.series;
  return (isHeadline || isShort) && !table.columnOf("endLane") ? HEADLINE_SPANS : OTHER_SPANS;
}

/** @param {Run} run @returns {Group[]} */
function tracksOf(run) {
  const noteOf = notesOf(run);
  /** @type {Map<string, Group>} */
  const tracks = new Map();
  const sampled = run.placed.filter((table) => table.kind === "samples" && table.columnOf("busy")).flatMap((table) => table.lines);
  for (const table of run.placed.filter((each) => each.kind !== "samples")) {
    const labelOf = labelsOf(table);
    const isFlow = Boolean(table.columnOf("endLane"));
    for (const line of table.lines) {
      const lane = laneName(line, "lane", "laneName");
      const isInLane = lane && !isFlow;
      const id = trackKeyOf(line);
      const rank = isInLane ? LANE : rankOf(table, run);
      const route = isFlow && !line.isRest && `${lane || "?"} → ${laneName(line, "endLane", "endLaneName") || "?"}`;
      const title = isInLane && table.columnOf("laneName") ? lane : [heading(table.title), route || lane].filter(Boolean).join(": ");
      const track = entry(tracks, id, () => ({ id, title, note: noteOf(line), isPlot: false, rank, items: [] }));
      const name = [labelOf(line), ...furtherKeys(line), table.columnOf("phase") && "instant"].filter(Boolean).join(", ") || table.title;
      const sum = summarise(line.strips, allOf(table.axes.find((axis) => table.countOn(axis)) ?? "time"));
      if (!sum.count) continue;
      track.items.push({ id: `${id}/${table.kind}/${name}`, name, colourName: labelOf(line) || table.title, lines: [line], ...UNRANKED,
        cost: table.kind === "spans" ? sum.covered : -1 / sum.count,
        samples: table.busyColumn && sampled.filter((each) => each.cell("input") === line.cell("input") && laneName(each, "lane", "laneName") === name) });
    }
  }
  return [...tracks.values()].filter((track) => track.items.length).map((track) => ({ ...track, isStates: holdsStates(track) }));
}

/** A lane of states is named by a text. Its spans hardly overlap: they do where a log's clock steps back. @param {Group} track */
function holdsStates({ items, rank }) {
  const lines = items.flatMap((item) => item.lines);
  const isState = (/** @type {Line} */ { table }) => table.kind === "spans" && table.columnOf("lane")?.type === "text" && !table.columnOf("laneName");
  if (rank !== LANE || !lines.every(isState) || lines[0].table.data.count > MOST_STATE_SPANS) return false;
  const strips = lines.flatMap((line) => line.strips);
  return occupied(strips, allOf("time")).length >= 0.95 * summarise(strips, allOf("time")).covered;
}

/** @param {Run} run @returns {Group[]} */
function plotsOf(run) {
  const noteOf = notesOf(run);
  /** @type {Map<string, Group>} */
  const plots = new Map();
  /** @type {Map<string, Item>} */
  const series = new Map();
  for (const table of run.placed.filter((each) => each.kind === "samples")) {
    const labelOf = labelsOf(table);
    for (const column of table.series) {
      for (const line of table.lines) {
        const { range } = summarise(line.strips.filter((strip) => strip.isTrusted), allOf("time"), () => column);
        if (!range.weight) continue;
        const lane = laneName(line, "lane", "laneName");
        const source = [lane, labelOf(line), ...furtherKeys(line)].filter(Boolean).join(", ");
        const shares = source && table.series.filter((other) => other.plotGroup && other.plotGroup === column.plotGroup && other.unit === column.unit).length > 1;
        const subject = column.plotGroup ?? (source ? `${heading(table.title)}: ${column.title}` : heading(column.title));
        const title = column.unit ? `${subject} (${column.unit})` : subject;
        const id = [line.cell("input"), line.cell("group"), title].filter(Boolean).join("/");
        const plot = entry(plots, id, () => ({ id, title, note: noteOf(line), isPlot: true, rank: PLOT, items: [] }));
        if (column.isHeadline) plot.rank = HEADLINE_PLOT;
        const name = source && shares ? `${source}, ${column.title}` : source || column.title;
        const itemId = `${id}/${source}/${column.name}`;
        // In a lane that is a thread, a label is an event, and has that event's colour.
        const colourName = shares ? name : (table.columnOf("laneName") && labelOf(line)) || lane || source;
        const item = entry(series, itemId, () => {
          plot.items.push({ id: itemId, name, colourName, lines: [], column, ...UNRANKED });
          return plot.items[plot.items.length - 1];
        });
        item.lines.push(line);
        // Periods rank by how much they hold in all, and mere readings by how many they are.
        item.cost += table.columnOf("length") ? Math.abs(range.mean) * range.weight : range.weight;
      }
    }
  }
  return [...plots.values()];
}

/** @param {Group} group */
const costOf = (group) => group.items.reduce((sum, item) => sum + Math.max(0, item.cost), 0);

/** @param {Group[]} plots */
function chooseUsualPlots(plots) {
  const isDescribed = (/** @type {Group} */ plot) => plot.items.some((item) => item.column?.plotGroup || item.column?.isHeadline);
  const describedTables = new Set(plots.filter(isDescribed).flatMap((plot) => plot.items.flatMap((item) => item.lines.map((line) => line.table))));
  const ofStrangers = plots.filter((plot) => !plot.items.some((item) => item.lines.some((line) => describedTables.has(line.table))));
  const headlines = plots.filter((plot) => plot.rank === HEADLINE_PLOT);
  const others = plots.filter((plot) => plot.rank === PLOT && isDescribed(plot));
  const hasSeveralInputs = new Set(plots.map((plot) => plot.note)).size > 1;
  const room = hasSeveralInputs && headlines.length ? 0 : Math.max(0, USUAL.plots - headlines.length);
  for (const plot of [...headlines.slice(0, 2 * USUAL.plots), ...others.slice(0, room), ...ofStrangers.slice(0, USUAL.plotsOfAStranger)]) plot.isUsual = true;
}

/**
 * Chooses the costliest of what is in view. The rest fills up, so that the timeline keeps its height.
 * This is work for TileStore.settle.
 * @param {Group[]} groups @param {Run} run @param {import("../data/pyramid.js").Stretch} [stretch] unless all is in view
 */
export function usualIn(groups, run, stretch) {
  const isInView = (/** @type {Item} */ item) => !stretch || summarise(stripsOf(item), stretch).count > 0;
  /** @template Each @param {Each[]} all @param {number} room @param {(each: Each) => boolean} isPreferred */
  function first(all, room, isPreferred) {
    if (all.length <= room) return all;
    const preferred = new Set();
    for (const each of all) if (preferred.size < room && isPreferred(each)) preferred.add(each);
    return [...preferred, ...all.filter((each) => !preferred.has(each))].slice(0, room);
  }
  const { laneNames } = run.data;
  const tracks = groups.filter((group) => !group.isPlot);
  const lanes = tracks.filter((track) => track.rank === LANE).sort((a, b) => costOf(b) - costOf(a));
  /** @type {Set<Group | Item>} */
  const usual = new Set([...first(lanes, USUAL.tracks, (lane) => lane.items.some(isInView)),
    ...tracks.filter((track) => track.rank !== LANE).slice(0, 2 * USUAL.tracks)]);
  for (const { items, isPlot, isStates } of groups) {
    const ofKind = (/** @type {"spans" | "events"} */ kind) => first(items.filter((item) => item.lines[0].table.kind === kind), USUAL[kind], isInView);
    const isPicked = isPlot && laneNames && items.some((item) => item.lines[0].cell("lane"));
    const chosenItems = isPicked ? items.filter((item) => laneNames.includes(item.lines[0].cell("laneName")))
      : isPlot ? first(items, USUAL.series, isInView) : isStates ? items : [...ofKind("spans"), ...ofKind("events")];
    for (const item of chosenItems) usual.add(item);
  }
  return usual;
}

/** Returns whether that changed anything. @param {Group[]} groups @param {Set<Group | Item>} usual */
export function makeUsual(groups, usual) {
  const changed = [...groups.filter((group) => !group.isPlot), ...groups.flatMap((group) => group.items)]
    .filter((each) => Boolean(each.isUsual) !== usual.has(each));
  for (const each of changed) each.isUsual = usual.has(each);
  return changed.length > 0;
}

/** All tracks and plots, each with its costliest items first. This is work for TileStore.settle. @param {Run} run */
export function contentsOf(run) {
  const [plots, tracks] = [plotsOf(run), tracksOf(run)];
  for (const group of [...plots, ...tracks]) {
    group.items.sort((a, b) => Number(b.column?.isHeadline ?? 0) - Number(a.column?.isHeadline ?? 0) || b.cost - a.cost);
    group.items.forEach((item, index) => {
      item.colourPlace = item.colourName ? placeOf(item.colourName) : index;
      item.colour = colourAt(item.colourPlace);
    });
  }
  chooseUsualPlots(plots);
  makeUsual([...plots, ...tracks], usualIn([...plots, ...tracks], run));
  const inOrder = (/** @type {string} */ a, /** @type {string} */ b) => a.localeCompare(b, "en", { numeric: true });
  const laneOf = (/** @type {Group} */ track) => `${track.items[0].lines[0].table.name} ${track.items[0].lines[0].cell("lane")}`;
  return [...plots, ...tracks].sort((a, b) => a.rank - b.rank
    || (a.rank === LANE ? inOrder(a.note, b.note) || inOrder(laneOf(a), laneOf(b)) : 0));
}

/** Tells which items the user sees, leaving the filter aside. @param {import("../address.js").Address} address */
export function choicesIn(address) {
  const [shown, hidden] = [new Set(address.getAll("show")), new Set(address.getAll("hide"))];
  return (/** @type {Group} */ group, /** @type {Item} */ item) => shown.has(item.id)
    || (!hidden.has(item.id) && !hidden.has(group.id) && ((item.isUsual && group.isUsual) || shown.has(group.id)));
}

/**
 * The changes to the address that show or hide an item, or else a whole group.
 * @param {import("../address.js").Address} address @param {Group} group @param {Item | undefined} item @param {boolean} isShown
 */
export function chosen(address, group, item, isShown) {
  const affected = new Set(item ? [item.id] : [group.id, ...group.items.map((each) => each.id)]);
  const others = (/** @type {string} */ field) => address.getAll(field).filter((id) => !affected.has(id));
  const id = (item ?? group).id;
  return { show: [...others("show"), isShown ? id : ""], hide: [...others("hide"), isShown ? "" : id] };
}

/**
 * The groups to draw, each with its items. A filter searches all items, not only the chosen ones.
 * What the field "lead" names is the evidence of a finding or a row, and comes first.
 * @param {Group[]} groups @param {import("../address.js").Address} address @param {Axis} axis
 */
export function shownOf(groups, address, axis) {
  const filter = address.get("filter").trim();
  const [matches, isChosen, leads] = [matcherOf(filter), choicesIn(address), new Set(address.getAll("lead"))];
  let found = 0;
  return groups.map((group) => {
    const placed = group.items.filter((item) => item.lines.some((line) => line.table.countOn(axis)));
    const items = placed.filter((item) => (filter ? matches(`${group.title} ${item.name} ${item.column?.name ?? ""}`) && found++ < MOST_FOUND
      : isChosen(group, item) || leads.has(item.id) || (leads.has(group.id) && item.isUsual)))
      .sort((a, b) => Number(leads.has(b.id)) - Number(leads.has(a.id)));
    const isOneLine = Boolean(group.isStates) && !filter;
    const drawn = isOneLine ? items : items.slice(0, MOST_FOUND);
    return { group, items: drawn, hiddenCount: placed.length - drawn.length, isOneLine, leads: leads.has(group.id) || leads.has(items[0]?.id) };
  }).filter(({ items }) => items.length).sort((a, b) => Number(b.leads) - Number(a.leads));
}
