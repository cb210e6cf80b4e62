import { Model } from "./model.js";
import { sceneBrushes } from "./scene.js";
import { heap, loadKernel } from "./wasm/kernel.js";
import { World } from "./world.js";

export type { Collider, Colliders } from "./colliders.js";
export { type Mesh, VERTEX_SIZE } from "./mesh.js";
export type { Repairs } from "./model.js";
export type {
  CharacterMove,
  CharacterOptions,
  Face,
  Hit,
  NearestPoint,
  Overlap,
  QueryShape,
} from "./queries.js";
export type { SceneOptions } from "./scene.js";
export type * from "./types.js";
export type {
  LoosePart,
  Measures,
  PartOptions,
  Parts,
  TakenPart,
  Update,
  WorldOptions,
} from "./world.js";
export { Model, sceneBrushes, World };

export interface Kerf {
  World: typeof World;
  Model: typeof Model;
  sceneBrushes: typeof sceneBrushes;
  /** The size of the WebAssembly memory, which all worlds share and which never shrinks. */
  memoryBytes(): number;
}

/** Compiles the kernel, once. After that, the classes may also be imported by name. */
export async function loadKerf(): Promise<Kerf> {
  await loadKernel();
  return { World, Model, sceneBrushes, memoryBytes: () => heap.size };
}
