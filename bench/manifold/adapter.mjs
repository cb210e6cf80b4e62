#!/usr/bin/env node
// adapter.mjs SCENE NAME: the npm package manifold-3d as kerf bench's reference.
import { readFileSync } from "node:fs";
import { countBrushes, groupEachPart, readBrush } from "./brushes.mjs";
import { STRATEGIES } from "./solids.mjs";
import { build, repeat, timeEdit } from "./timing.mjs";

/** @type {(path: string, scenario: string, wanted?: string) => void} */
function measure(path, scenario, wanted) {
  const plan = STRATEGIES.get(scenario) ?? {};
  const given = JSON.parse(readFileSync(path, "utf8")).brushes.map(readBrush);
  const brushes = plan.separateParts ? groupEachPart(given) : given;
  const count = countBrushes(brushes);
  /** @type {(mode: string, figures: object) => void} */
  const print = (mode, figures) => {
    const names = { kernel: "manifold-3d", mode, scenario, brushes: count };
    console.log(JSON.stringify({ ...names, ...figures, fragments: null, warnings: 0 }));
  };
  const modes = Object.entries({
    dirty: () => repeat(() => build(undefined, brushes, plan)),
    incremental_dirty: () => timeEdit(brushes, plan, count - 1),
    incremental_middle: () => timeEdit(brushes, plan, count >> 1),
  }).filter(([mode]) => !wanted || mode === wanted);
  modes.forEach(([mode, time]) => print(mode, time()));
  if (modes.length === 0) {
    const { triangles, volume } = build(undefined, brushes, plan);
    print("health", { triangles, volume });
  }
}

const [path, scenario, ...extra] = process.argv.slice(2);
if (scenario === undefined || extra.length > 0) {
  console.error("Usage: kerf bench --reference bench/manifold/adapter.mjs");
  process.exit(2);
}
try {
  measure(path, scenario, process.env.KERF_BENCH_MODE);
} catch (error) {
  console.error(`${path}: error: ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
