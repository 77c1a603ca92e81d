// Places in a log that are worth a jump: its damage, and the stretches between its long silences.
import { allOf, occupied } from "../data/pyramid.js";

/** @typedef {import("../data/run.js").Run} Run */

/** A silence is long if it takes this share of the log. */
const LONG_SILENCE = 1 / 20;

/**
 * Damage lies where the record before it ends. Events stand in many tables, of which the largest
 * will do, but each sample stands in only one. @param {Run} run @param {Problem["places"][0]} place
 */
async function timeOfPlace(run, { input, offset }) {
  const tables = run.placed.filter((each) => each.columnOf("offset") && each.countOn("time") && each.lines.some((line) => line.cell("input") === input))
    .sort((a, b) => b.data.count - a.data.count).filter((table, index, all) => !index || (table.kind === "samples" && all[0].kind === "samples"));
  const found = await Promise.all(tables.map((table) => table.rowsAround(input, offset)));
  const from = Math.max(...found.map(({ before }) => before?.extent("time")?.end ?? -Infinity));
  const to = Math.min(...found.map(({ after }) => after?.extent("time")?.end ?? Infinity));
  // A window lacks the records outside it, so it tells only of damage between two of its own.
  if (run.data.window) return Number.isFinite(to - from) && from <= to ? from : NaN;
  return Number.isFinite(from) ? from : Math.min(...found.map(({ after }) => after?.extent("time")?.start ?? Infinity));
}

/** Where the damage lies in time, as far as the page can tell. @param {Run} run */
export async function damageOf(run) {
  const marks = await Promise.all(run.data.problems.filter((problem) => !problem.harmless).flatMap((problem) =>
    problem.places.map(async (place) => ({ problem, input: place.input, position: await timeOfPlace(run, place) }))));
  return marks.filter(({ position }) => Number.isFinite(position));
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
