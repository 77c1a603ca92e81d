// Says what the timeline does not show, and why.
import { make } from "../dom.js";
import { figure } from "../format.js";

/** @param {import("../data/run.js").Run} run @param {Axis} axis */
export function notices(run, axis) {
  const elsewhere = run.placed.filter((table) => !table.countOn(axis) && table.axes.some((other) => table.countOn(other)));
  const partly = run.placed.filter((table) => !elsewhere.includes(table) && table.countOn(axis) < table.data.count);
  const lackOf = (/** @type {TableData["pyramids"]} */ pyramids) => (axis !== "time" && pyramids[axis] ? `no count of ${axis}` : "no time that can be believed");
  return [
    elsewhere.length > 0 && `Not on this axis: ${elsewhere.map(({ kind, title }) => (kind === "samples" ? `the plots of ${title}` : title)).join(", ")}.`,
    ...partly.map(({ title, data: { count, pyramids } }) => `${figure(count - (pyramids[axis]?.count ?? 0))} of the ${figure(count)} rows of `
      + `${title} have ${lackOf(pyramids)}, so they are not on the timeline.`),
  ].map((text) => text && make("p", "soft", text));
}
