// What changed from A to B: the worse first, each with its size, its spread and its explanation.
import { button, fill, lineUp, make, searchBox, titled, toolbar } from "../dom.js";
import { amount, counted, distinguish, figure, heading, matcherOf, shortPaths, withUnit } from "../format.js";

const FIRST_CHANGES = 12;
const MOST_DAMAGED_RUNS = 10;

/** @param {Difference} difference */
const measureOf = ({ title, unit }) => (title && unit !== "s" ? withUnit(title, unit) : title ?? "");

/** @param {number} value in percent */
function signed(value) {
  return `${value > 0 ? "+" : value < 0 ? "−" : ""}${figure(Math.round(100 * Math.abs(value)) / 100)}%`;
}

/** @param {Difference} difference @param {number} value */
function valueText({ unit }, value) {
  return unit === "s" ? amount("time", value * 1e9) : figure(value);
}

/** @param {Difference} difference @param {SideFigure | null} side */
function sideCell(difference, side) {
  if (!side) return make("td", "number soft", "–");
  const spread = side.spread_percent !== null && titled(make("div", "soft", `± ${figure(side.spread_percent)}%, ${counted(side.runs, "run")}`),
    `Standard deviation. From ${valueText(difference, side.min)} to ${valueText(difference, side.max)}.`);
  return make("td", "number", make("span", "", valueText(difference, side.value)), spread);
}

/** The least and the greatest run of a side, in percent of A's value. @param {Difference} difference @param {SideFigure | null} side */
function reachOf({ a }, side) {
  return a?.value && side && side.runs > 1 ? [side.min, side.max].map((value) => 100 * (value - a.value) / Math.abs(a.value)) : [];
}

/** A bar from A's value to B's, over the reach of A's runs and with that of B's. @param {Difference} difference @param {number} scale the percent at either edge */
function barOf(difference, scale) {
  const part = (/** @type {string} */ kind, /** @type {number[]} */ ends) => {
    if (!ends.length) return undefined;
    const [left, right] = [Math.min(...ends), Math.max(...ends)].map((end) => 50 + 50 * Math.max(-1, Math.min(1, end / scale)));
    const element = make("i", kind);
    Object.assign(element.style, { left: `${left}%`, width: `${right - left}%` });
    return element;
  };
  const change = difference.change_percent;
  return make("div", "change-bar", part("reach-a", reachOf(difference, difference.a)), part("bar", change ? [0, change] : []),
    part("reach-b", reachOf(difference, difference.b)));
}

/** @param {string | null} side that alone has it @param {Difference} difference */
function changeText(side, { a, b, change_percent: change, change_db: decibels }) {
  if (side) return `only in ${side.toUpperCase()}`;
  if (typeof decibels === "number") return signed(decibels).replace("%", " dB");
  if (change !== null) return signed(change);
  return a && b ? "from zero" : "–";
}

/** A rule may be about another figure than its row, so its verdict names that. @param {Difference} check */
function verdictOf(check) {
  const { verdict, line, reason, measure, b, limit_percent: limit, least, budget } = check;
  const demands = !b ? "" : [typeof limit === "number" && `limit ${figure(limit)}%`, least && `at least ${valueText(check, least)}`,
    typeof budget === "number" && `budget ${valueText(check, budget)}`].filter(Boolean).join(", ");
  const subject = line ? `${verdict === "not judged" ? " by" : ""} the rule in line ${line}${measure && b ? ` (${measureOf(check)} ${valueText(check, b.value)})` : ""}` : "";
  return make("div", verdict === "failed" || verdict === "undecided" ? "bad" : "soft", `${heading(verdict ?? "")}${subject}${reason ? `: ${reason}` : ""}${demands && ` (${demands})`}`);
}

/** The verdicts, the explanation, and what else moved. @param {Change} change */
function remarksOf({ judged, rules = [], also = [], explanation }) {
  const verdicts = [...[judged].filter(({ verdict, line }) => !line && (verdict === "failed" || verdict === "undecided")),
    // A rule that has given way to another asks for nothing.
    ...rules.filter((rule) => rule.verdict !== "not judged" || typeof (rule.limit_percent ?? rule.budget) === "number")];
  const others = also.filter((each) => each.change_percent !== null).map((each) => `${measureOf(each)} ${changeText(null, each)}`);
  return [
    ...verdicts.map(verdictOf),
    explanation?.sentence && make("div", "", explanation.sentence),
    explanation?.text && make("div", "soft", explanation.text.replace(/ x(?=\d)/g, " ×").replaceAll(" * ", " · ")),
    others.length > 0 && make("div", "soft", `Also: ${others.join(", ")}`),
  ];
}

