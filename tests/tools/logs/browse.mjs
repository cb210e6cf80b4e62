// browse.mjs CHROMIUM TASK PAGE...: opens each page, does a task on the first, and prints what it saw.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, task, ...paths] = process.argv.slice(2);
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
const timeline = page.locator("#flame");
const shown = () => graph.getAttribute("data-frames");
const chosen = () => timeline.getAttribute("data-frame");
const caption = () => page.locator("#causes").textContent();
const viewMs = async () => {
  const [from, to] = (await timeline.getAttribute("data-ms")).split("-");
  return Number((to - from).toFixed(2));
};
const column = (table, index) => table.locator(`td:nth-child(${index})`).allInnerTexts();

async function useTheMouse() {
  seen.causes = await caption();
  seen.whole = await shown();
  seen.first = await chosen();
  await page.getByLabel("Zoom in").click();
  seen.zoomed = await shown();
  await page.getByLabel("Show all").click();
  seen.reset = await shown();

  const box = await graph.boundingBox();
  const xOf = (share) => 58 + share * (box.width - 58);
  await graph.click({ position: { x: xOf(0.751), y: 50 } });
  seen.clicked = await chosen();
  seen.noted = await caption();
  await page.locator("#frame-menu").selectOption({ index: 0 });
  seen.picked = await chosen();
  await timeline.click({ position: { x: xOf(0.01), y: 4.5 * 19 } });
  seen.passMs = await viewMs();

  await graph.hover({ position: { x: xOf(0.3), y: 50 } });
  await page.mouse.down();
  await graph.hover({ position: { x: xOf(0.6), y: 50 } });
  await page.mouse.up();
  seen.dragged = await shown();
  seen.range = await caption();
  await page.getByLabel("Show all").click();
  await graph.hover();
  await page.mouse.wheel(0, -100);
  await page.locator(`#frame-graph:not([data-frames="${seen.whole}"])`).waitFor();
  seen.scrolled = await shown();
}

async function useTheKeyboard() {
  seen.omissions = await page.locator("#omissions").textContent();
  await page.getByLabel("Frame number").fill("123457");
  await page.keyboard.press("Enter");
  seen.opened = [await chosen(), await viewMs()];
  await timeline.press("+");
  seen.magnifiedMs = await viewMs();
  await timeline.press("-");
  await page.getByLabel("Search").fill("PHYS");
  seen.inFrame = await page.locator("#matches").textContent();
  await page.getByLabel("Search").fill("save");
  await page.keyboard.press("Enter");
  seen.found = await caption();
  await timeline.press("0");
  seen.inRun = await page.locator("#matches").textContent();
  await graph.press("+");
  await graph.press("Enter");
  seen.range = await caption();

  const zones = page.locator("table", { hasText: "Worst frame" });
  await zones.getByRole("button", { name: "Worst frame" }).press("Enter");
  seen.byWorst = await column(zones, 1);
  await page.keyboard.press("Enter");
  seen.byLeast = await column(zones, 1);
}

async function readComparison() {
  seen.title = await page.locator("h1").textContent();
  seen.plots = await page.locator("canvas").count();
  seen.zones = await column(page.locator("table", { hasText: "Zone's self time" }), 1);
}

seen.images = await page.locator("img").count();
await { mouse: useTheMouse, keyboard: useTheKeyboard, comparison: readComparison }[task]();
await browser.close();
console.log(JSON.stringify(seen));
