// Points at random places at random zooms, and looks each reading up in the CSV files.
// READINGS=2000 makes a longer run of it.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { visit } from "./browser.js";
import { csvBeside, go, nanoseconds, numberIn, pageTests, point, randomOf, reportOf, textOf, threadCapture, untidyMarkers, untidySamples } from "./report_support.js";
import { FOLDER, program, run, save } from "./support.js";

const pageTest = await pageTests();
const READINGS = Number(process.env.READINGS ?? 12);
const once = (make, made) => () => (made ??= make());
const largeMarkers = once(() => reportOf(save("large.dlf", untidyMarkers(2, 720_000))));

const positionIn = (axis, text) => (axis === "time" ? nanoseconds(text) : numberIn(text));
const overlaps = (row, from, to) => row.start < to && (row.end > from || (row.start === row.end && row.start === from));

/** Zooms to anything from the whole to a few rows, around one of them. Returns the view's width. */
async function zoomAtRandom(page, below, axis, row, [first, last]) {
  const least = Math.min(last - first, 3 * (row.end - row.start) + 100);
  const size = Math.round(least * ((last - first) / least) ** (below(101) / 100));
  const from = Math.round(row.start - size * below(100) / 100);
  await go(page, `axis=${axis}&view=${from}:${from + size}`);
  return { size, share: below(2) ? below(1000) / 1000 : Math.min(1, ((row.start + row.end) / 2 - from) / size) };
}

/** The spans of each thread and event with their places on an axis, and how deep each lies in others of its event. */
function spansBeside(report) {
  const rows = csvBeside(report, "spans", ["thread", "event", "status", "start_s", "end_s", "start_packets", "end_packets"]);
  const [lines, origins] = [new Map(), {}];
  for (const row of rows) {
    const key = `${row.thread} ${row.event}`;
    const line = lines.get(key) ?? lines.set(key, { thread: row.thread, event: row.event, time: [], packets: [], open: [] }).get(key);
    const [start, end] = [row.start_packets || row.end_packets, row.end_packets || row.start_packets].map(Number);
    origins[row.thread] ??= start;
    const free = line.open.findIndex((each) => each <= start);
    const layer = free < 0 ? line.open.length : free;
    line.open[layer] = end;
    line.packets.push({ row, layer, start: start - origins[row.thread], end: end - origins[row.thread] });
    line.time.push({ row, layer, start: nanoseconds(row.start_s || row.end_s), end: nanoseconds(row.end_s || row.start_s) });
  }
  return [...lines.values()];
}

/** Returns which kind of reading it was. */
function checkSpanReading(reading, spans, axis, perPixel) {
  const position = positionIn(axis, reading.position.split(" ")[0]);
  const crowd = /^([\d,]+) spans from (\S+) to (\S+) \w+\nbusy (\S+)%$/m.exec(reading.tooltip);
  if (crowd) {
    const [from, to] = [crowd[2], crowd[3]].map((text) => positionIn(axis, text));
    const inside = spans.filter((span) => overlaps(span, from, to));
    const busy = inside.reduce((sum, span) => sum + Math.min(span.end, to) - Math.max(span.start, from), 0) / (to - from);
    assert.ok(from <= position && position <= to && to - from <= 2 * perPixel + 2);
    assert.equal(numberIn(crowd[1]), inside.length);
    assert.ok(Math.abs(crowd[4] - 100 * busy) <= 0.5 * busy, `busy ${crowd[4]}% for ${100 * busy}%`);
    return "crowd";
  }
  const distanceOf = (span) => Math.max(0, span.start - position, position - span.end);
  const nearest = spans.reduce((least, span) => Math.min(least, distanceOf(span)), Infinity);
  if (!reading.tooltip) {
    assert.ok(nearest > 3 * perPixel, "a span is there");
    return "nothing";
  }
  const cells = Object.fromEntries(reading.tooltip.split("\n").map((line) => line.split(": ")));
  const told = spans.filter(({ row }) => row.start_s === (cells["start (s)"] ?? "") && row.status === (cells.status ?? "ok")
    && (row.status !== "ok" || row.end_packets - row.start_packets === numberIn(cells.packets)));
  assert.ok(told.some((span) => distanceOf(span) <= nearest + (span.start === span.end ? 2 * perPixel : 0) + 1), reading.tooltip);
  return "span";
}

async function checkSpans(page, report, seed) {
  const [below, lines, kinds] = [randomOf(seed), spansBeside(report), new Set()];
  for (let round = 0; round < READINGS; round++) {
    const [line, axis] = [lines[below(lines.length)], below(2) ? "time" : "packets"];
    const span = line[axis][below(line[axis].length)];
    const { size, share } = await zoomAtRandom(page, below, axis, span, [0, line[axis].at(-1).end]);
    const reading = await point(page, share, `thread ${line.thread}`, line.event, span.layer);
    kinds.add(checkSpanReading(reading, line[axis].filter(({ layer }) => layer === span.layer), axis, size / reading.width));
  }
  assert.ok(kinds.has("span") && kinds.size > 1, `only readings of ${[...kinds]}`);
}

