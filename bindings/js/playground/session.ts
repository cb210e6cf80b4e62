// The work, its history, and the solids that show it. Every change goes through here.
import { Brush, type KerfMesh } from "kerf-csg/three";
import { type Object3D, type Ray, Vector3 } from "three";
import type { Quality } from "./loop.js";
import { causeOf, element, formatMs, say } from "./page.js";
import { hasPhysics, Rubble } from "./rubble.js";
import { Solid } from "./solid.js";
import type { Stage } from "./stage.js";
import { History, type Item, itemOf, type Work } from "./work.js";

export interface Target {
  mesh: KerfMesh;
  /** In metres. */
  point: Vector3;
  distance: number;
  brush?: Object3D;
}

/** A cut that may have severed something. */
interface Search {
  mesh: KerfMesh;
  cutter: Brush;
  push: Vector3;
  /** How many frames it has been worked on. */
  turns: number;
}

const STILL_BUDGET_MS = 12; // while there is nothing to draw
const MOST_TURNS = 300;

export class Session extends EventTarget {
  readonly history: History;
  solid: Solid;
  rubble?: Rubble;
  readonly #stage: Stage;
  readonly #stale = new Set<KerfMesh>();
  #searches: Search[] = [];
  /** A refusal is undone only if the last step caused it. A drag or a part just keeps its last form. */
  #isStepUntried = false;
  #spent = { meshMs: 0, partsMs: 0 };

  /** Its event "change" follows each change of the work. */
  constructor(stage: Stage, work: Work) {
    super();
    this.#stage = stage;
    this.solid = this.#open(work);
    this.history = new History(work);
  }

  get items(): readonly Item[] {
    return this.history.now.items;
  }

  /** Makes it a new step of the history, or part of the last. If it throws, nothing has changed. */
  change(work: Work, amends = false): void {
    this.#show(work);
    this.history[amends ? "amend" : "push"](work);
    this.#isStepUntried ||= this.#stale.has(this.solid.mesh);
    this.dispatchEvent(new Event("change"));
  }

  setItems(items: readonly Item[], amends = false): void {
    this.change({ level: this.solid.level, items }, amends);
  }

  /** Undoes with -1, and redoes with 1. Parts that have fallen are not in the history, and go. */
  travel(offset: number): void {
    const work = this.history.peek(offset);
    if (work) {
      this.#show(work);
      this.#searches = [];
      this.rubble?.keepAtMost(0);
      this.history.move(offset);
      this.dispatchEvent(new Event("change"));
    }
  }

  /** For a brush that is being dragged. */
  noteMoved(): void {
    this.#stale.add(this.solid.mesh);
  }

