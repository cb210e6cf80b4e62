// The scene that the playground opens on: a temple with things that are asking to fall.
import type { Brush as SceneBrush } from "kerf-csg";
import { type Item, namedItem, type Work } from "./work.js";

function column(x: number, y: number): SceneBrush {
  return {
    position: [x, y, 0],
    group: [
      { box: [0.9, 0.9, 0.2], position: [0, 0, 0.1] },
      { cylinder: { radius: 0.3, height: 3, sides: 20 }, position: [0, 0, 1.7] },
      { box: [0.9, 0.9, 0.2], position: [0, 0, 3.3] },
    ],
    material: "marble",
  };
}

function arch(x: number): SceneBrush {
  return {
    op: "subtract",
    position: [x, 3, 0],
    group: [
      { box: [1.6, 1, 2], position: [0, 0, 1] },
      {
        cylinder: { radius: 0.8, height: 1, sides: 24 },
        rotation: [90, 0, 0],
        position: [0, 0, 2],
      },
    ],
    material: "marble",
  };
}

export function makeSample(): Work {
  const items: Item[] = [
    namedItem("Floor", { box: [14, 10, 1], position: [0, 0, -0.5], material: "tiles" }),
    namedItem("Wall", { box: [10, 0.5, 4], position: [0, 3, 2], material: "brick" }),
    ...[-3, 0, 3].map((x, i) => namedItem(`Arch ${i + 1}`, arch(x))),
    namedItem("Left column", column(-4.5, -1)),
    namedItem("Right column", column(-1.5, -1)),
    namedItem("Lintel", { box: [4.4, 1, 0.6], position: [-3, -1, 3.7], material: "brick" }),
    namedItem("Stem", {
      cone: { radius: 0.45, height: 3.6 },
      position: [1.6, -1.6, 1.8],
      material: "marble",
    }),
    namedItem("Globe", {
      sphere: { radius: 1, sides: 24 },
      position: [1.6, -1.6, 3.1],
      material: "gold",
    }),
    namedItem("Post", { box: [0.35, 0.35, 1.5], position: [4.8, -0.5, 0.75], material: "marble" }),
    namedItem("Ring", {
      torus: { radius: 0.9, tube: 0.25, sides: 20, tube_sides: 8 },
      rotation: [90, 0, 0],
      position: [4.8, -0.5, 2.45],
      material: "teal",
    }),
  ];
  return {
    level: { name: "temple", unitsPerMetre: 1, fixed: [], models: {}, paints: new Map() },
    items,
  };
}
