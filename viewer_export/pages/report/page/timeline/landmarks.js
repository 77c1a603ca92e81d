// Places in a log that are worth a jump: its damage, and the stretches between its long silences.
import { allOf, occupied } from "../data/pyramid.js";

/** @typedef {import("../data/run.js").Run} Run */

/** A silence is long if it takes this share of the log. */
const LONG_SILENCE = 1 / 20;

/**
 * Damage is known by its offset, and lies at the time of the record before it. The offsets of a
 * merged run are of several logs, and a window lacks the records around them.
 * @param {Run} run
 */
export async function damageOf(run) {
  const [table] = run.placed.filter((each) => !run.isMerged && each.columnOf("offset") && each.countOn("time")).sort((a, b) => b.data.count - a.data.count);
  const marks = await Promise.all(run.data.problems.filter((problem) => table && !run.data.window && !problem.harmless).flatMap((problem) =>
    problem.offsets.map(async (offset) => ({ problem, offset, position: (await table.rowNear(offset))?.extent("time")?.start ?? NaN }))));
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
