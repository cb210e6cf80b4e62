import assert from "node:assert/strict";
import { test } from "node:test";
import { loadKerf, VERTEX_SIZE } from "kerf-csg";
import { loadPace } from "kerf-csg/pace";
import { SCENARIOS } from "../../bench/js/scenarios.mjs";
import { assertNear, seeded } from "./project.mjs";

const { World, Model, sceneBrushes, memoryBytes } = await loadKerf();

const TETRAHEDRON = {
  positions: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1],
  indices: [0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2],
};

function build(...brushes) {
  const world = new World();
  world.insertAll(brushes);
  world.update();
  return world;
}

function volumeOf(world) {
  world.update();
  return world.measure().volume;
}

/** Of the triangles that a user would draw, whatever their order. */
function drawn(world, { vertices, indices, materials } = world.mesh) {
  const corner = (i) => vertices.subarray(VERTEX_SIZE * indices[i], VERTEX_SIZE * (indices[i] + 1));
  return Array.from(materials.keys())
    .filter((i) => indices[3 * i] !== indices[3 * i + 1])
    .map(
      (i) => `${world.material(materials[i]).material} ${[0, 1, 2].map((k) => corner(3 * i + k))}`,
    )
    .sort();
}

test("each shape has its volume", () => {
  const square = [
    [0, 0],
    [2, 0],
    [2, 2],
    [0, 2],
  ];
  const shapes = [
    [{ box: new Float32Array([1, 2, 3]), scale: 2 }, 48],
    [{ wedge: [1, 2, 3] }, 3],
    [{ cylinder: { radius: 1, height: 2, sides: 4 } }, 4],
    [{ cone: { radius: 1, height: 3, sides: 4 } }, 2],
    [{ sphere: { radius: 1, sides: 4 } }, 4 / 3],
    [
      {
        hull: [
          [0, 0, 0],
          [1, 0, 0],
          [0, 1, 0],
          [0, 0, 6],
        ],
      },
      1,
    ],
    [
      {
        planes: [
          [-1, 0, 0, 0],
          [0, -1, 0, 0],
          [0, 0, -1, 0],
          [1, 1, 1, 6],
        ],
      },
      36,
    ],
    [{ mesh: TETRAHEDRON, scale: [6, 1, -1] }, 1],
    [
      {
        extrusion: {
          outline: square,
          holes: [
            [
              [0.5, 0.5],
              [1.5, 0.5],
              [0.5, 1.5],
            ],
          ],
          height: 2,
        },
      },
      7,
    ],
    [{ lathe: { outline: square, sides: 4 } }, 16],
    [{ torus: { radius: 2, tube: 1, sides: 4, tube_sides: 4 } }, 16],
    [
      {
        heightfield: {
          heights: [
            [1, 1],
            [1, 1],
          ],
          cell: 2,
          floor: -1,
        },
      },
      8,
    ],
    [
      { group: [{ box: [2, 2, 2] }, { op: "intersect", box: [1, 1, 9] }], rotation: [0, 0, 1, 1] },
      2,
    ],
  ];
  shapes.forEach(([brush, volume]) => assertNear(volumeOf(build(brush)), volume, 1e-3));
});

test("a mistake names its field, and changes nothing", () => {
  const world = build(
    { id: "wall", group: [{ id: "inner", box: [4, 1, 3] }] },
    { id: "door", op: "subtract", box: [1, 2, 2] },
  );
  const before = [world.measure(), world.children().map((id) => world.describe(id))];
  const box = [1, 1, 1];
  const brushes = [
    [null, "brush must be an object"],
    [{}, "brush needs a shape"],
    [{ box, sphere: { radius: 1 } }, "not both box and sphere"],
    [{ box, postion: box }, "brush.postion is not known"],
    [{ box: [1, 1] }, "brush.box must be an array of 3"],
    [{ box: [1, NaN, 1] }, "brush.box[1] must be a finite number, not NaN"],
    [{ box: [1, "1", 1] }, "brush.box[1]"],
    [{ box: [1, 0, 1] }, "brush.box: "],
    [{ box: [1, -1, 1] }, "brush.box"],
    [{ box, position: [1e9, 0, 0] }, "position"],
    [{ box, op: "union" }, "brush.op must be one of add"],
    [{ box, scale: 0 }, "brush.scale"],
    [{ box, rotation: [0, 0, 0, 0] }, "brush.rotation"],
    [{ box, sides: Array(7).fill("a") }, "brush.sides"],
    [{ box, sides: [{ u: [1, 0, 0, 0] }] }, "brush.sides[0].v is missing"],
    [{ box, id: "door" }, "brush.id"],
    [{ box, contents: "trigger" }, "brush.contents"],
    [{ sphere: { radius: 1, sides: 2 } }, "brush.sphere.sides"],
    [{ torus: { radius: 1, tube: 2 } }, "brush.torus.tube"],
    [{ planes: [[1, 0, 0, 0]] }, "brush.planes"],
    [{ mesh: "a.obj" }, "brush.mesh"],
    [{ mesh: { ...TETRAHEDRON, indices: [0, 1, 4] } }, "brush.mesh.indices[2]"],
    [{ mesh: { ...TETRAHEDRON, uvs: [0] } }, "brush.mesh.uvs"],
    [
      { group: [{ id: "new", box }, { group: [{ box: [0, 0, 0] }] }] },
      "brush.group[1].group[0].box",
    ],
  ];
  const loop = { group: [] };
  loop.group.push(loop);
  const calls = [
    ...brushes.flatMap(([brush, words]) => [
      [() => world.insert(brush), words],
      [() => world.replace("wall", brush), words],
    ]),
    [() => world.insert(loop), "brush.group[0]"],
    [() => world.insertAll([{ box }, { box: 1 }]), "brushes[1].box"],
    [() => world.insert({ box }, { parent: "door" }), "place.parent is not a group"],
    [() => world.move("wall", { parent: "wall" }), "place"],
    [() => world.looseParts("wall"), "cutter must subtract"],
    [() => world.remove(12345), "id names no brush"],
    [() => world.remove("new"), "id"],
    [() => world.update({ budgetMs: -1 }), "options.budgetMs"],
    [() => world.castRay([0, 0], box), "from"],
    [() => world.sweep({ sphere: { radius: 0 } }, box), "shape.sphere.radius"],
    [() => new World({ grid: 0.5 }), "options.grid"],
  ];
  for (const [call, words] of calls) {
    assert.throws(call, (error) => error instanceof Error && error.message.includes(words), words);
    world.update();
    assert.deepEqual(
      [world.measure(), world.children().map((id) => world.describe(id))],
      before,
      words,
    );
  }
});

