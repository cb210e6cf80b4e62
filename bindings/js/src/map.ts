// kerf-csg/map: the reader of .map files. It is the native one, in a module of its own that only those
// who import this download. It sees the user's files as a folder in memory, through WASI.
import {
  ConsoleStdout,
  Directory,
  File,
  type Inode,
  OpenFile,
  PreopenDirectory,
  WASI,
} from "@bjorn3/browser_wasi_shim";
import { expected, fail, optional, readFields, readText } from "./fields.js";
import { LevelReader } from "./level_reader.js";
import type { Scene } from "./types.js";
import { Heap, type Pointer } from "./wasm/heap.js";
import * as layout from "./wasm/level_layouts.js";
import type { MapCalls } from "./wasm/map_calls.js";
import code from "./wasm/map_code.js";
import { u32 } from "./wasm/structs.js";
import { unpack } from "./wasm/unpack.js";

export type FileContents = string | ArrayBuffer | Uint8Array;

export interface MapOptions {
  /** The map's own path among `files`, which messages use. By default "level.map". */
  path?: string;
  /** Its WADs, images, shaders and external maps, by their paths. */
  files?: Record<string, FileContents>;
}

export interface MapImage {
  /** RGBA, from the top row. */
  pixels: Uint8Array;
  width: number;
  height: number;
  /** What to divide coordinates in texels by. */
  mappedWidth: number;
  mappedHeight: number;
  alpha: "none" | "holes" | "smooth";
}

export interface ParsedMap {
  /** In the map's own units, of which 32 are about a metre. Its curves have become sheets. */
  scene: Scene;
  /** By the name of each material that has one. */
  images: Map<string, MapImage>;
  warnings: string[];
}

const ALPHAS = ["none", "none", "holes", "smooth"] as const;

let compiled: Promise<WebAssembly.Module> | undefined;

function readBytes(value: unknown, path: string): Uint8Array {
  if (typeof value === "string") {
    return new TextEncoder().encode(value);
  }
  return value instanceof Uint8Array
    ? value
    : value instanceof ArrayBuffer
      ? new Uint8Array(value)
      : expected(path, "text or bytes", value);
}

function splitPath(path: string): string[] {
  const parts = path.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
  return parts.length > 0 && !parts.includes("..")
    ? parts
    : fail(JSON.stringify(path), "is not a path within one folder");
}

function makeFolder(files: [string[], Uint8Array][]): Map<string, Inode> {
  const entries = new Map<string, Inode>();
  const folders = new Map<string, typeof files>();
  for (const [[name, ...rest], bytes] of files) {
    if (rest.length === 0) {
      entries.set(name, new File(bytes, { readonly: true }));
    } else {
      folders
        .set(name, folders.get(name) ?? [])
        .get(name)
        ?.push([rest, bytes]);
    }
  }
  folders.forEach((inner, name) => entries.set(name, new Directory(makeFolder(inner))));
  return entries;
}

/** Every WAD, the root, and each folder that is directly in it or has one called "textures". */
function listTexturePaths(paths: string[][]): string[] {
  const found = paths.flatMap((parts) => [
    ...(/\.wad$/i.test(parts.join("/")) ? [parts] : []),
    ...parts
      .slice(0, -1)
      .flatMap((part, i) =>
        part.toLowerCase() === "textures" ? [parts.slice(0, i)] : i === 0 ? [[part]] : [],
      ),
  ]);
  return [...new Set(["/", ...found.map((parts) => `/${parts.join("/")}`)])];
}

function readMessage(heap: Heap, at: Pointer): string {
  const { file, line, cause } = heap.read(layout.message, at);
  const place = heap.readText(file).replace(/^\/+/, "") + (line ? `:${line}` : "");
  const text = heap.readText(cause).replace("give --textures", "add to the files");
  return place ? `${place}: ${text}` : text;
}

/** Each map gets an instance of its own, which the garbage collector then frees whole. */
async function start(root: Map<string, Inode>, warnings: string[]): Promise<[MapCalls, Heap]> {
  const module = await (compiled ??= unpack(code));
  const silent = new ConsoleStdout(() => {});
  const streams = [new OpenFile(new File([])), silent, silent];
  const wasi = new WASI([], [], [...streams, new PreopenDirectory("/", root)], { debug: false });
  const instance = await WebAssembly.instantiate(module, {
    wasi_snapshot_preview1: wasi.wasiImport,
    host: { warn: (_user: Pointer, at: Pointer) => warnings.push(readMessage(heap, at)) },
    // The JSON reader, which only a scene would call.
    env: new Proxy({}, { get: () => () => fail("a JSON file", "cannot be read with a .map here") }),
  });
  const calls = instance.exports as unknown as MapCalls;
  wasi.initialize({ exports: calls });
  const heap = new Heap(calls);
  return [calls, heap];
}

function readImages(
  calls: MapCalls,
  heap: Heap,
  level: Pointer,
  names: string[],
  warnings: string[],
): Map<string, MapImage> {
  const images = new Map<string, MapImage>();
  const [info, error] = [heap.put(layout.imageInfo), heap.put(layout.message)];
  const texts = names.map((name) => heap.putText(name));
  if (
    calls.kerf_level_check_images(level, heap.putList(u32, texts), texts.length, 0, error) !== 0
  ) {
    warnings.push(readMessage(heap, error));
  }
  names.forEach((name, i) => {
    if (calls.kerf_level_read_image(level, texts[i], 0, info, error) !== 0) {
      warnings.push(readMessage(heap, error));
      return;
    }
    const { pixels, width, height, mappedWidth, mappedHeight, alpha } = heap.read(
      layout.imageInfo,
      info,
    );
    if (pixels) {
      const copy = heap.borrow(Uint8Array, pixels, 4 * width * height).slice();
      images.set(name, {
        pixels: copy,
        width,
        height,
        mappedWidth,
        mappedHeight,
        alpha: ALPHAS[alpha],
      });
    }
  });
  return images;
}

/** Reads a .map of any dialect. If it has a mistake, the Error names the line. */
export async function parseMap(text: FileContents, options: MapOptions = {}): Promise<ParsedMap> {
  const fields = readFields(options, "options", ["path", "files"]);
  const given = optional(readText, fields.path, "options.path") ?? "level.map";
  const path = splitPath(/\.map$/i.test(given) ? given : `${given}.map`);
  const files = Object.entries(fields.files ?? {}).map(
    ([name, contents]): [string[], Uint8Array] => [
      splitPath(name),
      readBytes(contents, `options.files[${JSON.stringify(name)}]`),
    ],
  );
  const warnings: string[] = [];
  const [calls, heap] = await start(
    makeFolder([...files, [path, readBytes(text, "text")]]),
    warnings,
  );
  const texturePaths = files.length > 0 ? listTexturePaths(files.map(([parts]) => parts)) : [];
  const settings = heap.put(layout.levelOptions, {
    warn: calls.kerf_js_warning_handler(),
    textures: heap.putList(u32, [...texturePaths.map((each) => heap.putText(each)), 0]),
  });
  const [result, error] = [heap.put(u32), heap.put(layout.message)];
  if (calls.kerf_level_create(settings, result) !== 0) {
    throw new Error("Kerf is out of memory");
  }
  const level = heap.read(u32, result);
  if (calls.kerf_level_load(level, heap.putText(`/${path.join("/")}`), 0, error) !== 0) {
    throw new Error(readMessage(heap, error));
  }
  const reader = new LevelReader(calls, heap, level);
  const scene = reader.readScene();
  const names = files.length > 0 ? [...reader.drawn] : [];
  return { scene, images: readImages(calls, heap, level, names, warnings), warnings };
}
