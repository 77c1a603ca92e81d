// Messages between a phone and its network, drawn as arrows from one to the other.
import { make, rove } from "../dom.js";
import { inWords, titleOf } from "../format.js";

/** @typedef {import("../data/table.js").Table} Table */
/** @typedef {import("../data/table.js").Row} Row */

/** @param {Table} table @param {string} name */
const named = (table, name) => table.columns.find((column) => column.name === name);

/** @param {Table} table */
export const isConversation = (table) => table.kind === "events" && table.columnOf("label")?.type === "text"
  && Boolean(named(table, "direction") && named(table, "details") && table.columnOf("start"));

/** @param {Table} table @param {Row[]} rows @param {number} picked @param {(index: number) => void} onPick */
export function conversationOf(table, rows, picked, onPick) {
  const [time, label, direction, details] = /** @type {Column[]} */ ([table.columnOf("start"), table.columnOf("label"), named(table, "direction"), named(table, "details")]);
  const further = table.columns.filter((column) => column.type === "text" && !column.role && column !== direction && column !== details);
  const sim = named(table, "subscription");
  const hasSims = sim && new Set(rows.map((row) => row.cell(sim)).filter(Boolean)).size > 1;
  const elements = rows.map((row, index) => {
    const about = [hasSims && row.cell(sim) && `SIM ${row.cell(sim)}`, ...further.map((column) => inWords(column, row.cell(column)))].filter(Boolean).join(" · ");
    const way = ["uplink", "downlink"].find((each) => each === row.cell(direction)) ?? "";
    const element = make("tr", index === picked ? "chosen" : "", make("td", "number", row.cell(time)),
      make("td", "", make("div", `arrow ${way}`, row.cell(label) || "message")), make("td", "", make("span", "soft", `${about} `), inWords(details, row.cell(details))));
    element.addEventListener("click", () => onPick(index));
    element.addEventListener("keydown", (event) => event.key === "Enter" && onPick(index));
    return element;
  });
  rove(elements);
  return make("table", "", make("thead", "", make("tr", "", make("th", "number", titleOf(time)),
    make("th", "", make("div", "sides-of-talk", make("span", "", "phone"), make("span", "", "network"))), make("th", "", titleOf(details)))),
  make("tbody", "", ...elements));
}
