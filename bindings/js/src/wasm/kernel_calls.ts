// What the kernel's module exports. The build reads the names from here. A struct that C passes by
// value is passed by pointer, and one that it returns is written through a first argument.
import type { Pointer as P } from "./heap.js";
import type { Calls, Status } from "./instance.js";

export interface KernelCalls extends Calls {
  kerf_world_create(options: P, world: P): Status;
  kerf_world_destroy(world: P): void;
  kerf_world_update(world: P, budget: P, report: P): Status;
  kerf_world_mesh(world: P): P;
  kerf_mesh_measure(result: P, mesh: P): void;

  kerf_brush_insert(world: P, desc: P, place: P, brush: P): Status;
  kerf_brush_replace(world: P, brush: P, desc: P): Status;
  kerf_brush_set_transform(world: P, brush: P, transform: P): Status;
  kerf_brush_set_op(world: P, brush: P, op: number): Status;
  kerf_brush_move(world: P, brush: P, place: P): Status;
  kerf_brush_remove(world: P, brush: P): Status;
  kerf_brush_describe(world: P, brush: P, desc: P): Status;
  kerf_brush_first(result: P, world: P, group: P): void;
  kerf_brush_next(result: P, world: P, brush: P): void;
  kerf_brush_parent(result: P, world: P, brush: P): void;

  kerf_model_create(options: P, desc: P, model: P): Status;
  kerf_model_create_extrusion(options: P, desc: P, model: P): Status;
  kerf_model_create_lathe(options: P, desc: P, model: P): Status;
  kerf_model_create_torus(options: P, desc: P, model: P): Status;
  kerf_model_create_heightfield(options: P, desc: P, model: P): Status;
  kerf_model_describe(result: P, model: P): void;
  kerf_model_destroy(model: P): void;

  kerf_world_cast_ray(world: P, from: P, to: P, hit: P): Status;
  kerf_world_contains(world: P, point: P, isSolid: P): Status;
  kerf_world_sweep(world: P, shape: P, to: P, hit: P): Status;
  kerf_world_overlap(world: P, shape: P, overlap: P): Status;
  kerf_world_nearest(world: P, point: P, maxDistance: number, nearest: P): Status;
  kerf_move_character(worlds: P, count: number, shape: P, motion: P, options: P, move: P): Status;

  kerf_world_fragments_within(world: P, budget: P, fragments: P): Status;
  kerf_brush_loose_parts_within(world: P, cutter: P, anchor: P, budget: P, parts: P): Status;
  kerf_part_take(world: P, part: P, options: P, body: P): Status;
  kerf_body_destroy(body: P): void;
}
