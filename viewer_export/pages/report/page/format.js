// Numbers and names for people.

const LONG_WORD = 16;

const twoDecimals = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const allDecimals = new Intl.NumberFormat("en", { maximumFractionDigits: 9 });

/** @param {number} value */
export function figure(value) {
  return (Math.abs(value) < 1 ? threeDigits : twoDecimals).format(value);
}

/** @param {number} share from 0 to 1 */
export function percent(share) {
  return `${threeDigits.format(100 * share)}%`;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A factor and a unit that suit amounts of this size. @param {Axis} axis @param {number} size @returns {[number, string]} */
export function unitFor(axis, size) {
  /** @type {[number, string][]} */
  const units = axis === "time" ? [[1e9, " s"], [1e6, " ms"], [1e3, " µs"], [1, " ns"]]
    : [[1e9, " G"], [1e6, " M"], [1e3, " k"], [1, ""]];
  return units.find(([factor]) => Math.abs(size) >= factor) ?? units[units.length - 1];
}

/** A length, rounded. @param {Axis} axis @param {number} length */
export function amount(axis, length) {
  if (axis !== "time") return `${figure(Math.round(length))} ${axis}`;
  const [wholeSeconds, minutes] = [Math.round(length / 1e9), Math.round(length / 60e9)];
  if (minutes >= 60) return `${figure(Math.floor(minutes / 60))} h ${minutes % 60} min`;
  if (wholeSeconds >= 120) return `${Math.floor(wholeSeconds / 60)} min ${wholeSeconds % 60} s`;
  const [factor, unit] = unitFor(axis, length || 1e9);
  return figure(length / factor) + unit;
}

/** A length with all its digits. @param {Axis} axis @param {number} length */
export function exactAmount(axis, length) {
  const [factor, unit] = axis === "time" ? unitFor(axis, length || 1e9) : [1, ` ${axis}`];
  return allDecimals.format(length / factor) + unit;
}

/** @param {bigint} nanoseconds @param {number} decimals */
export function seconds(nanoseconds, decimals) {
  const digits = String(nanoseconds < 0n ? -nanoseconds : nanoseconds).padStart(10, "0");
  return `${nanoseconds < 0n ? "-" : ""}${digits.slice(0, -9)}.${digits.slice(-9).slice(0, decimals)}`;
}

/** A position as the CSV files and --window count it. @param {Axis} axis @param {number} position */
export function plainPosition(axis, position) {
  return axis === "time" ? seconds(BigInt(Math.round(position)), 9).replace(/\.?0*$/, "") : figure(Math.round(position));
}

/** @param {Axis} axis @param {number} from @param {number} [to] */
export function place(axis, from, to) {
  const rest = to === undefined ? "" : ` to ${plainPosition(axis, to)}`;
  return `${plainPosition(axis, from)}${rest} ${axis === "time" ? "s" : axis}`;
}

/** In ISO 8601. @param {number} microseconds since 1970 */
export function timeOfDay(microseconds) {
  const milliseconds = Math.floor(microseconds / 1000);
  const rest = Math.min(999, Math.max(0, Math.floor(microseconds - 1000 * milliseconds)));
  return new Date(milliseconds).toISOString().replace("Z", `${String(rest).padStart(3, "0")}Z`);
}

/** The least of 1, 2 and 5 times a power of ten that is no smaller. @param {number} rough */
export function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((each) => each * power >= rough) ?? 10);
}

/** The words for each keyword of the page, as glossary.h gives them. @type {Map<string, string>} */
const glossary = new Map();

/** @param {Iterable<[string, string]>} words for keywords */
export function learn(words) {
  for (const [keyword, text] of words) glossary.set(keyword, text);
}

/** A text cell, with its keywords in words: "rrc_setup no_answer" gives "RRC setup no answer". @param {Column | undefined} column @param {string} cell */
export function inWords(column, cell) {
  if (column?.form === "keywords") return cell.replace(/[^ ]+/g, (keyword) => glossary.get(keyword) ?? keyword);
  if (column?.form !== "namedValues") return cell;
  return cell.replace(/(^| )(\w+)=/g, (_, space, name) => `${space && "; "}${glossary.get(name) ?? name}: `);
}

/** A title with a capital first, unless its first word has its own, as "pCPP" does. @param {string} title */
export function heading(title) {
  return title.replace(/^[a-z](?![a-z]*[A-Z])/, (letter) => letter.toUpperCase());
}

/** Each length of time shows its own unit. @param {Column} column */
const isDuration = (column) => (column.type === "seconds" || (column.type === "real" && column.unit === "s" && column.name.endsWith("_s")))
  && column.role !== "start" && column.role !== "end" && !["time_s", "start_s"].includes(column.name);

