// Edits of a world's brushes. One that fails leaves them as they were.
import { BrushReader, readTransform, TRANSFORM_KEYS } from "./brush_reader.js";
import { writeBrush } from "./brush_writer.js";
import { expected, fail, readChoice, readFields } from "./fields.js";
import type { Palette } from "./materials.js";
import { GROUP, OPS } from "./shapes.js";
import type { Brush, BrushId } from "./types.js";
import type { Pointer } from "./wasm/heap.js";
import { check, heap, kernel } from "./wasm/kernel.js";
import type { Status } from "./wasm/instance.js";
import * as layout from "./wasm/layouts.js";
import { brushId, type ValueOf } from "./wasm/structs.js";

type Place = ValueOf<typeof layout.place>;
type Walk = (result: Pointer, world: Pointer, brush: Pointer) => void;

const NONE = 0;
const BAD_ARGUMENT = 2;
const OUT_OF_RANGE = 5;

const put = (brush: BrushId): Pointer => heap.put(brushId, brush);

/** The kernel says what is wrong with a brush, but not which field. */
function checkBrush(status: Status, path: string, shapePath: string, brush: unknown): void {
  if (status === BAD_ARGUMENT && (brush as Brush).sides) {
    fail(`${path}.sides`, "has more entries than the shape has sides");
  }
  check(status, status === OUT_OF_RANGE ? `${shapePath}, with its position and scale` : shapePath);
}

/** Each method needs a scope of the heap. */
export class BrushTree {
  readonly #world: Pointer;
  readonly #reader: BrushReader;
  readonly #palette: Palette;
  readonly #byName = new Map<string, BrushId>();
  readonly #names = new Map<BrushId, string>();

  constructor(world: Pointer, reader: BrushReader, palette: Palette) {
    this.#world = world;
    this.#reader = reader;
    this.#palette = palette;
  }

