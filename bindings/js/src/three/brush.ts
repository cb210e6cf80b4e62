import { type BufferGeometry, Euler, type Material, MathUtils, Object3D } from "three";
import { readTransform } from "../brush_reader.js";
import type { Brush as SceneBrush, Op, Transform } from "../types.js";

/** Any geometry, or a brush as a scene writes it but for its place. With none, it is a group. */
export type BrushShape = BufferGeometry | Omit<SceneBrush, keyof Transform | "op"> | null;

/** An array has one for each of a geometry's groups, or for each of a shape's sides. */
export type BrushMaterial = Material | Material[] | undefined;

/**
 * An operand of the KerfMesh above it. Its children are first combined with its own shape, and the
 * result then acts on the siblings before it. One that is not visible is left out.
 */
export class Brush extends Object3D {
  readonly isKerfBrush = true;
  /** To change a scene's shape, assign another. A geometry is followed through `needsUpdate`. */
  shape: BrushShape;
  material: BrushMaterial;
  op: Op;

  constructor(shape: BrushShape = null, material: BrushMaterial | null = null, op: Op = "add") {
    super();
    this.shape = shape;
    this.material = material ?? undefined; // toJSON takes anything else for a material
    this.op = op;
  }

  /** With the `op` and the transform that a scene's brush has. */
  static from({ op, position, rotation, scale = 1, ...shape }: SceneBrush): Brush {
    readTransform({ position, rotation, scale }, "brush");
    const brush = new Brush(shape, null, op);
    brush.position.fromArray(position ?? [0, 0, 0]);
    brush.scale.fromArray(typeof scale === "number" ? [scale, scale, scale] : scale);
    if (rotation?.length === 4) {
      brush.quaternion.fromArray(rotation).normalize();
    } else if (rotation) {
      const [x, y, z] = Array.from(rotation, MathUtils.degToRad);
      brush.quaternion.setFromEuler(new Euler(x, y, z, "ZYX"));
    }
    return brush;
  }

  override copy(source: Brush, recursive?: boolean): this {
    this.shape = source.shape;
    this.material = source.material;
    this.op = source.op;
    return super.copy(source, recursive);
  }
}
