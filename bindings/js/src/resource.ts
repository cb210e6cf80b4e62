import type { Pointer } from "./wasm/heap.js";

const forgotten = new FinalizationRegistry<() => void>((destroy) => destroy());

/** Something that holds WebAssembly memory. */
export class Resource {
  readonly #kind: string;
  readonly #destroy: () => void;
  #pointer: Pointer;

  /** @internal */
  constructor(kind: string, pointer: Pointer, destroy: (pointer: Pointer) => void) {
    this.#kind = kind;
    this.#pointer = pointer;
    this.#destroy = destroy.bind(undefined, pointer);
    forgotten.register(this, this.#destroy, this);
  }

  /** @internal */
  get pointer(): Pointer {
    if (this.#pointer === 0) {
      throw new Error(`this ${this.#kind} has been disposed`);
    }
    return this.#pointer;
  }

  get isDisposed(): boolean {
    return this.#pointer === 0;
  }

  /** Frees its memory now, and not whenever the garbage collector comes. Any later use throws. */
  dispose(): void {
    if (this.#pointer !== 0) {
      this.#pointer = 0;
      forgotten.unregister(this);
      this.#destroy();
    }
  }
}
