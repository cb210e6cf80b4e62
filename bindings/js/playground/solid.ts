// One level and the items after it, as a KerfMesh whose parent's frame is in metres.
import { Model } from "kerf-csg";
import { Brush, KerfMesh } from "kerf-csg/three";
import type { Object3D } from "three";
import { Palette } from "./palette.js";
import { type Item, itemOf, type Level } from "./work.js";

export class Solid {
  readonly level: Level;
  readonly mesh: KerfMesh;
  readonly #palette: Palette;
  readonly #models: Record<string, Model> = Object.create(null);
  #shown = new Map<number, { item: Item; brush: Brush }>();

  /** Throws if the kernel refuses any of it. */
  constructor(level: Level, items: readonly Item[]) {
    this.level = level;
    this.#palette = new Palette(level);
    this.mesh = new KerfMesh({
      grid: level.grid,
      models: this.#models,
      resolveMaterial: this.#palette.resolve,
    });
    this.mesh.scale.setScalar(1 / level.unitsPerMetre);
    this.mesh.castShadow = this.mesh.receiveShadow = true;
    this.mesh.updateMatrixWorld();
    try {
      for (const [name, arrays] of Object.entries(level.models)) {
        this.#models[name] = new Model(arrays, { grid: level.grid });
      }
      this.mesh.world.insertAll(level.fixed);
      this.show(items);
      this.mesh.update();
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** The mesh follows at its next update. */
  show(items: readonly Item[]): void {
    const old = this.#shown;
    this.#shown = new Map();
    for (const item of items) {
      const { brush = new Brush(), item: before = undefined } = old.get(item.key) ?? {};
      if (item !== before) {
        Object.assign(brush, { name: item.name ?? "", shape: item.shape, op: item.op });
        brush.position.fromArray(item.position);
        brush.quaternion.fromArray(item.rotation);
        brush.scale.fromArray(item.scale);
      }
      this.#shown.set(item.key, { item, brush });
    }
    const brushes = [...this.#shown.values()].map(({ brush }) => brush);
    const differs = this.mesh.children.findIndex((child, i) => child !== brushes[i]);
    const kept = differs < 0 ? this.mesh.children.length : differs;
    this.mesh.children.slice(kept).forEach((child) => this.mesh.remove(child));
    brushes.slice(kept).forEach((brush) => this.mesh.add(brush));
  }

  /** Makes an item of a brush that is, or is about to be, the mesh's child. */
  adopt(brush: Brush): Item {
    const item = itemOf(brush);
    this.#shown.set(item.key, { item, brush });
    return item;
  }

  brushOf(key: number | undefined): Brush | undefined {
    return this.#shown.get(key ?? NaN)?.brush;
  }

  itemOf(brush: Object3D | undefined): Item | undefined {
    return [...this.#shown.values()].find((shown) => shown.brush === brush)?.item;
  }

  dispose(): void {
    this.mesh.removeFromParent().dispose();
    this.#palette.dispose();
    Object.values(this.#models).forEach((model) => model.dispose());
  }
}
