// Keeps a world's brushes in step with a tree of Object3Ds. three.js does not say when an object
// changes, so each is compared with how it last was, and only a difference becomes an edit.
import {
  type BufferGeometry,
  type Material,
  Matrix4,
  type Object3D,
  Quaternion,
  Vector3,
} from "three";
import { fail } from "../fields.js";
import type { Brush as SceneBrush, BrushId, Op, Place, Transform } from "../types.js";
import type { World } from "../world.js";
import type { Brush, BrushMaterial, BrushShape } from "./brush.js";
import { isSameList, Operands } from "./operands.js";
import { longestIncreasing } from "./order.js";

/** An object as it last was. */
interface Node {
  readonly object: Object3D;
  /** None if the world has refused it. */
  id?: BrushId;
  /** A group has these. If it also has a shape, that is the brush `ownId`, which comes first. */
  readonly children?: Node[];
  ownId?: BrushId;
  /** Its shape, or its geometry's operand. */
  form: unknown;
  materials: BrushMaterial;
  op: Op;
  placing: number[];
  /** The world has refused its last edit, and so may lack its shape. */
  isBehind?: boolean;
}

const placed = { position: new Vector3(), quaternion: new Quaternion(), scale: new Vector3() };
const recomposed = new Matrix4();
const placing: number[] = Array(11).fill(0);

const isBrush = (object: Object3D): object is Brush => "isKerfBrush" in object;
const isGeometry = (shape: BrushShape): shape is BufferGeometry =>
  !!shape && "isBufferGeometry" in shape;
const shapeOf = (object: Object3D): BrushShape => (isBrush(object) ? object.shape : null);
const opOf = (object: Object3D): Op => (isBrush(object) ? object.op : "add");
const materialsOf = (object: Object3D): BrushMaterial =>
  isBrush(object) ? object.material : undefined;

/** Any other object that holds brushes is a group that adds. Another KerfMesh keeps its own. */
function takesPart(object: Object3D): boolean {
  const { visible, scale, children } = object;
  const isShown = visible && scale.x !== 0 && scale.y !== 0 && scale.z !== 0;
  return isShown && (isBrush(object) || (!("isKerfMesh" in object) && children.some(takesPart)));
}

const isGroup = (object: Object3D): boolean => !shapeOf(object) || object.children.some(takesPart);

/** Whether the last decomposition has lost something of its matrix. */
function isSheared({ elements }: Matrix4): boolean {
  const again = recomposed.compose(placed.position, placed.quaternion, placed.scale).elements;
  const size = Math.max(...placed.scale.toArray().map(Math.abs));
  return elements.some((value, i) => Math.abs(value - again[i]) > 1e-5 * size);
}

/**
 * The position, the quaternion, the scale, and 1 for a shear. The next call overwrites the array.
 */
function readPlacing(object: Object3D): number[] {
  const isPlain = object.matrixAutoUpdate && !object.pivot;
  if (object.matrixAutoUpdate && !isPlain) {
    object.updateMatrix();
  }
  if (!isPlain) {
    object.matrix.decompose(placed.position, placed.quaternion, placed.scale);
  }
  const { position, quaternion, scale } = isPlain ? object : placed;
  position.toArray(placing, 0);
  quaternion.toArray(placing, 3);
  placing[10] = Number(!isPlain && isSheared(object.matrix));
  return scale.toArray(placing, 7);
}

function toTransform(numbers: number[]): Transform {
  if (numbers[10]) {
    fail("its matrix", "has a shear. Scale one object, and turn its child");
  }
  return {
    position: numbers.slice(0, 3),
    rotation: numbers.slice(3, 7),
    scale: numbers.slice(7, 10),
  };
}

export class Follower {
  readonly #world: World;
  readonly #nameOf: (material: Material) => string;
  readonly #operands: Operands;
  readonly #top: Node[] = [];
  readonly #objects = new Map<BrushId, Object3D>();
  readonly #ids = new WeakMap<Object3D, BrushId>();
  /** An empty group after the last object. Brushes that are inserted directly stay on their side of it. */
  #end?: BrushId;
  #failure?: Error;

  constructor(world: World, nameOf: (material: Material) => string) {
    this.#world = world;
    this.#nameOf = nameOf;
    this.#operands = new Operands(world.grid);
  }

  /** An object that is refused keeps its last good form. This returns the first such refusal. */
  follow(root: Object3D): Error | undefined {
    this.#failure = undefined;
    this.#followChildren(root, undefined, this.#top);
    this.#operands.sweep();
    return this.#failure;
  }

  /** For a brush that the world has itself put at the end of the top level. */
  adopt(object: Brush, id: BrushId): void {
    const node = this.#makeNode(object);
    this.#world.move(this.#endOf(undefined) as BrushId);
    this.#top.push(node);
    this.#register(node, id);
  }

  /** Whether the world has brushes that no object stands for. */
  get hasOtherBrushes(): boolean {
    return this.#world.children().some((id) => id !== this.#end && !this.#objects.has(id));
  }

  idOf(object: Object3D): BrushId | undefined {
    const id = this.#ids.get(object);
    return id !== undefined && this.#objects.has(id) ? id : undefined;
  }

