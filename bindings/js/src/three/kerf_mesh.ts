import { type Material, Mesh, MeshStandardMaterial, type Object3D } from "three";
import { fail } from "../fields.js";
import type { Mesh as WorldMesh } from "../mesh.js";
import type { BrushId, Budget, Look } from "../types.js";
import { type Parts, type TakenPart, type Update, World, type WorldOptions } from "../world.js";
import { Brush } from "./brush.js";
import { Follower } from "./follower.js";
import { SolidGeometry } from "./solid_geometry.js";

export interface KerfMeshOptions extends WorldOptions {
  /** Gives the material for faces that have a name from a scene, or none. It is asked once for each. */
  resolveMaterial?: (look: Look) => Material;
  /** Show this world, and dispose of it in the end, in place of a new one. */
  world?: World;
}

export interface SeveredPart extends Omit<TakenPart, "world"> {
  /** It is in the frame of the mesh that it came from, and has no parent. */
  mesh: KerfMesh;
}

let plain: Material | undefined;

/**
 * The solid that the Brush objects below it make, in their order. Call `update` after changing them.
 * It sets its own `geometry` and `material`.
 */
export class KerfMesh extends Mesh<SolidGeometry, Material[]> {
  readonly isKerfMesh = true;
  /**
   * For queries and colliders, in this object's own frame. You may insert brushes there too. Those
   * that it has before it meets its first Brush come before all objects, and later ones after them.
   */
  readonly world: World;
  readonly #follower: Follower;
  readonly #resolve: (look: Look) => Material;
  readonly #options: WorldOptions;
  #byName = new Map<string, Material>();
  #resolved = new Map<number, Material>();
  #shown?: WorldMesh;

  constructor({ resolveMaterial, world, ...options }: KerfMeshOptions = {}) {
    super(new SolidGeometry(), []);
    this.world = world ?? new World(options);
    this.#options = { ...options, grid: this.world.grid };
    this.#resolve = resolveMaterial ?? (() => (plain ??= new MeshStandardMaterial()));
    this.#follower = new Follower(this.world, (material) => {
      this.#byName.set(material.uuid, material);
      return material.uuid;
    });
  }

  /**
   * Turns the changes below it into edits, and uploads what those change. If a brush is refused, it
   * keeps its last good form, the rest are shown, and this then throws.
   */
  update(options?: Budget): Update {
    const isShown = this.world.mesh === this.#shown;
    const failure = this.#follower.follow(this);
    const update = this.world.update(options);
    const sameSize = this.world.mesh.indices.length === this.#shown?.indices.length;
    this.#shown = this.world.mesh;
    if (!isShown) {
      this.geometry.follow(this.#shown);
    } else if (update.vertexRanges.length + update.indexRanges.length > 0 || !sameSize) {
      this.geometry.follow(this.#shown, update.vertexRanges, update.indexRanges);
    }
    this.material = this.geometry.materialNumbers.map((number) => this.#materialOf(number));
    if (failure) {
      throw failure;
    }
    return update;
  }

  /** The object whose face a Raycaster has hit, from the intersection's `faceIndex`. */
  brushAt(faceIndex: number): Object3D | undefined {
    const triangle = this.geometry.triangleAt(faceIndex);
    const face = triangle < 0 ? null : this.world.faceOf(triangle);
    return face ? this.brushOf(face.brush) : undefined;
  }

  /** The object that a brush of the world, such as a hit's, is part of. */
  brushOf(id: BrushId): Object3D | undefined {
    return this.#follower.objectOf(id);
  }

  /**
   * Takes out the parts that a brush has severed. The `cutters` that remove them become the last
   * children of this mesh, which shows that after its next update.
   */
  takeLooseParts(
    cutter: Object3D,
    { anchor, ...budget }: Budget & { anchor?: Object3D } = {},
  ): Parts<SeveredPart> & { cutters: Brush[] } {
    const failure = this.#follower.follow(this);
    if (failure) {
      throw failure;
    }
    const idOf = (object: Object3D, path: string): BrushId =>
      this.#follower.idOf(object) ?? fail(path, "is not one of this mesh's brushes");
    const options = { ...budget, anchor: anchor && idOf(anchor, "options.anchor") };
    const taken = this.world.takeLooseParts(idOf(cutter, "cutter"), options);
    const cutters = taken.cutters.map((id) => {
      const brush = Brush.from(this.world.describe(id));
      this.add(brush);
      this.#follower.adopt(brush, id);
      return brush;
    });
    const parts = taken.parts.map(({ world, ...mass }) => ({
      mesh: this.#makePart(world),
      ...mass,
    }));
    return { parts, cutters, isUnfinished: taken.isUnfinished };
  }

  /** A copy has a solid of its own, which is made at its first update. */
  override clone(recursive?: boolean): this {
    if (this.#follower.hasOtherBrushes) {
      fail("this KerfMesh", "has brushes that only its world knows, and so cannot be cloned");
    }
    return new KerfMesh({ ...this.#options, resolveMaterial: this.#resolve }).copy(
      this,
      recursive,
    ) as this;
  }

  override copy(source: Mesh, recursive?: boolean): this {
    const { geometry, material } = this;
    return Object.assign(super.copy(source, recursive), { geometry, material });
  }

  /** Frees its world and its buffers. Your geometries and materials stay yours. */
  override dispose(): void {
    super.dispose?.(); // which three.js has only lately had
    this.#follower.dispose();
    this.world.dispose();
    this.geometry.dispose();
  }

  #materialOf(number: number): Material {
    let material = this.#resolved.get(number);
    if (!material) {
      const look = this.world.material(number);
      material = this.#byName.get(look.material ?? "") ?? this.#resolve(look);
      this.#resolved.set(number, material);
    }
    return material;
  }

  /** A part's world has the same numbers for its materials. */
  #makePart(world: World): KerfMesh {
    const part = new KerfMesh({ world, resolveMaterial: this.#resolve });
    part.#byName = this.#byName;
    part.#resolved = this.#resolved;
    part.castShadow = this.castShadow;
    part.receiveShadow = this.receiveShadow;
    part.update();
    return part;
  }
}
