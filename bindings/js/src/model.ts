import { fail, optional, readFields, readFlag, readNumbers, readWhole } from "./fields.js";
import { Resource } from "./resource.js";
import type { MeshArrays, Numbers, Vector } from "./types.js";
import type { Pointer } from "./wasm/heap.js";
import { create, heap, kernel } from "./wasm/kernel.js";
import * as layout from "./wasm/layouts.js";

export const DEFAULT_GRID = 16000;
export const MAX_SIDES = 65000;
const KEYS = ["positions", "indices", "normals", "uvs", "sides", "isSheet", "isOnGrid"];

/** What was wrong with a model's triangles, and has been put right. */
export interface Repairs {
  degenerateTriangles: number;
  doubledTriangles: number;
  crossingTriangles: number;
  /** Each is closed by a cap, which is solid and hidden. */
  holes: number;
  /** Connected parts that enclose nothing. */
  sheets: number;
  wasInsideOut: boolean;
}

export function readGrid(value: unknown, path: string): number {
  return optional(readWhole, value, path, 1, 1e9) ?? DEFAULT_GRID;
}

function readTriples(value: unknown, path: string): Numbers {
  const numbers = readNumbers(value, path);
  if (numbers.length === 0 || numbers.length % 3 !== 0) {
    fail(path, `must have a multiple of 3 numbers above 0, not ${numbers.length}`);
  }
  return numbers;
}

function putIndices(numbers: Numbers | undefined, path: string, limit: number): Pointer {
  for (let i = 0; numbers && i < numbers.length; i++) {
    if (numbers[i] >>> 0 !== numbers[i] || numbers[i] >= limit) {
      readWhole(numbers[i], `${path}[${i}]`, 0, limit - 1);
    }
  }
  return heap.putNumbers(Uint32Array, numbers);
}

function putArrays(value: unknown, path: string): Pointer {
  const fields = readFields(value, path, KEYS);
  const positions = readTriples(fields.positions, `${path}.positions`);
  const indices = optional(readTriples, fields.indices, `${path}.indices`);
  const vertexCount = positions.length / 3;
  const triangleCount = (indices?.length ?? vertexCount) / 3;
  if (!Number.isInteger(triangleCount)) {
    fail(
      `${path}.positions`,
      "must have three vertices for each triangle, since there are no indices",
    );
  }
  const read = (key: string, count: number): Numbers | undefined =>
    optional(readNumbers, fields[key], `${path}.${key}`, count);
  const isSingle = positions instanceof Float32Array;
  return heap.put(layout.modelDesc, {
    positions: isSingle ? heap.putNumbers(Float32Array, positions) : 0,
    precisePositions: isSingle ? 0 : heap.putNumbers(Float64Array, positions),
    normals: heap.putNumbers(Float32Array, read("normals", 3 * vertexCount)),
    uvs: heap.putNumbers(Float32Array, read("uvs", 2 * vertexCount)),
    indices: putIndices(indices, `${path}.indices`, vertexCount),
    sides: putIndices(read("sides", triangleCount), `${path}.sides`, MAX_SIDES),
    vertexCount,
    triangleCount,
    isSheet: readFlag(fields.isSheet, `${path}.isSheet`),
    isOnGrid: readFlag(fields.isOnGrid, `${path}.isOnGrid`),
  });
}

export function createFromArrays(arrays: unknown, path: string, grid: number): Pointer {
  return create(path, (result) =>
    kernel.kerf_model_create(
      heap.put(layout.worldOptions, { grid }),
      putArrays(arrays, path),
      result,
    ),
  );
}

/**
 * Triangles that have been prepared once, for any number of brushes to place as their `mesh`. It
 * keeps none of the arrays, and may be disposed while brushes still place it.
 */
export class Model extends Resource {
  /** That of the worlds that may place it. */
  readonly grid: number;
  readonly sideCount: number;
  readonly low: Vector;
  readonly high: Vector;
  readonly repairs: Repairs;

  constructor(mesh: MeshArrays, options: { grid?: number } = {}) {
    const grid = readGrid(readFields(options, "options", ["grid"]).grid, "options.grid");
    super("Model", createFromArrays(mesh, "mesh", grid), kernel.kerf_model_destroy);
    const info = heap.scope(() => {
      const result = heap.put(layout.modelInfo);
      kernel.kerf_model_describe(result, this.pointer);
      return heap.read(layout.modelInfo, result);
    });
    this.grid = grid;
    this.sideCount = info.sideCount;
    this.low = info.low;
    this.high = info.high;
    this.repairs = info.repairs;
  }
}
