// Follows the links of findings, summaries and damage, and holds where they lead to the CSV files.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { settled } from "./browser.js";
import { csvBeside, go, nanoseconds, packetLog, pageTests, reportOf, sampledCapture, selected, textOf, threadCapture, threadsLog, untidySamples, viewOf } from "./report_support.js";
import { fixture, FOLDER, program, ROOT, run, save } from "./support.js";

const pageTest = await pageTests();
const CAPTURES = process.env.CAPTURES ?? resolve(ROOT, "../shared/captures");
const leadingTitles = (page) => page.locator(".leading h3").allInnerTexts();

function merged(name, ...logs) {
  run(program("diagconv"), "convert", "--merge", ...logs, "-o", name, "--to", "csv,html");
  return join(FOLDER, name, "merged/report.html");
}

async function follow(page, link) {
  await link.click();
  await page.waitForFunction(() => document.activeElement.matches(".timeline"));
  await settled(page);
}

/** Each finding that has a time must lead to a close view that holds it, and select what begins there. */
async function checkFindings(page, report) {
  const findings = csvBeside(report, "findings", ["finding", "start_s", "duration_s"]).filter((row) => row.start_s);
  assert.ok(findings.length > 0);
  for (const { finding, start_s: at, duration_s: duration } of findings) {
    const [start, length] = [nanoseconds(at), nanoseconds(duration)];
    await follow(page, page.locator(".conclusions").getByRole("button", { name: `${finding}.`, exact: true }));
    const [axis, from, to] = await viewOf(page);
    assert.ok(axis === "time" && from <= start && start + length <= to && to - from <= (3 * length || 10e9), `${finding}: ${from} to ${to}`);
    const fields = new URLSearchParams(new URL(page.url()).hash.slice(1));
    if (fields.has("row")) {
      const cells = await selected(page);
      const [, procedure] = /^\w+ ([\w ]+) (was rejected|got no answer)/.exec(finding) ?? [];
      if (procedure) assert.equal(cells.procedure, procedure);
      if (finding.includes("link broke")) assert.ok(finding.endsWith(cells.cause), finding);
      assert.ok(Math.abs(nanoseconds(cells["start (s)"] ?? cells["time (s)"]) - start) < 1000, finding);
    } else {
      assert.equal(fields.get("stretch"), length ? `${start}:${start + length}` : null);
    }
  }
  for (const link of await page.locator(".conclusions p > button").all()) {
    await follow(page, link);
    const [[, from, to], time] = [await viewOf(page), parseFloat(await link.innerText()) * 1e9];
    assert.ok(from <= time + 0.05e9 && time - 0.05e9 <= to, `${time} is not within ${from} to ${to}`);
  }
}

pageTest("a peak leads to its moment, its stalls, its thread and its event", () => merged("camera", ...["camera.dlf", "camera_sysmon.bin", "camera_tlp.bin"].map(fixture)), async (page, report) => {
  await checkFindings(page, report);
  const [peak] = csvBeside(report, "peaks", ["cause", "thread", "event"]);
  await follow(page, page.locator(".conclusions button", { hasText: "peaks" }).first());
  assert.equal((await selected(page)).cause, peak.cause);
  assert.ok((await leadingTitles(page)).some((title) => title.startsWith("Stalls")));
  assert.ok((await page.locator(".leading .line-name").allInnerTexts()).includes(peak.event));
  assert.ok((await page.locator(".leading .legend").allInnerTexts()).some((names) => names.startsWith(peak.thread)));
  assert.doesNotMatch((await page.locator("h2, h3, th, dt, [data-table=metric_summary] .name").allInnerTexts()).join().replaceAll("camera_", ""), /_| s,|mbps|Tlp/);
});

const journeys = existsSync(CAPTURES) ? ["diag/sprint.mi2log", "journeys/link_failure.dlf", "journeys/esm_failure.dlf", "journeys/scg_failure.qmdl"] : [];
for (const log of [fixture("journey.qmdl"), ...journeys.map((name) => join(CAPTURES, name))]) {
  pageTest(`each finding of ${log.split("/").at(-1)} leads to its moment`, () => reportOf(log), checkFindings);
}

