import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { settled } from "./browser.js";
import { click, csvBeside, go, nanoseconds, numberIn, packetLog, pageTests, point, reportOf, sampledCapture, selected, textOf, threadCapture, threadsLog, viewOf } from "./report_support.js";
import { fixture, FOLDER, HOSTILE, hostileLog, markerLog, program, readJson, run, save } from "./support.js";

const pageTest = await pageTests();
const [START, END, INSTANT] = [1, 2, 3];
const MS = 1e6;

/** Spans as [event, start, end] in microseconds, in each of which the thread runs 10 packets. */
const markersOf = (spans) => spans.flatMap(([event, start, end]) => [[event, START, start, 10 * start], [event, END, end, 10 * end]]).sort((a, b) => a[2] - b[2]);
const logOf = (name, spans, names) => save(name, threadsLog([{ id: 7, markers: markersOf(spans) }], names));
const recursion = () => reportOf(logOf("recursion.dlf", [[1, 0, 1000], [1, 200, 400], [2, 600, 700], [2, 800, 850]], { 1: "frame", 2: "fft" }));
const linesOf = (page) => page.locator(".line-name").allInnerTexts();
const named = (page, name) => page.getByRole("button", { name, exact: true });

/** How many pixels of one column of a panel's picture are opaque. */
const inkAt = (page, panel, share) => page.locator(".panel canvas").nth(panel).evaluate((canvas, across) => {
  const copy = new OffscreenCanvas(1, canvas.height).getContext("2d");
  copy.drawImage(canvas, -Math.floor(across * canvas.width), 0);
  return [...copy.getImageData(0, 0, 1, canvas.height).data.filter((_, index) => index % 4 === 3)];
}, share);

pageTest("the mouse zooms, pans and selects, and Back undoes each", recursion, async (page) => {
  assert.deepEqual(await viewOf(page), ["packets", 0, 10000]);
  assert.match((await point(page, 0.3, "thread 7", "frame")).tooltip, /^frame\n[^]*\npackets: 10,000\n/);
  assert.match((await point(page, 0.3, "thread 7", "frame", 1)).tooltip, /\npackets: 2,000\n/);
  await point(page, 0.65, "thread 7", "fft");
  await click(page);
  await page.mouse.move(0, 0);
  assert.equal((await selected(page)).duration, "100 µs");
  assert.match(await textOf(page, ".rows .chosen"), /0.000600000\s+fft/);
  await named(page, "Zoom to it").click();
  assert.deepEqual(await viewOf(page), ["packets", 5000, 8000]);
  await point(page, 0.6, "thread 7", "fft");
  await page.mouse.down();
  await point(page, 0.1, "thread 7", "fft");
  await page.mouse.up();
  assert.ok(Math.abs((await viewOf(page))[1] - 6500) < 10);
  await page.mouse.wheel(0, 100);
  await page.waitForFunction(() => scrollY > 0);
  assert.ok((await viewOf(page))[1] > 6000, "the wheel alone must only scroll");
  await point(page, 0.1, "thread 7", "fft");
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, 2000);
  await page.keyboard.up("Control");
  await page.waitForSelector("[data-view='packets 0 10000']");
  await named(page, "Close").click();
  while ((await viewOf(page))[1] !== 5000) await page.goBack();
  await page.reload();
  assert.equal((await selected(page)).packets, "1,000");
  assert.deepEqual(await viewOf(page), ["packets", 5000, 8000]);
});

pageTest("the keyboard alone zooms, reads, selects, sums up and removes", recursion, async (page) => {
  const press = async (...keys) => {
    for (const key of keys) {
      await page.keyboard.press(key);
      await settled(page);
    }
  };
  while (!await page.locator(".timeline:focus").count()) await press("Tab");
  await press("+", "ArrowRight");
  assert.deepEqual(await viewOf(page), ["packets", 3500, 8500]);
  await press("ArrowDown", "ArrowDown", "ArrowDown", ".");
  assert.match(await textOf(page, ".tooltip"), /^fft/);
  await press("Enter");
  assert.equal((await selected(page)).packets, "1,000");
  await press("n");
  await page.getByText("50 µs", { exact: true }).first().waitFor();
  await press("z");
  assert.deepEqual(await viewOf(page), ["packets", 7500, 9000]);
  await press("Escape", "0", "[");
  await page.locator(".details tbody tr", { hasText: /^fft.*21,500 packets/ }).waitFor();
  await press("Escape", "Tab", "Enter");
  assert.deepEqual(await linesOf(page), []);
  await named(page, "Add or remove…").press("Enter");
  await page.getByRole("checkbox", { name: "fft" }).press("Space");
  assert.deepEqual(await linesOf(page), ["fft"]);
});

