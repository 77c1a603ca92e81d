import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, open } from "./browser.js";
import { convert, fixture, FOLDER, HOSTILE, hostileLog, markerLog, program, run, save, sysmonCapture } from "./support.js";

const browser = await launch();
after(() => browser.close());

function pageTest(name, makeReport, check) {
  test(name, async () => {
    const path = makeReport();
    const page = await open(browser, path);
    await check(page, path);
    assert.deepEqual(page.faults, []);
    await page.close();
  });
}

const reportOf = (input, ...options) => () => convert(typeof input === "string" ? input : input(), "report.html", ...options);
const textOf = (page, selector = "main") => page.locator(selector).first().innerText();
const viewOf = (page) => page.locator(".chart").getAttribute("data-view");

/** Moves the mouse to a share of the chart's axis, in one of its rows. */
async function pointAt(page, share, row) {
  await page.locator(".chart").scrollIntoViewIfNeeded();
  const box = await page.locator(".chart canvas").boundingBox();
  await page.mouse.move(box.x + 170 + share * (box.width - 182), box.y + 22 * row + 11);
}

const twoSpans = () => save("two.dlf", markerLog([[1, 1, 0], [2, 1, 600], [2, 2, 700], [1, 2, 1000]], { 1: "frame", 2: "fft" }));

pageTest("the chart zooms and pans by keyboard and mouse", reportOf(twoSpans), async (page) => {
  assert.equal(await viewOf(page), "packets 0 1000");
  await page.locator(".chart canvas").press("+");
  assert.equal(await viewOf(page), "packets 250 750");
  await page.keyboard.press("ArrowRight");
  assert.equal(await viewOf(page), "packets 350 850");
  await pointAt(page, 0.5, 0);
  await page.mouse.down();
  await pointAt(page, 0.9, 0);
  await page.mouse.up();
  assert.ok(Math.abs((await viewOf(page)).split(" ")[1] - 150) < 2);
  await page.mouse.wheel(0, 2000);
  await page.waitForSelector("[data-view='packets 0 1000']");
  await page.getByRole("button", { name: "time", exact: true }).click();
  assert.equal(await viewOf(page), "time 0 0.001");
});

pageTest("hover shows a span's figures, and the filter hides the others", reportOf(twoSpans), async (page) => {
  await pointAt(page, 0.65, 1);
  assert.match(await textOf(page, "#tooltip"), /^fft\npackets: 100\ntime: 100 µs\nnet packets: 100/);
  await page.getByRole("searchbox").fill("FF");
  assert.doesNotMatch(await textOf(page, "[data-table=span_summary]"), /frame/);
  await pointAt(page, 0.66, 0);
  assert.match(await textOf(page, "#tooltip"), /^fft/);
});

pageTest("a click in the chart or a table finds the span in the other", reportOf(twoSpans), async (page) => {
  await pointAt(page, 0.65, 1);
  await page.mouse.down();
  await page.mouse.up();
  assert.match(await textOf(page, "[data-table=markers] .chosen"), /0.000600000.*fft.*start/);
  assert.match(await textOf(page, "[data-table=span_summary] .chosen"), /fft/);
  await page.locator("[data-table=markers] tbody tr").nth(2).click();
  assert.equal(await viewOf(page), "packets 400 900");
  await page.locator("[data-table=span_summary] td", { hasText: "frame" }).click();
  assert.equal(await viewOf(page), "packets 0 1000");
});

pageTest("a log of several threads names each", reportOf(fixture("pipeline.dlf")), async (page) => {
  assert.match(await textOf(page, "[data-table=thread_summary]"), /audio[^]*front end[^]*keyword model/);
});

pageTest("the summary sorts", reportOf(twoSpans), async (page) => {
  const heading = page.getByRole("button", { name: "total packets" });
  await heading.click();
  assert.match(await textOf(page, "[data-table=span_summary] tbody tr"), /frame/);
  await heading.click();
  assert.match(await textOf(page, "[data-table=span_summary] tbody tr"), /fft/);
});