  /** The id of a brush that is in the world. */
  find(name: unknown, path: string): BrushId {
    if (typeof name === "string") {
      return this.#byName.get(name) ?? fail(path, `is ${JSON.stringify(name)}, which no brush has`);
    }
    if (typeof name !== "number" || !Number.isSafeInteger(name) || name < 0) {
      return expected(path, "what insert returned, or a brush's id", name);
    }
    const status = kernel.kerf_brush_describe(this.#world, put(name), heap.put(layout.brushDesc));
    return status === 0 ? name : fail(path, "names no brush of this world, or one that is removed");
  }

  findGroup(name: unknown, path: string): BrushId {
    const brush = name === undefined || name === null ? NONE : this.find(name, path);
    return !brush || this.#descOf(brush).shape === GROUP ? brush : fail(path, "is not a group");
  }

  findCutter(name: unknown): BrushId {
    const brush = this.find(name, "cutter");
    return this.#descOf(brush).op !== 0 ? brush : fail("cutter", "must subtract or intersect");
  }

  parentOf(brush: BrushId): BrushId {
    return this.#walk(kernel.kerf_brush_parent, brush);
  }

  /** The brushes after one in its group. */
  after(brush: BrushId): BrushId[] {
    return this.#listFrom(this.#walk(kernel.kerf_brush_next, brush));
  }

  /** The last brush of the top level, found from a brush that is likely to be near the end. */
  lastAround(brush: BrushId): BrushId {
    const parent = this.parentOf(brush);
    return parent ? this.lastAround(parent) : (this.after(brush).at(-1) ?? brush);
  }

  childrenOf(group: BrushId): BrushId[] {
    return this.#listFrom(this.#walk(kernel.kerf_brush_first, group));
  }

  describe(brush: BrushId): Brush {
    const id = this.#names.get(brush);
    const written = writeBrush(
      heap,
      this.#descOf(brush),
      (material) => this.#palette.describe(material),
      () => this.childrenOf(brush).map((child) => this.describe(child)),
    );
    return id === undefined ? written : { id, ...written };
  }

  insert(brushes: ArrayLike<unknown>, pathOf: (i: number) => string, place: unknown): BrushId[] {
    try {
      return this.#insertAll(brushes, pathOf, this.#readPlace(place), 0);
    } finally {
      this.#reader.finishEdit();
    }
  }

  replace(brush: BrushId, given: unknown): void {
    const names = this.#takeNames(brush);
    try {
      const { desc, shapePath, children, material, id } = this.#reader.read(given, "brush", 0);
      const name = id ?? names.get(brush);
      if (children) {
        // This takes several edits, so it is first tried on a copy.
        const place = { parent: this.parentOf(brush), before: brush };
        this.remove(this.#insert({ ...(given as Brush), id: name }, "brush", place, 0));
        this.childrenOf(brush).forEach((child) => this.remove(child));
      }
      this.#checkName(name, "brush");
      checkBrush(
        kernel.kerf_brush_replace(this.#world, put(brush), desc),
        "brush",
        shapePath,
        given,
      );
      this.#name(brush, name);
      const inside = { parent: brush, before: NONE };
      this.#insertAll(children ?? [], (i) => `${shapePath}[${i}]`, inside, material);
    } catch (error) {
      names.forEach((name, named) => this.#name(named, name));
      throw error;
    } finally {
      this.#reader.finishEdit();
    }
  }

  setTransform(brush: BrushId, value: unknown): void {
    const desc = readTransform(readFields(value, "transform", TRANSFORM_KEYS), "transform");
    const transform = heap.put(layout.transform, desc);
    check(kernel.kerf_brush_set_transform(this.#world, put(brush), transform), "transform");
  }

  setOp(brush: BrushId, op: unknown): void {
    check(kernel.kerf_brush_set_op(this.#world, put(brush), readChoice(op, "op", OPS)), "op");
  }

  move(brush: BrushId, value: unknown): void {
    const place = heap.put(layout.place, this.#readPlace(value));
    const status = kernel.kerf_brush_move(this.#world, put(brush), place);
    if (status === BAD_ARGUMENT) {
      fail("place", "is within the brush itself");
    }
    check(status, "place");
  }

  remove(brush: BrushId): void {
    this.#takeNames(brush);
    heap.scope(() => kernel.kerf_brush_remove(this.#world, put(brush)));
  }

  #readPlace(value: unknown): Place {
    if (value === undefined) {
      return { parent: NONE, before: NONE };
    }
    const fields = readFields(value, "place", ["parent", "before"]);
    const given = this.findGroup(fields.parent, "place.parent");
    const before = fields.before === undefined ? NONE : this.find(fields.before, "place.before");
    const parent = before ? this.parentOf(before) : given;
    if (given && given !== parent) {
      fail("place.before", "is not a child of place.parent");
    }
    return { parent, before };
  }

  #insertAll(
    brushes: ArrayLike<unknown>,
    pathOf: (i: number) => string,
    place: Place,
    material: number,
  ): BrushId[] {
    const inserted: BrushId[] = [];
    try {
      for (let i = 0; i < brushes.length; i++) {
        inserted.push(heap.scope(() => this.#insert(brushes[i], pathOf(i), place, material)));
      }
      return inserted;
    } catch (error) {
      inserted.forEach((brush) => this.remove(brush));
      throw error;
    }
  }

  #insert(given: unknown, path: string, place: Place, inherited: number): BrushId {
    const { desc, shapePath, id, children, material } = this.#reader.read(given, path, inherited);
    this.#checkName(id, path);
    const result = heap.put(brushId);
    const at = place.parent || place.before ? heap.put(layout.place, place) : 0;
    checkBrush(kernel.kerf_brush_insert(this.#world, desc, at, result), path, shapePath, given);
    const brush = heap.read(brushId, result);
    this.#name(brush, id);
    try {
      if (children) {
        const inside = { parent: brush, before: NONE };
        this.#insertAll(children, (i) => `${shapePath}[${i}]`, inside, material);
      }
    } catch (error) {
      this.remove(brush);
      throw error;
    }
    return brush;
  }

  #checkName(name: string | undefined, path: string): void {
    if (name !== undefined && this.#byName.has(name)) {
      fail(`${path}.id`, `is ${JSON.stringify(name)}, which another brush has`);
    }
  }

  #name(brush: BrushId, name: string | undefined): void {
    if (name !== undefined) {
      this.#byName.set(name, brush);
      this.#names.set(brush, name);
    }
  }

  /** Frees the names of a brush and of all in it, and returns them. */
  #takeNames(brush: BrushId, taken = new Map<BrushId, string>()): Map<BrushId, string> {
    const name = this.#names.get(brush);
    if (name !== undefined) {
      taken.set(brush, name);
      this.#names.delete(brush);
      this.#byName.delete(name);
    }
    if (this.#names.size > 0) {
      this.childrenOf(brush).forEach((child) => this.#takeNames(child, taken));
    }
    return taken;
  }

  #descOf(brush: BrushId): ValueOf<typeof layout.brushDesc> {
    return heap.scope(() => {
      const desc = heap.put(layout.brushDesc);
      kernel.kerf_brush_describe(this.#world, put(brush), desc);
      return heap.read(layout.brushDesc, desc);
    });
  }

  #walk(step: Walk, brush: BrushId): BrushId {
    return heap.scope(() => {
      const result = heap.put(brushId);
      step(result, this.#world, put(brush));
      return heap.read(brushId, result);
    });
  }

  #listFrom(first: BrushId): BrushId[] {
    const list: BrushId[] = [];
    for (let brush = first; brush; brush = this.#walk(kernel.kerf_brush_next, brush)) {
      list.push(brush);
    }
    return list;
  }
}