pageTest("a modem's messages are a conversation around the selected moment, and its cell is one line", () => reportOf(fixture("journey.qmdl")), async (page, report) => {
  assert.equal(await page.locator(".panel", { hasText: /states: cell/ }).locator(".line-name").count(), 1);
  const messages = csvBeside(report, "signalling", ["time_s", "message", "direction", "details"]);
  const [{ finding, start_s: start }] = csvBeside(report, "findings", ["finding", "start_s"]);
  await follow(page, page.locator(".conclusions button", { hasText: finding }));
  const next = messages.find((message) => nanoseconds(message.time_s) >= nanoseconds(start) - 1000);
  assert.ok((await textOf(page, ".conversation .chosen")).startsWith(next.time_s));
  const sought = messages.filter(({ details }) => details).at(-1);
  const search = page.getByRole("searchbox", { name: "Search the messages" });
  await search.fill(`${sought.time_s} ${sought.details}`);
  await settled(page);
  assert.equal(await textOf(page, `.conversation .arrow.${sought.direction}`), sought.message);
  await page.locator(".conversation tbody tr").click();
  await settled(page);
  await search.fill("");
  await settled(page);
  assert.ok(await page.locator(".conversation tbody tr").count() > 1);
  assert.ok((await textOf(page, ".conversation .chosen")).startsWith(sought.time_s));
});

pageTest("a maximum leads to its sample", () => reportOf(save("samples.bin", untidySamples(7, 30_000))), async (page, report) => {
  const highest = csvBeside(report, "samples", ["time_s", "mpps"]).sort((a, b) => b.mpps - a.mpps)[0];
  const table = page.locator("[data-table=metric_summary]");
  await page.locator("section", { has: table }).getByRole("button", { name: "All columns" }).click();
  const column = (await table.locator("th").allInnerTexts()).indexOf("max");
  await follow(page, table.locator("tr", { has: page.getByTitle("mpps", { exact: true }) }).first().locator("td").nth(column));
  assert.equal((await selected(page))["time (s)"], highest.time_s);
  assert.match((await leadingTitles(page))[0], /^MPPS/);
});

pageTest("an event's least and greatest cost each lead to their span", () => reportOf(fixture("workload.dlf")), async (page, report) => {
  const cellUnder = (title) => firstCellUnder(page, "span_summary", title);
  const event = await (await cellUnder("event")).innerText();
  const costs = csvBeside(report, "spans", ["event", "status", "packets"]).filter((span) => span.event === event && span.status === "ok").map((span) => Number(span.packets));
  for (const extreme of ["min", "max"]) {
    await follow(page, await cellUnder(`${extreme} packets`));
    assert.equal((await selected(page)).packets, Math[extreme](...costs).toLocaleString("en"));
  }
});

/** The cell under a title in the first row of a summary, once all its columns are shown. */
async function firstCellUnder(page, name, title) {
  const table = page.locator(`[data-table=${name}]`);
  const toggle = page.locator("section", { has: table }).getByRole("button", { name: "All columns" });
  if (await toggle.getAttribute("aria-pressed") !== "true") await toggle.click();
  return table.locator("tbody tr").first().locator("td").nth((await table.locator("th").allInnerTexts()).indexOf(title));
}

pageTest("the fewest and most net packets lead to their span, whatever its gross packets", () => {
  // Markers within a span cost packets, which net packets leave out.
  const span = (start, packets, inner) => [[1, 1, start, start],
    ...Array.from({ length: 2 * inner }, (_, index) => [2, 1 + index % 2, start + 1 + index, start + 15 * (1 + index)]), [1, 2, start + packets, start + packets]];
  const log = threadsLog([{ id: 7, cost: 14, markers: [...span(0, 1000, 0), ...span(2000, 1010, 10), ...span(4000, 5000, 0), ...span(10_000, 5010, 10)] }]);
  return reportOf(save("net.dlf", log));
}, async (page, report) => {
  const spans = csvBeside(report, "spans", ["event_id", "packets", "net_packets"]).filter((span) => span.event_id === "1").sort((a, b) => a.net_packets - b.net_packets);
  assert.deepEqual(spans.map((span) => span.packets), ["1010", "1000", "5010", "5000"]);
  for (const [title, packets] of [["min net packets", "1,010"], ["max net packets", "5,000"]]) {
    await follow(page, await firstCellUnder(page, "span_summary", title));
    assert.equal((await selected(page)).packets, packets);
  }
});

pageTest("a thread's longest activity leads to its sample", () => reportOf(fixture("camera_tlp.bin")), async (page, report) => {
  const thread = await (await firstCellUnder(page, "thread_summary", "thread")).innerText();
  const [busiest] = csvBeside(report, "thread_samples", ["thread", "time_s", "active_s"]).filter((row) => row.thread === thread).sort((a, b) => b.active_s - a.active_s);
  await follow(page, await firstCellUnder(page, "thread_summary", "max active"));
  assert.equal((await selected(page))["time (s)"], busiest.time_s);
});

