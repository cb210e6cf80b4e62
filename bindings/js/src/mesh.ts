// A copy of a world's mesh in JavaScript's own memory, where growth cannot pull it from under a user.
import { HIDDEN } from "./materials.js";
import type { Range } from "./types.js";
import type { Pointer } from "./wasm/heap.js";
import { heap } from "./wasm/kernel.js";
import * as layout from "./wasm/layouts.js";

/** Numbers for each vertex: its position, its normal, and then u and v. */
export const VERTEX_SIZE = 8;

const TRIANGLE_WORDS = layout.triangle.size >> 2;
const MATERIAL_WORD = layout.triangle.offsets.material >> 2;

/**
 * An update changes these arrays in place, unless it needs longer ones. So read `world.mesh` again
 * after each. Arrays that it has left behind stay readable.
 */
export interface Mesh {
  /** x, y, z, the normal's x, y, z, and u, v of each. Those that no triangle uses mean nothing. */
  readonly vertices: Float32Array;
  /** Three for each triangle, anticlockwise. A vacant or hidden triangle has 0, 0, 0. */
  readonly indices: Uint32Array;
  /** One for each triangle. `world.material` says what it stands for. */
  readonly materials: Uint32Array;
}

/** The same contents at another length, in the same buffer if that is of a suitable size. */
function resized<T extends Float32Array | Uint32Array>(
  kind: new (buffer: ArrayBufferLike, at: number, length: number) => T,
  old: T,
  length: number,
): T {
  const room = old.buffer.byteLength / 4;
  if (length <= room && length >= room / 4) {
    return length === old.length ? old : (new kind(old.buffer, 0, length).fill(0, old.length) as T);
  }
  const spare = old.length > 0 ? length >> 1 : 0;
  const array = new kind(new ArrayBuffer(4 * (length + spare)), 0, length);
  array.set(old.subarray(0, length));
  return array;
}

/** Also hides the triangles that are not drawn. */
function copyMaterials(
  triangles: Uint32Array,
  materials: Uint32Array,
  indices: Uint32Array,
  first: number,
  end: number,
): void {
  for (let i = first; i < end; i++) {
    materials[i] = triangles[TRIANGLE_WORDS * i + MATERIAL_WORD];
    if (materials[i] & HIDDEN) {
      indices[3 * i] = indices[3 * i + 1] = indices[3 * i + 2] = 0;
    }
  }
}

export const emptyMesh = (): Mesh => ({
  vertices: new Float32Array(),
  indices: new Uint32Array(),
  materials: new Uint32Array(),
});

/** Brings a copy up to date with those ranges of the kernel's mesh, or by default with all of it. */
export function copyMesh(
  old: Mesh,
  source: Pointer,
  vertexRanges?: Range[],
  indexRanges?: Range[],
): Mesh {
  const from = heap.read(layout.mesh, source);
  const vertices = resized(Float32Array, old.vertices, VERTEX_SIZE * from.vertexCount);
  const indices = resized(Uint32Array, old.indices, 3 * from.triangleCount);
  const materials = resized(Uint32Array, old.materials, from.triangleCount);
  const floats = heap.borrow(Float32Array, from.vertices, vertices.length);
  for (const { first, count } of vertexRanges ?? [{ first: 0, count: from.vertexCount }]) {
    vertices.set(
      floats.subarray(VERTEX_SIZE * first, VERTEX_SIZE * (first + count)),
      VERTEX_SIZE * first,
    );
  }
  const corners = heap.borrow(Uint32Array, from.indices, indices.length);
  const words = heap.borrow(Uint32Array, from.triangles, TRIANGLE_WORDS * from.triangleCount);
  for (const { first, count } of indexRanges ?? [{ first: 0, count: indices.length }]) {
    indices.set(corners.subarray(first, first + count), first);
    copyMaterials(words, materials, indices, (first / 3) | 0, ((first + count) / 3) | 0);
  }
  return { vertices, indices, materials };
}
