// Times kerf-csg and manifold-3d on one scenario, from brushes to a mesh in JavaScript's memory.
import { loadKerf } from "kerf-csg";
import { groupEachPart, readBrush } from "../manifold/brushes.mjs";
import { STRATEGIES } from "../manifold/solids.mjs";
import { build, GROWTH, repeat, timeEdit } from "../manifold/timing.mjs";
import { SCENARIOS } from "./scenarios.mjs";

/** @typedef {{buildMs: number, editMs: number, volume: number}} Times Medians. */

const { World } = await loadKerf();

// A browser's clock is too coarse for one edit, so a sample is of so many.
const EDITS_EACH = 50;

/** @type {(work: () => import("kerf-csg").World) => import("../manifold/timing.mjs").Sample} */
function sample(work) {
  const start = performance.now();
  const world = work();
  return { nanoseconds: 1e6 * (performance.now() - start), ...world.measure() };
}

/** @type {(name: string) => Times} */
export function timeKerf(name) {
  const brushes = SCENARIOS[name]();
  let world = new World();
  let last = 0;
  const built = repeat(() => {
    world.dispose();
    return sample(() => {
      world = new World();
      last = world.insertAll(brushes)[brushes.length - 1];
      world.update();
      return world;
    });
  });
  const given = brushes[brushes.length - 1];
  const grown = { ...given, box: given.box.map((size) => size + GROWTH) };
  const edited = repeat(() =>
    sample(() => {
      for (let i = 0; i < EDITS_EACH; i++) {
        world.replace(last, i % 2 ? given : grown);
        world.update();
      }
      return world;
    }),
  );
  world.dispose();
  const editMs = edited.p50_ns / 1e6 / EDITS_EACH;
  return { buildMs: built.p50_ns / 1e6, editMs, volume: built.volume };
}

/** @type {(name: string) => Times} */
export function timeManifold(name) {
  const plan = STRATEGIES.get(name) ?? {};
  const given = SCENARIOS[name]().map(readBrush);
  const brushes = plan.separateParts ? groupEachPart(given) : given;
  const built = repeat(() => build(undefined, brushes, plan));
  const edited = timeEdit(brushes, plan, given.length - 1);
  return { buildMs: built.p50_ns / 1e6, editMs: edited.p50_ns / 1e6, volume: built.volume };
}
