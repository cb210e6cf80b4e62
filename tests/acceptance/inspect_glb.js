// Usage: node inspect_glb.js lightmap FILE SIZE
//        node inspect_glb.js rays FILE OTHER
// Judges a GLB with none of Kerf's code, and prints one JSON object.
const fs = require("fs");

const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };
const FLOAT = 5126;

const subtract = (a, b) => a.map((value, k) => value - b[k]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

function readAccessor(json, binary, index) {
  const accessor = json.accessors[index];
  const view = json.bufferViews[accessor.bufferView];
  const width = WIDTHS[accessor.type];
  const read = (at) =>
    accessor.componentType === FLOAT ? binary.readFloatLE(at) : binary.readUInt32LE(at);
  return Array.from({ length: accessor.count }, (_, i) => {
    const start = view.byteOffset + accessor.byteOffset + i * (view.byteStride ?? 4 * width);
    return Array.from({ length: width }, (_, k) => read(start + 4 * k));
  });
}

// The drawn triangles, in the scene's frame, and the places of the entities that have no faces.
function load(file) {
  const data = fs.readFileSync(file);
  const size = data.readUInt32LE(12);
  const json = JSON.parse(data.subarray(20, 20 + size).toString());
  const read = (index) => readAccessor(json, data.subarray(28 + size), index);
  const triangles = [];
  const standpoints = [];
  for (const root of json.scenes[0].nodes.map((index) => json.nodes[index])) {
    const shift = root.translation ?? [0, 0, 0];
    const children = (root.children ?? []).map((index) => json.nodes[index]);
    const meshes = [root, ...children].filter((node) => "mesh" in node);
    if (meshes.length === 0 && root.translation) standpoints.push(shift);
    for (const primitive of meshes.flatMap((node) => json.meshes[node.mesh].primitives)) {
      if (!("material" in primitive)) continue;
      const { POSITION, TEXCOORD_1 } = primitive.attributes;
      const positions = read(POSITION).map((at) => at.map((value, k) => value + shift[k]));
      const lightmap = TEXCOORD_1 === undefined ? [] : read(TEXCOORD_1);
      const indices = read(primitive.indices).flat();
      for (let i = 0; i < indices.length; i += 3) {
        const corners = indices.slice(i, i + 3);
        triangles.push({
          at: corners.map((corner) => positions[corner]),
          uv: corners.map((corner) => lightmap[corner]),
          material: json.materials[primitive.material].name,
        });
      }
    }
  }
  return { triangles, standpoints };
}

// ---- The lightmap ----

// How far apart one of the first's edges holds two triangles. Below 0, none parts them.
function gapBeyondEdges(own, other) {
  const sign = Math.sign(turn(...own)) || 1;
  return Math.max(...own.map((from, i) => {
    const to = own[(i + 1) % 3];
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    const gaps = other.map((at) => (-sign * turn(from, to, at)) / length);
    return length > 0 ? Math.min(...gaps) : -Infinity;
  }));
}

function sortIntoCells(flat, cellSize) {
  const cells = new Map();
  for (const corners of flat) {
    const [xs, ys] = [0, 1].map((k) => corners.map((at) => Math.floor(at[k] / cellSize)));
    for (let x = Math.min(...xs); x <= Math.max(...xs); x++) {
      for (let y = Math.min(...ys); y <= Math.max(...ys); y++) {
        const key = x * 65536 + y;
        if (!cells.has(key)) cells.set(key, []);
        cells.get(key).push(corners);
      }
    }
  }
  return cells.values();
}

function judgeLightmap(file, size) {
  const { triangles } = load(file);
  const flat = triangles.map(({ uv }) => uv.map((at) => at.map((value) => value * size)));
  const rounding = size * 2 ** -22; // of a float, in texels
  let overlaps = 0;
  for (const cell of sortIntoCells(flat.filter((corners) => turn(...corners) !== 0), size / 256)) {
    cell.forEach((a, i) => {
      const meets = (b) => gapBeyondEdges(a, b) < -rounding && gapBeyondEdges(b, a) < -rounding;
      overlaps += cell.slice(0, i).filter(meets).length;
    });
  }
  const areas = flat.map((corners) => Math.abs(turn(...corners)) / 2);
  const densities = triangles
    .map(({ at }) => cross(subtract(at[1], at[0]), subtract(at[2], at[0])))
    .map((normal, i) => (2 * areas[i]) / Math.hypot(...normal))
    .filter((_, i) => areas[i] > 4)
    .sort((a, b) => a - b);
  return {
    overlaps,
    used: areas.reduce((sum, area) => sum + area, 0) / size ** 2,
    outside: flat.flat(2).filter((value) => value < 0.99 || value > size - 0.99).length,
    evenness: densities[0] / densities[densities.length - 1],
  };
}

// ---- Rays ----

// Möller and Trumbore's test, against every triangle from either side.
function cast(triangles, [ox, oy, oz], direction) {
  const [dx, dy, dz] = direction;
  let nearest = { distance: Infinity };
  for (const { at: [a], edges: [e, f], normal, material } of triangles) {
    const facing = -dot(direction, normal);
    const x = ox - a[0], y = oy - a[1], z = oz - a[2];
    const distance = (x * normal[0] + y * normal[1] + z * normal[2]) / facing;
    if (!(distance > 1e-3 && distance < nearest.distance - 1e-3)) continue;
    const across = [y * dz - z * dy, z * dx - x * dz, x * dy - y * dx];
    const u = dot(f, across) / facing, v = -dot(e, across) / facing;
    if (u >= 0 && v >= 0 && u + v <= 1) nearest = { distance, material, isFront: facing > 0 };
  }
  return nearest;
}

function judgeRays(file, other) {
  const levels = [load(file), load(other)];
  for (const triangle of levels.flatMap((level) => level.triangles)) {
    triangle.edges = [1, 2].map((i) => subtract(triangle.at[i], triangle.at[0]));
    triangle.normal = cross(...triangle.edges);
  }
  const result = { entities: levels[0].standpoints.length, buried: [], differing: [] };
  let count = 0;
  for (const origin of levels[0].standpoints) {
    for (let i = 0; i < 8; i++) {
      // A spiral by the golden angle, which goes on from one entity to the next.
      const height = ((++count * 0.7548776662) % 1) * 2 - 1, angle = count * 2.3999632297;
      const reach = Math.sqrt(1 - height ** 2);
      const direction = [reach * Math.cos(angle), 0, reach * Math.sin(angle)];
      direction[1] = height;
      // An entity may stand exactly on a face, so each ray starts a little above and beside it.
      const start = origin.map((value, k) => value + [0.01, 0.03, -0.02][k]);
      const [before, after] = levels.map((level) => cast(level.triangles, start, direction));
      if (before.material !== after.material || Math.abs(before.distance - after.distance) > 1e-3) {
        // Only from within a wall can a ray meet the back of a face that was left out.
        if (before.isFront === false) {
          result.buried.push(origin);
          break;
        }
        result.differing.push({ origin, direction, before, after });
      }
    }
  }
  return result;
}

const [job, file, argument] = process.argv.slice(2);
const verdict = job === "rays" ? judgeRays(file, argument) : judgeLightmap(file, Number(argument));
console.log(JSON.stringify(verdict));