/** The unit is said once: "AXI read (MB/s)", but "max bytes". @param {string} title @param {string | null | undefined} unit */
export function withUnit(title, unit) {
  return !unit || title.split(" ").includes(unit) || title.includes(" per ") ? title : `${title} (${unit})`;
}

/** @param {Column} column */
export function titleOf(column) {
  if (isDuration(column)) return column.title;
  const unit = column.type === "seconds" ? "s" : column.role === "offset" ? "bytes" : column.unit;
  return withUnit(column.title.replace(/ UTC$/, " (UTC)"), unit);
}

/** The cells of a column for reading, with one unit and one number of decimals. @param {Column} column @param {string[]} cells */
export function columnTexts(column, cells) {
  if (column.type !== "real" && !isDuration(column)) return cells.map((cell) => cellText(column, cell));
  const sizes = cells.map((cell) => Math.abs(Number(cell))).filter(Boolean).sort((a, b) => a - b);
  const [least = Infinity, median = 0, most = 0] = [sizes[0], sizes[sizes.length >> 1], sizes.at(-1)];
  // Long durations do not take the digits from the short ones.
  const typical = Math.max(most / 1000, Math.min(median, 100 * least));
  const [factor, unit] = isDuration(column) ? unitFor("time", typical * 1e9 || 1e9) : [1e9, ""];
  const scale = 1e9 / factor;
  const decimals = Math.max(0, Math.min(3, 2 - Math.floor(Math.log10(least * scale))));
  const { format } = new Intl.NumberFormat("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  return cells.map((cell) => cell && (Number(cell) > 0 && Number(cell) * scale < 0.0005 ? "<0.001" : format(Number(cell) * scale)) + unit);
}

/** A cell for reading. A number with no unit that is not a total may be an id, and stays as it is. @param {Column} column @param {string} cell */
export function cellText(column, cell, isExact = false) {
  if (!cell || column.type === "text") return inWords(column, cell);
  if (isDuration(column)) return (isExact ? exactAmount : amount)("time", Math.round(Number(cell) * 1e9));
  if (column.type === "real") return (isExact ? allDecimals.format : figure)(Number(cell));
  const isAmount = (column.type === "uint" || column.type === "int") && (column.unit || column.rollUp === "sum" || column.isHeadline);
  return isAmount && !column.isKey ? BigInt(cell).toLocaleString("en") : cell;
}

/** Makes a test for whether a text has all the words of a filter, in any letter case. @param {string} filter */
export function matcherOf(filter) {
  const parts = filter.toLowerCase().split(/\s+/).filter(Boolean).map((part) => part.replaceAll("_", " "));
  return (/** @type {string} */ text) => parts.every((part) => text.toLowerCase().replaceAll("_", " ").includes(part));
}

/**
 * Names without as much of their shared start as it takes for them to differ within `room` letters.
 * @param {string[]} names @param {number} room
 */
export function distinguish(names, room) {
  const sorted = [...new Set(names)].sort();
  /** @type {Map<string, number>} */
  const shared = new Map();
  for (let index = 1; index < sorted.length; index++) {
    const [before, name] = [sorted[index - 1], sorted[index]];
    let length = 0;
    while (length < before.length && before[length] === name[length]) length++;
    for (const each of [before, name]) shared.set(each, Math.max(shared.get(each) ?? 0, length));
  }
  return names.map((name) => {
    const length = shared.get(name) ?? 0;
    if (name.length <= room || length < room - 4) return name;
    const earliest = Math.max(1, Math.min(length - Math.floor(room / 2), name.length - room));
    const starts = [...name.slice(0, length + 1).matchAll(/(?<![\p{L}\p{N}])[\p{L}\p{N}]/gu)].map((word) => word.index);
    // A cut within a short word could turn it into another.
    const lastStart = starts.at(-1) ?? 0;
    const cut = starts.find((start) => start >= earliest) ?? (length - lastStart > LONG_WORD ? earliest : lastStart);
    return cut ? `…${name.slice(cut).replace(/^[\uDC00-\uDFFF]/, "")}` : name;
  });
}

/** The last parts of each path, as many as tell them apart. @param {string[]} paths */
export function shortPaths(paths) {
  const tail = (/** @type {string} */ path, /** @type {number} */ count) =>
    (path === "-" ? "standard input" : path.replace(/\/+$/, "").split("/").slice(-count).join("/"));
  const distinct = new Set(paths).size;
  let count = 1;
  while (count < 100 && new Set(paths.map((path) => tail(path, count))).size < distinct) count++;
  return paths.map((path) => tail(path, count));
}
