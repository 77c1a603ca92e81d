import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, open } from "./browser.js";
import { FOLDER, markerLog, program, run, save } from "./support.js";

const browser = await launch();
after(() => browser.close());

const ODD_NAME = "<img src=x onerror=alert(1)> #?%.dlf";

test("the index filters and sorts its inputs, and leads to the worst case", async () => {
  mkdirSync(join(FOLDER, "logs"));
  save("logs/a.dlf", markerLog([[1, 1, 0], [1, 2, 90]], { 1: "frame" }));
  save(`logs/${ODD_NAME}`, markerLog([[1, 1, 0], [1, 2, 10], [1, 1, 20], [1, 2, 720]], { 1: "frame" }));
  save("logs/notes.txt", "Drove along the river.\n");
  run(program("diagconv"), "convert", "logs", "-o", "out");
  const page = await open(browser, join(FOLDER, "out", "index.html"), {}, ".choice button");
  const shownInputs = () => page.locator("#inputs tbody tr:visible td:first-child").allInnerTexts();

  await page.getByRole("button", { name: "2 converted" }).click();
  await page.getByRole("button", { name: "bytes" }).click();
  assert.deepEqual(await shownInputs(), [`logs/${ODD_NAME}`, "logs/a.dlf"]);
  await page.getByRole("searchbox").fill("A.DLF");
  assert.deepEqual(await shownInputs(), ["logs/a.dlf"]);
  assert.deepEqual((await page.locator("#events td").allInnerTexts()).slice(0, 6),
    ["frame", "2", "3", "10", "266.667", "700"]);
  assert.deepEqual(page.faults, []);

  await page.locator("#events td a").first().click();
  await page.waitForSelector("body[data-drawn]");
  assert.ok((await page.locator("main").innerText()).includes(ODD_NAME));
});