pageTest("a change of axis keeps the zoom, and the offered command keeps the full output", () =>
  reportOf(save("it's late.dlf", threadsLog([{ id: 7, markers: [[1, START, 0, 0], [1, END, 1000, 5000], [1, START, 17_600_000, 6000], [1, END, 17_601_000, 8000]] }]))),
async (page) => {
  await go(page, "axis=packets&view=6500:7500");
  await named(page, "time").click();
  await page.waitForSelector("[data-view='time 17600250000 17600750000']");
  await point(page, 0, "thread 7", "1");
  await page.keyboard.down("Shift");
  await page.mouse.down();
  await point(page, 0.5, "thread 7", "1");
  await page.mouse.up();
  await page.keyboard.up("Shift");
  await settled(page);
  const command = await textOf(page, "code");
  const [, folder] = /--window 17\.60025:17\.600[45]\d* -o (\S+)$/.exec(command);
  run("sh", "-c", `PATH=${program("")}:$PATH; ${command}`);
  assert.equal(readFileSync(join(FOLDER, folder, "it's late.dlf/spans.csv"), "utf8").trim().split("\n").length, 2);
});

pageTest("zoomed out, each stage is as full as it is busy, and its longest span can be reached", () => {
  const spans = Array.from({ length: 20000 }, (_, frame) => [[1, 100 * frame, 100 * frame + 25], [2, 100 * frame + 25, 100 * frame + 75 + (frame === 7777 ? 20 : 0)]]);
  return reportOf(logOf("stages.dlf", spans.flat(), { 1: "quarter", 2: "half" }));
}, async (page) => {
  assert.deepEqual(await linesOf(page), ["half", "quarter"]);
  for (const share of [0.1, 0.5, 0.9]) {
    const ink = await inkAt(page, 0, share);
    const [half, quarter] = [ink.slice(3, 19), ink.slice(22, 38)].map((line) => line.filter((alpha) => alpha > 190).length);
    assert.ok(Math.abs(half - 8) <= 1 && Math.abs(quarter - 4) <= 1, `${half} and ${quarter} of 16 pixels`);
  }
  assert.match(await textOf(page, "[data-table=span_summary] tbody tr"), /half/);
  assert.ok(await page.locator("[data-table=span_summary]").evaluate((table) => table.scrollWidth <= table.clientWidth));
  await page.locator("[data-table=span_summary] td", { hasText: "half" }).click();
  assert.equal((await selected(page)).packets, "700");
  assert.deepEqual(await viewOf(page), ["packets", 7777250 - 700, 7777950 + 700]);
  await page.getByRole("button", { name: /^19,999 spans of .*500 packets/ }).click();
  await page.locator(".row-cells dd", { hasText: /^500$/ }).first().waitFor();
});

pageTest("with two runs and two events of one name, a row leads to its own span", () => reportOf(save("twins.dlf", threadsLog([
  { id: 7, run: 1, markers: markersOf([[1, 0, 100], [2, 200, 230]]) },
  { id: 7, run: 2, markers: markersOf([[1, 0, 90], [2, 200, 250]]) }], { 1: "work", 2: "work" }))), async (page) => {
  assert.deepEqual(await linesOf(page), ["work (1)", "work (2)", "work (1)", "work (2)"]);
  await page.locator("[data-table=span_summary] tbody tr").nth(1).press("Enter");
  const { run: number, "event id": id, packets } = await selected(page);
  assert.deepEqual([number, id, packets], ["2", "2", "500"]);
});

