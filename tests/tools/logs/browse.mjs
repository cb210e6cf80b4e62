// browse.mjs CHROMIUM PAGE...: opens each page, works the first, and prints what it saw.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, ...paths] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"],
});
const page = await browser.newPage({ offline: true });
const seen = { problems: [] };
page.on("console", (message) => seen.problems.push(message.text()));
page.on("pageerror", (error) => seen.problems.push(error.message));
page.on("request", (request) => request.isNavigationRequest() || seen.problems.push(request.url()));

for (const path of paths.reverse()) {
  await page.goto(pathToFileURL(path).href);
  for (const canvas of await page.locator("canvas").all()) {
    await canvas.hover();
  }
}

const graph = page.locator("#frame-graph");
const shown = () => graph.getAttribute("data-frames");
const chosen = () => page.locator("#flame").getAttribute("data-frame");
seen.images = await page.locator("img").count();
seen.causes = await page.locator("#causes").textContent();
seen.whole = await shown();
seen.first = await chosen();
await page.getByLabel("Zoom in").click();
seen.zoomed = await shown();
await page.getByLabel("Show all").click();
seen.reset = await shown();

const box = await graph.boundingBox();
const moveTo = (share) => page.mouse.move(box.x + share * box.width, box.y + box.height / 2);
await graph.click({ position: { x: 0.76 * box.width, y: 50 } });
seen.clicked = await chosen();
await page.locator("#frame-menu").selectOption({ index: 0 });
seen.picked = await chosen();

Object.assign(box, await graph.boundingBox());
await moveTo(0.3);
await page.mouse.down();
await moveTo(0.6);
await page.mouse.up();
seen.dragged = await shown();
await page.getByLabel("Show all").click();
await graph.hover();
await page.mouse.wheel(0, -100);
await page.locator(`#frame-graph:not([data-frames="${seen.whole}"])`).waitFor();
seen.scrolled = await shown();

await browser.close();
console.log(JSON.stringify(seen));