/** `samples` are those of one series. Returns which kind of reading it was. */
function checkSampleReading(reading, name, samples, perPixel) {
  const position = nanoseconds(reading.position.split(" ")[0]);
  const [, from, to] = /(\S+) to (\S+)/.exec(reading.pixel).map(nanoseconds);
  const under = samples.find((sample) => overlaps(sample, position, position + 1) && sample.end - sample.start >= perPixel);
  const values = (under ? [under] : samples.filter((sample) => overlaps(sample, from, to))).map(({ value }) => value);
  if (!values.length) {
    assert.equal(reading.values[name], "no sample");
    return "nothing";
  }
  const [least, greatest = least] = reading.values[name].split(" to ").map(numberIn);
  assert.ok(Math.abs(least - Math.min(...values)) < 0.00501 && Math.abs(greatest - Math.max(...values)) < 0.00501,
    `${reading.values[name]} at ${reading.position} for ${Math.min(...values)} to ${Math.max(...values)}`);
  return under ? "sample" : "range";
}

const sampleOf = (row, column) => ({ start: nanoseconds(row.time_s), end: nanoseconds(row.time_s) + nanoseconds(row.duration_s), value: Number(row[column]) });

async function checkSamples(page, plot, series, seed) {
  const [below, kinds] = [randomOf(seed), new Set()];
  for (let round = 0; round < READINGS; round++) {
    const [, leading] = series[below(series.length)];
    const { size, share } = await zoomAtRandom(page, below, "time", leading[below(leading.length)], [0, leading.at(-1).end]);
    const reading = await point(page, share, plot);
    for (const [name, samples] of series) kinds.add(checkSampleReading(reading, name, samples, size / reading.width));
  }
  assert.ok(kinds.has("sample") && kinds.size > 1, `only readings of ${[...kinds]}`);
}

const loadBeside = (report) => [["MPPS", csvBeside(report, "samples", ["time_s", "duration_s", "mpps"]).map((row) => sampleOf(row, "mpps"))]];

pageTest("each reading of a small marker log is in its CSV file", () => reportOf(save("small.dlf", untidyMarkers(1, 6000))), async (page, report) => {
  assert.ok(!existsSync(join(dirname(report), "report_tiles")));
  await checkSpans(page, report, 11);
});

pageTest("each reading of a marker log with a folder of tiles is in its CSV file", largeMarkers, async (page, report) => {
  assert.ok(statSync(report).size < 10e6 && readdirSync(join(dirname(report), "report_tiles")).length > 0);
  assert.doesNotMatch(await textOf(page), /Overview only/);
  await checkSpans(page, report, 12);
});

pageTest("without its folder, a page shows the overview and says so", largeMarkers, async (page, report) => {
  const picture = () => page.locator(".panel canvas").first().evaluate((canvas) => canvas.toDataURL());
  const whole = await picture();
  assert.ok(await page.locator(".panel canvas").first().evaluate((canvas) => canvas.width === canvas.clientWidth), "the first picture is blank");
  copyFileSync(report, join(FOLDER, "sent.html"));
  await visit(page, join(FOLDER, "sent.html"));
  await page.getByText("The detail is in the folder report_tiles, which is missing").waitFor();
  assert.ok(await picture() === whole);
  await go(page, "axis=packets&view=1000000:2000000");
  assert.ok(await page.locator(".panel.rough").count() > 0);
  assert.match((await point(page, 0.5, "thread 64", "frame")).tooltip, /from about/);
  await go(page, "axis=packets&stretch=1000000:2000000");
  assert.match(await textOf(page, ".details"), /frame\sat most [\d,]+\sabout /);
  assert.doesNotMatch(await textOf(page, ".details"), /at least/);
  page.faults = page.faults.filter((fault) => !fault.includes("ERR_FILE_NOT_FOUND"));
});

for (const count of [400, 80_000]) {
  pageTest(`each reading of ${count} samples with sleep is in their CSV file`, () => reportOf(save(`${count}.bin`, untidySamples(3, count))),
    (page, report) => checkSamples(page, "MPPS", loadBeside(report), 13));
}

pageTest("each thread's reading is in the CSV file, though threads start late or miss samples", () => {
  const below = randomOf(4);
  return reportOf(save("threads.bin", threadCapture(5, 4000, (thread, sample) => (sample < thread * 700 || !below(30) ? undefined : below(8e6)))));
}, (page, report) => {
  const rows = csvBeside(report, "thread_samples", ["time_s", "duration_s", "thread", "mcps"]);
  return checkSamples(page, "MCPS", [0, 1, 2, 3, 4].map((thread) =>
    [`worker ${thread} (${100 + thread})`, rows.filter((row) => Number(row.thread) === 100 + thread).map((row) => sampleOf(row, "mcps"))]), 14);
});

test("a batch replaces and removes the folder of tiles, and leaves a user's file in it alone", () => {
  const folder = dirname(largeMarkers());
  const convert = (...options) => run(program("diagconv"), "convert", join(FOLDER, "large.dlf"), "-o", dirname(folder), ...options);
  const tiles = readdirSync(join(folder, "report_tiles"));
  convert("--to", "html");
  assert.deepEqual(readdirSync(join(folder, "report_tiles")), tiles);
  copyFileSync(join(folder, "manifest.json"), join(folder, "report_tiles", "mine.json"));
  convert("--to", "html", "--window", "0:0.01");
  assert.deepEqual(readdirSync(join(folder, "report_tiles")), ["mine.json"]);
});
