// A histogram for each event. A bar leads to the longest of its spans.
import { colourOf } from "../colours.js";
import { button, fill, make, rove, titled, toolbar } from "../dom.js";
import { amount, counted, distinguish, exactAmount, figure, heading, matcherOf } from "../format.js";
import { labelsOf, notesOf } from "../timeline/contents.js";

/** @typedef {import("../data/events.js").SpanEvent} SpanEvent */
/** @typedef {import("../timeline/timeline.js").Timeline} Timeline */

const FIRST_EVENTS = 12;

/** @param {SpanEvent} event @param {Axis} axis @param {string} colour @param {Timeline} timeline */
function barsOf(event, axis, colour, timeline) {
  const buckets = event.buckets[axis];
  // Buckets differ in width, so it is a bar's area that shows its count.
  const widths = buckets.map(({ from, to }) => Math.log1p((to - from) / (from + 1)) || Number.EPSILON);
  const most = Math.max(...buckets.map((bucket, index) => bucket.count / widths[index]));
  const bars = buckets.map(({ shortest, count, longest, row }, index) => {
    if (!count) return make("span");
    const bar = make("i");
    Object.assign(bar.style, { height: `${100 * count / widths[index] / most}%`, background: colour });
    const lengths = shortest < longest ? `${exactAmount(axis, shortest)} to ${exactAmount(axis, longest)}` : exactAmount(axis, longest);
    return button(bar, async () => timeline.reveal(await event.line.table.row(row), axis), `${counted(count, "span")} of ${lengths}`);
  });
  const whole = widths.reduce((sum, width) => sum + width, 0);
  bars.forEach((bar, index) => { bar.style.width = `${Math.min(100, 15 * bars.length) * widths[index] / whole}%`; });
  rove(bars.filter((bar) => bar instanceof HTMLButtonElement));
  return make("div", "bars", ...bars);
}

/** @param {import("../data/table.js").Table} table @param {SpanEvent[]} events @param {import("./run_view.js").Context} context */
export function histogramSection(table, events, { timeline, address, signal }) {
  const countOf = (/** @type {SpanEvent} */ event, /** @type {Axis} */ axis) => event.buckets[axis].reduce((sum, { count }) => sum + count, 0);
  const axes = table.axes.filter((axis) => events.some((event) => countOf(event, axis) > 1));
  // The length of a stretch of activity does not tell how long its thread ran.
  if (!timeline || !axes.length || table.busyColumn) return undefined;
  const [labelOf, noteOf] = [labelsOf(table), notesOf(timeline.run)];
  const hasSeveralInputs = new Set(events.map(({ line }) => line.cell("input"))).size > 1;
  const grid = make("div", "histograms");
  let eventCount = FIRST_EVENTS;

  const draw = () => {
    const axis = axes.includes(timeline.axis) ? timeline.axis : axes[0];
    const matches = matcherOf(address.get("filter"));
    const costOf = (/** @type {SpanEvent} */ event) => event.buckets[axis].reduce((sum, { count, longest }) => sum + count * longest, 0);
    const found = events.filter((event) => event.buckets[axis].length && matches(labelOf(event.line))).sort((a, b) => costOf(b) - costOf(a));
    const shown = found.slice(0, eventCount);
    const names = distinguish(shown.map(({ line }) => labelOf(line) || table.title), 24);
    fill(grid, ...shown.map((event, index) => {
      const buckets = event.buckets[axis];
      const label = labelOf(event.line) || table.title;
      return make("figure", "",
        make("figcaption", "", titled(make("b", "", names[index]), label), hasSeveralInputs && make("span", "soft", noteOf(event.line)),
          make("span", "soft", counted(countOf(event, axis), "span"))),
        barsOf(event, axis, colourOf(label), timeline),
        make("div", "ends soft", make("span", "", amount(axis, buckets[0].shortest)), make("span", "", amount(axis, buckets[buckets.length - 1].longest))));
    }), !found.length && make("p", "soft", "No name matches the timeline's filter."),
    found.length > eventCount && button(`More of the ${figure(found.length)}`, () => {
      eventCount *= 4;
      draw();
    }));
  };
  address.watch(["axis", "filter"], draw, signal);
  return make("section", "", toolbar(`${heading(table.title)} by length`),
    make("p", "soft", "Lengths are on a logarithmic scale, and a bar's area is its count. A bar leads to the longest of its spans."), grid);
}
