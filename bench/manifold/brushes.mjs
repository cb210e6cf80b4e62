// The scene that kerf bench hands to a reference: boxes, hulls, meshes and groups.

/** @typedef {import("manifold-3d").Vec3} Vec3 */
/** @typedef {"add" | "subtract" | "intersect"} Op */
/**
 * @typedef {object} Shape
 * @property {Op} [op]
 * @property {Vec3} [box]
 * @property {Vec3} [rotation]
 * @property {Vec3} [position]
 * @property {Vec3[]} [hull]
 * @property {Vec3[]} [points] Of a mesh.
 * @property {number[]} [indices]
 */
/** @typedef {Shape & {group?: Given[]}} Given As the file has it. */
/** @typedef {Shape & {op: Op, group?: Brush[], low: Vec3, high: Vec3}} Brush With loose bounds. */

/** @type {(value: (axis: number) => number) => Vec3} */
const vector = (value) => [value(0), value(1), value(2)];

/** @type {(shape: Shape, group?: Brush[]) => Vec3[]} */
function extremes({ box, rotation, position = [0, 0, 0], points, hull = points ?? [] }, group) {
  if (!box) {
    return group?.flatMap(({ low, high }) => (low[0] <= high[0] ? [low, high] : [])) ?? hull;
  }
  const reach = vector((k) => (rotation ? Math.hypot(...box) : box[k]) / 2);
  return [vector((k) => position[k] - reach[k]), vector((k) => position[k] + reach[k])];
}

/** @type {(shape: Shape, group?: Brush[]) => Brush} */
function bounded(shape, group) {
  const points = extremes(shape, group);
  const low = vector((k) => points.reduce((least, at) => Math.min(least, at[k]), Infinity));
  const high = vector((k) => points.reduce((most, at) => Math.max(most, at[k]), -Infinity));
  return { ...shape, op: shape.op ?? "add", group, low, high };
}

/** @type {(given: Given) => Brush} */
export function readBrush({
  op,
  box,
  rotation,
  position,
  hull,
  points,
  indices,
  group,
  ...others
}) {
  const stands = hull || group || (points && indices);
  if (Object.keys(others).length > 0 || (!box && (rotation || position || !stands))) {
    throw new Error("a brush is a box, or a hull, mesh or group as it stands");
  }
  return bounded({ op, box, rotation, position, hull, points, indices }, group?.map(readBrush));
}

/** @type {(brushes: Brush[]) => number} */
export const countBrushes = (brushes) =>
  brushes.reduce((count, { group }) => count + (group ? countBrushes(group) : 1), 0);

/** @type {(brushes: Brush[], startsAnew: (brush: Brush, before: Brush) => boolean) => Brush[][]} */
export function split(brushes, startsAnew) {
  const starts = brushes.flatMap((brush, i) => (!i || startsAnew(brush, brushes[i - 1]) ? i : []));
  return starts.map((start, i) => brushes.slice(start, starts[i + 1]));
}

/**
 * Puts each run of adds, with the cutters after it, in a group of its own.
 * @type {(brushes: Brush[]) => Brush[]}
 */
export const groupEachPart = (brushes) =>
  split(brushes, (brush, before) => brush.op === "add" && before.op !== "add").map((group) =>
    bounded({}, group),
  );

/**
 * A copy in which the brush at `place`, not counting groups, is larger along each axis.
 * @type {(brush: Brush, place: number, growth: number) => Brush}
 */
export function grownCopy(brush, place, growth) {
  const { box, hull, points, group, low, high } = brush;
  if (group) {
    const children = [];
    for (const child of group) {
      children.push(grownCopy(child, place, growth));
      place -= countBrushes([child]);
    }
    return { ...brush, group: children };
  }
  if (place !== 0) {
    return brush;
  }
  /** @type {(at: Vec3) => Vec3} */
  const spread = (at) =>
    vector((k) => at[k] + ((at[k] - (low[k] + high[k]) / 2) * growth) / (high[k] - low[k]));
  const grown = box && vector((k) => box[k] + growth);
  return { ...brush, box: grown, hull: hull?.map(spread), points: points?.map(spread) };
}

/**
 * Whether their order makes no difference, even if each grows by `margin`.
 * @type {(a: Brush, b: Brush, margin: number) => boolean}
 */
export const commute = (a, b, margin) =>
  a.op === b.op ||
  (a.op !== "intersect" &&
    b.op !== "intersect" &&
    [0, 1, 2].some((k) => a.high[k] + margin < b.low[k] || b.high[k] + margin < a.low[k]));
