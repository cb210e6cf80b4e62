// The shapes that are not convex, from which the kernel makes models.
import {
  fail,
  optional,
  readFields,
  readList,
  readNumber,
  readPositive,
  readRows,
  readWhole,
} from "./fields.js";
import { MAX_SIDES } from "./model.js";
import type { Pointer } from "./wasm/heap.js";
import { heap, kernel } from "./wasm/kernel.js";
import type { Status } from "./wasm/instance.js";
import * as layout from "./wasm/layouts.js";

type Generator = (value: unknown, path: string, options: Pointer, result: Pointer) => Status;

function readContour(value: unknown, path: string): { points: Pointer; count: number } {
  const points = readRows(value, path, 2, MAX_SIDES);
  return { points: heap.putNumbers(Float64Array, points), count: points.length / 2 };
}

export const GENERATORS: Record<string, Generator> = {
  extrusion(value, path, options, result) {
    const fields = readFields(value, path, ["outline", "holes", "height"]);
    const holes = Array.from(optional(readList, fields.holes, `${path}.holes`) ?? [], (hole, i) =>
      readContour(hole, `${path}.holes[${i}]`),
    );
    const desc = heap.put(layout.extrusion, {
      outline: readContour(fields.outline, `${path}.outline`),
      holes: heap.putList(layout.contour, holes),
      holeCount: holes.length,
      height: readPositive(fields.height, `${path}.height`),
    });
    return kernel.kerf_model_create_extrusion(options, desc, result);
  },

  lathe(value, path, options, result) {
    const fields = readFields(value, path, ["outline", "sides", "degrees"]);
    const degrees = optional(readPositive, fields.degrees, `${path}.degrees`);
    if (
      readRows(fields.outline, `${path}.outline`, 2).some((number, i) => i % 2 === 0 && number < 0)
    ) {
      fail(`${path}.outline`, "has a radius below 0");
    }
    const desc = heap.put(layout.lathe, {
      outline: readContour(fields.outline, `${path}.outline`),
      sides: optional(readWhole, fields.sides, `${path}.sides`, 1, MAX_SIDES),
      degrees: optional(readNumber, degrees, `${path}.degrees`, 0, 360),
    });
    return kernel.kerf_model_create_lathe(options, desc, result);
  },

  torus(value, path, options, result) {
    const fields = readFields(value, path, ["radius", "tube", "sides", "tube_sides"]);
    const radius = readPositive(fields.radius, `${path}.radius`);
    const tube = readPositive(fields.tube, `${path}.tube`);
    const desc = heap.put(layout.torus, {
      radius,
      tube: tube < radius ? tube : fail(`${path}.tube`, "must be less than the radius"),
      sides: optional(readWhole, fields.sides, `${path}.sides`, 3, MAX_SIDES),
      tubeSides: optional(readWhole, fields.tube_sides, `${path}.tube_sides`, 3, MAX_SIDES),
    });
    return kernel.kerf_model_create_torus(options, desc, result);
  },

  heightfield(value, path, options, result) {
    const fields = readFields(value, path, ["heights", "cell", "floor"]);
    const rows = readList(fields.heights, `${path}.heights`);
    const columns = readList(rows[0], `${path}.heights[0]`).length;
    if (Math.min(rows.length, columns) < 2) {
      fail(`${path}.heights`, "needs at least 2 rows of 2 numbers");
    }
    const desc = heap.put(layout.heightfield, {
      heights: heap.putNumbers(Float64Array, readRows(rows, `${path}.heights`, columns)),
      columns,
      rows: rows.length,
      cell: optional(readPositive, fields.cell, `${path}.cell`) ?? 1,
      floor: optional(readNumber, fields.floor, `${path}.floor`),
    });
    return kernel.kerf_model_create_heightfield(options, desc, result);
  },
};
