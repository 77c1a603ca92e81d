// One run: its tables, and how far they reach on each axis.
import { learn, shortPaths } from "../format.js";
import { allOf, summarise } from "./pyramid.js";
import { Table } from "./table.js";
import { TileStore } from "./tile_store.js";

/** @type {Axis[]} */
const AXES = ["time", "packets", "cycles"];
/** Before its network tells it the time, a device counts from some earlier year. */
export const EARLIEST_TRUE_UTC = Date.UTC(2000) * 1000;
/** Tables whose times of day agree within this many microseconds share a clock. */
const SAME_CLOCK = 2000;

/** What a line is placed under: a lane, whatever the table, or else its table and a flow's route. @param {import("./table.js").Line} line */
export function trackKeyOf(line) {
  const { table } = line;
  const route = table.columnOf("endLane") && `${line.cell("lane")}>${line.cell("endLane")}`;
  const isInLane = table.columnOf("lane") && !route && !line.isRest;
  return [line.cell("input"), line.cell("group"), ...(isInLane ? [table.columnOf("lane")?.name, line.cell("lane")] : [table.name, route])]
    .filter(Boolean).join("/");
}

export class Run {
  /** @param {RunData} data */
  constructor(data) {
    this.data = data;
    this.store = new TileStore(data);
    this.tables = data.tables.map((table) => new Table(table, this.store));
    // A keyword that names a series, as in a summary of metrics, has the title of that series.
    learn([...data.words, ...this.tables.flatMap((table) => table.series).map(({ name, title }) => /** @type {[string, string]} */ ([name, title]))]);
    this.placed = this.tables.filter((table) => table.axes.length);
    this.isMerged = this.tables.some((table) => table.columnOf("input"));
    /** The logs of a merged run. Rows that are of the whole run name that as their input. */
    this.inputs = [...new Set(this.tables.flatMap((table) => table.lines.map((line) => line.cell("input"))))]
      .filter((input) => input && input !== data.input);
    this.inputNames = new Map(shortPaths(this.inputs).map((name, index) => [this.inputs[index], name]));
    this.shareOrigins();
    /** @type {Partial<Record<Axis, [number, number]>>} */
    this.ranges = {};
    /** @type {Axis[]} */
    this.axes = [];
  }

  /** The instants of a thread count its packets from the same reading as its spans. */
  shareOrigins() {
    const lines = this.placed.flatMap((table) => table.lines)
      .sort((a, b) => Number(b.table.kind === "spans") - Number(a.table.kind === "spans"));
    for (const axis of /** @type {const} */ (["packets", "cycles"])) {
      /** @type {Map<string, bigint>} */
      const origins = new Map();
      for (const line of lines) {
        const own = line.data[axis];
        if (own === undefined) continue;
        const origin = origins.get(trackKeyOf(line)) ?? BigInt(own);
        origins.set(trackKeyOf(line), origin);
        line.shifts[axis] = Number(BigInt(own) - origin);
      }
    }
  }

  /** Reads the roots of the pyramids. This comes before all other use. */
  async open() {
    this.axes = [];
    for (const axis of AXES) {
      const strips = this.placed.flatMap((table) => table.strips);
      const { start, end, count } = await this.store.settle(() => summarise(strips, allOf(axis)));
      // A counter that never moves is no axis.
      if (!count || (start === end && this.axes.length)) continue;
      const margin = start === end && axis === "time" ? 500_000 : 0;
      this.axes.push(axis);
      this.ranges[axis] = [start - margin, end + (margin || Number(start === end))];
    }
    const [first, last] = this.data.window ?? [];
    const time = this.ranges.time;
    if (time && first !== undefined && last !== undefined && first < last) {
      const isOpen = (/** @type {number} */ end) => Math.abs(end) > 8e18;
      this.ranges.time = [isOpen(first) ? Math.min(time[0], last - 1) : first, isOpen(last) ? Math.max(time[1], first + 1) : last];
    }
  }

  /** The axis that was asked for, unless that would hide its window, most of its rows, or a whole table of spans or periods. @returns {Axis} */
  firstAxis() {
    const count = (/** @type {Axis} */ axis) => this.placed.filter((table) => table.kind !== "events")
      .reduce((sum, table) => sum + table.countOn(axis), 0);
    const isOnlyInTime = (/** @type {Table} */ table) => table.kind !== "events" && table.axes.length === 1 && table.countOn("time")
      && (table.kind === "spans" || table.columnOf("length"));
    const needsTime = this.isMerged || this.data.window || this.placed.some(isOnlyInTime);
    const counters = needsTime ? [] : AXES.slice(Math.max(1, AXES.indexOf(this.data.axis)));
    const counter = this.data.axis !== "time" && counters.find((axis) => this.axes.includes(axis) && 2 * count(axis) >= count("time"));
    return counter || (this.axes[0] ?? "time");
  }

  /** The time of day at the time 0, if that is the same for all that the timeline shows. */
  utcAtZero() {
    const timed = this.placed.filter((table) => table.countOn("time"));
    const stamps = timed.flatMap((table) => table.data.utcAtZero ?? []);
    const isShared = this.isMerged || stamps.length === 2 * timed.length;
    const least = Math.min(...stamps);
    return stamps.length && isShared && least > EARLIEST_TRUE_UTC && Math.max(...stamps) - least < SAME_CLOCK ? least : undefined;
  }
}
