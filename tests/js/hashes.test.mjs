// The scenarios, every shape and the mesh scenes have the native build's hashes everywhere.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { loadKerf } from "kerf-csg";
import { BufferGeometry, Mesh, TorusKnotGeometry } from "three";
import { STLExporter } from "three/addons/exporters/STLExporter.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { SCENARIOS } from "../../bench/js/scenarios.mjs";
import { launch, serve } from "./browser.mjs";
import { hashScenes } from "./hash_scenes.mjs";
import { makeFolder, ROOT, run, SHARED } from "./project.mjs";

const folder = makeFolder({
  "index.html": `<script type="module">
    import { loadKerf } from "./dist/index.js";
    import { hashScenes } from "./hash_scenes.mjs";
    const result = await hashScenes(loadKerf, async (name) => (await fetch(name)).arrayBuffer()).catch(String);
    fetch("result", { method: "POST", body: JSON.stringify(result) });
  </script>`,
});
cpSync(`${ROOT}/build/js/package/dist`, `${folder}/dist`, { recursive: true });
cpSync(`${import.meta.dirname}/hash_scenes.mjs`, `${folder}/hash_scenes.mjs`);

const bytesOf = (path) => new Uint8Array(readFileSync(path)).buffer;
const list = {};
const written = new Map();

/** Readers of text round differently, so both sides get each model as the same floats. */
function addScene(name, scene, readModel) {
  const files = new Set();
  const text = JSON.stringify(scene, (key, value) => {
    if (typeof value?.mesh !== "string") {
      return value;
    }
    if (!written.has(value.mesh)) {
      const file = `${written.size}.stl`;
      const position = readModel(value.mesh).attributes.position;
      const mesh = new Mesh(new BufferGeometry().setAttribute("position", position));
      writeFileSync(`${folder}/${file}`, new STLExporter().parse(mesh, { binary: true }));
      writeFileSync(`${folder}/${file}.floats`, position.array);
      written.set(value.mesh, file);
    }
    files.add(written.get(value.mesh));
    return { ...value, mesh: written.get(value.mesh), material: "model" };
  });
  writeFileSync(`${folder}/${name}`, text);
  list[name] = [...files];
}

function readShared(name) {
  const path = `${SHARED}/meshes/${name}`;
  if (name.endsWith(".obj")) {
    return new OBJLoader().parse(readFileSync(path, "utf8").replace(/^[og] .*/gm, "")).children[0]
      .geometry;
  }
  return new STLLoader().parse(bytesOf(path));
}

Object.entries(SCENARIOS).forEach(([name, make]) =>
  addScene(`${name}.json`, { kerf: 1, brushes: make() }),
);
const shapes = [
  { mesh: "knot", rotation: [10, 20, 30] },
  { op: "subtract", mesh: "knot", scale: [1, -1, 0.7] },
  { sphere: { radius: 0.7 }, material: "a", sides: [null, "b", { material: "c", sky: true }] },
  { op: "subtract", torus: { radius: 1, tube: 0.2 }, rotation: [33, 0, 0] },
  {
    material: "d",
    rotation: [0, 0, 7],
    group: [{ cone: { radius: 1, height: 3 } }, { op: "subtract", wedge: [1, 2, 1] }],
  },
];
addScene("shapes.json", { kerf: 1, brushes: shapes }, () => new TorusKnotGeometry().toNonIndexed());
for (const name of existsSync(SHARED) ? readdirSync(`${SHARED}/meshes`) : []) {
  if (name.endsWith(".json")) {
    addScene(name, JSON.parse(readFileSync(`${SHARED}/meshes/${name}`)), readShared);
  }
}
writeFileSync(`${folder}/list.json`, JSON.stringify(list));

const libraries = run(ROOT, "pkg-config", "--libs", "yajl", "stb").trim().split(/\s+/);
run(
  ROOT,
  "cc",
  "-Iinclude",
  "tests/js/native_hash.c",
  "build/libkerf-io.a",
  "build/libkerf.a",
  ...libraries,
  "-lm",
  "-lpthread",
  "-ldl",
  "-o",
  `${folder}/native`,
);
const lines = run(folder, "./native", ...Object.keys(list)).split("\n");
const native = Object.fromEntries(Object.keys(list).map((name, i) => [name, lines[i]]));

/** The page posts its own result, so a browser needs no driver. */
function testInBrowser(name, options, open) {
  test(name, { timeout: 600000, ...options }, async (t) => {
    let receive;
    const result = new Promise((resolve) => (receive = resolve));
    const listen = ({ middlewares }) =>
      void middlewares.use("/result", (request, response) =>
        receive(json(request).finally(() => response.end())),
      );
    const server = await serve(folder, [{ name: "result", configurePreviewServer: listen }]);
    t.after(server.close);
    t.after(await open(server.url));
    assert.deepEqual(await result, native);
  });
}

/** Returns a way to end it, with all that it has started. */
function start(program, ...words) {
  const child = spawn(program, words, {
    detached: true,
    stdio: "ignore",
    env: { ...process.env, HOME: makeFolder() },
  });
  return () => process.kill(-child.pid) && once(child, "exit");
}

test("in Node", async () => {
  assert.deepEqual(await hashScenes(loadKerf, (name) => bytesOf(`${folder}/${name}`)), native);
});

testInBrowser("in Chromium", {}, async (url) => {
  const browser = await launch();
  await (await browser.newPage()).goto(url);
  return () => browser.close();
});

testInBrowser("in Firefox", {}, (url) => {
  // With no way to look a name up, it calls none of its own services.
  const profile = makeFolder({ "user.js": 'user_pref("network.dns.disabled", true);' });
  return start("firefox-esr", "--headless", "--no-remote", "--profile", profile, url);
});

const webkit = process.env.KERF_WEBKIT;
testInBrowser("in WebKit", { skip: !webkit && "KERF_WEBKIT does not name a MiniBrowser" }, (url) =>
  start(webkit, url),
);
