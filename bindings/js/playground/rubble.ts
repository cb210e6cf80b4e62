// Severed parts, as rigid bodies of the Rapier physics library.
import type * as Rapier from "@dimforge/rapier3d-compat";
import type { Collider } from "kerf-csg";
import type { KerfMesh, SeveredPart } from "kerf-csg/three";
import { Box3, Group, type Object3D, type Vector3 } from "three";

const MOST_HULLS = 48; // a part with more pieces collides as one hull around them all
const LEAST_VOLUME = 1e-4; // cubic metres. A smaller part just vanishes
const REACH = 1; // metres around a part, in which the level's colliders are handed to Rapier
const STEPS_PER_SEARCH = 3;
const MOST_STEPS = 720; // after the last cut. Parts that are wedged would otherwise tremble for ever

export interface Part {
  mesh: KerfMesh;
  /** Has the body's pose. The mesh is its child. */
  holder: Object3D;
  body: Rapier.RigidBody;
}

/** The level has thousands of these, and Rapier gets only those that a part has come near. */
interface Piece {
  points: Float32Array;
  box: Box3;
  collider?: Rapier.Collider | null;
}

let rapier: typeof Rapier | undefined;

/** It is larger than all the rest, so the page opens without it. */
export async function loadPhysics(): Promise<void> {
  const library = await import("@dimforge/rapier3d-compat");
  await library.init();
  rapier = library;
}

export const hasPhysics = (): boolean => rapier !== undefined;

/** In the frame of the mesh's parent. */
function placePoints(points: Float32Array, { scale, position }: Object3D): Float32Array {
  return points.map((value, i) => value * scale.x + position.getComponent(i % 3));
}

export class Rubble {
  readonly parts: Part[] = [];
  readonly #rapier = rapier as typeof Rapier;
  readonly #world = new this.#rapier.World({ x: 0, y: 0, z: -9.81 });
  readonly #level: KerfMesh;
  readonly #pieces = new Map<number, Piece>();
  #isLevelStale = true;
  #stepCount = 0;

  constructor(level: KerfMesh, ground: Vector3) {
    this.#level = level;
    const slab = this.#rapier.ColliderDesc.cuboid(500, 500, 5);
    this.#world.createCollider(slab.setTranslation(ground.x, ground.y, ground.z - 5));
  }

  get isMoving(): boolean {
    return this.#stepCount < MOST_STEPS && this.parts.some(({ body }) => !body.isSleeping());
  }

  /** Parts that lay on it may now fall. */
  noteLevelChanged(): void {
    this.#isLevelStale = true;
    this.#wakeAll();
  }

  /** `source` is the mesh that it was severed from. */
  add({ mesh, center, volume }: SeveredPart, source: KerfMesh, push: Vector3): void {
    if (volume * source.scale.x ** 3 < LEAST_VOLUME) {
      mesh.dispose();
      return;
    }
    const holder = new Group().add(mesh);
    holder.position.fromArray(center).applyMatrix4(source.matrixWorld);
    source.getWorldQuaternion(holder.quaternion);
    mesh.scale.copy(source.scale);
    mesh.position.fromArray(center).multiply(source.scale).negate();
    this.#level.parent?.add(holder);
    holder.updateMatrixWorld();
    const desc = this.#rapier.RigidBodyDesc.dynamic().setAngularDamping(0.6).setLinearDamping(0.1);
    desc.setTranslation(...holder.position.toArray()).setRotation(holder.quaternion);
    desc.setLinvel(...push.toArray()).setAngvel({ x: -0.4 * push.y, y: 0.4 * push.x, z: 0 });
    const part = { mesh, holder, body: this.#world.createRigidBody(desc) };
    this.parts.push(part);
    this.reshape(part);
  }

  /** After it has been cut. */
  reshape(part: Part): void {
    const { mesh, body } = part;
    while (body.numColliders() > 0) {
      this.#world.removeCollider(body.collider(0), true);
    }
    const pieces: Collider[] = [...mesh.world.colliders().all.values()];
    const all = (): Float32Array => Float32Array.from(pieces.flatMap(({ points }) => [...points]));
    for (const points of pieces.length > MOST_HULLS
      ? [all()]
      : pieces.map((piece) => piece.points)) {
      this.#addHull(placePoints(points, mesh), body);
    }
    if (body.numColliders() === 0) {
      this.#remove(part);
    }
    this.#wakeAll();
  }

  /** The oldest go first. */
  keepAtMost(count: number): void {
    while (this.parts.length > count) {
      this.#remove(this.parts[0]);
    }
  }

  /** Parts hang until the level's colliders are up to date, or they would rest on their own past. */
  step(count: number, budgetMs: number): void {
    if (!this.isMoving || (this.#isLevelStale && !this.#followLevel(budgetMs))) {
      return;
    }
    for (let i = 0; i < count; i++) {
      if (this.#stepCount++ % STEPS_PER_SEARCH === 0) {
        this.#addNearPieces();
      }
      this.#world.step();
    }
    for (const part of [...this.parts]) {
      part.holder.position.copy(part.body.translation());
      part.holder.quaternion.copy(part.body.rotation());
      part.holder.updateMatrixWorld();
      if (part.body.linvel().z < -80) {
        this.#remove(part); // it has fallen off the ground's edge
      }
    }
  }

  dispose(): void {
    this.keepAtMost(0);
    this.#world.free();
  }

  #wakeAll(): void {
    this.#stepCount = 0;
    this.parts.forEach(({ body }) => body.wakeUp());
  }

  #remove(part: Part): void {
    this.parts.splice(this.parts.indexOf(part), 1);
    this.#world.removeRigidBody(part.body);
    part.holder.removeFromParent();
    part.mesh.dispose();
  }

  /** Null for a sliver, of which Rapier can make no hull. */
  #addHull(points: Float32Array, body?: Rapier.RigidBody): Rapier.Collider | null {
    try {
      const desc = this.#rapier.ColliderDesc.convexHull(points);
      return desc && this.#world.createCollider(desc.setFriction(0.8), body);
    } catch {
      return null;
    }
  }

  #followLevel(budgetMs: number): boolean {
    const { all, isUnfinished } = this.#level.world.colliders({ budgetMs });
    if (isUnfinished) {
      return false;
    }
    for (const [id, { collider }] of this.#pieces) {
      if (!all.has(id) && this.#pieces.delete(id) && collider) {
        this.#world.removeCollider(collider, true);
      }
    }
    for (const [id, piece] of all) {
      if (!this.#pieces.has(id)) {
        const points = placePoints(piece.points, this.#level);
        this.#pieces.set(id, { points, box: new Box3().setFromArray(points) });
      }
    }
    this.#isLevelStale = false;
    return true;
  }

  #addNearPieces(): void {
    const boxes = this.parts
      .filter(({ body }) => !body.isSleeping())
      .map(({ mesh }) => new Box3().setFromObject(mesh).expandByScalar(REACH));
    for (const piece of this.#pieces.values()) {
      if (piece.collider === undefined && boxes.some((box) => box.intersectsBox(piece.box))) {
        piece.collider = this.#addHull(piece.points);
      }
    }
  }
}
