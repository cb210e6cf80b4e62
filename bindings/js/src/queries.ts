// Queries of the solid. Each function needs a scope of the heap.
import { readTransform } from "./brush_reader.js";
import {
  expected,
  fail,
  optional,
  readFields,
  readNumber,
  readNumbers,
  readPositive,
  readRows,
} from "./fields.js";
import type { BrushId, Numbers, Vector } from "./types.js";
import type { Pointer } from "./wasm/heap.js";
import { check, heap, kernel } from "./wasm/kernel.js";
import type { Status } from "./wasm/instance.js";
import * as layout from "./wasm/layouts.js";
import { bool, type Type, u32 } from "./wasm/structs.js";

/** The face that a triangle or a point of the surface is on. */
export interface Face {
  brush: BrushId;
  side: number;
  /** `world.material` says what it stands for. */
  material: number;
}

export interface Hit extends Face {
  /** Of the way, from 0 to 1. */
  fraction: number;
  point: Vector;
  normal: Vector;
}

export interface NearestPoint extends Face {
  /** Negative in the solid. */
  distance: number;
  point: Vector;
  /** In which that distance grows. */
  direction: Vector;
}

/** Moving by `depth` along `direction` frees the shape. */
export interface Overlap {
  depth: number;
  direction: Vector;
}

/** Give one of the first three. */
export interface QueryShape {
  sphere?: { radius: number };
  /** `ends` are the centres of its two caps, relative to `position`. */
  capsule?: { radius: number; ends: readonly Numbers[] };
  box?: Numbers;
  position?: Numbers;
  /** Of a box. */
  rotation?: Numbers;
}

export interface CharacterOptions {
  /** By default +z. */
  up?: Numbers;
  /** The gap that it keeps from all surfaces. */
  skin?: number;
  /** The steepest ground, in degrees. By default 45. */
  maxSlope?: number;
  stepHeight?: number;
  /** How far it is pulled down to stay on the ground. */
  snapDistance?: number;
}

export interface CharacterMove {
  position: Vector;
  /** What it stands on. */
  ground: Hit | null;
  hitWall: boolean;
  hitCeiling: boolean;
  wasOverlapping: boolean;
}

const KINDS = ["sphere", "capsule", "box"];

const putPoint = (value: unknown, path: string): Pointer =>
  heap.put(layout.vector, readNumbers(value, path, 3));

function ask<T>(type: Type<T>, path: string, query: (result: Pointer) => Status): T {
  const result = heap.put(type);
  check(query(result), path);
  return heap.read(type, result);
}

const ifFound = <T extends Face>(face: T): T | null => (face.brush ? face : null);

function putShape(value: unknown): Pointer {
  const fields = readFields(value, "shape", [...KINDS, "position", "rotation"]);
  const [key, ...others] = KINDS.filter((kind) => fields[kind] !== undefined);
  if (!key || others.length > 0) {
    fail("shape", `needs exactly one of ${KINDS.join(", ")}`);
  }
  const path = `shape.${key}`;
  const placed = { kind: KINDS.indexOf(key), ...readTransform(fields, "shape") };
  if (key === "box") {
    return heap.put(layout.queryShape, { ...placed, size: readNumbers(fields.box, path, 3) });
  }
  if (fields.rotation !== undefined) {
    fail("shape.rotation", "turns only a box");
  }
  const round = readFields(fields[key], path, key === "sphere" ? ["radius"] : ["radius", "ends"]);
  const ends = key === "capsule" ? readRows(round.ends, `${path}.ends`, 3) : undefined;
  if (ends && ends.length !== 6) {
    expected(`${path}.ends`, "two points", round.ends);
  }
  return heap.put(layout.queryShape, {
    ...placed,
    ends,
    radius: readPositive(round.radius, `${path}.radius`),
  });
}

export function castRay(world: Pointer, from: unknown, to: unknown): Hit | null {
  return ifFound(
    ask(layout.hit, "from or to", (hit) =>
      kernel.kerf_world_cast_ray(world, putPoint(from, "from"), putPoint(to, "to"), hit),
    ),
  );
}

export function sweep(world: Pointer, shape: unknown, to: unknown): Hit | null {
  return ifFound(
    ask(layout.hit, "shape or to", (hit) =>
      kernel.kerf_world_sweep(world, putShape(shape), putPoint(to, "to"), hit),
    ),
  );
}

export function contains(world: Pointer, point: unknown): boolean {
  return ask(bool, "point", (result) =>
    kernel.kerf_world_contains(world, putPoint(point, "point"), result),
  );
}

export function overlap(world: Pointer, shape: unknown): Overlap | null {
  const { isOverlapping, ...wayOut } = ask(layout.overlap, "shape", (result) =>
    kernel.kerf_world_overlap(world, putShape(shape), result),
  );
  return isOverlapping ? wayOut : null;
}

export function nearest(world: Pointer, point: unknown, most: unknown): NearestPoint | null {
  const reach = most === Infinity ? most : readNumber(most, "maxDistance", 0);
  return ifFound(
    ask(layout.nearestPoint, "point", (result) =>
      kernel.kerf_world_nearest(world, putPoint(point, "point"), reach, result),
    ),
  );
}

export function moveCharacter(
  world: Pointer,
  shape: unknown,
  motion: unknown,
  options: unknown,
): CharacterMove {
  const fields = readFields(options, "options", Object.keys(layout.characterOptions.offsets));
  const read = (key: string, most?: number): number | undefined =>
    optional(readNumber, fields[key], `options.${key}`, 0, most);
  const settings = heap.put(layout.characterOptions, {
    up: optional(readNumbers, fields.up, "options.up", 3),
    skin: read("skin"),
    maxSlope: read("maxSlope", 89.9),
    stepHeight: read("stepHeight"),
    snapDistance: read("snapDistance"),
  });
  const worlds = heap.put(u32, world);
  const move = ask(layout.characterMove, "shape or motion", (result) =>
    kernel.kerf_move_character(
      worlds,
      1,
      putShape(shape),
      putPoint(motion, "motion"),
      settings,
      result,
    ),
  );
  const { position, hitWall, hitCeiling, wasOverlapping } = move;
  return {
    position,
    ground: move.isGrounded ? move.ground : null,
    hitWall,
    hitCeiling,
    wasOverlapping,
  };
}