pageTest("long names differ, flushes are no event, and a filter forgives spaces", () => {
  const prefix = "vendor::audio::pipeline::Processor<float, 48000>::";
  const markers = [...markersOf([[1, 0, 100], [2, 100, 150], [0xFFFFFFFF, 200, 220]]), [3, INSTANT, 300, 3000]];
  return reportOf(save("long.dlf", threadsLog([{ id: 7, markers }], { 1: `${prefix}encode()`, 2: `${prefix}resample()`, 3: "tick" })));
}, async (page) => {
  const names = page.locator(".line-name span");
  assert.match((await names.allInnerTexts()).join("|"), /^….*encode\(\)\|….*resample\(\)\|tick, instant$/);
  assert.ok(await names.evaluateAll((all) => all.every((name) => name.scrollWidth <= name.clientWidth)));
  assert.doesNotMatch(await textOf(page), /4294967295/);
  assert.match((await point(page, 1, "thread 7", "tick, instant")).tooltip, /time \(s\): 0.000300000/);
  await page.getByRole("searchbox", { name: "Filter by name" }).fill("RESAMPLE ");
  assert.equal((await linesOf(page)).length, 1);
  assert.equal(await page.locator("[data-table=span_summary] tbody tr").count(), 1);
});

pageTest("flows have a track for each route, and an instant's value is plotted", () => reportOf(fixture("handover.dlf")), async (page, report) => {
  const [first] = csvBeside(report, "flows", ["event", "start_s", "value"]);
  assert.equal((await viewOf(page))[0], "time");
  await go(page, `axis=time&view=${nanoseconds(first.start_s)}:${nanoseconds(first.start_s) + 100}`);
  await point(page, 0.5, "Flows: sensor (1) → denoiser (2)", first.event);
  await click(page);
  const cells = await selected(page);
  assert.deepEqual([cells["start (s)"], cells.value], [first.start_s, first.value]);
  const busiest = csvBeside(report, "instants", ["time_s", "value"]).sort((a, b) => b.value - a.value)[0];
  await go(page, `axis=time&view=${nanoseconds(busiest.time_s) - 1000}:${nanoseconds(busiest.time_s) + 1000}`);
  assert.deepEqual(Object.values((await point(page, 0.5, "Marker values")).values), [busiest.value]);
});

pageTest("the flame graph gives each path its share, and opens one", recursion, async (page) => {
  const widths = () => page.locator(".flame button").evaluateAll((boxes) => boxes.map((box) => `${box.textContent} ${box.style.width}`));
  assert.deepEqual(await widths(), ["all 100%", "frame 100%", "frame 20%", "fft 15%"]);
  await page.locator(".flame button").last().click();
  assert.deepEqual(await widths(), ["all 100%", "frame 100%", "fft 100%"]);
});

pageTest("a sample reads the same over its whole width, and sleep is not load", () =>
  reportOf(save("sleep.bin", sampledCapture([[0, 100_000], [1, 637_200], [502, 200_000], [503, 300_000]]))), async (page) => {
  const readAt = async (share) => (await point(page, share, "MPPS")).values.MPPS;
  assert.deepEqual(await viewOf(page), ["time", 0, 504 * MS]);
  assert.equal(await readAt(0.5), "no sample");
  assert.ok((await inkAt(page, 0, 0.5)).every((alpha) => alpha < 100));
  await go(page, `axis=time&view=0:${2 * MS}`);
  assert.deepEqual([await readAt(0.45), await readAt(0.55), await readAt(0.95)], ["100", "637.2", "637.2"]);
  await go(page, `axis=time&view=${503 * MS}:${504 * MS}&stretch=${MS}:${503 * MS}`);
  assert.equal(await readAt(0.99), "300");
  assert.match(await textOf(page, ".details tbody tr"), /^MPPS\s+200\s+418.6\s+637.2\s/);
});

