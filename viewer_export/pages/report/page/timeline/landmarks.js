// Places in a log that are worth a jump: its damage, and the stretches between its long silences.
import { allOf, nextStart, occupied, rowsIn } from "../data/pyramid.js";

/** @typedef {import("../data/run.js").Run} Run */

/** A silence is long if it takes this share of the log. */
const LONG_SILENCE = 1 / 20;
const MOST_FLAGGED_TIMES = 5;

/** Damage that is known by its offset lies at the time of the record before it. @param {Run} run @param {Problem["places"][0]} place */
async function timeOfPlace(run, { input, offset }) {
  const [table] = run.placed.filter((each) => each.columnOf("offset") && each.countOn("time") && each.lines.some((line) => line.cell("input") === input))
    .sort((a, b) => b.data.count - a.data.count);
  const { before, after } = await table?.rowsAround(input, offset) ?? {};
  const [from, to] = [before, after].map((row) => row?.extent("time")?.start);
  // A window lacks the records outside it, so it tells only of damage between two of its own.
  return run.data.window && !(Number(from) <= Number(to)) ? undefined : from ?? to;
}

/**
 * A profiler's samples have no offsets, but those next to damage are flagged. These are the first of
 * them in each log. This is work for TileStore.settle. @param {Run} run
 */
function flaggedSamples(run) {
  const all = run.placed.filter((table) => table.kind === "samples").flatMap((table) => table.strips).filter((strip) => !strip.isTrusted);
  return [...new Set(all.map(({ line }) => line.cell("input")))].flatMap((input) => {
    const strips = all.filter(({ line }) => line.cell("input") === input);
    const starts = [-Infinity];
    while (starts.length <= MOST_FLAGGED_TIMES) starts.push(nextStart(strips, "time", starts[starts.length - 1], 1));
    return starts.filter(Number.isFinite).flatMap((start) =>
      rowsIn(strips, { axis: "time", from: start - 1, to: start + 1 }).find((row) => row.extent("time")?.start === start) ?? []);
  });
}

/** Where the damage lies in time, as far as the page can tell. @param {Run} run */
export async function damageOf(run) {
  const damage = run.data.problems.filter((problem) => !problem.harmless);
  const flagged = damage.length ? await run.store.settle(() => flaggedSamples(run)) : [];
  const marks = await Promise.all(damage.flatMap((problem) => [
    ...problem.places.map(async (place) => ({ problem, input: place.input, position: await timeOfPlace(run, place) ?? NaN })),
    ...flagged.filter((row) => problem.kind === `${row.cell(/** @type {Column} */ (row.table.columnOf("status")))}_sample`)
      .map((row) => ({ problem, input: row.strip.line.cell("input"), position: row.extent("time")?.end ?? NaN }))]));
  return marks.filter(({ position }) => !Number.isNaN(position));
}

/** Nothing, unless the log is mostly silent. A state may last through a silence, so spans count last. @param {Run} run */
export function stretchesBetweenSilences(run) {
  const [first, last] = run.ranges.time ?? [0, 0];
  const timed = run.placed.filter((table) => table.countOn("time"));
  const hasWork = timed.some((table) => table.kind === "spans" && table.columnOf("laneName"));
  const telling = timed.filter((table) => hasWork || table.kind !== "spans");
  const { parts, length } = occupied((telling.length ? telling : timed).flatMap((table) => table.strips), allOf("time"), (last - first) * LONG_SILENCE);
  return parts.length > 1 && length < (last - first) / 2 ? parts : [];
}
