// The events of a table of spans, each with its histograms. histogram.h describes their tile.

/** @typedef {import("./table.js").Table} Table */
/**
 * `row` is that of the longest. The bucket takes lengths of at least `from` and less than `to`.
 * @typedef {{count: number, shortest: number, longest: number, rowOfShortest: number, row: number, from: number, to: number}} Bucket
 */
/** @typedef {{line: import("./table.js").Line, buckets: Record<Axis, Bucket[]>}} SpanEvent */

/** @type {Axis[]} */
const AXES = ["time", "packets", "cycles"];

/** Each event comes with one of its lines, which names it. @param {Table} table @returns {Promise<SpanEvent[]>} */
export async function eventsOf(table) {
  /** @type {SpanEvent[]} */
  const events = [];
  for (const line of table.lines) {
    if (line.data.event !== undefined) events[line.data.event] ??= { line, buckets: { time: [], packets: [], cycles: [] } };
  }
  const tile = await table.store.load(table.data.histogramTile ?? -1);
  for (let place = 0; tile && place < tile.rowCount; place++) {
    const [axis, count, shortest, longest, rowOfShortest, row, from, to] = [0, 1, 2, 3, 4, 5, 6, 7].map((column) => tile.column(column).numbers[place]);
    events[tile.strips[place]].buckets[AXES[axis]].push({ count, shortest, longest, rowOfShortest, row, from, to });
  }
  return events;
}

/**
 * If each row of a summary is of one event, this finds the table's events for a row. A row that is of
 * a whole merged run has one in each log that marks it.
 * @param {import("./summary.js").Summary} summary @param {Table} table @param {SpanEvent[]} events
 * @param {Map<string, string>} logs of a merged run
 */
export function eventFinder(summary, table, events, logs) {
  const names = table.data.keyColumns.slice(0, table.data.eventKeyCount);
  const keys = summary.keys.filter((column) => names.includes(column.name));
  const fits = keys.length === summary.keys.length && keys.length === names.length && table.columnOf("label");
  return fits && ((/** @type {string[]} */ row) =>
    events.filter(({ line }) => keys.every((column) => line.keyCell(column.name) === summary.cell(row, column)
      || (column.role === "input" && !logs.has(summary.inputOf(row))))));
}
