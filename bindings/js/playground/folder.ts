// The files that the visitor has picked or dropped, by their paths.
import { unzipSync } from "three/addons/libs/fflate.module.js";
import type { Picture } from "./work.js";

export type Files = Record<string, Uint8Array<ArrayBuffer>>;

const MOST_BYTES = 2 ** 29;
const MOST_PIXELS = 2048; // along a side

export const nameOf = (path: string): string => path.split(/[/\\]/).at(-1) ?? "";
export const stemOf = (path: string): string => nameOf(path).replace(/\.\w+$/, "");
export const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/** By the end of its path, or else by its name alone, in any case. */
export function findFile(files: Files, wanted: string): string | undefined {
  const paths = Object.keys(files);
  const endsIn = (end: string): string | undefined =>
    paths.find((path) => `/${path}`.toLowerCase().endsWith(`/${end.toLowerCase()}`));
  return endsIn(wanted) ?? endsIn(nameOf(wanted));
}

async function listEntry(entry: FileSystemEntry): Promise<[string, File][]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: [string, File][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) {
      return found;
    }
    found.push(...(await Promise.all(batch.map(listEntry))).flat());
  }
}

/** With all that is in the folders among them. */
export async function listDropped({ items }: DataTransfer): Promise<[string, File][]> {
  const lists = Array.from(items, (item): Promise<[string, File][]> | [string, File][] => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? listEntry(entry) : file ? [[file.name, file]] : [];
  });
  return (await Promise.all(lists)).flat();
}

/** Zip files and .pk3 files are unpacked. */
export async function readFiles(list: [string, File][]): Promise<Files> {
  const files: Files = Object.create(null);
  let total = 0;
  const count = (size: number): boolean => {
    if ((total += size) > MOST_BYTES) {
      throw new Error(`the files are past the limit of ${MOST_BYTES / 2 ** 20} MiB`);
    }
    return size > 0;
  };
  list.forEach(([, file]) => count(file.size));
  for (const [path, file] of list) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const isZip = /\.(zip|pk3|pk4)$/i.test(path);
    Object.assign(
      files,
      isZip
        ? unzipSync(bytes, { filter: (entry) => count(entry.originalSize) })
        : { [path]: bytes },
    );
  }
  return files;
}

export function readPicture(image: ImageBitmap): Picture {
  const [width, height] = [image.width, image.height].map((size) => Math.min(size, MOST_PIXELS));
  const context = new OffscreenCanvas(width, height).getContext(
    "2d",
  ) as OffscreenCanvasRenderingContext2D;
  context.drawImage(image, 0, 0, width, height);
  const pixels = new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
  return {
    pixels,
    width,
    height,
    mappedWidth: image.width,
    mappedHeight: image.height,
    alpha: "none",
  };
}
