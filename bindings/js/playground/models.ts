// Reads a GLB, glTF, OBJ or STL with three.js's loaders, as arrays and a paint for each side.
import type { MeshArrays } from "kerf-csg";
import {
  type BufferGeometry,
  LoadingManager,
  type Material,
  Mesh,
  type MeshStandardMaterial,
  type Object3D,
  Vector2,
  Vector3,
  Matrix3,
} from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { MTLLoader } from "three/addons/loaders/MTLLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { type Files, findFile, readPicture, textOf } from "./folder.js";
import type { Paint } from "./work.js";

export const MODEL_ENDING = /\.(glb|gltf|obj|stl)$/i;

export interface ReadModel {
  arrays: MeshArrays;
  paints: Paint[];
}

/** Gives the loaders the visitor's own files, and nothing from anywhere else. */
async function withFiles(
  files: Files,
  warnings: string[],
  load: (manager: LoadingManager) => Promise<Object3D>,
): Promise<Object3D> {
  const urls: string[] = [];
  let settled = Promise.resolve();
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(blob|data):/.test(url)) {
      return url;
    }
    const found = findFile(files, url.replace(/%20/g, " "));
    if (!found) {
      warnings.push(`It needs ${url}, which is not among the files.`);
    }
    urls.push(URL.createObjectURL(new Blob(found ? [files[found]] : [])));
    return urls[urls.length - 1];
  });
  manager.onStart = () => (settled = new Promise((resolve) => (manager.onLoad = resolve)));
  try {
    const root = await load(manager);
    await settled;
    return root;
  } finally {
    urls.forEach((url) => URL.revokeObjectURL(url));
  }
}

async function parse(path: string, files: Files, manager: LoadingManager): Promise<Object3D> {
  const bytes = files[path];
  if (/\.stl$/i.test(path)) {
    return new Mesh(new STLLoader().parse(bytes.slice().buffer).deleteAttribute("normal"));
  }
  if (/\.obj$/i.test(path)) {
    const text = textOf(bytes);
    const library = findFile(files, /^mtllib\s+(.*\S)/m.exec(text)?.[1] ?? "");
    const loader = new OBJLoader(manager);
    return (
      library
        ? loader.setMaterials(new MTLLoader(manager).parse(textOf(files[library]), ""))
        : loader
    ).parse(text);
  }
  const { scene } = await new GLTFLoader(manager).parseAsync(bytes.slice().buffer, "");
  return (scene ?? new Mesh()).rotateX(Math.PI / 2); // glTF has Y up
}

function paintOf(material: Material): Paint {
  const { color, map } = material as MeshStandardMaterial;
  const image = map?.image as ImageBitmap | undefined;
  return { colour: color.getHex(), picture: image?.width ? readPicture(image) : undefined };
}

/** Joins all the meshes, in the root's frame, with no vertex shared. */
function join(root: Object3D): ReadModel {
  const meshes: Mesh<BufferGeometry>[] = [];
  root.updateMatrixWorld(true);
  root.traverse(
    (object) =>
      object instanceof Mesh && object.geometry.attributes.position && meshes.push(object),
  );
  const [positions, normals, uvs, sides]: number[][] = [[], [], [], []];
  const materials: Material[] = [];
  const [point, uv] = [new Vector3(), new Vector2()];
  for (const { geometry, material, matrixWorld } of meshes) {
    if (!geometry.attributes.normal && meshes.length > 1) {
      geometry.computeVertexNormals();
    }
    const { index, attributes, groups } = geometry;
    const turn = new Matrix3().getNormalMatrix(matrixWorld);
    const order = matrixWorld.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
    for (let first = 0; first + 2 < (index ?? attributes.position).count; first += 3) {
      const group = groups.findLast(({ start }) => start <= first);
      const own = (
        Array.isArray(material) ? material[group?.materialIndex ?? 0] : material
      ) as MeshStandardMaterial;
      sides.push(materials.includes(own) ? materials.indexOf(own) : materials.push(own) - 1);
      for (const corner of order) {
        const vertex = index?.getX(first + corner) ?? first + corner;
        positions.push(
          ...point.fromBufferAttribute(attributes.position, vertex).applyMatrix4(matrixWorld),
        );
        if (attributes.normal) {
          normals.push(
            ...point.fromBufferAttribute(attributes.normal, vertex).applyNormalMatrix(turn),
          );
        }
        uv.set(attributes.uv?.getX(vertex) ?? 0, attributes.uv?.getY(vertex) ?? 0);
        own.map?.updateMatrix();
        uv.applyMatrix3(own.map?.matrix ?? new Matrix3());
        uvs.push(uv.x, own.map?.flipY ? 1 - uv.y : uv.y);
      }
    }
  }
  if (sides.length === 0) {
    throw new Error("it has no triangles");
  }
  const arrays = {
    positions: Float32Array.from(positions),
    normals: normals.length > 0 ? Float32Array.from(normals) : undefined,
    uvs: Float32Array.from(uvs),
    sides: Uint32Array.from(sides),
  };
  return { arrays, paints: materials.map(paintOf) };
}

export async function readModel(
  path: string,
  files: Files,
  warnings: string[],
): Promise<ReadModel> {
  try {
    return join(await withFiles(files, warnings, (manager) => parse(path, files, manager)));
  } catch (error) {
    // The loaders run off the end of a binary file that is too short.
    throw error instanceof RangeError
      ? new Error("it is cut short, or is not a file of that kind")
      : error;
  }
}
