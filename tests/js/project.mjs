// What the tests share: paths, temporary folders, and small files to read.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");
export const SHARED = resolve(ROOT, "../shared");
export const KERF = `${ROOT}/build/kerf`;

/** It goes when the process ends. */
export function makeFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "kerf-"));
  process.once("exit", () => rmSync(folder, { recursive: true, maxRetries: 5 }));
  Object.entries(files).forEach(([name, contents]) => writeFileSync(join(folder, name), contents));
  return folder;
}

export function run(cwd, program, ...words) {
  try {
    return execFileSync(program, words, {
      cwd,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 2 ** 28,
    });
  } catch (error) {
    assert.fail(`${program} ${words.join(" ")}:\n${error.stdout}${error.stderr}`);
  }
}

export function assertNear(actual, expected, tolerance = 1e-4) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);
}

/** Park and Miller's generator. */
export function seeded(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

export function mapBrush([x, y, z], [X, Y, Z], texture) {
  const faces = [
    `${x} 0 0 ) ( ${x} 1 0 ) ( ${x} 0 1`,
    `${X} 0 0 ) ( ${X} 0 1 ) ( ${X} 1 0`,
    `0 ${y} 0 ) ( 0 ${y} 1 ) ( 1 ${y} 0`,
    `0 ${Y} 0 ) ( 1 ${Y} 0 ) ( 0 ${Y} 1`,
    `0 0 ${z} ) ( 1 0 ${z} ) ( 0 1 ${z}`,
    `0 0 ${Z} ) ( 0 1 ${Z} ) ( 1 0 ${Z}`,
  ];
  return `{\n${faces.map((face) => `( ${face} ) ${texture} 0 0 0 1 1\n`).join("")}}\n`;
}

/** A floor and a wall, whose volumes sum to ROOM_VOLUME, with water and a start. */
export const ROOM = `{\n"classname" "worldspawn"\n"message" "Café"\n${[
  mapBrush([-128, -128, -32], [128, 128, 0], "rock"),
  mapBrush([-128, 112, 0], [128, 128, 96], "caulk"),
  mapBrush([-128, -128, 0], [-64, -64, 16], "*water"),
].join("")}}\n{\n"classname" "info_player_start"\n"origin" "0 0 24"\n"angle" "90"\n}\n`;
export const ROOM_VOLUME = 256 * 256 * 32 + 256 * 16 * 96;

/** Two by two red pixels. */
export const TGA = Uint8Array.of(
  0,
  0,
  2,
  ...Array(9).fill(0),
  2,
  0,
  2,
  0,
  24,
  0,
  ...Array(4).fill([0, 0, 255]).flat(),
);
