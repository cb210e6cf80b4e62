// Joins the playground's parts to each other, and to the page's controls.
import { download } from "./download.js";
import { Editor } from "./editor.js";
import { listDropped, nameOf, readFiles } from "./folder.js";
import { Input } from "./input.js";
import { Loop } from "./loop.js";
import { chooseFile } from "./open.js";
import { causeOf, element, makeChoice, onClick, say } from "./page.js";
import { loadPhysics } from "./rubble.js";
import { makeSample } from "./sample.js";
import { Session } from "./session.js";
import { DrillSound } from "./sound.js";
import type { Stage } from "./stage.js";
import type { Store } from "./store.js";
import { makeDrill, makeGun, makeSaw } from "./tools.js";
import type { Work } from "./work.js";

const MOST_WARNINGS = 3;

function restore(stage: Stage, stored: Work | undefined): Session {
  try {
    return new Session(stage, stored ?? makeSample());
  } catch (error) {
    say(`Your last work could not be opened: ${causeOf(error)}.`);
    return new Session(stage, makeSample());
  }
}

export class Playground {
  readonly stage: Stage;
  readonly store: Store;
  readonly session: Session;
  readonly loop: Loop;
  readonly editor: Editor;
  /** Settles once parts can fall. */
  readonly physics: Promise<void>;
  readonly #input: Input;

  constructor(stage: Stage, store: Store, stored: Work | undefined) {
    this.stage = stage;
    this.store = store;
    this.session = restore(stage, stored);
    this.loop = new Loop({
      advance: (steps) => this.#advance(steps),
      draw: () => stage.draw(),
      setQuality: (quality) => stage.setDetail(quality),
    });
    const { redraw } = this.loop;
    this.editor = new Editor(stage, this.session, redraw);
    this.#input = new Input(stage, redraw);
    this.physics = loadPhysics().then(redraw, (error) =>
      say(`Parts cannot fall: ${causeOf(error)}.`),
    );
    stage.orbit.addEventListener("change", redraw);
    addEventListener("resize", redraw);
    this.#connectHistory();
    this.#connectTools();
    this.#connectFiles();
    this.#connectContext();
  }

  /** If anything is wrong with the files, it says what, and the scene stays. */
  async open(list: Promise<[string, File][]> | [string, File][]): Promise<void> {
    const warnings: string[] = [];
    let name = "That";
    try {
      const { path, open } = chooseFile(await readFiles(await list));
      name = nameOf(path);
      this.session.change(await open(warnings));
      const more = warnings.length - MOST_WARNINGS;
      say(
        [
          ...warnings.slice(0, MOST_WARNINGS),
          ...(more > 0 ? [`There are ${more} more warnings.`] : []),
        ].join("\n"),
      );
    } catch (error) {
      say([`${name} could not be opened: ${causeOf(error)}.`, ...warnings.slice(0, 1)].join("\n"));
    }
  }

  #advance(steps: number): { hasMoved: boolean; isBusy: boolean } {
    const isHeld = this.#input.step(steps);
    const hasMoved = this.session.isMoving;
    this.session.advance(steps, this.loop.quality);
    const { isMoving, isSearching } = this.session;
    return { hasMoved: hasMoved || isMoving, isBusy: isHeld || isMoving || isSearching };
  }

  #connectHistory(): void {
    const { session } = this;
    session.addEventListener("change", () => {
      element<HTMLButtonElement>("#undo").disabled = !session.history.peek(-1);
      element<HTMLButtonElement>("#redo").disabled = !session.history.peek(1);
      this.store.save(session.history.now);
      this.loop.redraw();
    });
    onClick("#undo", () => session.travel(-1));
    onClick("#redo", () => session.travel(1));
    onClick("#reset", () => session.change(makeSample()));
    addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      if (
        (event.ctrlKey || event.metaKey) &&
        "zy".includes(key) &&
        !(event.target as Element).matches("input")
      ) {
        event.preventDefault();
        session.travel(key === "y" || event.shiftKey ? 1 : -1);
      }
    });
  }

  #connectTools(): void {
    const { stage, session, editor } = this;
    const sound = new DrillSound();
    const tools = {
      shoot: makeGun(stage, session),
      drill: makeDrill(stage, session, sound),
      saw: makeSaw(stage, session),
    };
    let tool = tools.shoot;
    const setMode = makeChoice<"destroy" | "edit">("mode", (mode) => {
      document.body.dataset.mode = mode;
      editor.setOpen(mode === "edit");
      this.#input.setTool(mode === "edit" ? editor : tool);
    });
    const setTool = makeChoice<keyof typeof tools>("tool", (name) => {
      tool = tools[name];
      setMode("destroy");
      stage.canvas.focus();
    });
    setTool("shoot");
    addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
      const name = (["shoot", "drill", "saw"] as const)[Number(key) - 1];
      if ((target as Element).matches("input, select") || ctrlKey || metaKey || altKey) {
        return;
      }
      if (name) {
        setTool(name);
      } else if (key === "Delete" || key === "Backspace") {
        editor.remove();
      }
    });
    const mute = element("#mute");
    mute.addEventListener("click", () => {
      mute.ariaPressed = `${mute.ariaPressed !== "true"}`;
      sound.setMuted(mute.ariaPressed === "true");
    });
  }

  #connectFiles(): void {
    const picker = element<HTMLInputElement>("#files");
    onClick("#open", () => picker.click());
    picker.addEventListener("change", () => {
      void this.open(Array.from(picker.files ?? [], (file) => [file.name, file]));
      picker.value = "";
    });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      if (event.dataTransfer?.files.length) {
        void this.open(listDropped(event.dataTransfer));
      }
    });
    const format = element<HTMLSelectElement>("#download");
    format.addEventListener("change", () => {
      download(format.value, this.session.solid, this.session.items).catch((error) =>
        say(`It could not be written: ${causeOf(error)}.`),
      );
      format.value = "";
    });
  }

  /** three.js uploads everything again by itself. */
  #connectContext(): void {
    for (const isLost of [true, false]) {
      this.stage.canvas.addEventListener(
        isLost ? "webglcontextlost" : "webglcontextrestored",
        () => {
          say(
            isLost
              ? "The browser has taken the graphics away. Your work is safe, and will be back when they are."
              : "",
          );
          this.loop.setContextLost(isLost);
        },
      );
    }
  }
}
