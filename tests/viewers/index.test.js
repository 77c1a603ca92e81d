// A batch's index page, and the columns of index.csv that it shows.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { spawnSync } from "node:child_process";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch, newTab, visit } from "./browser.js";
import { fixture, FOLDER, HOSTILE, markerLog, program, run, save } from "./support.js";

const ODD_NAME = "<img src=x onerror=alert(1)> #?%.dlf";
const DEEP = `${"d".repeat(200)}/${"e".repeat(200)}/deep.dlf`;

function put(path, bytes) {
  mkdirSync(dirname(join(FOLDER, path)), { recursive: true });
  save(path, bytes);
}

/** Returns the path of the index page. An input that fails makes the status 1. */
function convert(input, output, ...options) {
  spawnSync(program("diagconv"), ["convert", input, "-o", output, ...options], { cwd: FOLDER });
  return join(FOLDER, output, "index.html");
}

/** A packet of 108 bytes, with a span of 5 packets. */
const packetOfRun = (run) => {
  const packet = markerLog([[2, 1, 0], [2, 2, 5]]);
  packet.writeUInt32LE(run, 32 + 8);
  return packet;
};
const packets = [...Array(8).keys()].map(packetOfRun);
const withJunk = (bytes) => Buffer.concat([...packets.slice(0, 4), Buffer.alloc(bytes, 0xFF), ...packets.slice(4)]);

put("logs/a.dlf", markerLog([[1, 1, 0], [1, 2, 90], [3, 1, 90], [3, 2, 91]], { 1: "frame", 3: HOSTILE }));
put(`logs/${ODD_NAME}`, markerLog([[1, 1, 0], [1, 2, 10], [1, 1, 20], [1, 2, 720]], { 1: "frame" }));
put(`logs/${DEEP}`, packetOfRun(8));
put("logs/notes.txt", "Drove along the river.\n");
put("logs/empty.dlf", "");
put("logs/scratched.dlf", withJunk(4));
put("logs/torn.dlf", withJunk(288));
put("logs/unfinished.gz", gzipSync(Buffer.concat(packets)).subarray(0, -4));
copyFileSync(fixture("journey.qmdl"), join(FOLDER, "logs/journey.qmdl"));
put("logs/zz.dlf", packets[1]);
put("out/logs/zz.dlf/spans.csv", "a file of the user's, which makes this input fail");
const CAMPAIGN = convert("logs", "out");

const browser = await launch();
const page = await newTab(browser);
after(() => browser.close());

const column = (name, section = "#inputs") => page.locator(`${section} td.field-${name}`).allTextContents();
const cellsOf = (text, section = "#inputs") => page.locator(`${section} tbody tr`, { hasText: text }).locator("td").allTextContents();

function pageTest(name, makePath, check) {
  test(name, async () => {
    await page.setViewportSize({ width: 1280, height: 800 });
    await visit(page, makePath());
    await check();
    assert.deepEqual(page.faults, []);
  });
}

pageTest("the worst input is first, with its loss and the cause in words", () => CAMPAIGN, async () => {
  assert.deepEqual((await column("input")).slice(0, 7),
    ["zz.dlf", "journey.qmdl", "torn.dlf", "unfinished.gz", "scratched.dlf", "empty.dlf", "notes.txt"].map((name) => `logs/${name}`));
  // 288 of 864 + 288 bytes, and 4 of 868.
  assert.deepEqual((await column("lost")).slice(0, 8), ["", "none", "25.0%", "unknown", "0.46%", "", "", "none"]);
  assert.deepEqual((await cellsOf("torn")).slice(1, 5), ["0", "damaged", "25.0%", "Bytes that belong to no whole record (288 bytes)."]);
  assert.deepEqual((await cellsOf("empty.dlf")).slice(1), ["", "not a log", "", "It is empty."]);
  assert.deepEqual(await page.locator(".legend dt").allTextContents(), ["failed", "damaged", "not a log", "converted"]);
});

pageTest("failures have a column, a filter finds them, and their roll-up leads to the log", () => CAMPAIGN, async () => {
  await page.locator("#inputs input").fill("attach rejected");
  assert.deepEqual([await column("input"), await column("failures")], [["logs/journey.qmdl"], ["2"]]);
  assert.match((await column("explanation"))[0], /attach was rejected/);
  assert.equal((await column("severity", "#roll-up-findings"))[0], "failure");
  await page.locator("#roll-up-findings td a").first().click();
  await page.locator("h1", { hasText: "journey.qmdl" }).waitFor();
});