pageTest("an event's metrics in a merged run lead to its longest span", () => merged("metrics", ...["camera.dlf", "camera_sysmon.bin"].map(fixture)), async (page, report) => {
  const cell = await firstCellUnder(page, "span_metrics", "event");
  const event = await cell.innerText();
  const [longest] = csvBeside(report, "spans", ["event", "start_s", "duration_s"]).filter((row) => row.event === event).sort((a, b) => b.duration_s - a.duration_s);
  await follow(page, cell);
  assert.equal((await selected(page))["start (s)"], longest.start_s);
});

pageTest("a core near its limit leads to its usage", () => reportOf(fixture("camera_sysmon.bin"), "--window", "0.5:0.6"), async (page) => {
  await follow(page, page.locator(".conclusions button", { hasText: "near its clock's limit" }));
  assert.match((await leadingTitles(page))[0], /^Usage/);
});

pageTest("the search of messages finds a cell", () => reportOf(fixture("journey.qmdl")), async (page, report) => {
  const { arfcn, pci, time_s: time } = csvBeside(report, "signalling", ["time_s", "arfcn", "pci"]).findLast((row) => row.arfcn && row.pci);
  await page.getByRole("searchbox", { name: "Search the messages" }).fill(`${time} ${arfcn}/${pci}`);
  await settled(page);
  assert.ok((await textOf(page, ".conversation tbody tr")).startsWith(time));
});

pageTest("damage is marked at its time, the title has the folder, and the files are listed", () => {
  const log = packetLog(Array.from({ length: 20_000 }, (_, index) => [0x1000, 8 * index]));
  mkdirSync(join(FOLDER, "phone 2"));
  return reportOf(save("phone 2/hurt.dlf", Buffer.concat([log.subarray(0, 12 * 15_000), Buffer.alloc(5, 0xFF), log.subarray(12 * 15_000)])));
}, async (page, report) => {
  assert.match(await page.title(), /^hurt\.dlf · .*phone 2 ·/);
  const [mark, ruler] = await Promise.all([".damage", ".ruler canvas"].map((selector) => page.locator(selector).boundingBox()));
  assert.ok(Math.abs((mark.x - ruler.x) / ruler.width - 0.75) < 0.002);
  await follow(page, page.locator(".notice button"));
  const [, from, to] = await viewOf(page);
  assert.ok(Math.abs((from + to) / 2 - 149.99e9) <= 0.01e9);
  assert.deepEqual((await page.locator(".files td:first-child").allInnerTexts()).filter((name) => /^\w+\.csv$/.test(name)).sort(),
    readdirSync(dirname(report)).filter((name) => name.endsWith(".csv")).sort());
});

/** Packets 10 ms apart from `first` on, with garbage before each of `hurts`. */
function hurtLog(name, code, first, hurts) {
  const log = packetLog(Array.from({ length: 20_000 }, (_, index) => [code, 8 * (first + index)]));
  return save(name, Buffer.concat([0, ...hurts].flatMap((from, index) => [Buffer.alloc(from && 5, 0xFF), log.subarray(12 * from, 12 * (hurts[index] ?? 20_000))])));
}
const linksOfDamage = (page, title) => page.locator(".notice p", { hasText: title }).locator("button").allInnerTexts();
const damageLinks = (page) => page.locator(".notice button").allInnerTexts();

pageTest("a window marks the damage within it, and no other", () => reportOf(hurtLog("thrice.dlf", 0x1000, 0, [1000, 9000, 15_000]), "--window", "50:120"), async (page) => {
  assert.deepEqual(await damageLinks(page), ["at 89.99 s"]);
});

pageTest("a merged run marks each log's damage, and names the log", () => merged("hurt", hurtLog("early.dlf", 0x1000, 0, [15_000]), hurtLog("late.dlf", 0x1001, 5000, [1000])), async (page) => {
  assert.deepEqual(await damageLinks(page), ["at 59.99 s", "at 149.99 s"]);
  assert.match(await textOf(page, ".notice"), /at offset 180000 of early\.dlf, and at offset 12000 of late\.dlf/);
});

pageTest("a profiler's damage is marked at the end of the sample before it", () => {
  const samples = Array.from({ length: 100 }, (_, ms) => [ms, 1000]);
  const [whole, cut] = [sampledCapture(samples), sampledCapture(samples.slice(0, 40)).length];
  return reportOf(save("hurt.bin", Buffer.concat([whole.subarray(0, cut), Buffer.alloc(1001, 0xFF), whole.subarray(cut)])));
}, async (page) => {
  assert.deepEqual(await linksOfDamage(page, "Damaged bytes"), ["at 0.04 s"]);
  assert.deepEqual(await linksOfDamage(page, "Doubtful sample"), ["at 0.039 s"]);
});