  objectOf(id: BrushId | null): Object3D | undefined {
    return id === null
      ? undefined
      : (this.#objects.get(id) ?? this.objectOf(this.#world.parent(id)));
  }

  dispose(): void {
    this.#operands.sweep();
  }

  #endOf(group: BrushId | undefined): BrushId | undefined {
    return group ? undefined : (this.#end ??= this.#world.insert({ group: [] }));
  }

  #followChildren(parent: Object3D, group: BrushId | undefined, nodes: Node[]): void {
    const objects = parent.children.filter(takesPart);
    const fits = (node: Node): boolean => !!node.children === isGroup(node.object);
    if (
      objects.length !== nodes.length ||
      !nodes.every((node, i) => node.object === objects[i] && fits(node))
    ) {
      const wanted = new Set(objects);
      const stays = (node: Node): boolean => wanted.has(node.object) && fits(node);
      nodes.filter((node) => !stays(node)).forEach((node) => this.#remove(node));
      this.#reorder(objects, group, nodes, nodes.filter(stays));
    }
    let next = 0; // the first later node that the world has, once it has been looked for
    nodes.forEach((node, index) => {
      if (this.#hasChanged(node)) {
        for (next = Math.max(next, index + 1); next < nodes.length && !nodes[next].id;) {
          next++;
        }
        this.#edit(node, { parent: group, before: nodes[next]?.id ?? this.#endOf(group) });
      }
      if (node.children && node.id) {
        this.#followChildren(node.object, node.id, node.children);
      }
    });
  }

  #reorder(objects: Object3D[], group: BrushId | undefined, nodes: Node[], kept: Node[]): void {
    const places = new Map(kept.map((node, i) => [node.object, i]));
    const unmoved = longestIncreasing(objects.flatMap((object) => places.get(object) ?? []));
    nodes.length = objects.length;
    let before: BrushId | undefined;
    for (let i = objects.length - 1; i >= 0; i--) {
      const place = places.get(objects[i]);
      nodes[i] = place === undefined ? { ...this.#makeNode(objects[i]), placing: [] } : kept[place];
      const { id } = nodes[i];
      if (id && !unmoved.has(place ?? -1)) {
        this.#world.move(id, { parent: group, before: before ?? this.#endOf(group) });
      }
      before = id ?? before;
    }
  }

  #makeNode(object: Object3D): Node {
    const materials = materialsOf(object);
    return {
      object,
      children: isGroup(object) ? [] : undefined,
      form: this.#formOf(object),
      materials: Array.isArray(materials) ? [...materials] : materials,
      op: opOf(object),
      placing: [...readPlacing(object)],
    };
  }

  #formOf(object: Object3D): unknown {
    const shape = shapeOf(object);
    return isGeometry(shape) ? this.#operands.get(shape) : shape;
  }

  #hasSameShape({ object, form, materials }: Node): boolean {
    const now = materialsOf(object);
    const isList = Array.isArray(now) && Array.isArray(materials);
    return (
      form === this.#formOf(object) && (isList ? isSameList(now, materials) : now === materials)
    );
  }

  #hasChanged(node: Node): boolean {
    const { object } = node;
    return (
      !this.#hasSameShape(node) ||
      node.op !== opOf(object) ||
      !isSameList(node.placing, readPlacing(object))
    );
  }

  #edit(node: Node, place: Place): void {
    const { object } = node;
    const isNew = !node.id || node.isBehind || !this.#hasSameShape(node);
    const { form, materials, op, placing } = this.#makeNode(object);
    Object.assign(node, { form, materials, op, placing, isBehind: true }); // so that a refusal is reported once
    try {
      const transform = toTransform(placing);
      if (!node.id) {
        const shape = node.children ? { group: [] } : this.#describeShape(object);
        this.#register(node, this.#world.insert({ ...shape, ...transform, op }, place));
      } else if (isNew && !node.children) {
        this.#world.replace(node.id, { ...this.#describeShape(object), ...transform, op });
      } else {
        this.#world.setTransform(node.id, transform);
        this.#world.setOp(node.id, op);
      }
      if (isNew && node.children) {
        this.#editOwnShape(node);
      }
      node.isBehind = false;
    } catch (error) {
      const name = object.name ? JSON.stringify(object.name) : `with the id ${object.id}`;
      this.#failure ??= new Error(`the object ${name}: ${(error as Error).message}`, {
        cause: error,
      });
    }
  }

  #editOwnShape(node: Node): void {
    const shape = shapeOf(node.object) && this.#describeShape(node.object);
    if (shape && node.ownId) {
      this.#world.replace(node.ownId, shape);
    } else if (shape) {
      node.ownId = this.#world.insert(shape, {
        parent: node.id,
        before: this.#world.children(node.id)[0],
      });
    } else if (node.ownId) {
      this.#world.remove(node.ownId);
      node.ownId = undefined;
    }
  }

  #describeShape(object: Object3D): SceneBrush {
    const shape = shapeOf(object);
    const model = isGeometry(shape) ? this.#operands.modelOf(shape) : undefined;
    const described = model ? { mesh: model } : { ...(shape as SceneBrush), id: undefined }; // an object may be copied
    const materials = materialsOf(object);
    if (!Array.isArray(materials)) {
      return materials ? { ...described, material: this.#nameOf(materials) } : described;
    }
    return {
      ...described,
      sides: materials.slice(0, model?.sideCount).map((each) => each && this.#nameOf(each)),
    };
  }

  #register(node: Node, id: BrushId): void {
    node.id = id;
    this.#objects.set(id, node.object);
    this.#ids.set(node.object, id);
  }

  #remove(node: Node): void {
    if (node.id) {
      node.children?.forEach((child) => this.#remove(child));
      this.#objects.delete(node.id);
      this.#world.remove(node.id);
    }
  }
}
