// The flame graph of a summary whose rows are paths in a tree. The root is at the top.
import { colourOf } from "../colours.js";
import { button, choice, fill, make, rove, toolbar } from "../dom.js";
import { cellText, heading, percent, shortPaths, titleOf } from "../format.js";

/** @typedef {import("../data/summary.js").Summary} Summary */
/** @typedef {{name: string, parent?: Frame, children: Map<string, Frame>, rows: string[][]}} Frame */

const ROW_HEIGHT = 22;
/** A narrower frame is drawn once one above it has been opened. */
const LEAST_SHARE = 0.001;
const MOST_DEPTH = 200;

/** @param {Summary} summary @param {Column} path */
function treeOf(summary, path) {
  const { inputs } = summary;
  const short = shortPaths(inputs);
  /** @type {Frame} */
  const root = { name: "all", children: new Map(), rows: [] };
  const frames = [root];
  for (const row of summary.rows) {
    const names = summary.cell(row, path).split(";");
    if (inputs.length > 1) names.unshift(short[inputs.indexOf(summary.inputOf(row))]);
    let frame = root;
    for (const name of names) {
      if (!frame.children.has(name)) frame.children.set(name, frames[frames.push({ name, parent: frame, children: new Map(), rows: [] }) - 1]);
      frame = frame.children.get(name) ?? frame;
    }
    frame.rows.push(row);
  }
  return frames;
}

/**
 * Each frame's amount. Where a span was cut off, it counts for nothing though the spans within it
 * do, so a frame gets at least what its children have.
 * @param {Summary} summary @param {Frame[]} frames each after its parent @param {Column} column
 */
function amountsOf(summary, frames, column) {
  /** @type {Map<Frame, number>} */
  const amounts = new Map();
  for (const frame of [...frames].reverse()) {
    const below = [...frame.children.values()].reduce((sum, child) => sum + (amounts.get(child) ?? 0), 0);
    amounts.set(frame, Math.max(below, frame.rows.reduce((sum, row) => sum + Number(summary.cell(row, column)), 0)));
  }
  return amounts;
}

/** @param {Summary} summary */
export function flameSection(summary) {
  const path = summary.table.columnOf("path");
  if (!path) return undefined;
  const frames = treeOf(summary, path);
  // Of the columns of one unit, the total is the one that holds the most.
  const measures = summary.filled.filter((column) => column.unit && column.rollUp === "sum").flatMap((column) => {
    const all = summary.rows.reduce((sum, row) => sum + Number(summary.cell(row, column)), 0);
    return all > 0 ? [{ column, all, amounts: amountsOf(summary, frames, column) }] : [];
  }).filter((measure, _, others) => measure === others.filter((other) => other.column.unit === measure.column.unit)
    .reduce((best, other) => (other.all > best.all ? other : best)));
  if (!measures.length) return undefined;

  let [measure, opened] = [measures.find(({ column }) => column === summary.cost) ?? measures[0], frames[0]];
  const graph = make("div", "flame");
  const measureChoice = choice(measures.map(({ column }) => titleOf(column)), (index) => {
    measure = measures[index];
    draw();
  });
  const amountOf = (/** @type {Frame} */ frame) => measure.amounts.get(frame) ?? 0;

  /** @param {Frame} frame @param {number} depth @param {number} left @param {number} width */
  function box(frame, depth, left, width) {
    const figures = frame.rows.length === 1
      ? summary.filled.filter((column) => column.rollUp === "sum" && (!column.unit || column.unit === measure.column.unit) && summary.cell(frame.rows[0], column))
        .map((column) => `${titleOf(column)}: ${cellText(column, summary.cell(frame.rows[0], column))}`) : [];
    const element = button(make("span", "", frame.name), () => {
      opened = frame;
      draw()?.focus();
    }, [frame.name, `${percent(amountOf(frame) / amountOf(frames[0]))} of all`, ...figures].join("\n"));
    Object.assign(element.style, { left: `${100 * left}%`, width: `${100 * width}%`, top: `${depth * ROW_HEIGHT}px` });
    if (frame.parent) element.style.setProperty("--colour", colourOf(frame.name));
    return { element, depth };
  }

  /** @param {Frame} frame @param {number} depth @param {number} left @returns {ReturnType<typeof box>[]} */
  function boxesOf(frame, depth, left, levels = MOST_DEPTH) {
    const whole = amountOf(opened);
    if (!levels || !(amountOf(frame) / whole >= LEAST_SHARE)) return [];
    const boxes = [box(frame, depth, left, amountOf(frame) / whole)];
    for (const child of [...frame.children.values()].sort((a, b) => amountOf(b) - amountOf(a))) {
      boxes.push(...boxesOf(child, depth + 1, left, levels - 1));
      left += amountOf(child) / whole;
    }
    return boxes;
  }

  /** Returns the box of the opened frame. */
  function draw() {
    const above = [];
    for (let frame = opened.parent; frame; frame = frame.parent) above.unshift(frame);
    const boxes = [...above.map((frame, depth) => box(frame, depth, 0, 1)), ...boxesOf(opened, above.length, 0)];
    graph.style.height = `${(boxes.reduce((most, { depth }) => Math.max(most, depth), 0) + 1) * ROW_HEIGHT}px`;
    rove(boxes.map(({ element }) => element));
    fill(graph, ...boxes.map(({ element }) => element));
    measureChoice.press(measures.indexOf(measure));
    return boxes.at(above.length)?.element;
  }

  draw();
  return make("section", "", toolbar(`${heading(summary.table.title)} as a flame graph`, measures.length > 1 && measureChoice.element),
    make("p", "soft", "Each box is as wide as its share, above what it holds. A click widens it."), make("div", "scroll", graph));
}
