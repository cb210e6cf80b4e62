// A world's mesh as a BufferGeometry with a group for each material.
//
// The vertices are the world's own array. The triangles come in no order of material, so each group
// has a stretch of the index, with room to grow. A triangle that goes leaves an empty slot there,
// which the next one fills. So an edit uploads only its own triangles, until a stretch is full.
import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  DynamicDrawUsage,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Sphere,
  Vector3,
} from "three";
import { type Mesh, VERTEX_SIZE } from "../mesh.js";
import type { Range } from "../types.js";

/** Of slots, which each hold one triangle. */
interface Stretch {
  readonly first: number;
  readonly room: number;
  used: number;
  readonly empty: number[];
}

const SPARE_SLOTS = 256;
const MOST_RANGES = 512;
const point = new Vector3();

const isDrawn = ({ indices }: Mesh, triangle: number): boolean =>
  indices[3 * triangle] !== indices[3 * triangle + 1];

/** Ranges pile up while a mesh is out of sight, so past a limit all of it is uploaded. */
function upload(buffer: BufferAttribute | InterleavedBuffer, start: number, count: number): void {
  const last = buffer.updateRanges.at(-1);
  if (buffer.updateRanges.length >= MOST_RANGES) {
    buffer.clearUpdateRanges();
    buffer.addUpdateRange(0, buffer.array.length);
  } else if (last && start >= last.start && start <= last.start + last.count) {
    last.count = Math.max(last.count, start + count - last.start);
  } else {
    buffer.addUpdateRange(start, count);
  }
  buffer.needsUpdate = true;
}

export class SolidGeometry extends BufferGeometry {
  #stretches = new Map<number, Stretch>(); // by the material's number
  #vertices = new InterleavedBuffer(new Float32Array(), VERTEX_SIZE);
  #slots = new BufferAttribute(new Uint32Array(), 1);
  #triangleIn = new Int32Array(); // by slot, or -1
  #slotOf: (number | undefined)[] = []; // by triangle
  #stretchOf: (Stretch | undefined)[] = [];
  #drawnCount = 0;

  /** The number of each group's material. */
  get materialNumbers(): number[] {
    return [...this.#stretches.keys()];
  }

  get triangleCount(): number {
    return this.#drawnCount;
  }

  /** The triangle of the world's mesh that is at a `faceIndex` of this, or -1. */
  triangleAt(faceIndex: number): number {
    return this.#triangleIn[faceIndex] ?? -1;
  }

  /** With no ranges, it starts afresh. */
  follow(mesh: Mesh, vertexRanges?: Range[], indexRanges?: Range[]): void {
    const isSameBuffer = mesh.vertices.buffer === this.#vertices.array.buffer;
    if (vertexRanges && indexRanges && isSameBuffer && this.#patch(mesh, indexRanges)) {
      for (const { first, count } of vertexRanges) {
        upload(this.#vertices, VERTEX_SIZE * first, VERTEX_SIZE * count);
      }
    } else {
      this.#layOut(mesh);
    }
    this.groups = [...this.#stretches.values()].map(({ first, used }, materialIndex) => ({
      start: 3 * first,
      count: 3 * used,
      materialIndex,
    }));
    this.boundingSphere = this.boundingBox?.getBoundingSphere(new Sphere()) ?? null;
  }

  /** Edits only ever widen the box, and this makes it tight. Unused vertices do not count. */
  override computeBoundingBox(): void {
    this.boundingBox = new Box3();
    this.#triangleIn.forEach((triangle, slot) => triangle >= 0 && this.#widenBounds(slot));
  }

  override computeBoundingSphere(): void {
    this.computeBoundingBox();
    this.boundingSphere = this.boundingBox?.getBoundingSphere(new Sphere()) ?? null;
  }

