// An instance of the kernel's module or of the pacing module.
import { type Allocation, Heap, type Pointer } from "./heap.js";
import { bits64, u32 } from "./structs.js";
import { unpack } from "./unpack.js";

export type Status = number;

/** What every module exports. */
export interface Calls extends Allocation {
  _initialize(): void;
  kerf_status_text(status: Status): Pointer;
}

export interface Instance<Exports> {
  calls: Exports;
  heap: Heap;
  /** Throws unless the status is KERF_OK. */
  check(status: Status, path: string): void;
  /** Calls one of the kerf_X_create functions, given where to put its result. */
  create(path: string, call: (result: Pointer) => Status): Pointer;
}

export const nanoseconds = (ms: number): bigint => BigInt(Math.round(ms * 1e6));

/** Stands in for `create` until a module is loaded. */
export function refuseUntil(loader: string): () => never {
  return () => {
    throw new Error(`this is not loaded yet: await ${loader}() first`);
  };
}

export async function instantiate<Exports extends Calls>(code: string): Promise<Instance<Exports>> {
  // Budgets need a clock, and that is all that these modules ask of their host.
  const system = {
    clock_time_get(_clock: number, _precision: bigint, result: Pointer): Status {
      bits64.write(new DataView(calls.memory.buffer), result, nanoseconds(performance.now()));
      return 0;
    },
  };
  const instance = await WebAssembly.instantiate(await unpack(code), {
    wasi_snapshot_preview1: system,
  });
  const calls = instance.exports as unknown as Exports;
  calls._initialize();
  const heap = new Heap(calls);

  function check(status: Status, path: string): void {
    if (status !== 0) {
      throw new Error(`${path}: ${heap.readText(calls.kerf_status_text(status))}`);
    }
  }

  function create(path: string, call: (result: Pointer) => Status): Pointer {
    return heap.scope(() => {
      const result = heap.put(u32);
      check(call(result), path);
      return heap.read(u32, result);
    });
  }

  return { calls, heap, check, create };
}
