import assert from "node:assert/strict";
import { test } from "node:test";
import { loadKerf } from "kerf-csg";
import { Brush, KerfMesh } from "kerf-csg/three";
import * as THREE from "three";
import { assertNear, seeded } from "./project.mjs";

await loadKerf();

const paint = (name) => new THREE.MeshBasicMaterial({ name });
const cube = new THREE.BoxGeometry();

/** Of what three.js would draw. */
function drawnVolume(mesh) {
  const { index, attributes, groups } = mesh.geometry;
  const corner = (i) => new THREE.Vector3().fromBufferAttribute(attributes.position, index.getX(i));
  let volume = 0;
  for (const { start, count } of groups) {
    for (let i = start; i < start + count; i += 3) {
      volume += corner(i).dot(corner(i + 1).cross(corner(i + 2))) / 6;
    }
  }
  return volume;
}

function assertVolume(mesh, expected) {
  mesh.update();
  assertNear(drawnVolume(mesh), expected, 1e-3);
}

test("a geometry keeps its materials and coordinates, and a ray finds its brush", () => {
  const wall = new Brush(new THREE.BoxGeometry(4, 2, 1), [..."abcdef"].map(paint));
  const hole = new Brush(
    new THREE.BoxGeometry(1, 1, 0.5).translate(0, 0, 0.25),
    paint("inside"),
    "subtract",
  );
  const mesh = new KerfMesh().add(wall, hole);
  assertVolume(mesh, 7.5);
  const cast = (x) =>
    new THREE.Raycaster(new THREE.Vector3(x, 0.1, 5), new THREE.Vector3(0, 0, -1)).intersectObject(
      mesh,
    )[0];
  const [front, inner] = [cast(1), cast(0)];
  assert.deepEqual(
    [front, inner].map(({ face }) => mesh.material[face.materialIndex].name),
    ["e", "inside"],
  );
  assert.deepEqual(
    [front, inner].map(({ faceIndex }) => mesh.brushAt(faceIndex)),
    [wall, hole],
  );
  assertNear(front.uv.x, 0.75);
  assertNear(inner.distance, 5);
  assert.deepEqual(new THREE.Box3().setFromObject(mesh).max.toArray(), [2, 1, 0.5]);
  assertNear(drawnVolume({ geometry: mesh.geometry.clone() }), 7.5);
});

test("each change of an object is followed", () => {
  const block = new Brush(new THREE.BoxGeometry(2, 2, 2));
  const hole = new Brush(cube.clone(), null, "subtract");
  const mesh = new KerfMesh().add(block, hole);
  assertVolume(mesh, 7);
  hole.position.x = 1;
  assertVolume(mesh, 7.5);
  hole.shape.scale(1, 1, 2);
  assertVolume(mesh, 7);
  hole.visible = false;
  assertVolume(mesh, 8);
  hole.visible = true;
  mesh.add(block);
  assertVolume(mesh, 8);
  block.add(hole).scale.x = 2;
  assertVolume(mesh, 14);
  hole.op = "intersect";
  assertVolume(mesh, 2);
  mesh.add(new THREE.Group().add(Brush.from({ box: [1, 1, 1], position: [9, 0, 0] })));
  assertVolume(mesh, 3);
  assertVolume(mesh.clone(), 3);
  mesh.clear();
  assertVolume(mesh, 0);
});

test("a refused brush is named, and keeps its last good form", () => {
  const brush = Object.assign(new Brush(cube), { name: "crate" });
  const mesh = new KerfMesh().add(brush);
  mesh.update();
  brush.position.x = NaN;
  mesh.add(Brush.from({ box: [1, 1, 1], position: [3, 0, 0] }));
  assert.throws(() => mesh.update(), /"crate".*position\[0\]/);
  assertVolume(mesh, 2);
});