pageTest("sysMon's plots zoom together", reportOf(fixture("sysmon.bin")), async (page) => {
  assert.match(await textOf(page), /SM8350 ADSP v68[^]*Load against the clock[^]*Stalls[^]*at once[^]*HVX stalls by cause/);
  const axisOf = (index) => page.locator(".plot").nth(index).locator(".dygraph-axis-label-x").allInnerTexts();
  const before = await axisOf(2);
  const box = await page.locator(".plot").first().boundingBox();
  await page.mouse.move(box.x + 300, box.y + 60);
  assert.match(await textOf(page, ".legend b >> nth=0"), /\d/);
  await page.mouse.down();
  await page.mouse.move(box.x + 500, box.y + 60, { steps: 3 });
  await page.mouse.up();
  assert.notDeepEqual(await axisOf(2), before);
  assert.deepEqual(await axisOf(2), await axisOf(0));
  await page.getByText("Further metrics").click();
  await page.getByText("mips · Instructions completed").waitFor();
});

pageTest("TLP shows the load by thread, of those that are picked", () => {
  run(program("sysmon_parser"), "--tlp", fixture("sysmontlp.bin"), "--tname", "audio,front end");
  return join(FOLDER, "SysMontlp_report.html");
}, async (page) => {
  assert.match(await textOf(page), /MCPS by thread/);
  const names = await page.locator(".legend").first().locator("> span").allInnerTexts();
  assert.deepEqual(names.sort(), ["audio (64)", "front end (65)"]);
  await pointAt(page, 0.5, 0);
  assert.match(await textOf(page, "#tooltip"), /\(6\d\)\ntime: /);
});

pageTest("a modem log shows packets by code, its damage, and that it has no spans",
  reportOf(() => save("cut.qmdl", readFileSync(fixture("modem.qmdl")).subarray(0, 4000))), async (page) => {
    assert.match(await textOf(page), /truncated_frame × 1[^]*Log packets by code[^]*0xB0C0 LTE RRC[^]*no spans to chart/);
    assert.equal(await page.locator(".chart").count(), 0);
  });

pageTest("one sample is said to be one", reportOf(() => save("one.bin", sysmonCapture([5000]))), async (page) => {
  assert.match(await textOf(page), /only one sample/);
  assert.equal(await page.locator(".plot").count(), 0);
});

pageTest("names stay text", reportOf(hostileLog), async (page) => {
  assert.equal(await page.locator("[data-table=span_summary] td").nth(1).textContent(), HOSTILE);
  await pointAt(page, 0.8, 1);
  assert.match(await textOf(page, "#tooltip"), /^a\\xFF/);
  assert.equal(await page.locator("img").count(), 0);
});

pageTest("a reduced page keeps the longest span, and its command shows a stretch in full", reportOf(() => {
  const markers = Array.from({ length: 100000 }, (_, index) => [1, 1 + index % 2, index * 10 + (index > 77776) * 5000]);
  return save("it's long.dlf", markerLog(markers));
}), async (page, path) => {
  assert.ok(statSync(path).size < 10e6);
  assert.match(await textOf(page), /Reduced: these are the 7,000 longest of 50,000/);
  await page.locator("[data-table=span_summary] tbody tr").click();
  assert.match(await textOf(page, "[data-table=spans] .chosen"), /5.01 ms/);
  run("sh", "-c", `PATH=${program("")}:$PATH; ${await textOf(page, "code")} -o narrow`);
  assert.doesNotMatch(await textOf(await open(browser, join(FOLDER, "narrow/it's long.dlf/report.html"))), /Reduced/);
});

pageTest("a reduced plot keeps a peak of one sample",
  reportOf(() => save("peak.bin", sysmonCapture(Array.from({ length: 50000 }, (_, ms) => (ms === 33333 ? 777000 : 1000))))),
  async (page) => {
    assert.match(await textOf(page), /Reduced: a point is the mean of up to 128 samples/);
    assert.match(await textOf(page, ".plot"), /\b(500|600|800)\b/);
    assert.match(await page.locator("#data").textContent(), /\[1,7.0625,777\]/);
  });

pageTest("compare writes one page for both runs", () => {
  const slower = save("slower.dlf", markerLog([[2, 1, 0], [2, 2, 150], [3, 1, 150], [3, 2, 160]], { 2: "fft", 3: HOSTILE }));
  run(program("diagconv"), "compare", twoSpans(), slower, "--html", "both.html");
  return join(FOLDER, "both.html");
}, async (page) => {
  assert.match(await textOf(page, "[data-table=changes] tbody tr"), /fft\s+50\s+100\s+150/);
  await page.getByRole("button", { name: "B: slower.dlf" }).click();
  assert.equal(await viewOf(page), "packets 0 160");
});
