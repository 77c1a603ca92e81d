// The list of inputs: the worst first, with what failed or was damaged in words.
import { choice, fill, make, searchBox, toolbar } from "../report/page/dom.js";
import { amount, figure, matcherOf } from "../report/page/format.js";
import { lossCell, size } from "./loss.js";
import { link, numberIn, PagedTable, pathLink } from "./table.js";

const PAGE_ROWS = 25;
const FOLDED_LETTERS = 120;

/** From the worst to the best. */
const STATUSES = [
  { name: "failed", meaning: "It could not be converted, and is in no figure here." },
  { name: "damaged", meaning: "All that could be read was converted. A loss reads ≥ or “unknown” if some damage, such as a missing part, has no known size." },
  { name: "not a log", meaning: "It is empty, or in no format that diagconv reads." },
  { name: "converted", meaning: "It was read whole, with no damage." },
];

/** @param {string} status */
const badge = (status) => make("span", `status ${status.replaceAll(" ", "-")}`, status);

/** @param {Cells} input */
const severityOf = (input) => STATUSES.findIndex((status) => status.name === input.status);

/** A loss of unknown size may be any, so it ranks as if it were 1%: above a stray byte, and below a large hole. @param {Cells} input */
const lossRankOf = (input) => (input.bytes ? Math.max(Number(input.lost_percent), Number(input.unmeasured_problems) ? 1 : 0) : undefined);

/** A log that could not be converted may hide anything. Next come the failures that logs tell of, and then damage. @param {Cells} a @param {Cells} b */
function worstFirst(a, b) {
  return Number(b.status === "failed") - Number(a.status === "failed") || Number(b.failures) - Number(a.failures) ||
    severityOf(a) - severityOf(b) || (lossRankOf(b) ?? 0) - (lossRankOf(a) ?? 0) || Number(b.problems) - Number(a.problems);
}

/** A long one is folded after a sentence. @param {string} text */
function explanation(text) {
  const end = text.lastIndexOf(". ", FOLDED_LETTERS) + 1 || text.indexOf(". ") + 1;
  if (text.length < 1.5 * FOLDED_LETTERS || !end) return text;
  return make("details", "", make("summary", "", text.slice(0, end)), text.slice(end + 1));
}

/** @type {Field[]} */
const FIELDS = [
  { name: "input", title: "input", description: "A link leads to its report.",
    show: (row) => pathLink(row.input, row.report || row.folder), rank: (row) => row.input },
  { name: "failures", title: "failures", isNumber: true, description: "How many failures its findings tell of.",
    show: (row) => row.failures && make("span", Number(row.failures) ? "status failed" : "soft", figure(Number(row.failures))),
    rank: (row) => numberIn(row.failures), isNeeded: (row) => Number(row.failures) > 0 },
  { name: "status", title: "status", show: (row) => badge(row.status), rank: severityOf },
  { name: "lost", title: "lost", isNumber: true, description: "The share of its bytes that could not be read.", show: lossCell, rank: lossRankOf },
  { name: "explanation", title: "explanation", takesRest: (row) => !row.bytes,
    show: (row) => make("div", "", row.what_failed && make("div", "what-failed", explanation(row.what_failed)), explanation(row.explanation)),
    rank: (row) => row.what_failed || row.explanation || undefined },
  { name: "format", title: "format", show: (row) => row.format, rank: (row) => row.format || undefined },
  { name: "start", title: "start (UTC)", show: (row) => row.first_utc.slice(0, 19).replace("T", " "),
    rank: (row) => (row.first_utc ? Date.parse(row.first_utc) : undefined) },
  { name: "duration", title: "duration", isNumber: true, show: (row) => row.duration_s && amount("time", Number(row.duration_s) * 1e9),
    rank: (row) => numberIn(row.duration_s) },
  { name: "size", title: "size", isNumber: true, description: "After unpacking.", show: (row) => row.bytes && size(Number(row.bytes)),
    rank: (row) => numberIn(row.bytes) },
];

/** @param {Cells} input */
const searchedText = (input) => [input.input, input.status, input.format, input.first_utc.replace("T", " "), input.note, input.what_failed, input.explanation].join(" ");

/** @param {Cells[]} inputs @param {import("../report/page/address.js").Address} address */
export function inputsSection(inputs, address) {
  const rows = [...inputs].sort(worstFirst);
  const countOf = (/** @type {string} */ status) => rows.filter((row) => row.status === status).length;
  const statuses = STATUSES.filter((status) => countOf(status.name));
  const names = ["", ...statuses.map((status) => status.name)];

  const table = new PagedTable("inputs", PAGE_ROWS, address);
  table.setFields(FIELDS.filter((field) => !rows.length || rows.some((row) => field.isNeeded?.(row) ?? field.rank(row) !== undefined)));
  const statusChoice = choice(names.map((name) => (name ? `${figure(countOf(name))} ${name}` : `All ${figure(rows.length)}`)), (index) =>
    address.set({ status: names[index], [table.pageKey]: undefined }));
  statusChoice.element.hidden = statuses.length < 2;
  const search = searchBox("Filter the inputs", (filter) => address.set({ filter, [table.pageKey]: undefined }, true));
  const legend = make("dl", "legend");

  address.watch(["status", "filter"], () => {
    const chosen = names.includes(address.get("status")) ? address.get("status") : "";
    const isChosen = (/** @type {string} */ status) => !chosen || status === chosen;
    const matches = matcherOf(address.get("filter"));
    if (search.value !== address.get("filter")) search.value = address.get("filter");
    statusChoice.press(names.indexOf(chosen));
    table.show(rows.filter((row) => isChosen(row.status) && matches(searchedText(row))));
    fill(legend, ...statuses.filter(({ name }) => isChosen(name)).flatMap(({ name, meaning }) => [make("dt", "", badge(name)), make("dd", "", meaning)]));
  });

  const tools = toolbar("Inputs", statusChoice.element, search, link("index.csv", "index.csv"));
  return Object.assign(make("section", "", tools, table.element, legend), { id: "inputs" });
}