pageTest("the thread with the most cycles leads, in one colour, and any other can be added", () =>
  reportOf(save("steady.bin", threadCapture(14, 100, (thread, sample) => (thread === 13 ? 5e6 : sample === thread + 1 ? 9e6 - thread : 0)))), async (page) => {
  assert.match(await textOf(page, ".figures"), /thread with most cycles\s+worker 13/);
  const colours = await page.locator(".legend > span, .line-name").filter({ hasText: "worker 13" }).locator(".swatch").evaluateAll((all) => all.map((each) => each.style.color));
  assert.ok(colours.length > 2 && new Set(colours).size === 1);
  assert.equal((await point(page, 0.5, "MCPS")).values["worker 13 (113)"], "100");
  await named(page, "6 more").first().click();
  await page.getByRole("checkbox", { name: "worker 12" }).check();
  assert.match(await textOf(page, ".legend"), /worker 12/);
});

pageTest("sysmon_parser plots the threads that are picked", () => {
  run(program("sysmon_parser"), "--tlp", fixture("sysmontlp.bin"), "--tname", "audio,front end");
  return join(FOLDER, "SysMontlp_report.html");
}, async (page) => {
  assert.deepEqual((await page.locator(".legend").first().locator("> span").allInnerTexts()).sort(), ["audio (64)", "front end (65)"]);
});

const manyCodes = () => save("codes.dlf", packetLog([[0x1000, null], ...Array.from({ length: 700 }, (_, index) => [0x1000 + index, index]),
  ...Array.from({ length: 16800 }, (_, index) => [0x0D77, 700 + index])]));

pageTest("a late, frequent code leads, and packets with no time are told of", () => reportOf(manyCodes()), async (page) => {
  assert.equal((await linesOf(page))[0], "0x0D77 Licensee packet");
  assert.match(await textOf(page), /1 of the 17,501 rows of log packets have no time/);
  await go(page, "axis=time&view=1000000000:11000000000");
  assert.match((await point(page, 0, "Log packets", "0x0D77 Licensee packet")).position, /^1 s · 16:53:21\.000$/);
  await page.getByRole("searchbox", { name: "Search the rows" }).fill("0x12bb");
  await settled(page);
  assert.equal(await page.locator(".rows tbody tr").count(), 1);
  await page.locator(".rows tbody tr").click();
  assert.equal((await selected(page))["time (s)"], "0.873750");
  assert.match((await linesOf(page)).at(-1), /^0x12BB/);
});

pageTest("a report of a window opens on it, with true counts", () => reportOf(manyCodes(), "--window", "10:15"), async (page) => {
  assert.deepEqual(await viewOf(page), ["time", 10e9, 15e9]);
  await go(page, "axis=time&stretch=11000000000:12000000000");
  assert.equal(numberIn(await textOf(page, ".details td.number")), 800);
});

pageTest("damage is told, and the report links back to the index", () => {
  mkdirSync(join(FOLDER, "day/one"), { recursive: true });
  save("day/one/cut.qmdl", readFileSync(fixture("modem.qmdl")).subarray(0, 4000));
  run(program("diagconv"), "convert", "day", "-o", "batch");
  return join(FOLDER, "batch/day/one/cut.qmdl/report.html");
}, async (page) => {
  assert.match(await textOf(page, ".notice"), /Truncated frame/);
  assert.ok((await page.locator("a.back").evaluate((link) => link.href)).endsWith("/batch/index.html"));
});

pageTest("names stay text", () => reportOf(hostileLog()), async (page) => {
  assert.equal(await page.locator("[data-table=span_summary] td").nth(1).getAttribute("title"), HOSTILE);
  await point(page, 0.2, "thread 7", HOSTILE);
  await click(page);
  assert.equal((await selected(page)).event, HOSTILE);
  assert.match((await point(page, 0.8, "thread 7", "a\\xFF")).tooltip, /^a\\xFF/);
  assert.equal(await page.locator("img").count(), 0);
});

