// The scenarios of ../scenarios.c that give a kernel real work, as a scene's brushes.

/** @typedef {[number, number, number]} Vector */
/** @typedef {"add" | "subtract" | "intersect"} Op */
/** @typedef {{op: Op, box: Vector, position: Vector, rotation?: Vector}} Box */

/** @type {(op: Op, position: Vector, size: Vector, aboutZ?: number, aboutX?: number) => Box} */
function box(op, position, size, aboutZ = 0, aboutX = 0) {
  const [x, z] = [aboutX, aboutZ].map((radians) => radians * (180 / Math.PI));
  return x || z ? { op, box: size, position, rotation: [x, 0, z] } : { op, box: size, position };
}

/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** @type {(side: number) => Box[]} */
const roomGrid = (side) =>
  times(side * side, (i) => {
    const [x, y] = [i % side, Math.floor(i / side)].map((place) => 6 * (place - (side - 1) / 2));
    return [
      box("add", [x, y, -0.1], [5.6, 5.6, 0.2]),
      box("add", [x, y + 2.8, 1.5], [5.6, 0.25, 3]),
      box("subtract", [x, y + 2.8, 1], [1.2, 0.5, 2]),
    ];
  }).flat();

/** @type {(side: number) => Box[]} */
const perforatedSlab = (side) => [
  box("add", [0, 0, 0], [2 * side, 2 * side, 1]),
  ...times(side * side, (i) => {
    const [x, y] = [i % side, Math.floor(i / side)].map((place) => 2 * place - side + 1);
    return box("subtract", [x, y, 0], [1, 1, 2], 0.1 * i);
  }),
];

const cutStack = () => [
  box("add", [0, 0, 0], [32, 32, 4]),
  ...times(64, (i) => {
    const [angle, radius] = [0.173 * i, 11 + 0.35 * (i % 7)];
    const [x, y] = [Math.cos(angle) * radius, Math.sin(angle) * radius];
    return box("subtract", [x, y, 0], [1 + 0.3 * (i % 3), 8, 5], angle);
  }),
];

const boxChain = () => [
  box("add", [0, 0, 0], [32, 16, 8]),
  ...times(63, (i) => {
    const t = (i + 1) / 63;
    const y = 1.5 * Math.sin(2 * Math.PI * t);
    return box("intersect", [6 * (t - 0.5), y, 0], [30 - 8 * t, 14, 7], 0.2 * t);
  }),
];

const craterField = () => [
  box("add", [0, 0, -4], [64, 64, 8]),
  ...times(2000, (i) => {
    const steps = [0.7548776662466927, 0.5698402909980532];
    const [x, y] = steps.map((step) => 60 * ((0.5 + i * step) % 1) - 30);
    const side = 2 + 0.5 * (i % 3);
    return box("subtract", [x, y, -0.25 * (i % 5)], [side, side, side], 0.61 * i, 0.37 * i);
  }),
];

/** @type {Record<string, () => Box[]>} */
export const SCENARIOS = {
  room_grid_8x8_doors: () => roomGrid(8),
  rotated_cut_stack_64: cutStack,
  common_box_chain_64: boxChain,
  perforated_slab_1024: () => perforatedSlab(32),
  crater_field_2000: craterField,
  room_grid_64x64_doors: () => roomGrid(64),
  perforated_slab_10000: () => perforatedSlab(100),
};