  /** A plain copy with no unused vertex and no empty slot. */
  override clone(): this {
    const numbers = new Map<number, number>();
    const indices: number[] = [];
    const copy = new BufferGeometry();
    [...this.#stretches.values()].forEach(({ first, used }, materialIndex) => {
      const start = indices.length;
      for (let i = 3 * first; i < 3 * (first + used); i++) {
        const vertex = this.#slots.array[i];
        if (this.#triangleIn[Math.floor(i / 3)] >= 0) {
          indices.push(numbers.get(vertex) ?? numbers.set(vertex, numbers.size).size - 1);
        }
      }
      if (indices.length > start) {
        copy.addGroup(start, indices.length - start, materialIndex);
      }
    });
    for (const [name, attribute] of Object.entries(this.attributes)) {
      const plain = new BufferAttribute(
        new Float32Array(attribute.itemSize * numbers.size),
        attribute.itemSize,
      );
      numbers.forEach((number, vertex) => {
        for (let k = 0; k < attribute.itemSize; k++) {
          plain.setComponent(number, k, attribute.getComponent(vertex, k));
        }
      });
      copy.setAttribute(name, plain);
    }
    return copy.setIndex(indices) as this;
  }

  /** False: a stretch is full or missing, or most slots are empty. */
  #patch(mesh: Mesh, ranges: Range[]): boolean {
    const changed: number[] = [];
    const each = (visit: (triangle: number) => boolean): boolean =>
      ranges.every(({ first, count }) => {
        let triangle = first / 3;
        while (3 * triangle < first + count && visit(triangle)) {
          triangle++;
        }
        return 3 * triangle >= first + count;
      });
    each((triangle) => this.#take(triangle, changed));
    for (let triangle = mesh.materials.length; triangle < this.#slotOf.length; triangle++) {
      this.#take(triangle, changed);
    }
    this.#slotOf.length = this.#stretchOf.length = mesh.materials.length;
    const fits = each((triangle) => this.#put(mesh, triangle, changed));
    if (
      !fits ||
      this.#triangleIn.length > 4 * (this.#drawnCount + SPARE_SLOTS * this.#stretches.size)
    ) {
      return false;
    }
    Uint32Array.from(changed)
      .sort()
      .forEach((slot) => upload(this.#slots, 3 * slot, 3));
    return true;
  }

  #take(triangle: number, changed: number[]): boolean {
    const slot = this.#slotOf[triangle];
    if (slot !== undefined) {
      this.#stretchOf[triangle]?.empty.push(slot);
      this.#slotOf[triangle] = undefined;
      this.#triangleIn[slot] = -1;
      this.#slots.array.fill(0, 3 * slot, 3 * slot + 3);
      this.#drawnCount--;
      changed.push(slot);
    }
    return true;
  }

  #put(mesh: Mesh, triangle: number, changed?: number[]): boolean {
    if (!isDrawn(mesh, triangle)) {
      return true;
    }
    const stretch = this.#stretches.get(mesh.materials[triangle]);
    if (!stretch || (stretch.empty.length === 0 && stretch.used === stretch.room)) {
      return false;
    }
    const slot = stretch.empty.pop() ?? stretch.first + stretch.used++;
    for (let k = 0; k < 3; k++) {
      this.#slots.array[3 * slot + k] = mesh.indices[3 * triangle + k];
    }
    this.#slotOf[triangle] = slot;
    this.#stretchOf[triangle] = stretch;
    this.#triangleIn[slot] = triangle;
    this.#drawnCount++;
    this.#widenBounds(slot);
    changed?.push(slot);
    return true;
  }

  #widenBounds(slot: number): void {
    for (let k = 0; k < 3; k++) {
      const vertex = this.#slots.array[3 * slot + k];
      this.boundingBox?.expandByPoint(point.fromArray(this.#vertices.array, VERTEX_SIZE * vertex));
    }
  }

  #layOut(mesh: Mesh): void {
    const counts = new Map<number, number>();
    mesh.materials.forEach((material, triangle) => {
      if (isDrawn(mesh, triangle)) {
        counts.set(material, (counts.get(material) ?? 0) + 1);
      }
    });
    let slotCount = 0;
    this.#stretches = new Map();
    counts.forEach((count, material) => {
      const room = count + (count >> 1) + SPARE_SLOTS;
      this.#stretches.set(material, { first: slotCount, room, used: 0, empty: [] });
      slotCount += room;
    });
    this.dispose(); // three.js cannot resize a buffer, so it makes new ones
    this.#vertices = new InterleavedBuffer(
      new Float32Array(mesh.vertices.buffer),
      VERTEX_SIZE,
    ).setUsage(DynamicDrawUsage);
    this.#slots = new BufferAttribute(new Uint32Array(3 * slotCount), 1).setUsage(DynamicDrawUsage);
    this.setAttribute("position", new InterleavedBufferAttribute(this.#vertices, 3, 0));
    this.setAttribute("normal", new InterleavedBufferAttribute(this.#vertices, 3, 3));
    this.setAttribute("uv", new InterleavedBufferAttribute(this.#vertices, 2, 6));
    this.setIndex(this.#slots);
    this.#triangleIn = new Int32Array(slotCount).fill(-1);
    this.#slotOf = new Array(mesh.materials.length);
    this.#stretchOf = new Array(mesh.materials.length);
    this.#drawnCount = 0;
    this.boundingBox = new Box3();
    mesh.materials.forEach((_, triangle) => this.#put(mesh, triangle));
  }
}