  /** The first surface along a ray, of the level or of a part. */
  pick({ origin, direction }: Ray): Target | undefined {
    const targets = this.#listMeshes().flatMap((mesh) => {
      const { center, radius } = mesh.geometry.boundingSphere ?? { center: origin, radius: 0 };
      const from = mesh.worldToLocal(origin.clone());
      const heading = mesh.worldToLocal(origin.clone().add(direction)).sub(from).normalize();
      // The ray is kept to the mesh's bounds, since a far camera may be outside the kernel's range.
      const middle = center.clone().sub(from).dot(heading);
      const [start, end] = [-radius, radius].map((way) =>
        from.clone().addScaledVector(heading, Math.max(middle + 1.01 * way, 0)),
      );
      const passesBy = from.clone().addScaledVector(heading, middle).distanceTo(center) > radius;
      const hit = passesBy ? null : mesh.world.castRay(start.toArray(), end.toArray());
      const point = hit && mesh.localToWorld(new Vector3(...hit.point));
      return point
        ? [{ mesh, point, distance: point.distanceTo(origin), brush: mesh.brushOf(hit.brush) }]
        : [];
    });
    return targets.sort((a, b) => a.distance - b.distance)[0];
  }

  /**
   * Subtracts a brush, which is placed in metres, from the meshes. What it severs gets the velocity
   * `push`. Returns each mesh's own copy.
   */
  cut(brush: Brush, meshes: Iterable<KerfMesh>, push: Vector3, amends = false): Brush[] {
    return Array.from(meshes, (mesh) => {
      const cutter = new Brush(
        { ...brush.shape, material: "cut" } as Brush["shape"],
        null,
        "subtract",
      );
      brush.updateMatrix();
      cutter.applyMatrix4(mesh.matrixWorld.clone().invert().multiply(brush.matrix));
      if (mesh === this.solid.mesh) {
        this.setItems([...this.items, this.solid.adopt(cutter)], amends);
      } else {
        mesh.add(cutter);
      }
      this.#search(mesh, cutter, push);
      return cutter;
    });
  }

  /** After one of those copies has been changed in place. */
  recut(cutter: Brush, push: Vector3): void {
    const mesh = cutter.parent as KerfMesh;
    const old = this.solid.itemOf(cutter);
    if (old) {
      const item = itemOf(cutter, undefined, old.key);
      this.setItems(
        this.items.map((each) => (each === old ? item : each)),
        true,
      );
    }
    this.#search(mesh, cutter, push);
  }

  /** Those whose bounds come within `reach` of a point. */
  meshesNear(point: Vector3, reach: number): KerfMesh[] {
    return this.#listMeshes().filter((mesh) => {
      const bounds = mesh.geometry.boundingSphere?.clone().applyMatrix4(mesh.matrixWorld);
      return bounds && bounds.distanceToPoint(point) < reach;
    });
  }

  get isMoving(): boolean {
    return this.#stale.size > 0 || !!this.rubble?.isMoving;
  }

  get isSearching(): boolean {
    return this.#searches.length > 0 && hasPhysics();
  }

  /** One frame's share of the work. */
  advance(steps: number, { mostParts, ...quality }: Quality): void {
    const start = performance.now();
    const budgetMs = this.isMoving ? quality.budgetMs : STILL_BUDGET_MS;
    const left = (): number => Math.max(start + budgetMs - performance.now(), 0.1);
    if (this.#stale.size + this.#searches.length > 0) {
      try {
        this.#updateMeshes(left);
        const meshed = performance.now();
        this.#sever(left);
        this.#showEditCost(meshed - start, performance.now() - meshed);
      } catch (error) {
        this.#searches = [];
        if (this.#isStepUntried) {
          this.travel(-1);
          say(`That was undone, since Kerf refused ${causeOf(error)}.`);
        }
      }
      this.#isStepUntried = false;
    }
    this.rubble?.keepAtMost(mostParts);
    this.rubble?.step(steps, budgetMs);
  }

  #listMeshes(): KerfMesh[] {
    return [this.solid.mesh, ...(this.rubble?.parts ?? []).map((part) => part.mesh)];
  }

  #search(mesh: KerfMesh, cutter: Brush, push: Vector3): void {
    this.#stale.add(mesh);
    if (!this.#searches.some((search) => search.cutter === cutter)) {
      this.#searches.push({ mesh, cutter, push, turns: 0 });
    }
  }

  #open({ level, items }: Work): Solid {
    const start = performance.now();
    const solid = new Solid(level, items);
    const triangles = solid.mesh.geometry.triangleCount.toLocaleString("en");
    element("#edit-cost").textContent =
      `built ${triangles} triangles in ${formatMs(performance.now() - start)}`;
    this.#stage.scene.add(solid.mesh);
    this.#stage.frame(solid);
    return solid;
  }

  #show(work: Work): void {
    if (work.level === this.solid.level) {
      this.solid.show(work.items);
      this.#stale.add(this.solid.mesh);
      return;
    }
    const solid = this.#open(work);
    this.rubble?.dispose();
    this.rubble = undefined;
    this.#searches = [];
    this.solid.dispose();
    this.solid = solid;
  }

  #sever(left: () => number): void {
    // However slow the machine is, each frame gets one turn.
    for (let turn = 0; this.isSearching && (turn === 0 || left() > 0.1); turn++) {
      const { mesh, cutter, push } = this.#searches[0];
      if (this.#searches[0].turns++ > MOST_TURNS) {
        this.#searches = [];
        say("There is too much detail here to work out what falls, so it stays in the air.");
        return;
      }
      const taken =
        !mesh.world.isDisposed && cutter.parent
          ? mesh.takeLooseParts(cutter, { budgetMs: left() })
          : undefined;
      if (taken?.isUnfinished) {
        return;
      }
      this.#searches.shift();
      if (taken?.cutters.length) {
        this.rubble ??= new Rubble(this.solid.mesh, this.#stage.ground.position);
        taken.parts.forEach((part) => this.rubble?.add(part, mesh, push));
        this.#stale.add(mesh);
        if (mesh === this.solid.mesh) {
          this.rubble.noteLevelChanged();
          this.setItems(
            [...this.items, ...taken.cutters.map((each) => this.solid.adopt(each))],
            true,
          );
        }
        this.#updateMeshes(left); // so that a part is not drawn twice
      }
    }
  }

  #updateMeshes(left: () => number): void {
    for (const mesh of this.#stale) {
      if (!mesh.world.isDisposed && mesh.update({ budgetMs: left() }).isUnfinished) {
        return;
      }
      this.#stale.delete(mesh);
      const part = this.rubble?.parts.find((each) => each.mesh === mesh);
      if (part) {
        this.rubble?.reshape(part);
      } else {
        this.rubble?.noteLevelChanged();
      }
    }
  }

  #showEditCost(meshMs: number, partsMs: number): void {
    const spent = this.#spent;
    spent.meshMs += meshMs;
    spent.partsMs += partsMs;
    if (this.#stale.size === 0 && !this.isSearching) {
      const parts =
        spent.partsMs > 0.1 ? `, and ${formatMs(spent.partsMs)} to find what falls` : "";
      element("#edit-cost").textContent = formatMs(spent.meshMs) + parts;
      this.#spent = { meshMs: 0, partsMs: 0 };
    }
  }
}
