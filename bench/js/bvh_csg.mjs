// Times three-bvh-csg on one scenario, and counts the open edges of its mesh and of Kerf's.
import { loadKerf, VERTEX_SIZE } from "kerf-csg";
import { BoxGeometry, MathUtils } from "three";
import { ADDITION, Brush, Evaluator, INTERSECTION, SUBTRACTION } from "three-bvh-csg";
import { SCENARIOS } from "./scenarios.mjs";

const { World } = await loadKerf();

const OPERATIONS = { add: ADDITION, subtract: SUBTRACTION, intersect: INTERSECTION };
const PATIENCE_MS = 60000;

/**
 * Edges that no edge runs back along, once corners within 0.0001 have been welded.
 * @type {(cornerCount: number, cornerAt: (index: number) => number[]) => number}
 */
function countOpenEdges(cornerCount, cornerAt) {
  /** @type {Map<string, number>} */
  const balance = new Map();
  for (let first = 0; first < cornerCount; first += 3) {
    const keys = [0, 1, 2].map((k) => `${cornerAt(first + k).map((x) => Math.round(x * 1e4))}`);
    keys.forEach((from, k) => {
      const to = keys[(k + 1) % 3];
      const key = from < to ? `${from} ${to}` : `${to} ${from}`;
      balance.set(key, (balance.get(key) ?? 0) + (from < to ? 1 : from > to ? -1 : 0));
    });
  }
  return [...balance.values()].reduce((sum, each) => sum + Math.abs(each), 0);
}

/** @type {(box: import("./scenarios.mjs").Box) => Brush} */
function makeBrush({ box, position, rotation = [0, 0, 0] }) {
  const brush = new Brush(new BoxGeometry(...box));
  brush.position.fromArray(position);
  brush.rotation.set(MathUtils.degToRad(rotation[0]), 0, MathUtils.degToRad(rotation[2]), "ZYX");
  brush.updateMatrixWorld();
  return brush;
}

/** @type {(name: string) => number} */
function countOpenEdgesOfKerf(name) {
  const world = new World();
  world.insertAll(SCENARIOS[name]());
  world.update();
  const { vertices, indices } = world.mesh;
  world.dispose();
  return countOpenEdges(indices.length, (i) => [
    ...vertices.subarray(VERTEX_SIZE * indices[i], VERTEX_SIZE * indices[i] + 3),
  ]);
}

/**
 * It has no batch operation, so it gets one for each brush. The rooms of a grid are built apart.
 * @type {(name: string) => Record<string, number | string>}
 */
export function timeBvhCsg(name) {
  const boxes = SCENARIOS[name]();
  const evaluator = new Evaluator();
  evaluator.useGroups = false;
  const size = name.startsWith("room_grid") ? 3 : boxes.length;
  const start = performance.now();
  /** @type {import("three").BufferGeometry[]} */
  const pieces = [];
  for (let first = 0; first < boxes.length; first += size) {
    let solid = makeBrush(boxes[first]);
    for (let i = first + 1; i < first + size; i++) {
      solid = evaluator.evaluate(solid, makeBrush(boxes[i]), OPERATIONS[boxes[i].op]);
      if (performance.now() - start > PATIENCE_MS) {
        return {
          "three-bvh-csg ms": `gave up at brush ${i}`,
          "Kerf's open edges": countOpenEdgesOfKerf(name),
        };
      }
    }
    pieces.push(solid.geometry);
  }
  const time = Math.round(performance.now() - start);
  const open = pieces.reduce((sum, { index, attributes: { position }, drawRange }) => {
    const count = Math.min(drawRange.count, (index ?? position).count);
    return (
      sum +
      countOpenEdges(count, (i) =>
        [0, 1, 2].map((k) => position.getComponent(index?.getX(i) ?? i, k)),
      )
    );
  }, 0);
  return {
    "three-bvh-csg ms": time,
    "its open edges": open,
    "Kerf's open edges": countOpenEdgesOfKerf(name),
  };
}
