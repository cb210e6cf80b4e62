// Drives Manifold in the fastest ways found. A plain chain of booleans can be over ten times
// slower, which would be an unfair baseline. solids.c does the same for a native install.
import loadManifold from "manifold-3d";
import { split } from "./brushes.mjs";

/** @typedef {import("manifold-3d").Manifold} Solid */
/** @typedef {import("./brushes.mjs").Brush} Brush */
/**
 * @typedef {object} Strategy
 * @property {boolean} [separateParts] No cutter reaches a part but its own: see groupEachPart.
 * @property {number} [batches] That a run of cutters is subtracted in.
 * @property {number} [refinement] Of the first solid's edges, so that no face gets many holes.
 */

// A longer run is united in two halves. Sorting it in space first gains nothing on real levels.
const LARGEST_UNION = 256;

/** @type {Map<string, Strategy>} */
export const STRATEGIES = new Map([
  ["room_grid_8x8_doors", { separateParts: true }],
  ["room_grid_64x64_doors", { separateParts: true }],
  ["room_grid_200x200_doors", { separateParts: true }],
  ["rotated_cut_stack_64", { batches: 8 }],
  ["crater_field_2000", { batches: 16 }],
  ["perforated_slab_1024", { refinement: 4 }],
  ["perforated_slab_10000", { refinement: 16 }],
  ["perforated_slab_102400", { refinement: 48 }],
]);

const wasm = await loadManifold();
wasm.setup();
const { Manifold, Mesh } = wasm;
const unitCube = Manifold.cube([1, 1, 1], true);

/** @type {Map<import("manifold-3d").Vec3[], Solid>} */
const imported = new Map();

/**
 * Each mesh is imported once, in the warm-up, as Kerf prepares each model once.
 * @type {(points: import("manifold-3d").Vec3[], indices: number[]) => Solid}
 */
function importMesh(points, indices) {
  let solid = imported.get(points);
  if (!solid) {
    const vertProperties = new Float32Array(points.flat());
    const triVerts = new Uint32Array(indices);
    solid = new Manifold(new Mesh({ numProp: 3, vertProperties, triVerts }));
    imported.set(points, solid);
  }
  return solid;
}

/** Holds every solid made through it, so that deleting them stays off the clock. */
export class Workshop {
  /** @type {Solid[]} */
  #solids = [];

  clear() {
    this.#solids.splice(0).forEach((solid) => solid.delete());
  }

  /**
   * Applies the brushes in order to `start`, if there is one. The result is evaluated.
   * @param {Solid | undefined} start
   * @param {Brush[]} brushes
   * @param {Strategy} plan
   * @returns {Solid}
   */
  apply(start, brushes, plan = {}) {
    let solid = start;
    for (const run of split(brushes, (brush, before) => brush.op !== before.op)) {
      solid =
        run[0].op === "add" ? this.#add(solid, run, plan) : solid && this.#cut(solid, run, plan);
    }
    return solid ?? this.#held(Manifold.union([]));
  }

  /** @param {Solid} solid */
  #held(solid) {
    this.#solids.push(solid);
    return solid;
  }

  /**
   * Manifold is lazy, and left alone would regroup the booleans.
   * @param {Solid} solid
   */
  #evaluated(solid) {
    solid.status();
    return this.#held(solid);
  }

  /** @param {Brush[]} brushes */
  #solidsOf(brushes) {
    return brushes.map((brush) => {
      const { box, rotation = [0, 0, 0], position = [0, 0, 0], hull, group = [] } = brush;
      if (brush.points && brush.indices) {
        return importMesh(brush.points, brush.indices);
      }
      if (box) {
        const turned = this.#held(this.#held(unitCube.scale(box)).rotate(rotation));
        return this.#held(turned.translate(position));
      }
      return hull ? this.#held(Manifold.hull(hull)) : this.apply(undefined, group);
    });
  }

  /**
   * @param {Brush[]} brushes
   * @param {number} largest
   * @returns {Solid}
   */
  #unite(brushes, largest) {
    if (brushes.length <= largest) {
      return this.#evaluated(Manifold.union(this.#solidsOf(brushes)));
    }
    const half = brushes.length >> 1;
    const early = this.#unite(brushes.slice(0, half), largest);
    return this.#evaluated(early.add(this.#unite(brushes.slice(half), largest)));
  }

  /**
   * @param {Solid | undefined} solid
   * @param {Brush[]} run
   * @param {Strategy} plan
   */
  #add(solid, run, { separateParts, refinement }) {
    const added = this.#unite(run, separateParts ? Infinity : LARGEST_UNION);
    if (solid) {
      return this.#evaluated(solid.add(added));
    }
    return refinement ? this.#held(added.refine(refinement)) : added;
  }

  /**
   * @param {Solid} solid
   * @param {Brush[]} run
   * @param {Strategy} plan
   */
  #cut(solid, run, { batches = 1 }) {
    const subtracts = run[0].op === "subtract";
    const size = subtracts ? Math.ceil(run.length / batches) : 1;
    for (let first = 0; first < run.length; first += size) {
      const solids = [solid, ...this.#solidsOf(run.slice(first, first + size))];
      solid = this.#evaluated(Manifold[subtracts ? "difference" : "intersection"](solids));
    }
    return solid;
  }
}
