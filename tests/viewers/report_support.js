// What the tests of the report share: untidy logs, the CSV files as the truth, and a user's hand.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { launch, newTab, settled, visit } from "./browser.js";
import { convert } from "./support.js";

/** Gives whole numbers below a bound, the same for the same seed. */
export function randomOf(seed) {
  return (bound) => Math.floor((seed = seed * 48271 % 2147483647) / 2147483647 * bound);
}

/** Writes little-endian numbers, each as [bytes, value], and texts, one after the other. */
class Bytes {
  buffer = Buffer.alloc(1 << 16);
  length = 0;

  put(...fields) {
    if (this.length > this.buffer.length / 2) this.buffer = Buffer.concat([this.buffer], 4 * this.length);
    for (const [size, value] of fields) {
      if (typeof value === "string") this.buffer.write(value, this.length, size);
      else this.buffer.writeUIntLE(value, this.length, Math.min(size, 6));
      this.length += size;
    }
  }

  get all() {
    return this.buffer.subarray(0, this.length);
  }
}

/** A DLF record's header. The stamp counts 1.25 ms from 1980. */
const putLogHeader = (bytes, code, length, stamp) => bytes.put([2, 12 + length], [2, code], [2, 0], [6, stamp]);
const STAMP_OF_2024 = 1_400_000_000 * 800;

/** Empty packets, each as [code, its stamp in steps of 1.25 ms from May 2024, or null for 1980]. */
export function packetLog(packets) {
  const bytes = new Bytes();
  for (const [code, step] of packets) putLogHeader(bytes, code, 0, step === null ? 800 : STAMP_OF_2024 + step);
  return bytes.all;
}

/** Each thread is {id, run, markers, lost, cost}. A marker is [event, type, microseconds, packets] and takes `cost` packets, and `lost` is the number of a packet to leave out. */
export function threadsLog(threads, names = {}) {
  const bytes = new Bytes();
  for (const { id, run = 1, markers, lost, cost = 0 } of threads) {
    let sequence = 0;
    const putHeader = (kind, count, length) => {
      putLogHeader(bytes, 0x0D1A, 32 + length, STAMP_OF_2024);
      bytes.put([4, "PMRK"], [1, 1], [1, kind], [2, count], [4, id], [4, sequence++], [4, 1e6], [4, 0], [1, 1], [1, 64], [2, cost], [4, run]);
    };
    for (const [event, name] of Object.entries(names)) {
      const length = Buffer.byteLength(name);
      putHeader(2, 1, 6 + length);
      bytes.put([4, Number(event)], [1, 1], [1, length], [length, name]);
    }
    for (let first = 0; first < markers.length; first += 200) {
      const part = markers.slice(first, first + 200);
      if (first / 200 === lost) sequence++;
      else putHeader(1, part.length, 32 * part.length);
      for (const [event, type, time, packets] of first / 200 === lost ? [] : part) bytes.put([4, event], [4, type], [8, time], [8, 0], [8, packets]);
    }
  }
  return bytes.all;
}

/** Three threads of different speeds, with recursion, sleep, instants and a lost packet. One starts late. */
export function untidyMarkers(seed, count) {
  const below = randomOf(seed);
  return threadsLog([0, 1, 2].map((index) => {
    const markers = [];
    const open = [];
    let [time, packets] = [index === 2 ? count * 40 : 0, 1e9 * (index + 1)];
    while (markers.length < count / 3 || open.length) {
      const work = 1 + below(below(20) ? 100 : 3000);
      packets += work * (50 + 200 * index) + below(50);
      time += work + (open.length || below(count / 60) ? 0 : count * 10);
      if (!below(50)) markers.push([9, 3, time, packets]);
      else if (open.length && (open.length > 3 || below(5) < 3 || markers.length >= count / 3)) markers.push([open.pop(), 2, time, packets]);
      else markers.push([open[open.push(1 + below(3)) - 1], 1, time, packets]);
    }
    return { id: 64 + index, markers, lost: index === 1 ? 2 : undefined };
  }), { 1: "frame", 2: "fft", 3: "filter", 9: "tick" });
}

/** sysMon samples of 1 ms, each as [its start in ms, its packets]. */
export function sampledCapture(samples) {
  const bytes = new Bytes();
  bytes.put(...[0xDEFFCEFF, 105, 0, 0x8068, 3].map((word) => [4, word]));
  for (const [ms, packets] of samples) {
    bytes.put([4, 0xDEAD1000], [4, 0], [4, 1], [8, 19200 * (ms + 1)], [4, 19200], [8, 3], [4, 0], [4, packets], [28, 0], [4, 900000], [4, 0]);
  }
  return bytes.all;
}

