// The kernel's enums, by the names that a scene has for them.
import type { Contents, Op } from "./types.js";

export const OPS: readonly Op[] = ["add", "subtract", "intersect"];

export const SHAPES = [
  "box",
  "wedge",
  "cylinder",
  "cone",
  "sphere",
  "hull",
  "planes",
  "faces",
  "group",
  "mesh",
] as const;

export const GROUP = SHAPES.indexOf("group");
export const MODEL = SHAPES.indexOf("mesh");

export const CONTENTS: readonly Contents[] = [
  "solid",
  "see-through",
  "liquid",
  "illusionary",
  "trigger",
  "clip",
  "marker",
];

/** KERF_FLAT, for `smooth`. */
export const FLAT = -1;
