import type { Times } from "../../../bench/js/race.mjs";
import { SCENARIOS } from "../../../bench/js/scenarios.mjs";
import { causeOf, element, formatMs } from "./page.js";

type Result = Record<"Kerf" | "Manifold", Times>;

const TITLES: Record<string, string> = {
  room_grid_8x8_doors: "64 rooms with doors",
  rotated_cut_stack_64: "64 turned cuts that overlap",
  common_box_chain_64: "What 64 boxes have in common",
  perforated_slab_1024: "A slab with 1,024 holes",
  crater_field_2000: "A field with 2,000 craters",
  room_grid_64x64_doors: "4,096 rooms with doors",
  perforated_slab_10000: "A slab with 10,000 holes",
};

function add(parent: Element, tag: string, text = "", className = ""): HTMLElement {
  return parent.appendChild(
    Object.assign(document.createElement(tag), { textContent: text, className }),
  );
}

const describe = (ratio: number): string =>
  `${Number(Math.max(ratio, 1 / ratio).toPrecision(2)).toLocaleString("en")} times ${ratio < 1 ? "slower" : "faster"}`;

function showResult(name: string, result: Result): void {
  const row = add(element("#results"), "tr");
  add(row, "th", TITLES[name]);
  for (const key of ["buildMs", "editMs"] as const) {
    const cell = add(row, "td");
    const longest = Math.max(result.Kerf[key], result.Manifold[key]);
    for (const [library, times] of Object.entries(result)) {
      add(cell, "div", `${library} ${formatMs(times[key])}`);
      add(cell, "div", "", `bar ${library}`).style.width = `${(100 * times[key]) / longest}%`;
    }
    add(cell, "strong", describe(result.Manifold[key] / result.Kerf[key]));
  }
}

function time(worker: Worker, name: string): Promise<Result> {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) =>
      data.failure ? reject(new Error(data.failure)) : resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.postMessage(name);
  });
}

async function race(worker: Worker): Promise<string> {
  const names = Object.keys(SCENARIOS);
  let logRatios = 0;
  for (const name of names) {
    element("#status").textContent = `Racing on: ${TITLES[name]}…`;
    const result = await time(worker, name);
    if (Math.abs(result.Kerf.volume / result.Manifold.volume - 1) > 1e-5) {
      throw new Error("the two solids have different volumes");
    }
    showResult(name, result);
    logRatios += Math.log(result.Manifold.buildMs / result.Kerf.buildMs);
  }
  return `Kerf built these ${describe(Math.exp(logRatios / names.length))}, as a geometric mean. Both made the same volumes.`;
}

const start = element<HTMLButtonElement>("#start");
start.addEventListener("click", async () => {
  start.disabled = true;
  element("#results").replaceChildren();
  const worker = new Worker(new URL("./race_worker.ts", import.meta.url), { type: "module" });
  element("#status").textContent = await race(worker).catch(
    (error) => `The race has stopped: ${causeOf(error)}.`,
  );
  worker.terminate();
  start.disabled = false;
});
