import assert from "node:assert/strict";
import { test } from "node:test";
import * as kernel from "../../build/js/modules/wasm/layouts.js";
import * as level from "../../build/js/modules/wasm/level_layouts.js";
import * as pace from "../../build/js/modules/wasm/pace_layouts.js";
import { makeFolder, ROOT, run } from "./project.mjs";

const inC = (key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

test("each struct is laid out as clang lays it out", () => {
  const structs = [kernel, level, pace].flatMap(Object.values).filter((type) => type.name);
  const conditions = structs.flatMap(({ name, size, offsets }) => [
    `sizeof(${name}) == ${size}`,
    ...Object.entries(offsets).map(
      ([key, offset]) => `offsetof(${name}, ${inC(key)}) == ${offset}`,
    ),
  ]);
  assert.ok(conditions.length > 200);
  const lines = [
    ...["body", "level", "pace", "query"].map((header) => `#include <kerf/${header}.h>`),
    ...conditions.map((condition) => `_Static_assert(${condition}, "");`),
  ];
  const folder = makeFolder({ "check.c": lines.join("\n") });
  run(
    folder,
    "clang",
    "--target=wasm32",
    "-ffreestanding",
    "-fsyntax-only",
    `-I${ROOT}/include`,
    "check.c",
  );
});
