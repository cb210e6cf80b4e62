// Turns the mouse, the fingers and the keyboard into gestures of the present tool, and camera moves.
import { MOUSE, TOUCH, Vector2 } from "three";
import { STEP_HZ } from "./loop.js";
import { element } from "./page.js";
import type { Stage } from "./stage.js";
import type { Tool } from "./tools.js";

const TURN_SPEED = 1.2; // radians a second
const WALK_SPEED = 6; // metres a second
const HELD_KEYS = /^(Arrow(Left|Right|Up|Down)|Key[WASD])$/;
const KEYBOARD = -1; // in place of a pointer's id

const pointOf = (event: PointerEvent): Vector2 => new Vector2(event.clientX, event.clientY);

export class Input {
  readonly #stage: Stage;
  readonly #redraw: () => void;
  readonly #held = new Set<string>();
  #tool?: Tool;
  #gesture?: { pointer: number; from: Vector2; at: Vector2 };

  constructor(stage: Stage, redraw: () => void) {
    this.#stage = stage;
    this.#redraw = redraw;
    const { canvas } = stage;
    canvas.addEventListener("pointerdown", (event) => {
      document.body.classList.remove("is-keyboard");
      if (this.#gesture) {
        this.#end(); // a second finger is for the camera
      } else if (event.button === 0 && event.isPrimary) {
        this.#begin(event.pointerId, pointOf(event));
      }
    });
    addEventListener("pointermove", (event) => {
      if (this.#gesture?.pointer === event.pointerId) {
        this.#gesture.at = pointOf(event);
        this.#tool?.drag?.(this.#gesture.from, this.#gesture.at);
      }
    });
    addEventListener(
      "pointerup",
      (event) => this.#gesture?.pointer === event.pointerId && this.#end(pointOf(event)),
    );
    addEventListener("pointercancel", () => this.#end());
    addEventListener("blur", () => this.#letGo());
    document.addEventListener("visibilitychange", () => this.#letGo());
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", ({ code }) => {
      this.#held.delete(code);
      if (code === "Space" && this.#gesture?.pointer === KEYBOARD) {
        this.#end(this.#gesture.from);
      }
    });
  }

  setTool(tool: Tool): void {
    this.#end();
    this.#tool = tool;
    const { orbit } = this.#stage;
    orbit.mouseButtons.LEFT = tool.takesDrags ? null : MOUSE.ROTATE;
    orbit.mouseButtons.RIGHT = tool.takesDrags ? MOUSE.ROTATE : MOUSE.PAN;
    orbit.touches.ONE = tool.takesDrags ? null : TOUCH.ROTATE;
    orbit.touches.TWO = tool.takesDrags ? TOUCH.DOLLY_ROTATE : TOUCH.DOLLY_PAN;
    element("#hint").textContent = tool.hint;
  }

  /** True while something is held that acts by itself. */
  step(steps: number): boolean {
    const axis = (less: string, more: string): number =>
      ((Number(this.#held.has(more)) - Number(this.#held.has(less))) * steps) / STEP_HZ;
    if (this.#held.size > 0) {
      this.#stage.turn(
        TURN_SPEED * axis("ArrowLeft", "ArrowRight"),
        TURN_SPEED * axis("ArrowUp", "ArrowDown"),
      );
      this.#stage.walk(WALK_SPEED * axis("KeyA", "KeyD"), WALK_SPEED * axis("KeyS", "KeyW"));
    }
    if (this.#gesture) {
      this.#tool?.step?.(steps, this.#gesture.at);
    }
    return this.#held.size > 0 || (!!this.#gesture && !!this.#tool?.step);
  }

  #press(event: KeyboardEvent): void {
    const target = event.target as Element;
    if (target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    if (HELD_KEYS.test(event.code)) {
      this.#held.add(event.code);
    } else if (event.code !== "Space" || target.matches("button")) {
      return;
    } else if (!this.#gesture) {
      this.#begin(KEYBOARD, this.#stage.centre);
    }
    event.preventDefault();
    document.body.classList.add("is-keyboard");
    this.#redraw();
  }

  #begin(pointer: number, at: Vector2): void {
    this.#gesture = { pointer, from: at, at };
    this.#tool?.press?.(at);
    this.#redraw();
  }

  #end(at?: Vector2): void {
    const gesture = this.#gesture;
    this.#gesture = undefined;
    if (gesture) {
      this.#tool?.release(gesture.from, at);
      this.#redraw();
    }
  }

  #letGo(): void {
    this.#held.clear();
    this.#end();
  }
}
