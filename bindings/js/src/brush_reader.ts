// Checks a brush as a user wrote it, and turns it into the kernel's description.
import {
  expected,
  fail,
  type Fields,
  isList,
  optional,
  readChoice,
  readFields,
  readList,
  readNumber,
  readNumbers,
  readPositive,
  readRows,
  readText,
  readWhole,
} from "./fields.js";
import { GENERATORS } from "./generators.js";
import { LOOK_KEYS, type Palette } from "./materials.js";
import { createFromArrays, MAX_SIDES, Model } from "./model.js";
import { FLAT, GROUP, MODEL, OPS, SHAPES } from "./shapes.js";
import type { MeshArrays } from "./types.js";
import type { Pointer } from "./wasm/heap.js";
import { create, heap, kernel } from "./wasm/kernel.js";
import * as layout from "./wasm/layouts.js";
import type { Given, ValueOf } from "./wasm/structs.js";

type Desc = Given<ValueOf<typeof layout.brushDesc>>;
type SideDesc = Given<ValueOf<typeof layout.side>>;
export type TransformDesc = Given<ValueOf<typeof layout.transform>>;

export const TRANSFORM_KEYS = ["position", "rotation", "scale"];
const SHAPE_KEYS: readonly string[] = [...SHAPES, ...Object.keys(GENERATORS)];
const KEYS = [
  "op",
  ...TRANSFORM_KEYS,
  ...SHAPE_KEYS,
  ...LOOK_KEYS,
  "sides",
  "smooth",
  "id",
  "contents",
];
const SIDE_KEYS = [...LOOK_KEYS, "u", "v"];
const MOST_KEPT_MODELS = 16;

export interface ReadBrush {
  /** In the heap's present scope. */
  desc: Pointer;
  /** Of the key that gives its shape. */
  shapePath: string;
  id?: string;
  /** Of a group. */
  children?: ArrayLike<unknown>;
  /** What its children inherit. */
  material: number;
}

/** The kernel would take all zero for the default. */
export function readTransform(fields: Fields, path: string): TransformDesc {
  const transform: TransformDesc = {};
  const { position, rotation, scale } = fields;
  if (position !== undefined) {
    transform.position = readNumbers(position, `${path}.position`, 3);
  }
  if (isList(rotation) && rotation.length === 4) {
    const q = (transform.quaternion = readNumbers(rotation, `${path}.rotation`));
    if (!(q[0] || q[1] || q[2] || q[3])) {
      fail(`${path}.rotation`, "is a quaternion of all zeros");
    }
  } else if (isList(rotation) && rotation.length === 3) {
    transform.rotation = readNumbers(rotation, `${path}.rotation`);
  } else if (rotation !== undefined) {
    expected(`${path}.rotation`, "three angles or a quaternion", rotation);
  }
  if (scale !== undefined) {
    const each = typeof scale === "number" ? [scale, scale, scale] : scale;
    const s = (transform.scale = readNumbers(each, `${path}.scale`, 3));
    if (!(s[0] && s[1] && s[2])) {
      fail(`${path}.scale`, "of 0 leaves no volume");
    }
  }
  return transform;
}

function findShapeKey(fields: Fields, path: string): string {
  let found: string | undefined;
  for (const key in fields) {
    if (fields[key] !== undefined && SHAPE_KEYS.includes(key)) {
      found = found ? fail(path, `has one shape, not both ${found} and ${key}`) : key;
    }
  }
  return found ?? fail(path, `needs a shape: one of ${SHAPE_KEYS.join(", ")}`);
}

function readRoundShape(value: unknown, path: string, hasHeight: boolean, desc: Desc): void {
  const fields = readFields(value, path, ["radius", "height", "sides"]);
  desc.radius = readPositive(fields.radius, `${path}.radius`);
  desc.count = optional(readWhole, fields.sides, `${path}.sides`, 3, MAX_SIDES);
  if (hasHeight) {
    desc.height = readPositive(fields.height, `${path}.height`);
  } else if (fields.height !== undefined && fields.height !== 2 * desc.radius) {
    fail(`${path}.height`, "cannot stretch a sphere: use scale");
  }
}

function readListedShape(value: unknown, path: string, key: string, desc: Desc): void {
  const list = readList(value, path, MAX_SIDES);
  const readFace = (face: unknown, i: number): number[] => {
    const points = readRows(face, `${path}[${i}]`, 3);
    return points.length === 9 ? points : expected(`${path}[${i}]`, "three points", face);
  };
  const values =
    key === "faces"
      ? Array.from(list, readFace).flat()
      : readRows(list, path, key === "hull" ? 3 : 4);
  desc.values = heap.putNumbers(Float64Array, values);
  desc.count = list.length;
}

