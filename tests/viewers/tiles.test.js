// Reads a report's tiles with the page's own modules, but with no browser, and holds them to the CSV files.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { eventsOf } from "../../viewer_export/pages/report/page/data/events.js";
import { nextStart, summarise } from "../../viewer_export/pages/report/page/data/pyramid.js";
import { Run } from "../../viewer_export/pages/report/page/data/run.js";
import { csvBeside, nanoseconds, randomOf, reportOf, threadsLog, untidyMarkers, untidySamples } from "./report_support.js";
import { fixture, FOLDER, hostileLog, ROOT, run as runProgram, save } from "./support.js";

const runOf = (report) => new Run(JSON.parse(readFileSync(report, "utf8").split('id="data">')[1].split("</script>")[0]).runs[0]);

function readCsv(path) {
  const rows = [[]];
  for (const [, quoted, plain, end] of readFileSync(path, "utf8").matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))(,|\n)/g)) {
    rows.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).replace(/^'(?=[-=+@])/, ""));
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

async function checkEveryCell(report) {
  const run = runOf(report);
  assert.ok(run.tables.length > 0);
  for (const table of run.tables) {
    const [head, ...all] = readCsv(join(dirname(report), `${table.name}.csv`));
    const phase = head.indexOf(table.columnOf("phase")?.name);
    const expected = all.filter((cells) => phase < 0 || cells[phase] === "instant");
    const rows = (await Promise.all(table.data.rowTiles.map((_, index) => table.rowsOfTile(index)))).flat();
    assert.equal(rows.length, expected.length, table.name);
    for (const column of table.columns) {
      const place = head.indexOf(column.name);
      const isSame = (cell, truth) => cell === truth || (column.type === "real" && cell && truth && Number(cell) === Number(truth))
        || (column.type === "bytes" && cell === `${truth.slice(0, 128)}…`);
      const wrong = rows.find((row) => !isSame(row.cell(column), expected[row.number][place]));
      assert.ok(!wrong, wrong && `${table.name}.${column.name}: ${wrong.cell(column)} for ${expected[wrong.number][place]}`);
    }
  }
}

/** Its counter is about to wrap at 64 bits. */
function hugeCounters() {
  const log = threadsLog([{ id: 7, markers: [[1, 1, 0, 1], [1, 2, 10, 1002], [1, 1, 20, 2003], [1, 2, 30, 9004]] }]);
  for (let end = log.length; end > 44; end -= 32) log.fill(0xFF, end - 6, end);
  return save("huge.dlf", log);
}

const captures = ["diag/attach_sample.dlf", "modem/pixel5.qmdl", "markers/lossy.dlf", "faults/erased_sysmon.bin", "faults/dead_counter.dlf"]
  .map((name) => join(ROOT, "../shared/captures", name))
  .filter((path) => process.env.DIAGCONV_NEEDS_CAPTURES || existsSync(path));
const fixtures = ["pipeline.dlf", "modem.qmdl", "sysmon.bin", "sysmontlp.bin"].map(fixture);

for (const input of [...fixtures, hostileLog(), hugeCounters(), ...captures]) {
  test(`the page of ${input.split("/").at(-1)} holds each cell of its tables`, () => checkEveryCell(reportOf(input)));
}

test("the page holds awkward cells of every type, over several tiles", () => {
  const plugins = mkdtempSync(join(FOLDER, "plugins-"));
  runProgram("cc", "-shared", "-fPIC", "-I", join(ROOT, "core/include"), "-o", join(plugins, "recipes.so"), join(ROOT, "tests/plugins/recipes.c"));
  return checkEveryCell(reportOf(save("recipe", "RECIPE jobs 20000 cost ms good"), "--plugin-dir", plugins));
});

test("names that are too long for a line's are still whole in their rows", () => {
  const names = save("long.csv", `id,name\n1,${"a".repeat(400)}1\n2,${"a".repeat(400)}2\n3,short\n`);
  const markers = [1, 2, 3].flatMap((event) => [[event, 1, 10 * event, 10 * event], [event, 2, 10 * event + 5, 10 * event + 5]]);
  return checkEveryCell(reportOf(save("long.dlf", threadsLog([{ id: 7, markers }])), "--names", names));
});

/** Stretches of any size at any place. */
function* stretches(seed, end) {
  const below = randomOf(seed);
  for (let round = 0; round < 150; round++) {
    const from = below(end);
    yield { axis: "time", from, to: from + Math.ceil(end ** (below(1000) / 1000)) };
  }
}

test("any stretch of spans sums up as its rows do, and the next span is the next", () => {
  const report = reportOf(save("spans.dlf", untidyMarkers(5, 100_000)));
  const table = runOf(report).tables.find(({ name }) => name === "spans");
  assert.ok(table.data.pyramids.time.height > 1);
  const spans = csvBeside(report, "spans", ["status", "start_s", "end_s"]).filter(({ status }) => status === "ok")
    .map((row) => [nanoseconds(row.start_s), nanoseconds(row.end_s)]);
  const strips = table.strips.filter((strip) => strip.isTrusted);
  for (const stretch of stretches(6, spans.at(-1)[1])) {
    const { from, to } = stretch;
    const inside = spans.filter(([start, end]) => start < to && end > from);
    const { count, covered } = table.store.attempt(() => summarise(strips, stretch)).result;
    assert.deepEqual([count, Math.round(covered)], [inside.length, inside.reduce((sum, [start, end]) => sum + Math.min(end, to) - Math.max(start, from), 0)]);
    assert.equal(nextStart(strips, "time", from, 1), spans.find(([start]) => start > from)?.[0] ?? Infinity);
    assert.equal(nextStart(strips, "time", from, -1), spans.findLast(([start]) => start < from)?.[0] ?? -Infinity);
  }
});

test("any stretch of samples has their least, greatest and mean", () => {
  const report = reportOf(save("samples.bin", untidySamples(7, 40_000)));
  const table = runOf(report).tables.find(({ name }) => name === "samples");
  const samples = csvBeside(report, "samples", ["time_s", "mpps"]).map((row) => [nanoseconds(row.time_s), Number(row.mpps)]);
  for (const stretch of stretches(8, samples.at(-1)[0])) {
    const shares = samples.map(([start, value]) => [Math.min(start + 1e6, stretch.to) - Math.max(start, stretch.from), value]).filter(([time]) => time > 0);
    const fold = (step, first) => shares.reduce((sum, [time, value]) => step(sum, value, time), first);
    const { range } = table.store.attempt(() => summarise(table.strips, stretch, () => table.series.find(({ name }) => name === "mpps"))).result;
    assert.deepEqual([range.least, range.greatest], [fold((a, b) => Math.min(a, b), Infinity), fold((a, b) => Math.max(a, b), -Infinity)]);
    assert.ok(!(Math.abs(range.mean - fold((sum, value, time) => sum + value * time, 0) / fold((sum, _, time) => sum + time, 0)) > 1e-5));
  }
});

test("past the limit of lines, further ones share one, and no span or histogram is the worse", async () => {
  const markersOf = (events) => events.flatMap((event, index) => [[event, 1, 10 * index, 10 * index], [event, 2, 10 * index + 5, 10 * index + 5]]);
  const report = reportOf(save("events.dlf", threadsLog([{ id: 7, markers: markersOf(Array.from({ length: 20_000 }, (_, index) => 1 + index)) },
    { id: 8, markers: [[1, 1, 300_000, 0], [1, 2, 300_009, 77]] }])));
  const table = runOf(report).tables.find(({ name }) => name === "spans");
  assert.ok(statSync(report).size < 10e6 && table.lines.at(-1).isRest);
  assert.equal(table.lines.reduce((sum, line) => sum + line.data.count, 0), 20_001);
  assert.equal(table.countOn("time"), 20_001);
  const [first] = await eventsOf(table);
  assert.deepEqual(first.buckets.packets.filter(({ count }) => count).map(({ longest, row }) => [longest, row]), [[5, 0], [77, 20_000]]);
});
