// The top of the page: what the batch holds, in a few figures.
import { make } from "../report/page/dom.js";
import { figure } from "../report/page/format.js";
import { lossText, size } from "./loss.js";

/** @param {string} name @param {string} value */
const total = (name, value) => make("div", "", make("dt", "", name), make("dd", "", value));

/** @param {Cells[]} inputs */
export function totalsOf(inputs) {
  const read = inputs.filter((input) => input.bytes);
  const distinct = read.filter((input) => Number(input.in_totals));
  const failing = distinct.filter((input) => Number(input.failures));
  const sum = (/** @type {string} */ name) => distinct.reduce((sofar, input) => sofar + Number(input[name]), 0);
  const days = read.flatMap((input) => [input.first_utc, input.last_utc]).filter(Boolean).map((time) => time.slice(0, 10)).sort();
  return make("header", "", make("h1", "", "Converted logs"), make("dl", "figures",
    total("inputs read", `${figure(read.length)} of ${figure(inputs.length)}`),
    distinct.length < read.length && total("left out of the totals", figure(read.length - distinct.length)),
    failing.length > 0 && total("logs with failures", figure(failing.length)),
    read.length > 0 && total("size of the logs", size(sum("bytes"))),
    read.length > 0 && total("of it lost", lossText(sum("lost_bytes"), sum("bytes"), sum("unmeasured_problems") > 0)),
    days.length > 0 && total("recorded (UTC)", [...new Set([days[0], days.at(-1)])].join(" to "))));
}
