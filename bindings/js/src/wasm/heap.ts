// A WebAssembly module's memory. Views of it die when it grows, so none is kept or handed out.
import { array, type Given, type Type } from "./structs.js";

export type Pointer = number;

export interface Allocation {
  memory: WebAssembly.Memory;
  malloc(size: number): Pointer;
  free(block: Pointer): void;
}

type Elements = Float32Array | Float64Array | Uint32Array | Uint8Array;

interface ElementsClass<T extends Elements> {
  new (buffer: ArrayBuffer, at: number, count: number): T;
  BYTES_PER_ELEMENT: number;
}

const STACK_BYTES = 16384;

export class Heap {
  readonly #module: Allocation;
  readonly #stackEnd: Pointer;
  readonly #blocks: Pointer[] = [];
  #stackTop: Pointer;
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);

  constructor(module: Allocation) {
    this.#module = module;
    this.#stackTop = module.malloc(STACK_BYTES);
    this.#stackEnd = this.#stackTop + STACK_BYTES;
  }

  get size(): number {
    return this.#module.memory.buffer.byteLength;
  }

  /** Frees afterwards all that `work` has put in memory. */
  scope<T>(work: () => T): T {
    const top = this.#stackTop;
    const blockCount = this.#blocks.length;
    try {
      return work();
    } finally {
      this.#stackTop = top;
      while (this.#blocks.length > blockCount) {
        this.#module.free(this.#blocks.pop() ?? 0);
      }
    }
  }

  /** Room for a call's result, or with a value, for its argument. */
  put<T>(type: Type<T>, value?: Given<T>): Pointer {
    const at = this.#allocate(type.size);
    this.#refresh();
    this.#bytes.fill(0, at, at + type.size);
    if (value !== undefined) {
      type.write(this.#view, at, value);
    }
    return at;
  }

  putList<T>(type: Type<T>, items: ArrayLike<Given<T>>): Pointer {
    return this.put(array(type, items.length), items);
  }

  /** Nothing gives NULL. */
  putNumbers(kind: ElementsClass<Elements>, numbers: ArrayLike<number> | undefined): Pointer {
    if (!numbers) {
      return 0;
    }
    const at = this.#allocate(numbers.length * kind.BYTES_PER_ELEMENT);
    this.borrow(kind, at, numbers.length).set(numbers);
    return at;
  }

  putText(text: string | undefined): Pointer {
    return text === undefined
      ? 0
      : this.putNumbers(Uint8Array, new TextEncoder().encode(`${text}\0`));
  }

  read<T>(type: Type<T>, at: Pointer): T {
    this.#refresh();
    return type.read(this.#view, at);
  }

  readList<T>(type: Type<T>, at: Pointer, count: number): T[] {
    return this.read(array(type, count), at);
  }

  readText(at: Pointer): string {
    return new TextDecoder().decode(this.borrowText(at));
  }

  borrowText(at: Pointer): Uint8Array {
    this.#refresh();
    return this.#bytes.subarray(at, this.#bytes.indexOf(0, at));
  }

  /** A view that lasts only until the module is next called. */
  borrow<T extends Elements>(kind: ElementsClass<T>, at: Pointer, count: number): T {
    this.#refresh();
    return new kind(this.#bytes.buffer, at, count);
  }

  #refresh(): void {
    if (this.#bytes.length === 0) {
      this.#bytes = new Uint8Array(this.#module.memory.buffer);
      this.#view = new DataView(this.#bytes.buffer);
    }
  }

  #allocate(size: number): Pointer {
    const padded = Math.ceil(size / 8) * 8;
    if (padded <= this.#stackEnd - this.#stackTop) {
      this.#stackTop += padded;
      return this.#stackTop - padded;
    }
    const block = size < 2 ** 31 ? this.#module.malloc(size) : 0;
    if (block === 0) {
      throw new Error("Kerf is out of memory");
    }
    this.#blocks.push(block);
    return block;
  }
}