test("names and ids follow their brushes", () => {
  const world = build({ id: "a", group: [{ id: "b", box: [1, 1, 1] }] });
  const [id] = world.children();
  world.replace("a", {
    group: [
      { id: "b", box: [2, 2, 2] },
      { op: "subtract", box: [1, 1, 1] },
    ],
  });
  assert.equal(world.parent("b"), id);
  assertNear(volumeOf(world), 7);
  world.move("b", { parent: "a" });
  assertNear(volumeOf(world), 8);
  world.remove(id);
  assert.throws(() => world.remove("b"), /no brush has/);
  assert.throws(() => world.remove(id), /removed/);
  assert.notEqual(world.insert({ id: "a", box: [1, 1, 1] }), id);
});

test("every use after dispose throws", () => {
  const world = build({ box: [1, 1, 1] });
  const model = new Model(TETRAHEDRON);
  const other = build({ mesh: model });
  [world, world, model].forEach((each) => each.dispose());
  for (const name of Object.getOwnPropertyNames(World.prototype).filter(
    (key) => key !== "constructor",
  )) {
    assert.throws(() => world[name](), /this World has been disposed/, name);
  }
  assert.throws(() => other.insert({ mesh: model }), /brush.mesh has been disposed/);
  other.insert({ op: "subtract", box: [1, 1, 1], position: [1, 0, 0] });
  assertNear(volumeOf(other), 1 / 6 - 1 / 48);
});

test("arrays outlive the memory's growth, and the world", () => {
  const world = build({ box: [1, 1, 1] });
  const { mesh } = world;
  const [collider] = world.colliders().added;
  const before = [drawn(world), memoryBytes()];
  build(...SCENARIOS.perforated_slab_10000()).dispose();
  assert.ok(memoryBytes() > before[1]);
  assert.deepEqual(drawn(world, mesh), before[0]);
  world.dispose();
  assert.equal(mesh.indices.length, 36);
  assert.equal(collider.points.length, 24);
});

test("the reported ranges alone keep a copy equal to a fresh build, under a budget too", () => {
  const random = seeded(7);
  const make = () => ({
    op: random() < 0.5 ? "add" : "subtract",
    box: [1 + random(), 1, 2],
    position: [6 * random(), 6 * random(), random()],
    rotation: [0, 0, 90 * random()],
    material: `m${Math.floor(3 * random())}`,
    hidden: random() < 0.2,
  });
  const world = new World();
  const copy = { vertices: new Float32Array(2 ** 20), indices: new Uint32Array(2 ** 18) };
  for (let step = 0; step < 200; step++) {
    const ids = world.children();
    const id = ids[Math.floor(ids.length * random())];
    if (step % 4 < 2 && step < 150) {
      world.insert(make(), { before: id });
    } else if (step % 4 === 2) {
      world.replace(id, { ...world.describe(id), material: "paint", hidden: false });
    } else if (ids.length > 1) {
      world.remove(id);
    }
    for (let update = { isUnfinished: true }; update.isUnfinished;) {
      update = world.update({ budgetMs: 0.001 });
      for (const [key, ranges, size] of [
        ["vertices", update.vertexRanges, VERTEX_SIZE],
        ["indices", update.indexRanges, 1],
      ]) {
        ranges.forEach(({ first, count }) =>
          copy[key].set(
            world.mesh[key].subarray(size * first, size * (first + count)),
            size * first,
          ),
        );
      }
    }
    if (step % 10 === 9) {
      const fresh = build(...world.children().map((each) => world.describe(each)));
      assert.deepEqual(drawn(world, { ...world.mesh, ...copy }), drawn(fresh));
    }
  }
  assert.deepEqual(world.update().indexRanges, []);
});

