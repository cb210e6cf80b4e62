// The three.js materials of one level.
import type { Look } from "kerf-csg";
import {
  Color,
  DataTexture,
  DoubleSide,
  FrontSide,
  LinearFilter,
  LinearMipmapLinearFilter,
  MeshLambertMaterial,
  RepeatWrapping,
  SRGBColorSpace,
} from "three";
import type { Level, Paint, Picture } from "./work.js";

const SIZE = 128;

/** One metre of courses of blocks, as shades of grey. */
function drawBlocks(across: number, courses: number, isStaggered: boolean): Picture {
  const pixels = new Uint8Array(4 * SIZE * SIZE).fill(255);
  for (let i = 0; i < SIZE * SIZE; i++) {
    const y = ((i / SIZE) | 0) * (courses / SIZE);
    const x = ((i % SIZE) * (across / SIZE) + (isStaggered ? Math.floor(y) / 2 : 0)) % across;
    const isJoint = x % 1 < (2 * across) / SIZE || y % 1 < (2 * courses) / SIZE;
    pixels.fill(
      isJoint ? 165 : 255 - 9 * ((3 * Math.floor(x) + 7 * Math.floor(y)) % 5),
      4 * i,
      4 * i + 3,
    );
  }
  return {
    pixels,
    width: SIZE,
    height: SIZE,
    mappedWidth: SIZE,
    mappedHeight: SIZE,
    alpha: "none",
  };
}

const BUILT_IN = new Map<string, Paint>([
  ["", { colour: 0xcfd3d8 }],
  ["brick", { colour: 0xc8664a, picture: drawBlocks(2, 4, true) }],
  ["tiles", { colour: 0xb5b0a4, picture: drawBlocks(1, 1, false) }],
  ["marble", { colour: 0xf0ebe0 }],
  ["gold", { colour: 0xf2b93b }],
  ["teal", { colour: 0x2fa5a0 }],
  ["cut", { colour: 0x8d7561 }],
]);

function colourFor(name: string): Color {
  const hash = [...name].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 359, 0);
  return new Color().setHSL(hash / 359, 0.25, 0.6, SRGBColorSpace);
}

function makeTexture({ pixels, width, height }: Picture, repeat: number[]): DataTexture {
  const texture = new DataTexture(pixels, width, height);
  texture.repeat.fromArray(repeat);
  return Object.assign(texture, {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    colorSpace: SRGBColorSpace,
    anisotropy: 4,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  });
}

export class Palette {
  readonly #level: Level;
  readonly #made: MeshLambertMaterial[] = [];

  constructor(level: Level) {
    this.#level = level;
  }

  readonly resolve = ({ material: name = "", ...look }: Look): MeshLambertMaterial => {
    const own = this.#level.paints.get(name);
    const { colour, picture } = own ?? BUILT_IN.get(name) ?? {};
    const perUnit = own ? 1 : 1 / this.#level.unitsPerMetre;
    const repeat =
      picture && look.texels
        ? [1 / picture.mappedWidth, 1 / picture.mappedHeight]
        : [perUnit, perUnit];
    const opacity = look.trans33 ? 1 / 3 : look.trans66 ? 2 / 3 : look.blended ? 1 / 2 : 1;
    const material = new MeshLambertMaterial({
      name,
      color: colour ?? (picture ? 0xffffff : colourFor(name)),
      map: picture ? makeTexture(picture, repeat) : null,
      alphaTest: picture?.alpha === "holes" ? 0.5 : 0,
      opacity,
      transparent: opacity < 1,
      visible: !look.sky, // which lets the sun in
      side: Object.keys(this.#level.models).length > 0 ? DoubleSide : FrontSide, // for sheets
    });
    this.#made.push(material);
    return material;
  };

  dispose(): void {
    for (const material of this.#made.splice(0)) {
      material.map?.dispose();
      material.dispose();
    }
  }
}
