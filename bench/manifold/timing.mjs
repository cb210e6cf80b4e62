// Times Manifold as Kerf times itself. It needs nothing of Node, so the playground's race uses it too.
import { commute, countBrushes, grownCopy } from "./brushes.mjs";
import { Workshop } from "./solids.mjs";

/** @typedef {import("./brushes.mjs").Brush} Brush */
/** @typedef {import("./solids.mjs").Solid} Solid */
/** @typedef {import("./solids.mjs").Strategy} Strategy */
/** @typedef {{nanoseconds: number, triangles: number, volume: number}} Sample */
/** @typedef {(iteration: number) => Sample} Step */

export const GROWTH = 0.01;

// The same as Kerf's own, in ../timing.c.
const WARM_UP = { fewest: 1, most: 8, nanoseconds: 0.5e9 };
const MEASURED = { fewest: 3, most: 64, nanoseconds: 2e9 };

/** @type {(cached: Solid | undefined, brushes: Brush[], plan?: Strategy) => Sample} */
export function build(cached, brushes, plan) {
  const shop = new Workshop();
  const start = performance.now();
  const solid = shop.apply(cached, brushes, plan);
  const triangles = solid.getMesh().numTri;
  const nanoseconds = Math.round(1e6 * (performance.now() - start));
  const volume = solid.volume();
  shop.clear();
  return { nanoseconds, triangles, volume };
}

/** @type {(quota: typeof WARM_UP, step: Step, done: number) => Sample[]} */
function fill({ fewest, most, nanoseconds }, step, done) {
  const samples = [];
  for (let spent = 0; samples.length < most && (samples.length < fewest || spent < nanoseconds);) {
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
export function repeat(step) {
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
export function timeEdit(brushes, plan, place) {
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
