import { curveToBrush } from "./curves.js";
import { expected, fail, optional, readChoice, readFields, readFlag, readList } from "./fields.js";
import { CONTENTS } from "./shapes.js";
import type { Brush, Contents, Entity, Scene } from "./types.js";

export interface SceneOptions {
  /** The kinds of brush to keep. By default only "solid". Cutters are always kept. */
  contents?: readonly Contents[];
  /** Also add a group for each other entity that has brushes, such as a door. */
  hasEntities?: boolean;
}

const cuts = (brush: Brush): boolean => (brush?.op ?? "add") !== "add";

function listOf(value: unknown, path: string): unknown[] {
  return Array.from(optional(readList, value, path) ?? []);
}

function pickBrushes(value: unknown, path: string, wanted: number[]): Brush[] {
  return listOf(value, path).flatMap((entry, i) => {
    if (typeof entry !== "object" || entry === null) {
      return expected(`${path}[${i}]`, "an object", entry);
    }
    const { contents = "solid", ...brush } = entry as Brush;
    const isWanted = wanted.includes(readChoice(contents, `${path}[${i}].contents`, CONTENTS));
    return isWanted || cuts(brush) ? [brush] : [];
  });
}

/**
 * The brushes of a scene's static world, with its curves, for `world.insertAll`. Give that world
 * the scene's `grid`.
 */
export function sceneBrushes(scene: Scene, options: SceneOptions = {}): Brush[] {
  const fields = readFields(scene, "scene", ["kerf", "grid", "brushes", "entities"]);
  if (fields.kerf !== undefined && fields.kerf !== 1) {
    fail("scene.kerf", "is not 1, so a later Kerf may have written this scene");
  }
  const { contents = ["solid"], hasEntities } = readFields(options, "options", [
    "contents",
    "hasEntities",
  ]);
  const wanted = listOf(contents, "options.contents").map((kind, i) =>
    readChoice(kind, `options.contents[${i}]`, CONTENTS),
  );
  const world = {
    sheets: [] as Brush[],
    brushes: pickBrushes(fields.brushes, "scene.brushes", wanted),
  };
  const others: (typeof world)[] = [];
  listOf(fields.entities, "scene.entities").forEach((entry, i) => {
    const path = `scene.entities[${i}]`;
    const entity = (
      typeof entry === "object" && entry ? entry : expected(path, "an object", entry)
    ) as Entity;
    const sheets = listOf(entity.curves, `${path}.curves`).map((curve, j) =>
      curveToBrush(curve, `${path}.curves[${j}]`),
    );
    const brushes = pickBrushes(entity.brushes, `${path}.brushes`, wanted);
    if (entity.classname === "worldspawn") {
      world.sheets = world.sheets.concat(sheets);
      world.brushes = world.brushes.concat(brushes);
    } else if (readFlag(hasEntities, "options.hasEntities") && sheets.length + brushes.length > 0) {
      others.push({ sheets, brushes });
    }
  });
  const groups = others.map(({ sheets, brushes }) => ({ group: [...sheets, ...brushes] }));
  return [...world.sheets, ...world.brushes, ...groups];
}
