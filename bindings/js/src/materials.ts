// The kernel knows a material as a number. Here it is made as a level makes it, so that the same
// scene gives the same hash: the index of a name, among bits that say how a face is drawn.
import { type Fields, readFlag, readText } from "./fields.js";
import type { Look } from "./types.js";

export const HIDDEN = 1;

const BITS = new Map<string, number>([
  ["hidden", HIDDEN],
  ["texels", 1 << 1],
  ["sky", 1 << 24],
  ["masked", 1 << 25],
  ["blended", 1 << 26],
  ["trans33", 1 << 27],
  ["trans66", 1 << 28],
]);
const MOST_NAMES = 0x1fffff;

export const LOOK_KEYS = ["material", ...BITS.keys()];

export const indexIn = (material: number): number => (material >> 2) & MOST_NAMES;

/** The default material has no name. */
export function describeLook(material: number, name: string): Look {
  const look: Record<string, string | boolean> = name ? { material: name } : {};
  for (const [key, bit] of BITS) {
    if (material & bit) {
      look[key] = true;
    }
  }
  return look;
}

export class Palette {
  readonly #names = [""];
  readonly #indices = new Map([["", 0]]);

  /** Naming a material clears the bits that it would inherit. */
  read(fields: Fields, path: string, inherited: number): number {
    let material = inherited;
    if (fields.material !== undefined) {
      material = this.#indexOf(readText(fields.material, `${path}.material`)) << 2;
    }
    for (const key in fields) {
      const bit = BITS.get(key);
      if (bit && fields[key] !== undefined) {
        material = readFlag(fields[key], `${path}.${key}`) ? material | bit : material & ~bit;
      }
    }
    return material;
  }

  describe(material: number): Look {
    return describeLook(material, this.#names[indexIn(material)]);
  }

  #indexOf(name: string): number {
    let index = this.#indices.get(name);
    if (index === undefined) {
      if (this.#names.length > MOST_NAMES) {
        throw new Error(`a world is past the limit of ${MOST_NAMES} materials`);
      }
      index = this.#names.push(name) - 1;
      this.#indices.set(name, index);
    }
    return index;
  }
}
