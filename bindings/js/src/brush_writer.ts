// Turns the kernel's description of a convex brush, or of a group, into what a scene would say.
import { FLAT, OPS, SHAPES } from "./shapes.js";
import type { Brush, Look, Shape, Side } from "./types.js";
import type { Heap } from "./wasm/heap.js";
import * as layout from "./wasm/layouts.js";
import { array, f64, type ValueOf } from "./wasm/structs.js";

type Desc = ValueOf<typeof layout.brushDesc>;

const isSet = (numbers: number[]): boolean => numbers.some((number) => number !== 0);

function writeShape(heap: Heap, desc: Desc, children: () => Brush[]): Shape {
  const { size, radius, height, values, count } = desc;
  const sides = count ? { sides: count } : {};
  const key = SHAPES[desc.shape];
  switch (key) {
    case "box":
    case "wedge":
      return { [key]: size };
    case "cylinder":
    case "cone":
      return { [key]: { radius, height, ...sides } };
    case "sphere":
      return { sphere: { radius, ...sides } };
    case "hull":
      return { hull: heap.readList(layout.vector, values, count) };
    case "planes":
      return { planes: heap.readList(array(f64, 4), values, count) };
    case "faces":
      return { faces: heap.readList(array(layout.vector, 3), values, count) };
    case "group":
      return { group: children() };
    case "mesh":
      throw new Error("a brush that places a model cannot be described");
  }
}

export function writeBrush(
  heap: Heap,
  desc: Desc,
  lookOf: (material: number) => Look,
  children: () => Brush[],
): Brush {
  const { position, rotation, quaternion, scale } = desc.transform;
  const sides = heap
    .readList(layout.side, desc.sides, desc.sideCount)
    .map(({ material, u, v }): Side => ({
      ...(material && material !== desc.material && { material: "", ...lookOf(material) }),
      ...((isSet(u) || isSet(v)) && { u, v }),
    }));
  return {
    ...(desc.op !== 0 && { op: OPS[desc.op] }),
    ...writeShape(heap, desc, children),
    ...(isSet(position) && { position }),
    ...(isSet(rotation) && { rotation }),
    ...(isSet(quaternion) && { rotation: quaternion }),
    ...(isSet(scale) && { scale }),
    ...(desc.smooth !== 0 && { smooth: desc.smooth === FLAT ? 0 : desc.smooth }),
    ...lookOf(desc.material),
    ...(sides.length > 0 && { sides }),
  };
}