export class BrushReader {
  readonly #grid: number;
  readonly #palette: Palette;
  readonly #models: Readonly<Record<string, Model | MeshArrays>>;
  /** Models that this has made, by their descriptions. Arrays may change, so they last one edit. */
  readonly #kept = new Map<string, Pointer>();
  readonly #ofThisEdit = new Map<unknown, Pointer>();

  constructor(grid: number, palette: Palette, models: Record<string, Model | MeshArrays>) {
    this.#grid = grid;
    this.#palette = palette;
    this.#models = models;
  }

  read(brush: unknown, path: string, inherited: number): ReadBrush {
    const fields = readFields(brush, path, KEYS);
    if (fields.contents !== undefined && fields.contents !== "solid") {
      fail(`${path}.contents`, 'must be "solid", since a world is one solid: see sceneBrushes');
    }
    const key = findShapeKey(fields, path);
    const shapePath = `${path}.${key}`;
    const material = this.#palette.read(fields, path, inherited);
    const desc: Desc = {
      op: fields.op === undefined ? 0 : readChoice(fields.op, `${path}.op`, OPS),
      shape: Math.min(SHAPE_KEYS.indexOf(key), MODEL),
      transform: readTransform(fields, path),
      material: key === "group" ? 0 : material,
    };
    if (fields.smooth !== undefined) {
      desc.smooth = readNumber(fields.smooth, `${path}.smooth`, 0, 180) || FLAT;
    }
    if (fields.sides !== undefined) {
      this.#readSides(fields.sides, `${path}.sides`, desc);
    }
    this.#readShape(fields[key], shapePath, key, desc);
    return {
      desc: heap.put(layout.brushDesc, desc),
      shapePath,
      id: fields.id === undefined ? undefined : readText(fields.id, `${path}.id`),
      children: key === "group" ? readList(fields.group, shapePath) : undefined,
      material,
    };
  }

  /** The brushes have their own shares of the models by now. */
  finishEdit(): void {
    if (this.#ofThisEdit.size > 0) {
      this.#ofThisEdit.forEach((model) => kernel.kerf_model_destroy(model));
      this.#ofThisEdit.clear();
    }
    if (this.#kept.size > MOST_KEPT_MODELS) {
      this.release();
    }
  }

  release(): void {
    this.#kept.forEach((model) => kernel.kerf_model_destroy(model));
    this.#kept.clear();
  }

  #readShape(value: unknown, path: string, key: string, desc: Desc): void {
    if (key === "box" || key === "wedge") {
      desc.size = readNumbers(value, path, 3);
    } else if (key === "cylinder" || key === "cone" || key === "sphere") {
      readRoundShape(value, path, key !== "sphere", desc);
    } else if (key === "mesh") {
      desc.model = this.#readMesh(value, path);
    } else if (key in GENERATORS) {
      desc.model = this.#generate(value, path, key);
    } else if (key !== "group") {
      readListedShape(value, path, key, desc);
    }
  }

  #readMesh(value: unknown, path: string): Pointer {
    if (typeof value === "string" && !Object.hasOwn(this.#models, value)) {
      fail(path, `names ${JSON.stringify(value)}, which is not among the world's models`);
    }
    const mesh = typeof value === "string" ? this.#models[value] : value;
    if (mesh instanceof Model) {
      if (mesh.isDisposed) {
        fail(path, "has been disposed");
      }
      return mesh.grid === this.#grid
        ? mesh.pointer
        : fail(path, `has a grid of ${mesh.grid}, and the world has ${this.#grid}`);
    }
    const model = this.#ofThisEdit.get(mesh) ?? createFromArrays(mesh, path, this.#grid);
    this.#ofThisEdit.set(mesh, model);
    return model;
  }

  #generate(value: unknown, path: string, key: string): Pointer {
    const description = key + JSON.stringify(value);
    const model =
      this.#kept.get(description) ??
      create(path, (result) =>
        GENERATORS[key](value, path, heap.put(layout.worldOptions, { grid: this.#grid }), result),
      );
    this.#kept.set(description, model);
    return model;
  }

  #readSides(value: unknown, path: string, desc: Desc): void {
    if (desc.shape === GROUP) {
      fail(path, "cannot be given to a group");
    }
    const sides = Array.from(readList(value, path, MAX_SIDES), (entry, i): SideDesc => {
      const at = `${path}[${i}]`;
      const fields = readFields(
        typeof entry === "string" ? { material: entry } : (entry ?? {}),
        at,
        SIDE_KEYS,
      );
      const isMapped = fields.u !== undefined || fields.v !== undefined;
      return {
        material: this.#palette.read(fields, at, desc.material ?? 0),
        u: isMapped ? readNumbers(fields.u, `${at}.u`, 4) : undefined,
        v: isMapped ? readNumbers(fields.v, `${at}.v`, 4) : undefined,
      };
    });
    desc.sides = heap.putList(layout.side, sides);
    desc.sideCount = sides.length;
  }
}
