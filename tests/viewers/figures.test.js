// Holds the figures that the page works out to the CSV files. READINGS=500 makes a longer run of it.
import assert from "node:assert/strict";
import { csvBeside, go, nanoseconds, numberIn, packetLog, pageTests, point, randomOf, reportOf, textOf, threadCapture, threadsLog, untidyMarkers, viewOf } from "./report_support.js";
import { fixture, save } from "./support.js";

const pageTest = await pageTests();
const READINGS = Number(process.env.READINGS ?? 12);
const untidy = () => reportOf(save("untidy.dlf", untidyMarkers(5, 6000)));

const UNITS = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9 };
const lengthIn = (text) => numberIn(text.split(" ")[0]) * (UNITS[text.split(" ")[1]] ?? 1);
const stretchRows = (page) => page.locator(".details tbody tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
const wholeSpans = (report) => csvBeside(report, "spans", ["thread", "event", "status", "start_s", "end_s", "packets"]).filter(({ status }) => status === "ok")
  .map((row) => ({ ...row, start: nanoseconds(row.start_s), end: nanoseconds(row.end_s) }));

pageTest("a stretch counts each span, and the time of nested ones once", untidy, async (page, report) => {
  const [below, spans] = [randomOf(21), wholeSpans(report).sort((a, b) => a.start - b.start)];
  let nested = 0;
  for (let round = 0; round < READINGS; round++) {
    const from = spans[below(spans.length)].start + below(1000);
    const to = from + Math.round(1e5 * 1.1 ** below(80));
    await go(page, `axis=time&stretch=${from}:${to}`);
    const shown = (await stretchRows(page)).filter((cells) => cells[3].endsWith("%"));
    const inside = spans.filter(({ start, end }) => start < to && end > from);
    assert.equal(shown.length, new Set(inside.map(({ thread, event }) => thread + event)).size);
    for (const [event, count, busy, share, ...rest] of shown) {
      const track = rest.at(-1);
      const own = inside.filter((span) => span.event === event && track === `thread ${span.thread}`);
      let [length, reached] = [0, from];
      for (const { start, end } of own) {
        nested += Number(end <= reached);
        length += Math.max(0, Math.min(end, to) - Math.max(start, reached));
        reached = Math.max(reached, end);
      }
      assert.equal(numberIn(count), own.length);
      assert.ok(Math.abs(lengthIn(busy) / length - 1) < 0.006, `${busy} for ${length} ns`);
      assert.ok(Math.abs(parseFloat(share) / (100 * length / (to - from)) - 1) < 0.006, share);
    }
  }
  assert.ok(nested > 0);
});

pageTest("the decimal points of a stretch's figures line up", untidy, async (page) => {
  await go(page, "axis=time&stretch=0:1000000000");
  const lefts = await page.locator(".details table:last-child td:nth-child(3) .fraction").evaluateAll((all) => all.map((each) => Math.round(each.getBoundingClientRect().left)));
  assert.ok(lefts.length > 1);
  assert.equal(new Set(lefts).size, 1);
});

pageTest("a stretch counts the spans that it leaves out", untidy, async (page, report) => {
  const broken = csvBeside(report, "spans", ["status"]).filter(({ status }) => status !== "ok");
  await go(page, "axis=time&stretch=0:1000000000000000");
  const shown = (await stretchRows(page)).filter((cells) => cells.length === 6);
  assert.ok(broken.length > 0);
  assert.equal(shown.reduce((sum, cells) => sum + numberIn(cells[4]), 0), broken.length);
});

const barsOf = (figure) => figure.locator(".bars button").evaluateAll((bars) => bars.map((bar) =>
  ({ title: bar.title, width: parseFloat(bar.style.width), height: parseFloat(bar.firstChild.style.height) })));

pageTest("each bar of a histogram has the spans of its lengths, and as much area for each", untidy, async (page, report) => {
  const spans = wholeSpans(report);
  const figures = await page.locator(".histograms figure").all();
  assert.equal(figures.length, 3);
  for (const figure of figures) {
    const event = await figure.locator("b").innerText();
    const lengths = spans.filter((span) => span.event === event).map(({ packets }) => Number(packets));
    const bars = await barsOf(figure);
    const areas = bars.map(({ title, width, height }) => {
      const [count, least, most = least] = title.match(/\d[\d,]*/g).map(numberIn);
      assert.equal(count, lengths.filter((length) => length >= least && length <= most).length, title);
      return width * height / count;
    });
    assert.equal(bars.reduce((sum, { title }) => sum + numberIn(title.split(" ")[0]), 0), lengths.length);
    assert.ok(Math.max(...areas) / Math.min(...areas) < 1.001);
  }
});

pageTest("lengths that are even on a logarithmic scale give bars of one height", () => {
  let at = 0;
  const markers = Array.from({ length: 6000 }, (_, index) => [[1, 1, 2 * index, at], [1, 2, 2 * index + 1, at += Math.round(1024 * 2 ** (index / 500))]]);
  return reportOf(save("even.dlf", threadsLog([{ id: 1, markers: markers.flat() }])));
}, async (page) => {
  const heights = (await barsOf(page.locator(".histograms figure"))).map(({ height }) => height);
  assert.ok(heights.length > 16 && Math.min(...heights) > 97, String(heights));
});

pageTest("a thread's activity is as busy as the thread ran", () => reportOf(fixture("camera_tlp.bin")), async (page, report) => {
  const [, first, last] = await viewOf(page);
  await go(page, `axis=time&stretch=${first}:${last}`);
  const shown = await stretchRows(page);
  for (const { thread, active_s: active } of csvBeside(report, "thread_summary", ["thread", "active_s"]).filter((row) => Number(row.active_s))) {
    const [, , busy] = shown.find((cells) => cells[0].endsWith(`(${thread})`) && cells[4] === "Activity");
    assert.ok(Math.abs(lengthIn(busy) / nanoseconds(active) - 1) < 0.006, `${busy} for ${active} s`);
  }
  const samples = csvBeside(report, "thread_samples", ["thread", "time_s", "duration_s", "active_s"]);
  const busiest = samples.sort((a, b) => b.active_s - a.active_s)[0];
  await go(page, `axis=time&stretch=${nanoseconds(busiest.time_s)}:${nanoseconds(busiest.time_s) + nanoseconds(busiest.duration_s)}`);
  const [, , busy] = (await stretchRows(page)).find((cells) => cells[0].endsWith(`(${busiest.thread})`) && cells[4] === "Activity");
  assert.ok(Math.abs(lengthIn(busy) / nanoseconds(busiest.active_s) - 1) < 0.006, busy);
});

pageTest("no two threads of a plot share a colour", () => reportOf(save("many.bin", threadCapture(25, 20, (thread, sample) => 1e5 * (thread + 1) * sample))), async (page) => {
  await go(page, "filter=MCPS");
  const colours = await page.locator(".legend").first().locator(".swatch").evaluateAll((all) => all.map((each) => each.style.color));
  assert.equal(new Set(colours).size, 25);
});

/** The name, colour and dot of each series and line, by panel. */
const swatchesOf = (page) => page.locator(".panel").evaluateAll((panels) => panels.map((panel) => [...panel.querySelectorAll(".swatch")]
  .map((each) => ({ name: each.parentElement.title.split(/[,:]/)[0], look: each.style.color + each.dataset.dot, colour: each.style.color, isSeries: Boolean(each.closest(".legend")) }))));

for (const [log, filter, make] of [["a cell", "lte /", () => fixture("journey.qmdl")],
  ["a thread", "worker", () => save("more.bin", threadCapture(60, 20, (thread, sample) => 1e5 * (thread % 7 + 1) * sample))]]) {
  pageTest(`${log} has one colour in all plots and tracks, and no two series of a plot look the same`, () => reportOf(make()), async (page) => {
    await go(page, `filter=${filter}`);
    const panels = await swatchesOf(page);
    const names = new Set(panels.flat().map(({ name }) => name));
    assert.ok(names.size > 1 && panels.length > 2);
    for (const name of names) assert.equal(new Set(panels.flat().filter((each) => each.name === name).map(({ colour }) => colour)).size, 1, name);
    for (const series of panels.filter(([first]) => first?.isSeries)) assert.equal(new Set(series.map(({ look }) => look)).size, series.length);
  });
}

const DAY = 86400 * 800;
const threeDays = () => reportOf(save("days.dlf", packetLog([0, 1, 2].flatMap((day) => Array.from({ length: 50 }, (_, index) => [0x1000, day * DAY + 800 * index])))));

pageTest("on a log of several days a time has its own date, and the silences can be skipped", threeDays, async (page) => {
  assert.doesNotMatch(await textOf(page, ".ruler .gutter"), /2024/);
  assert.match((await point(page, 0.99, "Log packets")).position, /2024-05-19 16:/);
  await page.locator(".jumps button").last().click();
  const [, from, to] = await viewOf(page);
  assert.ok(from <= 172_800e9 && to >= 172_849e9 && to - from < 60e9);
  assert.match(await textOf(page, ".ruler .gutter"), /2024-05-19/);
});

pageTest("a change of axis keeps the spans of every thread in view", () => reportOf(save("two.dlf", threadsLog([1, 50].map((speed, index) =>
  ({ id: index + 1, markers: Array.from({ length: 200 }, (_, step) => [1, 1 + step % 2, 100 * step, 100 * step * speed]) }))))), async (page) => {
  await go(page, "axis=time&view=2000000:2100000");
  await page.getByRole("button", { name: "packets", exact: true }).first().click();
  await page.waitForSelector("[data-view='packets 2000 105000']");
});

pageTest("the lines that are shown follow the view", () => reportOf(save("late.dlf", packetLog(Array.from({ length: 600 }, (_, index) =>
  [index < 595 ? 0x1000 + index % 20 : 0x2000, index])))), async (page) => {
  const lines = () => textOf(page, ".panel .gutter");
  assert.ok(!(await lines()).includes("0x2000"));
  await go(page, `axis=time&view=${595 * 1.25e6}:${599 * 1.25e6}`);
  assert.ok((await lines()).includes("0x2000"));
});
