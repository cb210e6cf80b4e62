// What the .map reader's module exports, as in kernel_calls.ts.
import type { Pointer as P } from "./heap.js";
import type { Calls, Status } from "./instance.js";

export interface MapCalls extends Calls {
  kerf_js_warning_handler(): P;
  kerf_level_create(options: P, level: P): Status;
  kerf_level_load(level: P, path: P, report: P, error: P): Status;
  kerf_level_world(level: P): P;
  kerf_world_grid(world: P): number;
  kerf_level_entity_count(level: P): number;
  kerf_level_entity(result: P, level: P, index: number): void;
  kerf_level_describe_entity(level: P, entity: P, info: P): Status;
  kerf_level_describe_curve(level: P, entity: P, index: number, info: P): Status;
  kerf_level_child(result: P, level: P, group: P, index: number): void;
  kerf_level_describe_brush(level: P, brush: P, info: P): Status;
  kerf_level_material_name(level: P, index: number): P;
  kerf_level_check_images(level: P, names: P, count: number, folders: P, error: P): Status;
  kerf_level_read_image(level: P, name: P, folders: P, info: P, error: P): Status;
}
