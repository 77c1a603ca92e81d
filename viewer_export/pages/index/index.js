// Puts the index page together: the totals, the inputs, and the roll-ups.
import { Address } from "../report/page/address.js";
import { fill } from "../report/page/dom.js";
import { learn } from "../report/page/format.js";
import { inputsSection } from "./inputs.js";
import { rollUpSections } from "./roll_ups.js";
import { rowsOf } from "./table.js";
import { totalsOf } from "./totals.js";

/** @type {{tables: BatchTable[], words: RunData["words"]}} */
const { tables, words } = JSON.parse(document.getElementById("data")?.textContent ?? "");
learn(words);
const inputs = tables.filter((table) => table.name === "index").flatMap(rowsOf);
const address = new Address();

fill(/** @type {HTMLElement} */ (document.querySelector("main")),
  totalsOf(inputs),
  inputsSection(inputs, address),
  ...rollUpSections(tables.filter((table) => table.name !== "index"), address));
requestAnimationFrame(() => setTimeout(() => { document.body.dataset.drawn = String(performance.now()); }));
