import { BrushReader } from "./brush_reader.js";
import { BrushTree } from "./brush_tree.js";
import { type Collider, type Colliders, readColliders, updateColliders } from "./colliders.js";
import {
  expected,
  type Fields,
  readFields,
  readFlag,
  readList,
  readPositive,
  readWhole,
} from "./fields.js";
import { HIDDEN, Palette } from "./materials.js";
import { copyMesh, emptyMesh, type Mesh } from "./mesh.js";
import { type Model, readGrid } from "./model.js";
import * as queries from "./queries.js";
import { Resource } from "./resource.js";
import type {
  Brush,
  BrushId,
  BrushName,
  Budget,
  Look,
  MeshArrays,
  Numbers,
  Op,
  Place,
  Range,
  Transform,
  Vector,
} from "./types.js";
import type { Pointer } from "./wasm/heap.js";
import { check, create, heap, kernel } from "./wasm/kernel.js";
import * as layout from "./wasm/layouts.js";
import { brushId, type ValueOf } from "./wasm/structs.js";

export interface WorldOptions {
  /** Steps per unit, to which all input is snapped. By default 16,000, which reaches 67,108 units. */
  grid?: number;
  /** What each `mesh` that is a text stands for. */
  models?: Record<string, Model | MeshArrays>;
  /** Show the caps of open models, and leave their sheets out, so that the mesh is always closed. */
  isAllSolid?: boolean;
}

export interface Update {
  /** What to upload again, counted in vertices and in indices. With none, the mesh is as it was. */
  vertexRanges: Range[];
  indexRanges: Range[];
  /** The budget ran out. The mesh is whole, but lacks some edits. */
  isUnfinished: boolean;
  /** How many faces, or tiles of crowded faces, were worked out again. */
  patchesRebuilt: number;
}

/** Hidden faces count too. */
export interface Measures {
  volume: number;
  area: number;
  triangles: number;
  /** 16 hex digits. The same brushes give the same hash on every platform, and in C. */
  hash: string;
}

export interface PartOptions extends Budget {
  /** What is still joined to this brush or group stays. By default the largest part does. */
  anchor?: BrushName;
}

export interface LoosePart {
  volume: number;
  center: Vector;
  colliders: Collider[];
}

export interface TakenPart {
  /** It has the coordinates and materials of the world that it came from. Dispose of it too. */
  world: World;
  volume: number;
  center: Vector;
  /** The tensor about `center`, at a density of 1. */
  inertia: Vector[];
}

export interface Parts<Part> {
  parts: Part[];
  /** The budget ran out before any was found. Call again to go on. */
  isUnfinished: boolean;
}

/** Stands in for the options of a part's world. */
class Body {
  constructor(
    readonly pointer: Pointer,
    readonly grid: number,
    readonly palette: Palette,
  ) {}
}

function putBudget({ budgetMs }: Fields): Pointer {
  if (budgetMs === undefined || budgetMs === Infinity) {
    return 0;
  }
  const maxNs = Math.ceil(Math.min(readPositive(budgetMs, "options.budgetMs"), 1e9) * 1e6);
  return heap.put(layout.budget, { maxNs });
}

function open(options: unknown): {
  pointer: Pointer;
  grid: number;
  palette: Palette;
  reader: BrushReader;
} {
  if (options instanceof Body) {
    const { grid, palette } = options;
    const pointer = heap.read(layout.body, options.pointer).world;
    return { pointer, grid, palette, reader: new BrushReader(grid, palette, {}) };
  }
  const { models = {}, ...fields } = readFields(options, "options", [
    "grid",
    "models",
    "isAllSolid",
  ]);
  if (typeof models !== "object" || models === null) {
    expected("options.models", "an object", models);
  }
  const grid = readGrid(fields.grid, "options.grid");
  const isAllSolid = readFlag(fields.isAllSolid, "options.isAllSolid");
  const pointer = create("options", (result) =>
    kernel.kerf_world_create(
      heap.put(layout.worldOptions, { grid, isAllSolid, capBits: HIDDEN }),
      result,
    ),
  );
  const palette = new Palette();
  return { pointer, grid, palette, reader: new BrushReader(grid, palette, models as never) };
}

/** It is made here, so that it cannot hold on to the World. */
function destroyer(reader: BrushReader, body: Pointer): (world: Pointer) => void {
  return (world) => {
    reader.release();
    return body ? kernel.kerf_body_destroy(body) : kernel.kerf_world_destroy(world);
  };
}