pageTest("a bad timestamp and a reboot are marked where they happened", () => {
  const run = (from) => Array.from({ length: 50 }, (_, index) => [from + index, 1000]);
  const samples = [...run(100_000), ...run(0)];
  samples[20][0] = 9e9;
  return reportOf(save("rebooted.bin", sampledCapture(samples)));
}, async (page) => {
  assert.deepEqual(await linksOfDamage(page, "Bad timestamp"), ["at 0.02 s"]);
  assert.deepEqual(await linksOfDamage(page, "Timer restarted"), ["at 0.05 s"]);
});

pageTest("a reboot in a capture of threads is marked after the last sample before it", () =>
  reportOf(save("twice.bin", Buffer.concat([30, 10].map((count) => threadCapture(2, count, () => 1e6))))), async (page) => {
  // The samples are 50 ms apart, and time counts from the first.
  assert.deepEqual(await linksOfDamage(page, "Timer restarted"), ["at 1.45 s"]);
});

const leadsOf = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1)).getAll("lead");
const rowWith = (page, table, cell) => page.locator(`[data-table=${table}] tbody tr`, { has: page.getByTitle(cell, { exact: true }) }).first().locator("td").first();

for (const log of ["journey.qmdl", "camera.dlf", "camera_sysmon.bin", "camera_tlp.bin"]) {
  pageTest(`each open summary of ${log} has rows that lead into the timeline`, () => reportOf(fixture(log)), async (page) => {
    const tables = await page.locator("section:not(.rows, .conversation) [data-table]").all();
    assert.ok(tables.length >= 2);
    for (const table of tables) {
      await follow(page, table.locator("tbody td").first());
      assert.match(page.url(), /lead=|row=/, await table.getAttribute("data-table"));
      await page.getByRole("application").press("Escape");
    }
  });
}

pageTest("a procedure leads to its outcomes and to nothing else", () => reportOf(fixture("journey.qmdl")), async (page, report) => {
  await follow(page, rowWith(page, "procedure_summary", "attach"));
  const labels = csvBeside(report, "procedures", ["procedure", "label"]).filter((row) => row.procedure === "attach").map((row) => `procedures/spans/${row.label}`);
  assert.deepEqual(new Set(leadsOf(page)), new Set(labels));
});

pageTest("a command leads to the table of its packets", () => reportOf(fixture("journey.qmdl")), async (page) => {
  await follow(page, rowWith(page, "diag_commands", "log packet"));
  assert.deepEqual(await leadingTitles(page), ["Log packets"]);
});

pageTest("keywords read as words", () => reportOf(fixture("journey.qmdl")), async (page) => {
  assert.doesNotMatch((await page.locator(".line-name, .conclusions b, [data-table] td").allInnerTexts()).join(), /_/);
});

if (existsSync(CAPTURES)) {
  pageTest("the duration is the log's, and not a whole second of throughput", () => reportOf(join(CAPTURES, "modem/pixel5.qmdl")), async (page) => {
    assert.equal(await textOf(page, ".figures dd"), "619.93 ms");
  });
  pageTest("a process leads to its threads", () => reportOf(join(CAPTURES, "tlp/processes/sysmontlp.bin")), async (page, report) => {
    await follow(page, rowWith(page, "process_summary", "audioPD"));
    const own = csvBeside(report, "threads", ["thread", "process"]).filter((row) => row.process === "2").map((row) => row.thread);
    assert.deepEqual(new Set(leadsOf(page).map((id) => /\((\d+)\)/.exec(id)[1])), new Set(own));
  });
  pageTest("a marker's time leads to that marker", () => reportOf(join(CAPTURES, "sysmon/markers_v68/sysmon.bin")), async (page) => {
    await follow(page, rowWith(page, "time_summary", "7"));
    assert.deepEqual(leadsOf(page).filter((id) => id.includes("marker")), ["activity/spans/marker 7"]);
  });
  pageTest("an attach that succeeded is not red, though a step of the clock hides its length", () => reportOf(join(CAPTURES, "diag/sprint.mi2log")), async (page, report) => {
    assert.ok(csvBeside(report, "procedures", ["label", "duration_s"]).some((row) => row.label === "attach" && !row.duration_s));
    const hasRed = async (filter) => {
      await go(page, `filter=${filter}`);
      return page.locator(".panel canvas").first().evaluate((canvas) => new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer).includes(0xFF2B2BC2));
    };
    assert.deepEqual([await hasRed("procedures attach"), await hasRed("procedures no answer")], [false, true]);
  });
  pageTest("a row of cells leads to its cell", () => reportOf(join(CAPTURES, "diag/cmcc.mi2log")), async (page) => {
    await follow(page, page.locator("[data-table=cells] tr", { has: page.getByTitle("337", { exact: true }) }));
    const leads = leadsOf(page);
    assert.ok(leads.length > 0 && leads.every((id) => id.includes("LTE 37900/337")), leads.join());
  });
}
