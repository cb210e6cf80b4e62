// The model that stands for each BufferGeometry, for as long as a brush has that geometry.
import type { BufferAttribute, BufferGeometry, InterleavedBufferAttribute } from "three";
import { Model } from "../model.js";
import type { MeshArrays } from "../types.js";

type Attribute = BufferAttribute | InterleavedBufferAttribute;

export interface Operand {
  /** What it was made from. If that changes, so does the operand. */
  readonly stamp: unknown[];
  model?: Model;
  lastUse: number;
}

export const isSameList = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, i) => Object.is(item, b[i]));

function stampOf({ attributes, index, groups, drawRange }: BufferGeometry): unknown[] {
  const lists: (Attribute | null | undefined)[] = [
    attributes.position,
    attributes.normal,
    attributes.uv,
    index,
  ];
  return [
    ...lists.flatMap((list) => [list, list && ("data" in list ? list.data : list).version]),
    ...[drawRange, ...groups].flatMap(({ start, count }) => [start, count]),
    ...groups.map((group) => group.materialIndex),
  ];
}

/** Whatever its layout, and whether or not it is normalised. */
function readAttribute(attribute: Attribute | undefined, size: number): Float32Array | undefined {
  if (!attribute) {
    return undefined;
  }
  const numbers = new Float32Array(size * attribute.count);
  for (let i = 0; i < attribute.count; i++) {
    for (let k = 0; k < Math.min(size, attribute.itemSize); k++) {
      numbers[size * i + k] = attribute.getComponent(i, k);
    }
  }
  return numbers;
}

function readGeometry(geometry: BufferGeometry): MeshArrays {
  const { attributes, index, groups, drawRange } = geometry;
  const positions = readAttribute(attributes.position, 3) ?? [];
  const first = drawRange.start;
  const end = Math.min(index?.count ?? positions.length / 3, first + drawRange.count);
  const sides = new Uint32Array(Math.max(Math.floor((end - first) / 3), 0));
  for (const { start, count, materialIndex = 0 } of groups) {
    sides.fill(
      materialIndex,
      Math.max(start - first, 0) / 3,
      Math.max(start + count - first, 0) / 3,
    );
  }
  return {
    positions,
    indices: Uint32Array.from(
      { length: 3 * sides.length },
      (_, i) => index?.getX(first + i) ?? first + i,
    ),
    normals: readAttribute(attributes.normal, 3),
    uvs: readAttribute(attributes.uv, 2),
    sides,
    // The corners of three's own shapes are meant to be flush, but for rounding to floats.
    isOnGrid: "parameters" in geometry,
  };
}

export class Operands {
  readonly #grid: number;
  readonly #known = new Map<BufferGeometry, Operand>();
  #round = 0;

  constructor(grid: number) {
    this.#grid = grid;
  }

  /** It is the same object until the geometry changes. */
  get(geometry: BufferGeometry): Operand {
    let operand = this.#known.get(geometry);
    if (operand?.lastUse !== this.#round) {
      const stamp = stampOf(geometry);
      if (!operand || !isSameList(operand.stamp, stamp)) {
        operand?.model?.dispose();
        this.#known.set(geometry, (operand = { stamp, lastUse: 0 }));
      }
      operand.lastUse = this.#round;
    }
    return operand;
  }

  modelOf(geometry: BufferGeometry): Model {
    return (this.get(geometry).model ??= new Model(readGeometry(geometry), { grid: this.#grid }));
  }

  /** Frees those that have not been asked for since the last call. */
  sweep(): void {
    for (const [geometry, operand] of this.#known) {
      if (operand.lastUse !== this.#round) {
        operand.model?.dispose();
        this.#known.delete(geometry);
      }
    }
    this.#round++;
  }
}
