import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { loadKerf } from "kerf-csg";
import { parseMap } from "kerf-csg/map";
import { assertNear, KERF, makeFolder, ROOM, ROOM_VOLUME, run, SHARED, TGA } from "./project.mjs";

const { World, sceneBrushes } = await loadKerf();

function measure(scene, options, isAllSolid) {
  const world = new World({ grid: scene.grid, isAllSolid });
  world.insertAll(sceneBrushes(scene, options));
  world.update();
  const measures = world.measure();
  world.dispose();
  return measures;
}

test("a map gives a scene, whatever its encoding", async () => {
  const { scene, warnings } = await parseMap(ROOM);
  assertNear(measure(scene).volume, ROOM_VOLUME);
  assertNear(measure(scene, { contents: ["liquid"] }).volume, 64 * 64 * 16);
  assert.deepEqual(
    [scene.entities[0].message, scene.entities[1].origin, warnings],
    ["Café", "0 0 24", []],
  );
  const saved = [
    `\ufeff${ROOM.replaceAll("\n", "\r\n")}`,
    Buffer.from(ROOM, "latin1"),
    Buffer.from(`\ufeff${ROOM}`, "utf16le"),
  ];
  for (const contents of saved) {
    assert.deepEqual((await parseMap(contents)).scene, scene);
  }
});

test("a mistake names its line", async () => {
  await assert.rejects(
    parseMap(ROOM.replace("-128 0 0", "-128 oops 0"), { path: "a.map" }),
    /^Error: a.map:5: .*oops/,
  );
  await assert.rejects(parseMap(5), /text must be/);
});

test("images and external maps come from the files", async () => {
  const outer = `{\n"classname" "worldspawn"\n}\n{\n"classname" "misc_external_map"\n"_external_map" "room.map"\n}`;
  for (const image of ["rock.tga", "game/textures/ROCK.TGA"]) {
    const { scene, images, warnings } = await parseMap(outer, {
      path: "maps/a.map",
      files: { "maps/room.map": ROOM, [image]: TGA },
    });
    assertNear(measure(scene).volume, ROOM_VOLUME);
    assert.deepEqual([...images.get("rock").pixels.subarray(0, 4)], [255, 0, 0, 255]);
    assert.match(warnings.join(), /no image .*water/);
  }
});

test("the shared levels have the native volumes", { skip: !existsSync(SHARED) }, async () => {
  const folder = makeFolder();
  const everything = {
    contents: ["solid", "see-through", "liquid", "illusionary", "trigger", "clip", "marker"],
    hasEntities: true,
  };
  for (const name of readdirSync(`${SHARED}/levels`).filter((each) => each.endsWith(".map"))) {
    const path = `${SHARED}/levels/${name}`;
    const { volume } = JSON.parse(
      run(folder, KERF, "build", path, "-o", "a.stl", "--json", "--all-solid"),
    );
    const { scene } = await parseMap(readFileSync(path));
    assertNear(measure(scene, everything, true).volume / volume, 1, 1e-6);
  }
});
