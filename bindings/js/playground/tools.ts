// Destroy's tools. Each gets the points of the canvas where a gesture starts, goes and ends.
import { Brush, type KerfMesh } from "kerf-csg/three";
import { type Vector2, Vector3 } from "three";
import { STEP_HZ } from "./loop.js";
import { element } from "./page.js";
import type { Session } from "./session.js";
import type { DrillSound } from "./sound.js";
import type { Stage } from "./stage.js";

export interface Tool {
  readonly hint: string;
  /** Whether dragging uses the tool, and so does not turn the view. */
  readonly takesDrags: boolean;
  press?(at: Vector2): void;
  drag?(from: Vector2, to: Vector2): void;
  /** With no `to`, the gesture was called off. */
  release(from: Vector2, to?: Vector2): void;
  /** While it is pressed. */
  step?(steps: number, at: Vector2): void;
}

/** Pixels that a pointer may slip, and still have clicked. */
export const SLIP = 6;

const BLAST_RADIUS = 0.55;
const BIT_RADIUS = 0.16;
const DRILL_SPEED = 1.5; // metres a second
const STEPS_PER_BITE = 3;
const KERF = 0.06;
const SAW_REACH = 2.5; // metres past the nearest surface
const SAW_REACH_IN_MODEL = 10; // which is right through it
const SAW_RAYS = 48;

export function makeGun(stage: Stage, session: Session): Tool {
  return {
    hint: "Click or tap anything to shoot it. Drag to look around.",
    takesDrags: false,
    release(from, to) {
      const { ray } = stage.rayAt(from);
      const target = to && to.distanceTo(from) <= SLIP ? session.pick(ray) : undefined;
      if (target) {
        const blast = new Brush({ sphere: { radius: BLAST_RADIUS, sides: 10 } });
        blast.position.copy(target.point).addScaledVector(ray.direction, 0.5 * BLAST_RADIUS);
        blast.quaternion.random();
        session.cut(
          blast,
          session.meshesNear(blast.position, BLAST_RADIUS),
          ray.direction.multiplyScalar(1.5),
        );
      }
    },
  };
}

export function makeDrill(stage: Stage, session: Session, sound: DrillSound): Tool {
  const still = new Vector3();
  let steps = 0;
  let hasCutLevel = false;
  /** While the pointer rests, the drill lengthens one brush and adds no more. */
  let last: { cutter: Brush; at: Vector2; point: Vector3 } | undefined;
  return {
    hint: "Press and hold to drill. Two fingers or the right button look around.",
    takesDrags: true,
    press() {
      [steps, hasCutLevel, last] = [STEPS_PER_BITE, false, undefined];
      sound.setPlaying(true);
    },
    release: () => sound.setPlaying(false),
    step(count, at) {
      steps += count;
      const { ray } = stage.rayAt(at);
      const target = steps >= STEPS_PER_BITE ? session.pick(ray) : undefined;
      const bite = (DRILL_SPEED * Math.min(steps, 4 * STEPS_PER_BITE)) / STEP_HZ;
      if (!target) {
        return;
      }
      steps = 0;
      if (
        last?.at.equals(at) &&
        last.cutter.parent === target.mesh &&
        last.point.distanceTo(target.point) < 0.05
      ) {
        const longer = bite / target.mesh.scale.x;
        last.cutter.scale.z += longer;
        last.cutter.translateZ(longer / 2);
        session.recut(last.cutter, still);
      } else {
        // It starts in the air, so that it also clears a surface that slopes towards it.
        const bit = new Brush({ cylinder: { radius: BIT_RADIUS, height: 1, sides: 12 } });
        const clearance = 3 * BIT_RADIUS;
        bit.scale.z = bite + clearance;
        bit.position.copy(target.point).addScaledVector(ray.direction, (bite - clearance) / 2);
        bit.quaternion.setFromUnitVectors(new Vector3(0, 0, 1), ray.direction);
        last = {
          cutter: session.cut(bit, [target.mesh], still, hasCutLevel)[0],
          at,
          point: target.point,
        };
        hasCutLevel ||= target.mesh === session.solid.mesh;
      }
      last.point = target.point.addScaledVector(ray.direction, bite);
    },
  };
}

function showStroke(from: Vector2, to = from): void {
  const ends = { x1: from.x, y1: from.y, x2: to.x, y2: to.y };
  Object.entries(ends).forEach(([name, value]) =>
    element("#stroke line").setAttribute(name, `${value}`),
  );
}

/** It cuts a thin slab in the plane of the eye and the stroke. A click stands for a level stroke. */
export function makeSaw(stage: Stage, session: Session): Tool {
  return {
    hint: "Drag a line across something to saw it. Two fingers or the right button look around.",
    takesDrags: true,
    drag: showStroke,
    release(from, to) {
      showStroke(from);
      if (!to) {
        return;
      }
      const half = stage.centre.set(0.08, -0.02).multiplyScalar(stage.canvas.clientHeight);
      const ends =
        to.distanceTo(from) > SLIP ? [from, to] : [from.clone().sub(half), from.clone().add(half)];
      const rayAt = (share: number) => stage.rayAt(ends[0].clone().lerp(ends[1], share)).ray;
      const targets = Array.from(
        { length: SAW_RAYS + 1 },
        (_, i) => session.pick(rayAt(i / SAW_RAYS)) ?? [],
      ).flat();
      if (targets.length === 0) {
        return;
      }
      const [left, right, middle] = [0, 1, 0.5].map((share) => rayAt(share).direction);
      const eye = stage.camera.position;
      const nearest = Math.min(...targets.map(({ point }) => point.clone().sub(eye).dot(middle)));
      const across = left
        .clone()
        .cross(right)
        .setLength(KERF / 2);
      const hasModel = Object.keys(session.solid.level.models).length > 0;
      const reach = hasModel ? SAW_REACH_IN_MODEL : SAW_REACH;
      const blade = new Brush();
      blade.position.copy(eye).addScaledVector(middle, nearest);
      const corners = [Math.max(nearest - 0.5, 0.05), nearest + reach].flatMap((depth) =>
        [left, right].map((way) =>
          eye
            .clone()
            .addScaledVector(way, depth / way.dot(middle))
            .sub(blade.position),
        ),
      );
      blade.shape = {
        hull: corners.flatMap((at) =>
          [1, -1].map((side) => at.clone().addScaledVector(across, side).toArray()),
        ),
      };
      const meshes = new Set<KerfMesh>(targets.map(({ mesh }) => mesh));
      session.cut(blade, meshes, right.clone().sub(left).setLength(1.2));
    },
  };
}
