// What the pacing module exports, as in kernel_calls.ts.
import type { Pointer as P } from "./heap.js";
import type { Calls, Status } from "./instance.js";

export interface PaceCalls extends Calls {
  kerf_clock_create(options: P, clock: P): Status;
  kerf_clock_destroy(clock: P): void;
  kerf_clock_set_pending(clock: P, system: number, isPending: boolean): void;
  kerf_clock_redraw(clock: P): void;
  kerf_clock_set_hidden(clock: P, isHidden: boolean): void;
  kerf_clock_set_rate(clock: P, fps: number, swapWaits: boolean): void;
  kerf_clock_next(clock: P): bigint;
  kerf_clock_turn(result: P, clock: P, nowNs: bigint): void;

  kerf_governor_create(options: P, governor: P): Status;
  kerf_governor_destroy(governor: P): void;
  kerf_governor_observe(governor: P, nowNs: bigint, cost: P): number;
  kerf_governor_decision(result: P, governor: P): void;
}