test("index.csv gives the loss after the columns of release 0.1, and leaves an unknown one empty", () => {
  const lines = readFileSync(join(FOLDER, "out/index.csv"), "utf8").split(/\r?\n/);
  assert.equal(lines[0], "input,status,format,first_utc,last_utc,duration_s,bytes,rows,problems,note,folder,report," +
    "lost_bytes,lost_percent,unmeasured_problems,explanation,failures,what_failed,in_totals");
  const lossOf = (name) => lines.find((line) => line.startsWith(`logs/${name}`)).split("report.html,")[1].split(",", 3);
  assert.deepEqual(["a.dlf", "torn", "unfinished"].map(lossOf), [["0", "0.000000", "0"], ["288", "25.000000", "0"], ["", "", "1"]]);
});

pageTest("a roll-up shows its headlines, and leads to the worst log and back", () => CAMPAIGN, async () => {
  assert.deepEqual((await cellsOf("frame", "#roll-up-span_summary")).slice(0, 6), ["frame", "2", "3", "800", "266.67", "700"]);
  assert.ok((await column("event", "#roll-up-span_summary")).includes(HOSTILE));
  assert.deepEqual([(await column("procedure", "#roll-up-procedure_summary"))[0], (await column("worst_input", "#roll-up-procedure_summary"))[0]],
    ["attach", "logs/journey.qmdl"]);
  for (const file of await page.locator(".tools a").allTextContents()) assert.ok(readFileSync(join(FOLDER, "out", file)).length);

  await page.locator("#roll-up-span_summary td a").first().click();
  await page.locator("h1", { hasText: ODD_NAME }).waitFor();
  await page.locator("a.back").click();
  await page.locator("#inputs").getByRole("link", { name: "deep.dlf" }).click();
  await page.locator("a.back").click();
  await page.locator("#inputs").waitFor();
});

pageTest("the keyboard alone filters, sorts and opens a report, and Back restores the view", () => CAMPAIGN, async () => {
  const press = async (...keys) => { for (const key of keys) await page.keyboard.press(key); };
  await press("Tab", "Tab", "Tab", "Enter", "Tab", "Tab", "Tab");
  await page.keyboard.type("WHOLE dlf ");
  await press("Tab", "Tab", "End", "Enter", "Enter");
  assert.deepEqual(await column("input"), ["logs/scratched.dlf", "logs/torn.dlf"]);
  await press("Tab", "ArrowDown", "Enter");
  await page.locator("h1", { hasText: "torn.dlf" }).waitFor();
  await page.goBack();
  await page.locator("#inputs").waitFor();
  assert.deepEqual(await column("input"), ["logs/scratched.dlf", "logs/torn.dlf"]);
});

pageTest("the inputs need no sideways scrolling, on a laptop or a phone", () => CAMPAIGN, async () => {
  for (const width of [1280, 1024, 390]) {
    await page.setViewportSize({ width, height: 800 });
    assert.deepEqual(await page.locator("html, #inputs .scroll").evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth)), [0, 0]);
  }
});

pageTest("a long list is drawn a page at a time, and sorted as a whole", () => {
  for (let number = 1; number <= 30; number++) put(`many/${number}.txt`, "no log");
  return convert("many", "paged");
}, async () => {
  await page.getByRole("button", { name: "input", exact: true }).click();
  assert.equal((await column("input")).length, 25);
  await page.getByRole("button", { name: "Next" }).click();
  assert.deepEqual(await column("input"), [26, 27, 28, 29, 30].map((number) => `many/${number}.txt`));
});

pageTest("a merged folder tells of the file that it passed over, and does not count beside its own log", () => {
  put("drive/a.dlf", Buffer.concat(packets));
  put("drive/b.dlf", "");
  run(program("diagconv"), "convert", "drive", "-o", "both");
  return convert("drive", "both", "--merge-folders");
}, async () => {
  assert.match((await column("explanation")).at(-1), /drive\/b\.dlf.* It is in no roll-up, as drive\/a\.dlf counts/);
  assert.deepEqual(await column("count", "#roll-up-span_summary"), ["8"]);
  assert.equal(await page.locator(".figures dd").nth(2).textContent(), "864 B");
});

pageTest("a finding leads to its moment in the log's report", () => convert(fixture("journey.qmdl"), "found"), async () => {
  await page.locator("#roll-up-findings").getByRole("link", { name: /attach was rejected/ }).click();
  await page.locator(".details h2", { hasText: "attach rejected" }).waitFor();
});
