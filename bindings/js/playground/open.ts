// Makes a Work of a .map, a scene or a model, with the files that came with it.
import { type Brush as SceneBrush, type Scene, sceneBrushes, type SceneOptions } from "kerf-csg";
import { Box3, Vector3 } from "three";
import { type Files, findFile, nameOf, readPicture, stemOf, textOf } from "./folder.js";
import { MODEL_ENDING, readModel } from "./models.js";
import { type Level, namedItem, type Work } from "./work.js";

const MAP_UNITS_PER_METRE = 32;
const STEPS_PER_METRE = 16000; // of the grid that a model gets
const MODEL_METRES = 6; // how large a model is taken to be, so that the tools suit it
const MOST_LISTED = 300; // a scene with more brushes is not edited one by one
const PICKED: SceneOptions = { contents: ["solid", "see-through"], hasEntities: true };

const makeLevel = (path: string): Level => ({
  name: stemOf(path),
  unitsPerMetre: 1,
  fixed: [],
  models: Object.create(null),
  paints: new Map(),
});

function findStart({ entities = [] }: Scene): Level["start"] {
  const start = entities.find(({ classname }) =>
    /^info_player_(start|deathmatch)/.test(`${classname}`),
  );
  const numbersOf = (key: unknown): number[] => `${key}`.split(/[ ,]+/).map(Number);
  const position = numbersOf(start?.origin);
  const [pitch = 0, yaw = Number(start?.angle)] = numbersOf(start?.angles).filter(Number.isFinite);
  const isValid = position.length === 3 && position.every(Number.isFinite);
  return isValid ? { position, yaw: yaw || 0, pitch } : undefined;
}

async function openMap(path: string, files: Files, warnings: string[]): Promise<Work> {
  const { parseMap } = await import("kerf-csg/map");
  const { [path]: text, ...others } = files;
  const { scene, images, ...parsed } = await parseMap(text, { path, files: others });
  warnings.push(...parsed.warnings);
  const level = {
    ...makeLevel(path),
    grid: scene.grid,
    unitsPerMetre: MAP_UNITS_PER_METRE,
    fixed: sceneBrushes(scene, PICKED),
    paints: new Map(Array.from(images, ([name, picture]) => [name, { picture }])),
    start: findStart(scene),
  };
  return { level, items: [] };
}

/** Returns the materials of its sides. */
async function addModel(
  level: Level,
  name: string,
  files: Files,
  warnings: string[],
): Promise<string[]> {
  const path = findFile(files, name);
  if (!path) {
    throw new Error(`it needs the model ${name}. Open both together`);
  }
  const { arrays, paints } = await readModel(path, files, warnings);
  level.models[name] = arrays;
  return paints.map((paint, side) => {
    level.paints.set(`${name}/${side}`, paint);
    return `${name}/${side}`;
  });
}

async function openModel(path: string, files: Files, warnings: string[]): Promise<Work> {
  const level = makeLevel(path);
  const name = nameOf(path);
  const sides = await addModel(level, name, files, warnings);
  const size = new Box3().setFromArray(level.models[name].positions).getSize(new Vector3());
  level.unitsPerMetre = Math.max(...size) / MODEL_METRES || 1;
  level.grid = Math.min(Math.ceil(STEPS_PER_METRE / level.unitsPerMetre), 1e9) || undefined;
  const rotation = [/\.obj$/i.test(path) ? 90 : 0, 0, 0]; // most such files have Y up
  return { level, items: [namedItem(name, { mesh: name, sides, rotation })] };
}

async function openScene(path: string, files: Files, warnings: string[]): Promise<Work> {
  const scene = JSON.parse(textOf(files[path])) as Scene;
  if (scene?.kerf === undefined) {
    throw new Error('it is not one of Kerf\'s scenes, since it has no key "kerf"');
  }
  const level = { ...makeLevel(path), grid: scene.grid, start: findStart(scene) };
  const sidesOf = new Map<string, string[]>();
  async function withModels(brush: SceneBrush): Promise<SceneBrush> {
    const { mesh, group } = brush ?? {};
    if (typeof mesh === "string") {
      sidesOf.set(mesh, sidesOf.get(mesh) ?? (await addModel(level, mesh, files, warnings)));
      return brush.material === undefined ? { sides: sidesOf.get(mesh), ...brush } : brush;
    }
    return Array.isArray(group) ? { ...brush, group: await allWithModels(group) } : brush;
  }
  async function allWithModels(brushes: readonly SceneBrush[]): Promise<SceneBrush[]> {
    const done: SceneBrush[] = [];
    for (const brush of brushes) {
      done.push(await withModels(brush));
    }
    return done;
  }
  const brushes = await allWithModels(sceneBrushes(scene, PICKED));
  for (const image of Object.keys(files).filter((each) => /\.(png|jpe?g|webp)$/i.test(each))) {
    const picture = readPicture(await createImageBitmap(new Blob([files[image]])));
    level.paints.set(stemOf(image), { picture });
  }
  const isFromMap = /"texels":\s*true/.test(textOf(files[path])); // a scene does not name its unit
  level.unitsPerMetre = isFromMap
    ? MAP_UNITS_PER_METRE
    : STEPS_PER_METRE / (scene.grid ?? STEPS_PER_METRE);
  if (brushes.length > MOST_LISTED) {
    return { level: { ...level, fixed: brushes }, items: [] };
  }
  return {
    level,
    items: brushes.map(({ id, ...brush }, i) => namedItem(`${id ?? `Brush ${i + 1}`}`, brush)),
  };
}

export interface Opened {
  /** Of the file that it chose. */
  path: string;
  open(warnings: string[]): Promise<Work>;
}

/** A .map comes before a scene, and that before a model, which may only be one of their parts. */
export function chooseFile(files: Files): Opened {
  const paths = Object.keys(files).sort((a, b) => a.split("/").length - b.split("/").length);
  for (const [ending, open] of [
    [/\.map$/i, openMap],
    [/\.json$/i, openScene],
    [MODEL_ENDING, openModel],
  ] as const) {
    const path = paths.find((each) => ending.test(each));
    if (path) {
      return { path, open: (warnings) => open(path, files, warnings) };
    }
  }
  throw new Error("there is no .map, scene, GLB, OBJ or STL among the files");
}