test("an open model has its volume, and its cap is not drawn", () => {
  const model = new Model({ ...TETRAHEDRON, indices: TETRAHEDRON.indices.slice(3) });
  assert.equal(model.repairs.holes, 1);
  const world = build({ mesh: model });
  assertNear(world.measure().volume, 1 / 6);
  assert.equal(drawn(world).length, 3);
});

test("queries", () => {
  const world = build({
    box: [10, 10, 2],
    position: [0, 0, -1],
    sides: [null, null, null, null, null, "grass"],
  });
  const hit = world.castRay([0, 0, 3], [0, 0, -1]);
  assert.deepEqual(
    [hit.fraction, hit.normal, hit.side, hit.brush],
    [0.75, [0, 0, 1], 5, world.children()[0]],
  );
  assert.deepEqual(world.material(hit.material), { material: "grass" });
  assert.equal(world.castRay([0, 0, 3], [0, 0, 1]), null);
  assert.deepEqual([world.contains([0, 0, -1]), world.contains([0, 0, 1])], [true, false]);
  const capsule = {
    capsule: {
      radius: 0.5,
      ends: [
        [0, 0, -0.5],
        [0, 0, 0.5],
      ],
    },
    position: [0, 0, 3],
  };
  assertNear(world.sweep(capsule, [0, 0, -1]).fraction, 0.5);
  assertNear(world.overlap({ box: [1, 1, 1], position: [0, 0, 0.25] }).depth, 0.25, 1e-3);
  assert.equal(world.overlap({ sphere: { radius: 1 }, position: [0, 0, 2] }), null);
  assertNear(world.nearest([0, 0, 2]).distance, 2);
  const move = world.moveCharacter(capsule, [1, 0, -5], { skin: 0.01 });
  assertNear(move.position[2], 1.01, 1e-3);
  assert.equal(move.ground.side, 5);
});

test("colliders follow edits, and a severed part is a world that can be cut again", () => {
  const world = build({ box: [8, 8, 1] }, { box: [1, 1, 6], position: [0, 0, 3], material: "oak" });
  const sum = (colliders) => [...colliders].reduce((total, { volume }) => total + volume, 0);
  assertNear(sum(world.colliders().added), 69.5);
  const cutter = world.insert({ op: "subtract", box: [2, 2, 1], position: [0, 0, 2.5] });
  assertNear(sum(world.looseParts(cutter).parts[0].colliders), 3);
  const {
    parts: [part],
    cutters,
  } = world.takeLooseParts(cutter);
  assert.deepEqual(world.children().slice(3), cutters);
  assert.deepEqual([part.volume, part.center], [3, [0, 0, 4.5]]);
  const { all, removed } = world.colliders();
  assert.ok(removed.length > 0);
  assertNear(sum(all.values()), 65.5);
  assertNear(volumeOf(world), 65.5);
  world.dispose();
  assert.equal(drawn(part.world).filter((line) => line.startsWith("oak")).length, 10);
  part.world.insert({ op: "subtract", box: [2, 2, 1], position: [0, 0, 4.5] });
  assertNear(sum(part.world.colliders().all.values()), 2);
  assertNear(volumeOf(part.world), 2);
});

test("a scene's brushes are picked by their contents, with its curves", () => {
  const row = (y) => [0, 1, 2].map((x) => [x, y, 5, x, y]);
  const scene = {
    kerf: 1,
    brushes: [
      { box: [2, 2, 2] },
      { box: [9, 9, 9], contents: "trigger" },
      { op: "subtract", box: [1, 1, 1] },
    ],
    entities: [
      { classname: "worldspawn", curves: [{ points: [row(0), row(1), row(2)] }] },
      { brushes: [{ box: [1, 1, 1] }] },
    ],
  };
  const { volume, area } = build(...sceneBrushes(scene)).measure();
  assertNear(volume, 7);
  assertNear(area, 34);
  assertNear(volumeOf(build(...sceneBrushes(scene, { hasEntities: true }))), 8);
  assert.throws(() => sceneBrushes({ kerf: 2 }), /later Kerf/);
});

test("the clock sleeps, and the governor steps down", async () => {
  const { Clock, Governor } = await loadPace();
  const clock = new Clock();
  assert.equal(clock.next(), Infinity);
  clock.setPending(0, true);
  clock.turn(1000);
  assert.equal(clock.turn(1051).steps, 3);
  clock.setHidden(true);
  assert.equal(clock.next(), Infinity);
  const governor = new Governor();
  for (let now = 0; now < 10000; now += 25) {
    governor.observe(now, {
      cpuMs: governor.decision.tier === "high" ? 25 : 14,
      isLate: governor.decision.tier === "high",
    });
  }
  assert.notEqual(governor.decision.tier, "high");
  assert.match(governor.decision.reason, /missing/);
});
