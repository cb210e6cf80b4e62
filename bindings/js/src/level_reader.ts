// Reads a level that the .map reader's module has loaded, as the parts of a scene.
import { writeBrush } from "./brush_writer.js";
import { describeLook, HIDDEN, indexIn } from "./materials.js";
import { CONTENTS } from "./shapes.js";
import type { Brush, Entity, Look, Scene } from "./types.js";
import type { Heap, Pointer } from "./wasm/heap.js";
import * as layout from "./wasm/level_layouts.js";
import type { MapCalls } from "./wasm/map_calls.js";
import type { ValueOf } from "./wasm/structs.js";

type LevelBrush = ValueOf<typeof layout.levelBrush>;

const VERTEX_FLOATS = 8;

/** A level keeps its keys' bytes as they were. Those that are not UTF-8 are read as Latin-1. */
function decode(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes);
  return text.includes("\ufffd")
    ? Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")
    : text;
}

export class LevelReader {
  /** The materials that some face is drawn with. */
  readonly drawn = new Set<string>();
  readonly #calls: MapCalls;
  readonly #heap: Heap;
  readonly #level: Pointer;
  readonly #names: string[] = [];

  constructor(calls: MapCalls, heap: Heap, level: Pointer) {
    this.#calls = calls;
    this.#heap = heap;
    this.#level = level;
  }

  readScene(): Scene {
    const grid = this.#calls.kerf_world_grid(this.#calls.kerf_level_world(this.#level));
    const count = this.#calls.kerf_level_entity_count(this.#level);
    const [{ brushes = [], ...world }, ...others] = Array.from({ length: count }, (_, index) =>
      this.#heap.scope(() => this.#readEntity(index)),
    );
    return { kerf: 1, grid, brushes, entities: [world, ...others] };
  }

  readonly #lookOf = (material: number): Look => {
    const index = indexIn(material);
    this.#names[index] ??= this.#heap.readText(
      this.#calls.kerf_level_material_name(this.#level, index),
    );
    if (index > 0 && !(material & HIDDEN)) {
      this.drawn.add(this.#names[index]);
    }
    return describeLook(material, this.#names[index]);
  };

  #readEntity(index: number): Entity {
    const heap = this.#heap;
    const [id, result] = [heap.put(layout.entityId), heap.put(layout.entityInfo)];
    this.#calls.kerf_level_entity(id, this.#level, index);
    const named = heap.read(layout.entityId, id);
    this.#calls.kerf_level_describe_entity(this.#level, id, result);
    const info = heap.read(layout.entityInfo, result);
    const keys = heap
      .readList(layout.key, info.keys, info.keyCount)
      .map(({ name, value }) => [name, value].map((text) => decode(heap.borrowText(text))));
    const sheets = Array.from({ length: info.curveCount }, (_, curve) =>
      this.#readCurve(named, curve),
    ).flat();
    const brushes = [...sheets, ...this.#readChildren(info.root, true)];
    // A scene has its own uses for these two names.
    const entity = Object.fromEntries(
      keys.filter(([name]) => name !== "brushes" && name !== "curves"),
    );
    return brushes.length > 0 ? { ...entity, brushes } : entity;
  }

  #readCurve(entity: ValueOf<typeof layout.entityId>, index: number): Brush[] {
    const heap = this.#heap;
    const result = heap.put(layout.curveInfo);
    this.#calls.kerf_level_describe_curve(
      this.#level,
      heap.put(layout.entityId, entity),
      index,
      result,
    );
    const curve = heap.read(layout.curveInfo, result);
    const floats = heap.borrow(Float32Array, curve.vertices, VERTEX_FLOATS * curve.vertexCount);
    const pick = (first: number, end: number): number[] =>
      Array.from(floats).filter((_, i) => i % VERTEX_FLOATS >= first && i % VERTEX_FLOATS < end);
    const indices = Array.from(heap.borrow(Uint32Array, curve.indices, 3 * curve.triangleCount));
    const mesh = {
      positions: pick(0, 3),
      normals: pick(3, 6),
      uvs: pick(6, 8),
      indices,
      isSheet: true,
    };
    return indices.length > 0 ? [{ mesh, ...this.#lookOf(curve.material) }] : [];
  }

  #describe(brush: LevelBrush): ValueOf<typeof layout.brushInfo> {
    const heap = this.#heap;
    return heap.scope(() => {
      const result = heap.put(layout.brushInfo);
      this.#calls.kerf_level_describe_brush(
        this.#level,
        heap.put(layout.levelBrush, brush),
        result,
      );
      return heap.read(layout.brushInfo, result);
    });
  }

  #readChildren(group: LevelBrush, isRoot: boolean): Brush[] {
    const heap = this.#heap;
    return Array.from({ length: this.#describe(group).childCount }, (_, index) => {
      const child = heap.scope(() => {
        const result = heap.put(layout.levelBrush);
        this.#calls.kerf_level_child(
          result,
          this.#level,
          heap.put(layout.levelBrush, group),
          index,
        );
        return heap.read(layout.levelBrush, result);
      });
      const { brush, contents } = this.#describe(child).desc;
      const written = writeBrush(heap, brush, this.#lookOf, () => this.#readChildren(child, false));
      return isRoot && contents > 0 ? { ...written, contents: CONTENTS[contents] } : written;
    });
  }
}
