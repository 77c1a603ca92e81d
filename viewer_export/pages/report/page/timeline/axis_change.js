// Keeps the zoom when the axis changes. Each end of a span is known on both axes, so a position
// between two ends lies as far between them on the other. Every lane counts its own packets, so
// each is carried over by itself. This is work for TileStore.settle.
import { allOf, nextStart, rowsIn, summarise } from "../data/pyramid.js";

/** @typedef {import("../data/table.js").Strip} Strip */

/** @param {number} position @param {number[]} before @param {number[]} after each a position on the old and on the new axis */
function between(position, before, after) {
  const share = after[0] > before[0] ? (position - before[0]) / (after[0] - before[0]) : 0;
  return before[1] + share * (after[1] - before[1]);
}

/** @param {Strip[]} strips of one lane @param {number} position @param {Axis} axis @param {Axis} other */
function onOtherAxis(strips, position, axis, other) {
  const [here, there] = [summarise(strips, allOf(axis)), summarise(strips, allOf(other))];
  const ends = [[here.start, there.start], [here.end, there.end]];
  if (position <= here.start || position >= here.end) return between(position, ends[0], ends[1]);
  const starts = [position, nextStart(strips, axis, position, -1), nextStart(strips, axis, position, 1)].filter(Number.isFinite);
  for (const row of starts.flatMap((from) => rowsIn(strips, { axis, from: from - 1, to: from + 1 }))) {
    const [old, next] = [row.extent(axis), row.extent(other)];
    if (old && next) ends.push([old.start, next.start], [old.end, next.end]);
  }
  ends.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const after = ends.findIndex(([end]) => end > position);
  return between(position, ends[after - 1], ends[after]);
}

/**
 * The ends of the view that holds what each lane has in this one. If that is nothing, the first lane decides.
 * @param {Strip[][]} lanes @param {import("../data/pyramid.js").Stretch} stretch @param {Axis} other
 */
export function viewOnOtherAxis(lanes, stretch, other) {
  const { axis, from, to } = stretch;
  const inView = lanes.map((strips) => ({ strips, ...summarise(strips, stretch) })).filter(({ count }) => count);
  const ends = inView.length > 1 ? inView.flatMap(({ strips, start, end }) => [Math.max(from, start), Math.min(to, end)].map((each) => onOtherAxis(strips, each, axis, other)))
    : [inView[0]?.strips ?? lanes[0]].flatMap((strips) => (strips ? [from, to].map((each) => onOtherAxis(strips, each, axis, other)) : []));
  return [Math.min(...ends), Math.max(...ends)];
}
