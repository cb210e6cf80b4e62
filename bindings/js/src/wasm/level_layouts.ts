// The structs of <kerf/level.h>, as in layouts.ts.
import { allocator, brushDesc, threads, vector } from "./layouts.js";
import { array, bool, brushId, f32, f64, struct, type Type, u32 } from "./structs.js";

const pointer = u32;

/** A char array, which is read as its address. */
const text = (size: number): Type<number> => ({ size, align: 1, read: (_, at) => at, write() {} });

export const message = struct("kerf_message", { file: text(1024), line: u32, cause: text(512) });

export const levelOptions = struct("kerf_level_options", {
  allocator,
  threads,
  isAllSolid: bool,
  warn: pointer,
  progress: pointer,
  user: pointer,
  materials: pointer,
  readFile: pointer,
  textures: pointer,
});

export const entityId = struct("kerf_entity_id", { index: u32, generation: u32 });
export const levelBrush = struct("kerf_level_brush", { serial: u32, generation: u32 });
export const key = struct("kerf_key", { name: pointer, value: pointer });

export const entityInfo = struct("kerf_entity_info", {
  className: pointer,
  keys: pointer,
  keyCount: u32,
  line: u32,
  origin: vector,
  facing: array(f64, 4),
  hasOrigin: bool,
  opacity: f64,
  worlds: array(pointer, 7),
  root: levelBrush,
  curveCount: u32,
  isStatic: bool,
});

export const curveInfo = struct("kerf_curve_info", {
  vertices: pointer,
  indices: pointer,
  vertexCount: u32,
  triangleCount: u32,
  material: u32,
  isPassable: bool,
});

export const levelBrushDesc = struct("kerf_level_brush_desc", {
  brush: brushDesc,
  contents: u32,
  id: pointer,
  source: u32,
  line: u32,
});

export const brushInfo = struct("kerf_level_brush_info", {
  desc: levelBrushDesc,
  entity: entityId,
  parent: levelBrush,
  index: u32,
  childCount: u32,
  inWorlds: array(brushId, 7),
});

export const imageInfo = struct("kerf_image_info", {
  path: pointer,
  pixels: pointer,
  width: u32,
  height: u32,
  alpha: u32,
  hasColour: bool,
  colour: array(f32, 3),
  mappedWidth: u32,
  mappedHeight: u32,
});