/** @param {Change} change @param {string} name @param {number} scale */
function changeRow(change, name, scale) {
  const { judged } = change;
  const isNoise = judged.direction === "same" && judged.change_percent && judged.noise === "tested";
  const direction = isNoise ? "within noise" : judged.direction ?? "";
  return make("tr", `is-${judged.direction ?? "same"}`,
    make("td", "subject", titled(make("b", "", name), change.name),
      make("div", "soft", [change.kind_title, measureOf(judged)].filter(Boolean).join(" · "))),
    make("td", "number size", make("b", "", changeText(change.only_in, judged)), make("div", "", direction)),
    make("td", "picture-cell", barOf(judged, scale)), sideCell(judged, judged.a), sideCell(judged, judged.b),
    make("td", "remarks", ...remarksOf(change)));
}

/** @param {Side} side @param {string} letter @param {string} name */
function sideCard({ name: path, runs }, letter, name) {
  const troubled = runs.filter((run) => run.left_out || run.damage.length);
  const names = shortPaths(runs.map((run) => run.input));
  return make("section", troubled.length ? "notice" : "", titled(make("h2", "", `${letter}: ${name}`), path),
    make("p", "soft", [counted(runs.length, "run"), !troubled.length && "no damage"].filter(Boolean).join(" · ")),
    ...troubled.slice(0, MOST_DAMAGED_RUNS).flatMap((run) => [
      runs.length > 1 && make("h3", "", names[runs.indexOf(run)]),
      run.left_out && make("p", "", make("b", "", "Left out"), `: ${run.left_out}`),
      ...run.damage.map(({ title, count, meaning, bytes }) => make("p", "", make("b", "", `${heading(title)} × ${figure(count)}`),
        `: ${meaning}${bytes ? ` (${counted(bytes, "byte")})` : ""}`)),
    ]),
    troubled.length > MOST_DAMAGED_RUNS && make("p", "", `${figure(troubled.length - MOST_DAMAGED_RUNS)} more runs are damaged or left out.`));
}

/** The changes come sorted, the worst first. @param {Comparison} comparison */
function changesSection({ changes, changeCount, noise_judged: isNoiseJudged }) {
  const holder = make("div", "changes");
  holder.dataset.table = "changes";
  const reaches = changes.flatMap(({ judged }) => [judged.change_percent ?? 0, ...reachOf(judged, judged.a), ...reachOf(judged, judged.b)]);
  const scale = Math.min(100, reaches.reduce((most, each) => Math.max(most, Math.abs(each)), 5));
  let [filter, rowCount] = ["", Math.max(FIRST_CHANGES, changes.filter((change) => change.regression || change.undecided).length)];

  function draw() {
    const matches = matcherOf(filter);
    const found = changes.filter((change) => matches(`${change.kind} ${change.name} ${change.title}`));
    const names = distinguish(found.slice(0, rowCount).map((change) => change.title), 28);
    const titles = [["what", ""], ["change", "number"], [`${signed(-Math.round(scale))} to ${signed(Math.round(scale))}`, "picture-cell"],
      ["A", "number"], ["B", "number"], ["why", "remarks"]];
    fill(holder, make("table", "", make("thead", "", make("tr", "", ...titles.map(([title, kind]) => make("th", kind, title)))),
      make("tbody", "", ...names.map((name, index) => changeRow(found[index], name, scale)))),
    found.length > rowCount && button(`More of the ${figure(found.length)}`, () => {
      rowCount *= 5;
      draw();
    }));
    titles.forEach(([, kind], index) => kind === "number" && lineUp([...holder.querySelectorAll(`td:nth-child(${index + 1}) > :first-child`)]));
  }

  draw();
  return make("section", "", toolbar("What changed from A to B", changes.length > FIRST_CHANGES && searchBox("Find a change", (text) => {
    filter = text;
    draw();
  })), make("p", "soft", isNoiseJudged ? "Behind each bar lies the reach of A's runs, and the thin line is that of B's."
    : "Noise was not judged: that takes a folder of 3 or more runs on each side."), holder,
  changeCount > changes.length && make("p", "soft", `These are the worst and largest ${figure(changes.length)} of ${figure(changeCount)}. compare --json gives all.`));
}

/** @param {Comparison} comparison @param {string[]} names of the two sides */
export function comparisonSections(comparison, names) {
  const { changes, regressions, sides } = comparison;
  const count = (/** @type {string} */ direction) => figure(changes.filter(({ judged }) => judged.direction === direction).length).replace(/^0$/, "none");
  const undecided = changes.filter((change) => change.undecided).length;
  const isWhole = comparison.changeCount === changes.length;
  return [
    make("header", "", make("h1", "", `${names[0]} → ${names[1]}`),
      make("p", "", regressions > 0 && make("span", "bad", `${counted(regressions, "regression")}. `),
        undecided > 0 && make("span", "bad", `${figure(undecided)} could not be judged. `),
        isWhole && `Of ${counted(changes.length, "figure")}, ${count("worse")} got worse and ${count("better")} got better.`)),
    make("div", "sides", ...sides.map((side, index) => sideCard(side, "AB"[index], names[index]))),
    changesSection(comparison),
  ];
}
