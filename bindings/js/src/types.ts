// Brushes and scenes, as a scene file writes them. docs/formats.md describes each key.
import type { Model } from "./model.js";

/** An array or a typed array. Its length is checked when it is used. */
export type Numbers = ArrayLike<number>;
export type Vector = [number, number, number];
export type Op = "add" | "subtract" | "intersect";
export type Contents =
  "solid" | "see-through" | "liquid" | "illusionary" | "trigger" | "clip" | "marker";

/** Names a brush of one world until it is removed, and never another. */
export type BrushId = number;

/** What `insert` returned, or the brush's own `id`. */
export type BrushName = BrushId | string;

/** Scale, then rotation, then position, into the frame of the parent group. */
export interface Transform {
  position?: Numbers;
  /** Degrees about x, then y, then z, or a quaternion `[x, y, z, w]`. */
  rotation?: Numbers;
  scale?: number | Numbers;
}

export interface Look {
  /** Any name. */
  material?: string;
  /** It is solid, but `world.mesh` leaves it out. */
  hidden?: boolean;
  /** Its texture coordinates are still to be divided by the image's size. */
  texels?: boolean;
  sky?: boolean;
  masked?: boolean;
  blended?: boolean;
  trans33?: boolean;
  trans66?: boolean;
}

export interface Side extends Look {
  /** A point of the brush gets the coordinate u[0] x + u[1] y + u[2] z + u[3]. */
  u?: Numbers;
  v?: Numbers;
}

/** Any triangles. They may be open, inside out or cross each other. */
export interface MeshArrays {
  /** x, y, z of each vertex. */
  positions: Numbers;
  /** Three for each triangle. By default 0, 1, 2, 3 and so on. */
  indices?: Numbers;
  normals?: Numbers;
  uvs?: Numbers;
  /** A number for each triangle: which of the brush's `sides` gives it its material. */
  sides?: Numbers;
  /** All of it is a surface with no inside, whatever its shape. */
  isSheet?: boolean;
  /** Round its corners to the world's grid, so that it is flush with other shapes. */
  isOnGrid?: boolean;
}

/** Give exactly one. Each is centred on its position, and a round one has its axis along z. */
export interface Shape {
  box?: Numbers;
  wedge?: Numbers;
  cylinder?: { radius: number; height: number; sides?: number };
  cone?: { radius: number; height: number; sides?: number };
  sphere?: { radius: number; sides?: number };
  hull?: readonly Numbers[];
  planes?: readonly Numbers[];
  faces?: readonly (readonly Numbers[])[];
  group?: readonly Brush[];
  /** Arrays are prepared at each edit, and a `Model` only once. A text names one of `models`. */
  mesh?: Model | MeshArrays | string;
  extrusion?: {
    outline: readonly Numbers[];
    holes?: readonly (readonly Numbers[])[];
    height: number;
  };
  lathe?: { outline: readonly Numbers[]; sides?: number; degrees?: number };
  torus?: { radius: number; tube: number; sides?: number; tube_sides?: number };
  heightfield?: { heights: readonly Numbers[]; cell?: number; floor?: number };
}

export interface Brush extends Shape, Transform, Look {
  /** What it does to all that precedes it in its group. By default "add". */
  op?: Op;
  /** A name by which edits can refer to it. */
  id?: string;
  /** Faces that meet at less than so many degrees share their normals. */
  smooth?: number;
  sides?: readonly (Side | string | null)[];
  /** Only in a scene: a world holds one solid, so `sceneBrushes` picks by this. */
  contents?: Contents;
}

/** A grid of quadratic Bézier patches. */
export interface Curve extends Look {
  points: readonly (readonly Numbers[])[];
  steps?: Numbers;
  passable?: boolean;
}

export interface Entity {
  classname?: string;
  brushes?: readonly Brush[];
  curves?: readonly Curve[];
  [key: string]: unknown;
}

export interface Scene {
  kerf?: number;
  grid?: number;
  brushes?: readonly Brush[];
  entities?: readonly Entity[];
}

/** A place in the order. By default it is the end of the top level. */
export interface Place {
  parent?: BrushName | null;
  /** A child of `parent`. */
  before?: BrushName;
}

export interface Budget {
  /** Stop after about so long. A call always makes some progress. */
  budgetMs?: number;
}

export interface Range {
  first: number;
  count: number;
}
