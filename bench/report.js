// Prints the milliseconds from the start of loading a report until it is drawn.
import { launch, open } from "../tests/viewers/browser.js";

const browser = await launch();
const page = await open(browser, process.argv[2]);
console.log(await page.locator("body").getAttribute("data-drawn"));
await browser.close();
