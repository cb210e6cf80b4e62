import { Mesh } from "three";
import { GLTFExporter } from "three/addons/exporters/GLTFExporter.js";
import { OBJExporter } from "three/addons/exporters/OBJExporter.js";
import { STLExporter } from "three/addons/exporters/STLExporter.js";
import type { Solid } from "./solid.js";
import { type Item, toSceneBrushes } from "./work.js";

/** In the level's own units. A GLB and an OBJ have Y up. */
async function write(
  format: string,
  { level, mesh }: Solid,
  items: readonly Item[],
): Promise<BlobPart> {
  if (format === "json") {
    const brushes = [...level.fixed, ...toSceneBrushes(items)];
    return JSON.stringify({ kerf: 1, grid: level.grid, brushes });
  }
  mesh.update();
  const copy = new Mesh(mesh.geometry.clone(), mesh.material);
  if (format === "stl") {
    return new STLExporter().parse(copy, { binary: true }).buffer as ArrayBuffer;
  }
  copy.geometry.rotateX(-Math.PI / 2);
  if (format === "obj") {
    return new OBJExporter().parse(copy);
  }
  return (await new GLTFExporter().parseAsync(copy, { binary: true })) as ArrayBuffer;
}

export async function download(
  format: string,
  solid: Solid,
  items: readonly Item[],
): Promise<void> {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([await write(format, solid, items)]));
  link.download = `${solid.level.name}-cut.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
