#!/usr/bin/env node
// adapter.mjs SCENE NAME: the npm package manifold-3d as kerf bench's reference.
import { commute, countBrushes, groupEachPart, grownCopy, readScene } from "./brushes.mjs";
import { STRATEGIES, Workshop } from "./solids.mjs";

/** @typedef {import("./brushes.mjs").Brush} Brush */
/** @typedef {import("./solids.mjs").Solid} Solid */
/** @typedef {import("./solids.mjs").Strategy} Strategy */
/** @typedef {{nanoseconds: number, triangles: number, volume: number}} Sample */
/** @typedef {(iteration: number) => Sample} Step */

const GROWTH = 0.01;

// The same as Kerf's own, in ../timing.c.
const WARM_UP = { fewest: 1, most: 8, nanoseconds: 0.5e9 };
const MEASURED = { fewest: 3, most: 64, nanoseconds: 2e9 };

/** @type {(cached: Solid | undefined, brushes: Brush[], plan?: Strategy) => Sample} */
function build(cached, brushes, plan) {
  const shop = new Workshop();
  const start = process.hrtime.bigint();
  const solid = shop.apply(cached, brushes, plan);
  const triangles = solid.getMesh().numTri;
  const nanoseconds = Number(process.hrtime.bigint() - start);
  const volume = solid.volume();
  shop.clear();
  return { nanoseconds, triangles, volume };
}

/** @type {(quota: typeof WARM_UP, step: Step, done: number) => Sample[]} */
function fill({ fewest, most, nanoseconds }, step, done) {
  const samples = [];
  for (let spent = 0; samples.length < most && (samples.length < fewest || spent < nanoseconds); ) {
    const sample = step(done + samples.length);
    samples.push(sample);
    spent += sample.nanoseconds;
  }
  return samples;
}

/**
 * The geometry is that of the first iteration.
 * @param {Step} step
 */
function repeat(step) {
  const warmUps = fill(WARM_UP, step, 0);
  const times = fill(MEASURED, step, warmUps.length).map((sample) => sample.nanoseconds);
  times.sort((a, b) => a - b);
  const rank = (/** @type {number} */ p) => times[Math.ceil((times.length * p) / 100) - 1];
  return {
    iterations: times.length,
    warmup_iterations: warmUps.length,
    mean_ns: Math.round(times.reduce((a, b) => a + b) / times.length),
    min_ns: times[0],
    p50_ns: rank(50),
    p95_ns: rank(95),
    p99_ns: rank(99),
    max_ns: rank(100),
    triangles: warmUps[0].triangles,
    volume: warmUps[0].volume,
  };
}

/**
 * Caches all but the edited brush and the later ones that must be applied after it.
 * @param {Brush[]} brushes
 * @param {Strategy} plan
 * @param {number} place
 */
function timeEdit(brushes, plan, place) {
  let edited = 0;
  while (place >= countBrushes([brushes[edited]])) {
    place -= countBrushes([brushes[edited++]]);
  }
  const kept = brushes.slice(0, edited);
  const given = [brushes[edited]];
  for (const brush of brushes.slice(edited + 1)) {
    (given.every((other) => commute(brush, other, GROWTH)) ? kept : given).push(brush);
  }
  const grown = [grownCopy(given[0], place, GROWTH), ...given.slice(1)];
  const shop = new Workshop();
  const cached = shop.apply(undefined, kept, plan);
  const figures = repeat((iteration) => build(cached, iteration % 2 ? grown : given));
  shop.clear();
  return figures;
}

/** @type {(path: string, scenario: string, wanted?: string) => void} */
function measure(path, scenario, wanted) {
  const plan = STRATEGIES.get(scenario) ?? {};
  const brushes = plan.separateParts ? groupEachPart(readScene(path)) : readScene(path);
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
