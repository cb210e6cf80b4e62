// What the visitor has made, as plain data that never changes. So it can be undone and stored.
import type { Brush as SceneBrush, MeshArrays, Op } from "kerf-csg";
import type { MapImage } from "kerf-csg/map";
import { Brush } from "kerf-csg/three";

export type Picture = MapImage;

/** How the material of one name looks. */
export interface Paint {
  colour?: number;
  picture?: Picture;
}

/** What a file has brought. */
export interface Level {
  name: string;
  grid?: number;
  unitsPerMetre: number;
  /** These come first, and cannot be edited one by one. */
  fixed: SceneBrush[];
  models: Record<string, MeshArrays>;
  paints: Map<string, Paint>;
  /** Where a player would stand, in the level's units, and which way they would face, in degrees. */
  start?: { position: number[]; yaw: number; pitch: number };
}

/** A brush after the fixed ones. */
export interface Item {
  /** It stays the same through edits. */
  readonly key: number;
  /** In Edit's list. A cut has none, and is not listed. */
  readonly name?: string;
  readonly shape: SceneBrush;
  readonly op: Op;
  readonly position: number[];
  readonly rotation: number[];
  readonly scale: number[];
}

export interface Work {
  readonly level: Level;
  readonly items: readonly Item[];
}

export function itemOf(brush: Brush, name?: string, key = Math.random()): Item {
  const [position, rotation, scale] = [brush.position, brush.quaternion, brush.scale].map(
    (part) => [...part],
  );
  return { key, name, shape: brush.shape as SceneBrush, op: brush.op, position, rotation, scale };
}

export const namedItem = (name: string, brush: SceneBrush): Item => itemOf(Brush.from(brush), name);

/** A name becomes an `id`, which must be unique. */
export function toSceneBrushes(items: readonly Item[]): SceneBrush[] {
  const taken = new Set<string | undefined>();
  return items.map(({ name, shape, op, position, rotation, scale }) => {
    let id = name;
    for (let number = 2; id !== undefined && taken.has(id); number++) {
      id = `${name} ${number}`;
    }
    taken.add(id);
    return { id, ...shape, op, position, rotation, scale };
  });
}

const MOST_STEPS = 200;

export class History {
  #steps: Work[];
  #at = 0;

  constructor(first: Work) {
    this.#steps = [first];
  }

  get now(): Work {
    return this.#steps[this.#at];
  }

  /** The step that is so many after the present one, if there is one. */
  peek(offset: number): Work | undefined {
    return this.#steps[this.#at + offset];
  }

  move(offset: number): void {
    this.#at += offset;
  }

  push(work: Work): void {
    this.#steps = [...this.#steps.slice(0, this.#at + 1).slice(-MOST_STEPS), work];
    this.#at = this.#steps.length - 1;
  }

  /** Makes it part of the present step. */
  amend(work: Work): void {
    this.#steps.splice(this.#at, Infinity, work);
  }
}