/** Noise with rare peaks, short sleeps and long ones. */
export function untidySamples(seed, count) {
  const below = randomOf(seed);
  let ms = 0;
  return sampledCapture(Array.from({ length: count }, () =>
    [ms += 1 + (below(40) ? 0 : below(30)) + (below(count / 5) ? 0 : count / 10), 1000 + below(below(500) ? 90000 : 800000)]));
}

/** TLP samples of 50 ms. `gainOf(thread, sample)` gives cycles, or nothing while the thread is not there. */
export function threadCapture(threadCount, sampleCount, gainOf) {
  const bytes = new Bytes();
  const totals = new Array(threadCount).fill(0);
  for (let sample = 0; sample < sampleCount; sample++) {
    bytes.put([4, 0xDEADBEEB], [8, 960000 * (sample + 1)], [4, 45e6], [4, 1e6], [4, 0]);
    totals.forEach((_, thread) => {
      const gain = gainOf(thread, sample);
      if (gain !== undefined) bytes.put([4, 100 + thread], [16, `worker ${thread}`], [8, totals[thread] += gain], [8, Math.floor(totals[thread] / 2)], [4, 1]);
    });
  }
  return bytes.all;
}

/** The cells of a line of CSV, in which no cell has a line break or a quote. */
const cellsOf = (line) => (line.includes('"') ? [...`${line},`.matchAll(/"([^"]*)",|([^,]*),/g)].map((cell) => cell[1] ?? cell[2]) : line.split(","));

/** The rows of a table beside a report, as objects. */
export function csvBeside(report, table, names) {
  const [head, ...lines] = readFileSync(join(dirname(report), `${table}.csv`), "utf8").trimEnd().split("\n");
  const places = names.map((name) => head.split(",").indexOf(name));
  assert.ok(!places.includes(-1), `${table} lacks one of ${names}`);
  return lines.map((line) => {
    const [cells, row] = [cellsOf(line), {}];
    names.forEach((name, index) => { row[name] = cells[places[index]]; });
    return row;
  });
}

export const nanoseconds = (seconds) => Math.round(Number(seconds) * 1e9);
export const numberIn = (text) => Number(text.replaceAll(",", ""));
export const reportOf = (input, ...options) => convert(input, "report.html", "--to", "csv,html", ...options);
export const textOf = (page, selector = "main") => page.locator(selector).first().innerText();

export async function viewOf(page) {
  await settled(page);
  const [axis, from, to] = (await page.locator(".timeline").getAttribute("data-view")).split(" ");
  return [axis, Number(from), Number(to)];
}

/** Follows a link within the page. */
export async function go(page, fragment) {
  await page.evaluate((hash) => { location.hash = hash; }, fragment);
  await settled(page);
}

/**
 * Points at a share of the view's width, in the panel whose heading has `panel`. In a track, that is
 * on one layer of a line. Returns what the page then says.
 */
export async function point(page, share, panel, line, layer = 0) {
  const [x, y] = await page.evaluate(([across, title, name, depth]) => {
    const found = [...document.querySelectorAll(".panel")].find((each) => each.querySelector(".panel-title").textContent.includes(title));
    const target = name ? [...found.querySelectorAll(".line-name")].find((each) => each.title === name) : found.querySelector("canvas");
    target.scrollIntoView({ block: "center" });
    const { left, width } = found.querySelector("canvas").getBoundingClientRect();
    return [Math.round(left + across * (width - 1)), target.getBoundingClientRect().top + (depth ? 13 + 7 * depth : 8)];
  }, [share, panel, line, layer]);
  await page.mouse.move(x, y);
  await settled(page);
  return page.evaluate(() => ({
    position: document.querySelector(".position").textContent,
    pixel: document.querySelector(".position").title,
    tooltip: document.querySelector(".tooltip").textContent,
    width: document.querySelector(".ruler canvas").clientWidth,
    values: Object.fromEntries([...document.querySelectorAll(".legend > span")].reverse()
      .map((entry) => [entry.title.split(":")[0], entry.querySelector("output").textContent])),
  }));
}

export async function click(page) {
  await page.mouse.down();
  await page.mouse.up();
  await page.waitForSelector(".details:not([hidden])");
  await settled(page);
}

/** The cells of the selected row, by their titles. */
export async function selected(page) {
  await page.waitForSelector(".details:not([hidden]) .row-cells");
  await settled(page);
  return page.locator(".row-cells div").evaluateAll((cells) => Object.fromEntries(cells.map((cell) => [...cell.children].map((part) => part.textContent))));
}

/** Starts a browser. Returns a function that declares a test of one page, which must have no faults. */
export async function pageTests() {
  const browser = await launch();
  const tab = await newTab(browser);
  after(() => browser.close());
  return (name, makeReport, check) => test(name, async () => {
    const path = makeReport();
    await check(await visit(tab, path), path);
    assert.deepEqual(tab.faults, []);
  });
}
