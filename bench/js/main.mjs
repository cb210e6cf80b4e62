#!/usr/bin/env node
// Times kerf-csg against manifold-3d and three-bvh-csg, in one process. Run `make npm` first.
import { timeBvhCsg } from "./bvh_csg.mjs";
import { timeKerf, timeManifold } from "./race.mjs";
import { SCENARIOS } from "./scenarios.mjs";

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENARIOS);
const unknown = names.find((name) => !Object.hasOwn(SCENARIOS, name));
if (unknown) {
  console.error(`There is no scenario ${unknown}. They are: ${Object.keys(SCENARIOS).join(" ")}`);
  process.exit(2);
}

const round = (/** @type {number} */ value) => Number(value.toPrecision(3));

let logRatios = 0;
const rows = names.map((scenario) => {
  const [kerf, manifold] = [timeKerf(scenario), timeManifold(scenario)];
  if (Math.abs(kerf.volume / manifold.volume - 1) > 1e-5) {
    throw new Error(`${scenario}: the volumes ${kerf.volume} and ${manifold.volume} differ`);
  }
  logRatios += Math.log(manifold.buildMs / kerf.buildMs);
  return {
    scenario,
    "build ms": round(kerf.buildMs),
    "build ratio": round(manifold.buildMs / kerf.buildMs),
    "edit ms": round(kerf.editMs),
    "edit ratio": round(manifold.editMs / kerf.editMs),
  };
});
console.table(rows);
const mean = round(Math.exp(logRatios / names.length));
console.log(`A fresh build is ${mean} times faster than Manifold's, as a geometric mean.`);
console.table(names.map((scenario) => ({ scenario, ...timeBvhCsg(scenario) })));
