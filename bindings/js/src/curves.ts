// A scene's curves: grids of quadratic Bézier patches, which become sheets.
import {
  fail,
  optional,
  readFields,
  readList,
  readNumbers,
  readRows,
  readWhole,
} from "./fields.js";
import { LOOK_KEYS } from "./materials.js";
import type { Brush } from "./types.js";

const VALUES = 5; // x, y, z, u, v
const DEFAULT_STEPS = 8;
const MOST_TRIANGLES = 2100000;

/** At one place along a row or column: the first of three points, their weights, and its slopes. */
interface Station {
  first: number;
  weights: number[];
  slopes: number[];
}

function listStations(size: number, steps: number): Station[] {
  const spans = size >> 1;
  return Array.from({ length: spans * steps + 1 }, (_, i) => {
    const span = Math.min(Math.floor(i / steps), spans - 1);
    const t = i / steps - span;
    const inside = 0.001 + 0.998 * t; // where points coincide, the slope at the very end is zero
    return {
      first: 2 * span,
      weights: [(1 - t) ** 2, 2 * t * (1 - t), t ** 2],
      slopes: [inside - 1, 1 - 2 * inside, inside],
    };
  });
}

export function curveToBrush(value: unknown, path: string): Brush {
  const { points, steps, ...look } = readFields(value, path, [
    "points",
    "steps",
    "passable",
    ...LOOK_KEYS,
  ]);
  const rows = Array.from(readList(points, `${path}.points`), (row, i) =>
    readRows(row, `${path}.points[${i}]`, VALUES),
  );
  const sizes = [rows.length, rows[0]?.length / VALUES];
  if (
    sizes.some((size) => size < 3 || size % 2 !== 1) ||
    rows.some((row) => row.length !== rows[0].length)
  ) {
    fail(
      `${path}.points`,
      "must have an odd number of rows, each with the same odd number of points",
    );
  }
  const given = optional(readNumbers, steps, `${path}.steps`, 2) ?? [DEFAULT_STEPS, DEFAULT_STEPS];
  const counts = [0, 1].map((way) => readWhole(given[way], `${path}.steps[${way}]`, 1, 1024));
  if (2 * (sizes[0] >> 1) * counts[0] * (sizes[1] >> 1) * counts[1] > MOST_TRIANGLES) {
    fail(path, `is past the limit of ${MOST_TRIANGLES} triangles`);
  }
  const [downs, alongs] = sizes.map((size, way) => listStations(size, counts[way]));
  const [positions, normals, uvs, indices]: number[][] = [[], [], [], []];
  downs.forEach((down, i) =>
    alongs.forEach((along, j) => {
      const blend = (across: number[], within: number[]): number[] =>
        [0, 1, 2, 3, 4].map((k) =>
          across.reduce(
            (sum, outer, row) =>
              sum +
              outer *
                within.reduce(
                  (part, inner, column) =>
                    part + inner * rows[down.first + row][VALUES * (along.first + column) + k],
                  0,
                ),
            0,
          ),
        );
      const [x, y, z, u, v] = blend(down.weights, along.weights);
      const [a, b] = [blend(down.slopes, along.weights), blend(down.weights, along.slopes)];
      const normal = [1, 2, 0].map((k) => a[k] * b[(k + 1) % 3] - a[(k + 1) % 3] * b[k]);
      const length = Math.hypot(...normal);
      positions.push(x, y, z);
      normals.push(...(length > 0 ? normal.map((part) => part / length) : [0, 0, 1]));
      uvs.push(u, v);
      const corner = i * alongs.length + j;
      const above = corner - alongs.length;
      if (i > 0 && j > 0) {
        indices.push(above - 1, corner - 1, corner, above - 1, corner, above);
      }
    }),
  );
  delete look.passable;
  return { mesh: { positions, normals, uvs, indices, isSheet: true }, ...look };
}
