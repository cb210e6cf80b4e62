// The structs of Kerf's public headers. tests/js/layouts.test.mjs has clang check each offset.
import type { Vector } from "../types.js";
import { array, bits64, bool, brushId, f32, f64, struct, type Type, u32, u64 } from "./structs.js";

export const vector = array(f64, 3) as Type<Vector>;
const four = array(f64, 4);
const pointer = u32;

// ---- csg.h ----

export const allocator = struct("kerf_allocator", { resize: pointer, user: pointer });
export const threads = struct("kerf_threads", { count: u32, run: pointer, user: pointer });

export const worldOptions = struct("kerf_world_options", {
  allocator,
  threads,
  grid: u32,
  isPortable: bool,
  capBits: u32,
  isAllSolid: bool,
  chunkSize: f64,
});

export const transform = struct("kerf_transform", {
  position: vector,
  rotation: vector,
  quaternion: four,
  scale: vector,
});

export const side = struct("kerf_side", { material: u32, u: four, v: four });

export const brushDesc = struct("kerf_brush_desc", {
  op: u32,
  shape: u32,
  size: vector,
  radius: f64,
  height: f64,
  values: pointer,
  count: u32,
  transform,
  material: u32,
  sides: pointer,
  sideCount: u32,
  userData: u64,
  model: pointer,
  smooth: f64,
});

export const place = struct("kerf_place", { parent: brushId, before: brushId });
export const range = struct("kerf_range", { first: u32, count: u32 });
export const triangle = struct("kerf_triangle", { brush: brushId, side: u32, material: u32 });

export const mesh = struct("kerf_mesh", {
  vertices: pointer,
  indices: pointer,
  triangles: pointer,
  vertexCount: u32,
  triangleCount: u32,
  vacantCount: u32,
  generation: u64,
});

export const measures = struct("kerf_mesh_measures", {
  volume: f64,
  area: f64,
  triangles: u32,
  hash: bits64,
});

export const updateReport = struct("kerf_update_report", {
  vertexRanges: pointer,
  indexRanges: pointer,
  vertexRangeCount: u32,
  indexRangeCount: u32,
  isUnfinished: bool,
  isFullRebuild: bool,
  patchesRebuilt: u32,
  patchesKept: u32,
  candidatePairs: u64,
  rejectedPairs: u64,
  firstRebuilt: brushId,
  checkedDecisions: u64,
  wrongDecisions: u64,
  changedChunks: pointer,
  changedChunkCount: u32,
});

export const budget = struct("kerf_update_budget", { maxPatches: u32, maxNs: u64 });

export const fragment = struct("kerf_fragment", {
  id: u64,
  brush: brushId,
  points: pointer,
  indices: pointer,
  pointCount: u32,
  triangleCount: u32,
  volume: f64,
  center: vector,
});

export const fragments = struct("kerf_fragments", {
  list: pointer,
  count: u32,
  addedCount: u32,
  removedIds: pointer,
  removedCount: u32,
  isUnfinished: bool,
});

export const part = struct("kerf_part", {
  fragments: pointer,
  cutters: pointer,
  count: u32,
  volume: f64,
  center: vector,
});

export const parts = struct("kerf_parts", { list: pointer, count: u32, isUnfinished: bool });

export const hit = struct("kerf_hit", {
  brush: brushId,
  side: u32,
  material: u32,
  fraction: f64,
  point: vector,
  normal: vector,
});

// ---- model.h ----

export const modelDesc = struct("kerf_model_desc", {
  positions: pointer,
  precisePositions: pointer,
  normals: pointer,
  uvs: pointer,
  vertexCount: u32,
  indices: pointer,
  sides: pointer,
  triangleCount: u32,
  isSheet: bool,
  isOnGrid: bool,
});

export const repairs = struct("kerf_model_repairs", {
  degenerateTriangles: u32,
  doubledTriangles: u32,
  crossingTriangles: u32,
  holes: u32,
  sheets: u32,
  wasInsideOut: bool,
});

export const modelInfo = struct("kerf_model_info", {
  triangleCount: u32,
  sideCount: u32,
  low: vector,
  high: vector,
  hasNormals: bool,
  hasUvs: bool,
  repairs,
  bytes: u32,
});

export const contour = struct("kerf_contour", { points: pointer, count: u32 });
export const lathe = struct("kerf_lathe", { outline: contour, sides: u32, degrees: f64 });
export const torus = struct("kerf_torus", { radius: f64, tube: f64, sides: u32, tubeSides: u32 });

export const extrusion = struct("kerf_extrusion", {
  outline: contour,
  holes: pointer,
  holeCount: u32,
  height: f64,
});

export const heightfield = struct("kerf_heightfield", {
  heights: pointer,
  columns: u32,
  rows: u32,
  cell: f64,
  floor: f64,
});

// ---- query.h ----

export const queryShape = struct("kerf_query_shape", {
  kind: u32,
  position: vector,
  radius: f64,
  ends: array(f64, 6),
  size: vector,
  rotation: vector,
  quaternion: four,
});

export const overlap = struct("kerf_overlap", {
  isOverlapping: bool,
  depth: f64,
  direction: vector,
});

export const nearestPoint = struct("kerf_nearest_point", {
  brush: brushId,
  side: u32,
  material: u32,
  distance: f64,
  point: vector,
  direction: vector,
});

export const characterOptions = struct("kerf_character_options", {
  up: vector,
  skin: f64,
  maxSlope: f64,
  stepHeight: f64,
  snapDistance: f64,
});

export const characterMove = struct("kerf_character_move", {
  position: vector,
  isGrounded: bool,
  hitWall: bool,
  hitCeiling: bool,
  wasOverlapping: bool,
  ground: hit,
  groundWorld: u32,
});

// ---- body.h ----

export const mass = struct("kerf_mass", { volume: f64, center: vector, inertia: array(vector, 3) });

export const body = struct("kerf_body", {
  world: pointer,
  mesh: pointer,
  colliders: pointer,
  colliderCount: u32,
  mass,
  low: array(f32, 3),
  high: array(f32, 3),
});
