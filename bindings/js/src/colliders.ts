// The solid as convex pieces, for a physics engine.
import type { BrushId, Vector } from "./types.js";
import type { Pointer } from "./wasm/heap.js";
import { check, heap, kernel } from "./wasm/kernel.js";
import * as layout from "./wasm/layouts.js";
import { u32, u64 } from "./wasm/structs.js";

export interface Collider {
  /** The same while it lasts, and never another's. */
  id: number;
  /** The adding brush that it is part of. */
  brush: BrushId;
  /** x, y, z of each corner. */
  points: Float32Array;
  /** Three for each triangle. */
  indices: Uint32Array;
  volume: number;
  center: Vector;
}

export interface Colliders {
  /** By id. They do not overlap, and together are exactly the solid. The next call changes this. */
  all: ReadonlyMap<number, Collider>;
  /** Since the last call. */
  added: Collider[];
  removed: number[];
  /** The budget ran out, and `all` is still the last whole list. */
  isUnfinished: boolean;
}

/** `list` points to pointers to fragments. */
export function readColliders(list: Pointer, count: number): Collider[] {
  return heap.readList(u32, list, count).map((at) => {
    const { pointCount, triangleCount, ...fragment } = heap.read(layout.fragment, at);
    return {
      ...fragment,
      points: heap.borrow(Float32Array, fragment.points, 3 * pointCount).slice(),
      indices: heap.borrow(Uint32Array, fragment.indices, 3 * triangleCount).slice(),
    };
  });
}

export function updateColliders(
  world: Pointer,
  budget: Pointer,
  all: Map<number, Collider>,
): Colliders {
  const result = heap.put(layout.fragments);
  check(kernel.kerf_world_fragments_within(world, budget, result), "colliders");
  const { list, count, removedIds, removedCount, isUnfinished } = heap.read(
    layout.fragments,
    result,
  );
  if (isUnfinished) {
    return { all, added: [], removed: [], isUnfinished };
  }
  // A part's world has been asked once already, by the kernel. So the list says what is new.
  const removed = heap.readList(u64, removedIds, removedCount).filter((id) => all.delete(id));
  const added = readColliders(list + u32.size * all.size, count - all.size);
  added.forEach((collider) => all.set(collider.id, collider));
  return { all, added, removed, isUnfinished };
}
