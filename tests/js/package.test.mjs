// The tarball, installed in an empty folder and used as the manual says.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch, PLAYGROUND, serve } from "./browser.mjs";
import { KERF, makeFolder, ROOM, ROOT, run } from "./project.mjs";

const BIN = `${ROOT}/node_modules/.bin`;

function examplesIn(page) {
  const text = readFileSync(`${ROOT}/${page}`, "utf8");
  const blocks = text.matchAll(/(?:as|In this) `(\w+\.mjs)`.*\n\n```js\n([^]*?)```/g);
  return Object.fromEntries(Array.from(blocks, ([, name, code]) => [name, code]));
}

const first = examplesIn("bindings/js/README.md");
const examples = { ...examplesIn("README.md"), ...examplesIn("docs/javascript.md") };
const folder = makeFolder({ "package.json": '{"type": "module"}', "level.map": ROOM, ...first });
run(folder, "npm", "install", "--offline", "--no-audit", "--no-fund", `${ROOT}/build/kerf-csg.tgz`);

function writeAll(files) {
  Object.entries(files).forEach(([name, text]) => writeFileSync(`${folder}/${name}`, text));
}

function checkTypes(files, ...options) {
  writeAll(
    Object.fromEntries(
      Object.entries(files).map(([name, code]) => [name.replace(".mjs", ".ts"), code]),
    ),
  );
  const names = Object.keys(files).map((name) => name.replace(".mjs", ".ts"));
  run(
    folder,
    `${BIN}/tsc`,
    "--strict",
    "--noEmit",
    "--target",
    "es2022",
    "--module",
    "nodenext",
    ...options,
    ...names,
  );
}

test("the README's example runs and passes tsc --strict, with nothing else installed", () => {
  assert.match(run(folder, "node", "door.mjs"), /^4.25 /);
  checkTypes({
    ...first,
    "wrong.mjs":
      'import { World } from "kerf-csg";\n// @ts-expect-error\nnew World().insert({ op: "union" });',
  });
});

test("the manual's examples run and pass tsc --strict", () => {
  for (const name of ["three", "@types"]) {
    symlinkSync(`${ROOT}/node_modules/${name}`, `${folder}/node_modules/${name}`);
  }
  assert.equal(Object.keys(examples).length, 4);
  writeAll(examples);
  Object.keys(examples).forEach((name) => run(folder, "node", name));
  checkTypes(examples, "--skipLibCheck");
});

test("a Vite build works in a page and in a worker, and is within its budget", async (t) => {
  writeAll({
    ...first,
    "index.html": '<script type="module" src="door.mjs"></script>',
    "worker.html":
      '<script type="module">new Worker(new URL("door.mjs", import.meta.url), { type: "module" });</script>',
    "worker.config.mjs":
      'export default { worker: { format: "es" }, build: { outDir: "dist/worker", rolldownOptions: { input: "worker.html" } }, base: "./" };',
  });
  run(folder, `${BIN}/vite`, "build");
  run(folder, `${BIN}/vite`, "build", "--config", "worker.config.mjs");
  const [server, browser] = await Promise.all([serve(`${folder}/dist`), launch()]);
  t.after(() => Promise.all([server.close(), browser.close()]));
  for (const path of ["", "worker/worker.html"]) {
    const page = await browser.newPage();
    const [message] = await Promise.all([
      page.waitForEvent("console", { predicate: (each) => each.type() === "log", timeout: 120000 }),
      page.goto(server.url + path),
    ]);
    assert.match(message.text(), /^4.25 /);
  }

  const gzipAll = (from, pattern) =>
    Buffer.concat(
      readdirSync(from)
        .filter((name) => pattern.test(name))
        .map((name) => gzipSync(readFileSync(`${from}/${name}`))),
    );
  mkdirSync(`${folder}/sizes`);
  writeAll({
    "sizes/kernel": gzipAll(`${folder}/dist/assets`, /./),
    "sizes/playground_at_first": gzipAll(`${PLAYGROUND}/assets`, /^(index|page)/),
    "sizes/playground": gzipAll(`${PLAYGROUND}/assets`, /./),
  });
  const gate = JSON.parse(
    run(
      `${folder}/sizes`,
      KERF,
      "gate",
      "--budgets",
      `${ROOT}/bench/budgets/downloads.json`,
      "--json",
    ),
  );
  t.diagnostic(gate.checks.map(({ of, value }) => `${of}: ${value} bytes`).join(", "));
  assert.deepEqual(
    gate.checks.map(({ passed }) => passed),
    [true, true, true],
  );
});