/**
 * An ordered tree of brushes, and the watertight mesh of the solid that they make. An edit costs
 * only what it touches. A mistake throws an Error that names the field, and changes nothing.
 */
export class World extends Resource {
  readonly grid: number;
  readonly #palette: Palette;
  readonly #tree: BrushTree;
  readonly #colliders = new Map<number, Collider>();
  #mesh = emptyMesh();

  constructor(options: WorldOptions = {}) {
    const { pointer, grid, palette, reader } = open(options);
    super("World", pointer, destroyer(reader, options instanceof Body ? options.pointer : 0));
    this.grid = grid;
    this.#palette = palette;
    this.#tree = new BrushTree(pointer, reader, palette);
    this.#mesh = copyMesh(this.#mesh, kernel.kerf_world_mesh(pointer));
  }

  // ---- Edits, which the mesh shows after the next update ----

  /** Adds a brush, or a group with all in it. */
  insert(brush: Brush, place?: Place): BrushId {
    return this.#use(() => this.#tree.insert([brush], () => "brush", place)[0]);
  }

  /** Adds all of these in their order, or none. */
  insertAll(brushes: readonly Brush[], place?: Place): BrushId[] {
    return this.#use(() =>
      this.#tree.insert(readList(brushes, "brushes"), (i) => `brushes[${i}]`, place),
    );
  }

  /** Changes all but its place in the order. It keeps its `id`, unless it is given another. */
  replace(id: BrushName, brush: Brush): void {
    this.#edit(id, (found) => this.#tree.replace(found, brush));
  }

  /** Changes the whole transform, and nothing else. */
  setTransform(id: BrushName, transform: Transform): void {
    this.#edit(id, (found) => this.#tree.setTransform(found, transform));
  }

  setOp(id: BrushName, op: Op): void {
    this.#edit(id, (found) => this.#tree.setOp(found, op));
  }

  /** Reorders. Its transform stays as it is, and so counts from the new parent's frame. */
  move(id: BrushName, place?: Place): void {
    this.#edit(id, (found) => this.#tree.move(found, place));
  }

  /** Removes a brush, or a group with all in it. */
  remove(id: BrushName): void {
    this.#edit(id, (found) => this.#tree.remove(found));
  }

  /** The brushes of a group in their order, or by default those of the top level. */
  children(group?: BrushName | null): BrushId[] {
    return this.#use(() => this.#tree.childrenOf(this.#tree.findGroup(group, "group")));
  }

  /** The group that a brush is in, or null at the top level. */
  parent(id: BrushName): BrushId | null {
    return this.#edit(id, (found) => this.#tree.parentOf(found) || null);
  }

  /** As a scene would write it. It throws for a model, or a group that holds one. */
  describe(id: BrushName): Brush {
    return this.#edit(id, (found) => this.#tree.describe(found));
  }

  // ---- The mesh ----

  /** Brings the mesh up to date with the edits. */
  update(options: Budget = {}): Update {
    return this.#use((world) => {
      const budget = putBudget(readFields(options, "options", ["budgetMs"]));
      const result = heap.put(layout.updateReport);
      check(kernel.kerf_world_update(world, budget, result), "update");
      const { isUnfinished, patchesRebuilt, ...report } = heap.read(layout.updateReport, result);
      const vertexRanges = heap.readList(
        layout.range,
        report.vertexRanges,
        report.vertexRangeCount,
      );
      const indexRanges = heap.readList(layout.range, report.indexRanges, report.indexRangeCount);
      this.#mesh = copyMesh(this.#mesh, kernel.kerf_world_mesh(world), vertexRanges, indexRanges);
      return { vertexRanges, indexRanges, isUnfinished, patchesRebuilt };
    });
  }

  /** As the last update left it. */
  get mesh(): Mesh {
    return this.#use(() => this.#mesh);
  }

  /** Of the mesh as the last update left it. */
  measure(): Measures {
    return this.#use((world) => {
      const result = heap.put(layout.measures);
      kernel.kerf_mesh_measure(result, kernel.kerf_world_mesh(world));
      const measures = heap.read(layout.measures, result);
      return { ...measures, hash: measures.hash.toString(16).padStart(16, "0") };
    });
  }

  /** Where a triangle of the mesh came from. Null for a vacant one. */
  faceOf(triangle: number): queries.Face | null {
    return this.#use((world) => {
      const { triangles, triangleCount } = heap.read(layout.mesh, kernel.kerf_world_mesh(world));
      const index = readWhole(triangle, "triangle", 0, triangleCount - 1);
      const face = heap.read(layout.triangle, triangles + index * layout.triangle.size);
      return face.brush ? { ...face, side: face.side & 0x7fffffff } : null;
    });
  }

  /** What the material number of a triangle or a hit stands for. */
  material(number: number): Look {
    return this.#use(() => this.#palette.describe(readWhole(number, "number", 0, 2 ** 32 - 1)));
  }

  // ---- Queries, which answer for every edit so far ----

  /** The first surface that faces the ray. One that starts in the solid passes out freely. */
  castRay(from: Numbers, to: Numbers): queries.Hit | null {
    return this.#use((world) => queries.castRay(world, from, to));
  }

  /** Moves a shape straight to a position, and finds the first surface that faces it. */
  sweep(shape: queries.QueryShape, to: Numbers): queries.Hit | null {
    return this.#use((world) => queries.sweep(world, shape, to));
  }

  contains(point: Numbers): boolean {
    return this.#use((world) => queries.contains(world, point));
  }

  /** Null if the shape is free, or only touches the surface. */
  overlap(shape: queries.QueryShape): queries.Overlap | null {
    return this.#use((world) => queries.overlap(world, shape));
  }

  nearest(point: Numbers, maxDistance = Infinity): queries.NearestPoint | null {
    return this.#use((world) => queries.nearest(world, point, maxDistance));
  }

  /** Slides a shape along walls, and up slopes and steps. Gravity is yours, as part of `motion`. */
  moveCharacter(
    shape: queries.QueryShape,
    motion: Numbers,
    options: queries.CharacterOptions = {},
  ): queries.CharacterMove {
    return this.#use((world) => queries.moveCharacter(world, shape, motion, options));
  }

  // ---- Physics ----

  /** The solid as convex pieces. It works out again only what edits have touched. */
  colliders(options: Budget = {}): Colliders {
    return this.#use((world) =>
      updateColliders(
        world,
        putBudget(readFields(options, "options", ["budgetMs"])),
        this.#colliders,
      ),
    );
  }

  /** The parts that a brush which subtracts has severed. */
  looseParts(cutter: BrushName, options: PartOptions = {}): Parts<LoosePart> {
    return this.#use((world) => {
      const { list, count, isUnfinished } = this.#findParts(world, cutter, options);
      const parts = heap.readList(layout.part, list, count).map(({ volume, center, ...part }) => ({
        volume,
        center,
        colliders: readColliders(part.fragments, part.count),
      }));
      return { parts, isUnfinished };
    });
  }

  /**
   * Takes those parts out, each as a world of its own. That inserts `cutters` at the end of the top
   * level, and removing them would bring the parts back.
   */
  takeLooseParts(
    cutter: BrushName,
    options: PartOptions = {},
  ): Parts<TakenPart> & { cutters: BrushId[] } {
    return this.#use((world) => {
      const { list, count, isUnfinished } = this.#findParts(world, cutter, options);
      const parts: TakenPart[] = [];
      if (count === 0) {
        return { parts, isUnfinished, cutters: [] };
      }
      const last = this.#tree.lastAround(this.#tree.findCutter(cutter));
      for (let i = 0; i < count; i++) {
        const part = list + i * layout.part.size;
        const body = create("cutter", (result) => kernel.kerf_part_take(world, part, 0, result));
        if (body) {
          const own = new World(new Body(body, this.grid, this.#palette));
          parts.push({ world: own, ...heap.read(layout.body, body).mass });
        }
      }
      return { parts, isUnfinished, cutters: this.#tree.after(last) };
    });
  }

  #findParts(world: Pointer, cutter: unknown, options: unknown): ValueOf<typeof layout.parts> {
    const fields = readFields(options, "options", ["budgetMs", "anchor"]);
    const anchor =
      fields.anchor === undefined ? 0 : this.#tree.find(fields.anchor, "options.anchor");
    const result = heap.put(layout.parts);
    const ids = [this.#tree.findCutter(cutter), anchor].map((id) => heap.put(brushId, id));
    check(
      kernel.kerf_brush_loose_parts_within(world, ids[0], ids[1], putBudget(fields), result),
      "cutter",
    );
    return heap.read(layout.parts, result);
  }

  #use<T>(work: (world: Pointer) => T): T {
    const world = this.pointer;
    return heap.scope(() => work(world));
  }

  #edit<T>(id: unknown, work: (brush: BrushId) => T): T {
    return this.#use(() => work(this.#tree.find(id, "id")));
  }
}
