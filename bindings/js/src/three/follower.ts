// Keeps a world's brushes in step with a tree of Object3Ds. three.js does not say when an object
// changes, so each is compared with how it last was, and only a difference becomes an edit.
import { type BufferGeometry, type Material, type Object3D, Quaternion, Vector3 } from "three";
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
}

const placed = { position: new Vector3(), quaternion: new Quaternion(), scale: new Vector3() };
const placing: number[] = [];

const isBrush = (object: Object3D): object is Brush => "isKerfBrush" in object;
const isGeometry = (shape: BrushShape): shape is BufferGeometry =>
  !!shape && "isBufferGeometry" in shape;
const shapeOf = (object: Object3D): BrushShape => (isBrush(object) ? object.shape : null);
const opOf = (object: Object3D): Op => (isBrush(object) ? object.op : "add");
const materialsOf = (object: Object3D): BrushMaterial => (isBrush(object) ? object.material : null);

/** Any other object that holds brushes is a group that adds. Another KerfMesh keeps its own. */
function takesPart(object: Object3D): boolean {
  const { visible, scale, children } = object;
  const isShown = visible && scale.x !== 0 && scale.y !== 0 && scale.z !== 0;
  return isShown && (isBrush(object) || (!("isKerfMesh" in object) && children.some(takesPart)));
}

const isGroup = (object: Object3D): boolean => !shapeOf(object) || object.children.some(takesPart);

/** The position, the quaternion and the scale, in an array that the next call overwrites. */
function readPlacing(object: Object3D): number[] {
  if (!object.matrixAutoUpdate) {
    object.matrix.decompose(placed.position, placed.quaternion, placed.scale);
  }
  const { position, quaternion, scale } = object.matrixAutoUpdate ? object : placed;
  position.toArray(placing, 0);
  quaternion.toArray(placing, 3);
  return scale.toArray(placing, 7);
}

const toTransform = (numbers: number[]): Transform => ({
  position: numbers.slice(0, 3),
  rotation: numbers.slice(3, 7),
  scale: numbers.slice(7),
});

export class Follower {
  readonly #world: World;
  readonly #nameOf: (material: Material) => string;
  readonly #operands: Operands;
  readonly #top: Node[] = [];
  readonly #objects = new Map<BrushId, Object3D>();
  readonly #ids = new WeakMap<Object3D, BrushId>();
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
    this.#top.push(node);
    this.#register(node, id);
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
        this.#edit(node, { parent: group, before: nodes[next]?.id });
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
        this.#world.move(id, { parent: group, before });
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
    const isNew = !node.id || !this.#hasSameShape(node);
    const { form, materials, op, placing } = this.#makeNode(object);
    Object.assign(node, { form, materials, op, placing }); // so that a refusal is reported once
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
    const described = model ? { mesh: model } : (shape as SceneBrush);
    const materials = materialsOf(object);
    if (!Array.isArray(materials)) {
      return materials ? { ...described, material: this.#nameOf(materials) } : described;
    }
    return { ...described, sides: materials.slice(0, model?.sideCount).map(this.#nameOf) };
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
