// Edit mode: the list of shapes, and the handles and fields of the one that is selected.
import type { Brush as SceneBrush, Op } from "kerf-csg";
import { Brush } from "kerf-csg/three";
import type { Vector2 } from "three";
import {
  TransformControls,
  type TransformControlsMode,
} from "three/addons/controls/TransformControls.js";
import { element, makeChoice, onClick } from "./page.js";
import type { Session } from "./session.js";
import type { Stage } from "./stage.js";
import { SLIP, type Tool } from "./tools.js";
import { type Item, itemOf } from "./work.js";

const SHAPES: Record<string, SceneBrush> = {
  Box: { box: [1.5, 1.5, 1.5] },
  Sphere: { sphere: { radius: 0.9, sides: 24 } },
  Cylinder: { cylinder: { radius: 0.6, height: 2.5, sides: 24 } },
  Torus: { torus: { radius: 0.9, tube: 0.3, sides: 24, tube_sides: 12 } },
};

export class Editor implements Tool {
  readonly hint = "Click a shape, and drag its handles. Each acts on all those before it.";
  readonly takesDrags = false;
  readonly handles: TransformControls;
  readonly #stage: Stage;
  readonly #session: Session;
  readonly #fields = [...document.querySelectorAll<HTMLInputElement>("[data-axis]")];
  #key?: number;
  #isOpen = false;
  #hasUsedHandle = false;

  constructor(stage: Stage, session: Session, redraw: () => void) {
    this.#stage = stage;
    this.#session = session;
    this.handles = new TransformControls(stage.camera, stage.canvas);
    stage.scene.add(this.handles.getHelper());
    this.handles.addEventListener("change", redraw);
    this.handles.addEventListener("objectChange", () => session.noteMoved());
    this.handles.addEventListener("mouseDown", () => {
      this.#hasUsedHandle = true;
      stage.orbit.enabled = false;
    });
    this.handles.addEventListener("mouseUp", () => {
      stage.orbit.enabled = true;
      const brush = this.handles.object as Brush;
      // With a new shape, a place that was refused during the drag is tried again, and so is undone.
      this.#edit((item) => ({ ...itemOf(brush, item.name, item.key), shape: { ...item.shape } }));
    });
    makeChoice<TransformControlsMode>("handles", (mode) => this.handles.setMode(mode));
    Object.keys(SHAPES).forEach((name) => onClick(`[data-add="${name}"]`, () => this.#add(name)));
    onClick("#earlier", () => this.#reorder(-1));
    onClick("#later", () => this.#reorder(1));
    onClick("#delete", () => this.remove());
    const op = element<HTMLSelectElement>("#op");
    op.addEventListener("change", () => this.#edit((item) => ({ ...item, op: op.value as Op })));
    this.#fields.forEach((field, axis) =>
      field.addEventListener("change", () =>
        this.#edit((item) => ({
          ...item,
          position: item.position.with(axis, Number(field.value)),
        })),
      ),
    );
    session.addEventListener("change", () => this.#isOpen && this.#show());
  }

  setOpen(isOpen: boolean): void {
    this.#isOpen = this.handles.enabled = isOpen;
    this.#select(undefined);
  }

  release(from: Vector2, to?: Vector2): void {
    if (to && to.distanceTo(from) <= SLIP && !this.#hasUsedHandle) {
      const target = this.#session.pick(this.#stage.rayAt(to).ray);
      const item = this.#session.solid.itemOf(target?.brush);
      this.#select(item?.name === undefined ? undefined : item.key);
    }
    this.#hasUsedHandle = false;
  }

  remove(): void {
    if (this.#selected) {
      this.#session.setItems(this.#session.items.filter(({ key }) => key !== this.#key));
    }
  }

  get #selected(): Item | undefined {
    return this.#session.items.find(({ key }) => key === this.#key);
  }

  #select(key: number | undefined): void {
    this.#key = key;
    this.#show();
    element("#list")
      .querySelector('[aria-pressed="true"]')
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #edit(change: (item: Item) => Item): void {
    const old = this.#selected;
    const item = old && change(old);
    if (item && `${Object.values(item)}` !== `${Object.values(old)}`) {
      this.#session.setItems(this.#session.items.map((each) => (each === old ? item : each)));
    }
  }

  /** At the middle of the view. */
  #add(name: string): void {
    const { solid, items } = this.#session;
    const brush = new Brush({ ...SHAPES[name], material: "teal" });
    const target = this.#session.pick(this.#stage.rayAt(this.#stage.centre).ray);
    brush.position
      .copy(target?.point ?? this.#stage.orbit.target)
      .multiplyScalar(4)
      .round();
    brush.position.multiplyScalar(solid.level.unitsPerMetre / 4);
    brush.scale.setScalar(solid.level.unitsPerMetre);
    const item = itemOf(brush, name);
    this.#session.setItems([...items, item]);
    this.#select(item.key);
  }

  /** Past the next shape in the list, and so past any cuts between. */
  #reorder(way: number): void {
    const { items } = this.#session;
    const listed = items.filter(({ name }) => name !== undefined);
    const item = this.#selected;
    const other = item && listed[listed.indexOf(item) + way];
    if (other) {
      const rest = items.filter((each) => each !== item);
      this.#session.setItems(rest.toSpliced(rest.indexOf(other) + Math.max(way, 0), 0, item));
    }
  }

  #show(): void {
    const item = this.#selected;
    const list = element("#list");
    const hadFocus = list.contains(document.activeElement);
    const listed = this.#session.items.filter(({ name }) => name !== undefined);
    list.replaceChildren(...listed.map((each) => this.#makeRow(each)));
    if (hadFocus && item) {
      list.querySelectorAll("button")[listed.indexOf(item)].focus();
    }
    element<HTMLFieldSetElement>("#selected").disabled = !item;
    element<HTMLSelectElement>("#op").value = item?.op ?? "add";
    this.#fields.forEach(
      (field, axis) => (field.value = item ? `${Number(item.position[axis].toFixed(3))}` : ""),
    );
    const brush = this.#session.solid.brushOf(item?.key);
    if (brush) {
      this.handles.attach(brush);
    } else {
      this.handles.detach();
    }
  }

  #makeRow({ key, name, op }: Item): HTMLElement {
    const button = document.createElement("button");
    button.textContent = op === "add" ? `${name}` : `${name} (${op}s)`;
    button.setAttribute("aria-pressed", `${key === this.#key}`);
    button.addEventListener("click", () => this.#select(key));
    const row = document.createElement("li");
    row.append(button);
    return row;
  }
}