test("an edit uploads only what it changes, and random ones leave the right mesh", () => {
  const random = seeded(3);
  const paints = [..."abc"].map(paint);
  const mesh = new KerfMesh().add(new Brush({ box: [40, 40, 0.5] }, paints[0]));
  for (let i = 0; i < 400; i++) {
    const hole = new Brush(cube, paints[1], "subtract");
    hole.position.set(2 * (i % 20) - 19, 2 * Math.floor(i / 20) - 19, 0);
    mesh.add(hole);
  }
  assertVolume(mesh, 600);
  const move = () => {
    mesh.children[200].position.x += 0.1;
    mesh.update();
  };
  move();
  const buffers = [mesh.geometry.index, mesh.geometry.attributes.position.data];
  buffers.forEach((buffer) => buffer.clearUpdateRanges());
  move();
  assert.deepEqual(
    [mesh.geometry.index === buffers[0], mesh.geometry.attributes.position.data === buffers[1]],
    [true, true],
  );
  for (const { updateRanges, array } of buffers) {
    const uploaded = updateRanges.reduce((sum, { count }) => sum + count, 0);
    assert.ok(uploaded > 0 && uploaded < array.length / 20, `${uploaded} of ${array.length}`);
  }
  const { version } = buffers[0];
  mesh.update();
  assert.equal(buffers[0].version, version);
  for (let step = 0; step < 300; step++) {
    const child = mesh.children[1 + Math.floor(random() * (mesh.children.length - 1))];
    const changes = [
      () => mesh.remove(child),
      () => mesh.add(child),
      () => (child.material = paints[step % 3]),
      () => (child.op = "add"),
      () => (child.position.x += 3 * random()),
    ];
    changes[step % 5]();
    mesh.update({ budgetMs: 0.02 });
  }
  const fresh = mesh.clone();
  fresh.update();
  assertVolume(mesh, fresh.world.measure().volume);
  assert.equal(mesh.geometry.triangleCount, fresh.geometry.triangleCount);
});

test("a severed part keeps its material", () => {
  const oak = paint("oak");
  const saw = Brush.from({ op: "subtract", box: [2, 2, 1], position: [0, 0, 1.5] });
  const mesh = new KerfMesh().add(new Brush({ box: [1, 1, 6] }, oak), saw);
  const { parts, cutters } = mesh.takeLooseParts(saw);
  assertNear(drawnVolume(parts[0].mesh), 1);
  assert.ok(parts[0].mesh.material.includes(oak));
  assertVolume(mesh, 4);
  mesh.remove(...cutters);
  assertVolume(mesh, 5);
});

test("a change that came with a refusal is made once the object is mended", () => {
  const brush = new Brush(cube);
  const mesh = new KerfMesh().add(brush);
  mesh.update();
  brush.shape = { box: [2, 2, 2] };
  brush.position.x = NaN;
  assert.throws(() => mesh.update());
  brush.position.x = 0;
  assertVolume(mesh, 8);
  brush.matrixAutoUpdate = false;
  brush.matrix.makeShear(1, 0, 0, 0, 0, 0);
  assert.throws(() => mesh.update(), /shear/);
  assertVolume(mesh, 8);
});

test("a cut that was inserted directly stays after the objects", () => {
  const slab = Brush.from({ id: "slab", box: [4, 4, 1] });
  const [early, late] = [new Brush(), new Brush().add(slab)];
  const mesh = new KerfMesh().add(early, late);
  mesh.update();
  mesh.world.insert({ op: "subtract", box: [1, 1, 2] });
  late.visible = false;
  assertVolume(mesh, 0);
  late.visible = true;
  assertVolume(mesh, 15);
  early.add(slab);
  assertVolume(mesh, 15);
  assert.throws(() => mesh.clone(), /only its world/);
});

test("a pivot counts, and a brush with no material can be written as JSON", () => {
  const brush = new Brush(cube);
  brush.pivot = new THREE.Vector3(5, 0, 0);
  brush.rotation.z = Math.PI;
  const mesh = new KerfMesh().add(brush);
  mesh.update();
  assert.ok(mesh.world.contains([10, 0, 0]));
  assert.equal(brush.toJSON().object.uuid, brush.uuid);
});