pageTest("compare puts the worse first, names both sides, and keeps the view from A to B", () => {
  const runOf = (folder, fft, mix, cut) => {
    mkdirSync(join(FOLDER, folder), { recursive: true });
    const log = threadsLog([{ id: 7, markers: markersOf([[1, 0, fft], [2, 200, 200 + mix], [3, 900, 1000]]) }], { 1: "fft", 2: HOSTILE, 3: "idle" });
    return save(`${folder}/run.dlf`, cut ? Buffer.concat([log, log.subarray(0, 30)]) : log);
  };
  run(program("diagconv"), "compare", runOf("old", 100, 500), runOf("new", 110, 100, true), "--html", "both.html");
  return join(FOLDER, "both.html");
}, async (page) => {
  assert.equal(await textOf(page, "h1"), "old/run.dlf → new/run.dlf");
  assert.match(await textOf(page, ".sides"), /A: old\/run.dlf[^]*no damage[^]*B: new\/run.dlf[^]*Truncated record/);
  const [worse, better] = await page.locator(".changes tbody tr").allInnerTexts();
  assert.match(worse, /^fft[^]*\+10%\s+worse\s+1,000\s+1,100/);
  assert.match(better, /−80%\s+better/);
  await go(page, "axis=time&view=0:200000&filter=fft");
  await named(page, "B: new/run.dlf").click();
  assert.deepEqual([await viewOf(page), await linesOf(page)], [["time", 0, 200000], ["fft"]]);
  assert.match((await point(page, 0.5, "thread 7", "fft")).tooltip, /duration: 110 µs/);
});

pageTest("compare spells a modem's procedures in words", () => {
  run(program("diagconv"), "compare", fixture("journey.qmdl"), fixture("journey.qmdl"), "--html", "modem.html");
  return join(FOLDER, "modem.html");
}, async (page) => {
  await page.getByRole("searchbox", { name: "Find a change" }).fill("rrc_setup");
  assert.match(await textOf(page, ".changes .subject"), /^LTE RRC setup\nprocedure summary · /);
  assert.doesNotMatch(await textOf(page, ".changes"), /_/);
});

pageTest("compare shows the reason of each check that failed or is undecided", () => {
  const lengths = { before: [[100, 100], [100, 100], [100, 100]], after: [[200, 100], [200, 190], [200, 400]] };
  for (const [side, runs] of Object.entries(lengths)) {
    mkdirSync(join(FOLDER, side));
    runs.forEach(([fft, mix], index) =>
      save(`${side}/${index}.dlf`, threadsLog([{ id: 7, markers: markersOf([[1, 0, fft], [2, 500, 500 + mix]]) }], { 1: "fft", 2: "mix" })));
  }
  save("verdicts.json", spawnSync(program("diagconv"), ["compare", "before", "after", "--fail-above", "5", "--json", "--html", "verdicts.html"], { cwd: FOLDER }).stdout);
  return join(FOLDER, "verdicts.html");
}, async (page) => {
  const { changes } = readJson(join(FOLDER, "verdicts.json"));
  assert.deepEqual(changes.map(({ judged }) => judged.verdict).sort(), ["failed", "undecided"]);
  for (const { name, judged: { verdict, reason } } of changes) {
    assert.ok((await page.locator(".changes tr", { hasText: name }).locator(".bad").innerText()).toLowerCase().includes(`${verdict}: ${reason}`.toLowerCase()), name);
  }
});

pageTest("compare tells of a rule that could not be held against an event that is gone", () => {
  const logOf = (name, spans) => save(name, threadsLog([{ id: 7, markers: markersOf(spans) }], { 1: "fft", 2: "mix" }));
  run(program("diagconv"), "compare", logOf("two.dlf", [[1, 0, 100], [2, 200, 300]]), logOf("one.dlf", [[1, 0, 100]]),
    "--rules", save("gone.csv", "name,measure,statistic,limit,least,budget\nmix,time,max,,,1 ms\nfft,time,max,5,20 us,\n"), "--html", "gone.html");
  return join(FOLDER, "gone.html");
}, async (page) => {
  assert.match(await textOf(page, ".changes"), /Not judged by the rule in line 2: only in A/);
  assert.match(await textOf(page, ".changes"), /Passed the rule in line 3.*limit 5%, at least 20 µs/);
});

pageTest("a search does not give a page of its matches as their number", () =>
  reportOf(save("matches.dlf", markerLog(Array.from({ length: 300 }, (_, at) => [1, at % 2 ? END : START, 10 * at]), { 1: "fft" }))),
async (page) => {
  await page.getByRole("searchbox", { name: "Search the rows" }).fill("fft");
  await page.getByText("This page has 100 of the matches, in rows 1 to 100 of 150.").waitFor();
});
