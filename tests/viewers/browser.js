// Debian's Chromium, with the network off.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });

/** The drawn page. Its `faults` are console errors, exceptions, dialogs and requests for anything else. */
export async function open(browser, path, options = {}, signOfDrawing = "body[data-drawn]") {
  const page = await browser.newPage({ offline: true, viewport: { width: 1400, height: 900 }, ...options });
  const url = pathToFileURL(path).href;
  page.faults = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && page.faults.push(message.text()));
  page.on("pageerror", (error) => page.faults.push(error.stack));
  page.on("dialog", (dialog) => page.faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() !== url && page.faults.push(request.url()));
  await page.goto(url);
  await page.waitForSelector(signOfDrawing, { timeout: 10000 })
    .catch((error) => { throw new Error(page.faults.join("\n") || error); });
  return page;
}
